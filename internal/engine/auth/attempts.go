package auth

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/google/uuid"

	"hiregate/authz"
	"hiregate/store"
)

const (
	signOnsKept = 20_000
	// signOnMark is how long a provider's sign-in is known to have been noted.
	signOnMark = 30 * 24 * time.Hour
)

// noteAttempt tells the product of an attempt to sign in. Whoever sent it is nobody yet, so SYSTEM has no actor.
func (s *Service) noteAttempt(ctx context.Context, repo *store.Repo, userID string, succeeded bool) error {
	if s.product.SignIn == nil {
		return nil
	}
	return s.product.SignIn(ctx, repo.Tx().As((&authz.Viewer{TraceID: repo.Viewer().TraceID}).AsSystem()), userID, succeeded)
}

// noteApart runs work in a transaction of its own. A failure is only logged, so that it changes no answer.
func (s *Service) noteApart(ctx context.Context, traceID string, work func(system *store.Repo) error) {
	if s.product.SignIn == nil {
		return
	}
	// A client that hangs up must not take the record with it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if err := s.db.Write().Do(ctx, (&authz.Viewer{TraceID: traceID}).AsSystem(), work); err != nil {
		cmp.Or(s.opts.Log, slog.Default()).WarnContext(ctx, "could not record an attempt to sign in", "trace_id", traceID, "error", err.Error())
	}
}

// noteSignOn takes the first sight of a provider's sign-in, on any server, for the sign-in itself.
// Tokens that were refreshed share an auth_time, if the provider gives one.
func (s *Service) noteSignOn(ctx context.Context, userID string, token *oidc.IDToken, traceID string) {
	var claims struct {
		AuthTime float64 `json:"auth_time"`
	}
	_ = token.Claims(&claims) // Without it, each token counts.
	mark := uuid.NewSHA1(uuid.NameSpaceURL, fmt.Append(nil, userID, " ", cmp.Or(int64(claims.AuthTime), token.IssuedAt.Unix())))
	if known, _ := s.signOns.ContainsOrAdd(mark, struct{}{}); known {
		return
	}
	s.noteApart(ctx, traceID, func(system *store.Repo) error {
		now := time.Now()
		if first, err := system.Secrets().ClaimReminder(ctx, mark.String(), now, now.Add(signOnMark)); !first {
			return err
		}
		return s.noteAttempt(ctx, system, userID, true)
	})
}
