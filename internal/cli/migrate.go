package cli

import (
	"context"
	"fmt"
	"log/slog"

	"hiregate/graph"
	"hiregate/store"
)

type migrateCommand struct {
	Owner       ownerFlag `embed:""`
	DatabaseURL string    `name:"database-url" required:"" placeholder:"URL" help:"PostgreSQL URL that servers will use. Its role is created if it is missing."`
}

func (cmd *migrateCommand) Run(ctx context.Context, c *console) error {
	report, err := migrate(ctx, cmd.Owner.OwnerURL, cmd.DatabaseURL, c.logger(forPeople))
	if err != nil {
		return err
	}
	fmt.Fprintf(c.out, "The database is up to date, at schema version %d. Migrations applied: %d.\n", report.Version, report.Applied)
	return nil
}

func migrate(ctx context.Context, ownerURL, runtimeURL string, log *slog.Logger) (*store.MigrateReport, error) {
	if _, err := parseDatabaseURL("--database-url", runtimeURL); err != nil {
		return nil, err
	}
	if err := reach(ctx, "--owner-url", ownerURL); err != nil {
		return nil, err
	}
	policy, err := graph.Policy()
	if err != nil {
		return nil, err
	}
	return store.Migrate(ctx, store.MigrateOptions{OwnerURL: ownerURL, RuntimeURL: runtimeURL, Policy: policy, Log: log})
}
