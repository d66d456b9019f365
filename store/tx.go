package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/authz"
	fair "hiregate/internal/engine/limits"
	pgconn "hiregate/store/internal/conn"
)

// endTimeout bounds a COMMIT or ROLLBACK, which must be sent even when the caller has gone.
const endTimeout = 10 * time.Second

var errEnded = errors.New("the transaction has ended")

// Tx is one transaction. It takes a connection at its first statement, and must be ended with Commit or Rollback.
// It is safe for concurrent use: statements take turns, since lib/pq corrupts a connection that two use at once.
type Tx struct {
	db       *DB
	readOnly bool

	mu   sync.Mutex
	conn *sqlx.Conn
	// turn is held with the connection, for a caller whose transactions each take one.
	turn *fair.Turn
	// setting is the viewer that the database now has.
	setting string
	// failed is the first error. After it nothing more is run, and nothing is committed.
	failed error
	// tainted is set when the connection is not to be reused: a cancel request may still be on its way to it.
	tainted bool
	stamped time.Time
	// rolesTouched is set by a write to a table that viewers are loaded from.
	rolesTouched atomic.Bool
	standing     standing
	// onReplica is cleared if the replica gives no connection.
	onReplica bool
	guess     guess
	// viewerApart lets a viewer be loaded before the transaction begins.
	viewerApart bool
	later       *later
	// following is the write whose after hooks are running.
	following *pipeline
}

// Read starts a read-only transaction, which sees one snapshot throughout.
func (db *DB) Read() *Tx { return &Tx{db: db, readOnly: true} }

// Write starts a transaction that can write.
func (db *DB) Write() *Tx { return &Tx{db: db} }

// DB returns the database that the transaction is in.
func (tx *Tx) DB() *DB { return tx.db }

// Do runs work as v, and commits if it returns no error.
func (tx *Tx) Do(ctx context.Context, v *authz.Viewer, work func(*Repo) error) error {
	defer tx.Rollback(ctx)
	repo := tx.As(v)
	if err := work(repo); err != nil {
		return err
	}
	if err := repo.confirmStanding(ctx); err != nil {
		return err
	}
	return tx.Commit(ctx)
}

// asSystem is Do for the server's own work, which has no actor.
func (tx *Tx) asSystem(ctx context.Context, work func(system *Repo) error) error {
	return tx.Do(ctx, new(authz.Viewer).AsSystem(), work)
}

// Commit makes the writes last. If a statement or a write has failed, it rolls back and returns that error.
func (tx *Tx) Commit(ctx context.Context) error {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if tx.later != nil {
		_ = tx.sendLater(ctx, tx.later.system.setting) // Its error is the transaction's.
	}
	if failed := tx.failed; failed != nil {
		_ = tx.end(ctx, "ROLLBACK")
		return failed
	}
	return tx.end(ctx, "COMMIT")
}

// Rollback ends the transaction and keeps nothing. After Commit it does nothing.
func (tx *Tx) Rollback(ctx context.Context) {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	_ = tx.end(ctx, "ROLLBACK") // A connection that fails here is closed, which rolls back too.
}

func (tx *Tx) end(ctx context.Context, command string) error {
	tx.failed = errEnded
	if tx.turn != nil {
		defer tx.turn.End()
	}
	if tx.conn == nil {
		return nil
	}
	var err error
	switch {
	case tx.tainted && command != "COMMIT": // Closing the connection rolls back.
	case tx.readOnly && !tx.tainted && pgconn.RollBackLater(tx.conn):
	default:
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeToEnd(ctx))
		defer cancel()
		_, err = tx.conn.ExecContext(ctx, command)
	}
	release(tx.conn, err != nil || tx.tainted)
	tx.conn = nil
	return tx.db.classify(context.Background(), err)
}

// timeToEnd keeps a silent connection from holding a request much past its deadline.
func timeToEnd(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(endTimeout, max(0, time.Until(deadline))+pgconn.AnswerWithin)
	}
	return endTimeout
}

func release(conn *sqlx.Conn, discard bool) {
	if discard {
		_ = conn.Raw(func(any) error { return driver.ErrBadConn })
	}
	_ = conn.Close()
}

