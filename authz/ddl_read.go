package authz

import (
	"fmt"
	"slices"
)

// rawSQL is a condition that is already SQL. It appears only in the database's read policies.
type rawSQL string

func (rawSQL) expr() {}

// readPolicy is the type's read rule in a form that is cheap to start. PostgreSQL sets up every subquery of a
// policy, and of the policies within those, for each statement, whether or not it comes to run.
func (d *ddl) readPolicy(t *Type, e Expr) Expr {
	switch e := e.(type) {
	case *junction:
		return e.mapped(func(term Expr) Expr { return d.readPolicy(t, term) })
	case related:
		if e.via == t.Parent && e.where == Always {
			stamped, others := byStamp(t)
			return or(d.readPolicy(t, stamped), d.onlyFor(others, e))
		}
		if c, ok := e.where.(comparison); ok && e.via.Kind == Referrers && ownRows(c) {
			return d.onlyFor(rolesBehind(e), d.ownReferences(t, e))
		}
	}
	return d.onlyFor(rolesBehind(e), e)
}

// expectedToPass tells the planner that nearly every row passes, as is so once the gateway's own predicate has had its say.
// Left to guess, it expects a fraction of a tenant's rows, and sorts them all where it should follow an index.
func expectedToPass(condition string) string {
	return "CASE WHEN " + condition + " THEN 1 END IS NOT NULL"
}

// byStamp answers for the master where a seat's rule asks only about its stamp and what else the detail has copies of.
// Those are the same, by a composite foreign key that the runtime role cannot lift. The gateway asks the master all the same.
// others are the roles behind the master's other rules.
func byStamp(t *Type) (_ Expr, others roleSet) {
	master := t.Parent.Target
	var terms []Expr
	for _, r := range master.RulesFor(Read) {
		for _, way := range multipliedOut(r.Rows) {
			own, copied := onCopies(way, t.Parent)
			seated := slices.ContainsFunc(termsOf(way, false), func(e Expr) bool { _, ok := e.(heldAt); return ok })
			if copied && seated && master.Parent == nil {
				terms = append(terms, own)
			} else {
				others = others.with(narrower(rolesBehind(way), r.roles))
			}
		}
	}
	return or(terms...), others
}

func ownRows(c comparison) bool {
	left, isColumn := c.left.(column)
	_, ofViewer := c.right.(attribute)
	return isColumn && left.up == 0 && ofViewer
}

// ownReferences turns "one of my own rows refers to it" into a list that a function makes once, when first needed.
// The list is as long as one person's rows.
func (d *ddl) ownReferences(t *Type, r related) Expr {
	d.lists++
	name := fmt.Sprintf("%s.%s_of_own_%s_%d", FunctionSchema, t.Table, r.via.Target.Table, d.lists)
	d.function(name+"() RETURNS uuid[]", fmt.Sprintf("ARRAY(SELECT %s FROM %s r WHERE %s)", r.via.Inverse.In("r"), r.via.Target.Table, d.condition(r.where, "r")))
	known := fromSetting{d.Policy}.text(r.where.(comparison).right.(attribute)) + " <> ''"
	return rawSQL(t.Table + ".id = ANY((SELECT " + name + "() WHERE " + known + ")::uuid[])")
}
