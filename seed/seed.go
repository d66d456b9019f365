// Package seed fills an empty database with fictional data: the demo, or a large
// set that includes it.
//
// A world is planned first (who exists, and who applied where), by demo.go and
// large.go. The tables are then rendered from the plan and streamed with COPY.
package seed

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/lib/pq"

	"hiregate/internal/engine/password"
	"hiregate/internal/engine/pgurl"
)

// ErrNotEmpty means that the database has data, which Load left alone.
var ErrNotEmpty = errors.New("the database already has data")

// DemoApplications is the number of applications in the demo data.
const DemoApplications = 200

// maxApplications keeps a mistyped size from exhausting memory.
const maxApplications = 10_000_000

// Options configures Load. The zero value gives the demo data.
type Options struct {
	// Applications is the total to load, the demo's included. Employers, jobs and
	// candidates grow in proportion.
	Applications int
	// Files adds generated logos, portraits, résumés and certificates to the demo's rows.
	Files bool
	// Progress gets a progress bar while a large set loads. It may be nil.
	Progress io.Writer
	// Now is what every date is relative to. The zero value is the present.
	Now time.Time
}

// Load fills a migrated database as its owner, in one transaction. The same
// options give the same rows. Of several calls at once, one loads and the others
// wait for it and then return ErrNotEmpty.
func Load(ctx context.Context, ownerURL string, opts Options) error {
	if n := opts.Applications; n != 0 && (n < DemoApplications || n > maxApplications) {
		return fmt.Errorf("cannot seed %d applications: choose from %d (the demo data) to %d", n, DemoApplications, maxApplications)
	}
	if opts.Now.IsZero() {
		opts.Now = time.Now()
	}
	ownerURL, err := pgurl.Clean(ownerURL)
	if err != nil {
		return fmt.Errorf("seed: %w", err)
	}
	connector, err := pq.NewConnector(ownerURL)
	if err != nil {
		// The driver's text may quote the URL, and so the password.
		return errors.New("seed: the owner URL is not a valid PostgreSQL connection string")
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	if err := load(ctx, db, opts); err != nil {
		return fmt.Errorf("seed: %w", errors.Join(ctx.Err(), err))
	}
	return nil
}

// withoutChangeLog spares the log an entry for each row. A cursor from before the load would miss them, so it expires.
const withoutChangeLog = "SET LOCAL hiregate.unlogged = on; SELECT policy.reset_changes()"

func load(ctx context.Context, db *sql.DB, opts Options) error {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := claim(ctx, tx); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, withoutChangeLog); err != nil {
		return err
	}
	w := demoWorld(opts.Now.UTC().Truncate(time.Second))
	if w.passwordHash, err = password.Hash(Password); err != nil {
		return err
	}
	if opts.Applications > DemoApplications {
		w.grow(opts.Applications)
		err = loadInBulk(ctx, tx, w, opts.Progress)
	} else {
		err = loadInPlace(ctx, tx, w)
	}
	if err == nil {
		err = addRevisions(ctx, tx, w)
	}
	if err == nil && opts.Files {
		err = attachFiles(ctx, tx, w)
	}
	if err != nil {
		return err
	}
	if err := tx.Commit(); err != nil || opts.Applications <= DemoApplications {
		return err
	}
	// Rows that were changed after the copy have left their pages unfit for index-only scans.
	if _, err := db.ExecContext(ctx, "VACUUM (INDEX_CLEANUP ON) "+tableList()); err != nil {
		return fmt.Errorf("the data is loaded, but not vacuumed: %w", err)
	}
	return nil
}

// claim locks out other writers if the database is empty. It looks before it
// locks too, so that a run against a live database stalls nobody.
func claim(ctx context.Context, tx *sql.Tx) error {
	// With row security off, a role that would see only some rows gets an error.
	if _, err := tx.ExecContext(ctx, "SET LOCAL row_security = off; SET LOCAL statement_timeout = 0"); err != nil {
		return err
	}
	// Loads queue here. One that had already read a table would deadlock with one
	// that drops its indexes.
	if _, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock(hashtext('hiregate seed'))"); err != nil {
		return err
	}
	if err := requireEmpty(ctx, tx); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, "LOCK "+tableList()+" IN EXCLUSIVE MODE"); err != nil {
		return err
	}
	return requireEmpty(ctx, tx)
}

func requireEmpty(ctx context.Context, tx *sql.Tx) error {
	for _, t := range tables {
		var hasRows bool
		err := tx.QueryRowContext(ctx, "SELECT EXISTS (SELECT FROM "+t.name+")").Scan(&hasRows)
		var refusal *pq.Error
		switch {
		case errors.As(err, &refusal) && refusal.Code.Name() == "undefined_table":
			return fmt.Errorf("the table %s is missing: run `hiregate migrate` first", t.name)
		case errors.As(err, &refusal) && refusal.Code.Name() == "insufficient_privilege":
			return fmt.Errorf("connect as the owner of the tables: %w", err)
		case err != nil:
			return err
		case hasRows:
			return fmt.Errorf("%w (in %s): seed only an empty one", ErrNotEmpty, t.name)
		}
	}
	return nil
}

func loadInPlace(ctx context.Context, tx *sql.Tx, w *world) error {
	for _, t := range tables {
		if err := t.copy(ctx, tx, w, ""); err != nil {
			return err
		}
	}
	_, err := tx.ExecContext(ctx, "ANALYZE "+tableList())
	return err
}

func tableNames() []string {
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.name
	}
	return names
}

func tableList() string { return strings.Join(tableNames(), ", ") }
