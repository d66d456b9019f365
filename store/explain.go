package store

import (
	"context"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	"hiregate/internal/fault"
)

// ExplainRequest names whose access to explain, and to what.
type ExplainRequest struct {
	// Email is empty for a guest.
	Email string
	// Type is a stored type's name, in any letter case, singular or plural.
	Type string
	// ID names a row. Without it the list is explained.
	ID *string
	// EmployerID confines the person, as X-Employer-Id would.
	EmployerID *string
}

// Explain says what another person may do, and why. The repository's viewer needs the EXPLAIN grant on the type
// and its masters. It only reads.
func (r *Repo) Explain(ctx context.Context, request ExplainRequest) (*authz.Explanation, error) {
	t, err := r.explainable(request.Type)
	if err != nil {
		return nil, err
	}
	var id, email string
	if request.ID != nil {
		if id, err = ParseID("id", *request.ID); err != nil {
			return nil, err
		}
	}
	if request.Email != "" {
		if email, err = ParseEmail("email", request.Email); err != nil {
			return nil, err
		}
	}
	return observe(ctx, r.tx.db, Call{Operation: "explain", Type: t.Name}, func(ctx context.Context) (*authz.Explanation, error) {
		person, err := r.person(ctx, email, request.EmployerID)
		if err != nil {
			return nil, err
		}
		w := witness{person: r.tx.As(person), system: r.System().Projecting(nil)}
		explanation, err := w.person.view.Explain(email, t, id, func(q authz.Question) (*authz.Evidence, error) { return w.gather(ctx, q) })
		if err != nil {
			return nil, err
		}
		explanation.Roles, err = w.roles(ctx)
		return explanation, err
	})
}

// explainable finds the type that a person meant, and checks the grant. Someone with no grant learns nothing else.
func (r *Repo) explainable(name string) (*authz.Type, error) {
	granted := func(t *authz.Type) bool { return len(r.view.Rules(t, authz.Explain)) > 0 }
	if !slices.ContainsFunc(r.Policy().Types, granted) {
		return nil, denied(r.Viewer(), "explain access")
	}
	if r.Viewer().Confinement != "" {
		return nil, fault.Input("X-Employer-Id", "cannot narrow an explanation; leave it out, and confine the person with employerId")
	}
	plain := strings.NewReplacer("_", "", "-", "", " ", "").Replace(name)
	var names []string
	for _, t := range r.Policy().Types {
		names = append(names, t.Name)
		if !strings.EqualFold(plain, t.Name) && !strings.EqualFold(plain, authz.Plural(t.Name)) {
			continue
		}
		for link := t; ; link = link.Parent.Target {
			if !granted(link) || r.view.Readable(link) != authz.Always {
				return nil, denied(r.Viewer(), "explain %s", authz.Plural(link.Name))
			}
			if link.Parent == nil {
				return t, nil
			}
		}
	}
	slices.Sort(names)
	return nil, fault.Input("type", "must be one of %s", strings.Join(names, ", "))
}

// person loads the viewer that a request of theirs would have.
func (r *Repo) person(ctx context.Context, email string, employerID *string) (*authz.Viewer, error) {
	v := &authz.Viewer{}
	if email != "" {
		var userID string
		err := r.System().scan(ctx, "SELECT id FROM users WHERE email = $1", []any{email}, &userID)
		if err != nil {
			return nil, err
		}
		if userID == "" {
			return nil, fault.Input("email", "names no user")
		}
		if v, err = r.tx.LoadViewer(ctx, Identity{UserID: userID}); err != nil {
			return nil, err
		}
	}
	if employerID == nil {
		return v, nil
	}
	id, err := ParseID("employerId", *employerID)
	if err != nil {
		return nil, err
	}
	found, err := r.tx.As(v).Check(ctx, r.Policy().Type("Employer"), []string{id}, nil)
	if err == nil && len(found) == 0 {
		err = fault.Input("employerId", "names no employer that this person can read, so a request of theirs with it is refused")
	}
	return v.ConfinedTo(id), err
}

// roles lists the seats that do not count as well, since one of those is the commonest cause of an empty list.
func (w witness) roles(ctx context.Context) ([]*authz.HeldRole, error) {
	v := w.person.Viewer()
	var roles []*authz.HeldRole
	for _, role := range v.Roles() {
		if !role.PerTenant() {
			roles = append(roles, &authz.HeldRole{Role: role})
		}
	}
	if v.IsGuest() {
		return roles, nil
	}
	const seats = `SELECT 'EMPLOYER_' || m.access_level, e.id, e.name, e.status = 'VERIFIED', m.is_active
		FROM employer_members m JOIN employers e ON e.id = m.employer_id WHERE m.user_id = $1 ORDER BY e.name, e.id`
	err := w.system.query(ctx, seats, []any{v.UserID}, func(rows *sqlx.Rows) error {
		held, active := &authz.HeldRole{}, false
		if err := rows.Scan(&held.Role, &held.EmployerID, &held.EmployerName, &held.Verified, &active); err != nil {
			return err
		}
		if !active {
			held.Ignored = new("the membership is not active")
		} else if v.Confinement != "" && v.Confinement != *held.EmployerID {
			held.Ignored = new("the request is confined to another employer")
		}
		roles = append(roles, held)
		return nil
	})
	return roles, err
}
