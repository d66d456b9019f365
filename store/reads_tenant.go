package store

import (
	"context"
	"slices"

	"hiregate/authz"
)

// attribute gives each read the tenant whose seat showed it. Someone can have seats at several, and no tenant is to learn
// what another's seat, or an operator's role, let them see.
func (r *Repo) attribute(ctx context.Context, reads []Read) (attributed []Read, err error) {
	stamps, err := r.stampsOf(ctx, reads)
	if err != nil {
		return nil, err
	}
	unclear := map[[2]string][]Read{}
	for _, read := range reads {
		tenants := tenantsOf(read.Viewer)
		switch t := read.Type; {
		case read.ID == "" && (t.Tenant != nil || r.tx.db.Sensitive(t) != nil):
		case read.ID == "" || t.Tenant != nil:
			tenants = slices.DeleteFunc(tenants, func(tenant string) bool { return tenant != stamps[read.ID] })
		case len(tenants) > 1 || len(tenants) == 1 && r.isOperator(read.Viewer):
			who := [2]string{read.Viewer.ID(), read.Viewer.Confinement}
			unclear[who] = append(unclear[who], read)
			continue
		}
		if len(tenants) == 0 {
			tenants = []string{""}
		}
		for _, read.Tenant = range tenants {
			attributed = append(attributed, read)
		}
	}
	for _, theirs := range unclear {
		if theirs, err = r.askEachSeat(ctx, theirs); err != nil {
			return nil, err
		}
		attributed = append(attributed, theirs...)
	}
	return attributed, nil
}

func tenantsOf(v *authz.Viewer) (tenants []string) {
	for _, m := range v.Memberships {
		tenants = append(tenants, m.Tenant)
	}
	for _, s := range v.Seats {
		tenants = append(tenants, s.Tenant)
	}
	slices.Sort(tenants)
	return slices.Compact(tenants)
}

func (r *Repo) isOperator(v *authz.Viewer) bool {
	return slices.ContainsFunc(r.Policy().Roles(), func(role *authz.RoleDefinition) bool { return role.Operator && v.Holds(role.Name) })
}

// stampsOf returns the tenants of those rows that have one, by the rows' ids.
func (r *Repo) stampsOf(ctx context.Context, reads []Read) (map[string]string, error) {
	ids, stamps := map[*authz.Type][]string{}, map[string]string{}
	for _, read := range reads {
		if read.ID != "" && read.Type.Tenant != nil {
			ids[read.Type] = append(ids[read.Type], read.ID)
		}
	}
	for t := range ids {
		rows, err := r.Projecting(Projection{t.Tenant: true}).ByID(ctx, t, ids[t], nil)
		if err != nil {
			return nil, err
		}
		for id, row := range rows {
			stamps[id] = r.Reference(row, t.Tenant)
		}
	}
	return stamps, nil
}

// askEachSeat splits one viewer's reads of rows without a tenant, by what each tenant's seats alone show of them.
func (r *Repo) askEachSeat(ctx context.Context, reads []Read) (split []Read, _ error) {
	v, rows, left := reads[0].Viewer, make([]Shown, len(reads)), slices.Clone(reads)
	for i, read := range reads {
		rows[i] = read.Shown
	}
	claimed := make([]bool, len(reads))
	for _, tenant := range tenantsOf(v) {
		seated := &authz.Viewer{UserID: v.UserID, ProgramID: v.ProgramID, Memberships: v.Memberships, Seats: v.Seats}
		visible, err := r.tx.As(seated.ConfinedTo(tenant)).Visible(ctx, rows)
		if err != nil {
			return nil, err
		}
		seen := map[string][]*authz.Field{}
		for _, row := range visible {
			seen[row.ID] = append(seen[row.ID], row.Fields...)
		}
		for i, read := range reads {
			fields, readable := seen[read.ID]
			shows := func(f *authz.Field) bool { return slices.Contains(fields, f) }
			if !readable || len(read.Fields) > 0 && !slices.ContainsFunc(read.Fields, shows) {
				continue
			}
			read.Tenant, read.Fields = tenant, slices.DeleteFunc(slices.Clone(read.Fields), func(f *authz.Field) bool { return !shows(f) })
			split, claimed[i], left[i].Fields = append(split, read), true, slices.DeleteFunc(slices.Clone(left[i].Fields), shows)
		}
	}
	for i, read := range left {
		if !claimed[i] || len(read.Fields) > 0 {
			split = append(split, read)
		}
	}
	return split, nil
}
