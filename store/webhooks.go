package store

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"strconv"
	"time"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/store/internal/migrate"
)

// DeliveryStatus says how a webhook's delivery stands.
type DeliveryStatus string

// The states of a delivery.
const (
	DeliveryPending   DeliveryStatus = "PENDING"
	DeliverySucceeded DeliveryStatus = "SUCCEEDED"
	DeliveryFailed    DeliveryStatus = "FAILED"
)

// Delivery is one event for one webhook. It holds ids, and nothing of a row or of the receiver's answer but its status.
type Delivery struct {
	ID, WebhookID string
	// Event is such as ticket.updated. Kind is empty for an event that is no change.
	Event, SubjectType, SubjectID string
	Kind                          ChangeKind
	CreatedAt                     time.Time
	Status                        DeliveryStatus
	Attempts                      int
	NextAttemptAt, LastAttemptAt  *time.Time
	ResponseStatus                *int
	Problem                       *string

	failures     int
	failingSince *time.Time
}

// DeliveryPage is a page of a webhook's deliveries, the newest first.
type DeliveryPage struct {
	Nodes    []*Delivery
	PageInfo *PageInfo
}

// Edges returns the deliveries with their cursors.
func (p *DeliveryPage) Edges() []*Edge[Delivery] {
	edges := make([]*Edge[Delivery], len(p.Nodes))
	for i, d := range p.Nodes {
		edges[i] = &Edge[Delivery]{Cursor: d.ID, Node: d}
	}
	return edges
}

// Webhooks is what a viewer can do with the rows of the type Webhook, besides writing them. It needs the type to have
// the fields url, types and isActive, and a fixed relation to a type whose rows are viewers. Whoever reads a webhook
// reads its deliveries, and whoever may update it may do the rest.
type Webhooks struct {
	viewer, system *Repo
	t              *authz.Type
}

// Webhooks returns them, in the repository's transaction.
func (r *Repo) Webhooks() Webhooks { return Webhooks{r, r.System(), r.Policy().Type("Webhook")} }

// HasWebhooks reports whether the schema has such a type.
func (db *DB) HasWebhooks() bool { return migrate.WebhookOwner(db.Policy()) != nil }

// NewWebhookSecret returns a secret in the form that Standard Webhooks gives it.
func NewWebhookSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// SetSecret gives a webhook its secret. The one before, if there is one, signs too for as long as overlap.
func (w Webhooks) SetSecret(ctx context.Context, id, secret string, overlap time.Duration) error {
	id, err := w.mayUpdate(ctx, id)
	if err != nil {
		return err
	}
	_, err = w.system.exec(ctx, `INSERT INTO webhook_endpoints AS e (webhook_id, secret) VALUES ($1, $2) ON CONFLICT (webhook_id)
		DO UPDATE SET secret = $2, former_secret = CASE WHEN $3::float8 > 0 THEN e.secret END, former_until = now() + $3 * interval '1 second'`,
		id, secret, overlap.Seconds())
	return err
}

