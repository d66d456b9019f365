package hiring

import (
	"context"
	"time"

	"hiregate/authz"
	"hiregate/internal/ats"
	"hiregate/internal/auth"
	"hiregate/internal/fault"
	"hiregate/store"
)

const invitationLifetime = 7 * 24 * time.Hour

func registerInvitations(hooks *store.Hooks) {
	store.Before(hooks, onCreate, func(_ context.Context, c store.Change[ats.Invitation]) error {
		if c.Row.ExpiresAt == nil {
			c.Row.ExpiresAt = new(c.Now.Add(invitationLifetime))
		}
		if !c.Row.ExpiresAt.After(c.Now) {
			return c.Invalid("expiresAt", "must be in the future")
		}
		return nil
	})
	store.After(hooks, onCreate, func(ctx context.Context, c store.Change[ats.Invitation]) error {
		token, hash := auth.NewToken()
		c.Row.Token = &token
		return c.System.Secrets().KeepInvitationToken(ctx, hash, c.Row.ID)
	})
	store.After(hooks, on(authz.Update, authz.Delete), revokeInvitations)
}

// revokeInvitations keeps someone who loses their seat from coming back with a token that they put by.
func revokeInvitations(ctx context.Context, c store.Change[ats.EmployerMember]) error {
	if deactivated := c.Previous.IsActive && !c.Row.IsActive; !deactivated && c.Op != authz.Delete {
		return nil
	}
	user, err := store.Get[ats.User](ctx, c.System, c.Row.UserID)
	if err != nil {
		return err
	}
	pending, err := store.All[ats.Invitation](ctx, c.System,
		store.Where("employerId", c.Row.EmployerID).And(store.Where("email", *user.Email)).And(store.Where("pending", "true")))
	if err != nil {
		return err
	}
	for _, invitation := range pending {
		if err := store.Delete[ats.Invitation](ctx, c.System, invitation.ID); err != nil {
			return err
		}
	}
	return nil
}

// AcceptInvitation seats the viewer. A token that is unknown, spent, expired or someone else's gets one answer.
func AcceptInvitation(ctx context.Context, repo *store.Repo, token string) (*ats.EmployerMember, error) {
	if err := auth.RequireUser(repo.Viewer()); err != nil {
		return nil, err
	}
	system, userID := repo.System(), repo.Viewer().UserID
	unusable := &fault.Error{Code: fault.NotFound, Field: "token", Message: "there is no open invitation to your address with this token"}
	id, err := system.Secrets().SpendInvitationToken(ctx, auth.HashToken(token))
	if err != nil {
		return nil, err
	}
	if id == "" {
		return nil, unusable
	}
	user, err := store.Get[ats.User](ctx, system, userID)
	if err != nil {
		return nil, err
	}
	invitation, err := store.Update(ctx, system, id, func(i *ats.Invitation) { i.AcceptedAt = new(time.Now()) })
	if err != nil {
		return nil, err
	}
	if invitation.Email != *user.Email || invitation.ExpiresAt != nil && invitation.ExpiresAt.Before(*invitation.AcceptedAt) {
		return nil, unusable
	}
	if confinement := repo.Viewer().Confinement; confinement != "" && confinement != invitation.EmployerID {
		return nil, &fault.Error{Code: fault.Forbidden, Field: "X-Employer-Id", Message: "the invitation is to another employer; leave out X-Employer-Id"}
	}
	seats, err := store.All[ats.EmployerMember](ctx, system, store.Where("employerId", invitation.EmployerID).And(store.Where("userId", userID)))
	if err != nil {
		return nil, err
	}
	if len(seats) > 0 && !seats[0].IsActive {
		return store.Update(ctx, system, seats[0].ID, func(m *ats.EmployerMember) { m.IsActive, m.AccessLevel = true, invitation.AccessLevel })
	}
	return store.Create(ctx, system, &ats.EmployerMember{EmployerID: invitation.EmployerID, UserID: userID, AccessLevel: invitation.AccessLevel})
}
