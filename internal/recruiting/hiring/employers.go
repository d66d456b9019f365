package hiring

import (
	"context"

	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

func registerEmployers(hooks *store.Hooks) {
	store.After(hooks, onCreate, seatFounder)
	store.After(hooks, onUpdate, voidEndorsement)
	store.After(hooks, onMove, announceVerification)
}

// voidEndorsement sends an employer back to ops, who endorsed it as it was.
func voidEndorsement(ctx context.Context, c store.Change[ats.Employer]) error {
	if c.Row.Status != ats.EmployerStatusEndorsed || len(except(c.Changed(), []string{ats.EmployerField.RestrictsOfferPay.String()})) == 0 || byPlatform(c.Event) {
		return nil
	}
	return store.MoveTo[ats.Employer](ctx, c.System, c.Row.ID, ats.EmployerStatusPending)
}

func seatFounder(ctx context.Context, c store.Change[ats.Employer]) error {
	founder := actorOf(c.Event)
	if founder == nil {
		return nil
	}
	_, err := store.Create(ctx, c.System, &ats.EmployerMember{EmployerID: c.Row.ID, UserID: *founder, AccessLevel: ats.AccessLevelAdmin})
	return err
}

func announceVerification(ctx context.Context, c store.Change[ats.Employer]) error {
	switch n := about(c.Event); c.Row.Status {
	case ats.EmployerStatusPending:
		return n.tell(ctx, reviewers, ats.NotificationKindEmployerSubmitted, "An employer is waiting for verification.")
	case ats.EmployerStatusEndorsed:
		return n.tell(ctx, platformAdmins, ats.NotificationKindEmployerEndorsed, "An employer has been endorsed, and waits for your decision.")
	default:
		return n.tell(ctx, admins(c.Row.ID), ats.NotificationKindEmployerStatusChanged, "Your company has been %s.", inWords(c.Row.Status))
	}
}
