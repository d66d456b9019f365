package store

import (
	"context"
	"reflect"
	"strings"
	"sync"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	pgconn "hiregate/store/internal/conn"
)

// Repo is the rows of one viewer, in one transaction.
type Repo struct {
	tx      *Tx
	view    *authz.View
	setting string
	// projection is nil to load every column.
	projection Projection
	notes      *readNotes
}

// readNotes is what a repository remembers of the rows that it has read, by their ids.
type readNotes struct {
	// drafts holds the revision that was laid over a row, and sightings the version of a row that waits for the viewer's approval.
	drafts, sightings sync.Map
}

// Projection is the fields that a reader will look at. The others are left zero.
type Projection map[*authz.Field]bool

// As returns v's repository.
func (tx *Tx) As(v *authz.Viewer) *Repo {
	view := tx.db.config.Policy.View(v)
	return &Repo{tx: tx, view: view, setting: view.Setting(), notes: new(readNotes)}
}

// System returns the repository of the server's follow-up work, in the same transaction and for the same actor.
func (r *Repo) System() *Repo { return r.tx.As(r.view.Viewer.AsSystem()) }

// Projecting returns a repository that loads only the given fields, and so skips the masks of the rest.
func (r *Repo) Projecting(p Projection) *Repo {
	narrowed := *r
	narrowed.projection = p
	return &narrowed
}

// Viewer returns whose repository this is.
func (r *Repo) Viewer() *authz.Viewer { return r.view.Viewer }

// View returns the policy as it applies to the viewer.
func (r *Repo) View() *authz.View { return r.view }

// Tx returns the repository's transaction.
func (r *Repo) Tx() *Tx { return r.tx }

// Policy returns the policy that the repository enforces.
func (r *Repo) Policy() *authz.Policy { return r.tx.db.config.Policy }

// TypeOf returns the stored type that the struct T holds.
func TypeOf[T any](r *Repo) *authz.Type { return r.tx.db.structs[reflect.TypeFor[T]()].Type }

// MayRead refuses a viewer who has no grant at all on t, so that they get an error rather than a silent zero.
func (r *Repo) MayRead(t *authz.Type) error {
	if len(r.view.Rules(t, authz.Read)) == 0 {
		return denied(r.Viewer(), "read %s", authz.Plural(t.Name))
	}
	return nil
}

func (r *Repo) table(t *authz.Type) *table { return r.tx.db.tables[t] }

// query calls each for every row. The transaction stays locked meanwhile, so each must not use it.
func (r *Repo) query(ctx context.Context, sql string, args []any, each func(*sqlx.Rows) error) error {
	if err := r.tx.catchUp(ctx, r.setting, sql, false); err != nil {
		return err
	}
	return r.tx.statement(ctx, sql, r.querying(sql, args, each))
}

// queryPlain is query for a statement that reaches only the tables that it names, and those that rules look at.
func (r *Repo) queryPlain(ctx context.Context, sql string, args []any, each func(*sqlx.Rows) error) error {
	if err := r.tx.catchUp(ctx, r.setting, sql, true); err != nil {
		return err
	}
	return r.tx.statement(ctx, sql, r.querying(sql, args, each))
}

func (r *Repo) querying(sql string, args []any, each func(*sqlx.Rows) error) func(context.Context) error {
	return func(ctx context.Context) error {
		sql := r.planned(sql)
		rows, err := r.tx.actAs(ctx, r.setting, request{sql, args})
		if err == nil && rows == nil {
			rows, err = r.tx.conn.QueryxContext(pgconn.Unwatched(ctx), sql, args...)
		}
		if err != nil {
			return err
		}
		return eachRow(rows, each)
	}
}

// planned keeps the promise of authz.PlansByRole: a statement's text is another for each list of roles, and so is its plan.
func (r *Repo) planned(sql string) string {
	roles, _, _ := strings.Cut(r.setting, "|")
	return sql + " /* " + roles + " */"
}

func eachRow(rows *sqlx.Rows, each func(*sqlx.Rows) error) error {
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// scan reads a statement's one row into dest, and leaves dest alone if there is none.
func (r *Repo) scan(ctx context.Context, sql string, args []any, dest ...any) error {
	return r.query(ctx, sql, args, func(rows *sqlx.Rows) error { return rows.Scan(dest...) })
}

// exec returns how many rows the statement changed.
func (r *Repo) exec(ctx context.Context, sql string, args ...any) (changed int64, err error) {
	if err := r.tx.catchUp(ctx, r.setting, sql, false); err != nil {
		return 0, err
	}
	err = r.tx.statement(ctx, sql, func(ctx context.Context) error {
		if _, err := r.tx.actAs(ctx, r.setting, request{}); err != nil {
			return err
		}
		result, err := r.tx.conn.ExecContext(ctx, r.planned(sql), args...)
		if err == nil {
			changed, err = result.RowsAffected()
		}
		return err
	})
	return changed, err
}

// idArray writes ids as a uuid[]. They have been parsed, so they need no quotes.
func idArray(ids []string) string { return "{" + strings.Join(ids, ",") + "}" }

// anyID matches a column with ids. One id is a case of its own, for which the planner expects one row.
func anyID(q *authz.SQL, column string, ids []string) string {
	if len(ids) == 1 {
		return column + " = " + q.Arg(ids[0], "uuid")
	}
	return column + " = ANY(" + q.Arg(idArray(ids), "uuid[]") + ")"
}
