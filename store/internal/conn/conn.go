// Package conn makes the database's connections: lib/pq's, with prepared statements kept and silence noticed.
package conn

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/lib/pq"
)

// connector makes lib/pq connections that keep their statements prepared. database/sql's own Stmt cannot:
// it has no bound, and is prepared again on each sql.Conn.
type connector struct {
	driver.Connector
	statements int
	// setUp is run on each new connection.
	setUp string
}

// NewConnector with no statements to keep leaves no state on a connection, and does not run setUp.
func NewConnector(address string, statements int, setUp string) (driver.Connector, error) {
	config, err := pq.NewConfig(address)
	if err != nil {
		// The URL's own error would print the password.
		if bad := new(url.Error); errors.As(err, &bad) {
			err = errors.New("it is malformed; percent-encode any special character in the password")
		}
		return nil, fmt.Errorf("the database URL should look like postgres://USER@HOST:5432/DATABASE: %w", err)
	}
	if config.ApplicationName == "" {
		config.ApplicationName = "hiregate"
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	// An unprepared statement then takes one round trip, so a pooler cannot split it over two connections.
	config.BinaryParameters = statements == 0
	base, err := pq.NewConnectorConfig(config)
	if err != nil {
		return nil, err
	}
	if statements == 0 {
		return watchSilence(base), nil
	}
	return connector{watchSilence(base), statements, setUp}, nil
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	base, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := base.(pqConn).ExecContext(ctx, c.setUp, nil); err != nil {
		_ = base.Close()
		return nil, err
	}
	prepared, err := simplelru.NewLRU(c.statements, func(_ string, s pqStmt) { _ = s.Close() })
	named, _ := simplelru.NewLRU[string, string](c.statements, nil) // It fails only as the other does.
	return &conn{statements: c.statements, named: named, pqConn: base.(pqConn), socket: base.(*watchedConn).socket, prepared: prepared}, err
}

type pqConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

type pqStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

type conn struct {
	pqConn
	socket   *socket
	prepared *simplelru.LRU[string, pqStmt]
	late     lateRollback
	// named holds the names of the statements that Inline has prepared. It and prepared each keep so many statements.
	named              *simplelru.LRU[string, string]
	statements, serial int
}

func (c *conn) statement(ctx context.Context, query string) (pqStmt, error) {
	if s, ok := c.prepared.Get(query); ok {
		c.socket.watch(ctx)
		return s, nil
	}
	s, err := c.pqConn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	c.prepared.Add(query, s.(pqStmt))
	return s.(pqStmt), nil
}

// QueryContext leaves a query that opens its own transaction unprepared, since it is several statements.
func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	ctx = watched(ctx)
	text, err := c.ready(ctx, query)
	if err != nil {
		return nil, err
	}
	if begins(query) {
		return c.pqConn.QueryContext(ctx, text, args)
	}
	s, err := c.statement(ctx, text)
	if err != nil {
		return nil, err
	}
	return s.QueryContext(ctx, args)
}

// ExecContext leaves a command without arguments unprepared: it may be several, such as BEGIN and its settings.
func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	text, err := c.ready(ctx, query)
	if err != nil {
		return nil, err
	}
	if len(args) == 0 {
		return c.pqConn.ExecContext(ctx, text, args)
	}
	s, err := c.statement(ctx, text)
	if err != nil {
		return nil, err
	}
	return s.ExecContext(ctx, args)
}

func (c *conn) Ping(ctx context.Context) error {
	if _, err := c.ready(ctx, ""); err != nil {
		return err
	}
	return c.pqConn.Ping(ctx)
}

func (c *conn) ResetSession(ctx context.Context) error {
	c.wake()
	return c.pqConn.ResetSession(ctx)
}

func (c *conn) Close() error {
	c.wake()
	return c.pqConn.Close()
}

func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if _, err := c.ready(ctx, ""); err != nil {
		return nil, err
	}
	return c.pqConn.PrepareContext(ctx, query)
}

func (c *conn) BeginTx(ctx context.Context, opts driver.TxOptions) (driver.Tx, error) {
	if _, err := c.ready(ctx, ""); err != nil {
		return nil, err
	}
	return c.pqConn.BeginTx(ctx, opts)
}
