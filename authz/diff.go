package authz

import (
	"fmt"
	"slices"
	"strings"
)

// Diff is what changes between two versions of a policy.
type Diff struct {
	Before *Policy `json:"-"`
	After  *Policy `json:"-"`
	// Widens holds each grant of After that could not be proved to follow from Before's, and Narrows the reverse.
	// So a change is never missed, and one that only the data makes harmless is listed all the same.
	Widens  []*Change `json:"widens"`
	Narrows []*Change `json:"narrows"`

	claims *claims
}

// Change is one grant that is gained or lost.
type Change struct {
	// Subjects are types or roles. A rule on the schema can change many alike.
	Subjects []string `json:"subjects"`
	Words    string   `json:"words"`
	// Cause is the directive with its place, or the change elsewhere that this follows from.
	Cause string `json:"cause"`
}

// Compare works out the changes from the rules alone.
func Compare(before, after *Policy) *Diff {
	cs := newClaims()
	old, now := translation{claims: cs, policy: before}, translation{claims: cs, policy: after}
	return &Diff{before, after, surplusOf(now, old, gained), surplusOf(old, now, lost), cs}
}

// wording is how one direction of change is put.
type wording struct{ may, mayMore, field, unmasked, role, verified, unbarred string }

var (
	gained = wording{
		"%s may now %s.", "%s may %s in more cases.", "Whoever reads a row sees what is new: %s.",
		"Whoever reads a row now sees %s, without a mask.", "More viewers hold the role.", "More tenants count as verified.",
		"The role keeps fewer viewers from writing.",
	}
	lost = wording{
		"%s may no longer %s.", "%s may %s in fewer cases.", "Nobody sees what is gone: %s.",
		"Not everyone who reads a row still sees %s.", "Fewer viewers hold the role.", "Fewer tenants count as verified.",
		"The role keeps more viewers from writing.",
	}
)

// surplus finds what one policy grants and the other may not.
type surplus struct {
	*claims
	mine, theirs translation
	say          wording
	changes      []*Change
}

func surplusOf(mine, theirs translation, say wording) []*Change {
	s := &surplus{mine.claims, mine, theirs, say, []*Change{}}
	s.compareRoles()
	for _, t := range mine.policy.Types {
		other := theirs.policy.Type(t.Name)
		for _, op := range matrixOperations {
			for _, r := range t.RulesFor(op.Operation) {
				s.compareRule(t, other, op.Operation, r)
			}
		}
		if other != nil {
			s.compareFields(t, other)
		}
	}
	return s.changes
}

func (s *surplus) add(subject, cause, format string, args ...any) {
	words := fmt.Sprintf(format, args...)
	if i := slices.IndexFunc(s.changes, func(c *Change) bool { return c.Words == words && c.Cause == cause }); i >= 0 {
		s.changes[i].Subjects = append(s.changes[i].Subjects, subject)
	} else {
		s.changes = append(s.changes, &Change{[]string{subject}, words, cause})
	}
}

// compareRoles has nothing to go by in a schema of the first release, which declares none.
func (s *surplus) compareRoles() {
	if s.mine.policy.isReleased() || s.theirs.policy.isReleased() {
		return
	}
	for _, r := range s.mine.policy.roles {
		if other := s.theirs.policy.Role(r.Name); other != nil && !s.proves([]*claim{s.mine.holders(r)}, s.theirs.holders(other)) {
			s.add(string(r.Name), strings.Join(r.declared, " "), "%s", s.say.role)
		} else if other != nil && other.neverWrites.Present() && !s.proves([]*claim{s.theirs.holders(other)}, s.mine.holders(r)) {
			s.add(string(r.Name), strings.Join(r.declared, " "), "%s", s.say.unbarred)
		}
	}
	for _, seat := range s.mine.policy.Seats {
		i := slices.IndexFunc(s.theirs.policy.Seats, func(other *SeatType) bool { return other.Type.Name == seat.Type.Name })
		if i >= 0 && !s.proves([]*claim{s.mine.ofRow(seat.verified)}, s.theirs.ofRow(s.theirs.policy.Seats[i].verified)) {
			s.add(seat.Type.Name, seat.Type.Directive("seat").String(), "%s", s.say.verified)
		}
	}
}

func (x translation) ofRow(e Expr) *claim {
	x.unguarded = true
	return x.of(e)
}

