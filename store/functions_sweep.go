package store

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Sweep runs a function that the schema names in @controlPlane, each time in a transaction of its own, until it returns 0.
// The function takes a time, deletes a batch of rows that are older, and returns how many. No rule and no hook sees that.
func (db *DB) Sweep(ctx context.Context, function string, before time.Time) (err error) {
	if !slices.Contains(db.Policy().ControlPlane.Functions, function) {
		return fmt.Errorf("the function %s is not named in @controlPlane", function)
	}
	for dropped := 1; dropped > 0 && err == nil; {
		err = db.Write().asSystem(ctx, func(system *Repo) error {
			return system.scan(ctx, "SELECT "+function+"($1::timestamptz)", []any{before}, &dropped)
		})
	}
	return err
}

// TakeErasuresTurn is for work that holds rows before it calls Erase, since an erasure's turn comes before any row's lock.
func (r *Repo) TakeErasuresTurn(ctx context.Context) error { return r.Lock(ctx, erasuresLock) }
