package seed_test

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"hiregate/internal/pgtest"
	"hiregate/seed"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func migrate(ctx context.Context, db pgtest.Database) error {
	conn, err := sql.Open("postgres", db.OwnerURL)
	if err != nil {
		return err
	}
	defer conn.Close()
	files, _ := filepath.Glob("../store/migrations/*.sql")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if _, err := conn.ExecContext(ctx, string(text)); err != nil {
			return err
		}
	}
	return nil
}

func seeded(opts seed.Options) *pgtest.Template {
	return pgtest.NewTemplate(func(ctx context.Context, db pgtest.Database) error {
		if err := migrate(ctx, db); err != nil {
			return err
		}
		return seed.Load(ctx, db.OwnerURL, opts)
	})
}

const largeSize = 5000

var (
	empty = pgtest.NewTemplate(migrate)
	demo  = seeded(seed.Options{})
	large = seeded(seed.Options{Applications: largeSize})
)

func open(t *testing.T, template *pgtest.Template) *sql.DB {
	t.Helper()
	return connect(t, template.Clone(t))
}

func connect(t *testing.T, db pgtest.Database) *sql.DB {
	t.Helper()
	return pgtest.Open(t, db.OwnerURL)
}

func text(t *testing.T, db *sql.DB, query string, args ...any) string {
	t.Helper()
	var value sql.NullString
	if err := db.QueryRowContext(t.Context(), query, args...).Scan(&value); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return value.String
}

func expect(t *testing.T, db *sql.DB, want, query string, args ...any) {
	t.Helper()
	if got := text(t, db, query, args...); got != want {
		t.Errorf("%s %v\n got %s\nwant %s", query, args, got, want)
	}
}
