package authz

import "slices"

// Unconsulted reports whether a new row of t matters only to those who read t itself: no row can refer to it,
// no rule looks at it on behalf of another row, and no viewer is loaded from it.
func (p *Policy) Unconsulted(t *Type) bool {
	leadsThere := func(f *Field) bool { return f.Target == t }
	for _, other := range p.Types {
		rules := slices.Clone(other.Rules)
		for _, f := range other.Fields {
			if rules = append(rules, f.Masks...); leadsThere(f) && (f.Kind == ToOne || f.Kind == Links) {
				return false
			}
		}
		if slices.ContainsFunc(rules, func(r *Rule) bool { return slices.ContainsFunc(relationsIn(and(r.Rows, r.State)), leadsThere) }) {
			return false
		}
	}
	return !p.loadsViewersFrom(t)
}

func (p *Policy) loadsViewersFrom(t *Type) bool {
	return slices.ContainsFunc(p.viewerFields, func(f *Field) bool { return f.Owner == t })
}

// LooksBelow reports whether e looks from a row of t at its links, or at the rows that refer to it.
func (t *Type) LooksBelow(e Expr) bool {
	return slices.ContainsFunc(relationsIn(e), func(f *Field) bool { return f.Owner == t && f.Kind != ToOne })
}

// InState holds for the rows of t that are in one of the values of its State.
func (t *Type) InState(state string) Expr {
	return comparison{"=", column{field: t.State}, quoteText(state)}
}
