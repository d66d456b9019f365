package loaders

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"hiregate/authz"
	"hiregate/store"
)

// Get resolves a field that looks a row up by id. It is nil for a missing or hidden row,
// and an error for a viewer with no grant on the type.
func Get[T any](ctx context.Context, id string) (*T, error) {
	l := From(ctx)
	if err := l.repo.MayRead(store.TypeOf[T](l.repo)); err != nil {
		return nil, err
	}
	id, err := store.ParseID("id", id)
	if err != nil {
		return nil, err
	}
	return Find[T](ctx, id)
}

// Find is Get for an id that the server has, where a viewer with no grant simply finds nothing.
func Find[T any](ctx context.Context, id string) (*T, error) {
	rows, err := FindAll[T](ctx, []string{id})
	if len(rows) == 0 {
		return nil, err
	}
	return rows[0], err
}

// FindAll returns the readable rows among ids, in their order, ready for the selection of the field being resolved.
func FindAll[T any](ctx context.Context, ids []string) ([]*T, error) {
	ahead := lookAhead(ctx)
	t := store.TypeOf[T](ahead.repo)
	rows, err := ahead.byID(t, ids, ahead.fields(t, graphql.GetFieldContext(ctx).Field.Selections))
	return store.Typed[T](rows), err
}

// Sees reports whether the viewer may be told of a change to a row of the struct T. The field being
// resolved yields an event, and the row is made ready for the selection of its node.
func Sees[T any](ctx context.Context, n *store.Notice) (bool, error) {
	ahead := lookAhead(ctx)
	if n.Kind == store.Removed {
		return ahead.repo.CouldRead(ctx, n)
	}
	t := store.TypeOf[T](ahead.repo)
	rows, err := ahead.byID(t, []string{n.ID}, ahead.fields(t, ahead.within(graphql.GetFieldContext(ctx).Field.Selections)...))
	return len(rows) > 0, err
}

// List resolves a root connection. It is an error for a viewer with no grant on the type.
func List[T any](ctx context.Context, q store.Query) (*store.Connection[T], error) {
	ahead := lookAhead(ctx)
	t := store.TypeOf[T](ahead.repo)
	if err := ahead.repo.MayRead(t); err != nil {
		return nil, err
	}
	fields := ahead.fields(t, ahead.connection(&q, graphql.GetFieldContext(ctx).Field.Selections)...)
	page, err := ahead.repo.List(ctx, t, q, ahead.joins(fields))
	if err != nil {
		return nil, err
	}
	return &store.Connection[T]{Page: page}, ahead.below(page.Rows, fields)
}

// resolving returns the field of a stored type that gqlgen is resolving.
func resolving(ctx context.Context) (*Loaders, *authz.Field) {
	l, fc := From(ctx), graphql.GetFieldContext(ctx)
	return l, l.repo.Policy().Type(fc.Object).Field(fc.Field.Name)
}

// One resolves a relation to at most one row. It is nil if the relation is masked or the row hidden.
func One[T any](ctx context.Context, owner store.Record) (*T, error) {
	l, f := resolving(ctx)
	if f.Single {
		rows, err := Links[T](ctx, owner)
		if len(rows) == 0 {
			return nil, err
		}
		return rows[0], err
	}
	id := l.repo.Reference(owner, f)
	if id == "" {
		return nil, nil
	}
	row, err := l.rows(f.Target).load(ctx, id)
	return store.As[T](row), err
}

// whole asks for all of a relation that is no connection. A write cannot make one longer than a page.
var whole = store.Query{First: new(store.MaxPageSize)}

// Links resolves a list of linked rows, without those that are hidden.
func Links[T any](ctx context.Context, owner store.Record) ([]*T, error) {
	l, f := resolving(ctx)
	page, err := l.pages(f, whole).load(ctx, owner.Base().ID)
	if err != nil {
		return nil, err
	}
	return store.Typed[T](page.Rows), nil
}

// Page resolves a nested connection.
func Page[T any](ctx context.Context, owner store.Record, q store.Query) (*store.Connection[T], error) {
	l, f := resolving(ctx)
	// Every row of a list asks with the same selection, and so with the same arguments.
	selections := graphql.GetFieldContext(ctx).Field.Selections
	pages := memoized(l, &l.pagesBySelection, selectionKey{f, &selections[0]}, func() *batch[*store.Page] {
		lookAhead(ctx).connection(&q, selections)
		return l.pages(f, q)
	})
	page, err := pages.load(ctx, owner.Base().ID)
	return &store.Connection[T]{Page: page}, err
}

// File resolves a file field.
func File(ctx context.Context, owner store.Record) (*store.File, error) {
	l, f := resolving(ctx)
	id := l.repo.Reference(owner, f)
	if id == "" {
		return nil, nil
	}
	return l.files().load(ctx, id)
}

// Access resolves a row's access field.
func Access(ctx context.Context, row store.Record) (*store.Access, error) {
	l, f := resolving(ctx)
	return l.access(f.Owner).load(ctx, row.Base().ID)
}
