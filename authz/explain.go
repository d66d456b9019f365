package authz

import (
	"fmt"
	"slices"
	"strings"
)

// Explain says what the viewer may do to a row of t, or without an id which rows they list.
// name is a person's address, or what to call a program. It decides nothing itself:
// gather runs the conditions that the gateway runs, and asks the database.
func (v *View) Explain(name string, t *Type, id string, gather func(Question) (*Evidence, error)) (*Explanation, error) {
	c, err := v.examine(t, id, gather)
	if err != nil {
		return nil, err
	}
	e := &Explanation{
		Email: name, TenantID: optional(v.Viewer.Confinement), Type: t.Name, ID: optional(id),
		StoredRows: c.Stored[Always], State: optional(c.state()), Warnings: append([]string{}, c.Warnings...),
		Operations: c.operations(Read, Create, Update, Delete, Move), Parents: []*ParentExplanation{}, Masks: c.masks(),
	}
	if v.Viewer.ProgramID != "" {
		e.Email, e.Program = "", &name
	}
	e.tenantField, e.verifies = v.shape.policy.TenantName(), v.shape.policy.verifies()
	e.fillReleasedFields()
	e.Summary = c.summary(e)
	e.warnOfDisagreement(t, e.Operations)
	for t.Parent != nil && (id == "" || c.ParentID != "") {
		via := t.Parent
		t, id = via.Target, c.ParentID
		if c, err = v.examine(t, id, gather); err != nil {
			return nil, err
		}
		parent := &ParentExplanation{Field: via.String(), Type: t.Name, ID: optional(id), Operations: c.operations(Read, Update)}
		e.Parents, e.Warnings = append(e.Parents, parent), append(e.Warnings, c.Warnings...)
		e.warnOfDisagreement(t, parent.Operations)
	}
	return e, nil
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (e *Explanation) warnOfDisagreement(t *Type, operations []*OperationExplanation) {
	for _, o := range operations {
		// A move is judged by the policy for updates, which has been reported already.
		if !o.LayersAgree && o.Operation != Move {
			e.Warnings = append(e.Warnings, fmt.Sprintf("The layers disagree on %s of %s: %s. Run \"hiregate doctor\".", o.Operation, t.Name, o.layers()))
		}
	}
}

// examination is the evidence on one row or one list, and the conditions that it is keyed by.
type examination struct {
	*Evidence
	view   *View
	t      *Type
	list   bool
	probes map[*Rule]probe
	// visible holds, for each masked field, where it shows on a readable row.
	visible            map[*Field]Expr
	confinement, scope Expr
}

// probe is a rule's conditions, specialized. Only covers and state decide; the others name the cause.
type probe struct{ covers, state, wall, where, restricted, unrestricted Expr }

func (v *View) examine(t *Type, id string, gather func(Question) (*Evidence, error)) (*examination, error) {
	c := &examination{view: v, t: t, list: id == "", probes: map[*Rule]probe{}, visible: map[*Field]Expr{}, confinement: Always, scope: v.Bind(t.Scope)}
	if t.Tenant != nil {
		c.confinement = v.shape.bind(confined{column{field: t.Tenant}})
	}
	q := Question{Type: t, ID: id, Stored: []Expr{v.Readable(t)}}
	ask := func(r *Rule, covers Expr) []Expr {
		if c.probes[r] = (probe{covers: covers}); c.list || v.Bind(r.Who) == Never {
			return []Expr{covers}
		}
		p := probe{covers, v.Bind(r.State), v.Bind(r.wall), v.Bind(r.where), v.Bind(r.restricted), v.butForRestrictions(t, r)}
		c.probes[r] = p
		return []Expr{p.covers, p.state, p.wall, p.where, p.restricted, p.unrestricted, c.confinement, c.scope}
	}
	for _, r := range t.Rules {
		if !c.list || slices.Contains(r.Operations, Read) {
			conditions := ask(r, v.Covers(t, r))
			if q.Stored = append(q.Stored, conditions...); !c.list && slices.Contains(r.Operations, Create) {
				q.Fresh = append(q.Fresh, conditions...)
			}
		}
	}
	for _, group := range t.maskGroups() {
		f := group[0]
		c.visible[f] = and(v.Readable(t), v.Unmasked(f))
		q.Stored = append(q.Stored, c.visible[f])
		for _, r := range f.Masks {
			if _, known := c.probes[r]; !known {
				q.Stored = append(q.Stored, ask(r, and(v.Readable(t), v.shape.bind(and(r.Who, r.Rows))))...)
			}
		}
	}
	if t.State != nil && !c.list {
		for _, state := range t.State.Enum {
			q.Stored = append(q.Stored, t.InState(state))
		}
	}
	var err error
	c.Evidence, err = gather(q)
	return c, err
}

// maskGroups gathers the masked fields by the directives that mask them.
func (t *Type) maskGroups() [][]*Field {
	var groups [][]*Field
	for _, f := range t.Fields {
		i := slices.IndexFunc(groups, func(group []*Field) bool {
			return slices.EqualFunc(group[0].Masks, f.Masks, func(a, b *Rule) bool { return a.Text == b.Text })
		})
		if i >= 0 {
			groups[i] = append(groups[i], f)
		} else if len(f.Masks) > 0 {
			groups = append(groups, []*Field{f})
		}
	}
	return groups
}

func (c *examination) state() string {
	if c.t.State != nil {
		for _, state := range c.t.State.Enum {
			if c.Stored[c.t.InState(state)] > 0 {
				return state
			}
		}
	}
	return ""
}

func (c *examination) readable() int { return c.Stored[c.view.Readable(c.t)] }

func (c *examination) rows(n int) *int {
	if c.list {
		return &n
	}
	return nil
}

func (c *examination) operations(ops ...Operation) []*OperationExplanation {
	all := []*OperationExplanation{}
	for _, op := range ops {
		switch {
		case !c.list && c.Stored[Always] == 0, c.list && op != Read:
		case op == Read:
			all = append(all, c.read())
		case op != Move:
			all = append(all, c.write(op, "", c.t.RulesFor(op)))
		case c.t.State != nil:
			for _, to := range c.t.State.Enum {
				rules := slices.DeleteFunc(c.t.RulesFor(Move), func(r *Rule) bool {
					return !slices.Contains(r.From, c.state()) || !slices.Contains(r.To, to)
				})
				if len(rules) > 0 {
					all = append(all, c.write(Move, to, rules))
				}
			}
		}
	}
	return all
}

func (c *examination) read() *OperationExplanation {
	gateway, database := c.readable(), c.Database[Read]
	o := &OperationExplanation{
		Operation: Read, Allowed: gateway > 0 && database > 0, LayersAgree: c.SameRows, Rules: c.rules(c.t.RulesFor(Read), Read),
		Gateway:  LayerVerdict{Allowed: gateway > 0, Rows: c.rows(gateway)},
		Database: LayerVerdict{Allowed: database > 0, Rows: c.rows(database)},
	}
	if gateway == database && !c.SameRows {
		o.Database.Note = new("as many rows, but not the same ones")
	}
	return o
}

func (c *examination) write(op Operation, to string, rules []*Rule) *OperationExplanation {
	o := &OperationExplanation{Operation: op, To: optional(to), Rules: c.rules(rules, op)}
	o.Gateway.Allowed = slices.ContainsFunc(o.Rules, func(r *RuleExplanation) bool { return r.Held })
	o.Database.Allowed = c.Database[op] > 0
	expected := o.Gateway.Allowed
	if op == Update || op == Move {
		o.Database.Allowed = c.Database[Update] > 0
		expected = c.readable() > 0 && slices.ContainsFunc(slices.Concat(c.t.RulesFor(Update), c.t.RulesFor(Move)), func(r *Rule) bool {
			return c.Stored[c.probes[r].covers] > 0
		})
		if expected && o.Database.Allowed && !o.Gateway.Allowed {
			o.Database.Note = new("it admits whoever may make any update or move, and leaves the rest to the gateway")
		}
	}
	if o.Gateway.Allowed && (op == Delete || op == Move) {
		o.Veto = optional(c.Vetoes[to])
	}
	o.LayersAgree, o.Allowed = o.Database.Allowed == expected, o.Gateway.Allowed && o.Database.Allowed && o.Veto == nil
	return o
}

func (c *examination) rules(rules []*Rule, op Operation) []*RuleExplanation {
	counts := c.Stored
	if op == Create {
		counts = c.Fresh
	}
	explained := make([]*RuleExplanation, len(rules))
	for i, r := range rules {
		outcome := c.outcome(r, op, counts)
		explained[i] = &RuleExplanation{
			Text: r.Text, File: r.Position.File, Line: r.Position.Line,
			Held: outcome == Held, Outcome: outcome, Reason: strings.Replace(reasons[outcome], "TENANT", c.view.shape.policy.TenantName(), 1), Rows: c.rows(counts[c.probes[r].covers]),
		}
		if outcome == Restricted {
			explained[i].Reason = r.whyRestricted(c.t)
		}
		if outcome == NoRole && c.view.shape.roles.meets(r.roles) {
			explained[i].Outcome, explained[i].Reason = ConditionFailed, "another of their roles never writes this type"
		}
	}
	return explained
}

func (c *examination) outcome(r *Rule, op Operation, counts map[Expr]int) RuleOutcome {
	p := c.probes[r]
	switch covers := counts[p.covers] > 0; {
	case c.view.Bind(r.Who) == Never:
		return NoRole
	case c.list && covers:
		return Held
	case c.list:
		return NoRows
	case covers && op != Read && op != Create && c.readable() == 0:
		return RowHidden
	case covers && counts[p.state] == 0:
		return WrongState
	case covers:
		return Held
	case counts[c.confinement] == 0:
		return Confined
	case counts[c.scope] == 0:
		return ParentHidden
	case counts[p.unrestricted] > 0 && (counts[p.wall] == 0 || counts[p.where] == 0):
		return Restricted
	case counts[p.wall] == 0:
		return RoleElsewhere
	case counts[p.restricted] == 0:
		return Restricted
	case counts[p.where] == 0:
		return ConditionFailed
	default:
		return ParentReadOnly
	}
}

func (c *examination) masks() []*MaskExplanation {
	masks := []*MaskExplanation{}
	if c.readable() == 0 {
		return masks
	}
	for _, group := range c.t.maskGroups() {
		shown := c.Stored[c.visible[group[0]]]
		m := &MaskExplanation{Visible: shown > 0, Rows: c.rows(shown), Rules: c.rules(group[0].Masks, Read)}
		for _, f := range group {
			m.Fields = append(m.Fields, f.Name)
		}
		masks = append(masks, m)
	}
	return masks
}

func (c *examination) summary(e *Explanation) string {
	who, many := e.who(), Plural(c.t.Name)
	switch {
	case !c.list && e.StoredRows == 0:
		return fmt.Sprintf("There is no %s with this id, for anyone.", c.t.Name)
	case len(c.view.Rules(c.t, Read)) == 0:
		return fmt.Sprintf("%s has no role that reads %s, so asking for them is an error.", who, many)
	case c.list && !c.SameRows:
		return fmt.Sprintf("%s reads at most %d of %d %s.", who, min(c.readable(), c.Database[Read]), e.StoredRows, many)
	case c.list:
		return fmt.Sprintf("%s reads %d of %d %s.", who, c.readable(), e.StoredRows, many)
	case e.Operations[0].Allowed:
		return fmt.Sprintf("%s can read this %s.", who, c.t.Name)
	default:
		return fmt.Sprintf("%s cannot read this %s.", who, c.t.Name)
	}
}
