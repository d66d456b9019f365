package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"

	"hiregate/authz"
)

// Impact is what a change of policy does to the rows that are stored.
type Impact struct {
	Kinds []*KindImpact `json:"kinds"`
	// Uncounted says what this database cannot answer, such as rules on a column that it does not have yet.
	Uncounted []string `json:"uncounted"`
}

// KindImpact is the change for the viewers who hold the same roles.
type KindImpact struct {
	Kind string `json:"kind"`
	// Viewers is how many there are, and Asked how many of them the shifts speak for.
	Viewers int      `json:"viewers"`
	Asked   int      `json:"asked"`
	Shifts  []*Shift `json:"shifts"`

	asked []viewerPair
}

// Shift is one right that is gained, or lost.
type Shift struct {
	authz.Right
	Gained bool `json:"gained"`
	// Rows counts those on which it changes for at least one of the viewers, and Viewers those for whom it changes on any.
	Rows    int `json:"rows"`
	Viewers int `json:"viewers"`
	// Examples are the first of those rows by id.
	Examples []string `json:"examples"`
}

// ImpactOptions bound the work and the answer.
type ImpactOptions struct {
	// Viewers is how many of each kind are asked. Zero asks all.
	Viewers  int
	Examples int
}

// viewerPair is one viewer under each policy.
type viewerPair struct{ before, after *authz.View }

// Impact runs each viewer's conditions under both policies, neither of which need be the store's or be installed. It only reads.
func (db *DB) Impact(ctx context.Context, diff *authz.Diff, opts ImpactOptions) (*Impact, error) {
	m := &meter{db, opts, &Impact{Kinds: []*KindImpact{}, Uncounted: []string{}}}
	rights := diff.Rights()
	if len(rights) == 0 {
		return m.Impact, nil
	}
	err := m.sortViewers(ctx, diff)
	for i := 0; i < len(rights) && err == nil; i++ {
		err = m.measure(ctx, rights[i])
	}
	return m.Impact, err
}

type meter struct {
	db   *DB
	opts ImpactOptions
	*Impact
}

// read runs work in a transaction of its own. If the database lacks what work names, it notes that and reports false.
func (m *meter) read(ctx context.Context, subject string, work func(system *Repo) error) (bool, error) {
	err := m.db.Read().asSystem(ctx, work)
	if missing := pq.As(err, pqerror.UndefinedTable, pqerror.UndefinedColumn, pqerror.InsufficientPrivilege); missing != nil {
		m.leaveOut(subject + ": " + missing.Message)
		return false, nil
	}
	return err == nil, err
}

func (m *meter) leaveOut(note string) {
	if !slices.Contains(m.Uncounted, note) {
		m.Uncounted = append(m.Uncounted, note)
	}
}

// viewersUnder goes by the policy's own roles. Where it declares none that this database has the tables for, the installed ones stand in.
func (m *meter) viewersUnder(ctx context.Context, policy *authz.Policy) (map[string]*authz.Viewer, error) {
	installed := "SELECT v.* FROM " + policy.People.Table + " u, " + authz.ViewerFunction + "(NULL, u.id) v"
	viewers := map[string]*authz.Viewer{"": {}}
	for _, sql := range []string{cmp.Or(policy.ViewersSQL(), installed), installed} {
		done, err := m.read(ctx, "Changes in who holds a role", func(system *Repo) error {
			found, err := system.viewers(ctx, policy, sql)
			for _, v := range found {
				viewers[v.ID()] = v
			}
			return err
		})
		if done || err != nil {
			return viewers, err
		}
	}
	return nil, fmt.Errorf("the database is not one of this schema's: %s", m.Uncounted[len(m.Uncounted)-1])
}

