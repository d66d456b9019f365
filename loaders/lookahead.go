package loaders

import (
	"context"
	"errors"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/plan"
	"hiregate/store"
)

// maxJoins bounds the to-one relations that one statement takes along. The rest get a statement each.
const maxJoins = 8

// lookahead walks a selection level by level, before gqlgen resolves it row by row.
type lookahead struct {
	*Loaders
	ctx       context.Context
	operation *graphql.OperationContext
	plan      *plan.Plan
}

func lookAhead(ctx context.Context) lookahead {
	operation := graphql.GetOperationContext(ctx)
	return lookahead{From(ctx), ctx, operation, plan.Of(operation)}
}

// wanted is a selected field that needs a loader.
type wanted struct {
	*authz.Field
	selected graphql.CollectedField
}

// fields collects as gqlgen will, so aliases, fragments, @skip and @include need no care here.
func (a lookahead) fields(t *authz.Type, selections ...ast.SelectionSet) []wanted {
	var fields []wanted
	satisfies := append([]string{t.Name}, t.Def.Interfaces...)
	for _, selection := range selections {
		for _, selected := range a.plan.Collect(a.operation, selection, satisfies) {
			if len(selected.Selections) == 0 {
				continue
			}
			if f := t.Field(selected.Name); f != nil {
				fields = append(fields, wanted{f, selected})
			}
		}
	}
	return fields
}

// connection notes in q which statements a connection's selection needs, and returns each selection of its rows.
func (a lookahead) connection(q *store.Query, selections ast.SelectionSet) []ast.SelectionSet {
	var ofRows []ast.SelectionSet
	q.SkipRows = true
	for _, field := range a.plan.Collect(a.operation, selections, nil) {
		switch field.Name {
		case "totalCount":
			q.Count = true
		case "pageInfo":
			q.SkipRows = false
		case "nodes":
			q.SkipRows, ofRows = false, append(ofRows, field.Selections)
		case "edges":
			q.SkipRows, ofRows = false, append(ofRows, a.within(field.Selections)...)
		}
	}
	return ofRows
}

// within returns what is selected of each field of an edge or an event, whose only object is its node.
func (a lookahead) within(selections ast.SelectionSet) []ast.SelectionSet {
	var inner []ast.SelectionSet
	for _, field := range a.plan.Collect(a.operation, selections, nil) {
		inner = append(inner, field.Selections)
	}
	return inner
}

// joins takes the selected to-one relations along in their owners' statement. A join only primes the loader.
func (a lookahead) joins(fields []wanted) []store.Join {
	budget := maxJoins
	var along func([]wanted) []store.Join
	along = func(fields []wanted) []store.Join {
		var joins []store.Join
		for _, f := range fields {
			if f.Kind != authz.ToOne || budget == 0 || slices.ContainsFunc(joins, func(j store.Join) bool { return j.Field == f.Field }) {
				continue
			}
			budget--
			joins = append(joins, store.Join{Field: f.Field, Joins: along(a.fields(f.Target, f.selected.Selections)), Found: a.rows(f.Target).set})
		}
		return joins
	}
	return along(fields)
}

func (a lookahead) byID(t *authz.Type, ids []string, fields []wanted) ([]store.Record, error) {
	rows, err := a.rows(t).prime(a.ctx, ids, func(ctx context.Context, ids []string) (map[string]store.Record, error) {
		return a.fetchRows(t, a.joins(fields))(ctx, ids)
	})
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(r store.Record) bool { return r == nil })
	return rows, a.below(rows, fields)
}

// below primes the loaders for every wanted field of the rows, and for what is selected under those.
func (a lookahead) below(rows []store.Record, fields []wanted) error {
	if len(rows) == 0 {
		return nil
	}
	for _, f := range fields {
		ids := make([]string, len(rows))
		for i, row := range rows {
			if ids[i] = row.Base().ID; f.Column != "" {
				ids[i] = a.repo.Reference(row, f.Field)
			}
		}
		var err error
		switch {
		case f.Kind == authz.ToOne:
			_, err = a.byID(f.Target, ids, a.fields(f.Target, f.selected.Selections))
		case f.Kind == authz.File:
			_, err = a.files().prime(a.ctx, ids, a.repo.Files)
		case f.Name == "access":
			_, err = a.access(f.Owner).prime(a.ctx, ids, a.fetchAccess(f.Owner))
		case f.Directive(namedBy).Present():
			err = a.named(f, rows)
		case f.Target != nil:
			err = a.many(f, ids)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a lookahead) many(f wanted, owners []string) error {
	q, selections := whole, []ast.SelectionSet{f.selected.Selections}
	if f.Kind != authz.Links && !f.Single {
		var err error
		if q, err = a.query(f.selected); err != nil {
			return err
		}
		selections = a.connection(&q, f.selected.Selections)
	}
	fields := a.fields(f.Target, selections...)
	pages, err := a.pages(f.Field, q).prime(a.ctx, owners, a.fetchPages(f.Field, q, a.joins(fields)))
	if err != nil {
		return err
	}
	var rows []store.Record
	for _, page := range pages {
		rows = append(rows, page.Rows...)
	}
	return a.below(rows, fields)
}

// query reads a connection's arguments as gqlgen will for its resolver, so that both arrive at the same loader.
func (a lookahead) query(field graphql.CollectedField) (q store.Query, err error) {
	if len(field.Arguments) == 0 {
		return q, nil
	}
	args := field.ArgumentMap(a.operation.Variables)
	q.Filter, q.OrderBy = argument(args["filter"], input("filter"), &err), argument(args["orderBy"], input("orderBy"), &err)
	q.First, q.Last = argument(args["first"], graphql.UnmarshalInt, &err), argument(args["last"], graphql.UnmarshalInt, &err)
	q.After, q.Before = argument(args["after"], graphql.UnmarshalString, &err), argument(args["before"], graphql.UnmarshalString, &err)
	return q, err
}

// input unmarshals the named argument. Its error has the whole path, as one from gqlgen's own unmarshalling gets.
func input(name string) func(any) (store.Input, error) {
	return func(raw any) (in store.Input, err error) {
		if bad, ok := errors.AsType[*fault.Error](in.UnmarshalGQL(raw)); ok {
			return in, &fault.Error{Code: bad.Code, Field: name + "." + bad.Field, Message: name + "." + bad.Message}
		}
		return in, nil
	}
}

func argument[T any](raw any, unmarshal func(any) (T, error), firstErr *error) *T {
	if raw == nil || *firstErr != nil {
		return nil
	}
	value, err := unmarshal(raw)
	*firstErr = err
	return &value
}
