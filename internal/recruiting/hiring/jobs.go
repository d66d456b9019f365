package hiring

import (
	"context"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

func registerJobs(hooks *store.Hooks) {
	store.Before(hooks, onMove, func(_ context.Context, c store.Change[ats.Job]) error {
		// Resuming a paused job does not count, or anyone could keep theirs at the top of the board.
		if c.Previous.Status == ats.JobStatusPendingReview && c.Row.Status == ats.JobStatusPublished {
			c.Row.PublishedAt = &c.Now
		}
		// A takedown outlasts closing and a return to draft, and only the platform can publish the job from there.
		if (c.Row.Status == ats.JobStatusPaused || c.Row.Status == ats.JobStatusClosed) && byPlatform(c.Event) {
			c.Row.TakenDownAt = &c.Now
		} else if c.Row.Status == ats.JobStatusPublished || c.Previous.Status == ats.JobStatusPublished {
			c.Row.TakenDownAt = nil
		}
		return nil
	})
	store.After(hooks, onMove, announceJob)
	store.After(hooks, onMove, rejectRemaining)
}

func announceJob(ctx context.Context, c store.Change[ats.Job]) error {
	switch n := about(c.Event); c.Row.Status {
	case ats.JobStatusPendingReview:
		return n.tell(ctx, reviewers, ats.NotificationKindJobSubmitted, "A job is waiting for review.")
	case ats.JobStatusDraft:
		return nil
	default:
		return n.tell(ctx, postingOf(c.Row).hirers(), ats.NotificationKindJobStatusChanged,
			"The job %s has been %s.", c.Row.Title, inWords(c.Row.Status))
	}
}

// mostRejected keeps a closing within a request's time.
const mostRejected = 1000

type remainingKey struct{}

// RejectingRemaining returns a context in which closing a job rejects its open applications, as the one who closes it.
func RejectingRemaining(ctx context.Context) context.Context {
	return context.WithValue(ctx, remainingKey{}, true)
}

func rejectRemaining(ctx context.Context, c store.Change[ats.Job]) error {
	if c.Row.Status != ats.JobStatusClosed || ctx.Value(remainingKey{}) == nil {
		return nil
	}
	t, open := store.TypeOf[ats.Application](c.System), ats.ApplicationWhere.JobID(c.Row.ID).And(ats.ApplicationWhere.Stage(ats.OpenStages...))
	count, err := c.Caller.Count(ctx, t, open.Filter())
	if err != nil {
		return err
	}
	if count > mostRejected {
		return fault.Input("rejectRemaining", "can reject at most %d applications, and %d remain; reject some with moveApplications first", mostRejected, count)
	}
	remaining, err := store.Find(ctx, store.Only[ats.Application](c.Caller), open)
	if err != nil {
		return err
	}
	writes := make([]store.Write, len(remaining))
	for i, a := range remaining {
		writes[i] = store.Write{Op: authz.Move, Type: t, ID: a.ID, To: string(ats.StageRejected), Reason: new(string(ats.RejectionReasonPositionFilled))}
	}
	_, err = c.Caller.WriteAll(ctx, writes)
	return err
}
