package authz

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

func (c *compiler) compileRules() {
	var everywhere ast.DirectiveList
	for _, schema := range slices.Concat(c.doc.Schema, c.doc.SchemaExtension) {
		everywhere = append(everywhere, schema.Directives.ForNames("rls")...)
	}
	for _, use := range everywhere {
		for _, name := range (Directive{use}).List("except") {
			if c.policy.Type(name) == nil {
				c.failRule(Directive{use}, "schema", fmt.Errorf("there is no stored type %q", name))
			}
		}
	}
	// Masters come first, because a write to a detail asks for its master's update rules.
	for _, t := range c.mastersFirst() {
		c.compileState(t)
		for _, use := range everywhere {
			if d := (Directive{use}); !slices.Contains(d.List("except"), t.Name) {
				t.Rules = append(t.Rules, c.rule(t, d, t.Name, ast.LocationSchema)...)
			}
		}
		overall := t.RulesFor(Read)
		own := t.Def.Directives.ForNames("rls")
		if len(own) == 0 {
			c.fail(t.Def.Position, t.Name, "the type has no rule: grant at least one operation with @rls")
		}
		for _, use := range own {
			t.Rules = append(t.Rules, c.rule(t, Directive{use}, t.Name, ast.LocationObject)...)
		}
		if t.State != nil {
			for _, use := range t.State.Def.Directives.ForNames("move") {
				t.Rules = append(t.Rules, c.rule(t, Directive{use}, t.State.String(), ast.LocationObject)...)
			}
		}
		c.compileMasks(t, overall)
		t.Scope = scopeOf(t)
	}
}

func (c *compiler) compileState(t *Type) {
	for _, f := range t.Fields {
		d := f.Directive("move")
		if !d.Present() {
			continue
		}
		if t.State != nil || f.Enum == nil || !f.Def.Type.NonNull {
			c.failRule(d, f.String(), errors.New("moves stand on one non-null enum field of a type"))
			continue
		}
		t.State, f.ServerSet = f, true
	}
}

func (c *compiler) compileMasks(t *Type, overall []*Rule) {
	for _, f := range t.Fields {
		if f.Def == nil {
			continue
		}
		uses := f.Def.Directives.ForNames("rls")
		if d := f.Directive("maskedAs"); d.Present() {
			like := t.Field(d.Text("field"))
			if like == nil || !like.Directive("rls").Present() || len(uses) > 0 {
				c.failRule(d, f.String(), errors.New("it must name a field that has @rls, and stand on one that has none"))
				continue
			}
			uses = like.Def.Directives.ForNames("rls")
		}
		if len(uses) > 0 {
			f.Masks = slices.Clone(overall)
		}
		for _, use := range uses {
			f.Masks = append(f.Masks, c.rule(t, Directive{use}, f.String(), ast.LocationFieldDefinition)...)
		}
		switch nonNull := f.Def.Type.NonNull && !f.List; {
		case len(uses) > 0 && (f.Kind == Computed || f == t.Parent || f == t.Tenant):
			c.fail(f.Def.Position, f.String(), "a computed field, a master or a tenant cannot be masked")
		case nonNull && (len(uses) > 0 || f.Kind == ToOne && f != t.Parent):
			c.fail(f.Def.Position, f.String(), "the field can be hidden, so it must be nullable; use @required")
		}
	}
}

func scopeOf(t *Type) Expr {
	var scope Expr = Always
	if t.Tenant != nil {
		scope = confined{column{field: t.Tenant}}
	}
	if t.Parent != nil {
		scope = and(scope, or(readsAll(t.Parent.Target), related{via: t.Parent, where: Always}))
	}
	return scope
}

// readsAll holds for viewers who read every row of t within their confinement, so that no detail need ask.
func readsAll(t *Type) Expr {
	rules := slices.DeleteFunc(t.RulesFor(Read), func(r *Rule) bool { return r.Rows != Always })
	if t.Parent != nil {
		return and(granted(rules, false), readsAll(t.Parent.Target))
	}
	return granted(rules, false)
}

// rule compiles one directive for t. It returns no rule if it reported an error.
func (c *compiler) rule(t *Type, d Directive, subject string, location ast.DirectiveLocation) []*Rule {
	r := &Rule{At: d.Text("at"), Where: d.Text("where"), While: d.Text("while"), Text: d.String(), Position: positionOf(d.Position)}
	r.InWords = cmp.Or(d.Text("inWords"), "it is in another state")
	steps := []func() error{
		func() error { return r.readRoles(c.policy, d) },
		func() error { return r.readOperations(c.policy, t, d, location) },
		func() error { return r.readFields(t, d) },
		func() error { return c.compileConditions(r, t, d) },
	}
	for _, step := range steps {
		if err := step(); err != nil {
			c.failRule(d, subject, err)
			return nil
		}
	}
	// A detail's write needs its master's update, and its read does not, so each becomes a rule of its own.
	if t.Parent == nil || d.Name == "move" || d.Text("parent") == string(Read) {
		return []*Rule{r}
	}
	read, write := *r, *r
	read.Operations = slices.DeleteFunc(slices.Clone(r.Operations), func(op Operation) bool { return op != Read })
	write.Operations = slices.DeleteFunc(slices.Clone(r.Operations), func(op Operation) bool { return op == Read })
	if operators := c.policy.operators(); !r.roles.within(operators) {
		master := related{via: t.Parent, where: granted(t.Parent.Target.RulesFor(Update), true)}
		write.Rows = and(r.Rows, or(holdsAny(r.roles.among(operators)), master))
		write.needsMasterUpdate = true
	}
	return slices.DeleteFunc([]*Rule{&read, &write}, func(r *Rule) bool { return len(r.Operations) == 0 })
}

