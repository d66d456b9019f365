package store

import (
	"context"
	"maps"
	"slices"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	"hiregate/fault"
)

// Access is what the viewer may do to one row. It comes from the rules and vetoes that the write pipeline asks.
type Access struct {
	ID              string
	CanUpdate       bool
	UpdatableFields []string
	CanDelete       bool
	CanAddTo        []string
	Moves           []*Move
	MaskedFields    []string
}

// Move is a change of state that is open to the viewer.
type Move struct {
	To          string
	NeedsReason bool
	TakesReason bool
}

// Access returns the viewer's rights on each readable row among ids.
func (r *Repo) Access(ctx context.Context, t *authz.Type, ids []string) (map[string]*Access, error) {
	updates, deletes, moves := r.view.Rules(t, authz.Update), r.view.Rules(t, authz.Delete), r.view.Rules(t, authz.Move)
	conditions := r.conditions(t, slices.Concat(updates, deletes, moves))
	for _, f := range t.Fields {
		conditions = append(conditions, r.view.Unmasked(f), r.view.Reaches(f), r.view.MayAdd(f))
	}
	for _, v := range r.vetoes(r.table(t)) {
		conditions = append(conditions, v.concerns(t))
	}
	verdicts, err := r.Check(ctx, t, ids, conditions)
	if err != nil {
		return nil, err
	}
	found := make(map[string]*Access, len(verdicts))
	for id, v := range verdicts {
		a := &Access{ID: t.Name + ":" + id, CanDelete: len(r.holding(t, deletes, v)) > 0, Moves: movesOf(t, r.holding(t, moves, v))}
		held := r.holding(t, updates, v)
		for _, f := range t.Fields {
			if sets(held, authz.Update, f) {
				a.CanUpdate, a.UpdatableFields = true, append(a.UpdatableFields, f.Name)
			}
			if v[r.view.MayAdd(f)] {
				a.CanAddTo = append(a.CanAddTo, f.Name)
			}
			if r.hides(f, v) {
				a.MaskedFields = append(a.MaskedFields, f.Name)
			}
		}
		found[id] = a
	}
	return found, r.applyVetoes(ctx, r.table(t), found, verdicts)
}

// hides reports whether a field is masked, leads only to rows that the viewer cannot read, or is worked out from a masked one.
func (r *Repo) hides(f *authz.Field, v Verdicts) bool {
	masked := func(name string) bool { return !v[r.view.Unmasked(f.Owner.Field(name))] }
	return masked(f.Name) || !v[r.view.Reaches(f)] || f.Kind == authz.Computed && slices.ContainsFunc(f.Directive("computed").List("from"), masked)
}

func sets(rules []*authz.Rule, op authz.Operation, f *authz.Field) bool {
	return slices.ContainsFunc(rules, func(rule *authz.Rule) bool { return rule.Sets(op, f) })
}

func leadingTo(rules []*authz.Rule, state string) []*authz.Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(rule *authz.Rule) bool { return !slices.Contains(rule.To, state) })
}

func movesOf(t *authz.Type, held []*authz.Rule) []*Move {
	if t.State == nil {
		return nil
	}
	var moves []*Move
	for _, state := range t.State.Enum {
		if rules := leadingTo(held, state); len(rules) > 0 {
			moves = append(moves, &Move{To: state, NeedsReason: rules[0].NeedsReason, TakesReason: rules[0].Reason != nil})
		}
	}
	return moves
}

// concerns holds for the rows whose state the veto can bear on.
func (v veto) concerns(t *authz.Type) authz.Expr {
	if v.from == "" {
		return authz.Always
	}
	return t.InState(v.from)
}

func (r *Repo) applyVetoes(ctx context.Context, t *table, found map[string]*Access, verdicts map[string]Verdicts) error {
	for _, v := range r.vetoes(t) {
		vetoed := func(m *Move) bool { return slices.Contains(v.to, m.To) }
		ids := slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(id string) bool {
			offered := v.to == nil && found[id].CanDelete || slices.ContainsFunc(found[id].Moves, vetoed)
			return !offered || !verdicts[id][v.concerns(t.Type)]
		})
		if len(ids) == 0 {
			continue
		}
		objections, err := v.object(ctx, r.System().Projecting(nil), ids)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if a := found[id]; objections[id] != nil {
				a.CanDelete, a.Moves = a.CanDelete && v.to != nil, slices.DeleteFunc(a.Moves, vetoed)
			}
		}
	}
	return nil
}

func (r *Repo) vetoes(t *table) []veto {
	registered := slices.DeleteFunc(slices.Clone(r.tx.db.config.Hooks.vetoes), func(v veto) bool { return v.of != t.goType })
	return append(registered, veto{object: t.inUse})
}

// inUse objects to deleting a row that others refer to. The foreign keys have the last word; this names
// the cause, and lets `access` know beforehand. It skips the audit columns, which have no index.
func (t *table) inUse(ctx context.Context, system *Repo, ids []string) (map[string]error, error) {
	var cases string
	for _, other := range system.Policy().Types {
		for _, f := range other.Fields {
			outlives := f == other.Tenant && !f.Required || f.Directive("outlives").Present()
			if f.Target == t.Type && (f.Kind == authz.ToOne || f.Kind == authz.Links) &&
				f != other.Parent && f.CopiedFrom == nil && !f.IsAuthor() && !outlives {
				cases += " WHEN EXISTS (SELECT FROM " + other.Table + " other WHERE " + f.Join("other", "t") + " OFFSET 0) THEN '" + authz.Plural(other.Name) + "'"
			}
		}
	}
	if cases == "" {
		return nil, nil
	}
	objections := map[string]error{}
	sql := "SELECT t.id, CASE" + cases + " ELSE '' END FROM unnest($1::uuid[]) t(id)"
	return objections, system.query(ctx, sql, []any{idArray(ids)}, func(rows *sqlx.Rows) error {
		var id, by string
		err := rows.Scan(&id, &by)
		if by != "" {
			objections[id] = fault.Conflicting(fault.InUse, "this %s cannot be deleted while %s refer to it", t.Name, by)
		}
		return err
	})
}
