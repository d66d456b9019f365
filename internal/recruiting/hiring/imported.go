package hiring

import (
	"context"
	"time"

	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// Past is what became of an application or a job before it was imported. A zero time is the time of the write.
type Past struct {
	// OpenedAt is a job's.
	OpenedAt time.Time

	Stage                     ats.Stage
	AppliedAt, LastActivityAt time.Time
	Rating                    *int
	RejectionReason           *ats.RejectionReason
	RejectedFrom              *ats.Stage
	CoverLetter               *string
}

type pastKey struct{}

// Importing returns a context in which nobody is notified of a write, and a new application has that past.
func Importing(ctx context.Context, past Past) context.Context {
	return context.WithValue(ctx, pastKey{}, past)
}

func pastIn(ctx context.Context) (past Past, importing bool) {
	past, importing = ctx.Value(pastKey{}).(Past)
	return past, importing
}

// registerImported starts an application at its stage. Moving it there would invent a history, dated today.
func registerImported(hooks *store.Hooks) {
	store.Before(hooks, onCreate, func(ctx context.Context, c store.Change[ats.Application]) error {
		past, importing := pastIn(ctx)
		if !importing {
			return nil
		}
		if past.Stage != "" {
			c.StartIn(string(past.Stage))
		}
		if !past.AppliedAt.IsZero() {
			c.Row.AppliedAt = past.AppliedAt
			c.Backdate(past.AppliedAt)
		}
		if !past.LastActivityAt.IsZero() {
			c.Row.LastActivityAt = past.LastActivityAt
		}
		c.Row.Rating, c.Row.CoverLetter = past.Rating, past.CoverLetter
		c.Row.RejectionReason, c.Row.RejectedFrom = past.RejectionReason, past.RejectedFrom
		return nil
	})
	store.Before(hooks, onCreate, func(ctx context.Context, c store.Change[ats.Job]) error {
		if past, _ := pastIn(ctx); !past.OpenedAt.IsZero() {
			c.Backdate(past.OpenedAt)
		}
		return nil
	})
	store.Before(hooks, onCreate, func(ctx context.Context, c store.Change[ats.StageChange]) error {
		if past, _ := pastIn(ctx); !past.LastActivityAt.IsZero() {
			c.Backdate(past.LastActivityAt)
		}
		return nil
	})
}
