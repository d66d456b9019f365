package authz

import "slices"

// HasLost reports whether v lacks any of the roles, memberships and seats that it once had.
func (v *Viewer) HasLost(roles []Role, memberships []Membership, seats []Seat) bool {
	lacksMembership := func(then Membership) bool {
		return !slices.ContainsFunc(v.Memberships, func(m Membership) bool { return m.Tenant == then.Tenant && m.Role == then.Role })
	}
	return slices.ContainsFunc(roles, func(role Role) bool { return !v.Holds(role) }) || slices.ContainsFunc(memberships, lacksMembership) ||
		slices.ContainsFunc(seats, func(seat Seat) bool { return !slices.Contains(v.Seats, seat) })
}
