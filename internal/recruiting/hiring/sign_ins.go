package hiring

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// AuditSignIn puts an attempt to sign in on the trail of each employer where the account has an active seat, or else on the
// platform's alone. One with an unknown address is about the nil id: what was typed is not kept, since it may be a password.
func AuditSignIn(ctx context.Context, system *store.Repo, userID string, succeeded bool) error {
	subject := cmp.Or(userID, uuid.Nil.String())
	seats, err := store.Find(ctx, system, ats.EmployerMemberWhere.UserID(subject), ats.EmployerMemberWhere.IsActive(true))
	if err != nil {
		return err
	}
	if len(seats) == 0 {
		seats = []*ats.EmployerMember{{}}
	}
	for _, seat := range seats {
		entry := ats.NewAuditEvent(system.Viewer(), ats.AuditActionSignInFailed, "User", subject)
		if entry.EmployerID = optional(seat.EmployerID); succeeded {
			entry.Action, entry.ActorID = ats.AuditActionSignIn, &userID
		}
		if _, err := store.Create(ctx, system, entry); err != nil {
			return err
		}
	}
	return nil
}

// keepWriters objects to deleting an account that the trail names as a writer. One that has only signed in can go.
func keepWriters(ctx context.Context, system *store.Repo, ids []string) (map[string]error, error) {
	writes := ats.AuditEventWhere.Action(ats.AuditActionCreate, ats.AuditActionUpdate, ats.AuditActionMove, ats.AuditActionDelete)
	pages, err := system.Related(ctx, ats.UserField.AuditEvents.In(system), ids, store.Query{Filter: writes.Filter(), First: new(1)}, nil)
	objections := map[string]error{}
	for id, page := range pages {
		if len(page.Rows) > 0 {
			objections[id] = fault.Conflicting(fault.InUse, "this User cannot be deleted while AuditEvents refer to it")
		}
	}
	return objections, err
}
