package hiring

import (
	"context"
	"strings"

	"hiregate/authz"
	"hiregate/internal/ats"
	"hiregate/internal/fault"
	"hiregate/store"
)

func registerErased(hooks *store.Hooks) {
	store.Before(hooks, onEdit, refuseErasedMember)
	hooks.AfterAny(onEdit, refuseErasedWriter)
}

func isErased(ctx context.Context, system *store.Repo, userID string) (bool, error) {
	user, err := store.Get[ats.User](ctx, only[ats.User](system, "email"), userID)
	return user != nil && strings.HasSuffix(*user.Email, store.ErasedDomain), err
}

// refuseErasedMember keeps an account that nobody can sign in to from counting as an admin or an interviewer.
func refuseErasedMember(ctx context.Context, c store.Change[ats.EmployerMember]) error {
	if !c.Row.IsActive || !c.Changes("isActive") {
		return nil
	}
	erased, err := isErased(ctx, c.System, c.Row.UserID)
	if erased {
		return c.Invalid("isActive", "must be false, since the account has been erased")
	}
	return err
}

// refuseErasedWriter undoes a write of personal data that was let in before its writer's erasure committed.
// By now the audit event's foreign key holds the account, so an erasure has either ended or will find this write.
// A write to an account or a profile needs no such check: the viewer is read again after it.
func refuseErasedWriter(ctx context.Context, e *store.Event) error {
	switch e.Row.(type) {
	case *ats.CandidateCredential, *ats.Inquiry, *ats.Report:
	case *ats.Application:
		if e.Op != authz.Create {
			return nil
		}
	default:
		return nil
	}
	writer := e.Caller.Viewer().UserID
	if writer == "" {
		return nil
	}
	erased, err := isErased(ctx, e.System, writer)
	if erased {
		return fault.New(fault.Unauthenticated, "your account has been erased")
	}
	return err
}
