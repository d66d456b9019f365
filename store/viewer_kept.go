package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	"hiregate/fault"
	pgconn "hiregate/store/internal/conn"
)

// A query starts as the viewer that its token last was. Its first statement then travels in one message with BEGIN and
// with the viewer's proof, in one snapshot, and no row is read unless that holds or the viewer reads as it did before.
// Nothing has to tell a server of a change, so one that was made elsewhere or in SQL counts as well.

// keptViewer is a viewer and the reading that it was made from.
type keptViewer struct {
	who Identity
	viewerReading
	viewer *authz.Viewer
}

// guess is a transaction's use of a kept viewer.
type guess struct {
	allowed, wrong bool
	unproved       *keptViewer
}

// request is a statement with its arguments.
type request struct {
	sql  string
	args []any
}

// ShareKept is Share for a query that can be run again. Its viewer may be a kept one, so the caller must release
// nothing until ProveViewer has succeeded. If Misguessed then says so, it runs the query again under Share.
func (db *DB) ShareKept(ctx context.Context) (_ context.Context, end func()) {
	ctx, end = db.Share(ctx)
	ctx.Value(sharedKey{}).(*Tx).guess.allowed = true
	return ctx, end
}

// Misguessed reports whether the context's shared transaction went by a kept viewer that is no longer current.
func Misguessed(ctx context.Context) bool {
	tx, shared := ctx.Value(sharedKey{}).(*Tx)
	if !shared {
		return false
	}
	tx.mu.Lock()
	defer tx.mu.Unlock()
	return tx.guess.wrong
}

func (tx *Tx) takeGuess(last *keptViewer) bool {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	take := tx.guess.allowed && last != nil && tx.conn == nil
	if tx.guess.allowed = false; take {
		tx.guess.unproved = last
	}
	return take
}

// ProveViewer fails unless the transaction's viewer is known to be current. It asks only if no statement has.
func (tx *Tx) ProveViewer(ctx context.Context) error {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if tx.guess.unproved == nil {
		return nil
	}
	if tx.failed == nil {
		_, err := tx.beginProving(ctx, "", request{})
		tx.failed = tx.db.classify(ctx, err)
	}
	return tx.failed
}

// beginProving returns the rows of next, or nil if that could not travel in the same message.
func (tx *Tx) beginProving(ctx context.Context, setting string, next request) (rows *sqlx.Rows, err error) {
	kept := tx.guess.unproved
	var found viewerReading
	send := func(conn *sqlx.Conn, opening string) (err error) {
		var before, execute string
		if next.sql != "" {
			before, execute = pgconn.Inline(conn, next.sql, next.args)
		}
		if rows, err = conn.QueryxContext(pgconn.Unwatched(ctx), opening+"; "+before+kept.who.query(!tx.db.pooler, kept.viewerReading)+"; "+execute); err != nil {
			return err
		}
		if found, err = readViewer(rows); err == nil && execute != "" {
			if rows.NextResultSet() {
				return nil
			}
			err = cmp.Or(rows.Err(), errors.New("a statement gave no result"))
		}
		_ = rows.Close()
		rows = nil
		return err
	}
	err = through(ctx, tx.db.config.Middleware, Call{Operation: Statement, SQL: provingQuery}, func(ctx context.Context) error { return tx.begin(ctx, setting, send) })
	if err != nil && rows != nil {
		_ = rows.Close() // Middleware has failed a statement that succeeded.
		rows = nil
	}
	switch {
	case slices.Equal(found.rows, kept.rows):
		tx.db.kept.Add(kept.who.key(), &keptViewer{kept.who, found, kept.viewer})
		fallthrough
	case slices.Equal(found.rows, []authz.ViewerRow{{ID: kept.rows[0].ID}}):
		tx.guess.unproved = nil
		return rows, err
	case err != nil && found.rows == nil:
		return nil, err
	case rows != nil:
		_ = rows.Close()
	}
	tx.db.kept.Remove(kept.who.key())
	tx.guess.wrong = true
	return nil, fault.Conflicting(fault.Stale, "your roles changed while this was being read; try again")
}
