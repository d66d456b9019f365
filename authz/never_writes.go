package authz

import (
	"errors"
	"fmt"
	"slices"
)

// barWrites applies @neverWrites. It becomes part of whom each write rule is for, so both layers, `access` and
// explanations follow without knowing of it.
func (c *compiler) barWrites() {
	p := c.policy
	for _, r := range p.roles {
		if d := r.neverWrites; d.Present() && r.HeldAt != nil {
			c.failRule(d, granteeEnum+"."+string(r.Name), errors.New("a seat's role drops out of a request that is confined elsewhere, so it cannot take anything away"))
		}
		for _, name := range r.neverWrites.List("types") {
			if p.Type(name) == nil {
				c.failRule(r.neverWrites, granteeEnum+"."+string(r.Name), fmt.Errorf("there is no stored type %q", name))
			}
		}
	}
	for _, t := range p.Types {
		barred := p.rolesWhere(func(r *RoleDefinition) bool { return p.bars(r, t) })
		var rules []*Rule
		for _, r := range t.Rules {
			rules = append(rules, r.barring(barred.among(p.heldBeside(r.roles)))...)
		}
		t.Rules = rules
	}
}

func (p *Policy) bars(r *RoleDefinition, t *Type) bool {
	d := r.neverWrites
	letsIn := p.IsViewer(t) || slices.ContainsFunc(p.Seats, func(seat *SeatType) bool { return seat.Type == t })
	return r.onlyReads() || slices.Contains(d.List("types"), t.Name) || d.Flag("seats") && letsIn
}

func (r *RoleDefinition) onlyReads() bool {
	return r.neverWrites.Present() && r.neverWrites.List("types") == nil && !r.neverWrites.Flag("seats")
}

// heldBeside returns the roles that a holder of any of the given ones can have too. A person is never a program, and
// SYSTEM is neither, so most rules need not ask.
func (p *Policy) heldBeside(roles roleSet) (beside roleSet) {
	ofPrograms := p.rolesWhere(func(r *RoleDefinition) bool { return r.Program || r.Among != nil })
	ofPeople := p.rolesWhere(func(r *RoleDefinition) bool { return r.HeldAt == nil }).without(ofPrograms).without(systemOnly)
	for _, seat := range p.Seats {
		for _, r := range seat.roles {
			if seat.Holder.rowType() == p.People {
				ofPeople = ofPeople.with(r.set())
			} else {
				ofPrograms = ofPrograms.with(r.set())
			}
		}
	}
	for _, kind := range []roleSet{ofPeople, ofPrograms.with(onlyRole(anyoneIndex))} {
		if kind.meets(roles) {
			beside = beside.with(kind)
		}
	}
	return beside
}

// barring returns the rule as one for its reads, and one for its writes that is not for holders of the roles.
func (r *Rule) barring(roles roleSet) []*Rule {
	writes := func(op Operation) bool { return op != Read && op != Explain }
	if roles == noRoles || !slices.ContainsFunc(r.Operations, writes) {
		return []*Rule{r}
	}
	read, write := *r, *r
	read.Operations = slices.DeleteFunc(slices.Clone(r.Operations), writes)
	write.Operations = slices.DeleteFunc(slices.Clone(r.Operations), func(op Operation) bool { return !writes(op) })
	write.Who = and(r.Who, not(holds{roles: roles}))
	return slices.DeleteFunc([]*Rule{&read, &write}, func(r *Rule) bool { return len(r.Operations) == 0 })
}

// OnlyReads reports whether the viewer has a role that takes every write away.
func (v *View) OnlyReads() bool {
	return v.shape.roles.meets(v.shape.policy.rolesWhere((*RoleDefinition).onlyReads))
}
