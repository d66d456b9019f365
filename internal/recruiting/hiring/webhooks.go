package hiring

import (
	"context"
	"slices"
	"time"

	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

const (
	// maxWebhooks bounds an employer's webhooks, since each reads the change log and has a sender of its own.
	maxWebhooks = 20
	// secretOverlap gives a receiver time to take the new secret.
	secretOverlap = 24 * time.Hour
)

func registerWebhooks(hooks *store.Hooks) {
	store.LockUnder(hooks, ats.WebhookField.APIKey)
	store.Before(hooks, onEdit, func(_ context.Context, c store.Change[ats.Webhook]) error {
		if !c.Alters(ats.WebhookField.Types) {
			return nil
		}
		types, err := store.TypesNamed(c.System.Policy(), c.Path("types"), c.Row.Types)
		c.Row.Types = []string{}
		for _, t := range types {
			c.Row.Types = append(c.Row.Types, t.Name)
		}
		return err
	})
	store.Before(hooks, onCreate, draftWebhook)
	store.After(hooks, onCreate, func(ctx context.Context, c store.Change[ats.Webhook]) error {
		return c.System.Webhooks().SetSecret(ctx, c.Row.ID, *c.Row.Secret, 0)
	})
}

func draftWebhook(ctx context.Context, c store.Change[ats.Webhook]) error {
	others, err := store.Find(ctx, c.System, ats.WebhookWhere.EmployerID(c.Tenant()))
	if len(others) >= maxWebhooks {
		return fault.Input(c.Path("apiKey"), "is of an employer that has %d webhooks, which is the most; delete one first", maxWebhooks)
	}
	c.Row.Secret = new(store.NewWebhookSecret())
	return err
}

// RotateWebhookSecret gives a webhook that the viewer may update a new secret, which the row that it returns holds.
func RotateWebhookSecret(ctx context.Context, viewer *store.Repo, id string, immediately bool) (*ats.Webhook, error) {
	secret, overlap := store.NewWebhookSecret(), secretOverlap
	if immediately {
		overlap = 0
	}
	if err := viewer.Webhooks().SetSecret(ctx, id, secret, overlap); err != nil {
		return nil, err
	}
	webhook, err := store.Update(ctx, viewer.System(), id, func(w *ats.Webhook) { w.RotatedAt = new(time.Now()) })
	if err == nil {
		webhook.Secret = &secret
	}
	return webhook, err
}

// pauseWebhooks stops those that a former admin made or last changed, whoever's key they run on: the address may be that person's own.
func pauseWebhooks(ctx context.Context, e *store.Event, former, employerID string) error {
	webhooks, err := store.Find(ctx, e.System, ats.WebhookWhere.EmployerID(employerID), ats.WebhookWhere.IsActive(true))
	webhooks = slices.DeleteFunc(webhooks, func(w *ats.Webhook) bool {
		return !slices.ContainsFunc([]*string{w.CreatedByID, w.UpdatedByID}, func(author *string) bool { return author != nil && *author == former })
	})
	for i := 0; i < len(webhooks) && err == nil; i++ {
		_, err = store.Update(ctx, e.System, webhooks[i].ID, func(w *ats.Webhook) { w.IsActive = false })
	}
	if err != nil || len(webhooks) == 0 {
		return err
	}
	return about(e).tell(ctx, admins(employerID), ats.NotificationKindMembershipChanged,
		"The webhooks that a former admin set up have been paused. Check their addresses, and resume those that are in use.")
}
