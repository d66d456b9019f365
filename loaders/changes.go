package loaders

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"hiregate/store"
)

// Changes resolves the change feed. It primes the rows that its nodes select, in one statement for each type.
func Changes(ctx context.Context, q store.ChangeQuery) (*store.ChangePage, error) {
	ahead := lookAhead(ctx)
	page, err := ahead.repo.Changes(ctx, q)
	if err != nil {
		return nil, err
	}
	ids := map[string][]string{}
	for _, c := range page.Nodes {
		if c.Kind != store.Removed {
			ids[c.Type] = append(ids[c.Type], c.ID)
		}
	}
	for _, ofChange := range ahead.connection(new(store.Query), graphql.GetFieldContext(ctx).Field.Selections) {
		for _, ofRow := range ahead.within(ofChange) {
			for _, t := range ahead.repo.Policy().Types {
				if err == nil && len(ofRow) > 0 && len(ids[t.Name]) > 0 {
					_, err = ahead.byID(t, ids[t.Name], ahead.fields(t, ofRow))
				}
			}
		}
	}
	return page, err
}

// Changed resolves the row of a change, as it is now.
func Changed(ctx context.Context, c *store.RowChange) (store.Record, error) {
	if c.Kind == store.Removed {
		return nil, nil
	}
	l := From(ctx)
	return l.rows(l.repo.Policy().Type(c.Type)).load(ctx, c.ID)
}
