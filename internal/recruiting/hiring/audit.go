package hiring

import (
	"cmp"
	"context"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// auditPriority puts a write's own entry before those of the writes that follow from it.
const auditPriority = -100

func registerAudit(hooks *store.Hooks) {
	hooks.AfterAny(store.On{Priority: auditPriority}, audit)
	hooks.AfterPasswordChange(func(ctx context.Context, caller *store.Repo, userID string) error {
		_, err := store.Create(ctx, caller.System(), ats.NewAuditEvent(caller.Viewer(), ats.AuditActionUpdate, "User", userID, "password"))
		return err
	})
	store.VetoDelete[ats.User](hooks, func(_ context.Context, system *store.Repo, _ []string) (map[string]error, error) {
		inUse := fault.Conflicting(fault.InUse, "you cannot delete your own User, since the audit trail would refer to it")
		return map[string]error{system.Viewer().Actor(): inUse}, nil
	})
}

func audit(ctx context.Context, e *store.Event) error {
	tenant := e.Tenant()
	switch row := e.Row.(type) {
	case *ats.AuditEvent, *ats.StageChange, *ats.Notification:
		return nil
	case *ats.Candidate:
		tenant = *cmp.Or(row.EmployerID, &tenant)
	case *ats.Employer:
		if e.Op == authz.Delete {
			tenant = ""
		}
	}
	entry := ats.NewAuditEvent(e.Caller.Viewer(), ats.AuditAction(e.Op), e.Type.Name, e.Row.Base().ID, e.Changed()...)
	entry.EmployerID = optional(tenant)
	if e.Op == authz.Move {
		from, to := e.States()
		entry.From, entry.To = &from, &to
	}
	entry.AccessLevel = levelOf(e.Row)
	if before := levelOf(e.Previous); before != nil && *before != *entry.AccessLevel {
		entry.From, entry.To = before, entry.AccessLevel
	}
	err := nameKey(ctx, e.System, entry)
	if err != nil {
		return err
	}
	if entry.ApplicantID, err = applicantBehind(ctx, e); err != nil {
		return err
	}
	_, err = store.Create(ctx, e.System, entry)
	return err
}

// levelOf returns the access that a seat, a key or an invitation gives, and nil for any other row.
func levelOf(row store.Record) *string {
	switch row := row.(type) {
	case *ats.EmployerMember:
		return new(string(row.AccessLevel))
	case *ats.JobMember:
		return new(string(row.Role))
	case *ats.ApiKey:
		return new(string(row.AccessLevel))
	case *ats.Invitation:
		return new(string(row.AccessLevel))
	}
	return nil
}

// applicantBehind returns the account of the person whom the written row is about. The actor's mask goes by it:
// the trail must not tie a candidate to their account, nor tell them who interviewed or approved.
func applicantBehind(ctx context.Context, e *store.Event) (*string, error) {
	var applicationID string
	var err error
	switch row := e.Row.(type) {
	case *ats.Inquiry:
		return row.CreatedByID, nil
	case *ats.Application:
		applicationID = row.ID
	case *ats.Interview:
		applicationID = row.ApplicationID
	case *ats.Offer:
		applicationID = row.ApplicationID
	case *ats.InquiryAnswer:
		return row.CreatedByID, nil
	case *ats.ScreeningAnswer:
		applicationID = row.ApplicationID
	case *ats.Note:
		applicationID = row.ApplicationID
	case *ats.Scorecard:
		applicationID, err = applicationOfInterview(ctx, e.System, row.InterviewID)
	case *ats.CriterionRating:
		applicationID, err = applicationOfScorecard(ctx, e.System, row.ScorecardID)
	case *ats.JobInvitation:
		invitee, err := store.Get[ats.Candidate](ctx, store.Only(e.System, ats.CandidateField.User), row.CandidateID)
		if invitee == nil {
			return nil, err
		}
		return invitee.UserID, nil
	}
	if applicationID == "" {
		return nil, err
	}
	a, err := about(e).applicant(ctx, applicationID)
	if err != nil || len(a.seeker) == 0 {
		return nil, err
	}
	return &a.seeker[0], nil
}
