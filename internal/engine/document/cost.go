package document

import (
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
)

const (
	defaultPageSize = 25
	maxPageSize     = 100
	// listSize is assumed of a list that has no pages, such as a row's links.
	listSize = 5
	// wrappers is how many ofType lead from a type such as [Name!]! to its name. Tools ask for more, and get null.
	wrappers = 3

	valueCost  = 1
	objectCost = 5
)

// price is the cost of a selection as a function of the variables. It is a float so that it cannot wrap around.
type price struct {
	fixed float64
	paged []pagedPrice
}

// pagedPrice is the cost of each row of a page whose size a variable decides.
type pagedPrice struct {
	page page
	row  price
}

// page holds the first and last arguments of a connection. Either may be nil.
type page [2]*ast.Value

// Cost estimates the size of the reply and the database's work, and refuses an operation above the limit.
// Fields that @skip or a type condition would leave out are counted all the same.
func (o *Operation) Cost(variables map[string]any) (int, error) {
	size, work := o.price.total(variables), float64(o.work.total(variables))
	cost, limit := size+work, o.compiler.limits.MaxCost
	if cost > float64(limit) {
		advice := "ask for smaller pages or nest fewer lists"
		if work > size {
			advice = "ask for fewer counts, searches and orders at once"
		}
		return 0, tooComplex("max-cost", "the operation costs %.0f and the limit is %d: %s", cost, limit, advice)
	}
	return int(cost), nil
}

func (p price) total(variables map[string]any) float64 {
	total := p.fixed
	for _, paged := range p.paged {
		total += paged.page.size(variables) * paged.row.total(variables)
	}
	return total
}

func (p *price) add(other price, times float64) {
	p.fixed += times * other.fixed
	for _, paged := range other.paged {
		var row price
		row.add(paged.row, times)
		p.paged = append(p.paged, pagedPrice{page: paged.page, row: row})
	}
}

// priceOf prices a selection set. If it is a connection's, rows is the page that its lists hold.
func (c *Compiler) priceOf(set ast.SelectionSet, rows *page) price {
	return c.priceWithin(set, rows, 0)
}

// priceWithin is priceOf beneath that many ofType.
func (c *Compiler) priceWithin(set ast.SelectionSet, rows *page, unwrapped int) price {
	var total price
	for field := range fieldsOf(set) {
		one := price{fixed: valueCost}
		switch unwraps := field.ObjectDefinition.Name == "__Type" && field.Name == "ofType"; {
		case unwraps && unwrapped < wrappers:
			one = c.priceWithin(field.SelectionSet, nil, unwrapped+1)
			one.fixed += objectCost
		case !unwraps && len(field.SelectionSet) > 0:
			one = c.priceOf(field.SelectionSet, pageOf(field))
			one.fixed += objectCost
		}
		switch {
		case field.Definition.Type.Elem == nil:
			total.add(one, 1)
		case rows == nil:
			total.add(one, c.assumedLength(field))
		case rows.variable():
			total.paged = append(total.paged, pagedPrice{page: *rows, row: one})
		default:
			total.add(one, rows.size(nil))
		}
	}
	return total
}

func (c *Compiler) assumedLength(field *ast.Field) float64 {
	switch {
	case field.ObjectDefinition == c.schema.Mutation:
		return float64(c.limits.MaxBulk)
	case field.ObjectDefinition.Name == "__Schema" && field.Name == "types":
		return float64(len(c.schema.Types))
	default:
		return listSize
	}
}

// pageOf returns nil unless the field is a connection.
func pageOf(field *ast.Field) *page {
	if field.Definition.Arguments.ForName("first") == nil && field.Definition.Arguments.ForName("last") == nil {
		return nil
	}
	var p page
	for i, name := range [...]string{"first", "last"} {
		if argument := field.Arguments.ForName(name); argument != nil {
			p[i] = argument.Value
		}
	}
	return &p
}

func (p page) variable() bool {
	return p[0] != nil && p[0].Kind == ast.Variable || p[1] != nil && p[1].Kind == ast.Variable
}

// size clamps a size that is out of range. The resolver refuses it, and names the argument.
func (p page) size(variables map[string]any) float64 {
	size, given := int64(0), false
	for _, value := range p {
		switch {
		case value == nil:
		case value.Kind == ast.Variable:
			if n, ok := variables[value.Raw].(int64); ok {
				size, given = max(size, n), true
			}
		case value.Kind == ast.IntValue:
			n, _ := strconv.ParseInt(value.Raw, 10, 64) // validation has checked it
			size, given = max(size, n), true
		}
	}
	if !given {
		return defaultPageSize
	}
	return float64(min(size, maxPageSize))
}

// CheckCost refuses a document that is over the limit even when every variable asks for a page of one.
func (d *Document) CheckCost() error {
	for _, op := range d.Operations {
		smallest := map[string]any{}
		for _, variable := range op.VariableDefinitions {
			smallest[variable.Variable] = int64(1)
		}
		if _, err := op.Cost(smallest); err != nil {
			return err
		}
	}
	return nil
}
