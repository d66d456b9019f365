package authz

import (
	"slices"
	"strings"
)

// Finding who reads a row takes two steps. The queries here name everyone who might, and err on the side of too many.
// Each of those is then asked with the conditions that their own requests run.

// Tie is a query for viewers whom a row is tied to. It takes the row's id as $1, and is for SYSTEM to run.
type Tie struct {
	SQL string
	// Named is the role by whose id the row names them. It is nil where they have a seat, or are operators.
	Named *RoleDefinition
}

// Ties lists the ways in which someone can read a row of t that a stranger with the same roles cannot, and the operators.
func (p *Policy) Ties(t *Type) []Tie {
	type key struct{ tied *Type }
	known := &p.View(&Viewer{}).shape.known
	if ties, ok := known.Load(key{t}); ok {
		return ties.([]Tie)
	}
	f := &tieFinder{Policy: p}
	for _, r := range p.roles {
		if r.Operator && r.where != nil {
			f.add(Tie{SQL: "SELECT v.id FROM " + p.People.Table + " v WHERE " + p.condition(r.where, "v")})
		}
	}
	// Taken together, a rule for anyone would swallow those for the staff.
	for _, r := range t.RulesFor(Read) {
		f.follow(p.spelledOut(and(t.Scope, r.Who, r.Rows), nil), path{[]string{"t"}, t.Table + " t", "t.id = $1::uuid"})
	}
	known.Store(key{t}, f.ties)
	return f.ties
}

// spelledOut adds to each relation the far row's read rule, and drops what holds for every viewer who is not confined.
func (p *Policy) spelledOut(e Expr, within []*Type) Expr {
	switch e := e.(type) {
	case *junction:
		return e.mapped(func(term Expr) Expr { return p.spelledOut(term, within) })
	case confined:
		return Always
	case holds:
		if e.roles.has(anyoneIndex) {
			return Always
		}
		// Operators are all asked anyway.
		return holdsAnyOf(e.roles.without(p.operators()), e.verified)
	case related:
		far := e.via.Target
		if e.where = p.spelledOut(e.where, within); !slices.Contains(within, far) {
			e.where = and(e.where, p.spelledOut(far.readable(), append(slices.Clip(within), far)))
		}
		return either[Expr](e.where == Never, Never, e)
	}
	return e
}

func holdsAnyOf(roles roleSet, verified bool) Expr {
	return either[Expr](roles == noRoles, Never, holds{roles, verified})
}

// path is the rows on the way from the one in question: their aliases, and a query's FROM and WHERE.
type path struct {
	rows        []string
	from, where string
}

type tieFinder struct {
	*Policy
	ties []Tie
}

func (f *tieFinder) add(tie Tie) {
	if !slices.Contains(f.ties, tie) {
		f.ties = append(f.ties, tie)
	}
}

func (f *tieFinder) follow(e Expr, at path) {
	w := writer{viewer: fromSetting{f.Policy}}
	switch e := e.(type) {
	case *junction:
		terms := e.terms
		if !e.any {
			for _, term := range slices.DeleteFunc(slices.Clone(terms), func(term Expr) bool { return !ofRowAlone(term) }) {
				w.write(" AND ")
				w.expr(term, at.rows)
			}
			// Whoever meets all the terms meets the first that takes a tie, so the others would only repeat or add strangers.
			if i := slices.IndexFunc(terms, takesTie); i >= 0 {
				terms = terms[i : i+1]
			}
		}
		for _, term := range terms {
			f.follow(term, path{at.rows, at.from, at.where + w.String()})
		}
	case related:
		near, far := at.rows[len(at.rows)-1-e.up], at.rows[len(at.rows)-1]+"_"+e.via.Target.Table[:1]
		f.follow(e.where, path{append(slices.Clip(at.rows), far), at.from + ", " + e.via.Target.Table + " " + far, at.where + " AND " + e.via.Join(near, far)})
	case heldAt:
		for _, seat := range f.Seats {
			if slices.ContainsFunc(seat.roles, func(r seatRole) bool { return e.roles.has(r.index) }) {
				f.add(Tie{SQL: f.seated(seat, seat.At.In("s")+" IN (SELECT "+w.operand(e.place, at.rows)+" FROM "+at.from+" WHERE "+at.where+")")})
			}
		}
	case comparison:
		named, role := e.tie()
		switch id := w.operand(e.left, at.rows); {
		case role == nil:
		case role.relation == nil:
			f.add(Tie{"SELECT " + id + " FROM " + at.from + " WHERE " + at.where + " AND " + id + " IS NOT NULL", role})
		case named.field.rowType() == role.AttributeOf:
			f.add(Tie{"SELECT v.id FROM " + at.from + ", " + role.AttributeOf.Table + " a, " + f.People.Table + " v WHERE " + at.where +
				" AND a.id = " + id + " AND " + role.relation.Join("v", "a"), role})
		}
	}
}

