package authz

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// nodeInterface declares the fields that every stored type has.
const nodeInterface = "Node"

var accessDirectives = []string{"rls", "move", "tenantScoped", "controlledByParent", "maskedAs", "restrict", "seat", "personal", "erase"}

type compiler struct {
	doc    *ast.SchemaDocument
	policy *Policy
	// home is the file that declares the roles. Its types come first, and all of them are stored.
	home *ast.Source
	errs []error
}

// Compile reads the policy from a schema's files, to which it adds the BuiltIns. A type that implements Node is
// stored, and an extension that uses a directive of the policy's is part of its declaration. Each error names its file, line, type and rule.
func Compile(sources ...*ast.Source) (*Policy, error) {
	builtIns, err := BuiltIns(sources...)
	if err != nil {
		return nil, err
	}
	doc, err := parser.ParseSchemas(slices.Concat(sources, builtIns)...)
	if err != nil {
		return nil, err
	}
	grantee, node := doc.Definitions.ForName(granteeEnum), doc.Definitions.ForName(nodeInterface)
	if grantee == nil || grantee.Kind != ast.Enum {
		return nil, fmt.Errorf("the schema must declare its roles, as in: enum %s { ANYONE USER SYSTEM }", granteeEnum)
	}
	c := &compiler{doc: doc, home: grantee.Position.Src, policy: newPolicy()}

	// Each step may rely on those before it having found nothing wrong.
	steps := []func(){
		c.declareTypes,
		c.eachType(func(t *Type) { c.declareFields(t, node) }),
		c.eachType(c.declareInverses),
		c.orderMasters,
		c.eachType(c.declareCopies),
		c.declareRoles,
		c.policy.findViewerFields,
		c.eachType(c.checkDefaults),
		c.declareRestrictions,
		c.compileRules,
		c.barWrites,
		c.checkCycles,
		c.eachType(c.declareWatch),
		c.declareErasure,
		c.declareControlPlane,
	}
	for _, step := range steps {
		if step(); len(c.errs) > 0 {
			return nil, errors.Join(c.errs...)
		}
	}
	return c.policy, nil
}

func (c *compiler) eachType(step func(*Type)) func() {
	return func() {
		for _, t := range c.policy.Types {
			step(t)
		}
	}
}

func (c *compiler) fail(at *ast.Position, subject, format string, args ...any) {
	place, cause := positionOf(at).String()+": ", fmt.Sprintf(format, args...)
	// A rule on the schema fails alike for every type.
	if !slices.ContainsFunc(c.errs, func(err error) bool {
		return strings.HasPrefix(err.Error(), place) && strings.HasSuffix(err.Error(), cause)
	}) {
		c.errs = append(c.errs, fmt.Errorf("%s%s: %s", place, subject, cause))
	}
}

func (c *compiler) failRule(d Directive, subject string, err error) {
	c.fail(d.Position, subject, "%s: %v", d, err)
}

func (c *compiler) declareTypes() {
	atHome := func(def *ast.Definition) int { return either(def.Position.Src == c.home, 0, 1) }
	for _, def := range slices.SortedStableFunc(slices.Values(c.doc.Definitions), func(a, b *ast.Definition) int { return atHome(a) - atHome(b) }) {
		stored := def.Kind == ast.Object && (def.Position.Src == c.home || slices.Contains(def.Interfaces, nodeInterface))
		c.checkDefinition(def, stored)
		if stored {
			t := &Type{Name: def.Name, Table: snake(Plural(def.Name)), Def: def, byName: map[string]*Field{}}
			c.policy.Types = append(c.policy.Types, t)
			c.policy.byName[t.Name] = t
		}
	}
	for _, extension := range c.doc.Extensions {
		t := c.policy.Type(extension.Name)
		declares := t != nil && c.declares(extension)
		if c.checkDefinition(extension, declares); declares {
			t.Def.Directives, t.Def.Fields = append(t.Def.Directives, extension.Directives...), append(t.Def.Fields, extension.Fields...)
		}
	}
	for _, schema := range slices.Concat(c.doc.Schema, c.doc.SchemaExtension) {
		c.checkDirectives(schema.Directives, "schema", ast.LocationSchema, true)
	}
}

// declares tells an extension that adds rules or stored fields from one whose fields have resolvers of their own.
func (c *compiler) declares(extension *ast.Definition) bool {
	uses := slices.Clone(extension.Directives)
	for _, f := range extension.Fields {
		uses = append(uses, f.Directives...)
	}
	return slices.ContainsFunc(uses, func(use *ast.Directive) bool {
		d := c.doc.Directives.ForName(use.Name)
		return d != nil && d.Position.Src == c.doc.Directives.ForName("rls").Position.Src
	})
}

func (c *compiler) checkDefinition(def *ast.Definition, stored bool) {
	c.checkDirectives(def.Directives, def.Name, ast.LocationObject, stored)
	for _, f := range def.Fields {
		c.checkDirectives(f.Directives, def.Name+"."+f.Name, ast.LocationFieldDefinition, stored)
	}
}

func (c *compiler) checkDirectives(list ast.DirectiveList, subject string, location ast.DirectiveLocation, compiled bool) {
	for _, use := range list {
		d := Directive{use}
		if !compiled {
			if slices.Contains(accessDirectives, d.Name) {
				c.failRule(d, subject, fmt.Errorf("it would have no effect here: rules stand on types that implement %s", nodeInterface))
			}
		} else if d.Name != "deprecated" {
			if err := d.check(c.doc.Directives.ForName(d.Name), location); err != nil {
				c.failRule(d, subject, err)
			}
		}
	}
}

// checkCycles refuses read rules that need each other, which neither layer could evaluate.
func (c *compiler) checkCycles() {
	const visiting, done = 1, 2
	state := map[string]int{}
	var visit func(name string, rules []*Rule, extra []*Field, trail []string)
	follow := func(f *Field, trail []string) {
		target := f.Target
		visit(target.Name, target.RulesFor(Read), relationsIn(target.Scope), trail)
		if f.Kind == Linkers {
			f = f.Inverse
		}
		if f.Kind == Links {
			visit(f.Owner.Name, f.Owner.RulesFor(Read), relationsIn(f.Owner.Scope), trail)
			visit(f.String(), f.Masks, nil, trail)
		}
	}
	visit = func(name string, rules []*Rule, extra []*Field, trail []string) {
		if state[name] == visiting {
			start := slices.IndexFunc(trail, func(step string) bool { return strings.Contains(step, ": "+name+": ") })
			c.errs = append(c.errs, fmt.Errorf("read rules form a cycle:\n  %s", strings.Join(trail[max(start, 0):], "\n  ")))
		}
		if state[name] != 0 {
			return
		}
		state[name] = visiting
		for _, r := range rules {
			for _, f := range relationsIn(r.Rows) {
				follow(f, append(trail, fmt.Sprintf("%s: %s: %s", r.Position, name, r.Text)))
			}
		}
		for _, f := range extra {
			d := f.Owner.Directive("controlledByParent")
			follow(f, append(trail, fmt.Sprintf("%s: %s: %s", positionOf(d.Position), name, d)))
		}
		state[name] = done
	}
	for _, t := range c.policy.Types {
		visit(t.Name, t.RulesFor(Read), relationsIn(t.Scope), nil)
		for _, f := range t.Fields {
			if f.Kind == Links {
				visit(f.String(), f.Masks, nil, nil)
			}
		}
	}
}
