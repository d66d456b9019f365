// Package ats holds a struct for each stored type of the recruiting schema, with its enums and the typed names of its
// fields and filters. derived.go is generated, and this file adds what the schema cannot say.
package ats

import (
	"time"

	"hiregate/authz"
	"hiregate/store"
)

// Final reports whether the application has come to an end.
func (s Stage) Final() bool { return s == StageHired || s == StageRejected || s == StageWithdrawn }

// FunnelStages are the stages on the way to a hire, in order.
var FunnelStages = []Stage{StageApplied, StageScreening, StageInterview, StageOffer, StageHired}

// OpenStages are those that are not final.
var OpenStages = FunnelStages[:len(FunnelStages)-1]

// LiveOfferStatuses are those of an offer that has not been answered or withdrawn.
var LiveOfferStatuses = []OfferStatus{OfferStatusDraft, OfferStatusPendingApproval, OfferStatusApproved, OfferStatusSent}

// ExpiryWarning is how long before it lapses a credential counts as expiring.
const ExpiryWarning = 90 * 24 * time.Hour

// IsExpiring reports whether the credential still holds, but not for long.
func (c *CandidateCredential) IsExpiring() bool {
	return c.ExpiresAt != nil && time.Until(*c.ExpiresAt) > 0 && time.Until(*c.ExpiresAt) <= ExpiryWarning
}

// Reveal puts the token of an invitation that was just written on the copy that its writer reads back.
func (i *Invitation) Reveal(written store.Record) { i.Token = written.(*Invitation).Token }

// Reveal does the same for a key.
func (k *ApiKey) Reveal(written store.Record) { k.Token = written.(*ApiKey).Token }

// Reveal does the same for the warnings of a booking.
func (i *Interview) Reveal(written store.Record) { i.Warnings = written.(*Interview).Warnings }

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

// ErasedName stands for the name of someone who has been erased.
const ErasedName = "Erased person"
