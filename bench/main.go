// Command bench measures Hiregate against PostGraphile and pgbench, and against
// itself at a tenth of the size. Its figures mean something only as ratios within
// one run. docs/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Sections    []string `default:"compare,own,largest,confidential,who-can,reads,scale,memory,fairness,bounds,sheets" enum:"compare,own,largest,confidential,who-can,reads,scale,memory,fairness,bounds,sheets" help:"What to measure: ${enum}."`
	Workloads   []string `placeholder:"TEXT" help:"Only the workloads and pages whose name contains one of these, such as pipeline or seeker/."`
	Systems     []string `default:"hiregate,one-layer,postgraphile,pgbench" enum:"hiregate,one-layer,postgraphile,pgbench" help:"What to compare: ${enum}."`
	Connections []int    `default:"1,16" help:"The numbers of connections to measure at."`
	PoolSize    int      `default:"16" help:"Database connections for each system; PostGraphile's processes share them."`
	Rounds      int      `default:"3" help:"Interleaved rounds of each measurement."`
	Seconds     float64  `default:"2" help:"The length of a round. A page of the scale section gets an eighth of it."`

	Applications int    `default:"1000000" help:"The size of the data. The scale section also uses a tenth of it."`
	SheetRows    int    `default:"100000" help:"The most applicants that the sheets section imports and exports."`
	CacheDir     string `type:"path" help:"Where the seeded databases stay between runs (default: hiregate-bench in the user's cache folder)."`
	Reseed       bool   `help:"Seed again, as is needed after an edit to the generator or to an applied migration."`
	Node         string `default:"node" env:"NODE" help:"Node.js 22 or later, for PostGraphile."`

	Baseline   string `type:"path" placeholder:"FILE" help:"Another build of hiregate, to compare on the same database."`
	CPUProfile string `name:"cpu-profile" type:"path" placeholder:"FILE" help:"Write a CPU profile of the Hiregate server."`
	ShowSQL    bool   `name:"show-sql" help:"Print the statements of each workload, with their times."`
	Hold       bool   `help:"Measure nothing: print how to reach the database and the server, and wait for Ctrl-C."`
}

func (o *options) Validate() error {
	switch {
	case o.Rounds < 1 || o.Seconds < 0.1:
		return errors.New("--rounds must be at least 1 and --seconds at least 0.1")
	case len(o.Connections) == 0 || slices.Min(o.Connections) < 1 || slices.Max(o.Connections) > maxConnections:
		return fmt.Errorf("--connections must be from 1 to %d", maxConnections)
	case o.PoolSize < peerProcesses || o.PoolSize%peerProcesses != 0:
		return fmt.Errorf("--pool-size must be a positive multiple of %d", peerProcesses)
	case o.SheetRows < 100 || o.SheetRows > 100_000:
		return errors.New("--sheet-rows must be from 100 to 100000")
	case o.Applications < 20_000:
		return errors.New("--applications must be at least 20000")
	}
	return nil
}

func (o *options) round() time.Duration { return time.Duration(o.Seconds * float64(time.Second)) }

func main() {
	if profile := os.Getenv(profileVariable); profile != "" {
		os.Exit(serveProfiled(profile))
	}
	var opts options
	kong.Parse(&opts, kong.Name("bench"), kong.Description("Benchmark Hiregate. Run it from the root of the checkout."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, &opts)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, opts *options) (err error) {
	r := &rig{options: opts, out: os.Stdout}
	defer func() { err = errors.Join(err, r.close()) }()
	if err := r.open(ctx); err != nil {
		return err
	}
	if opts.Hold {
		fmt.Printf("Owner:   %s\nRuntime: %s\nGraphQL: http://%s/graphql\n", r.data.OwnerURL, r.data.RuntimeURL, r.hiregate.addresses[0])
		<-ctx.Done()
		return nil
	}
	start := time.Now()
	for _, section := range []struct {
		name string
		run  func(context.Context) error
	}{{"compare", r.compare}, {"own", r.own}, {"largest", r.largest}, {"confidential", r.confidential}, {"who-can", r.whoCan}, {"reads", r.reads}, {"scale", r.scale}, {"memory", r.memory}, {"fairness", r.fairness}, {"bounds", r.bounds}, {"sheets", r.sheets}} {
		if slices.Contains(opts.Sections, section.name) {
			if err := section.run(ctx); err != nil {
				return err
			}
		}
	}
	if r.measured == 0 && len(r.failures) == 0 {
		return errors.New("--workloads matches nothing in these sections")
	}
	say("Finished in %s.", time.Since(start).Round(time.Second))
	return errors.Join(r.failures...)
}

// say reports progress, away from the results on standard output.
func say(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
