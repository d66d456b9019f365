package codegen

import (
	"strings"

	gqltemplates "github.com/99designs/gqlgen/codegen/templates"

	"hiregate/authz"
	"hiregate/store"
)

// goName is gqlgen's spelling of a name, with ids as Go writes them.
func goName(name string) string {
	if stem, plural := strings.CutSuffix(name, "Ids"); plural || name == "ids" {
		return strings.TrimSuffix(gqltemplates.ToGo(stem), "Ids") + "IDs"
	}
	return gqltemplates.ToGo(name)
}

// structName is the name of the field in its type's struct, and is empty if the struct does not hold it. A computed
// scalar with nothing to compute it from is held, so that a hook can set it for the reply to its write.
func structName(f *authz.Field) string {
	switch {
	case f.IsAuthor(), f.Name == "id", f.Name == "createdAt", f.Name == "updatedAt":
		return "" // store.Row has it.
	case f.Column != "", f.Kind == authz.Links:
		return goName(store.InputName(f))
	case f.Kind == authz.Computed && f.Directive("computed").List("from") == nil && scalarTypes[f.Def.Type.Name()] != "" &&
		(!f.List || f.Def.Type.Name() == "String"):
		return goName(f.Name)
	}
	return ""
}

var scalarTypes = map[string]string{
	"ID": "string", "String": "string", "Int": "int", "Boolean": "bool", "DateTime": "time.Time", "Date": "store.Date", "Decimal": "store.Decimal",
}

func valueType(f *authz.Field) string {
	switch {
	case f.Enum != nil:
		return f.Scalar
	case f.Kind == authz.Computed:
		return scalarTypes[f.Def.Type.Name()]
	case f.Kind == authz.Links:
		return "string"
	}
	return scalarTypes[f.Scalar]
}

// structType is a pointer where a reader can find the field null or masked.
func structType(f *authz.Field) string {
	switch {
	case f.List:
		return "[]string"
	case !f.Required || len(f.Masks) > 0:
		return "*" + valueType(f)
	}
	return valueType(f)
}

// condition is a filter as a method.
type condition struct{ Name, Parameter, Argument string }

func conditionOf(f store.Filter) condition {
	switch f.Test {
	case store.Matches:
		return condition{goName(f.Name), "string", "value"}
	case store.Unset, store.Past:
		return condition{goName(f.Name), "bool", "value"}
	case store.AnyOf:
		return condition{goName(f.Name), "..." + valueType(f.Field), "value..."}
	}
	return condition{goName(f.Name), valueType(f.Field), "value"}
}
