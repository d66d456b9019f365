package cli

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/alecthomas/kong"

	"hiregate/gateway"
	"hiregate/internal/engine/auth"
	"hiregate/internal/engine/files"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/engine/mail"
	"hiregate/internal/engine/telemetry"
	"hiregate/internal/engine/work"
	"hiregate/store"
)

// appFlags are the application's settings that serve, demo and worker share.
type appFlags struct {
	Auth  auth.Options   `embed:""`
	HTTP  httpapi.Config `embed:""`
	Files files.Options  `embed:"" group:"Files"`

	Exports gateway.ExportOptions `embed:"" group:"Import and export"`
	Imports gateway.ImportOptions `embed:"" group:"Import and export"`

	Mail     mail.Options           `embed:"" group:"Mail and background work"`
	Queues   work.Options           `embed:"" group:"Mail and background work"`
	Webhooks gateway.WebhookOptions `embed:"" group:"Mail and background work"`
	Work     bool                   `default:"true" negatable:"" group:"Mail and background work" help:"Work the queues in this process. Without it, run a worker."`

	Telemetry telemetry.Options `embed:"" group:"Observability"`

	// Plugins holds the product's Flags.
	kong.Plugins
}

func (f appFlags) config(c *Console, database store.Options, log *slog.Logger, demo bool) gateway.Config {
	config := c.config(database.URL)
	config.Store, config.Auth, config.HTTP, config.Files, config.Log = database, f.Auth, f.HTTP, f.Files, log
	config.Mail, config.Work, config.Webhooks = f.Mail, f.Queues, f.Webhooks
	config.Exports, config.Imports = f.Exports, f.Imports
	if demo {
		config.HTTP = config.HTTP.ForDemo()
	}
	if c.program.Flags != nil {
		c.program.Flags.Apply(&config, demo)
	}
	return config
}

// listen starts answering probes.
func (f appFlags) listen(ctx context.Context, c *Console, at listenFlags, log *slog.Logger) (*listener, error) {
	f.HTTP.Tenant = httpapi.TenantOf(c.policy)
	return at.start(ctx, f.HTTP, c.program.describeBuild(), log)
}

// open gives use a gateway on a database that is fit to serve, and closes it afterwards.
func (f appFlags) open(ctx context.Context, config gateway.Config, use func(*gateway.Gateway) error) (err error) {
	var stopTelemetry func()
	if config.Telemetry, stopTelemetry, err = startTelemetry(ctx, f.Telemetry, config.Log); err != nil {
		return err
	}
	defer stopTelemetry()
	if err := gateway.Check(ctx, config); err != nil {
		return err
	}
	g, err := gateway.New(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, g.Close()) }()
	if !config.Mail.On() {
		config.Log.InfoContext(ctx, "no mail is sent, since there is no --smtp-url")
	}
	return use(g)
}

// serve keeps the application's background work and its pool alive until the
// last request has finished.
func (f appFlags) serve(ctx context.Context, l *listener, config gateway.Config, ready func()) error {
	return f.open(ctx, config, func(g *gateway.Gateway) error {
		var background sync.WaitGroup
		defer background.Wait()
		backgroundCtx, stop := context.WithCancel(context.WithoutCancel(ctx))
		defer stop()
		if f.Work {
			background.Go(func() { g.Run(backgroundCtx) })
		}
		return l.serve(ctx, g, ready)
	})
}
