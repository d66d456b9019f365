// Package app is the recruiting product, put together for the engine.
package app

import (
	"time"

	"hiregate/gateway"
	"hiregate/graph/resolvers"
	"hiregate/internal/recruiting/hiring"
	"hiregate/internal/recruiting/letters"
	"hiregate/internal/recruiting/migrations"
	"hiregate/internal/recruiting/sheets"
)

// Product is the schema with its tables and its workflow.
var Product = gateway.Product{
	Schema:     resolvers.Schema,
	Migrations: migrations.Files,
	Hooks:      hiring.Register,
	Tasks: []gateway.Task{
		{Name: "interview reminders", Every: 5 * time.Minute, Run: hiring.RemindOfInterviews},
		{Name: "credential reminders", Every: time.Hour, Run: hiring.RemindOfCredentials},
		{Name: "retention of ended applications", Every: time.Hour, Run: hiring.AnonymizeEnded},
	},
	Exports:      sheets.Exports,
	Imports:      sheets.Imports,
	Letters:      letters.Writers,
	Verified:     hiring.ClaimOnVerifying,
	Program:      hiring.KeyOf,
	SignIn:       hiring.AuditSignIn,
	Invited:      hiring.Invited,
	SecretFields: []string{"acceptInvitation"},
}

// Config is the engine's.
type Config = gateway.Config

// DefaultConfig is what `serve` runs with when it is given only a database, but without the built pages.
func DefaultConfig(databaseURL string) Config {
	config := gateway.DefaultConfig(Product, databaseURL)
	DefaultSettings().Apply(&config, false)
	return config
}
