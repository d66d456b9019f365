// Package document turns the text of a GraphQL request into something that is safe to run: parsed,
// measured, validated and priced once, so that a later request only has its variables checked.
package document

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"hiregate/fault"
	"hiregate/internal/engine/plan"
)

// The codes of a document that is refused, as Apollo's servers spell them.
const (
	ParseFailed      fault.Code = "GRAPHQL_PARSE_FAILED"
	ValidationFailed fault.Code = "GRAPHQL_VALIDATION_FAILED"
	UnknownOperation fault.Code = "OPERATION_RESOLUTION_FAILURE"
)

// Limits bound the size of one operation.
type Limits struct {
	MaxTokens    int `name:"max-tokens" default:"15000" help:"Most tokens in a GraphQL document."`
	MaxDepth     int `name:"max-depth" default:"20" help:"Deepest nesting of fields."`
	MaxAliases   int `name:"max-aliases" default:"200" help:"Most aliases in an operation, with its fragments expanded."`
	MaxExpansion int `name:"max-expansion" default:"10000" help:"Most fields, spreads, directives and arguments in a document, with its fragments expanded."`
	MaxCost      int `name:"max-cost" default:"2000000" help:"Highest cost of an operation: the size of its reply, and its counts, searches and orders."`
	MaxBulk      int `name:"max-bulk" default:"500" help:"Most items in a list argument."`

	MaxNameLength    int `name:"max-name-length" default:"256" help:"Most characters in a name, such as an alias."`
	MaxArgumentBytes int `name:"max-argument-bytes" default:"8388608" help:"Most bytes in an operation's arguments, with a variable counted wherever it is used."`
}

// InvalidError lists what is wrong with a document's text, with the positions.
type InvalidError struct {
	Code     fault.Code
	Problems gqlerror.List
}

func (e *InvalidError) Error() string {
	lines := make([]string, len(e.Problems))
	for i, problem := range e.Problems {
		lines[i] = problem.Message
		if len(problem.Locations) > 0 {
			lines[i] = fmt.Sprintf("line %d: %s", problem.Locations[0].Line, problem.Message)
		}
	}
	return strings.Join(lines, "; ")
}

// Document is a valid document. It is shared between requests and never changed.
type Document struct {
	Text       string
	AST        *ast.QueryDocument
	Operations []*Operation

	// expanded is the size that MaxExpansion bounds.
	expanded int
}

// Operation is one operation of a Document.
type Operation struct {
	*ast.OperationDefinition
	// RootFields counts how many times each root field runs, under whatever aliases.
	RootFields map[string]int
	// Plan fills as the operation runs, to a size in proportion to the document's text.
	Plan *plan.Plan

	compiler *Compiler
	price    price
	work     work
	usage    usage
	notNull  map[*ast.VariableDefinition]bool
}

// Compiler checks documents against one schema and one set of limits.
type Compiler struct {
	schema *ast.Schema
	limits Limits
}

// NewCompiler returns a compiler that is safe for concurrent use.
func NewCompiler(schema *ast.Schema, limits Limits) *Compiler {
	return &Compiler{schema: schema, limits: limits}
}

// Compile returns the document, an *InvalidError, or a fault that names the limit passed.
func (c *Compiler) Compile(text string) (*Document, error) {
	parsed, err := c.parse(text)
	if err != nil {
		return nil, err
	}
	// Validation walks a fragment again at every spread, so the size is bounded first.
	expanded, err := c.measure(parsed)
	if err != nil {
		return nil, err
	}
	notNull, problems := validate(c.schema, parsed)
	if len(problems) > 0 {
		return nil, &InvalidError{Code: ValidationFailed, Problems: problems}
	}
	doc := &Document{Text: text, AST: parsed, expanded: expanded}
	for _, definition := range parsed.Operations {
		if definition.Operation == ast.Subscription {
			if err := checkStream(definition); err != nil {
				return nil, err
			}
		}
		op := &Operation{OperationDefinition: definition, RootFields: map[string]int{}, compiler: c, notNull: notNull}
		op.Plan = plan.New(definition, len(text)/4/len(parsed.Operations))
		seen := map[string]bool{}
		for field := range fieldsOf(definition.SelectionSet) {
			if !seen[field.Alias] {
				seen[field.Alias] = true
				op.RootFields[field.Name]++
			}
		}
		if op.usage, err = c.usageOf(definition); err != nil {
			return nil, err
		}
		op.price = c.priceOf(definition.SelectionSet, nil)
		c.addWork(&op.work, definition.SelectionSet)
		doc.Operations = append(doc.Operations, op)
	}
	return doc, nil
}

func (c *Compiler) parse(text string) (*ast.QueryDocument, error) {
	if err := c.limits.checkNames(text); err != nil {
		return nil, err
	}
	parsed, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: text}, c.limits.MaxTokens)
	if err != nil {
		problem, ok := errors.AsType[*gqlerror.Error](err)
		if !ok {
			problem = gqlerror.Wrap(err)
		}
		// The parser marks this error by nothing but its text.
		if strings.HasPrefix(problem.Message, "exceeded token limit") {
			return nil, tooComplex("max-tokens", "the document has more than %d tokens", c.limits.MaxTokens)
		}
		problem.Message = fmt.Sprintf("%.500s", problem.Message) // it may quote a huge literal
		return nil, &InvalidError{Code: ParseFailed, Problems: gqlerror.List{problem}}
	}
	if len(parsed.Operations) == 0 {
		return nil, &InvalidError{Code: ValidationFailed, Problems: gqlerror.List{{Message: "the document has no operation"}}}
	}
	return parsed, nil
}

// Operation picks the operation to run. The name may be empty if there is only one.
func (d *Document) Operation(name string) (*Operation, error) {
	if name == "" {
		if len(d.Operations) > 1 {
			return nil, fault.New(UnknownOperation, "the document has several operations: choose one with operationName")
		}
		return d.Operations[0], nil
	}
	for _, op := range d.Operations {
		if op.Name == name {
			return op, nil
		}
	}
	return nil, fault.New(UnknownOperation, "the document has no operation named %.100q", name)
}

// fieldsOf yields the fields of a validated selection set, those of its fragments included.
func fieldsOf(set ast.SelectionSet) iter.Seq[*ast.Field] {
	return func(yield func(*ast.Field) bool) {
		eachSelection(set, func(selection ast.Selection) bool {
			field, ok := selection.(*ast.Field)
			return !ok || yield(field)
		})
	}
}

// selectionsOf is fieldsOf with the fragments themselves too.
func selectionsOf(set ast.SelectionSet) iter.Seq[ast.Selection] {
	return func(yield func(ast.Selection) bool) { eachSelection(set, yield) }
}

func eachSelection(set ast.SelectionSet, yield func(ast.Selection) bool) bool {
	for _, selection := range set {
		var inner ast.SelectionSet
		switch s := selection.(type) {
		case *ast.InlineFragment:
			inner = s.SelectionSet
		case *ast.FragmentSpread:
			inner = s.Definition.SelectionSet
		}
		if !yield(selection) || !eachSelection(inner, yield) {
			return false
		}
	}
	return true
}

func tooComplex(limit, format string, args ...any) *fault.Error {
	return &fault.Error{
		Code:    fault.QueryTooComplex,
		Message: fmt.Sprintf(format, args...) + " (" + limit + ")",
		Limit:   limit,
	}
}
