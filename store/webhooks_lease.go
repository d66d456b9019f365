package store

import (
	"context"
	"time"

	"github.com/jmoiron/sqlx"

	"hiregate/fault"
	"hiregate/store/internal/migrate"
)

// WebhookLease is one process's turn at sending to one webhook. It holds no connection between its calls.
type WebhookLease struct {
	db               *DB
	webhookID, token string
	term             time.Duration
}

// Dispatch is a delivery that is due, with what it takes to send it.
type Dispatch struct {
	*Delivery
	URL string
	// Secrets has two just after a rotation. It has none if the webhook's program has stopped working, and nothing may be sent.
	Secrets []string
	// Failures counts the tries that have failed in a row, and FailingFor is the time since the first.
	Failures   int
	FailingFor time.Duration
}

// DispatchOutcome is how one try went.
type DispatchOutcome struct {
	// ResponseStatus is 0 if there was no answer, and Problem is empty for a success.
	ResponseStatus int
	Problem        string
	// RetryIn is 0 to give a failure up.
	RetryIn time.Duration
	// Pause stops the webhook until someone resumes it.
	Pause bool
}

// LeaseWebhooks takes up to most of the active webhooks that have a delivery due, those that have waited longest first.
func (db *DB) LeaseWebhooks(ctx context.Context, most int, term time.Duration) (leases []*WebhookLease, err error) {
	err = db.Write().asSystem(ctx, func(system *Repo) error {
		return system.query(ctx, `UPDATE webhook_endpoints SET lease = gen_random_uuid(), leased_until = now() + $2::float8 * interval '1 second'
			WHERE webhook_id = ANY(ARRAY(SELECT e.webhook_id FROM webhook_endpoints e JOIN webhooks w ON w.id = e.webhook_id
				WHERE w.is_active AND e.leased_until <= now() AND EXISTS (SELECT FROM webhook_deliveries d
					WHERE d.webhook_id = e.webhook_id AND d.status = 'PENDING' AND d.next_attempt_at <= now() OFFSET 0)
				ORDER BY e.leased_until LIMIT $1 FOR NO KEY UPDATE OF e SKIP LOCKED))
			RETURNING webhook_id, lease`, []any{most, term.Seconds()}, func(rows *sqlx.Rows) error {
			l := &WebhookLease{db: db, term: term}
			leases = append(leases, l)
			return rows.Scan(&l.webhookID, &l.token)
		})
	})
	if err != nil {
		return nil, err
	}
	return leases, nil
}

// Next renews the lease and returns the delivery that has been due longest. It is nil if there is none, or the lease is lost.
func (l *WebhookLease) Next(ctx context.Context) (d *Dispatch, err error) {
	err = l.db.Write().asSystem(ctx, func(system *Repo) error {
		var url, program, secret string
		var former *string
		var now time.Time
		err := system.scan(ctx, `UPDATE webhook_endpoints e SET leased_until = now() + $3::float8 * interval '1 second' FROM webhooks w
			WHERE e.webhook_id = $1 AND e.lease = $2 AND w.id = e.webhook_id AND w.is_active
			RETURNING w.url, `+migrate.WebhookOwner(l.db.Policy()).In("w")+`, e.secret, CASE WHEN e.former_until > now() THEN e.former_secret END, now()`,
			[]any{l.webhookID, l.token, l.term.Seconds()}, &url, &program, &secret, &former, &now)
		if err != nil || url == "" {
			return err
		}
		due, err := system.delivery(ctx, "SELECT "+deliveryColumns+` FROM webhook_deliveries
			WHERE webhook_id = $1 AND status = 'PENDING' AND next_attempt_at <= now() ORDER BY next_attempt_at, seq LIMIT 1`, l.webhookID)
		if due == nil {
			return err
		}
		if d = (&Dispatch{Delivery: due, URL: url, Failures: due.failures}); due.failingSince != nil {
			d.FailingFor = now.Sub(*due.failingSince)
		}
		if _, err := system.tx.LoadViewer(ctx, Identity{ProgramID: program}); fault.Is(err, fault.Unauthenticated) {
			return nil
		} else if err != nil {
			return err
		}
		if d.Secrets = []string{secret}; former != nil {
			d.Secrets = append(d.Secrets, *former)
		}
		return nil
	})
	return d, err
}

// Record keeps how a try went. If the delivery was asked for again meanwhile, it stays due.
func (l *WebhookLease) Record(ctx context.Context, d *Dispatch, o DispatchOutcome) error {
	status := DeliveryPending
	if o.Problem == "" {
		status = DeliverySucceeded
	} else if o.RetryIn == 0 {
		status = DeliveryFailed
	}
	return l.db.Write().asSystem(ctx, func(system *Repo) error {
		// The webhook's row comes first, as it does for a delete.
		if o.Pause {
			err := system.Set(ctx, l.db.Policy().Type("Webhook").Field("isActive"), l.webhookID, new("false"))
			if err != nil {
				return err
			}
		}
		_, err := system.exec(ctx, `UPDATE webhook_deliveries SET attempts = attempts + 1, last_attempt_at = now(),
				response_status = nullif($3::int, 0), problem = nullif($4::text, ''), failures = failures + 1, failing_since = coalesce(failing_since, now()),
				status = CASE WHEN next_attempt_at = $2 THEN $5::text ELSE status END,
				next_attempt_at = CASE WHEN next_attempt_at IS DISTINCT FROM $2 THEN next_attempt_at
					WHEN $5 = 'PENDING' THEN now() + $6::float8 * interval '1 second' END
			WHERE id = $1`, d.ID, d.NextAttemptAt, o.ResponseStatus, o.Problem, status, o.RetryIn.Seconds())
		return err
	})
}

// End gives the webhook back.
func (l *WebhookLease) End(ctx context.Context) error {
	return l.db.Write().asSystem(ctx, func(system *Repo) error {
		_, err := system.exec(ctx, "UPDATE webhook_endpoints SET lease = NULL, leased_until = now() WHERE webhook_id = $1 AND lease = $2", l.webhookID, l.token)
		return err
	})
}
