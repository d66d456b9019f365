package authz

import (
	"context"
	"slices"
)

// Role is something that a viewer holds and a rule can name. A schema declares its roles in the enum Grantee.
type Role string

// The roles that every schema has.
const (
	// Anyone is held by every caller, guests too.
	Anyone Role = "ANYONE"
	// User is held by a person who is signed in.
	User Role = "USER"
	// System is held by the server's own follow-up work. It has the grants that the schema gives it, and no bypass.
	System Role = "SYSTEM"
)

// Membership is a role held at one tenant.
type Membership struct {
	Tenant string
	Role   Role
	// Verified says that the seat's `verified` condition holds: the operator has vouched for the tenant.
	Verified bool
}

// Seat is a role held at one row beneath a tenant.
type Seat struct {
	// At is the id of that row.
	At     string
	Tenant string
	Role   Role
}

// Viewer is who is asking. The zero value is a guest. A Viewer is not changed once it is in use.
type Viewer struct {
	// UserID is empty unless the viewer is a person.
	UserID string
	// ProgramID is set for a viewer that is no person, such as an API key: the row of a type that a role names with `is`.
	ProgramID string
	// Memberships are the active seats at tenants, and Seats those at rows beneath them.
	Memberships []Membership
	Seats       []Seat
	// Confinement is the one tenant that the request is narrowed to, if any.
	Confinement string
	// Session is the hash of the token that the viewer signed in with. It is nil under single sign-on.
	Session []byte
	// TraceID ties the request's logs, errors and audit events together.
	TraceID string

	// Deprecated: Use Attribute and With.
	CandidateID string
	// Deprecated: Use Holds and With.
	PlatformRole Role

	// everywhere holds the declared roles that need no seat.
	everywhere []holding
	system     bool
	// actor and actingProgram are whom SYSTEM works for.
	actor, actingProgram string
}

// holding is a role, and the id that comes with it if it gives the viewer an attribute.
type holding struct {
	role Role
	id   string
}

// With returns v with one more role that needs no seat. For a role that is declared with `has` or `is`, id is the
// attribute that comes with it; for any other it is empty.
func (v *Viewer) With(role Role, id string) *Viewer {
	wider := *v
	if !wider.keepInReleasedField(role, id) {
		wider.everywhere = append(slices.Clip(v.everywhere), holding{role, id})
	}
	return &wider
}

// AsSystem returns the viewer of the server's own follow-up work, with v still recorded as the actor.
func (v *Viewer) AsSystem() *Viewer {
	return &Viewer{system: true, actor: v.Actor(), actingProgram: v.ActingProgram(), TraceID: v.TraceID}
}

// ConfinedTo returns v narrowed to one tenant, without the seats held elsewhere.
func (v *Viewer) ConfinedTo(tenant string) *Viewer {
	confined := *v
	confined.Confinement = tenant
	confined.Memberships = slices.DeleteFunc(slices.Clone(v.Memberships), func(m Membership) bool { return m.Tenant != tenant })
	confined.Seats = slices.DeleteFunc(slices.Clone(v.Seats), func(s Seat) bool { return s.Tenant != tenant })
	return &confined
}

// Actor is the user on whose behalf the work is done, or empty when there is none.
func (v *Viewer) Actor() string {
	if v.system {
		return v.actor
	}
	return v.UserID
}

// ActingProgram is the program on whose behalf the work is done, or empty when there is none.
func (v *Viewer) ActingProgram() string {
	if v.system {
		return v.actingProgram
	}
	return v.ProgramID
}

// ID is the id of the person or the program that is asking. It is empty for a guest and for SYSTEM.
func (v *Viewer) ID() string {
	if v.UserID != "" {
		return v.UserID
	}
	return v.ProgramID
}

// IsGuest reports whether nobody is signed in.
func (v *Viewer) IsGuest() bool { return v.ID() == "" && !v.system }

// SeatedAt reports whether the viewer has a seat at the tenant, or at a row beneath it.
func (v *Viewer) SeatedAt(tenant string) bool {
	return slices.ContainsFunc(v.Memberships, func(m Membership) bool { return m.Tenant == tenant }) ||
		slices.ContainsFunc(v.Seats, func(s Seat) bool { return s.Tenant == tenant })
}

// Attribute returns the id that comes with a role, or "" if the viewer lacks the role. For
// `AUTHOR @role(has: "profile")`, it is what conditions call viewer.profile.
func (v *Viewer) Attribute(role Role) string {
	if role == User {
		return v.UserID
	}
	h, _ := v.holding(role)
	return h.id
}

func (v *Viewer) holding(role Role) (holding, bool) {
	for _, list := range [...][]holding{v.releasedHoldings(), v.everywhere} {
		if i := slices.IndexFunc(list, func(h holding) bool { return h.role == role }); i >= 0 {
			return list[i], true
		}
	}
	return holding{}, false
}

// Holds reports whether the viewer has the role; for a seat's role, anywhere.
func (v *Viewer) Holds(role Role) bool {
	switch role {
	case Anyone:
		return true
	case User:
		return v.UserID != ""
	case System:
		return v.system
	}
	_, held := v.holding(role)
	return held || v.seatedAs(role)
}

func (v *Viewer) seatedAs(role Role) bool {
	return slices.ContainsFunc(v.Memberships, func(m Membership) bool { return m.Role == role }) ||
		slices.ContainsFunc(v.Seats, func(s Seat) bool { return s.Role == role })
}

// Roles lists the roles that the viewer holds: the built-in ones, those with an attribute, those of seats, and the rest.
func (v *Viewer) Roles() []Role {
	roles, seated, rest := []Role{Anyone}, []Role{}, []Role{}
	if v.UserID != "" {
		roles = append(roles, User)
	}
	for _, h := range slices.Concat(v.releasedHoldings(), v.everywhere) {
		if h.id != "" {
			roles = append(roles, h.role)
		} else {
			rest = append(rest, h.role)
		}
	}
	for _, m := range v.Memberships {
		seated = append(seated, m.Role)
	}
	for _, s := range v.Seats {
		seated = append(seated, s.Role)
	}
	slices.Sort(seated)
	if v.system {
		rest = append(rest, System)
	}
	return slices.Concat(roles, slices.Compact(seated), rest)
}

type viewerKey struct{}

// WithViewer returns a context that carries v.
func WithViewer(ctx context.Context, v *Viewer) context.Context {
	return context.WithValue(ctx, viewerKey{}, v)
}

// ViewerFrom returns the context's viewer. Without one it returns nil, never a guest.
func ViewerFrom(ctx context.Context) *Viewer {
	v, _ := ctx.Value(viewerKey{}).(*Viewer)
	return v
}