func (p *Policy) resolveAll(names []string) (all roleSet, _ error) {
	for _, name := range names {
		roles, known := p.resolve(name)
		if !known {
			return noRoles, fmt.Errorf("unknown role %s: declare it in the enum %s", name, granteeEnum)
		}
		all = all.with(roles)
	}
	return all, nil
}

func (r *Rule) readRoles(p *Policy, d Directive) (err error) {
	if r.roles, err = p.resolveAll(d.List("roles")); err != nil {
		return err
	}
	if r.roles == noRoles {
		return errors.New("it names no role")
	}
	r.Roles, r.Who = p.names(r.roles), holds{roles: r.roles}
	return nil
}

func (r *Rule) readOperations(p *Policy, t *Type, d Directive, location ast.DirectiveLocation) error {
	if d.Name == "move" {
		r.Operations, r.From, r.To = []Operation{Move}, d.List("from"), d.List("to")
		for _, state := range slices.Concat(r.From, r.To) {
			if !slices.Contains(t.State.Enum, state) {
				return fmt.Errorf("%s has no value %q", t.State.Scalar, state)
			}
		}
		return nil
	}
	for _, name := range d.List("allow") {
		op := Operation(name)
		if !slices.Contains([]Operation{Read, Create, Update, Delete, Explain, Erase}, op) {
			return fmt.Errorf("unknown operation %s", name)
		}
		if op != Read && location == ast.LocationFieldDefinition {
			return errors.New("a mask grants only READ; a write rule lists its fields instead")
		}
		r.Operations = append(r.Operations, op)
	}
	switch parent := d.Text("parent"); {
	case len(r.Operations) == 0:
		return errors.New("it grants no operation")
	case slices.Contains(r.Operations, Read) && (r.While != "" || d.List("fields") != nil):
		return errors.New("while and fields apply to writes: use where, or a mask")
	case slices.Contains(r.Operations, Explain) && (len(r.Operations) > 1 || r.Where+r.While != "" ||
		r.At != "" || !r.roles.within(p.operators().with(p.tenantRoles()))):
		return errors.New("EXPLAIN speaks of every row, so it stands alone, without a condition, and is for operators' roles, SYSTEM and roles at the tenant")
	case d.List("except") != nil && location != ast.LocationSchema:
		return errors.New("except applies to rules on the schema")
	case parent != "" && (t.Parent == nil || parent != string(Read) && parent != string(Update)):
		return errors.New("parent applies to a detail, and is READ or UPDATE")
	}
	return nil
}

func (r *Rule) readFields(t *Type, d Directive) error {
	if names := d.List("fields"); names != nil {
		r.Fields = []*Field{}
		for _, name := range names {
			f := t.Field(name)
			if f == nil || !slices.ContainsFunc(r.Operations, f.Settable) {
				return fmt.Errorf("%s has no field %q that such a write can set", t.Name, name)
			}
			r.Fields = append(r.Fields, f)
		}
	}
	if name := d.Text("reason"); name != "" {
		if r.Reason = t.Field(name); r.Reason == nil || r.Reason.Kind != Value || r.Reason.Required {
			return fmt.Errorf("%s has no optional field %q to keep the reason in", t.Name, name)
		}
	}
	if r.NeedsReason = d.Flag("needsReason"); r.NeedsReason && r.Reason == nil {
		return errors.New("needsReason needs a field to keep the reason in")
	}
	return nil
}

func (c *compiler) compileConditions(r *Rule, t *Type, d Directive) error {
	s := scope{rows: map[string]row{"record": {of: t}}, policy: c.policy}
	where, err := s.compile(r.Where)
	if err != nil {
		return err
	}
	if r.State, err = s.compile(r.While); err != nil {
		return err
	}
	if d.Name == "move" {
		states := make([]Expr, len(r.From))
		for i, state := range r.From {
			states[i] = t.InState(state)
		}
		r.State = and(or(states...), r.State)
	}
	// How far an explanation goes for a role at the tenant is the same on every type: see View.Explains.
	if slices.Contains(r.Operations, Explain) {
		r.Rows, r.wall, r.restricted, r.where = Always, Always, Always, Always
		return nil
	}
	wall, err := c.wall(r, t, s)
	if err != nil {
		return err
	}
	r.wall, r.restricted, r.where = wall, wall, where
	// Nobody has a seat at a row that does not exist yet.
	if t.Restriction != nil && (t != t.Restriction.Owner || !slices.Equal(r.Operations, []Operation{Create})) {
		r.restricted = t.Restriction.narrowed(t, wall)
	}
	r.Rows = and(where, r.restricted)
	return nil
}
