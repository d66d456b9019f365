package authz

import "slices"

// maxRoles bounds the roles of a schema, the built-in ones included, so that a set of them is comparable.
const maxRoles = 256

// The built-in roles have the same place in every schema's sets.
const (
	anyoneIndex = 0
	userIndex   = 1
	systemIndex = maxRoles - 1
)

// roleSet holds roles by RoleDefinition.index.
type roleSet [maxRoles / 64]uint64

var (
	noRoles    roleSet
	systemOnly = onlyRole(systemIndex)
)

func onlyRole(index int) (s roleSet) {
	s[index/64] = 1 << (index % 64)
	return s
}

func (s roleSet) has(index int) bool { return s[index/64]&(1<<(index%64)) != 0 }

func (s roleSet) with(other roleSet) roleSet {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

func (s roleSet) without(other roleSet) roleSet {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

func (s roleSet) among(other roleSet) roleSet { return s.without(s.without(other)) }
func (s roleSet) within(other roleSet) bool   { return s.without(other) == noRoles }
func (s roleSet) meets(other roleSet) bool    { return s.among(other) != noRoles }

// RoleDefinition is a role as the schema declares it with @role.
type RoleDefinition struct {
	Name Role
	// Attribute is the name under which conditions find the id that comes with the role, as in viewer.NAME,
	// and AttributeOf the type of that id. An attribute is declared by its role, so nobody has one without the other.
	Attribute   string
	AttributeOf *Type
	// Program says that the role is held by the rows of AttributeOf themselves, which are viewers but no people.
	Program bool
	// Among is the type of the programs of which some hold the role, if it is such a one. It gives no attribute.
	Among *Type
	// HeldAt is the type of the rows at which a seat gives the role. It is nil for a role that holds everywhere.
	HeldAt *Type
	// Operator marks a role of whoever runs the service. It may be granted EXPLAIN, and writes a detail without the right to update its master.
	Operator bool

	index int
	// declared is the role's directives as written.
	declared []string
	// relation leads from a person to the attribute. where is a condition on the person, or on the program.
	relation *Field
	where    Expr
	// neverWrites is absent unless the role takes writes away.
	neverWrites Directive
}

func (r *RoleDefinition) set() roleSet { return onlyRole(r.index) }

// group is a name for several roles.
type group struct {
	name  string
	roles roleSet
}

// SeatType is a type whose rows give roles, as @seat declares it.
type SeatType struct {
	Type *Type
	// Holder leads to the person or the program that has the seat, and At to the row where it is held. Either can be the id.
	Holder, At *Field

	active, verified Expr
	roles            []seatRole
}

// seatRole is a role that a seat gives where a condition holds for it.
type seatRole struct {
	*RoleDefinition
	where Expr
}

// Roles lists the schema's roles in the order of their declaration, after ANYONE and USER and before SYSTEM.
func (p *Policy) Roles() []*RoleDefinition { return slices.Clone(p.roles) }

// Role returns the role of that name, or nil.
func (p *Policy) Role(name Role) *RoleDefinition { return p.rolesByName[name] }

func (p *Policy) addRole(r *RoleDefinition) *RoleDefinition {
	if r.index = len(p.roles); r.Name == System {
		r.index = systemIndex
	}
	p.roles, p.rolesByName[r.Name] = append(p.roles, r), r
	return r
}

// attribute returns the role that gives viewer.NAME, or nil.
func (p *Policy) attribute(name string) *RoleDefinition {
	if i := slices.IndexFunc(p.roles, func(r *RoleDefinition) bool { return r.Attribute == name && r.AttributeOf != nil }); i >= 0 {
		return p.roles[i]
	}
	return nil
}

func (p *Policy) rolesWhere(test func(*RoleDefinition) bool) (s roleSet) {
	for _, r := range p.roles {
		if test(r) {
			s = s.with(r.set())
		}
	}
	return s
}

func (p *Policy) operators() roleSet {
	return p.rolesWhere(func(r *RoleDefinition) bool { return r.Operator })
}

// rolesOf goes by how each role is declared, so a viewer who was put together by hand cannot hold a seat's role without the seat.
func (p *Policy) rolesOf(v *Viewer) roleSet {
	return p.rolesWhere(func(r *RoleDefinition) bool {
		switch {
		case r.Attribute != "":
			return v.Attribute(r.Name) != ""
		case r.HeldAt != nil:
			return v.seatedAs(r.Name)
		}
		_, held := v.holding(r.Name)
		return held || r.index == anyoneIndex || r.index == systemIndex && v.system
	})
}

// includes reports whether the named role is in the set.
func (p *Policy) includes(s roleSet, name Role) bool {
	r := p.rolesByName[name]
	return r != nil && s.has(r.index)
}

func (p *Policy) names(s roleSet) []Role {
	var names []Role
	for _, r := range p.roles {
		if s.has(r.index) {
			names = append(names, r.Name)
		}
	}
	return names
}

// resolve returns the roles that a rule means by a role's or a group's name.
func (p *Policy) resolve(name string) (roleSet, bool) {
	if r := p.rolesByName[Role(name)]; r != nil {
		return r.set(), true
	}
	if i := slices.IndexFunc(p.groups, func(g group) bool { return g.name == name }); i >= 0 {
		return p.groups[i].roles, true
	}
	return noRoles, false
}

// verifies reports whether some tenants count as verified.
func (p *Policy) verifies() bool {
	return p.isReleased() || slices.ContainsFunc(p.Seats, func(seat *SeatType) bool { return seat.verified != Never })
}

// IsViewer reports whether the type's rows can be viewers: they are the people, or programs.
func (p *Policy) IsViewer(t *Type) bool {
	return t == p.People || slices.ContainsFunc(p.roles, func(r *RoleDefinition) bool { return r.Program && r.AttributeOf == t })
}