func (p *Policy) seated(seat *SeatType, where string) string {
	return "SELECT " + seat.Holder.In("s") + " FROM " + seat.Type.Table + " s WHERE " + where + " AND " + p.condition(seat.active, "s")
}

// ColleaguesSQL is a query for those who have an active seat at or beneath one of the tenants in the array $1.
func (p *Policy) ColleaguesSQL() string {
	var queries []string
	for _, seat := range p.Seats {
		queries = append(queries, p.seated(seat, seat.Type.Tenant.In("s")+" = ANY($1::uuid[])"))
	}
	return strings.Join(queries, " UNION ")
}

// takesTie reports whether e surely fails for a viewer who has no tie to the row.
func takesTie(e Expr) bool {
	switch e := e.(type) {
	case *junction:
		if e.any {
			return !slices.ContainsFunc(e.terms, func(term Expr) bool { return !takesTie(term) })
		}
		return slices.ContainsFunc(e.terms, takesTie)
	case related:
		return takesTie(e.where)
	case heldAt:
		return true
	case comparison:
		_, role := e.tie()
		return role != nil
	}
	return false
}

// ofRowAlone reports whether e looks at nothing but columns of the rows so far.
func ofRowAlone(e Expr) bool {
	alone := true
	walk(e, func(e Expr) {
		switch e := e.(type) {
		case *junction, negation:
		case comparison:
			_, left := e.left.(attribute)
			_, right := e.right.(attribute)
			alone = alone && !left && !right
		case isNull:
			_, ofViewer := e.value.(attribute)
			alone = alone && !ofViewer
		default:
			alone = false
		}
	})
	return alone
}

// GrantingRule is a read rule that lets someone in: the row's own, or one of a master's.
type GrantingRule struct {
	Type string `json:"type"`
	// Roles are those of the rule's that they hold.
	Roles []Role `json:"roles"`
	Text  string `json:"text"`
	File  string `json:"file"`
	Line  int    `json:"line"`
}

// Grant is a rule with the condition, on the row itself, under which it holds.
type Grant struct {
	Rule  *GrantingRule
	Holds Expr
}

// Grants lists the rules by which the viewer could read a row of t, and then its masters.
func (v *View) Grants(t *Type) []Grant {
	type key struct{ granting *Type }
	if known, ok := v.shape.known.Load(key{t}); ok {
		return known.([]Grant)
	}
	var grants []Grant
	for _, r := range v.shape.rules(t, Read) {
		rule := &GrantingRule{t.Name, v.shape.policy.names(r.roles.among(v.shape.roles)), r.Text, r.Position.File, r.Position.Line}
		grants = append(grants, Grant{rule, v.Covers(t, r)})
	}
	if t.Parent != nil {
		for _, g := range v.Grants(t.Parent.Target) {
			if _, known := g.Holds.(constant); !known {
				g.Holds = related{via: t.Parent, where: g.Holds}
			}
			grants = append(grants, g)
		}
	}
	v.shape.known.Store(key{t}, grants)
	return grants
}

// TypeOfViewer returns the type of the row that the viewer is: a program's, or else the people's.
func (p *Policy) TypeOfViewer(v *Viewer) *Type {
	if i := slices.IndexFunc(p.roles, func(r *RoleDefinition) bool { return r.Program && v.Holds(r.Name) }); i >= 0 {
		return p.roles[i].AttributeOf
	}
	return p.People
}
