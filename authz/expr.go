package authz

import (
	"slices"
	"strings"
)

// Expr is a condition on a row. It is two-valued: a comparison with null is false, and its negation true.
type Expr interface{ expr() }

// The conditions that need no row.
const (
	Always constant = true
	Never  constant = false
)

// Every node is comparable with ==, which is what lets implies spot a repeated term.
type (
	constant bool
	junction struct {
		any   bool
		terms []Expr
	}
	negation   struct{ term Expr }
	comparison struct {
		op          string
		left, right operand
	}
	isNull struct{ value operand }
	// holds is true for a viewer who has one of the roles; a seat's role anywhere, or at a verified tenant.
	holds struct {
		roles    roleSet
		verified bool
	}
	// heldAt is true where the viewer has one of the roles at the row in the column.
	heldAt struct {
		place column
		roles roleSet
	}
	// seatedAt is heldAt for one shape of viewer and roles beneath the tenant. The shape does not count such seats,
	// of which one person may have hundreds.
	seatedAt heldAt
	// memberAt is heldAt for one shape of viewer and roles at the tenant: each rune is an index into their memberships.
	memberAt struct {
		tenant      column
		memberships string
	}
	// confined is true unless the request is narrowed to another tenant than the column's.
	confined struct{ tenant column }
	// related is true where a readable row at the end of a relation meets the condition.
	related struct {
		via   *Field
		up    int
		where Expr
	}
	// outer asks about the row that lies up steps out of the enclosing related nodes.
	outer struct {
		up    int
		where Expr
	}
)

func (constant) expr()   {}
func (*junction) expr()  {}
func (negation) expr()   {}
func (comparison) expr() {}
func (isNull) expr()     {}
func (holds) expr()      {}
func (heldAt) expr()     {}
func (seatedAt) expr()   {}
func (memberAt) expr()   {}
func (confined) expr()   {}
func (related) expr()    {}
func (outer) expr()      {}

type (
	operand interface{ operand() }
	// column counts rows outwards, so that a type's own rule can be put under any relation as it is.
	column struct {
		field *Field
		up    int
	}
	// literal is SQL.
	literal string
	// attribute is an id that the viewer carries: the one that comes with a role or, without a role, their confinement.
	attribute struct{ role *RoleDefinition }
)

var viewerConfinement attribute

func (column) operand()    {}
func (literal) operand()   {}
func (attribute) operand() {}

func (a attribute) of(v *Viewer) string {
	if a.role == nil {
		return v.Confinement
	}
	return v.Attribute(a.role.Name)
}

func and(terms ...Expr) Expr { return join(false, terms) }
func or(terms ...Expr) Expr  { return join(true, terms) }

func not(e Expr) Expr {
	if c, ok := e.(constant); ok {
		return !c
	}
	return negation{e}
}

// join flattens, folds constants and drops terms that others make redundant.
func join(anyOf bool, terms []Expr) Expr {
	covers := func(a, b Expr) bool { return anyOf && implies(b, a) || !anyOf && implies(a, b) }
	var kept []Expr
	for _, term := range terms {
		for _, e := range termsOf(term, anyOf) {
			if e == constant(anyOf) {
				return e
			}
			if e == constant(!anyOf) || slices.ContainsFunc(kept, func(k Expr) bool { return covers(k, e) }) {
				continue
			}
			kept = slices.DeleteFunc(kept, func(k Expr) bool { return covers(e, k) })
			if h, ok := e.(holds); ok && anyOf && len(kept) > 0 {
				if first, ok := kept[0].(holds); ok && first.verified == h.verified {
					kept[0] = holds{first.roles.with(h.roles), h.verified}
					continue
				}
			}
			kept = append(kept, e)
		}
	}
	switch len(kept) {
	case 0:
		return constant(!anyOf)
	case 1:
		return kept[0]
	}
	// SQL tests terms in the order written, so those that need no lookup go first.
	slices.SortStableFunc(kept, func(a, b Expr) int { return len(relationsIn(a)) - len(relationsIn(b)) })
	return &junction{anyOf, kept}
}

// mapped joins what rewrite makes of each term.
func (j *junction) mapped(rewrite func(Expr) Expr) Expr {
	terms := make([]Expr, len(j.terms))
	for i, term := range j.terms {
		terms[i] = rewrite(term)
	}
	return join(j.any, terms)
}

func termsOf(e Expr, anyOf bool) []Expr {
	if j, ok := e.(*junction); ok && j.any == anyOf {
		return j.terms
	}
	return []Expr{e}
}

// implies reports whether b surely holds wherever a does. A false answer only costs a redundant test.
func implies(a, b Expr) bool {
	if a == b || a == Never || b == Always {
		return true
	}
	from, _ := a.(*junction)
	to, _ := b.(*junction)
	switch {
	case from != nil && from.any:
		return !slices.ContainsFunc(from.terms, func(e Expr) bool { return !implies(e, b) })
	case to != nil && !to.any:
		return !slices.ContainsFunc(to.terms, func(e Expr) bool { return !implies(a, e) })
	case from != nil && slices.ContainsFunc(from.terms, func(e Expr) bool { return implies(e, b) }):
		return true
	case to != nil:
		return slices.ContainsFunc(to.terms, func(e Expr) bool { return implies(a, e) })
	}
	switch b := b.(type) {
	case memberAt:
		a, ok := a.(memberAt)
		return ok && a.tenant == b.tenant && strings.Trim(a.memberships, b.memberships) == ""
	case seatedAt:
		a, ok := a.(seatedAt)
		return ok && a.place == b.place && a.roles.within(b.roles)
	case related:
		a, ok := a.(related)
		return ok && a.via == b.via && a.up == b.up && implies(a.where, b.where)
	case holds:
		return impliesRole(a, b)
	}
	return false
}

func impliesRole(a Expr, b holds) bool {
	switch a := a.(type) {
	case holds:
		return a.roles.within(b.roles) && (a.verified || !b.verified)
	case heldAt:
		return a.roles.within(b.roles) && !b.verified
	case related:
		return implies(a.where, b)
	case comparison:
		// Whoever has an attribute holds the role that declares it.
		of, ok := a.right.(attribute)
		return ok && of.role != nil && b.roles.has(of.role.index) && !b.verified
	}
	return false
}

// walk visits e and every condition within it.
func walk(e Expr, visit func(Expr)) {
	visit(e)
	switch e := e.(type) {
	case *junction:
		for _, term := range e.terms {
			walk(term, visit)
		}
	case negation:
		walk(e.term, visit)
	case related:
		walk(e.where, visit)
	case outer:
		walk(e.where, visit)
	}
}

// relationsIn lists the relations that e looks through.
func relationsIn(e Expr) []*Field {
	var fields []*Field
	walk(e, func(e Expr) {
		if r, ok := e.(related); ok {
			fields = append(fields, r.via)
		}
	})
	return fields
}

// fieldsIn lists the columns and relations that e reads. e may be nil.
func fieldsIn(e Expr) []*Field {
	fields := relationsIn(e)
	walk(e, func(e Expr) {
		var operands []operand
		switch e := e.(type) {
		case comparison:
			operands = []operand{e.left, e.right}
		case isNull:
			operands = []operand{e.value}
		}
		for _, o := range operands {
			if c, ok := o.(column); ok {
				fields = append(fields, c.field)
			}
		}
	})
	return fields
}
