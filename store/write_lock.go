package store

import (
	"context"
	"slices"
	"strings"

	"hiregate/authz"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
)

// lockAndJudge gets the previous row, locked, and the verdict on it. Either is nil if the row is missing or hidden.
func (p *pipeline) lockAndJudge(ctx context.Context) (err error) {
	conditions := p.conditions(p.Type, p.rules)
	if p.mayLockAtOnce(conditions) {
		if err := p.lockAtOnce(ctx, open(conditions)); err != nil || p.previous != nil {
			return err
		}
	}
	if err := p.takeAccount(ctx, p.system); err != nil {
		return err
	}
	if p.previous, err = p.lock(ctx); err != nil {
		return err
	}
	// The lock is held, so this sees the row as it stays. Row security is asked here too: the lock was SYSTEM's.
	verdicts, err := p.Check(ctx, p.Type, []string{p.ID}, conditions)
	p.stored = verdicts[p.ID]
	return err
}

// mayLockAtOnce holds unless the write needs SYSTEM to lock or load, or the verdict depends on rows that the lock guards:
// the statement that takes a lock sees the other rows as they were a moment before.
func (p *pipeline) mayLockAtOnce(conditions []authz.Expr) bool {
	return p.Op != authz.Delete && len(p.t.links) == 0 && p.lockedFirst(p.Type) == nil &&
		!p.Type.LooksBelow(p.view.Readable(p.Type)) && !slices.ContainsFunc(conditions, p.Type.LooksBelow)
}

// lockAtOnce takes the writer's account and the row, and judges it, in one statement of the caller's. It waits for
// nothing, and finds nothing where it would have to, or where row security lets the caller read the row and not update it.
func (p *pipeline) lockAtOnce(ctx context.Context, conditions []authz.Expr) error {
	s, q := p.system.selection(p.t, nil, nil), p.view.SQL()
	verdict := "''"
	for _, e := range conditions {
		verdict += " || CASE WHEN " + q.Test(e, "t") + " THEN 'y' ELSE 'n' END"
	}
	sql := "SELECT " + verdict + ", " + strings.TrimPrefix(s.from(q), "SELECT ") + p.target(q)
	if p.account != "" {
		sql += " AND (SELECT pg_try_advisory_xact_lock_shared(hashtextextended(" + q.Arg(p.account, "text") + ", 0)))"
	}
	return s.read(ctx, p.Repo, sql+" FOR NO KEY UPDATE OF t SKIP LOCKED", q, true, func(verdict string, row Record) {
		p.previous, p.stored, p.account = row, Verdicts{authz.Always: true}, ""
		for i, e := range conditions {
			p.stored[e] = verdict[i] == 'y'
		}
	})
}

// target writes the condition for the row, called t. The caller's read predicate keeps them from locking a foreign one.
func (p *pipeline) target(q *authz.SQL) string {
	return "t.id = " + q.Arg(p.ID, "uuid") + " AND " + q.Test(p.view.Readable(p.Type), "t")
}

// lock returns the previous row whole, or nil. It runs as SYSTEM, since FOR UPDATE asks for the right to update,
// which someone who may only delete lacks.
func (p *pipeline) lock(ctx context.Context) (Record, error) {
	if first := p.lockedFirst(p.Type); first != nil {
		q := p.view.SQL()
		sql := "SELECT FROM " + first.Target.Table + " WHERE id = (SELECT " + first.In("t") + " FROM " + p.Type.Table + " t WHERE " +
			p.target(q) + ") FOR NO KEY UPDATE"
		if _, err := p.system.exec(ctx, sql, q.Args()...); err != nil {
			return nil, err
		}
	}
	var row Record
	s, q := p.system.selection(p.t, nil, nil), p.view.SQL()
	sql := s.from(q) + p.target(q) + " FOR NO KEY UPDATE OF t"
	if err := s.read(ctx, p.system, sql, q, false, func(_ string, found Record) { row = found }); err != nil || row == nil {
		return nil, err
	}
	return row, p.system.loadLinks(ctx, p.t, row)
}

// Hold locks a row of the struct T as a write to it would, and returns it whole, or nil if it is gone. Call it as SYSTEM.
// A write to a row that another transaction has just deleted would fail this one.
func Hold[T any](ctx context.Context, system *Repo, id string) (*T, error) {
	row, err := system.hold(ctx, TypeOf[T](system), id)
	return As[T](row), err
}

func (r *Repo) hold(ctx context.Context, t *authz.Type, id string) (Record, error) {
	p := &pipeline{Repo: r, Write: Write{Type: t, ID: id}, t: r.table(t), system: r.Projecting(nil)}
	if err := p.noteWriter(ctx); err != nil {
		return nil, err
	}
	if err := p.takeAccount(ctx, r); err != nil {
		return nil, err
	}
	return p.lock(ctx)
}

func (r *Repo) loadLinks(ctx context.Context, t *table, row Record) error {
	for _, s := range t.links {
		var ids pq.StringArray
		sql := "SELECT ARRAY(SELECT " + s.Link.TargetColumn + " FROM " + s.Link.Name + " WHERE " + s.Link.OwnerColumn + " = $1)"
		if err := r.scan(ctx, sql, []any{row.Base().ID}, &ids); err != nil {
			return err
		}
		s.set(row, value{items: ids})
	}
	return nil
}

func (r *Repo) lockedFirst(t *authz.Type) *authz.Field {
	if r.table(t).revises != nil {
		return t.Parent
	}
	return t.Field(r.tx.db.config.Hooks.locks[r.table(t).goType])
}

// lockUnder is LockFirst for a create.
func (p *pipeline) lockUnder(ctx context.Context, s *slot, id string) error {
	if s.Field != p.lockedFirst(p.Type) {
		return nil
	}
	q := p.view.SQL()
	sql := "SELECT FROM " + s.Target.Table + " t WHERE t.id = " + q.Arg(id, "uuid") + " AND " + q.Test(p.view.Readable(s.Target), "t") +
		" FOR NO KEY UPDATE OF t"
	_, err := p.system.exec(ctx, sql, q.Args()...)
	return err
}

// Lock makes transactions that give the same key take turns, until this one ends.
func (r *Repo) Lock(ctx context.Context, key string) error {
	return r.query(ctx, "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", []any{key}, func(*sqlx.Rows) error { return nil })
}
