package store

import (
	"context"
	"fmt"
	"time"

	"hiregate/authz"
	"hiregate/store/internal/changes"
)

// DefaultChangeRetention is how long the change log keeps its entries, unless Options say otherwise.
const DefaultChangeRetention = 7 * 24 * time.Hour

// ChangeQuery asks for a page of the change feed.
type ChangeQuery struct {
	// After is a cursor of the same viewer's. Without it the feed starts with every row that they read, as created.
	After *string
	First *int
	// Types names the stored types to list. Without any, all are.
	Types []string
}

// RowChange says that a row has come, changed or gone for one viewer.
type RowChange struct {
	Type, ID string
	Kind     ChangeKind
	// Cursor is the place just after the change.
	Cursor string
}

// ChangePage is the answer to a ChangeQuery. It has an EndCursor even if it has no change.
type ChangePage struct {
	Nodes    []*RowChange
	PageInfo *PageInfo
}

// OrderChanges puts all that has been committed in the change feed, for the transactions that start afterwards.
// It takes a connection, so its caller must hold none.
func (db *DB) OrderChanges(ctx context.Context) error {
	return db.Write().asSystem(ctx, func(system *Repo) error { return db.log.Order(ctx, system.query) })
}

// TendChanges orders the log, and prunes what is older than the retention. Neither has a time limit, since
// a transaction of any size must get its place.
func (db *DB) TendChanges(ctx context.Context, now time.Time) error {
	for _, work := range []func(changes.Query) error{
		func(system changes.Query) error { return db.log.Order(ctx, system) },
		func(system changes.Query) error { return db.log.Prune(ctx, system, now.Add(-db.retention)) },
	} {
		err := db.Write().asSystem(ctx, func(system *Repo) error {
			if _, err := system.exec(ctx, "SELECT set_config('statement_timeout', '0', true)"); err != nil {
				return err
			}
			return work(system.query)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Changes returns a page of the viewer's change feed, as far as OrderChanges had got when the transaction began.
// That must be one of DB.Read. The viewer's roles are those that are stored, at each moment.
func (r *Repo) Changes(ctx context.Context, q ChangeQuery) (*ChangePage, error) {
	return observe(ctx, r.tx.db, Call{Operation: "changes"}, func(ctx context.Context) (*ChangePage, error) {
		page := &changes.Page{
			Log: r.tx.db.log, Viewer: r.Viewer(),
			System: r.System().query, As: func(v *authz.Viewer) changes.Query { return r.tx.As(v).query },
		}
		var err error
		if page.Size, err = pageSize(q.First, 1, DefaultPageSize); err != nil {
			return nil, err
		}
		if page.Types, err = TypesNamed(r.Policy(), "types", q.Types); err != nil {
			return nil, err
		}
		cursors, err := r.cursors(ctx)
		if err != nil {
			return nil, err
		}
		page.Head = cursors.Head
		at := page.Head.Start()
		if q.After != nil {
			if at, err = cursors.Open(ctx, page.System, *q.After, r.tx.db.retention); err != nil {
				return nil, err
			}
		}
		found, end, more, err := page.Read(ctx, at)
		if err != nil {
			return nil, err
		}
		reply := &ChangePage{PageInfo: &PageInfo{HasNextPage: more, HasPreviousPage: q.After != nil, EndCursor: new(cursors.Seal(end))}}
		for _, c := range found {
			reply.Nodes = append(reply.Nodes, &RowChange{c.Type.Name, c.ID, ChangeKind(c.Kind), cursors.Seal(c.Place)})
			reply.PageInfo.StartCursor = &reply.Nodes[0].Cursor
		}
		return reply, nil
	})
}

// ChangeCursor returns the cursor at which the viewer's change feed now ends.
func (r *Repo) ChangeCursor(ctx context.Context) (string, error) {
	cursors, err := r.cursors(ctx)
	if err != nil {
		return "", err
	}
	return cursors.Seal(cursors.Head.End()), nil
}

func (r *Repo) cursors(ctx context.Context) (*changes.Cursors, error) {
	system := r.System()
	for _, t := range r.Policy().Types {
		if system.view.Readable(t) != authz.Always {
			return nil, fmt.Errorf("the change log needs SYSTEM to read every %s", t.Name)
		}
	}
	return r.tx.db.log.Cursors(ctx, system.query, r.Viewer())
}
