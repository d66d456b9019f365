package authz

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

const fileType = "File"

var scalars = []string{"ID", "String", "Int", "Boolean", "DateTime", "Date", "Decimal"}

func (c *compiler) declareFields(t *Type, node *ast.Definition) {
	if !slices.Contains(t.Def.Interfaces, nodeInterface) || node.Fields.ForName("id") == nil {
		c.fail(t.Def.Position, t.Name, "a stored type must implement %s, which gives it an id", nodeInterface)
	}
	shared := slices.DeleteFunc(slices.Clone(node.Fields), func(f *ast.FieldDefinition) bool {
		return t.Def.Fields.ForName(f.Name) != nil
	})
	for _, def := range slices.Concat(t.Def.Fields, shared) {
		f := &Field{Name: def.Name, Owner: t, Def: def, List: def.Type.Elem != nil}
		f.Required = def.Type.NonNull && !f.List || f.Directive("required").Present()
		f.ServerSet = f.Directive("serverSet").Present()
		f.Fixed = f.Directive("fixed").Present() || slices.Contains([]string{"id", "createdAt", "createdBy"}, f.Name)
		if err := c.classify(f); err != nil {
			c.fail(def.Position, f.String(), "%v", err)
		}
		c.add(f, def.Position)
	}
}

func (c *compiler) add(f *Field, at *ast.Position) {
	if f.Owner.byName[f.Name] != nil {
		c.fail(at, f.String(), "the field is declared twice")
	}
	f.Owner.Fields = append(f.Owner.Fields, f)
	f.Owner.byName[f.Name] = f
}

func (c *compiler) classify(f *Field) error {
	name := f.Def.Type.Name()
	def := c.doc.Definitions.ForName(name)
	switch target := c.policy.Type(name); {
	case f.Directive("computed").Present():
		f.Kind, f.Required = Computed, false
	case target != nil && f.List:
		f.Kind, f.Target = Links, target
		f.Link = &LinkTable{snake(f.Owner.Name) + "_" + snake(f.Name), snake(f.Owner.Name) + "_id", snake(name) + "_id"}
	case target != nil:
		f.Kind, f.Target, f.Column, f.Scalar = ToOne, target, snake(f.Name)+"_id", "ID"
	case name == fileType && !f.List:
		f.Kind, f.Column, f.Scalar = File, snake(f.Name)+"_id", "ID"
	case slices.Contains(scalars, name) && (!f.List || name == "String"):
		f.Column, f.Scalar = snake(f.Name), name
	case def != nil && def.Kind == ast.Enum && len(def.EnumValues) > 0 && !f.List:
		f.Column, f.Scalar = snake(f.Name), name
		for _, v := range def.EnumValues {
			f.Enum = append(f.Enum, v.Name)
		}
	default:
		return fmt.Errorf("a field of type %s cannot be stored; mark it @computed if it is not", f.Def.Type)
	}
	return nil
}

func (c *compiler) declareInverses(t *Type) {
	for _, f := range t.Fields {
		d := f.Directive("inverse")
		if !d.Present() {
			continue
		}
		if f.Target == nil {
			c.failRule(d, f.String(), errors.New("the field is not a relation"))
			continue
		}
		f.Inverse = &Field{Name: d.Text("name"), Owner: f.Target, Kind: Referrers, Target: t, Inverse: f}
		if f.Kind == Links {
			f.Inverse.Kind, f.Inverse.Link = Linkers, f.Link
		} else {
			f.Inverse.Single = d.Flag("single")
		}
		if f.Inverse.Nested = d.Flag("nested"); f.Inverse.Nested && t.Directive("controlledByParent").Text("field") != f.Name {
			c.failRule(d, f.String(), errors.New("nested stands on a detail's relation to its master"))
		}
		c.add(f.Inverse, d.Position)
	}
}

