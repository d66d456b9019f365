// Package cli makes a whole program of a product, with the commands that every product needs: demo, serve, worker, migrate,
// doctor, explain, policy, bundle, user, erase, export-person, mail, queue and search-language.
//
//	func main() { cli.Program{Name: "helpdesk", Product: product}.Main() }
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

// Exit codes.
const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
)

type root struct {
	Demo         demoCommand         `cmd:"" help:"Run the demo: start a private PostgreSQL, seed it and serve."`
	Serve        serveCommand        `cmd:"" help:"Serve from your own PostgreSQL. Never seeds."`
	Worker       workerCommand       `cmd:"" help:"Send mail and run the recurring tasks, and serve no requests."`
	Migrate      migrateCommand      `cmd:"" help:"Bring tables, policies, grants and the runtime role up to date, and repair stamps."`
	Doctor       doctorCommand       `cmd:"" help:"Find hidden rows, drifted policies and a runtime role that could bypass them. Changes nothing."`
	Bundle       bundleCommand       `cmd:"" help:"Work with bundles of persisted queries."`
	Explain      explainCommand      `cmd:"" help:"Say why a person can or cannot read and change a row, which rows they list, or who can read a row."`
	Policy       policyCommand       `cmd:"" help:"Print who may do what, as the schema declares it, or what a change to it would do."`
	User         userCommand         `cmd:"" help:"Create accounts, set ${role}s and reset passwords."`
	Erase        eraseCommand        `cmd:"" help:"Erase a person's identity, files and free text for good. Ids and counts stay."`
	ExportPerson exportPersonCommand `cmd:"" help:"Write all that is stored about a person to a ZIP archive of JSON and files."`
	Mail         mailCommand         `cmd:"" help:"Check the settings of mail."`
	Queue        queueCommand        `cmd:"" help:"List and retry background jobs that have failed."`

	SearchLanguage searchLanguageCommand `cmd:"" help:"Print or change the language whose word endings searches ignore."`

	Log     logFlags         `embed:""`
	Version kong.VersionFlag `help:"Print the build and exit." env:"-"`
}

// Main runs the command that the process's arguments name, and exits.
func (p Program) Main() { os.Exit(p.Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr)) }

// Run runs the command that args name, until it is done or a signal comes. It returns 0, or 1 for a failure, or 2 for wrong usage.
func (p Program) Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	ctx, stop := untilSignal(ctx)
	defer stop()

	c := &Console{Out: stdout, Err: stderr, program: p}
	var err error
	if c.policy, err = p.Product.Schema.Policy(); err != nil {
		c.fail(err)
		return exitFailure
	}
	var flags root
	exited := false // After --help or --version.
	parser := c.newParser(&flags, kong.Writers(stdout, stderr), kong.Exit(func(int) { exited = true }))
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if exited {
		return exitOK
	}
	if err != nil {
		fmt.Fprintf(stderr, "%s: %s\n%s\n", p.Name, redact(err.Error()), c.usageHint(err))
		return exitUsage
	}

	c.logFlags = flags.Log
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(c); err != nil {
		if ctx.Err() != nil {
			err = fmt.Errorf("interrupted: %w", err)
		}
		if c.fail(err); errors.As(err, new(usageError)) {
			return exitUsage
		}
		return exitFailure
	}
	return exitOK
}

// usageError ends a command as wrong usage does.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func (c *Console) newParser(flags *root, options ...kong.Option) *kong.Kong {
	p := c.program
	if p.Flags != nil {
		for _, app := range []*appFlags{&flags.Serve.App, &flags.Demo.App, &flags.Worker.App} {
			app.Plugins = kong.Plugins{p.Flags}
		}
	}
	for _, command := range p.Commands {
		options = append(options, kong.DynamicCommand(command.Name, command.Help, "", command.Runner))
	}
	role := roleOf(c.policy)
	return kong.Must(flags, append(options,
		kong.Name(p.Name),
		kong.Description(p.Description),
		kong.PostBuild(c.nameTenantFlag),
		kong.DefaultEnvars(c.prefix()),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{
			"version": p.describeBuild(), "name": p.Name, "prefix": c.prefix(), "header": c.policy.TenantHeader(),
			"role": role.noun(), "roles": strings.Join(role.choices(), ","), "rolesInWords": strings.Join(role.choices(), ", "),
		},
	)...)
}

// nameTenantFlag calls --tenant what the schema calls the tenant.
func (c *Console) nameTenantFlag(parser *kong.Kong) error {
	return kong.Visit(parser.Model, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok && flag.Name == "tenant" {
			flag.Name = strings.ToLower(c.policy.TenantName())
		}
		return next(nil)
	})
}

func (c *Console) usageHint(err error) string {
	path := c.program.Name
	if parse, ok := errors.AsType[*kong.ParseError](err); ok && parse.Context != nil && parse.Context.Selected() != nil {
		path = parse.Context.Selected().FullPath()
	}
	return fmt.Sprintf("Run \"%s --help\" for the flags and their %s_* variables.", path, c.prefix())
}

// untilSignal ends the context at the first signal, and lets a second one end
// the process at once.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // Listening for it would undo nohup.
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
