package resolvers

import (
	"context"
	"strings"

	"hiregate/graph/generated"
	"hiregate/internal/ats"
	"hiregate/internal/auth"
	"hiregate/internal/erasure"
	"hiregate/internal/hiring"
	"hiregate/loaders"
)

func (r mutationResolver) SignIn(ctx context.Context, email, password string) (*generated.Session, error) {
	session, err := r.Auth.SignIn(ctx, repoOf(ctx), email, password)
	return enter(ctx, session, err)
}

func (r mutationResolver) SignUp(ctx context.Context, name, email, password string, invitationToken *string) (*generated.Session, error) {
	session, err := r.Auth.SignUp(ctx, repoOf(ctx), name, email, password, invitationToken)
	return enter(ctx, session, err)
}

// enter has the rest of the reply read as the person who has just signed in.
func enter(ctx context.Context, session *auth.Session, err error) (*generated.Session, error) {
	if err != nil {
		return nil, err
	}
	loaders.From(ctx).Reset(repoOf(ctx).Tx().As(session.Viewer))
	return &generated.Session{Token: session.Token, ExpiresAt: session.ExpiresAt, Viewer: viewerOf(ctx)}, nil
}

func (r mutationResolver) SignOut(ctx context.Context) (*bool, error) {
	return new(true), r.Auth.SignOut(ctx, repoOf(ctx))
}

func (r mutationResolver) ChangePassword(ctx context.Context, currentPassword, newPassword string) (*bool, error) {
	return new(true), r.Auth.ChangePassword(ctx, repoOf(ctx), currentPassword, newPassword)
}

func (r mutationResolver) DeleteAccount(ctx context.Context, password *string) (*bool, error) {
	repo := repoOf(ctx)
	if err := r.Auth.ConfirmOwner(ctx, repo, "password", password); err != nil {
		return nil, err
	}
	receipt, err := erasure.Self(ctx, repo)
	if err != nil {
		return nil, err
	}
	// A restore undoes the erasure and its audit events alike, so only the log can say what to repeat.
	r.Log.WarnContext(ctx, "erasing an account", "trace_id", repo.Viewer().TraceID, "ids", strings.Join(receipt.Keys(), ","),
		"employers_without_admin", receipt.Unattended)
	return new(true), nil
}

func (mutationResolver) AcceptInvitation(ctx context.Context, token string) (*ats.EmployerMember, error) {
	member, err := hiring.AcceptInvitation(ctx, repoOf(ctx), token)
	if err != nil {
		return nil, err
	}
	return readBackOne[ats.EmployerMember](ctx, member)
}

func (mutationResolver) MarkNotificationsRead(ctx context.Context, ids []string) ([]*ats.Notification, error) {
	written, err := hiring.MarkNotificationsRead(ctx, repoOf(ctx), ids)
	if err != nil {
		return nil, err
	}
	return readBack[ats.Notification](ctx, written...)
}
