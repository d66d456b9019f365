// Package store reads and writes rows. A caller reaches rows only through a Repo, which is scoped to one
// viewer: every statement carries that viewer's predicate, and runs under their row security.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"reflect"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	"hiregate/internal/engine/pgurl"
	"hiregate/store/internal/changes"
	"hiregate/store/internal/conn"
)

// Options say how to reach the database as the runtime role.
type Options struct {
	URL              string        `name:"database-url" required:"" placeholder:"URL" help:"PostgreSQL URL of the runtime role."`
	ListenURL        string        `name:"listen-url" placeholder:"URL" help:"PostgreSQL URL for the one LISTEN connection that feeds subscriptions, if --database-url leads to PgBouncer. off serves no subscriptions."`
	ReplicaURL       string        `name:"replica-url" placeholder:"URL" help:"PostgreSQL URL of the runtime role on a streaming standby, for guests' queries. They go to the primary while it is down or behind."`
	ReplicaMaxLag    time.Duration `name:"replica-max-lag" default:"10s" help:"How far behind the primary the replica may be."`
	PoolSize         int           `name:"pool-size" default:"16" help:"Most connections to the database."`
	StatementCache   int           `name:"statement-cache" default:"256" help:"Prepared statements kept per connection. Set 0 behind PgBouncer in transaction mode."`
	StatementTimeout time.Duration `name:"statement-timeout" default:"10s" help:"Longest that one SQL statement may run."`
	ChangeRetention  time.Duration `name:"change-retention" default:"168h" help:"How long the change log is kept, and so how old a cursor of the change feed may be."`
	RecordReads      bool          `name:"record-reads" default:"true" negatable:"" help:"Record who reads sensitive fields, downloads files and exports lists."`
	ReadRetention    time.Duration `name:"read-retention" default:"17520h" help:"How long those records are kept. 0 keeps them for ever."`
}

// DefaultOptions returns the options that the command line defaults to.
func DefaultOptions(url string) Options {
	return Options{
		RecordReads: true, ReadRetention: 2 * 365 * 24 * time.Hour,
		URL: url, ReplicaMaxLag: 10 * time.Second, PoolSize: 16, StatementCache: 256, StatementTimeout: 10 * time.Second,
		ChangeRetention: DefaultChangeRetention,
	}
}

// settings are the runtime's own. Page sizes and states are written into the statements,
// which leaves nothing for a plan made for each call to gain.
func (o Options) settings(scope string) string {
	return fmt.Sprintf("SET %[1]s statement_timeout = %[2]d; SET %[1]s jit = off; SET %[1]s plan_cache_mode = force_generic_plan; SET %[1]s %[3]s = on; ",
		scope, o.StatementTimeout.Milliseconds(), authz.PlansByRole)
}

// Config is what the store serves: the policy, a struct for each of its types, and the rules of the workflow.
type Config struct {
	Policy *authz.Policy
	// Records holds a zero struct for each stored type, named as the type is.
	Records    []Record
	Hooks      *Hooks
	Middleware []Middleware
	// Migrations are the product's, as for Migrate. Verify holds the database to them.
	Migrations fs.FS
	// Mail says that something works the queue of letters. Without it, Repo.Post does nothing.
	Mail bool
	// Now is the clock that stamps rows. It defaults to time.Now.
	Now func() time.Time
	// Log defaults to slog.Default().
	Log *slog.Logger
}

const viewersKept = 20_000

// DB is a pool of the runtime role's connections.
type DB struct {
	config  Config
	pool    *sqlx.DB
	replica *Replica
	// probe has one connection of its own, so that Ping does not wait behind requests.
	probe *sqlx.DB
	// pooler is set when connections can keep no state, and limits are then the settings that travel with BEGIN.
	pooler  bool
	limits  string
	tables  map[*authz.Type]*table
	structs map[reflect.Type]*table
	// kept holds recent viewers, by Identity.key. Each is a guess until a transaction has proved it.
	kept *lru.Cache[string, *keptViewer]

	listenURL string
	hub       *changes.Hub
	log       *changes.Log
	retention time.Duration
	reads     *readQueue
}

// Open binds the structs to the policy's types and connects.
func Open(ctx context.Context, opts Options, config Config) (*DB, error) {
	if opts.PoolSize < 1 || opts.StatementCache < 0 || opts.StatementTimeout < time.Millisecond {
		return nil, fmt.Errorf("--pool-size must be at least 1, --statement-cache at least 0 and --statement-timeout at least 1ms")
	}
	if opts.ChangeRetention < 0 {
		return nil, errors.New("--change-retention cannot be negative")
	}
	if err := opts.cleanURLs(); err != nil {
		return nil, err
	}
	if config.Now == nil {
		config.Now = time.Now
	}
	config.Log = cmp.Or(config.Log, slog.Default())
	if config.Hooks == nil {
		config.Hooks = &Hooks{}
	}
	config.Hooks = config.Hooks.withNotices()
	reads, err := newReadQueue(opts, config.Policy)
	if err != nil {
		return nil, err
	}
	db := &DB{config: config, reads: reads, listenURL: cmp.Or(opts.ListenURL, opts.URL)}
	db.hub = changes.NewHub(db.readTail)
	db.log, db.retention = changes.NewLog(config.Policy), cmp.Or(opts.ChangeRetention, DefaultChangeRetention)
	db.kept, _ = lru.New[string, *keptViewer](viewersKept) // Only a size below 1 fails.
	if err := db.bind(); err != nil {
		return nil, err
	}
	if opts.StatementCache == 0 {
		db.pooler, db.limits = true, opts.settings("LOCAL")
	}

	connector, err := opts.connector(opts.URL)
	if err != nil {
		return nil, err
	}
	db.pool, db.probe = newPool(connector, opts.PoolSize), newPool(connector, 1)
	// The second connection finds a pooler that hands both the same session, with which the server would never be ready.
	if err = db.pool.PingContext(ctx); err == nil {
		err = db.Ping(ctx)
	}
	if err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("cannot reach PostgreSQL at --database-url: %w", blamePooler(err))
	}
	if opts.ReplicaURL != "" {
		if err := db.openReplica(ctx, opts); err != nil {
			_ = db.Close()
			return nil, err
		}
	}
	return db, nil
}

func (o Options) connector(url string) (driver.Connector, error) {
	return conn.NewConnector(url, o.StatementCache, o.settings("SESSION")+prepareViewer)
}

func newPool(connector driver.Connector, size int) *sqlx.DB {
	pool := sqlx.NewDb(sql.OpenDB(connector), "postgres")
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxLifetime(time.Hour)
	return pool
}

// Policy returns the policy that the store enforces.
func (db *DB) Policy() *authz.Policy { return db.config.Policy }

// Ping reports whether the database answers, however busy the pool is.
func (db *DB) Ping(ctx context.Context) error { return db.probe.PingContext(ctx) }

// Stats describes the pool.
func (db *DB) Stats() sql.DBStats { return db.pool.Stats() }

// Close stores the reads that wait to be recorded, and ends every connection.
func (db *DB) Close() error {
	db.closeReads()
	return errors.Join(db.replica.close(), db.probe.Close(), db.pool.Close())
}

// cleanURLs fits each URL to the driver.
func (o *Options) cleanURLs() (err error) {
	for flag, address := range map[string]*string{"--database-url": &o.URL, "--listen-url": &o.ListenURL, "--replica-url": &o.ReplicaURL} {
		if *address, err = pgurl.Clean(*address); err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
	}
	return nil
}
