package document

import (
	"github.com/vektah/gqlparser/v2/ast"
)

// The prices of what the database does for a list. Each is paid once for each place in the operation, not for each row
// above it: a level's lists are read by one statement, and its counts together read a table about once.
const (
	statementCost = 1_000
	// filterCost is for the rows that are read and passed over.
	filterCost = 5_000
	// scanCost is for reading every row that matches, as a count, a search and most orders do.
	scanCost = 20_000
	// includedWork is covered by the request itself. It is one list with a count, a search and an order.
	includedWork = statementCost + filterCost + 3*scanCost
)

// work is the cost of an operation's statements as a function of the variables.
type work struct {
	fixed   int
	filters []*ast.Value
	orders  []order
}

// order is an orderBy argument. The list's default order has an index, and so is free.
type order struct {
	value        *ast.Value
	defaultField string
}

func (c *Compiler) addWork(w *work, set ast.SelectionSet) {
	for field := range fieldsOf(set) {
		switch {
		case field.Name == "__typename":
		case field.Name == "totalCount", field.ObjectDefinition.Directives.ForName("counted") != nil:
			w.fixed += scanCost
		case field.Name == "changes" && field.ObjectDefinition == c.schema.Query: // It may pass over many writes that are hidden.
			w.fixed += scanCost
		case field.Name == "whoCanAccess" && field.ObjectDefinition == c.schema.Query:
			w.fixed += scanCost
		case pageOf(field) != nil:
			w.fixed += statementCost
			if filter := field.Arguments.ForName("filter"); filter != nil {
				w.filters = append(w.filters, filter.Value)
			}
			if by := field.Arguments.ForName("orderBy"); by != nil {
				w.orders = append(w.orders, order{by.Value, c.defaultOrder(field.Definition.Arguments.ForName("orderBy").Type)})
			}
		}
		c.addWork(w, field.SelectionSet)
	}
}

// defaultOrder is the first of the fields that an order's input offers.
func (c *Compiler) defaultOrder(input *ast.Type) string {
	if field := c.schema.Types[input.Name()].Fields.ForName("field"); field != nil {
		if values := c.schema.Types[field.Type.Name()].EnumValues; len(values) > 0 {
			return values[0].Name
		}
	}
	return ""
}

func (w work) total(variables map[string]any) int {
	total := w.fixed
	for _, filter := range w.filters {
		if filter.Kind == ast.ObjectValue || filter.Kind == ast.Variable && variables[filter.Raw] != nil {
			total += filterCost
		}
		if textAt(filter, "search", variables) != "" {
			total += scanCost
		}
	}
	for _, by := range w.orders {
		if field := textAt(by.value, "field", variables); field != "" && field != by.defaultField {
			total += scanCost
		}
	}
	return max(0, total-includedWork)
}

// textAt returns the string or enum value in one field of an input object, or "" if there is none.
func textAt(object *ast.Value, name string, variables map[string]any) string {
	var found any
	switch child := object.Children.ForName(name); {
	case object.Kind == ast.Variable:
		fields, _ := variables[object.Raw].(map[string]any)
		found = fields[name]
	case child == nil || child.Kind == ast.NullValue:
	case child.Kind == ast.Variable:
		found = variables[child.Raw]
	default:
		found = child.Raw
	}
	text, _ := found.(string)
	return text
}
