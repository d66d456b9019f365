package loaders

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
	"hiregate/store"
)

// Holders resolves whoCanAccess, and loads the rows of the people and programs that it lists in a statement for each type.
func Holders(ctx context.Context, request store.HoldersRequest) (*store.Holders, error) {
	ahead := lookAhead(ctx)
	found, err := ahead.repo.WhoCan(ctx, request)
	if err != nil {
		return nil, err
	}
	var selected []ast.SelectionSet
	for _, node := range ahead.connection(&store.Query{}, graphql.GetFieldContext(ctx).Field.Selections) {
		selected = append(selected, ahead.within(node)...)
	}
	ids := map[*authz.Type][]string{}
	for _, h := range found.Nodes {
		ids[h.Of] = append(ids[h.Of], h.ID)
	}
	for t := range ids {
		if _, err := ahead.byID(t, ids[t], ahead.fields(t, selected...)); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// Holder resolves the row of someone whom Holders has listed, if they are a person or else if they are a program.
func Holder(ctx context.Context, h *store.Holder, person bool) (store.Record, error) {
	l := From(ctx)
	if person != (h.Of == l.repo.Policy().People) {
		return nil, nil
	}
	return l.rows(h.Of).load(ctx, h.ID)
}