// holders is the condition on which someone holds the role.
func (x translation) holders(r *RoleDefinition) *claim {
	var ways []*claim
	way := func(words string, e Expr) { ways = append(ways, x.all(x.intern(claim{text: words}), x.ofRow(e))) }
	for _, seat := range x.policy.Seats {
		for _, given := range seat.roles {
			if given.RoleDefinition == r {
				way(seat.Holder.String()+" at "+seat.At.String(), and(seat.active, given.where))
			}
		}
	}
	if r.where != nil {
		way(fmt.Sprint(r.Attribute, r.Operator), r.where)
	}
	return x.anyOf(ways...)
}

// kindsOf lists what a holder of the role can be: USER, or the role of a program. It is nil where that is not known.
func (p *Policy) kindsOf(name Role) (kinds []Role) {
	r := p.Role(name)
	switch {
	case r == nil || r.Program || r.Among != nil || r.Name == Anyone || r.Name == System:
		return nil
	case r.HeldAt == nil || p.isReleased():
		return []Role{User}
	}
	for _, seat := range p.Seats {
		if slices.ContainsFunc(seat.roles, func(given seatRole) bool { return given.RoleDefinition == r }) {
			kinds = append(kinds, p.names(p.rolesWhere(func(kind *RoleDefinition) bool {
				return kind.AttributeOf == seat.Holder.rowType() && (kind.Program || kind.Name == User)
			}))...)
		}
	}
	return kinds
}

// grantedTo lists what is so wherever r holds by the one role. A kind of holder that only one policy has is the role's change.
func (s *surplus) grantedTo(r *Rule, role *RoleDefinition) []*claim {
	var kinds, noProgram []*claim
	for _, kind := range s.mine.policy.kindsOf(role.Name) {
		if others := s.theirs.policy.kindsOf(role.Name); others == nil || slices.Contains(others, kind) {
			kinds = append(kinds, s.role(kind, false))
		}
	}
	if slices.Equal(kinds, []*claim{s.role(User, false)}) || role.Name == User || role.Name == System {
		for _, other := range s.theirs.policy.roles {
			if other.Program || other.Among != nil {
				noProgram = append(noProgram, s.role(other.Name, true))
			}
		}
	}
	alone := s.mine
	alone.only = role
	return []*claim{
		s.role(role.Name, false), either(kinds == nil, s.all(), s.anyOf(kinds...)), s.all(noProgram...),
		alone.of(r.wall), s.mine.of(and(r.Who, r.Rows, r.State)),
	}
}

// action is one thing that a rule lets someone do, and the rules of the other policy that let them do the same.
type action struct {
	verb, object string
	given        *claim
	rules        []*Rule
}

// actionsOf puts a write's fields after the write itself, since they are worth naming only where that stays.
func (s *surplus) actionsOf(t, other *Type, op Operation, r *Rule) (actions []action) {
	those := func(keep func(*Rule) bool) []*Rule {
		if other == nil {
			return nil
		}
		return slices.DeleteFunc(other.RulesFor(op), func(r *Rule) bool { return !keep(r) })
	}
	if op == Move {
		for _, from := range r.From {
			for _, to := range r.To {
				rules := those(func(r *Rule) bool { return slices.Contains(r.From, from) && slices.Contains(r.To, to) })
				actions = append(actions, action{"move rows", "from " + from + " to " + to, s.mine.of(t.InState(from)), rules})
			}
		}
		return actions
	}
	actions = []action{{strings.ToLower(string(op)), "rows", s.all(), those(func(*Rule) bool { return true })}}
	for _, f := range t.Fields {
		if r.Sets(op, f) && r.roles != systemOnly {
			rules := those(func(r *Rule) bool { return other.Field(f.Name) != nil && r.Sets(op, other.Field(f.Name)) })
			actions = append(actions, action{either(op == Create, "create rows with", "change"), f.Name, s.all(), rules})
		}
	}
	return actions
}

func (s *surplus) compareRule(t, other *Type, op Operation, r *Rule) {
	context, reach := []*claim{s.mine.of(t.Scope)}, s.all()
	switch {
	case other == nil:
	case op == Create || op == Read:
		reach = s.theirs.of(other.Scope)
	default:
		// The others find their row by reading it. As with fields, one that only this policy shows is the read rules' change.
		context = []*claim{s.mine.reads(t), s.theirs.reads(other)}
	}
	s.compareActions(t, r, s.actionsOf(t, other, op, r), context, reach)
}

