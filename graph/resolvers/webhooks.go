package resolvers

import (
	"context"

	"hiregate/gateway/resolve"
	"hiregate/internal/recruiting/ats"
	"hiregate/internal/recruiting/hiring"
	"hiregate/store"
)

func (queryResolver) WebhookDeliveries(ctx context.Context, webhookID string, status *store.DeliveryStatus, first *int, after *string) (*store.DeliveryPage, error) {
	return resolve.Repo(ctx).Webhooks().Deliveries(ctx, webhookID, status, first, after)
}

func (mutationResolver) RotateWebhookSecret(ctx context.Context, id string, immediately *bool) (*ats.Webhook, error) {
	webhook, err := hiring.RotateWebhookSecret(ctx, resolve.Repo(ctx), id, immediately != nil && *immediately)
	if err != nil {
		return nil, err
	}
	return resolve.ReadBackOne[ats.Webhook](ctx, webhook)
}

func (mutationResolver) TestWebhook(ctx context.Context, id string) (*store.Delivery, error) {
	return resolve.Repo(ctx).Webhooks().Test(ctx, id)
}

func (mutationResolver) RedeliverWebhookDelivery(ctx context.Context, id string) (*store.Delivery, error) {
	return resolve.Repo(ctx).Webhooks().Redeliver(ctx, id)
}
