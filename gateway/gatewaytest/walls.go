package gatewaytest

import (
	"reflect"
	"slices"

	"hiregate/authz"
	"hiregate/store"
)

// These checks do not go by how the rules were compiled. They compare what one viewer gets with what another does.

// checkWalls holds that in the tenants where the viewer has no seat, they get just what they would with no seat at all.
func (p *prover) checkWalls(v subject, t *authz.Type, rows []string) {
	if t.Tenant == nil {
		return
	}
	var foreign []string
	for _, r := range p.made[t] {
		tenant := r[t.Tenant.Column]
		if v.Confinement != "" && tenant != "" && tenant != v.Confinement && slices.Contains(rows, r["id"]) {
			p.fail("%s %s crosses a tenant: it shows to %s", t.Name, r["id"], v)
		}
		if tenant != "" && !v.SeatedAt(tenant) {
			foreign = append(foreign, r["id"])
		}
	}
	if len(foreign) == 0 || v.Confinement != "" || len(v.Memberships)+len(v.Seats) == 0 {
		return
	}
	unseated := *v.Viewer
	unseated.Memberships, unseated.Seats = nil, nil
	with, without := p.access(v.Viewer, t, foreign), p.access(&unseated, t, foreign)
	for _, id := range foreign {
		if !reflect.DeepEqual(with[id], without[id]) {
			p.fail("%s %s crosses a tenant: a seat elsewhere gives %s the access %+v in place of %+v", t.Name, id, v, with[id], without[id])
			return
		}
	}
}

func (p *prover) access(v *authz.Viewer, t *authz.Type, ids []string) (found map[string]*store.Access) {
	p.must(p.DB.Read().Do(p.t.Context(), v, func(repo *store.Repo) (err error) {
		found, err = repo.Access(p.t.Context(), t, ids)
		return err
	}))
	// Whether a relation is named as closed goes by the roles that are held anywhere. Its rows are checked as their own type's.
	for _, a := range found {
		a.MaskedFields = slices.DeleteFunc(append([]string{}, a.MaskedFields...), func(name string) bool { return t.Field(name).Target != nil })
	}
	return found
}

// checkStranger makes up someone who has every role but an operator's, with ids and at places that no row has.
func (p *prover) checkStranger() {
	stranger := &authz.Viewer{UserID: p.id()}
	for _, role := range p.policy.Roles() {
		switch {
		case role.Operator, role.Name == authz.Anyone, role.Name == authz.User:
		case role.HeldAt != nil && role.HeldAt == p.policy.Tenant:
			stranger.Memberships = append(stranger.Memberships, authz.Membership{Tenant: p.id(), Role: role.Name, Verified: true})
		case role.HeldAt != nil:
			stranger.Seats = append(stranger.Seats, authz.Seat{At: p.id(), Tenant: p.id(), Role: role.Name})
		case role.Attribute != "":
			stranger = stranger.With(role.Name, p.id())
		default:
			stranger = stranger.With(role.Name, "")
		}
	}
	for _, t := range p.policy.Types {
		if t.Tenant == nil || slices.Contains(p.Public, t.Name) {
			continue
		}
		if n := max(len(p.byGateway(stranger, t)), len(p.byDatabase(stranger, t))); n > 0 {
			p.fail("%d %s cross a tenant: someone with no tie to them reads them; narrow the rule, or name the type in Proof.Public", n, authz.Plural(t.Name))
		}
	}
}
