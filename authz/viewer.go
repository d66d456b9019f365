package authz

import (
	"context"
	"slices"
)

// Role is something that a viewer holds and a rule can name.
type Role string

// The roles. The three employer roles are held at one tenant at a time; the others everywhere.
const (
	Anyone            Role = "ANYONE"
	User              Role = "USER"
	Seeker            Role = "SEEKER"
	EmployerAdmin     Role = "EMPLOYER_ADMIN"
	EmployerRecruiter Role = "EMPLOYER_RECRUITER"
	EmployerViewer    Role = "EMPLOYER_VIEWER"
	PlatformAdmin     Role = "PLATFORM_ADMIN"
	PlatformOps       Role = "PLATFORM_OPS"
	System            Role = "SYSTEM"
)

var (
	allRoles = []Role{
		Anyone, User, Seeker, EmployerAdmin, EmployerRecruiter, EmployerViewer, PlatformAdmin, PlatformOps, System,
	}
	tenantRoles = []Role{EmployerAdmin, EmployerRecruiter, EmployerViewer}

	// roleGroups are the shorthands that a rule may use for several roles.
	roleGroups = map[string][]Role{
		"STAFF":    tenantRoles,
		"HIRER":    {EmployerAdmin, EmployerRecruiter},
		"PLATFORM": {PlatformAdmin, PlatformOps},
	}
)

// Roles lists every role, from the least trusted to the most.
func Roles() []Role { return slices.Clone(allRoles) }

// PerTenant reports whether the role is held at one tenant only.
func (r Role) PerTenant() bool { return slices.Contains(tenantRoles, r) }

// Membership is a role held at one tenant.
type Membership struct {
	Tenant string
	Role   Role
	// Verified says that the platform has vouched for the tenant.
	Verified bool
}

// Viewer is who is asking. The zero value is a guest. A Viewer is not changed once it is in use.
type Viewer struct {
	// UserID is empty for a guest and for SYSTEM.
	UserID string
	// CandidateID is the viewer's own profile, and makes them a SEEKER.
	CandidateID string
	// PlatformRole is PlatformAdmin, PlatformOps or empty.
	PlatformRole Role
	// Memberships are the active ones.
	Memberships []Membership
	// Confinement is the one tenant that the request is narrowed to, if any.
	Confinement string
	// Session is the hash of the token that the viewer signed in with. It is nil under single sign-on.
	Session []byte
	// TraceID ties the request's logs, errors and audit events together.
	TraceID string

	system bool
	actor  string
}

// AsSystem returns the viewer of the server's own follow-up work, with v still recorded as the actor.
func (v *Viewer) AsSystem() *Viewer {
	return &Viewer{system: true, actor: v.Actor(), TraceID: v.TraceID}
}

// ConfinedTo returns v narrowed to one tenant, without the memberships held elsewhere.
func (v *Viewer) ConfinedTo(tenant string) *Viewer {
	confined := *v
	confined.Confinement = tenant
	confined.Memberships = slices.DeleteFunc(slices.Clone(v.Memberships), func(m Membership) bool {
		return m.Tenant != tenant
	})
	return &confined
}

// Actor is the user on whose behalf the work is done, or empty when there is none.
func (v *Viewer) Actor() string {
	if v.system {
		return v.actor
	}
	return v.UserID
}

// IsGuest reports whether nobody is signed in.
func (v *Viewer) IsGuest() bool { return v.UserID == "" && !v.system }

// Holds reports whether the viewer has the role; for an employer role, at any tenant.
func (v *Viewer) Holds(role Role) bool {
	switch role {
	case Anyone:
		return true
	case User:
		return v.UserID != ""
	case Seeker:
		return v.CandidateID != ""
	case System:
		return v.system
	case PlatformAdmin, PlatformOps:
		return v.PlatformRole == role
	default:
		return slices.ContainsFunc(v.Memberships, func(m Membership) bool { return m.Role == role })
	}
}

// Roles lists the roles that the viewer holds.
func (v *Viewer) Roles() []Role {
	return slices.DeleteFunc(Roles(), func(r Role) bool { return !v.Holds(r) })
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