// compareActions reports, by role, those actions that r allows where the context holds, and the other policy may not.
func (s *surplus) compareActions(t *Type, r *Rule, actions []action, context []*claim, reach *claim) {
	type finding struct{ format, what string }
	var findings []finding
	roles, goals := map[finding]roleSet{}, make([]*claim, len(actions))
	for i, a := range actions {
		// Each rule stays whole, so that one which has not changed is its own proof.
		ways := make([]*claim, len(a.rules))
		for j, rule := range a.rules {
			ways[j] = s.theirs.of(and(rule.Who, rule.Rows, rule.State))
		}
		goals[i] = s.all(reach, s.anyOf(ways...))
	}
	for _, name := range r.Roles {
		role := s.mine.policy.Role(name)
		facts, objects := s.grantedTo(r, role), map[finding][]string{}
		var kinds []finding
		for i, a := range actions {
			if s.proves(slices.Concat([]*claim{a.given}, facts, context), goals[i]) {
				continue
			}
			had := slices.ContainsFunc(a.rules, func(r *Rule) bool {
				return slices.ContainsFunc(r.Roles, func(held Role) bool {
					return held == name || held == Anyone || slices.Contains(s.theirs.policy.kindsOf(name), held)
				})
			})
			kind := finding{either(had, s.say.mayMore, s.say.may), a.verb}
			if objects[kind] = append(objects[kind], a.object); len(objects[kind]) == 1 {
				kinds = append(kinds, kind)
			}
			if a.object == "rows" {
				break
			}
		}
		for _, kind := range kinds {
			f := finding{kind.format, kind.what + " " + strings.Join(objects[kind], ", ")}
			if roles[f] == noRoles {
				findings = append(findings, f)
			}
			roles[f] = roles[f].with(role.set())
		}
	}
	for _, f := range findings {
		s.add(t.Name, s.cause(t, r, actions), f.format, s.mine.policy.groupRoles(roles[f]), f.what)
	}
}

// cause is the rule, unless the other policy has the same one under another @restrict, or a type that it looks at is read differently.
func (s *surplus) cause(t *Type, r *Rule, actions []action) string {
	kept := !slices.ContainsFunc(actions, func(a action) bool {
		return !slices.ContainsFunc(a.rules, func(other *Rule) bool { return other.Text == r.Text && slices.Equal(other.Roles, r.Roles) })
	})
	if kept {
		if other := s.theirs.policy.Type(t.Name); other != nil && restrictionOf(other) != restrictionOf(t) {
			return "It follows from the change between " + restrictionOf(t) + " and " + restrictionOf(other) + "."
		}
		for _, via := range relationsIn(and(t.Scope, r.Rows, r.State)) {
			if other := s.theirs.policy.Type(via.Target.Name); other == nil || s.theirs.reads(other) != s.mine.reads(via.Target) {
				return "It follows from the change in who reads " + Plural(via.Target.Name) + "."
			}
		}
	}
	return r.Position.String() + "  " + r.Text
}

func restrictionOf(t *Type) string {
	if t.Restriction == nil {
		return "no @restrict"
	}
	return t.Restriction.Owner.Name + "'s " + t.Restriction.Text
}

// compareFields speaks of rows that both policies let someone read. The others are the read rules' change.
func (s *surplus) compareFields(t, other *Type) {
	both := []*claim{s.mine.reads(t), s.theirs.reads(other)}
	var added, bared []*Field
	var rules []*Rule
	actions := map[string][]action{}
	for _, f := range t.Fields {
		counterpart := other.Field(f.Name)
		switch {
		case f.Def == nil, counterpart != nil && len(counterpart.Masks) == 0:
		case len(f.Masks) > 0:
			for _, r := range f.Masks {
				a := action{verb: "see", object: f.Name, given: s.all()}
				if counterpart != nil {
					a.rules = counterpart.Masks
				}
				if actions[r.Text] = append(actions[r.Text], a); len(actions[r.Text]) == 1 {
					rules = append(rules, r)
				}
			}
		case counterpart == nil:
			added = append(added, f)
		case !s.proves(both, s.theirs.of(counterpart.unmasked())):
			bared = append(bared, f)
		}
	}
	for _, r := range rules {
		s.compareActions(t, r, actions[r.Text], both, s.all())
	}
	if added != nil {
		s.add(t.Name, positionOf(added[0].Def.Position).String(), s.say.field, fieldNames(added))
	}
	if bared != nil {
		s.add(t.Name, positionOf(bared[0].Def.Position).String(), s.say.unmasked, fieldNames(bared))
	}
}
