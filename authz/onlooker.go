package authz

import "slices"

// An onlooker asks about someone else's access, and must learn nothing by the answer that they could not read.

func (p *Policy) tenantRoles() roleSet {
	return p.rolesWhere(func(r *RoleDefinition) bool { return r.HeldAt != nil && r.HeldAt == p.Tenant })
}

// Explains says how far the viewer may ask about other people's access to the rows of t: everywhere, as an operator,
// or else at the tenants where they hold a role that is granted EXPLAIN. A detail needs the grant on its masters too.
func (v *View) Explains(t *Type) (everywhere bool, tenants []string) {
	p, roles := v.shape.policy, v.shape.roles
	for link := t; link != nil; link = link.master() {
		var granted roleSet
		for _, r := range link.RulesFor(Explain) {
			granted = granted.with(r.roles)
		}
		if roles = roles.among(granted); v.Readable(link) != Always {
			roles = roles.among(p.tenantRoles())
		}
	}
	for _, m := range v.Viewer.Memberships {
		if p.includes(roles, m.Role) && !slices.Contains(tenants, m.Tenant) {
			tenants = append(tenants, m.Tenant)
		}
	}
	return roles.meets(p.operators()), tenants
}

// master is nil unless the type is a detail.
func (t *Type) master() *Type {
	if t.Parent == nil {
		return nil
	}
	return t.Parent.Target
}

// AsColleague returns v with no roles but those of its seats at the tenants. A program keeps those that say what it is.
func (v *Viewer) AsColleague(tenants []string) *Viewer {
	colleague := &Viewer{UserID: v.UserID, Confinement: v.Confinement}
	if v.ProgramID != "" {
		colleague = new(*v)
	}
	colleague.Memberships = slices.DeleteFunc(slices.Clone(v.Memberships), func(m Membership) bool { return !slices.Contains(tenants, m.Tenant) })
	colleague.Seats = slices.DeleteFunc(slices.Clone(v.Seats), func(s Seat) bool { return !slices.Contains(tenants, s.Tenant) })
	return colleague
}

// Owned holds for the rows of t that the viewer reads, and that belong to no other tenant than those where they may explain it.
func (v *View) Owned(t *Type) Expr {
	type key struct{ owned *Type }
	if t.Tenant == nil {
		return v.Readable(t)
	}
	return v.shape.memo(key{t}, func() Expr {
		var roles roleSet
		for _, r := range t.RulesFor(Explain) {
			roles = roles.with(r.roles.among(v.shape.policy.tenantRoles()))
		}
		stamp := column{field: t.Tenant}
		return and(v.shape.readable(t), or(v.shape.bind(heldAt{stamp, roles}), either[Expr](t.Tenant.Required, Never, isNull{stamp})))
	})
}

// asViewer is a condition of one viewer's within another's.
type asViewer struct {
	view  *View
	where Expr
}

func (asViewer) expr() {}

func (a asViewer) write(w *writer, rows []string) {
	defer w.viewer.(*SQL).become(a.view)()
	w.expr(a.where, rows)
}

func (v *View) as(e Expr) Expr {
	if _, known := e.(constant); known {
		return e
	}
	return asViewer{v, e}
}

// become has the statement speak for another viewer, who may be of another policy, until back is called.
func (s *SQL) become(v *View) (back func()) {
	policy, viewer := s.policy, s.viewer
	s.policy, s.viewer, s.particular = v.shape.policy, v.Viewer, true
	return func() { s.policy, s.viewer = policy, viewer }
}

// TestAs is Test for a condition of another View.
func (s *SQL) TestAs(v *View, e Expr, alias string) string {
	defer s.become(v)()
	return s.Test(e, alias)
}

// SearchAs is Search for a condition of another View.
func (s *SQL) SearchAs(v *View, e Expr, alias string) string {
	defer s.become(v)()
	return s.Search(e, alias)
}

// AsFarAsSeen returns a condition of someone else's in which a row names them only where v can read that it does.
// So a colleague who is the applicant, by an account that is masked from v, is judged as any other colleague.
func (v *View) AsFarAsSeen(e Expr) Expr {
	return v.retie(e, func(c comparison, named column, _ *RoleDefinition) Expr { return and(c, v.sees(named.field, named.up)) })
}

// sees holds where the field shows on the row that lies up steps out.
func (v *View) sees(f *Field, up int) Expr {
	shown := v.as(v.shape.unmasked(f))
	if _, known := shown.(constant); known {
		return shown
	}
	return outer{up, shown}
}

// retie replaces each comparison of a column with one of the viewer's ids. The way to it leads only where v's would.
func (v *View) retie(e Expr, replace func(comparison, column, *RoleDefinition) Expr) Expr {
	switch e := e.(type) {
	case *junction:
		return e.mapped(func(term Expr) Expr { return v.retie(term, replace) })
	case negation:
		return not(v.retie(e.term, replace))
	case outer:
		return outer{e.up, v.retie(e.where, replace)}
	case comparison:
		if named, role := e.tie(); role != nil {
			return replace(e, named, role)
		}
	case related:
		if !hasTie(e.where) {
			return e
		}
		e.where = and(v.retie(e.where, replace), v.as(v.shape.readable(e.via.Target)))
		if e.via.Kind == Referrers || e.via.Kind == Linkers {
			e.where = and(e.where, v.sees(e.via.Inverse, 0))
			return e
		}
		return and(e, v.sees(e.via, e.up))
	}
	return e
}

// tie returns the column that c compares with one of the viewer's ids, and the role that gives that id. Otherwise the role is nil.
func (c comparison) tie() (column, *RoleDefinition) {
	named, isColumn := c.left.(column)
	if id, ofViewer := c.right.(attribute); isColumn && ofViewer {
		return named, id.role
	}
	return column{}, nil
}

// hasTie also holds for a way that passes a restriction.
func hasTie(e Expr) (names bool) {
	walk(e, func(e Expr) {
		if c, ok := e.(comparison); ok {
			_, role := c.tie()
			names = names || role != nil
		}
		names = names || e == pastRestriction{}
	})
	return names
}

// notAsked is the note on a verdict of the database's that repeats the gateway's.
const notAsked = "row security was not asked, since it would judge them by all their roles"

// Abridge fits an explanation, whose evidence is the gateway's alone, to an onlooker who may ask only at their own tenants.
func (v *View) Abridge(e *Explanation) {
	e.Warnings = []string{}
	operations := slices.Clone(e.Operations)
	for _, parent := range e.Parents {
		operations = append(operations, parent.Operations...)
	}
	for _, o := range operations {
		o.Database = LayerVerdict{o.Gateway.Allowed, o.Gateway.Rows, new(notAsked)}
		o.Allowed, o.LayersAgree = o.Gateway.Allowed && o.Veto == nil, true
	}
	if state := v.shape.policy.Type(e.Type).State; state != nil && v.Unmasked(state) != Always {
		e.State, e.Operations = nil, slices.DeleteFunc(e.Operations, func(o *OperationExplanation) bool { return o.Operation == Move })
	}
	if e.ID != nil && e.StoredRows == 0 {
		e.Summary = "None of your " + Plural(e.Type) + " has this id."
	}
}

func (o *OperationExplanation) askedDatabase() bool {
	return o.Database.Note == nil || *o.Database.Note != notAsked
}
