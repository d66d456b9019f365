package codegen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	gqltemplates "github.com/99designs/gqlgen/codegen/templates"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"hiregate/authz"
	"hiregate/store"
)

// schema is what the templates see.
type schema struct {
	Policy *authz.Policy
	// Module and ModelPath are the import paths of the product and of its structs.
	Module, ModelPath string
	BuiltIns          []*ast.Source
	Types, Watched    []*storedType
	// Attributes are the roles that give a person one.
	Attributes []*authz.RoleDefinition
	// Enums are those that a stored field has.
	Enums      []*authz.Field
	Directives []string
}

type storedType struct {
	*authz.Type
	Listing *store.Listing
	// Shared are the fields that the type takes from the Node interface.
	Shared                   []*authz.Field
	Filters                  []inputField
	CreateInput, UpdateInput []inputField
	// NestedInput is what a detail takes when it is created with its master.
	NestedInput                   []inputField
	CanDelete                     bool
	BulkCreate, BulkMove, Receipt bool
	// Reason is the field that keeps a move's reason.
	Reason *authz.Field
}

// CreatesOnly reports whether only the type's new rows are announced.
func (t *storedType) CreatesOnly() bool { return t.Directive("watched").Flag("createsOnly") }

// WatchedBy names the relations that narrow the type's subscription.
func (t *storedType) WatchedBy() []string { return t.Directive("watched").List("by") }

type inputField struct{ Name, Type, Description string }

var helpers = template.FuncMap{
	"plural":     authz.Plural,
	"lower":      gqltemplates.LcFirst,
	"goName":     goName,
	"quote":      strconv.Quote,
	"sortName":   store.SortName,
	"shape":      shape,
	"structName": structName,
	"structType": structType,
	"condition":  conditionOf,
}

// shape names how a field is resolved, and is empty for a value that its struct holds.
func shape(f *authz.Field) string {
	switch {
	case f.Kind == authz.ToOne && f.Def != nil:
		return "one"
	case f.Kind == authz.File:
		return "file"
	case f.Kind == authz.Links:
		return "links"
	case f.Single:
		return "single"
	case f.Kind == authz.Referrers, f.Kind == authz.Linkers:
		return "page"
	case f.Directive("namedBy").Present():
		return "named"
	}
	return ""
}

func describe(policy *authz.Policy, sources []*ast.Source) (*schema, error) {
	if err := checkPeople(policy.People); err != nil {
		return nil, err
	}
	if err := checkSystemGrants(policy); err != nil {
		return nil, err
	}
	builtIns, err := authz.BuiltIns(sources...)
	if err != nil {
		return nil, err
	}
	doc, err := parser.ParseSchemas(slices.Concat(sources, builtIns)...)
	if err != nil {
		return nil, err
	}
	s := &schema{Policy: policy, BuiltIns: builtIns}
	s.Attributes = slices.DeleteFunc(policy.Roles(), func(r *authz.RoleDefinition) bool { return r.Attribute == "" || r.Program || r.Name == authz.User })
	for _, d := range doc.Directives {
		s.Directives = append(s.Directives, d.Name)
	}
	for _, t := range policy.Types {
		described, err := describeType(t)
		if err != nil {
			return nil, at(t.Def.Position, err)
		}
		if s.Types = append(s.Types, described); t.Watch != nil {
			s.Watched = append(s.Watched, described)
		}
		for _, f := range t.Fields {
			if f.Enum != nil && !slices.ContainsFunc(s.Enums, func(e *authz.Field) bool { return e.Scalar == f.Scalar }) {
				s.Enums = append(s.Enums, f)
			}
		}
	}
	return s, nil
}

func at(p *ast.Position, err error) error { return fmt.Errorf("%s:%d: %w", p.Src.Name, p.Line, err) }

// checkPeople asks for what signing up, signing in and erasure go by.
func checkPeople(t *authz.Type) error {
	name, email := t.Field("name"), t.Field("email")
	switch {
	case name == nil || name.Scalar != "String" || email == nil || !email.IsAddress() || !email.Required || !email.Directive("filter").Present():
		return at(t.Def.Position, fmt.Errorf("%s: an account needs the fields name: String! and email: String @required @valid(format: EMAIL) @filter", t.Name))
	case !email.Directive("erase").Present() || email.Directive("erase").Text("to") != "":
		return at(email.Def.Position, fmt.Errorf("%s: it needs a plain @erase, since an account is known to be erased by the address that this gives it", email))
	}
	return nil
}

// checkSystemGrants asks for what the engine's own work needs, which has no way around the rules.
func checkSystemGrants(policy *authz.Policy) error {
	system := policy.View(new(authz.Viewer).AsSystem())
	for _, t := range policy.Types {
		// PostgreSQL locks a row only for someone who could update it.
		written := slices.ContainsFunc([]authz.Operation{authz.Update, authz.Move, authz.Delete}, func(op authz.Operation) bool { return t.RulesFor(op) != nil })
		for _, need := range []struct {
			op   authz.Operation
			when bool
		}{
			{authz.Read, true},
			{authz.Create, t == policy.People},
			{authz.Update, written || t.Erasure != nil && t.Erasure.Fields != nil},
			{authz.Delete, t.Erasure != nil && t.Erasure.Delete},
		} {
			if need.when && len(system.Rules(t, need.op)) == 0 {
				return at(t.Def.Position, fmt.Errorf("%s: the server's own work needs %s on it; the usual grant is: "+
					"extend schema @rls(allow: [READ, CREATE, UPDATE, DELETE], roles: [SYSTEM])", t.Name, need.op))
			}
		}
	}
	return nil
}

