// Package plan keeps what follows from an operation's text alone, for all the requests that send it.
// Looking ahead and gqlgen's executor both take their fields from it.
package plan

import (
	"math"
	"slices"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
)

// extension is where Of and the generated executor find a request's plan.
const extension = "plan"

// Plan is safe for concurrent use. It holds nothing of any viewer's, and no variable.
type Plan struct {
	// conditional is set if variables may choose among the fields, which are then kept for one request only.
	conditional bool
	columns     *columns

	mu     sync.RWMutex
	fields map[place][]graphql.CollectedField
	// room is how many more fields may be kept. Fragments can make far more of them than a text is long.
	room int
}

type columns struct {
	once     sync.Once
	selected map[*authz.Field]bool
}

// place is a selection, as it applies to one type.
type place struct {
	first    *ast.Selection
	typeName string
	names    int
}

// New returns an empty plan that keeps at most room fields.
func New(operation *ast.OperationDefinition, room int) *Plan {
	isBoolean := func(v *ast.VariableDefinition) bool { return v.Type.NamedType == "Boolean" }
	return &Plan{conditional: slices.ContainsFunc(operation.VariableDefinitions, isBoolean), columns: new(columns), room: room}
}

// Attach makes p the plan of a request. It must come before any field is resolved.
func (p *Plan) Attach(request *graphql.OperationContext) {
	if p.conditional {
		p = &Plan{columns: p.columns, room: math.MaxInt}
	}
	request.Stats.SetExtension(extension, p)
}

// Of returns the request's plan, or a new one if its transport keeps none.
func Of(request *graphql.OperationContext) *Plan {
	if p, attached := request.Stats.GetExtension(extension).(*Plan); attached {
		return p
	}
	return New(request.Operation, 0)
}

// Columns returns the stored fields that the operation selects. Only the first call asks find.
func (p *Plan) Columns(find func() map[*authz.Field]bool) map[*authz.Field]bool {
	p.columns.once.Do(func() { p.columns.selected = find() })
	return p.columns.selected
}

// Collect is graphql.CollectFields. The type's own name comes first in satisfies.
// The selection must be the document's or a collected field's, never a copy: it is known by its address.
func (p *Plan) Collect(request *graphql.OperationContext, selection ast.SelectionSet, satisfies []string) []graphql.CollectedField {
	if len(selection) == 0 {
		return nil
	}
	at := place{first: &selection[0], names: len(satisfies)}
	if len(satisfies) > 0 {
		at.typeName = satisfies[0]
	}
	p.mu.RLock()
	fields, known := p.fields[at]
	p.mu.RUnlock()
	if known {
		return fields
	}
	return p.keep(at, graphql.CollectFields(request, selection, satisfies))
}

func (p *Plan) keep(at place, fields []graphql.CollectedField) []graphql.CollectedField {
	p.mu.Lock()
	defer p.mu.Unlock()
	if earlier, known := p.fields[at]; known {
		return earlier
	}
	// What is selected under a field that is not kept has a new address in each request, so nothing more is kept after it.
	p.room -= 1 + len(fields)
	for i := range fields {
		p.room -= len(fields[i].Selections) / 4
	}
	if p.room < 0 {
		p.room = 0
		return fields
	}
	if p.fields == nil {
		p.fields = map[place][]graphql.CollectedField{}
	}
	p.fields[at] = fields
	return fields
}
