package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"hiregate/authz"
	"hiregate/store"
)

type exportPersonCommand struct {
	Email string `arg:"" help:"The person's e-mail address, whether or not it has an account."`

	Output      string `short:"o" default:"person.zip" placeholder:"FILE" help:"The archive to write, which must not exist yet (default: person.zip). - is standard output."`
	DatabaseURL string `name:"database-url" required:"" placeholder:"URL" help:"PostgreSQL URL of the runtime role."`
}

func (cmd *exportPersonCommand) Run(ctx context.Context, c *Console) error {
	return c.withPatientStore(ctx, cmd.DatabaseURL, func(db *store.DB) error {
		var dossier *store.Dossier
		err := db.Read().Do(ctx, new(authz.Viewer).AsSystem(), func(system *store.Repo) error {
			_, email, err := system.Secrets().UserAt(ctx, "email", cmd.Email)
			if err == nil {
				dossier, err = system.Dossier(ctx, store.Person{Email: email})
			}
			return err
		})
		switch {
		case err != nil:
			return err
		case len(dossier.Counts) == 0:
			return errors.New("nothing was found to export: no account and no other row has that address")
		case cmd.Output == "-":
			return dossier.Archive(ctx, c.Out)
		}
		if err := cmd.save(ctx, dossier); err != nil {
			return err
		}
		fmt.Fprintf(c.Out, "Wrote %s:\n", cmd.Output)
		for _, name := range slices.Sorted(maps.Keys(dossier.Counts)) {
			fmt.Fprintf(c.Out, "  %-19s %d\n", name, dossier.Counts[name])
		}
		return nil
	})
}

// save leaves no part of an archive behind, and lets nobody else on the machine read it.
func (cmd *exportPersonCommand) save(ctx context.Context, dossier *store.Dossier) error {
	file, err := os.OpenFile(cmd.Output, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	if err = errors.Join(dossier.Archive(ctx, file), file.Close()); err != nil {
		_ = os.Remove(cmd.Output)
	}
	return err
}
