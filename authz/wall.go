package authz

import (
	"errors"
	"fmt"
	"slices"
)

// wall ties each of a rule's seat roles to the row where it must be held. No rule can leave it out.
func (c *compiler) wall(r *Rule, t *Type, s scope) (Expr, error) {
	p := c.policy
	everywhere := r.roles.among(p.rolesWhere(func(role *RoleDefinition) bool { return role.HeldAt == nil }))
	terms, usedAt := []Expr{holdsAny(everywhere)}, false
	for _, place := range p.Types {
		roles := r.roles.among(p.rolesWhere(func(role *RoleDefinition) bool { return role.HeldAt == place }))
		if roles == noRoles {
			continue
		}
		held := heldOnOwnRow(t, place, roles)
		switch {
		case held != nil && (r.At == "" || place == p.Tenant):
		case r.At == "" && place == p.Tenant:
			return nil, fmt.Errorf("%s has no tenant, so say with at where %s must be held", t.Name, p.groupRoles(roles))
		case r.At == "":
			return nil, fmt.Errorf("%s is not beneath one %s, so say with at where %s must be held", t.Name, place.Name, p.groupRoles(roles))
		case usedAt:
			return nil, errors.New("at names one place, and the roles are held at several: split the rule")
		default:
			var err error
			if held, err = c.heldAlong(r.At, place, roles, s); err != nil {
				return nil, err
			}
			usedAt = true
		}
		terms = append(terms, held)
	}
	if r.At != "" && !usedAt {
		return nil, errors.New("at applies to a seat's role, and to one that is held at the tenant only on a type with no tenant")
	}
	if everywhere == r.roles {
		return Always, nil
	}
	return or(terms...), nil
}

// heldOnOwnRow finds the place from the row itself: its tenant, its own id, its one relation to the place that never
// changes, or that of the row that it lies beneath. It returns nil if there is none.
func heldOnOwnRow(t, place *Type, roles roleSet) Expr {
	fixed := slices.DeleteFunc(slices.Clone(t.Fields), func(f *Field) bool { return f.Kind != ToOne || f.Target != place || !f.Fixed })
	switch {
	case place.Tenant == place.Field("id"):
		if t.Tenant != nil {
			return heldAt{column{field: t.Tenant}, roles}
		}
	case t == place:
		return heldAt{column{field: t.Field("id")}, roles}
	case len(fixed) == 1:
		return heldAt{column{field: fixed[0]}, roles}
	case t.above() != nil:
		if above := heldOnOwnRow(t.above().Target, place, roles); above != nil {
			return related{via: t.above(), where: above}
		}
	}
	return nil
}

// heldAlong compiles `at`: a path to the place, or any tenant that is verified.
func (c *compiler) heldAlong(at string, place *Type, roles roleSet, s scope) (Expr, error) {
	if place == c.policy.Tenant && (at == "viewer.verified"+Plural(place.Name) || at == releasedAnyVerifiedTenant && c.policy.Seats == nil) {
		if !c.policy.verifies() {
			return nil, errors.New("no @seat says with verified which tenants those are")
		}
		return holds{roles, true}, nil
	}
	path, err := parseCEL(at)
	if err != nil {
		return nil, err
	}
	return s.column(path, true, func(s scope, end term) (Expr, error) {
		if end.kind != "ID of "+place.Name {
			return nil, fmt.Errorf("at must lead to %s, not to %s", either(place == c.policy.Tenant, "a tenant", "a "+place.Name), end.field)
		}
		return heldAt{column{end.field, s.depth - end.row.depth}, roles}, nil
	})
}

func holdsAny(roles roleSet) Expr {
	if roles == noRoles {
		return Never
	}
	return holds{roles: roles}
}
