package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"hiregate/authz"
	"hiregate/store/internal/changes"
)

// Notice tells of a write to a row of a type that has @watched. It is not yet authorized.
type Notice struct {
	Kind ChangeKind `json:"kind"`
	Type string     `json:"type,omitempty"`
	ID   string     `json:"id,omitempty"`
	// Cursor is the place just after it, in the subscriber's change feed.
	Cursor string `json:"-"`

	// Deprecated: Read the row.
	ApplicationID string `json:"application,omitempty"`
	// Deprecated: Read the row.
	EmployerID string `json:"employer,omitempty"`
	// Deprecated: Read the row.
	JobID string `json:"job,omitempty"`
	// Deprecated: Read the row.
	CandidateID string `json:"candidate,omitempty"`
	// Deprecated: Read the row.
	UserID string `json:"user,omitempty"`
}

// Feed is the changes that may concern one subscriber.
type Feed struct {
	feed    *changes.Feed
	cursors *changes.Cursors
}

// Next waits for a change. UNAVAILABLE means that some were lost, and that no more will come.
func (f *Feed) Next(ctx context.Context) (*Notice, error) {
	received, err := f.feed.Next(ctx)
	if err != nil {
		return nil, err
	}
	n := &Notice{Kind: ChangeKind(received.Kind), Type: received.Type, ID: received.ID, Cursor: f.cursors.Seal(received.Place)}
	n.fillReleasedFields(received.Facts)
	return n, nil
}

// Close stops the feed.
func (f *Feed) Close() { f.feed.Close() }

// subscribeWithin bounds Subscribe, which has no context.
const subscribeWithin = 30 * time.Second

// Subscribe is SubscribeAfter with no cursor.
func (r *Repo) Subscribe(t *authz.Type, only map[string]*string) (*Feed, error) {
	ctx, cancel := context.WithTimeout(context.Background(), subscribeWithin)
	defer cancel()
	return r.SubscribeAfter(ctx, t, only, nil)
}

// SubscribeAfter opens a feed of the writes to t that may concern the viewer: those that follow a cursor of theirs, or
// without one those from now on. It refuses one who has no grant on t. It takes a connection of its own for a moment.
// only narrows it to the rows that refer to the given ids, by names such as "ticketId". A nil id is no condition.
func (r *Repo) SubscribeAfter(ctx context.Context, t *authz.Type, only map[string]*string, after *string) (*Feed, error) {
	if t.Watch == nil {
		return nil, fmt.Errorf("%s is not @watched, so its changes are not announced", t.Name)
	}
	if err := r.MayRead(t); err != nil {
		return nil, err
	}
	filter := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(only)) {
		if id := only[name]; id != nil {
			var err error
			if filter[strings.TrimSuffix(name, "Id")], err = ParseID(name, *id); err != nil {
				return nil, err
			}
		}
	}
	db, f := r.tx.db, &Feed{}
	var at changes.Place
	err := db.Write().asSystem(ctx, func(system *Repo) (err error) {
		if err = db.log.Order(ctx, system.query); err == nil {
			f.cursors, err = system.tx.As(r.Viewer()).cursors(ctx)
		}
		if err != nil {
			return err
		}
		if at = f.cursors.Head.End(); after != nil {
			at, err = f.cursors.Open(ctx, system.query, *after, db.retention)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if f.feed, err = db.hub.Open(t.Name, r.Viewer().ID(), r.view.Audience(t), filter, at, f.cursors.Head); err != nil {
		return nil, err
	}
	return f, nil
}

func (db *DB) readTail(ctx context.Context, from int64) (tail *changes.Tail, err error) {
	if err := db.OrderChanges(ctx); err != nil {
		return nil, err
	}
	err = db.Read().asSystem(ctx, func(system *Repo) (err error) {
		tail, err = db.log.Tail(ctx, system.query, from)
		return err
	})
	return tail, err
}

// CouldRead reports whether the viewer read the row that n removed until then, and still would. The read rule is run on
// the rows as the change log says that they were.
func (r *Repo) CouldRead(ctx context.Context, n *Notice) (readable bool, err error) {
	t := r.Policy().Type(n.Type)
	if t == nil || t.Watch == nil {
		return false, nil
	}
	return r.tx.db.log.CouldRead(ctx, r.System().query, r.view, t, n.ID)
}
