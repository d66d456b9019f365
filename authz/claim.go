package authz

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// claim is a condition by names alone, so that those of two policies can be compared. Equal claims are one pointer.
type claim struct {
	kind claimKind
	// text is an atom's words, or the relation of a claim about some related row.
	text string
	// value is set for an atom that says which literal a column holds. Two such atoms exclude each other.
	value   string
	negated bool
	// ofViewer marks a claim that names no row, and so means the same under any relation.
	ofViewer bool
	terms    string
}

type claimKind int

const (
	atomClaim claimKind = iota
	allClaim
	anyClaim
	someClaim
)

// claims makes claims and keeps their terms.
type claims struct {
	known    map[claim]*claim
	termsOf  map[*claim][]*claim
	order    map[*claim]int
	readable map[*Type]*claim
	// settled holds the outcome of each step of a proof, by its facts and its goal. Nested relations ask the same many times.
	settled map[[2]*claim]bool
}

func newClaims() *claims {
	return &claims{map[claim]*claim{}, map[*claim][]*claim{}, map[*claim]int{}, map[*Type]*claim{}, map[[2]*claim]bool{}}
}

func (cs *claims) intern(c claim, terms ...*claim) *claim {
	for _, term := range terms {
		c.terms += strconv.Itoa(cs.order[term]) + " "
	}
	if cs.known[c] == nil {
		cs.known[c], cs.termsOf[&c], cs.order[&c] = &c, terms, len(cs.order)
	}
	return cs.known[c]
}

func (cs *claims) all(terms ...*claim) *claim   { return cs.join(allClaim, terms) }
func (cs *claims) anyOf(terms ...*claim) *claim { return cs.join(anyClaim, terms) }

func (cs *claims) join(kind claimKind, terms []*claim) *claim {
	var flat []*claim
	for _, term := range terms {
		switch {
		case term.kind == kind:
			flat = append(flat, cs.termsOf[term]...)
		case term.terms == "" && (term.kind == allClaim || term.kind == anyClaim):
			return term
		default:
			flat = append(flat, term)
		}
	}
	slices.SortFunc(flat, func(a, b *claim) int { return cs.order[a] - cs.order[b] })
	if flat = slices.Compact(flat); len(flat) == 1 {
		return flat[0]
	}
	return cs.intern(claim{kind: kind, ofViewer: !slices.ContainsFunc(flat, namesRow)}, flat...)
}

func namesRow(c *claim) bool { return !c.ofViewer }

// conjuncts lists what is so wherever c holds. What a related row's condition says of the viewer is so anywhere.
func (cs *claims) conjuncts(c *claim) (facts []*claim) {
	switch c.kind {
	case allClaim:
		for _, term := range cs.termsOf[c] {
			facts = append(facts, cs.conjuncts(term)...)
		}
		return facts
	case someClaim:
		return append(slices.DeleteFunc(cs.conjuncts(cs.termsOf[c][0]), namesRow), c)
	default:
		return []*claim{c}
	}
}

func (cs *claims) role(name Role, negated bool) *claim {
	if name == Anyone {
		return cs.join(either(negated, anyClaim, allClaim), nil)
	}
	return cs.intern(claim{text: string(name), negated: negated, ofViewer: true})
}

// translation turns one policy's conditions into claims.
type translation struct {
	*claims
	policy *Policy
	// unguarded leaves out the read rules of related rows, as the conditions of roles do.
	unguarded bool
	// only, if set, is the one role whose seats count.
	only *RoleDefinition
}

func (x translation) reads(t *Type) *claim {
	if x.readable[t] == nil {
		x.readable[t] = translation{claims: x.claims, policy: x.policy}.of(t.readable())
	}
	return x.readable[t]
}

func (x translation) of(e Expr) *claim { return x.signed(e, false) }

// signed pushes negation down to the atoms.
func (x translation) signed(e Expr, negated bool) *claim {
	all, some := either(negated, anyClaim, allClaim), either(negated, allClaim, anyClaim)
	atom := func(text string) *claim { return x.intern(claim{text: text, negated: negated}) }
	eachRole := func(roles roleSet, also func(Role) *claim) *claim {
		var terms []*claim
		for _, name := range x.policy.names(roles) {
			if x.only == nil || x.only.Name == name {
				terms = append(terms, x.join(all, []*claim{x.role(name, negated), also(name)}))
			}
		}
		return x.join(some, terms)
	}
	switch e := e.(type) {
	case constant:
		return x.join(either(bool(e), all, some), nil)
	case *junction:
		terms := make([]*claim, len(e.terms))
		for i, term := range e.terms {
			terms[i] = x.signed(term, negated)
		}
		return x.join(either(e.any, some, all), terms)
	case negation:
		return x.signed(e.term, !negated)
	case holds:
		return eachRole(e.roles, func(name Role) *claim { return x.role(name+either[Role](e.verified, " verified", ""), negated) })
	case heldAt:
		return eachRole(e.roles, func(name Role) *claim { return atom(string(name) + " at " + nameOf(e.place)) })
	case confined:
		return atom("confined to " + nameOf(e.tenant))
	case isNull:
		return x.equals(e.value, "null", negated)
	case comparison:
		return x.comparison(e, negated)
	case related:
		if !negated {
			return x.related(e)
		}
	}
	// Anything else equals only itself.
	w := writer{viewer: byName{x.policy}}
	w.expr(e, strings.Split("h g f e d c b a", " "))
	return atom(w.String())
}