// Test queues an event that tells of no change.
func (w Webhooks) Test(ctx context.Context, id string) (*Delivery, error) {
	id, err := w.mayUpdate(ctx, id)
	if err == nil {
		err = w.mustBeActive(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	return w.system.delivery(ctx, `INSERT INTO webhook_deliveries (webhook_id, event, subject_type, subject_id, kind)
		VALUES ($1, 'webhook.test', 'Webhook', $1, '') RETURNING `+deliveryColumns, id)
}

// Redeliver has a delivery sent again at once, under its own id and with all its tries anew.
func (w Webhooks) Redeliver(ctx context.Context, id string) (*Delivery, error) {
	id, err := ParseID("id", id)
	if err != nil {
		return nil, err
	}
	webhookID := id
	if err = w.system.scan(ctx, "SELECT webhook_id FROM webhook_deliveries WHERE id = $1", []any{id}, &webhookID); err != nil {
		return nil, err
	}
	// An unknown delivery is refused as one of a webhook that is hidden.
	var d *Delivery
	if _, err = w.mayUpdate(ctx, webhookID); err == nil {
		err = w.mustBeActive(ctx, webhookID)
	}
	if err == nil {
		d, err = w.system.delivery(ctx, `UPDATE webhook_deliveries SET status = 'PENDING', next_attempt_at = now(), failures = 0, failing_since = NULL
			WHERE id = $1 RETURNING `+deliveryColumns, id)
	}
	if d == nil && (err == nil || fault.Is(err, fault.NotFound)) {
		return nil, &fault.Error{Code: fault.NotFound, Field: "id", Message: "no such delivery"}
	}
	return d, err
}

// Deliveries lists a webhook's, or those in one state. It lists none of a webhook that the viewer does not read.
func (w Webhooks) Deliveries(ctx context.Context, webhookID string, status *DeliveryStatus, first *int, after *string) (*DeliveryPage, error) {
	webhookID, err := ParseID("webhookId", webhookID)
	if err == nil {
		err = w.viewer.MayRead(w.t)
	}
	if err != nil {
		return nil, err
	}
	size, err := pageSize(first, 0, DefaultPageSize)
	if err != nil {
		return nil, err
	}
	if after != nil {
		if _, err := ParseID("after", *after); err != nil {
			return nil, fault.Input("after", "is not a cursor of this list")
		}
	}
	page := &DeliveryPage{PageInfo: &PageInfo{HasPreviousPage: after != nil}}
	if found, err := w.viewer.Check(ctx, w.t, []string{webhookID}, nil); err != nil || len(found) == 0 {
		return page, err
	}
	page.Nodes, err = w.system.deliveries(ctx, "SELECT "+deliveryColumns+` FROM webhook_deliveries WHERE webhook_id = $1 AND status = coalesce($2, status)
		AND seq < CASE WHEN $3::uuid IS NULL THEN 9223372036854775807 ELSE (SELECT seq FROM webhook_deliveries WHERE id = $3 AND webhook_id = $1) END
		ORDER BY seq DESC LIMIT `+strconv.Itoa(size+1), webhookID, status, after)
	page.PageInfo.HasNextPage = len(page.Nodes) > size
	if page.Nodes = page.Nodes[:min(size, len(page.Nodes))]; len(page.Nodes) > 0 {
		page.PageInfo.StartCursor, page.PageInfo.EndCursor = &page.Nodes[0].ID, &page.Nodes[len(page.Nodes)-1].ID
	}
	return page, err
}

// mayUpdate refuses as an update of the webhook would be refused.
func (w Webhooks) mayUpdate(ctx context.Context, id string) (string, error) {
	rules := w.viewer.view.Rules(w.t, authz.Update)
	if len(rules) == 0 {
		return "", denied(w.viewer.Viewer(), "update Webhooks")
	}
	id, err := ParseID("id", id)
	if err != nil {
		return "", err
	}
	verdicts, err := w.viewer.Check(ctx, w.t, []string{id}, w.viewer.conditions(w.t, rules))
	switch {
	case err != nil:
		return "", err
	case verdicts[id] == nil:
		return "", notFound(w.t, "id")
	case len(w.viewer.holding(w.t, rules, verdicts[id])) == 0:
		return "", denied(w.viewer.Viewer(), "update this Webhook")
	}
	return id, nil
}

func (w Webhooks) mustBeActive(ctx context.Context, id string) error {
	var active bool
	err := w.system.scan(ctx, "SELECT is_active FROM webhooks WHERE id = $1", []any{id}, &active)
	if err == nil && !active {
		return fault.Conflicting(fault.InvalidMove, "this webhook is paused; resume it first")
	}
	return err
}

const deliveryColumns = `id, webhook_id, event, subject_type, subject_id, kind, created_at, status, attempts, next_attempt_at, last_attempt_at,
	response_status, problem, failures, failing_since`

func (r *Repo) deliveries(ctx context.Context, sql string, args ...any) (found []*Delivery, err error) {
	err = r.query(ctx, sql, args, func(rows *sqlx.Rows) error {
		d := new(Delivery)
		found = append(found, d)
		return rows.Scan(&d.ID, &d.WebhookID, &d.Event, &d.SubjectType, &d.SubjectID, &d.Kind, &d.CreatedAt, &d.Status, &d.Attempts,
			&d.NextAttemptAt, &d.LastAttemptAt, &d.ResponseStatus, &d.Problem, &d.failures, &d.failingSince)
	})
	return found, err
}

// delivery returns nil if the statement yields none.
func (r *Repo) delivery(ctx context.Context, sql string, args ...any) (*Delivery, error) {
	found, err := r.deliveries(ctx, sql, args...)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}
