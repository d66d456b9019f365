package authz

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cel.dev/cel-go/common"
	cel "cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/parser"
)

var comparisons = map[string]string{
	operators.Equals: "=", operators.NotEquals: "=",
	operators.Less: "<", operators.LessEquals: "<=", operators.Greater: ">", operators.GreaterEquals: ">=",
}

// parseCEL only parses: CEL's checker and interpreter are not used, since a condition runs as SQL alone.
func parseCEL(text string) (cel.Expr, error) {
	p, err := parser.NewParser(parser.MaxRecursionDepth(32), parser.ExpressionSizeCodePointLimit(2000))
	if err != nil {
		return nil, err
	}
	tree, errs := p.Parse(common.NewTextSource(text))
	if found := errs.GetErrors(); len(found) > 0 {
		return nil, errors.New(found[0].Message)
	}
	return tree.Expr(), nil
}

// scope is what a condition can name: the rows so far, with depth counting the relations entered.
type scope struct {
	rows  map[string]row
	depth int
	// policy has the viewer's attributes. It is nil where there is no viewer to speak of.
	policy *Policy
}

// compile takes a condition as it was written. An empty one always holds.
func (s scope) compile(text string) (Expr, error) {
	if text == "" {
		return Always, nil
	}
	parsed, err := parseCEL(text)
	if err != nil {
		return nil, err
	}
	return s.condition(parsed)
}

func (s scope) attribute(name string) (term, error) {
	if s.policy == nil {
		return term{}, errors.New("this condition is about the row alone, and cannot name the viewer")
	}
	if r := s.policy.attribute(name); r != nil {
		return term{fixed: attribute{r}, kind: "ID of " + r.AttributeOf.Name}, nil
	}
	var known []string
	for _, r := range s.policy.roles {
		if r.AttributeOf != nil {
			known = append(known, "viewer."+r.Attribute)
		}
	}
	return term{}, fmt.Errorf("the viewer has no attribute %q: use %s, or declare it with @role(has:)", name, strings.Join(known, " or "))
}

type row struct {
	of    *Type
	depth int
}

// term is a typed value: a field of a row, or an operand that needs none.
type term struct {
	row   row
	field *Field
	fixed operand
	// kind is a scalar's or an enum's name, "ID of T" for a row's id, or "null".
	kind string
	// text is set for a string literal, which may stand for an enum value.
	text *string
}

func (s scope) operand(t term) operand {
	if t.field == nil {
		return t.fixed
	}
	return column{t.field, s.depth - t.row.depth}
}

func (s scope) with(name string, r row) scope {
	s.rows = maps.Clone(s.rows)
	s.rows[name] = r
	return s
}

// then is the rest of a condition, once the relations on the way to a value have been entered.
type then[T any] func(scope, T) (Expr, error)

func (s scope) condition(e cel.Expr) (Expr, error) {
	if e.Kind() != cel.CallKind {
		return s.value(e, func(s scope, t term) (Expr, error) {
			if t.kind != "Boolean" {
				return nil, fmt.Errorf("a value of type %s is not a condition", t.kind)
			}
			if t.field == nil {
				return constant(t.fixed == literal("true")), nil
			}
			return comparison{"=", s.operand(t), literal("true")}, nil
		})
	}
	call := e.AsCall()
	args := call.Args()
	switch name := call.FunctionName(); {
	case name == operators.LogicalAnd || name == operators.LogicalOr:
		terms, err := each(args, s.condition)
		return join(name == operators.LogicalOr, terms), err
	case name == operators.LogicalNot && s.asksForViewerInList(args[0]):
		return s.unlisted(args[0].AsCall().Args()[1])
	case name == operators.LogicalNot:
		inner, err := s.condition(args[0])
		if err != nil {
			return nil, err
		}
		if through := relationsIn(inner); len(through) > 0 {
			return nil, fmt.Errorf("the relation %s is negated, so hiding a row could grant access", through[0])
		}
		return not(inner), nil
	case comparisons[name] != "":
		return s.value(args[0], func(s scope, left term) (Expr, error) { return s.compare(name, left, args[1]) })
	case name == operators.In && args[1].Kind() == cel.ListKind:
		return s.value(args[0], func(s scope, left term) (Expr, error) {
			terms, err := each(args[1].AsList().Elements(), func(e cel.Expr) (Expr, error) {
				return s.compare(operators.Equals, left, e)
			})
			return or(terms...), err
		})
	case name == operators.In:
		return s.value(args[0], func(s scope, left term) (Expr, error) {
			return s.rowsOf(args[1], true, func(s scope, r row) (Expr, error) {
				return s.relate(operators.Equals, left, termOf(r, r.of.Field("id")))
			})
		})
	case name == "exists":
		return s.matching(call, func(scope, row) (Expr, error) { return Always, nil })
	default:
		return nil, fmt.Errorf("%s is not supported: use comparisons, in, &&, ||, ! and exists", strings.Trim(name, "_@"))
	}
}

