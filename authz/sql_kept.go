package authz

import (
	"slices"
	"strings"
)

// textsKept bounds the cache of Policy.texts.
const textsKept = 500

// slot is an argument that a viewer fills. Viewers of one shape have the same slots, so they can share a statement's text.
type slot interface {
	valueFor(*Policy, *Viewer) string
}

func (a attribute) valueFor(_ *Policy, v *Viewer) string { return a.of(v) }

// placesSlot is the rows at which any of the roles is held.
type placesSlot struct{ roles roleSet }

func (s placesSlot) valueFor(p *Policy, v *Viewer) string { return p.placesOf(v, s.roles) }

// tenantsSlot is the tenants of some memberships, as memberAt names them: one id, or an array of several.
type tenantsSlot string

func (s tenantsSlot) valueFor(_ *Policy, v *Viewer) string {
	seats := []rune(s)
	if len(seats) == 1 {
		return v.Memberships[seats[0]].Tenant
	}
	ids := make([]string, len(seats))
	for i, seat := range seats {
		ids[i] = v.Memberships[seat].Tenant
	}
	return "{" + strings.Join(ids, ",") + "}"
}

// filledSlot is a slot, its place among the arguments and its placeholder.
type filledSlot struct {
	slot
	index       int
	placeholder string
}

type textKey struct {
	shape *shape
	via   *Field
	name  string
}

type keptText struct {
	parts []string
	slots []filledSlot
}

// Start is SQL for a statement of which some parts depend only on name and on the viewer's roles. It returns those parts,
// and calls write for them only if no viewer of the same shape has. A part that has an argument from Arg is not kept.
func (v *View) Start(name string, write func(*SQL) []string) (*SQL, []string) {
	texts, key := v.shape.policy.texts, textKey{v.shape, v.via, name}
	if kept, known := texts.Get(key); known {
		if q, filled := v.filling(kept.slots); filled {
			return q, kept.parts
		}
	}
	q := v.SQL()
	parts := write(q)
	if !q.particular && len(q.slots) == len(q.args) {
		texts.Add(key, &keptText{parts, slices.Clone(q.slots)})
	}
	return q, parts
}

// filling starts a statement that has the slots, unless the viewer lacks a value for one.
func (v *View) filling(slots []filledSlot) (*SQL, bool) {
	q := v.SQL()
	q.slots, q.args = slices.Clip(slots), slices.Grow(q.args, len(slots)+2)
	for _, s := range slots {
		value := s.valueFor(q.policy, v.Viewer)
		if value == "" {
			return nil, false
		}
		q.args = append(q.args, value)
	}
	return q, true
}
