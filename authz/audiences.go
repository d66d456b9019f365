package authz

import "strings"

// nobody is an id that no row has.
const nobody = "00000000-0000-0000-0000-000000000000"

// Stranger stands for everyone who holds a role and has no tie to any row.
type Stranger struct {
	*Viewer
	Role *RoleDefinition
	// Verified says that the role is held at a verified tenant.
	Verified bool
}

// Strangers lists one for each role that a person or a program can hold, the widest first.
func (p *Policy) Strangers() []Stranger {
	var all []Stranger
	for _, r := range p.roles {
		person := Viewer{UserID: nobody}
		switch {
		case r.Name == System:
		case r.Name == Anyone:
			all = append(all, Stranger{Viewer: &Viewer{}, Role: r})
		case r.Name == User:
			all = append(all, Stranger{Viewer: &person, Role: r})
		case r.Program:
			all = append(all, Stranger{Viewer: (&Viewer{ProgramID: nobody}).With(r.Name, nobody), Role: r})
		case r.HeldAt == nil:
			all = append(all, Stranger{Viewer: person.With(r.Name, either(r.Attribute == "", "", nobody)), Role: r})
		case r.HeldAt == p.Tenant:
			for _, verified := range []bool{false, true} {
				person.Memberships = []Membership{{nobody, r.Name, verified}}
				all = append(all, Stranger{new(person), r, verified})
			}
		default:
			person.Seats = []Seat{{nobody, nobody, r.Name}}
			all = append(all, Stranger{Viewer: &person, Role: r})
		}
	}
	return all
}

// AsIfNamed returns a condition of a stranger's as it would be if each row that v reads named them, by the role's id.
// It does not look at who is named, or at whether they have an account.
func (v *View) AsIfNamed(role *RoleDefinition, e Expr) Expr {
	return v.retie(e, func(c comparison, named column, by *RoleDefinition) Expr {
		// The row that gives them the role is their own.
		ownRow := role.relation != nil && named.field == role.relation.Inverse
		return either[Expr](by == role || ownRow, Always, c)
	})
}

// Audience says in words who the stranger stands for, or with named, who they would be if the row named them.
func (p *Policy) Audience(s Stranger, named bool) string {
	role := strings.ToLower(strings.ReplaceAll(string(s.Role.Name), "_", " "))
	switch {
	case named:
		return "Any " + role + " whom the row is about"
	case s.Role.Name == Anyone:
		return "Anyone, signed in or not"
	case s.Role.Name == User:
		return "Anyone who is signed in"
	case s.Role.HeldAt != nil:
		return "Every " + role + " at any " + either(s.Verified, "verified ", "") + lowerFirst(s.Role.HeldAt.Name)
	}
	return "Every " + role
}
