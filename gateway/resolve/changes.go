package resolve

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// readsChanges reports whether a query's root selects from the change feed.
func readsChanges(root ast.SelectionSet) bool {
	return slices.ContainsFunc(root, func(selection ast.Selection) bool {
		switch s := selection.(type) {
		case *ast.Field:
			return s.Name == "changes" || s.Name == "changeCursor"
		case *ast.InlineFragment:
			return readsChanges(s.SelectionSet)
		case *ast.FragmentSpread:
			return readsChanges(s.Definition.SelectionSet)
		}
		return false
	})
}
