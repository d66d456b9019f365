package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hiregate/authz"
	"hiregate/store/internal/textindex"
)

// Listing is how a type's lists can be filtered and ordered. The GraphQL inputs are generated from it,
// so the schema cannot offer what the store does not do.
type Listing struct {
	Filters []Filter
	// Sorts are the fields to order by. The first is the default, and Descending is its direction.
	Sorts      []*authz.Field
	Descending bool
	// Searched are the fields of the full-text search, relations among them.
	Searched []*authz.Field

	searchTree []textindex.Field
}

// Filter is one field of a type's filter input.
type Filter struct {
	Name string
	// Through is the relation to follow to reach Field, if Field is another type's.
	Through *authz.Field
	// Field is nil for the search.
	Field *authz.Field
	Test  Test
}

// Test is what a filter asks of a field. Those that compare are their SQL operator.
type Test string

// The tests.
const (
	Equals  Test = "="
	Above   Test = ">"
	AtLeast Test = ">="
	AtMost  Test = "<="
	Below   Test = "<"
	AnyOf   Test = "any of"
	Unset   Test = "unset"
	Past    Test = "past"
	Matches Test = "matches"
	// Resembles is Equals for a text, but for case, accents, spaces and punctuation.
	Resembles Test = "resembles"
)

// ListingOf reads a type's @filter, @sortable, @searchable and @api directives.
func ListingOf(t *authz.Type) (*Listing, error) {
	api := t.Directive("api")
	first := t.Field(cmp.Or(api.Text("orderBy"), "createdAt"))
	if first == nil || !first.Directive("sortable").Present() {
		return nil, fmt.Errorf("%s: @api(orderBy:) must name a @sortable field", t.Name)
	}
	l := &Listing{Sorts: []*authz.Field{first}, Descending: api.Text("direction") != "ASC"}
	l.Filters = []Filter{{Name: "ids", Field: t.Field("id"), Test: AnyOf}}
	if t.Tenant == t.Field("id") {
		l.Filters = append(l.Filters, Filter{Name: strings.ToLower(t.Name) + "Id", Field: t.Tenant, Test: Equals})
	}
	for _, f := range t.Fields {
		sortable, searchable := f.Directive("sortable").Present(), f.Directive("searchable").Present()
		if sortable && (f.Kind != authz.Value || f.List) {
			return nil, fmt.Errorf("%s: only a single stored value can be sorted", f)
		}
		if sortable && f != first {
			l.Sorts = append(l.Sorts, f)
		}
		if searchable {
			l.Searched = append(l.Searched, f)
		}
		filters, err := filtersOf(f)
		if err != nil {
			return nil, err
		}
		l.Filters = append(l.Filters, filters...)
	}
	if len(l.Searched) > 0 {
		l.Filters = append(l.Filters, Filter{Name: "search", Test: Matches})
	}
	var err error
	if l.searchTree, err = textindex.Of(t); err != nil {
		return nil, err
	}
	return l, nil
}

func filtersOf(f *authz.Field) ([]Filter, error) {
	d := f.Directive("filter")
	var filters []Filter
	add := func(name string, test Test) { filters = append(filters, Filter{Name: name, Field: f, Test: test}) }
	switch {
	case d.Flag("loose") && (f.Scalar != "String" || f.List):
		return nil, fmt.Errorf("%s: @filter(loose:) needs a single text", f)
	case d.Flag("loose"):
		add(f.Name, Resembles)
	case d.Text("unset") != "":
		add(d.Text("unset"), Unset)
	case f.Kind == authz.ToOne && !f.IsAuthor(), f.Scalar == "Boolean":
		add(InputName(f), Equals)
	case f.Kind == authz.Links, f.Enum != nil:
		add(InputName(f), AnyOf)
	case !d.Present():
	case f.Kind != authz.Value || f.List:
		return nil, fmt.Errorf("%s: this kind of field cannot have a filter", f)
	case f.Scalar == "DateTime" || f.Scalar == "Date":
		stem := strings.TrimSuffix(f.Name, "At")
		add(stem+"After", Above)
		add(stem+"From", AtLeast)
		add(stem+"Before", Below)
	case f.Scalar == "Int" || f.Scalar == "Decimal":
		add(f.Name+"AtLeast", AtLeast)
		add(f.Name+"AtMost", AtMost)
	default:
		add(f.Name, Equals)
	}
	if name := d.Text("past"); name != "" {
		if f.Scalar != "DateTime" {
			return nil, fmt.Errorf("%s: @filter(past:) needs a DateTime", f)
		}
		add(name, Past)
	}
	for _, name := range d.List("through") {
		var far *authz.Field
		if f.Kind == authz.ToOne {
			far = f.Target.Field(name)
		}
		switch {
		case far != nil && far.Kind == authz.ToOne:
			filters = append(filters, Filter{Name: name + "Id", Through: f, Field: far, Test: Equals})
		case far != nil && far.Enum != nil:
			filters = append(filters, Filter{Name: f.Name + strings.ToUpper(name[:1]) + name[1:], Through: f, Field: far, Test: AnyOf})
		default:
			return nil, fmt.Errorf("%s: @filter(through:) must name to-one relations or enums of the field's target", f)
		}
	}
	return filters, nil
}

func (l *Listing) filter(name string) (Filter, bool) {
	i := slices.IndexFunc(l.Filters, func(f Filter) bool { return f.Name == name })
	if i < 0 {
		return Filter{}, false
	}
	return l.Filters[i], true
}

// SortName is a field's value in its type's enum of orders: appliedAt is APPLIED_AT.
func SortName(f *authz.Field) string { return strings.ToUpper(f.Column) }
