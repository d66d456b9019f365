package authz

import "fmt"

// raw is a condition that is already SQL. It appears only in the database's read policies.
type raw string

func (raw) expr() {}

// readPolicy is the type's read rule in a form that is cheap to start. PostgreSQL sets up every subquery of a
// policy, and of the policies within those, for each statement, whether or not it comes to run.
func (d *ddl) readPolicy(t *Type, e Expr) Expr {
	switch e := e.(type) {
	case *junction:
		terms := make([]Expr, len(e.terms))
		for i, term := range e.terms {
			terms[i] = d.readPolicy(t, term)
		}
		return join(e.any, terms)
	case related:
		if e.via == t.Parent && e.where == Always {
			return d.readableMaster(t, e)
		}
		if e.via.Kind == Referrers && ownRows(e.where) {
			return d.amongOwn(t.Field("id"), e.via.Inverse, e.where)
		}
	}
	return e
}

// likely tells the planner that nearly every row passes, as is so once the gateway's own predicate has had its say.
// Left to guess, it expects a fraction of a tenant's rows, and sorts them all where it should follow an index.
func likely(condition string) string { return "CASE WHEN " + condition + " THEN 1 END IS NOT NULL" }

// readableMaster answers each of the master's read rules without a lookup for each row, and falls back on ask
// for any rule that needs one. A rule on the master's stamp goes by the detail's copy, which a composite
// foreign key keeps the same; the gateway asks the master all the same.
func (d *ddl) readableMaster(t *Type, ask Expr) Expr {
	master := t.Parent.Target
	if master.Parent != nil || t.Tenant == nil || t.Tenant != t.Parent && t.Tenant.CopiedFrom != t.Parent {
		return ask
	}
	var terms []Expr
	for _, r := range master.RulesFor(Read) {
		switch held, ok := r.Rows.(heldAt); {
		case r.Rows == Always:
			terms = append(terms, r.Who)
		case ok && held.tenant.field == master.Tenant:
			terms = append(terms, heldAt{column{field: t.Tenant}, held.roles})
		case ownRows(r.Rows):
			terms = append(terms, d.amongOwn(t.Parent, master.Field("id"), r.Rows))
		default:
			terms = append(terms, ask)
		}
	}
	return or(terms...)
}

// ownRows reports whether e only compares a column with an id of the viewer's.
func ownRows(e Expr) bool {
	c, _ := e.(comparison)
	left, isColumn := c.left.(column)
	_, ofViewer := c.right.(attribute)
	return isColumn && left.up == 0 && ofViewer
}

// amongOwn asks whether key is among the values that source has in the viewer's own readable rows.
// A function makes the list once, when it is first needed, and it is as long as one person's rows.
func (d *ddl) amongOwn(key, source *Field, own Expr) Expr {
	d.lists++
	name := fmt.Sprintf("%s.own_%s_%d", FunctionSchema, source.Owner.Table, d.lists)
	d.function(name+"() RETURNS uuid[]", fmt.Sprintf("ARRAY(SELECT %s FROM %s r WHERE %s)", source.In("r"), source.Owner.Table, condition(own, "r")))
	known := part(partAttributes+int(own.(comparison).right.(attribute))) + " <> ''"
	return raw(key.In(key.Owner.Table) + " = ANY((SELECT " + name + "() WHERE " + known + ")::uuid[])")
}
