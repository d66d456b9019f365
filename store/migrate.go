package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
	"github.com/pressly/goose/v3"

	"hiregate/authz"
)

//go:embed migrations/*.sql
var migrations embed.FS

// migrationLock is the advisory lock under which servers take turns to migrate.
const migrationLock = 0x6869726567617465

// MigrateOptions name the two roles and the policy to install.
type MigrateOptions struct {
	// OwnerURL connects as the role that owns the tables. It needs CREATEROLE if the runtime role is missing.
	OwnerURL string
	// RuntimeURL names the role that serves requests, and gives its password if it has to be created.
	RuntimeURL string
	Policy     *authz.Policy
	Log        *slog.Logger
}

// MigrateReport says what Migrate did.
type MigrateReport struct {
	// Version is the schema's version now, and Applied counts the migrations that it took.
	Version int64
	Applied int
}

// Migrate brings the tables, the runtime role, the policies and the grants up to date.
// Several servers may run it at once.
func Migrate(ctx context.Context, opts MigrateOptions) (*MigrateReport, error) {
	if _, err := newConnector(opts.RuntimeURL, 0); err != nil {
		return nil, fmt.Errorf("--database-url: %w", err)
	}
	runtime, _ := pq.NewConfig(opts.RuntimeURL)
	owner, err := openOwner(ctx, opts.OwnerURL)
	if err != nil {
		return nil, err
	}
	defer func() { _ = owner.Close() }() // Which also frees the lock.

	conn, err := owner.Connx(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	if _, err := conn.ExecContext(ctx, "SELECT pg_advisory_lock($1)", migrationLock); err != nil {
		return nil, err
	}
	if err := ensureRole(ctx, conn, runtime); err != nil {
		return nil, err
	}
	report, err := migrateTables(ctx, owner.DB)
	if err != nil {
		return nil, err
	}
	return report, installPolicies(ctx, conn, opts.Policy, runtime.User)
}

func openOwner(ctx context.Context, url string) (*sqlx.DB, error) {
	connector, err := newConnector(url, 0)
	if err != nil {
		return nil, fmt.Errorf("--owner-url: %w", err)
	}
	owner := sqlx.NewDb(sql.OpenDB(connector), "postgres")
	if err := owner.PingContext(ctx); err != nil {
		_ = owner.Close()
		return nil, fmt.Errorf("cannot reach PostgreSQL at --owner-url: %w", err)
	}
	return owner, nil
}

func ensureRole(ctx context.Context, conn *sqlx.Conn, runtime pq.Config) error {
	var isOwner, exists bool
	probe := func() error {
		return conn.QueryRowContext(ctx, "SELECT current_user = $1, EXISTS (SELECT FROM pg_roles WHERE rolname = $1)", runtime.User).
			Scan(&isOwner, &exists)
	}
	if err := probe(); err != nil || exists && !isOwner {
		return err
	}
	if isOwner {
		return fmt.Errorf("--database-url and --owner-url both use the role %q, and an owner bypasses row security: "+
			"name another role in --database-url, and migrate will create it", runtime.User)
	}
	create := "CREATE ROLE " + pq.QuoteIdentifier(runtime.User) + " LOGIN NOINHERIT"
	if runtime.Password != "" {
		create += " PASSWORD " + pq.QuoteLiteral(runtime.Password)
	}
	// Roles belong to the cluster and the lock to one database, so another database's migration may win.
	if _, err := conn.ExecContext(ctx, create); err != nil && (probe() != nil || !exists) {
		return fmt.Errorf("cannot create the runtime role %q; create it yourself, or give the owner CREATEROLE: %s", runtime.User, serverMessage(err))
	}
	return nil
}

// serverMessage leaves out the statement that lib/pq may quote, since that can hold a password.
func serverMessage(err error) string {
	if e := pq.As(err); e != nil {
		return e.Message
	}
	return err.Error()
}

func migrateTables(ctx context.Context, owner *sql.DB) (*MigrateReport, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, owner, files, goose.WithTableName(migrationsTable))
	if err != nil {
		return nil, err
	}
	applied, err := provider.Up(ctx)
	if err != nil {
		return nil, fmt.Errorf("migrating the tables: %w", err)
	}
	version, err := provider.GetDBVersion(ctx)
	return &MigrateReport{Version: version, Applied: len(applied)}, err
}
