package store

import (
	"cmp"
	"context"
	"slices"

	"hiregate/authz"
	"hiregate/fault"
)

// ErasureRequest names someone to erase on their behalf, by exactly one of an address and the id of a row that is granted ERASE.
type ErasureRequest struct{ Email, ID *string }

// ErasureSummary is what an erasure changes among the rows that its viewer reads.
type ErasureSummary struct {
	Rows     []*ErasedRows
	Warnings []string
	// Keys are Erasure.Keys, for the log.
	Keys []string
}

// ErasedRows counts the rows of one type.
type ErasedRows struct {
	Type  string
	Count int
}

// PreviewErasure says what EraseGranted would change. It only reads, so the hooks have not had their say.
func (r *Repo) PreviewErasure(ctx context.Context, request ErasureRequest) (*ErasureSummary, error) {
	_, summary, err := r.planErasure(ctx, request)
	return summary, err
}

// EraseGranted is Erase for a viewer who needs the ERASE grant. With it on every account, they erase anyone.
// Otherwise they erase a row that it covers with all beneath it, and never an account or another tenant's row.
func (r *Repo) EraseGranted(ctx context.Context, request ErasureRequest) (*ErasureSummary, error) {
	person, summary, err := r.planErasure(ctx, request)
	if err != nil {
		return nil, err
	}
	// The writes are SYSTEM's, but it is the viewer's role that must last until they commit.
	r.tx.standing.usedRoles = true
	erased, err := r.Erase(ctx, person)
	if err != nil {
		return nil, err
	}
	summary.Warnings, summary.Keys = append(summary.Warnings, erased.Warnings...), erased.Keys
	return summary, nil
}

func (r *Repo) erasesAnyone() bool {
	people := r.Policy().People
	return slices.ContainsFunc(r.view.Rules(people, authz.Erase), func(rule *authz.Rule) bool { return r.view.Covers(people, rule) == authz.Always })
}

func (r *Repo) planErasure(ctx context.Context, request ErasureRequest) (Person, *ErasureSummary, error) {
	person, field, err := r.whomToErase(ctx, request)
	if err != nil {
		return person, nil, err
	}
	found, err := r.System().traces(ctx, person, false)
	switch {
	case err != nil:
		return person, nil, err
	case len(found) == 0:
		return person, nil, &fault.Error{Code: fault.NotFound, Field: field, Message: "no account and no other row has that " + field}
	case slices.Contains(found[r.Policy().People.Name], r.Viewer().UserID):
		return person, nil, fault.Input(field, "is your own; use deleteAccount")
	}
	summary := &ErasureSummary{Rows: []*ErasedRows{}, Warnings: []string{}}
	for _, t := range r.Policy().Types {
		if found[t.Name] == nil || !erases(t) {
			continue
		}
		if err := r.refuseOthersRows(ctx, t, found[t.Name]); err != nil {
			return person, nil, err
		}
		readable, err := r.Check(ctx, t, found[t.Name], nil)
		if err != nil {
			return person, nil, err
		}
		if len(readable) > 0 {
			summary.Rows = append(summary.Rows, &ErasedRows{t.Name, len(readable)})
		}
	}
	return person, summary, nil
}

// whomToErase also returns the argument that named them.
func (r *Repo) whomToErase(ctx context.Context, request ErasureRequest) (person Person, field string, err error) {
	granted := slices.DeleteFunc(slices.Clone(r.Policy().Types), func(t *authz.Type) bool { return t.Erasure == nil || len(r.view.Rules(t, authz.Erase)) == 0 })
	switch {
	case len(granted) == 0:
		return person, "", denied(r.Viewer(), "erase anyone")
	case (request.Email == nil) == (request.ID == nil):
		return person, "", fault.Input("id", "or email must be given, and not both")
	case request.ID != nil:
		person, err = r.personBehind(ctx, granted, *request.ID)
		return person, "id", err
	case !r.erasesAnyone():
		return person, "", denied(r.Viewer(), "erase by address; give the id of the person's row")
	}
	_, person.Email, err = r.Secrets().UserAt(ctx, "email", *request.Email)
	return person, "email", err
}

// personBehind returns nobody for a row that is missing or hidden.
func (r *Repo) personBehind(ctx context.Context, types []*authz.Type, id string) (person Person, err error) {
	if id, err = ParseID("id", id); err != nil {
		return person, err
	}
	for _, t := range types {
		rules := r.view.Rules(t, authz.Erase)
		verdicts, err := r.Check(ctx, t, []string{id}, r.conditions(t, rules))
		switch {
		case err != nil:
			return person, err
		case verdicts[id] == nil:
		case len(r.holding(t, rules, verdicts[id])) == 0:
			return person, denied(r.Viewer(), "erase this %s", t.Name)
		default:
			return r.withAccount(ctx, t, id)
		}
	}
	return person, nil
}

// withAccount adds the account that the row belongs to, and its address if that is verified.
func (r *Repo) withAccount(ctx context.Context, t *authz.Type, id string) (Person, error) {
	system, people, account := r.System().Projecting(nil), r.Policy().People, ""
	rows, err := system.ByID(ctx, t, []string{id}, nil)
	if t == people {
		account = id
	}
	for _, trace := range t.Erasure.Traces {
		if rows[id] != nil && trace.By.Kind == authz.ToOne && trace.By.Target == people {
			account = cmp.Or(account, system.Reference(rows[id], trace.By))
		}
	}
	if err != nil || account == "" {
		return Person{IDs: []string{id}}, err
	}
	email, verified, err := r.Secrets().AddressOf(ctx, account)
	if !verified {
		email = ""
	}
	return Person{email, []string{account, id}}, err
}

func (r *Repo) refuseOthersRows(ctx context.Context, t *authz.Type, ids []string) (err error) {
	others := t == r.Policy().People
	if r.erasesAnyone() {
		return nil
	}
	if t.Tenant != nil {
		var own []string
		for _, m := range r.Viewer().Memberships {
			own = append(own, m.Tenant)
		}
		err = r.System().scan(ctx, "SELECT EXISTS (SELECT FROM "+t.Table+" t WHERE t.id = ANY($1::uuid[]) AND "+t.Tenant.In("t")+" <> ALL($2::uuid[]))",
			[]any{idArray(ids), idArray(own)}, &others)
	}
	if err == nil && others {
		return denied(r.Viewer(), "erase this person, since not all of their rows are your %s's", r.Policy().TenantName())
	}
	return err
}