func each(list []cel.Expr, compile func(cel.Expr) (Expr, error)) ([]Expr, error) {
	terms := make([]Expr, len(list))
	for i, e := range list {
		var err error
		if terms[i], err = compile(e); err != nil {
			return nil, err
		}
	}
	return terms, nil
}

func (s scope) compare(op string, left term, right cel.Expr) (Expr, error) {
	return s.value(right, func(s scope, right term) (Expr, error) { return s.relate(op, left, right) })
}

func (s scope) relate(op string, left, right term) (Expr, error) {
	ordered := comparisons[op] != "="
	if !ordered && (left.kind == "null" || left.field == nil && right.field != nil) {
		left, right = right, left
	}
	var e Expr = comparison{comparisons[op], s.operand(left), s.operand(right)}
	numbers := []string{"Int", "Decimal"}
	switch {
	case right.kind == "null" && left.kind != "null" && !ordered:
		e = isNull{s.operand(left)}
	case left.field != nil && left.field.Enum != nil && right.text != nil && !ordered:
		if !slices.Contains(left.field.Enum, *right.text) {
			return nil, fmt.Errorf("%s has no value %q", left.kind, *right.text)
		}
	case slices.Contains(numbers, left.kind) && slices.Contains(numbers, right.kind):
	case left.kind != right.kind || left.kind == "null":
		return nil, fmt.Errorf("cannot compare %s with %s", left.kind, right.kind)
	case ordered && left.kind != "DateTime" && left.kind != "Date":
		return nil, fmt.Errorf("values of type %s have no order", left.kind)
	}
	if op == operators.NotEquals {
		e = not(e)
	}
	return e, nil
}

func termOf(r row, f *Field) term {
	t := term{row: r, field: f, kind: f.Scalar}
	if f.Target != nil {
		t.kind = "ID of " + f.Target.Name
	} else if f.Name == "id" {
		t.kind = "ID of " + f.Owner.Name
	}
	return t
}

func (s scope) value(e cel.Expr, next then[term]) (Expr, error) {
	switch e.Kind() {
	case cel.LiteralKind:
		t, err := literalTerm(e)
		if err != nil {
			return nil, err
		}
		return next(s, t)
	case cel.IdentKind:
		if e.AsIdent() == "now" {
			return next(s, term{fixed: literal("now()"), kind: "DateTime"})
		}
		return s.rowsOf(e, false, func(s scope, r row) (Expr, error) { return next(s, termOf(r, r.of.Field("id"))) })
	case cel.SelectKind:
		if from := e.AsSelect().Operand(); from.Kind() == cel.IdentKind && from.AsIdent() == "viewer" {
			t, err := s.attribute(e.AsSelect().FieldName())
			if err != nil {
				return nil, err
			}
			return next(s, t)
		}
		return s.column(e, false, next)
	}
	return nil, errors.New("expected a field, a literal, now or an attribute of the viewer")
}