func (tx *Tx) fail(err error) {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if tx.failed == nil {
		tx.failed = err
	}
}

// now gives each write of a transaction a later time than the one before, so that history keeps its order.
func (tx *Tx) now() time.Time {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	now := tx.db.config.Now().UTC().Truncate(time.Microsecond)
	if !now.After(tx.stamped) {
		now = tx.stamped.Add(time.Microsecond)
	}
	tx.stamped = now
	return now
}

// statement gives send its turn, within the middleware.
func (tx *Tx) statement(ctx context.Context, sql string, send func(context.Context) error) error {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	return tx.send(ctx, sql, send)
}

// send is statement for a caller who holds tx.mu.
func (tx *Tx) send(ctx context.Context, sql string, send func(context.Context) error) error {
	if tx.failed != nil {
		return tx.failed
	}
	err := through(ctx, tx.db.config.Middleware, Call{Operation: Statement, SQL: sql}, func(ctx context.Context) error {
		err := send(ctx)
		tx.tainted = tx.tainted || ctx.Err() != nil || pq.As(err, stalePlan) != nil
		if tx.onReplica && replayConflict(err) {
			err = unavailable(err)
		}
		return tx.db.classify(ctx, err)
	})
	tx.failed = err
	return err
}

// actAs sends the viewer as a statement of its own. Set at the start of a data statement, it would hold or not by the plan.
// It returns the rows of next if that could travel with the transaction's opening, and otherwise nil.
func (tx *Tx) actAs(ctx context.Context, setting string, next request) (rows *sqlx.Rows, err error) {
	switch {
	case tx.conn == nil && tx.guess.unproved != nil:
		return tx.beginProving(ctx, setting, next)
	case tx.conn == nil:
		return nil, tx.begin(ctx, setting, func(conn *sqlx.Conn, opening string) error {
			_, err := conn.ExecContext(ctx, opening)
			return err
		})
	case tx.setting != setting:
		tx.setting = setting
		_, err = tx.conn.ExecContext(ctx, setViewer(setting))
	}
	return nil, err
}

func setViewer(setting string) string {
	return "SET LOCAL " + authz.SettingName + " = " + pq.QuoteLiteral(setting)
}

// begin takes a connection, on which send must run the commands that open the transaction.
func (tx *Tx) begin(ctx context.Context, setting string, send func(conn *sqlx.Conn, opening string) error) (err error) {
	if tx.turn, err = fair.TakeTurn(ctx); err != nil {
		return err
	}
	mode := "READ COMMITTED; "
	if tx.readOnly {
		mode = "REPEATABLE READ READ ONLY; "
	}
	opening := "BEGIN ISOLATION LEVEL " + mode + tx.db.limits + setViewer(setting)
	tx.setting = setting
	tx.conn, err = tx.connect(ctx, func(conn *sqlx.Conn) error { return send(conn, opening) })
	return err
}

// apart runs a statement that only reads, in no transaction.
func (db *DB) apart(ctx context.Context, ask func(*sqlx.Conn) error) error {
	turn, err := fair.TakeTurn(ctx)
	if err != nil {
		return err
	}
	if turn != nil {
		defer turn.End()
	}
	conn, err := connect(ctx, db.pool, ask)
	if err == nil {
		release(conn, ctx.Err() != nil)
	}
	return err
}

// connect takes a connection on which first has succeeded. After a restart of PostgreSQL every idle
// connection is dead, and shows it only when used, so first must be safe to repeat.
func connect(ctx context.Context, pool *sqlx.DB, first func(*sqlx.Conn) error) (*sqlx.Conn, error) {
	for attempt := 0; ; attempt++ {
		conn, err := pool.Connx(ctx)
		if err != nil {
			return nil, unavailable(err)
		}
		if err = first(conn); err == nil {
			return conn, nil
		}
		release(conn, true)
		if !lostConnection(err) || attempt >= pool.Stats().MaxOpenConnections || ctx.Err() != nil {
			return nil, err
		}
	}
}
