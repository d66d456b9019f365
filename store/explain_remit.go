package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/uuid"

	"hiregate/authz"
	"hiregate/fault"
)

// remit is how far someone may ask about other people's access to one type.
type remit struct {
	asker *Repo
	*authz.Type
	// tenants is nil for an operator, who may ask about anyone and any row. Anyone else asks about these tenants' own
	// rows and colleagues, and is told what the colleagues' seats there allow.
	tenants []string
}

// remitOver finds the type that a person meant, and checks the grant. Someone with no grant learns nothing else.
func (r *Repo) remitOver(name string) (remit, error) {
	if !slices.ContainsFunc(r.Policy().Types, func(t *authz.Type) bool { return len(r.view.Rules(t, authz.Explain)) > 0 }) {
		return remit{}, denied(r.Viewer(), "explain access")
	}
	t, err := typeNamed(r.Policy(), name)
	if err != nil {
		return remit{}, err
	}
	switch everywhere, tenants := r.view.Explains(t); {
	case everywhere && r.Viewer().Confinement == "":
		return remit{r, t, nil}, nil
	case tenants != nil:
		return remit{r, t, tenants}, nil
	case r.Viewer().Confinement != "":
		return remit{}, fault.Input(r.Policy().TenantHeader(), "cannot narrow an explanation; leave it out, and confine the person with %sId", r.Policy().TenantName())
	}
	return remit{}, denied(r.Viewer(), "explain %s", authz.Plural(t.Name))
}

func (m remit) limited() bool { return m.tenants != nil }

// narrowed checks whom a limited remit is asked about, and where. An address that is no colleague's gets the same
// answer whether or not it has an account.
func (m remit) narrowed(ctx context.Context, request ExplainRequest, subjectID string) (remit, error) {
	policy, asker := m.asker.Policy(), m.asker.Viewer()
	if given := request.tenant(); given != nil {
		tenant, err := ParseID(policy.TenantName()+"Id", *given)
		if err != nil {
			return m, err
		}
		if !slices.Contains(m.tenants, tenant) {
			return m, denied(asker, "explain access at that %s", policy.TenantName())
		}
		m = remit{m.asker.tx.As(asker.ConfinedTo(tenant)), m.Type, []string{tenant}}
	}
	if request.Email == "" {
		return m, nil
	}
	colleague := false
	err := m.asker.System().scan(ctx, "SELECT EXISTS (SELECT FROM ("+policy.SeatsSQL()+") s WHERE s.id = ANY($2::uuid[]))",
		[]any{cmp.Or(subjectID, uuid.Nil.String()), idArray(m.tenants)}, &colleague)
	if err == nil && !colleague {
		refusal := denied(asker, "explain the access of anyone but a colleague or a guest")
		refusal.Field, err = "email", refusal
	}
	return m, err
}

// subject returns someone as far as the asker may know them.
func (m remit) subject(v *authz.Viewer) *authz.Viewer {
	if m.limited() {
		return v.AsColleague(m.tenants)
	}
	return v
}

// seen returns one of the subject's conditions as far as the asker may know it.
func (m remit) seen(e authz.Expr) authz.Expr {
	if m.limited() {
		return m.asker.view.AsFarAsSeen(e)
	}
	return e
}

// within writes the condition that the asker may ask about the row of t that is called t.
func (m remit) within(q *authz.SQL, t *authz.Type) string {
	switch view := m.asker.view; {
	case !m.limited():
		return "true"
	case t != m.Type:
		// This is a master of a row that they read.
		return q.SearchAs(view, view.Readable(t), "t")
	default:
		return q.SearchAs(view, view.Owned(t), "t")
	}
}
