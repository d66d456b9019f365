package authz

import (
	"encoding/binary"
	"slices"
	"strconv"
	"sync"
)

// View is the policy as it applies to one viewer. Its conditions no longer mention roles: a rule that the
// viewer cannot meet is gone, and one that they always meet is Always.
type View struct {
	Viewer *Viewer
	shape  *shape
	// via is the relation by which the rows in question were reached, if that is known.
	via *Field
}

// shape is all that specializing depends on: which roles are held and which ids are set, but not the ids.
type shape struct {
	policy      *Policy
	roles       roleSet
	confined    bool
	memberships []Membership
	// unrestricted is set on a shape that only explains: see butForRestrictions.
	unrestricted bool
	// roleParts is the start of the setting.
	roleParts string
	// known memoizes by *Type (its read rule), *Field (its mask) and Expr.
	known sync.Map
}

// View specializes the policy to v.
func (p *Policy) View(v *Viewer) *View {
	roles, confined := p.rolesOf(v), v.Confinement != ""
	key := strconv.AppendBool(make([]byte, 0, 128), confined)
	for _, word := range roles {
		key = binary.BigEndian.AppendUint64(key, word)
	}
	for _, m := range v.Memberships {
		key = strconv.AppendBool(append(key, m.Role...), m.Verified)
	}
	s, ok := p.shapes.Get(string(key))
	if !ok {
		s = &shape{policy: p, roles: roles, confined: confined, roleParts: p.roleParts(roles, v.Memberships)}
		for _, m := range v.Memberships {
			s.memberships = append(s.memberships, Membership{Role: m.Role, Verified: m.Verified})
		}
		p.shapes.Add(string(key), s)
	}
	return &View{Viewer: v, shape: s}
}

// Rules lists the rules for op that name a role of the viewer's. A detail has none unless its master can be read.
// Where there are none, the operation is denied outright, which is not the same as matching no row.
func (v *View) Rules(t *Type, op Operation) []*Rule { return slices.Clone(v.shape.rules(t, op)) }

func (s *shape) rules(t *Type, op Operation) []*Rule {
	type key struct {
		*Type
		Operation
	}
	if known, ok := s.known.Load(key{t, op}); ok {
		return known.([]*Rule)
	}
	var rules []*Rule
	if t.Parent == nil || len(s.rules(t.Parent.Target, Read)) > 0 {
		rules = slices.DeleteFunc(t.RulesFor(op), func(r *Rule) bool { return s.bind(r.Who) == Never })
	}
	s.known.Store(key{t, op}, rules)
	return rules
}

// Readable holds for the rows of t that the viewer reads.
func (v *View) Readable(t *Type) Expr { return v.assumingOrigin(t, v.shape.readable(t)) }

// Unmasked holds for those readable rows on which the viewer sees f.
func (v *View) Unmasked(f *Field) Expr { return v.assumingOrigin(f.Owner, v.shape.unmasked(f)) }

// Showing holds for the rows that the viewer reads and on which they see f.
func (v *View) Showing(f *Field) Expr {
	type key struct{ *Field }
	return v.shape.memo(key{f}, func() Expr { return and(v.shape.readable(f.Owner), v.shape.unmasked(f)) })
}

// Covers holds for the rows of t that r grants to the viewer, whatever their state.
func (v *View) Covers(t *Type, r *Rule) Expr {
	return v.shape.memo(r, func() Expr { return v.shape.bind(and(t.Scope, r.Who, r.Rows)) })
}

// Default returns the id that a field takes from the viewer when a create leaves it out, and whether it takes one.
// The id is empty if the viewer lacks that attribute.
func (v *View) Default(f *Field) (id string, ofViewer bool) {
	name, ofViewer := f.viewerDefault()
	if ofViewer {
		id = attribute{v.shape.policy.attribute(name)}.of(v.Viewer)
	}
	return id, ofViewer
}