// column follows a path to a stored value.
func (s scope) column(e cel.Expr, many bool, next then[term]) (Expr, error) {
	return s.field(e, many, func(s scope, t term) (Expr, error) {
		if t.field.Column == "" || t.field.List {
			return nil, fmt.Errorf("%s is not a single stored value", t.field)
		}
		return next(s, t)
	})
}

func (s scope) field(e cel.Expr, many bool, next then[term]) (Expr, error) {
	if e.Kind() != cel.SelectKind {
		return nil, errors.New("expected a path from record")
	}
	return s.rowsOf(e.AsSelect().Operand(), many, func(s scope, r row) (Expr, error) {
		f := r.of.Field(e.AsSelect().FieldName())
		if f == nil {
			return nil, fmt.Errorf("%s has no field %q", r.of.Name, e.AsSelect().FieldName())
		}
		return next(s, termOf(r, f))
	})
}

// rowsOf follows a path to rows. Unless many is set, each step must lead to at most one.
func (s scope) rowsOf(e cel.Expr, many bool, next then[row]) (Expr, error) {
	if e.Kind() == cel.IdentKind {
		r, ok := s.rows[e.AsIdent()]
		if !ok {
			return nil, fmt.Errorf("%q is not a row here", e.AsIdent())
		}
		return next(s, r)
	}
	if e.Kind() == cel.CallKind && e.AsCall().FunctionName() == "filter" && many {
		return s.matching(e.AsCall(), next)
	}
	return s.field(e, many, func(s scope, t term) (Expr, error) {
		f := t.field
		if f.Target == nil {
			return nil, fmt.Errorf("%s is not a relation", f)
		}
		if f.Kind != ToOne && !f.Single && !many {
			return nil, fmt.Errorf("%s leads to many rows: use exists", f)
		}
		up := s.depth - t.row.depth
		s.depth++
		where, err := next(s, row{f.Target, s.depth})
		return related{f, up, where}, err
	})
}

// matching compiles rows.exists(name, condition) and rows.filter(name, condition).
func (s scope) matching(call cel.CallExpr, next then[row]) (Expr, error) {
	args := call.Args()
	if !call.IsMemberFunction() || len(args) != 2 || args[0].Kind() != cel.IdentKind {
		return nil, fmt.Errorf("write relation.%s(name, condition)", call.FunctionName())
	}
	name := args[0].AsIdent()
	if _, taken := s.rows[name]; taken || name == "viewer" || name == "now" {
		return nil, fmt.Errorf("the name %q is taken", name)
	}
	return s.rowsOf(call.Target(), true, func(s scope, r row) (Expr, error) {
		where, err := s.with(name, r).condition(args[1])
		if err != nil {
			return nil, err
		}
		rest, err := next(s, r)
		if err != nil {
			return nil, err
		}
		return and(where, rest), nil
	})
}

func literalTerm(e cel.Expr) (term, error) {
	switch v := e.AsLiteral().(type) {
	case types.Null:
		return term{kind: "null"}, nil
	case types.Bool:
		return term{fixed: literal(strconv.FormatBool(bool(v))), kind: "Boolean"}, nil
	case types.Int:
		return term{fixed: literal(strconv.FormatInt(int64(v), 10)), kind: "Int"}, nil
	case types.Double:
		return term{fixed: literal(strconv.FormatFloat(float64(v), 'f', -1, 64)), kind: "Decimal"}, nil
	case types.String:
		text := string(v)
		// Literals are written into policies and function bodies, where these would change the quoting.
		if strings.ContainsAny(text, `\$`) || strings.ContainsFunc(text, unicode.IsControl) {
			return term{}, errors.New(`a string may not hold \, $ or a control character`)
		}
		return term{fixed: quoteText(text), kind: "String", text: &text}, nil
	}
	return term{}, errors.New("this kind of literal is not supported")
}

func quoteText(text string) literal { return literal("'" + strings.ReplaceAll(text, "'", "''") + "'") }
