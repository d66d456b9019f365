// Package command is the hiregate program: the engine's commands, the recruiting product, and its seed.
package command

import (
	"context"

	"hiregate/gateway/cli"
	"hiregate/internal/recruiting/app"
	"hiregate/seed"
	"hiregate/store"
	"hiregate/web"
)

// version is set by the Makefile through the linker.
var version string

// Program returns the command line, for one run.
func Program() cli.Program {
	settings := &app.Settings{Site: web.Site()}
	demo := cli.Demo{Seed: seedDemo, Password: seed.Password, App: settings.AppAddress}
	for _, p := range seed.Personas {
		demo.Personas = append(demo.Personas, cli.Persona{Email: p.Email, Description: p.Description})
	}
	return cli.Program{
		Name: "hiregate", Description: "A GraphQL gateway for a recruiting marketplace.", Version: version,
		Product: app.Product, Demo: demo, Flags: settings,
		Commands: []cli.Command{
			{Name: "seed", Help: "Load the demo data into a migrated, empty database.", Runner: &seedCommand{}},
			{Name: "import", Help: "Add an employer's applicants or jobs from a CSV or XLSX file.", Runner: &importCommand{}},
		},
	}
}

func seedDemo(ctx context.Context, _ *store.Repo, ownerURL string) error {
	return seed.Load(ctx, ownerURL, seed.Options{Files: true})
}
