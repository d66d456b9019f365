package gateway

import (
	"log/slog"
	"net/http"
	"time"

	"hiregate/authz"
	"hiregate/internal/engine/auth"
	"hiregate/internal/engine/export"
	"hiregate/internal/engine/files"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/engine/imports"
	"hiregate/internal/engine/limits"
	"hiregate/internal/engine/mail"
	"hiregate/internal/engine/telemetry"
	"hiregate/internal/engine/webhook"
	"hiregate/internal/engine/work"
	"hiregate/store"
)

// Config is everything that a gateway is made from. Start from DefaultConfig.
type Config struct {
	Product Product

	// Each setting of these is a flag of the serve command too, and `serve --help` describes it.
	Store    store.Options
	Auth     AuthOptions
	HTTP     HTTPOptions
	Files    FileOptions
	Mail     MailOptions
	Work     WorkOptions
	Webhooks WebhookOptions

	// These are flags too.
	Exports ExportOptions
	Imports ImportOptions

	// Routes adds pages and other routes beside /graphql and /files. Without it, / leads to a playground.
	Routes func(*http.ServeMux)
	// Bundles are persisted queries to list beside those from files, each as the bytes of a manifest.
	Bundles [][]byte
	Log     *slog.Logger
	// Middleware sees each read, write and statement.
	Middleware []store.Middleware
	// Telemetry is set by the serve command, and may be nil.
	Telemetry *telemetry.Telemetry

	// Policy stands in for the schema's. It spares tests from compiling it for each gateway.
	Policy *authz.Policy
	// Hooks, if set, get the product's added to them.
	Hooks *store.Hooks
	// LoaderWindow defaults to resolve.DefaultWindow.
	LoaderWindow time.Duration
}

// The groups of settings.
type (
	// AuthOptions are about passwords, sessions and single sign-on.
	AuthOptions = auth.Options
	// HTTPOptions are the endpoint's limits, rates, origins and persisted queries.
	HTTPOptions = httpapi.Config
	// FileOptions are the limits on uploads and their links.
	FileOptions = files.Options
	// MailOptions say where mail goes. Without them, none is queued.
	MailOptions = mail.Options
	// WorkOptions are about the queues of background work.
	WorkOptions = work.Options
	// WebhookOptions say where webhooks may be sent.
	WebhookOptions = webhook.Options
	// FieldRate is a product's own rate on a root field, for HTTPOptions.Fields.
	FieldRate = httpapi.FieldRate
	// Rate is Count times Per a duration. The zero value is no limit.
	Rate = limits.Rate
)

// DefaultConfig is what the serve command runs with when it is given only the URL of the runtime role.
func DefaultConfig(product Product, databaseURL string) Config {
	return Config{
		Product: product, Log: slog.Default(),
		Store: store.DefaultOptions(databaseURL), Auth: auth.DefaultOptions(), HTTP: httpapi.DefaultConfig(), Files: files.DefaultOptions(),
		Work: work.DefaultOptions(), Exports: export.DefaultOptions(), Imports: imports.DefaultLimits(),
	}
}
