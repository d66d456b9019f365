package hiring

import (
	"context"
	"strings"
	"unicode/utf8"

	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

const longestMessage = 2000

// rejection is what a hirer has chosen to send. The zero value, which a plain move has, mails the standard words.
type rejection struct {
	message  *string
	unmailed bool
}

type rejectionKey struct{}

// Rejecting returns a context in which a move to REJECTED keeps a message for the applicant, and is mailed or not.
func Rejecting(ctx context.Context, message *string, mailed bool) (context.Context, error) {
	if message != nil {
		if message = optional(strings.TrimSpace(*message)); message != nil && utf8.RuneCountInString(*message) > longestMessage {
			return nil, fault.Input("message", "must have at most %d characters", longestMessage)
		}
	}
	return context.WithValue(ctx, rejectionKey{}, rejection{message, !mailed}), nil
}

func rejectionIn(ctx context.Context) rejection {
	r, _ := ctx.Value(rejectionKey{}).(rejection)
	return r
}

// registerRejections keeps the message only while the row is rejected, as the engine does a reason.
func registerRejections(hooks *store.Hooks) {
	store.Before(hooks, onMove, func(ctx context.Context, c store.Change[ats.Application]) error {
		if c.Row.RejectionMessage, c.Row.RejectedFrom = nil, nil; c.Row.Stage == ats.StageRejected {
			c.Row.RejectionMessage, c.Row.RejectedFrom = rejectionIn(ctx).message, &c.Previous.Stage
		}
		return nil
	})
	store.Before(hooks, onMove, func(ctx context.Context, c store.Change[ats.Inquiry]) error {
		if c.Row.RejectionMessage = nil; c.Row.Status == ats.InquiryStatusRejected {
			c.Row.RejectionMessage = rejectionIn(ctx).message
		}
		return nil
	})
	store.After(hooks, onMove, func(ctx context.Context, c store.Change[ats.Inquiry]) error {
		if c.Row.Status != ats.InquiryStatusRejected || rejectionIn(ctx).unmailed {
			return nil
		}
		return c.System.Post(ctx, store.Letter{Kind: LetterInquiryRejection, About: c.Row.ID, Topic: string(ats.NotificationKindApplicationStageChanged)})
	})
}

func announceRejection(ctx context.Context, n notifier, a applicant) error {
	kind := ats.NotificationKindApplicationStageChanged
	if _, err := n.notify(ctx, people(a.seeker...), kind, "Your application for "+a.jobTitle+" was not successful."); err != nil || rejectionIn(ctx).unmailed {
		return err
	}
	return n.system.Post(ctx, store.Letter{Kind: LetterRejection, About: n.subjectID, Topic: string(kind)})
}
