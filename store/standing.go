package store

import (
	"context"
	"slices"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	"hiregate/fault"
)

// A transaction takes its locks in this order, so that none waits for another in a circle:
//
//  1. the passwords of the accounts that it checks or erases;
//  2. the erasures' turn, if it is one;
//  3. its writer's account, shared; an erasure takes the accounts that it erases, exclusively;
//  4. rows: a master before its details (see LockFirst), and several of one type by their ids;
//  5. just before it commits, the roles of its writer, shared, and of those whose roles it changes, exclusively, by their ids.
const (
	erasuresLock = "erasures"
	accountLock  = "account "
	rolesLock    = "roles "
)

// standing keeps a write from committing on a role that was taken away after its viewer was loaded.
// Only the pipeline and the end of the transaction use it, and they run one after the other.
type standing struct {
	// writer is the viewer to confirm. It is nil if there is none, or once the transaction has changed their roles itself.
	writer *authz.Viewer
	// wrote is set by the first write, and usedRoles by one that is not SYSTEM's.
	wrote, usedRoles bool
	// changed holds the users who may lose a role by the transaction. A pointer keeps Tx comparable.
	changed *[]string
}

func (s *standing) changedUsers() []string {
	if s.changed == nil {
		return nil
	}
	return *s.changed
}

// WriteFor is Write for a viewer that LoadViewer gave. Do then commits only if the viewer still has its account and roles.
func (db *DB) WriteFor(v *authz.Viewer) *Tx {
	tx := db.Write()
	if v.ID() != "" {
		tx.standing.writer = v
	}
	return tx
}

func (r *Repo) lockShared(ctx context.Context, key string) error {
	return r.query(ctx, "SELECT pg_advisory_xact_lock_shared(hashtextextended($1, 0))", []any{key}, func(*sqlx.Rows) error { return nil })
}

func (p *pipeline) noteWriter(context.Context) error {
	s := &p.tx.standing
	p.first = !s.wrote
	s.wrote, s.usedRoles = true, s.usedRoles || !p.Viewer().Holds(authz.System)
	if actor := p.Viewer().Actor(); p.first && actor != "" {
		p.account = accountLock + actor
	}
	return nil
}

// takeAccount makes a person's writes and their erasure take turns, before either has locked a row.
// Any viewer can take the lock, so next is the one whose statement follows.
func (p *pipeline) takeAccount(ctx context.Context, next *Repo) error {
	if p.account == "" {
		return nil
	}
	return next.lockShared(ctx, p.account)
}

// noteRoleChange runs with the row locked, before it is written. A writer who changes their own roles is confirmed
// here, since afterwards that change could not be told from someone else's.
func (p *pipeline) noteRoleChange(ctx context.Context) error {
	s := &p.tx.standing
	// A tenant takes its seats with it, and so does any row at which the writer has one.
	own := p.Op == authz.Delete &&
		(p.Type.Tenant == p.Type.Field("id") || slices.ContainsFunc(p.Viewer().Seats, func(seat authz.Seat) bool { return seat.At == p.ID }))
	if p.Op == authz.Create || !own && !decidesRoles(p.Policy(), p.Type) {
		return nil
	}
	for _, user := range p.t.viewersOf(p.Policy(), p.previous) {
		s.changed, own = new(append(s.changedUsers(), user)), own || user == p.Viewer().Actor() || user == p.Viewer().ProgramID
	}
	if !own {
		return nil
	}
	err := p.tx.confirmWriter(ctx, "")
	s.writer = nil
	return err
}

// viewersOf returns the people and programs whom a row is about: itself, or those that it refers to other than as its authors.
func (t *table) viewersOf(policy *authz.Policy, row Record) []string {
	if policy.IsViewer(t.Type) {
		return []string{row.Base().ID}
	}
	var ids []string
	for _, s := range t.columns {
		if s.Target != nil && policy.IsViewer(s.Target) && !s.IsAuthor() {
			ids = append(ids, s.get(row).items...)
		}
	}
	return ids
}

// confirmStanding is a transaction's last step. Whoever takes a role away commits either before it, and is noticed,
// or after this transaction has.
func (r *Repo) confirmStanding(ctx context.Context) error {
	s := &r.tx.standing
	if !s.wrote {
		return nil
	}
	// What was put off takes locks too, on the rows that it refers to.
	if err := r.tx.catchUp(ctx, r.setting, "", false); err != nil {
		return err
	}
	if s.writer != nil && s.changed == nil {
		return r.tx.confirmWriter(ctx, rolesLock+s.writer.ID())
	}
	users := slices.Clone(s.changedUsers())
	if s.writer != nil {
		users = append(users, s.writer.ID())
	}
	slices.Sort(users)
	for _, user := range slices.Compact(users) {
		lock := r.lockShared
		if slices.Contains(s.changedUsers(), user) {
			lock = r.Lock
		}
		if err := lock(ctx, rolesLock+user); err != nil {
			return err
		}
	}
	return r.tx.confirmWriter(ctx, "")
}

// confirmWriter first takes the lock, shared, if one is named.
func (tx *Tx) confirmWriter(ctx context.Context, lock string) error {
	then := tx.standing.writer
	if then == nil {
		return nil
	}
	now, err := tx.loadViewer(ctx, Identity{UserID: then.UserID, ProgramID: then.ProgramID}, lock)
	if err != nil || !tx.standing.usedRoles {
		return err
	}
	if now.HasLost(then.Roles(), then.Memberships, then.Seats) {
		return fault.Conflicting(fault.Stale, "your roles changed while this was being written, so nothing was kept")
	}
	return nil
}
