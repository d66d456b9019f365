package authz

import "fmt"

// A rule can fail on a row that no restriction covers, because it looks through a relation at rows that one hides.
// An explanation finds that out by asking the rule again as if nothing were restricted.

// pastRestriction is true. It marks a related row that the viewer may not read, so that an onlooker must.
type pastRestriction struct{}

func (pastRestriction) expr() {}

// restrictedWay returns a type with a restriction that the rule looks at, if its own type has none.
func (r *Rule) restrictedWay(t *Type) *Type {
	if t.Restriction != nil {
		return nil
	}
	for _, via := range relationsIn(and(r.wall, r.where)) {
		if via.Target.Restriction != nil {
			return via.Target
		}
	}
	return nil
}

// butForRestrictions holds where the rule's conditions would, if no restriction hid a row that they look at.
func (v *View) butForRestrictions(t *Type, r *Rule) Expr {
	if r.restrictedWay(t) == nil {
		return Never
	}
	type key struct{ unrestricted *Rule }
	s := v.shape
	return s.memo(key{r}, func() Expr {
		lifted := &shape{policy: s.policy, roles: s.roles, confined: s.confined, memberships: s.memberships, unrestricted: true}
		return lifted.bind(and(r.wall, r.where))
	})
}

// unrestricted is readable without the type's restriction.
func (t *Type) unrestricted() Expr {
	var ways []Expr
	for _, r := range t.RulesFor(Read) {
		ways = append(ways, and(r.Who, r.wall, r.where))
	}
	return and(t.Scope, or(ways...), pastRestriction{})
}

// whyRestricted words the outcome Restricted.
func (r *Rule) whyRestricted(t *Type) string {
	if way := r.restrictedWay(t); way != nil {
		return fmt.Sprintf("it holds only through %s that are hidden: %s", Plural(way.Name), way.Restriction.Because)
	}
	return t.Restriction.Because
}
