package authz

import (
	"errors"
	"fmt"
)

// Restriction takes some rows, and all that lies beneath them, away from some of a tenant's roles, as @restrict declares it.
type Restriction struct {
	// Owner is the type that declares it, and Text the whole directive.
	Owner *Type
	Text  string
	// Because is the reason that an explanation gives.
	Because string

	roles, unless roleSet
	where         Expr
}

// above is the relation to the row that this one lies beneath: its master, or the row from which it takes its tenant.
func (t *Type) above() *Field {
	if t.Parent == nil && t.Tenant != nil {
		return t.Tenant.CopiedFrom
	}
	return t.Parent
}

func (c *compiler) declareRestrictions() {
	for _, t := range c.policy.Types {
		if d := t.Directive("restrict"); d.Present() {
			var err error
			if t.Restriction, err = c.restriction(t, d); err != nil {
				c.failRule(d, t.Name, err)
			}
		}
	}
	for _, t := range c.policy.Types {
		for via, steps := t.above(), 0; via != nil && steps < len(c.policy.Types); via, steps = via.Target.above(), steps+1 {
			switch inherited := via.Target.Restriction; {
			case inherited == nil || inherited.Owner != via.Target:
			case t.Restriction == nil:
				t.Restriction = inherited
			default:
				c.fail(t.Def.Position, t.Name, "it lies beneath the @restrict of %s, and can have only one", inherited.Owner.Name)
			}
		}
	}
}

func (c *compiler) restriction(t *Type, d Directive) (r *Restriction, err error) {
	p := c.policy
	r = &Restriction{Owner: t, Text: d.String(), Because: d.Text("because")}
	if r.roles, err = p.resolveAll(d.List("roles")); err != nil {
		return nil, err
	}
	if r.unless, err = p.resolveAll(d.List("unless")); err != nil {
		return nil, err
	}
	if r.where, err = rowCondition(t, d.Text("where")); err != nil {
		return nil, err
	}
	heldAt := func(place *Type) roleSet {
		return p.rolesWhere(func(role *RoleDefinition) bool { return place != nil && role.HeldAt == place })
	}
	switch {
	case t.Tenant == nil || !r.roles.within(heldAt(p.Tenant)):
		return nil, errors.New("it takes rows away from roles that are held at their tenant")
	case !r.unless.within(heldAt(t)):
		return nil, fmt.Errorf("unless names roles that are held at a %s", t.Name)
	case len(relationsIn(r.where)) > 0:
		return nil, errors.New("where may not look through a relation, since hiding that row would lift the restriction")
	}
	return r, nil
}

// lifted holds for the rows of t on which the restricted roles keep their grants.
func (r *Restriction) lifted(t *Type) Expr {
	if r.unless == noRoles {
		return r.spared(t, r.where)
	}
	return or(r.spared(t, r.where), heldOnOwnRow(t, r.Owner, r.unless))
}

// spared holds where the condition on the owner does not. A row that has copies of its fields need not ask.
func (r *Restriction) spared(t *Type, where Expr) Expr {
	if own, copied := t.inherited(r.Owner, where); copied {
		return not(own)
	}
	return related{via: t.above(), where: r.spared(t.above().Target, where)}
}

// inherited rewrites a condition on a row above t as one on t's own copies, if it has them all.
func (t *Type) inherited(from *Type, e Expr) (Expr, bool) {
	if t == from {
		return e, true
	}
	e, copied := t.above().Target.inherited(from, e)
	if !copied {
		return nil, false
	}
	return onCopies(e, t.above())
}

// narrowed returns a rule's wall with the restricted roles held only where the restriction is lifted.
func (r *Restriction) narrowed(t *Type, wall Expr) Expr {
	var terms []Expr
	for _, term := range termsOf(wall, true) {
		if held, ok := term.(heldAt); ok && held.roles.meets(r.roles) {
			if free := held.roles.without(r.roles); free != noRoles {
				terms = append(terms, heldAt{held.place, free})
			}
			term = and(r.lifted(t), heldAt{held.place, held.roles.among(r.roles)})
		}
		terms = append(terms, term)
	}
	return or(terms...)
}