func (m *meter) sortViewers(ctx context.Context, diff *authz.Diff) error {
	before, err := m.viewersUnder(ctx, diff.Before)
	if err != nil {
		return err
	}
	after, err := m.viewersUnder(ctx, diff.After)
	if err != nil {
		return err
	}
	all, kinds := maps.Clone(before), map[string]*KindImpact{}
	maps.Copy(all, after)
	for _, id := range slices.Sorted(maps.Keys(all)) {
		name := kindOf(all[id])
		if kinds[name] == nil {
			kinds[name] = &KindImpact{Kind: name, Shifts: []*Shift{}}
		}
		kind := kinds[name]
		if kind.Viewers++; m.opts.Viewers == 0 || kind.Asked < m.opts.Viewers {
			// Someone whom a policy does not know has what a guest has.
			kind.asked = append(kind.asked, viewerPair{diff.Before.View(cmp.Or(before[id], before[""])), diff.After.View(cmp.Or(after[id], after[""]))})
			kind.Asked++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		m.Kinds = append(m.Kinds, kinds[name])
	}
	return nil
}

// kindOf names a viewer by their roles, without those that go without saying.
func kindOf(v *authz.Viewer) string {
	var names []string
	for _, role := range v.Roles()[1:] {
		if role != authz.User || len(v.Roles()) == 2 {
			names = append(names, string(role))
		}
	}
	return cmp.Or(strings.Join(names, " + "), "guest")
}

func (m *meter) measure(ctx context.Context, right authz.Right) error {
	_, err := m.read(ctx, right.Type, func(system *Repo) error {
		if t := system.Policy().Type(right.Type); t != nil && system.view.Readable(t) != authz.Always {
			m.leaveOut(right.Type + ": SYSTEM does not read all of its rows")
			return nil
		}
		for _, kind := range m.Kinds {
			for _, gained := range []bool{true, false} {
				if err := m.shift(ctx, system, kind, &Shift{Right: right, Gained: gained}); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return err
}

func (m *meter) shift(ctx context.Context, system *Repo, kind *KindImpact, s *Shift) error {
	// Colleagues often have the very same statement, which runs once.
	ids, changed := map[string]bool{}, map[string]bool{}
	for _, pair := range kind.asked {
		has, lacks := pair.after, pair.before
		if !s.Gained {
			has, lacks = lacks, has
		}
		sql, args := surplusRows(s.Right, has, lacks)
		key := fmt.Sprint(sql, args)
		if _, known := changed[key]; !known && sql != "" {
			changed[key] = false
			err := system.query(ctx, sql, args, func(rows *sqlx.Rows) error {
				var id string
				err := rows.Scan(&id)
				ids[id], changed[key] = true, true
				return err
			})
			if err != nil {
				return err
			}
		}
		if changed[key] {
			s.Viewers++
		}
	}
	if s.Rows = len(ids); s.Rows > 0 {
		s.Examples = slices.Sorted(maps.Keys(ids))[:min(s.Rows, m.opts.Examples)]
		kind.Shifts = append(kind.Shifts, s)
	}
	return nil
}

// surplusRows writes a query for the rows on which one view has the right and the other lacks it. It is empty if there can be none.
func surplusRows(right authz.Right, has, lacks *authz.View) (string, []any) {
	readable, holds := has.Has(right)
	stillReadable, stillHolds := lacks.Has(right)
	// Both are written into one statement, where the same id gets the same placeholder.
	if probe := has.SQL(); readable == authz.Never || holds == authz.Never || stillHolds == authz.Always ||
		probe.Test(holds, "t") == probe.TestAs(lacks, stillHolds, "t") {
		return "", nil
	}
	q := has.SQL()
	var ways []string
	for _, branch := range has.Branches(readable, false) {
		way := "SELECT t.id FROM " + right.Table + " t WHERE " + q.Search(branch, "t") + " AND (" + q.TestAs(lacks, stillHolds, "t") + ") IS NOT TRUE"
		if !right.IsRow() {
			way += " AND " + q.Test(holds, "t") + " AND " + q.TestAs(lacks, stillReadable, "t")
		}
		ways = append(ways, way)
	}
	return strings.Join(ways, " UNION ALL "), q.Args()
}