func (x translation) comparison(c comparison, negated bool) *claim {
	left, isColumn := c.left.(column)
	if value, isLiteral := c.right.(literal); isColumn && isLiteral && c.op == "=" && (left.field.Enum != nil || left.field.Scalar == "Boolean") {
		return x.equals(left, string(value), negated)
	}
	atom := x.intern(claim{text: nameOf(c.left) + " " + c.op + " " + nameOf(c.right), negated: negated})
	if _, role := c.tie(); role != nil && !negated {
		return x.all(atom, x.role(role.Name, false))
	}
	return atom
}

// equals spells "not this value" as "one of the others" where a column has few, so that either way of writing it compares.
func (x translation) equals(o operand, value string, negated bool) *claim {
	c, _ := o.(column)
	if !negated || c.field == nil || c.field.Enum == nil && c.field.Scalar != "Boolean" {
		return x.intern(claim{text: nameOf(o), value: value, negated: negated})
	}
	values := either(c.field.Enum == nil, []string{"true", "false"}, nil)
	for _, name := range c.field.Enum {
		values = append(values, string(quoteText(name)))
	}
	var others []*claim
	for _, other := range append(values, either(c.field.Required, nil, []string{"null"})...) {
		if other != value {
			others = append(others, x.equals(o, other, false))
		}
	}
	return x.anyOf(others...)
}

// related adds what a View adds: the far row's read rule, and the mask of a list of links.
func (x translation) related(r related) *claim {
	far, near := x.of(r.where), x.all()
	if whole := (translation{claims: x.claims, policy: x.policy}); !x.unguarded {
		far = x.all(far, x.reads(r.via.Target))
		switch {
		case r.via.Kind == Linkers:
			far = x.all(far, whole.of(r.via.Inverse.unmasked()))
		case r.via.Kind == Links && r.up == 0:
			near = whole.of(r.via.unmasked())
		case r.via.Kind == Links:
			near = x.intern(claim{kind: someClaim, text: strings.Repeat("^", r.up)}, whole.of(r.via.unmasked()))
		}
	}
	return x.all(near, x.intern(claim{kind: someClaim, text: nameOf(column{r.via, r.up})}, far))
}

func nameOf(o operand) string {
	switch o := o.(type) {
	case column:
		return strings.Repeat("^", o.up) + o.field.String()
	case attribute:
		return "viewer." + o.role.Attribute
	}
	return string(o.(literal))
}

// byName writes the viewer without saying where a setting has them.
type byName struct{ *Policy }

func (byName) attribute(a attribute) string { return nameOf(a) }

func (b byName) about(e Expr, place string) string {
	switch e := e.(type) {
	case holds:
		return fmt.Sprint(b.roleList(e.roles), e.verified)
	case heldAt:
		return b.roleList(e.roles) + " at " + place
	}
	return "confined to " + place
}

// proofSteps bounds the search for one proof. One that is given up counts as none, so a change is reported rather than missed.
const proofSteps = 50_000

// proves reports whether the goal surely holds wherever all the facts do.
func (cs *claims) proves(facts []*claim, goal *claim) bool {
	return (&proof{cs, proofSteps}).follows(facts, goal)
}

type proof struct {
	*claims
	stepsLeft int
}

func (p *proof) follows(given []*claim, goal *claim) bool {
	var facts []*claim
	for _, fact := range given {
		for _, part := range p.conjuncts(fact) {
			if !slices.Contains(facts, part) {
				facts = append(facts, part)
			}
		}
	}
	key := [2]*claim{p.all(facts...), goal}
	if proved, known := p.settled[key]; known {
		return proved
	}
	p.stepsLeft--
	proved := p.stepsLeft >= 0 && p.search(facts, goal)
	if proved || p.stepsLeft >= 0 {
		p.settled[key] = proved
	}
	return proved
}

// search tries the goal as the facts stand, and then case by case.
func (p *proof) search(facts []*claim, goal *claim) bool {
	if contradict(facts) || p.shows(facts, goal) {
		return true
	}
	if goal.kind == allClaim {
		return !slices.ContainsFunc(p.termsOf[goal], func(term *claim) bool { return !p.follows(facts, term) })
	}
	// A choice that the other facts have settled already would only multiply the cases.
	i := slices.IndexFunc(facts, func(fact *claim) bool {
		return fact.kind == anyClaim && !slices.ContainsFunc(p.termsOf[fact], func(term *claim) bool { return p.shows(facts, term) })
	})
	return i >= 0 && !slices.ContainsFunc(p.termsOf[facts[i]], func(term *claim) bool {
		return !p.follows(slices.Concat(facts[:i], []*claim{term}, facts[i+1:]), goal)
	})
}

func (p *proof) shows(facts []*claim, goal *claim) bool {
	if slices.Contains(facts, goal) {
		return true
	}
	switch terms := p.termsOf[goal]; goal.kind {
	case allClaim:
		return !slices.ContainsFunc(terms, func(term *claim) bool { return !p.shows(facts, term) })
	case anyClaim:
		return slices.ContainsFunc(terms, func(term *claim) bool { return p.shows(facts, term) })
	case someClaim:
		return slices.ContainsFunc(facts, func(fact *claim) bool {
			return fact.kind == someClaim && fact.text == goal.text &&
				p.follows(append(slices.DeleteFunc(slices.Clone(facts), namesRow), p.termsOf[fact]...), terms[0])
		})
	default:
		return false
	}
}

func contradict(facts []*claim) bool {
	for i, a := range facts {
		if a.kind == anyClaim && a.terms == "" {
			return true
		}
		for _, b := range facts[:i] {
			same := a.kind == atomClaim && b.kind == atomClaim && a.text == b.text
			if same && (a.value == b.value && a.negated != b.negated || a.value != b.value && !a.negated && !b.negated) {
				return true
			}
		}
	}
	return false
}
