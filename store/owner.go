package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
)

func openOwner(ctx context.Context, url string) (*sqlx.DB, error) {
	connector, err := newConnector(url, 0, "")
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

func ensureRole(ctx context.Context, conn *sqlx.DB, runtime pq.Config) error {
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
	// Another server may win, also one of another database: roles belong to the cluster.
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