// relation returns the to-one relation that a directive's argument names. It can no longer be changed or left out.
func (c *compiler) relation(t *Type, d Directive, argument string) *Field {
	f := t.Field(d.Text(argument))
	if f == nil || f.Kind != ToOne {
		c.failRule(d, t.Name, fmt.Errorf("%s has no to-one relation %q", t.Name, d.Text(argument)))
		return nil
	}
	f.Fixed, f.Required = true, f.Required || !f.ServerSet
	return f
}

// orderMasters finds each type's master and tenant, masters first.
func (c *compiler) orderMasters() {
	for _, t := range c.policy.Types {
		if d := t.Directive("controlledByParent"); d.Present() {
			t.Parent = c.relation(t, d, "field")
		}
		if d := t.Directive("tenantScoped"); d.Text("by") == "id" && c.policy.Tenant == nil {
			c.policy.Tenant, t.Tenant = t, t.Field("id")
		} else if d.Present() {
			t.Tenant = c.relation(t, d, "by")
		}
	}
	for _, t := range c.policy.Types {
		if t.depth(len(c.policy.Types)) < 0 {
			c.failRule(t.Directive("controlledByParent"), t.Name, errors.New("the chain of masters forms a cycle"))
		}
		if t.Tenant != nil && t != c.policy.Tenant && t.Tenant.Target != c.policy.Tenant {
			c.failRule(t.Directive("tenantScoped"), t.Name, errors.New(`it must lead to the type that is scoped by "id"`))
		}
	}
	if len(c.errs) > 0 {
		return
	}
	for _, t := range c.mastersFirst() {
		if t.Tenant == nil && t.Parent != nil && t.Parent.Target.Tenant != nil {
			c.inheritStamp(t)
		}
	}
}

// depth counts the masters above t, and is negative if there are more than limit.
func (t *Type) depth(limit int) int {
	n := 0
	for ; t.Parent != nil; t = t.Parent.Target {
		if n++; n > limit {
			return -1
		}
	}
	return n
}

func (c *compiler) mastersFirst() []*Type {
	types := slices.Clone(c.policy.Types)
	slices.SortStableFunc(types, func(a, b *Type) int { return a.depth(len(types)) - b.depth(len(types)) })
	return types
}

// inheritStamp gives a detail its master's stamp, which lets an index find a tenant's details.
func (c *compiler) inheritStamp(t *Type) {
	master := t.Parent.Target
	if master == c.policy.Tenant {
		t.Tenant = t.Parent
		return
	}
	stamp := master.Tenant
	t.Tenant = &Field{
		Name: stamp.Name, Owner: t, Kind: ToOne, Column: stamp.Column, Scalar: "ID", Target: c.policy.Tenant,
		Required: stamp.Required, Fixed: true, ServerSet: true, CopiedFrom: t.Parent, CopyOf: stamp,
	}
	c.add(t.Tenant, t.Def.Position)
}

func (c *compiler) declareCopies(t *Type) {
	for _, f := range t.Fields {
		d := f.Directive("copied")
		if scoped := t.Directive("tenantScoped"); f == t.Tenant && scoped.Text("from") != "" {
			d = scoped
		}
		if !d.Present() {
			continue
		}
		if f.CopiedFrom = c.relation(t, d, "from"); f.CopiedFrom == nil {
			continue
		}
		source := f.CopiedFrom.Target
		if f.CopyOf = source.Field(f.Name); !f.copies(f.CopyOf) {
			c.failRule(d, t.Name, fmt.Errorf("%s has no relation, and no unmasked Boolean!, %q to copy", source.Name, f.Name))
		}
		f.Required, f.Fixed, f.ServerSet = true, true, true
	}
}

func (f *Field) copies(source *Field) bool {
	if source == nil || f.Kind == ToOne {
		return source != nil && source.Target == f.Target
	}
	return f.Scalar == "Boolean" && source.Scalar == "Boolean" && source.Def.Type.NonNull
}
