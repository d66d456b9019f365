package store

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	"hiregate/fault"
)

// ExplainRequest names whose access to explain, and to what.
type ExplainRequest struct {
	// Email is a person's address, or the id of a program. It is empty for a guest.
	Email string
	// Type is a stored type's name, in any letter case, singular or plural.
	Type string
	// ID names a row. Without it the list is explained.
	ID *string
	// TenantID confines the person, as the policy's TenantHeader would.
	TenantID *string
	// Deprecated: Use TenantID.
	EmployerID *string
}

// Explain says what another person may do, and why. The repository's viewer needs the EXPLAIN grant on the type
// and its masters. With that grant at a tenant, they ask about its own rows, and a guest or a colleague's seats there. It only reads.
func (r *Repo) Explain(ctx context.Context, request ExplainRequest) (*authz.Explanation, error) {
	m, err := r.remitOver(request.Type)
	if err != nil {
		return nil, err
	}
	var id, email, userID string
	if request.ID != nil {
		if id, err = ParseID("id", *request.ID); err != nil {
			return nil, err
		}
	}
	programID, notAnID := ParseID("email", request.Email)
	if notAnID != nil && request.Email != "" {
		userID, email, err = r.Secrets().UserAt(ctx, "email", request.Email)
	}
	if err == nil && m.limited() {
		m, err = m.narrowed(ctx, request, cmp.Or(userID, programID))
	}
	if err == nil && notAnID == nil {
		email, err = r.programName(ctx, programID)
	}
	if err != nil {
		return nil, err
	}
	return observe(ctx, r.tx.db, Call{Operation: "explain", Type: m.Name}, func(ctx context.Context) (*authz.Explanation, error) {
		person, err := r.person(ctx, email, programID)
		if err == nil && request.tenant() != nil {
			person, err = m.confine(ctx, person, *request.tenant())
		}
		if err != nil {
			return nil, err
		}
		w := witness{m, r.tx.As(m.subject(person)), r.System().Projecting(nil)}
		explanation, err := w.person.view.Explain(email, m.Type, id, func(q authz.Question) (*authz.Evidence, error) { return w.gather(ctx, q) })
		if err != nil {
			return nil, err
		}
		if m.limited() {
			r.view.Abridge(explanation)
		}
		roles, err := w.roles(ctx)
		explanation.SetRoles(roles)
		return explanation, err
	})
}

// programName says what to call the program with this id: its type, and its name if it has one.
func (r *Repo) programName(ctx context.Context, id string) (string, error) {
	for _, role := range r.Policy().Roles() {
		if !role.Program {
			continue
		}
		t := role.AttributeOf
		found, err := r.Projecting(nil).ByID(ctx, t, []string{id}, nil)
		if err != nil {
			return "", err
		}
		if row := found[id]; row != nil {
			return t.Name + " " + strconv.QuoteToGraphic(r.table(t).slots[cmp.Or(t.Field("name"), t.Field("id"))].get(row).text()), nil
		}
	}
	return "", fault.Input("email", "names no user or program")
}

// person loads the viewer that a request of theirs would have.
func (r *Repo) person(ctx context.Context, email, programID string) (v *authz.Viewer, err error) {
	if v = new(authz.Viewer); programID != "" {
		if v, err = r.tx.LoadViewer(ctx, Identity{ProgramID: programID}); fault.Is(err, fault.Unauthenticated) {
			return nil, fault.Input("email", "names %s, which no longer works, so each request with it is refused", email)
		} else if err != nil {
			return nil, err
		}
	} else if email != "" {
		var userID string
		err := r.System().scan(ctx, "SELECT id FROM "+r.Policy().People.Table+" WHERE email = $1", []any{email}, &userID)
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
	return v, nil
}

// confine narrows the person as their request would be. Whether someone without a seat could, may depend on their other roles.
func (m remit) confine(ctx context.Context, v *authz.Viewer, tenantID string) (*authz.Viewer, error) {
	tenant := m.asker.Policy().TenantName()
	id, err := ParseID(tenant+"Id", tenantID)
	if err != nil || m.limited() {
		return v.ConfinedTo(id), err
	}
	allowed, err := m.asker.tx.As(v).MayConfineTo(ctx, id)
	if err == nil && !allowed {
		err = fault.Input(tenant+"Id", "names no %s that this person can read, so a request of theirs with it is refused", tenant)
	}
	return v.ConfinedTo(id), err
}

// roles lists the seats that do not count as well, since one of those is the commonest cause of an empty list.
func (w witness) roles(ctx context.Context) ([]*authz.HeldRole, error) {
	v, policy := w.person.Viewer(), w.person.Policy()
	var roles []*authz.HeldRole
	for _, role := range policy.Roles() {
		if role.HeldAt == nil && v.Holds(role.Name) {
			roles = append(roles, &authz.HeldRole{Role: role.Name})
		}
	}
	if v.IsGuest() || len(policy.Seats) == 0 {
		return roles, nil
	}
	err := w.system.query(ctx, policy.SeatsSQL(), []any{v.ID()}, func(rows *sqlx.Rows) error {
		var names, at string
		seat, active := authz.HeldRole{}, false
		if err := rows.Scan(&names, &at, &seat.TenantID, &seat.Verified, &seat.TenantName, &active); err != nil {
			return err
		}
		if w.remit.limited() && !slices.Contains(w.remit.tenants, *seat.TenantID) {
			return nil
		}
		if at != *seat.TenantID {
			seat.At = &at
		}
		if !active {
			seat.Ignored = new("the membership is not active")
		} else if v.Confinement != "" && v.Confinement != *seat.TenantID {
			seat.Ignored = new("the request is confined to another " + policy.TenantName())
		}
		for name := range strings.SplitSeq(names, ",") {
			if seat.Role = authz.Role(name); name != "" {
				roles = append(roles, new(seat))
			}
		}
		return nil
	})
	return roles, err
}
