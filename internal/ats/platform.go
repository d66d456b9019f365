package ats

import (
	"hiregate/authz"
	"hiregate/store"
)

// Report is a complaint to the platform about a row that the reporter can read.
type Report struct {
	store.Row
	Subject     string
	TargetType  ReportTarget
	TargetID    string
	Reason      *ReportReason
	Description *string
	ReporterID  *string
	Status      ReportStatus
	Resolution  *string
	HandledByID *string
}

// Skill is an entry in the platform's catalogue of skills.
type Skill struct {
	store.Row
	Name        string
	Category    *SkillCategory
	Aliases     []string
	Description *string
}

// CredentialType is an entry in the platform's catalogue of licences and certificates.
type CredentialType struct {
	store.Row
	Name           string
	Issuer         *string
	Description    *string
	HasLevels      bool
	ValidityMonths *int
}

// AuditEvent is a record of one write.
type AuditEvent struct {
	store.Row
	EmployerID    *string
	ActorID       *string
	ApplicantID   *string
	Action        AuditAction
	SubjectType   string
	SubjectID     string
	ChangedFields []string
	From          *string
	To            *string
	TraceID       *string
}

// NewAuditEvent records a write by v, to a row with no tenant.
func NewAuditEvent(v *authz.Viewer, action AuditAction, subjectType, subjectID string, changed ...string) *AuditEvent {
	e := &AuditEvent{Action: action, SubjectType: subjectType, SubjectID: subjectID, ChangedFields: changed}
	if actor := v.Actor(); actor != "" {
		e.ActorID = &actor
	}
	if v.TraceID != "" {
		e.TraceID = new(v.TraceID)
	}
	return e
}
