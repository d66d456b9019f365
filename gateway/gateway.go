// Package gateway serves a schema's API: GraphQL over HTTP and WebSocket, signing in, files and mail. Access is what the
// schema's directives declare, enforced in every statement and again by PostgreSQL's row security.
//
// A product is a schema, its tables and its hooks. Package codegen generates the rest from the schema, and then
//
//	product := gateway.Product{Schema: resolvers.Schema, Migrations: migrations.Files}
//
// is enough for Migrate and New, or for package cli, which makes a whole program of it.
// Package gatewaytest proves that the two layers agree. examples/helpdesk is a small product with a guide.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/playground"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/gateway/resolve"
	"hiregate/internal/engine/auth"
	"hiregate/internal/engine/files"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/engine/imports"
	"hiregate/internal/engine/mail"
	"hiregate/internal/engine/webhook"
	"hiregate/internal/engine/work"
	"hiregate/store"
)

// Gateway is a product's http.Handler. It is safe for concurrent use.
type Gateway struct {
	http.Handler
	// DB is for the product's own work outside a request, which also runs as a viewer: see store.Tx.Do.
	DB *store.DB
	// Auth manages accounts.
	Auth *auth.Service
	// Files is nil if no field holds a file.
	Files *files.Service

	tasks         []Task
	mail          *mail.Service    // nil if no mail is sent
	imports       *imports.Service // nil if the product imports nothing
	worker        *work.Worker
	webhooks      *webhook.Service
	api           *httpapi.Handler
	stopListening func()
}

// New connects to a migrated database and builds the routes. It does not examine the database, so call Check first.
// Call Run for the background work, and Close at the end.
func New(ctx context.Context, config Config) (*Gateway, error) {
	config.Log = cmp.Or(config.Log, slog.Default())
	if config.Telemetry != nil {
		config.Middleware = append(config.Telemetry.Middleware(), config.Middleware...)
	}
	db, err := OpenStore(ctx, config)
	if err != nil {
		return nil, err
	}
	g := &Gateway{DB: db, tasks: config.Product.Tasks}
	if err = g.startServices(ctx, config); err == nil {
		err = g.route(config)
	}
	if err == nil {
		err = g.prepareWork(config)
	}
	if err == nil {
		g.stopListening, err = db.Listen(ctx, config.Log, g.api.Recheck)
	}
	if err != nil {
		_ = db.Close()
		return nil, err
	}
	return g, nil
}

func (g *Gateway) startServices(ctx context.Context, config Config) (err error) {
	if err := g.DB.CheckReadLog(); err != nil {
		return err
	}
	config.Auth.Log = config.Log
	p := config.Product
	if g.Auth, err = auth.New(g.DB, config.Auth, auth.Product{Invited: p.Invited, Program: p.Program, Verified: p.Verified, SignIn: p.SignIn}); err != nil {
		return err
	}
	if err = g.Auth.CheckProvider(ctx); fault.Is(err, fault.Unavailable) {
		config.Log.WarnContext(ctx, "the provider at --oidc-issuer does not answer; its tokens get UNAVAILABLE until it does", "error", err.Error())
	} else if err != nil {
		return err
	}
	if err = g.startMail(config); err != nil || !g.DB.Policy().HasFiles() {
		return err
	}
	g.Files, err = files.New(ctx, g.DB, config.Files, config.Log)
	return err
}

func (g *Gateway) route(config Config) (err error) {
	var observer httpapi.Observer
	if config.Telemetry != nil {
		observer = config.Telemetry
		config.Telemetry.Watch(g.DB)
	}
	config.HTTP.Tenant = httpapi.TenantOf(g.DB.Policy())
	extensions := []graphql.HandlerExtension{
		resolve.Retries{DB: g.DB}, resolve.NewScope(g.DB, cmp.Or(config.LoaderWindow, resolve.DefaultWindow)), resolve.KeepAnswers{}, resolve.ReadOnly{},
	}
	if g.DB.RecordsReads() {
		extensions = slices.Insert(extensions, 0, graphql.HandlerExtension(resolve.RecordReads{DB: g.DB}))
	}
	if config.Auth.RequireVerified {
		extensions = append(extensions, resolve.VerifiedOnly{})
	}
	g.api, err = httpapi.New(config.HTTP, httpapi.Backend{
		Schema: config.Product.Schema.Executable(resolve.Services{Auth: g.Auth, Files: g.Files, Log: config.Log}),
		Authenticate: func(ctx context.Context, c httpapi.Credentials) (*authz.Viewer, error) {
			return g.Auth.Authenticate(ctx, c.Token, c.TenantID, c.TraceID)
		},
		PoolSize:        config.Store.PoolSize,
		AroundOperation: g.share,
		Misguessed:      store.Misguessed,
		Extensions:      extensions,
		SecretFields:    config.Product.SecretFields,
		Bundles:         config.Bundles,
		Log:             config.Log,
		Observer:        observer,
	})
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/graphql", g.api)
	if g.Files != nil {
		g.Files.Route(mux, g.api, config.HTTP.Rates)
	}
	if err := errors.Join(g.routeExports(mux, config), g.routeImports(mux, config)); err != nil {
		return err
	}
	if g.mail != nil {
		g.mail.Route(mux, g.api)
	}
	if config.Routes == nil {
		config.Routes = routePlayground
	}
	config.Routes(mux)
	g.Handler = mux
	return nil
}

func (g *Gateway) share(ctx context.Context, mayGuess bool) (context.Context, func()) {
	if mayGuess {
		return g.DB.ShareKept(ctx)
	}
	return g.DB.Share(ctx)
}

// routePlayground serves gqlgen's page, whose scripts the browser fetches from the internet.
func routePlayground(mux *http.ServeMux) {
	mux.Handle("GET /playground", playground.Handler("Playground", "/graphql"))
	mux.Handle("GET /{$}", http.RedirectHandler("/playground", http.StatusFound))
}

// Ping reports whether the database answers, however busy the gateway is.
func (g *Gateway) Ping(ctx context.Context) error { return g.DB.Ping(ctx) }

// Close ends the open sockets and the database's connections.
func (g *Gateway) Close() error {
	g.api.Close()
	g.stopListening()
	return g.DB.Close()
}
