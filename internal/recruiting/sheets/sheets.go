package sheets

import (
	"context"
	"math"
	"time"

	"hiregate/internal/engine/imports"
	"hiregate/store"
)

// Imports are what can be imported.
var Imports = imports.Kinds{Applicants, Jobs}

// each reads some columns of every row that the importer reads, as they read it. So no match can tell them anything new.
func each[T any](ctx context.Context, repo *store.Repo, where store.Condition[T], paths []string, row func(id string, cells []string)) error {
	extract, _, err := repo.Extract(ctx, store.TypeOf[T](repo), store.Query{Filter: where.Filter()}, paths, math.MaxInt32)
	if err != nil {
		return err
	}
	return extract.Each(ctx, func(id string, cells []string) error {
		row(id, cells)
		return nil
	})
}

func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// past reads a time that must not be yet to come. A day's leeway is for the file's time zone.
func past(r *imports.Record, field string) time.Time {
	at := r.Time(field)
	if time.Until(at) > 24*time.Hour {
		r.Refuse(field, "must not be in the future")
	}
	return at
}
