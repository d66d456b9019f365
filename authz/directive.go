package authz

import (
	"fmt"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// Directive reads the arguments of one use of a directive. Its zero value is a directive that is absent.
type Directive struct{ *ast.Directive }

// Directive returns the field's first directive of that name.
func (f *Field) Directive(name string) Directive {
	if f.Def == nil {
		return Directive{}
	}
	return Directive{f.Def.Directives.ForName(name)}
}

// Directive returns the type's first directive of that name.
func (t *Type) Directive(name string) Directive { return Directive{t.Def.Directives.ForName(name)} }

// Present reports whether the directive was used.
func (d Directive) Present() bool { return d.Directive != nil }

func (d Directive) value(name string) *ast.Value {
	if d.Present() {
		if arg := d.Arguments.ForName(name); arg != nil {
			return arg.Value
		}
	}
	return nil
}

// Text returns an argument as it was written, without quotes, or "" if it was left out.
func (d Directive) Text(name string) string {
	if v := d.value(name); v != nil {
		return strings.TrimSpace(v.Raw)
	}
	return ""
}

// Flag returns a boolean argument.
func (d Directive) Flag(name string) bool { return d.Text(name) == "true" }

// List returns a list argument. It is nil only if the argument was left out.
func (d Directive) List(name string) []string {
	v := d.value(name)
	if v == nil {
		return nil
	}
	if v.Kind != ast.ListValue {
		return []string{v.Raw}
	}
	list := make([]string, len(v.Children))
	for i, child := range v.Children {
		list[i] = child.Value.Raw
	}
	return list
}

// String prints the directive on one line.
func (d Directive) String() string {
	args := make([]string, len(d.Arguments))
	for i, arg := range d.Arguments {
		text := strings.ReplaceAll(arg.Value.String(), `\n`, " ")
		if arg.Value.Kind == ast.ListValue {
			text = strings.ReplaceAll(text, ",", ", ")
		}
		args[i] = arg.Name + ": " + strings.Join(strings.Fields(text), " ")
	}
	return "@" + d.Name + "(" + strings.Join(args, ", ") + ")"
}

// check compares a use with its declaration, so that a misspelt condition cannot become no condition.
func (d Directive) check(declared *ast.DirectiveDefinition, location ast.DirectiveLocation) error {
	if declared == nil {
		return fmt.Errorf("unknown directive @%s", d.Name)
	}
	allowed := false
	for _, l := range declared.Locations {
		allowed = allowed || l == location
	}
	if !allowed {
		return fmt.Errorf("@%s cannot stand here", d.Name)
	}
	for _, arg := range d.Arguments {
		want := declared.Arguments.ForName(arg.Name)
		switch {
		case want == nil:
			return fmt.Errorf("unknown argument %q", arg.Name)
		case d.Arguments.ForName(arg.Name) != arg:
			return fmt.Errorf("the argument %q is given twice", arg.Name)
		case arg.Value.Kind == ast.NullValue, want.Type.Elem == nil && d.Text(arg.Name) == "":
			return fmt.Errorf("the argument %q is empty", arg.Name)
		}
	}
	for _, want := range declared.Arguments {
		if want.Type.NonNull && d.value(want.Name) == nil {
			return fmt.Errorf("the argument %q is missing", want.Name)
		}
	}
	return nil
}
