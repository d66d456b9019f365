package app

import (
	"context"

	"hiregate/store"
)

// Check fails if the database could leak or hide rows, or is older than this release. A server calls it before
// New, which does not check, because tests and the benchmark run with a layer off.
func Check(ctx context.Context, config Config) error {
	primary := store.DefaultOptions(config.Store.URL)
	primary.StatementCache = 0
	db, err := OpenStore(ctx, Config{Store: primary, Policy: config.Policy, Log: config.Log})
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	d, err := db.Verify(ctx)
	if err != nil {
		return err
	}
	if d.Newer {
		config.Log.WarnContext(ctx, "a newer release has migrated the database", "schema_version", d.SchemaVersion, "policy_version", d.PolicyVersion)
	}
	for _, f := range d.Findings {
		if !f.StopsServe {
			config.Log.WarnContext(ctx, "the database has drifted", "kind", f.Kind, "problem", f.Problem, "cure", f.Cure)
		}
	}
	return d.Err()
}