func describeType(t *authz.Type) (*storedType, error) {
	listing, err := store.ListingOf(t)
	if err != nil {
		return nil, err
	}
	api := t.Directive("api")
	s := &storedType{
		Type: t, Listing: listing, CreateInput: inputFor(t, authz.Create), UpdateInput: inputFor(t, authz.Update),
		CanDelete: len(callersRules(t, authz.Delete)) > 0, BulkCreate: api.Flag("bulkCreate"), BulkMove: api.Flag("bulkMove"),
		Receipt: api.Flag("receipt"),
	}
	for _, f := range t.Fields {
		if f.Def != nil && t.Def.Fields.ForName(f.Name) == nil {
			s.Shared = append(s.Shared, f)
		}
	}
	if t.Parent != nil && t.Parent.Inverse != nil && t.Parent.Inverse.Nested {
		s.NestedInput = inputOf(t, authz.Create, func(f *authz.Field) bool { return f.Settable(authz.Create) && f != t.Parent && f.Kind != authz.File })
	}
	for _, f := range listing.Filters {
		s.Filters = append(s.Filters, describeFilter(listing, f))
	}
	for _, r := range t.RulesFor(authz.Move) {
		s.Reason = cmp.Or(s.Reason, r.Reason)
	}
	return s, nil
}

// callersRules leaves out what only SYSTEM may do, which needs no mutation.
func callersRules(t *authz.Type, op authz.Operation) []*authz.Rule {
	return slices.DeleteFunc(t.RulesFor(op), func(r *authz.Rule) bool { return slices.Equal(r.Roles, []authz.Role{authz.System}) })
}

func inputFor(t *authz.Type, op authz.Operation) []inputField {
	rules := callersRules(t, op)
	return inputOf(t, op, func(f *authz.Field) bool {
		return f.Nested && op == authz.Create && len(rules) > 0 || slices.ContainsFunc(rules, func(r *authz.Rule) bool { return r.Sets(op, f) })
	})
}

func inputOf(t *authz.Type, op authz.Operation, has func(*authz.Field) bool) (fields []inputField) {
	for _, f := range t.Fields {
		if !has(f) {
			continue
		}
		if f.Nested {
			fields = append(fields, inputField{f.Name, "[Nested" + f.Target.Name + "Input!]", "The " + authz.Plural(f.Target.Name) + " to create with it, at most 100."})
			continue
		}
		in := inputField{Name: store.InputName(f), Type: cmp.Or(f.Scalar, "ID"), Description: f.Def.Description + limitsText(f)}
		switch byDefault := f.Directive("default").Text("value"); {
		case f.List:
			in.Type = "[" + in.Type + "!]"
			in.Description += " Replaces the whole list, of at most 100."
		case op == authz.Create && byDefault != "":
			in.Description += " Default: `" + byDefault + "`."
		case op == authz.Create && f.Required:
			in.Type += "!"
		}
		fields = append(fields, in)
	}
	return fields
}

func limitsText(f *authz.Field) string {
	d := f.Directive("valid")
	text := map[string]string{"URL": " An http or https URL.", "CURRENCY": " An ISO 4217 code."}[d.Text("format")]
	switch {
	case d.Text("length") != "" && d.Text("format") != "CURRENCY":
		text += " At most " + d.Text("length") + " characters."
	case d.Text("min") != "" && d.Text("max") != "":
		text += " From " + d.Text("min") + " to " + d.Text("max") + "."
	case d.Text("min") != "":
		text += " At least " + d.Text("min") + "."
	}
	return text
}

func describeFilter(listing *store.Listing, f store.Filter) inputField {
	if f.Test == store.Matches {
		return inputField{f.Name, "String", "Rows where the viewer can see each of these words in `" + strings.Join(listing.SearchedPaths(), "`, `") +
			"`. Case, accents and endings do not matter. A word of three letters or more, or with a `*` after it, may be the start of one."}
	}
	subject, scalar := f.Field.Name, cmp.Or(f.Field.Scalar, "ID")
	if f.Through != nil {
		subject = f.Through.Name + "." + subject
	}
	verb := map[store.Test]string{
		store.Equals: "is this", store.Above: "is after this", store.Below: "is before this", store.AtLeast: "is at least this",
		store.AtMost: "is at most this", store.AnyOf: "is any of these", store.Unset: "is null (true), or is not (false)",
		store.Resembles: "is this, whatever its case, accents, spaces and punctuation",
		store.Past:      "has passed (true), or is still to come or null (false)",
	}[f.Test]
	switch {
	case f.Field.Kind == authz.Links:
		scalar, verb = "[ID!]", "has any of these"
	case f.Test == store.AnyOf:
		scalar = "[" + scalar + "!]"
	case f.Test == store.Unset, f.Test == store.Past:
		scalar = "Boolean"
	}
	return inputField{f.Name, scalar, fmt.Sprintf("Rows whose `%s` %s.", subject, verb)}
}
