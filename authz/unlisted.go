package authz

import (
	"fmt"

	cel "cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
)

// asksForViewerInList reports whether e reads `viewer.user in PATH`.
func (s scope) asksForViewerInList(e cel.Expr) bool {
	if s.policy == nil || e.Kind() != cel.CallKind || e.AsCall().FunctionName() != operators.In {
		return false
	}
	who, list := e.AsCall().Args()[0], e.AsCall().Args()[1]
	return list.Kind() == cel.SelectKind && who.Kind() == cel.SelectKind && who.AsSelect().FieldName() == "user" &&
		who.AsSelect().Operand().Kind() == cel.IdentKind && who.AsSelect().Operand().AsIdent() == "viewer"
}

// unlisted compiles !(viewer.user in PATH), the one negation of a relation that is safe. It holds where the viewer sees the
// list and is not in it. They read their own account, so nothing that is hidden from them can make it true.
func (s scope) unlisted(path cel.Expr) (Expr, error) {
	people := s.policy.People
	isViewer := comparison{"=", column{field: people.Field("id")}, attribute{s.policy.Role(User)}}
	return s.field(path, false, func(s scope, list term) (Expr, error) {
		f := list.field
		switch {
		case f.Kind != Links || f.Target != people || list.row.depth != s.depth:
			return nil, fmt.Errorf("the relation %s is negated, so hiding a row could grant access", f)
		case f.Owner.Scope == nil || people.Scope == nil:
			return nil, fmt.Errorf("who sees %s must be known first: use it in a detail, or in a type that is declared after %s and %s", f, f.Owner.Name, people.Name)
		case !implies(isViewer, people.readable()):
			return nil, fmt.Errorf("to negate %s, every person must read their own %s", f, people.Name)
		}
		return and(f.unmasked(), not(related{via: f, where: isViewer})), nil
	})
}