// Bind specializes one of the policy's own conditions, such as Rule.State or Type.Scope.
func (v *View) Bind(e Expr) Expr { return v.shape.memo(e, func() Expr { return v.shape.bind(e) }) }

func (s *shape) memo(key any, compute func() Expr) Expr {
	if e, ok := s.known.Load(key); ok {
		return e.(Expr)
	}
	// Verdicts are looked up by the expression itself, so two requests that get here at once must end with the same one.
	e, _ := s.known.LoadOrStore(key, compute())
	return e.(Expr)
}

func (s *shape) readable(t *Type) Expr {
	if s.unrestricted && t.Restriction != nil {
		return s.bind(t.unrestricted())
	}
	return s.memo(t, func() Expr { return s.bind(t.readable()) })
}

func (s *shape) unmasked(f *Field) Expr {
	if len(f.Masks) == 0 {
		return Always
	}
	return s.memo(f, func() Expr {
		if mask := s.bind(f.unmasked()); !implies(s.readable(f.Owner), mask) {
			return mask
		}
		return Always
	})
}

func (s *shape) bind(e Expr) Expr {
	switch e := e.(type) {
	case *junction:
		return e.mapped(s.bind)
	case negation:
		return not(s.bind(e.term))
	case comparison:
		if s.lacks(e.left) || s.lacks(e.right) {
			return Never
		}
	case isNull:
		if _, ok := e.value.(attribute); ok {
			return constant(s.lacks(e.value))
		}
	case holds:
		if e.verified {
			return constant(s.seats(e.roles, true) != "")
		}
		return constant(s.roles.meets(e.roles))
	case heldAt:
		if held := e.roles.among(s.roles); held != noRoles && e.place.field.rowType() != s.policy.Tenant {
			return seatedAt{e.place, held}
		}
		if seats := s.seats(e.roles, false); seats != "" {
			return memberAt{e.place, seats}
		}
		return Never
	case confined:
		if s.confined {
			return comparison{"=", e.tenant, viewerConfinement}
		}
		return Always
	case related:
		return s.bindRelation(e)
	}
	return e
}

func (s *shape) lacks(o operand) bool {
	a, ok := o.(attribute)
	return ok && a.role != nil && !s.roles.has(a.role.index)
}

func (s *shape) seats(roles roleSet, verifiedOnly bool) string {
	var seats []rune
	for i, m := range s.memberships {
		if s.policy.includes(roles, m.Role) && (m.Verified || !verifiedOnly) {
			seats = append(seats, rune(i))
		}
	}
	return string(seats)
}

// bindRelation adds what row security adds by itself in the database: the far row's own read rule,
// and for a link the mask of the field that holds it.
func (s *shape) bindRelation(r related) Expr {
	f := r.via
	r.where = and(s.bind(r.where), s.readable(f.Target))
	if f.Kind == Linkers {
		r.where = and(r.where, s.unmasked(f.Inverse))
	}
	switch stamp := f.Owner.Tenant; {
	case r.where == Never, r.where == Always && f.Kind == ToOne && f.Required:
		return r.where
	case f.Kind == Links:
		mask := s.unmasked(f)
		if _, known := mask.(constant); !known {
			mask = outer{r.up, mask}
		}
		return and(mask, r)
	case f == f.Owner.Parent && stamp != nil && stamp.CopiedFrom == f:
		return withStamp(r, stamp)
	}
	return r
}

// withStamp repeats on a detail's own stamp what is asked of its master's, so that an index can lead.
// A row that is returned asks its master all the same: a stamp that is wrong hides a detail, and never reveals one.
func withStamp(r related, stamp *Field) Expr {
	var ways []Expr
	for _, way := range alternatives(r.where) {
		var aids []Expr
		for _, term := range termsOf(way, false) {
			if m, ok := term.(memberAt); ok && m.tenant == (column{field: stamp.CopyOf}) {
				aids = append(aids, memberAt{column{stamp, r.up}, m.memberships})
			}
		}
		ways = append(ways, and(append(aids, related{r.via, r.up, way})...))
	}
	return or(ways...)
}
