package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/fault"
	"hiregate/store/internal/migrate"
)

// This file turns each webhook's feed into deliveries.

// endpointFeed is a webhook whose feed may have more.
type endpointFeed struct {
	id, program, cursor string
	types               []string
}

// QueueDeliveries reads one page of the feed of each active webhook that is behind, and reports whether any still is.
// A page's deliveries and the cursor after it are stored together, so each change is queued once whatever fails,
// and however many servers do this at once. It calls queued after each page that had any.
func (db *DB) QueueDeliveries(ctx context.Context, queued func()) (more bool, err error) {
	var active bool
	err = db.Read().asSystem(ctx, func(system *Repo) error {
		return system.scan(ctx, "SELECT true FROM webhooks WHERE is_active LIMIT 1", nil, &active)
	})
	if err != nil || !active {
		return false, err
	}
	if err := db.OrderChanges(ctx); err != nil {
		return false, err
	}
	var head int64
	var behind []endpointFeed
	err = db.Read().asSystem(ctx, func(system *Repo) error {
		// A cursor is renewed even if nothing is written, or it would grow too old.
		return system.query(ctx, "SELECT h.head, w.id, "+migrate.WebhookOwner(db.Policy()).In("w")+`, e.cursor, w.types
			FROM change_head h, webhooks w JOIN webhook_endpoints e ON e.webhook_id = w.id
			WHERE w.is_active AND (e.read_head <> h.head OR e.read_at < now() - $1::float8 * interval '1 second') ORDER BY e.read_at`,
			[]any{db.retention.Seconds() / 10}, func(rows *sqlx.Rows) error {
				var f endpointFeed
				err := rows.Scan(&head, &f.id, &f.program, &f.cursor, pq.Array(&f.types))
				behind = append(behind, f)
				return err
			})
	})
	for _, f := range behind {
		// One webhook's failure holds up no other.
		goesOn, failure := db.queuePage(ctx, f, head, queued)
		more, err = more || goesOn, errors.Join(err, failure)
		if ctx.Err() != nil {
			break
		}
	}
	return more, err
}

func (db *DB) queuePage(ctx context.Context, f endpointFeed, head int64, queued func()) (more bool, err error) {
	var events, types, ids, kinds []string
	page, lost, err := db.readFeed(ctx, f)
	switch {
	case fault.Is(err, fault.Unauthenticated): // The key has stopped working, and reads nothing.
		page = &ChangePage{PageInfo: &PageInfo{EndCursor: &f.cursor}}
	case err != nil:
		return false, err
	case lost:
		events, types, ids, kinds = []string{"feed.reset"}, []string{"Webhook"}, []string{f.id}, []string{""}
	}
	for _, c := range page.Nodes {
		event := strings.TrimSuffix(db.Policy().Type(c.Type).KeyColumn(), "_id") + "." + strings.ToLower(string(c.Kind))
		events, types, ids, kinds = append(events, event), append(types, c.Type), append(ids, c.ID), append(kinds, string(c.Kind))
	}
	if more = page.PageInfo.HasNextPage; more {
		head = -1
	}
	if len(events) > 0 {
		defer queued()
	}
	return more, db.Write().asSystem(ctx, func(system *Repo) error {
		_, err := system.exec(ctx, `WITH moved AS (UPDATE webhook_endpoints SET cursor = $3, read_head = $4, read_at = now()
				WHERE webhook_id = $1 AND cursor = $2 RETURNING webhook_id)
			INSERT INTO webhook_deliveries (webhook_id, event, subject_type, subject_id, kind)
			SELECT webhook_id, c.event, c.type, c.id, c.kind
			FROM moved, unnest($5::text[], $6::text[], $7::uuid[], $8::text[]) WITH ORDINALITY c(event, type, id, kind, n) ORDER BY c.n`,
			f.id, f.cursor, *page.PageInfo.EndCursor, head, pq.Array(events), pq.Array(types), pq.Array(ids), pq.Array(kinds))
		return err
	})
}

// readFeed reads as the webhook's program. Where changes were lost, it gives an empty page at the end of the feed.
func (db *DB) readFeed(ctx context.Context, f endpointFeed) (page *ChangePage, lost bool, err error) {
	tx := db.Read()
	defer tx.Rollback(ctx)
	viewer, err := tx.LoadViewer(ctx, Identity{ProgramID: f.program})
	if err != nil {
		return nil, false, err
	}
	repo, after := tx.As(viewer), f.cursor
	cursors, err := repo.cursors(ctx)
	if err == nil && after == "" {
		after, err = cursors.OfCreation(ctx, repo.System().query, db.Policy().Type("Webhook"), f.id)
	}
	if err != nil {
		return nil, false, err
	}
	// A later release may have dropped a type.
	known := slices.DeleteFunc(slices.Clone(f.types), func(name string) bool { return db.Policy().Type(name) == nil })
	if len(known) > 0 || len(f.types) == 0 {
		page, err = repo.Changes(ctx, ChangeQuery{After: &after, First: new(MaxPageSize), Types: known})
		if bad, ok := errors.AsType[*fault.Error](err); !ok || bad.Field != "after" {
			return page, false, err
		}
		lost = true
	}
	return &ChangePage{PageInfo: &PageInfo{EndCursor: new(cursors.Seal(cursors.Head.End()))}}, lost, nil
}

// PruneDeliveries deletes those that were queued before a time, and the secrets that no longer sign.
func (db *DB) PruneDeliveries(ctx context.Context, before time.Time) error {
	return db.Write().asSystem(ctx, func(system *Repo) error {
		_, err := system.exec(ctx, `WITH lapsed AS (UPDATE webhook_endpoints SET former_secret = NULL WHERE former_secret IS NOT NULL AND former_until < now())
			DELETE FROM webhook_deliveries WHERE created_at < $1 AND status <> 'PENDING'`, before)
		return err
	})
}
