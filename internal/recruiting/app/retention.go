package app

import (
	"context"
	"errors"
	"time"

	"hiregate/gateway"
	"hiregate/store"
)

// shortestRetention is also in the function that drops audit events, so that the runtime role cannot cover its recent tracks.
const shortestRetention = 30 * 24 * time.Hour

// Retention is how long a log is kept. Zero is for ever.
type Retention time.Duration

// UnmarshalText reads a flag.
func (r *Retention) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if *r = Retention(d); err != nil || d != 0 && d < shortestRetention {
		return errors.New("must be 0, or at least 720h (30 days); a year is 8760h")
	}
	return nil
}

// task returns the work of keeping to the retention, if there is one.
func (r Retention) task(name, function string) []gateway.Task {
	if r == 0 {
		return nil
	}
	return []gateway.Task{{Name: name, Every: 24 * time.Hour, Run: func(ctx context.Context, db *store.DB, now time.Time) error {
		return db.Sweep(ctx, function, now.Add(-time.Duration(r)))
	}}}
}
