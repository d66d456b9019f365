package seed_test

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	"hiregate/internal/testkit/pgtest"
	"hiregate/seed"
)

func tablesWith(t *testing.T, db *sql.DB, column string) []string {
	t.Helper()
	return strings.Fields(text(t, db, `
		SELECT string_agg(table_name, ' ' ORDER BY table_name) FROM information_schema.columns
		WHERE table_schema = 'public' AND column_name = $1 AND table_name NOT LIKE 'goose%'`, column))
}

// structure describes every index and constraint.
func structure(t *testing.T, db *sql.DB) string {
	t.Helper()
	return text(t, db, `SELECT string_agg(line, E'\n' ORDER BY line) FROM (
		SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' UNION ALL
		SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace) t (line)`)
}

func TestOfTwoLoadsAtOnceOneWinsAndOneIsRefused(t *testing.T) {
	t.Parallel()
	for name, size := range map[string]int{"demo": 0, "bulk": 300} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db, results := empty.Clone(t), make(chan error)
			for range 2 {
				go func() { results <- seed.Load(t.Context(), db.OwnerURL, seed.Options{Applications: size}) }()
			}
			first, second := <-results, <-results
			if (first == nil) == (second == nil) || !errors.Is(errors.Join(first, second), seed.ErrNotEmpty) {
				t.Errorf("got %v and %v, want one success and one ErrNotEmpty", first, second)
			}
			expect(t, connect(t, db), "true", "SELECT count(*) = $1 FROM applications", max(size, seed.DemoApplications))
		})
	}
}

func TestADatabaseWithOneRowIsLeftAlone(t *testing.T) {
	t.Parallel()
	db := empty.Clone(t)
	conn := connect(t, db)
	text(t, conn, `INSERT INTO skills (id, name, aliases, created_at, updated_at) VALUES (gen_random_uuid(), 'Mine', '{}', now(), now()) RETURNING id`)
	if err := seed.Load(t.Context(), db.OwnerURL, seed.Options{Applications: 1000}); !errors.Is(err, seed.ErrNotEmpty) {
		t.Errorf("got %v, want ErrNotEmpty", err)
	}
	expect(t, conn, "Mine", "SELECT string_agg(name, '') FROM skills")
}

func TestAMistakeIsRefusedWithItsCure(t *testing.T) {
	t.Parallel()
	db := empty.Clone(t)
	for _, c := range []struct {
		url  string
		size int
		want string
	}{
		{db.OwnerURL, 199, "choose from 200"},
		{db.OwnerURL, -1, "choose from 200"},
		{pgtest.Empty(t).OwnerURL, 0, "run `hiregate migrate`"},
		{db.RuntimeURL, 0, "connect as the owner"},
		{"postgres://owner:se cret@%/", 0, "not a valid PostgreSQL connection string"},
	} {
		if err := seed.Load(t.Context(), c.url, seed.Options{Applications: c.size}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

type writerFunc func(string)

func (f writerFunc) Write(p []byte) (int, error) {
	f(string(p))
	return len(p), nil
}

func TestAnInterruptedLoadLeavesNoRowAndEveryIndex(t *testing.T) {
	t.Parallel()
	db := empty.Clone(t)
	conn := connect(t, db)
	before := structure(t, conn)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := seed.Load(ctx, db.OwnerURL, seed.Options{Applications: 300, Progress: writerFunc(func(line string) {
		if strings.Contains(line, "indexing") {
			cancel()
		}
	})})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want context.Canceled", err)
	}
	expect(t, conn, "0", "SELECT count(*) FROM users")
	if structure(t, conn) != before {
		t.Error("the indexes or constraints changed")
	}
}

func TestALargeSetIsSkewedAndKeepsTheDemoAndTheSchema(t *testing.T) {
	t.Parallel()
	db, scale := open(t, large), seed.ScaleOf(largeSize)
	expect(t, db, "5000 100 1000", "SELECT concat_ws(' ', (SELECT count(*) FROM applications), (SELECT count(*) FROM jobs), (SELECT count(*) FROM candidates))")
	expect(t, db, "27", "SELECT count(*) FROM applications WHERE employer_id = $1", seed.ID("employer", "quillstone"))
	for email, order := range map[string]string{scale.Admin(1): "DESC", scale.Admin(scale.Employers): "ASC"} {
		expect(t, db, email, `SELECT email FROM users u JOIN employer_members m ON m.user_id = u.id WHERE email LIKE 'admin@employer%'
			ORDER BY (SELECT count(*) FROM applications WHERE employer_id = m.employer_id) `+order+` LIMIT 1`)
	}
	expect(t, db, "ADMIN RECRUITER VIEWER", `SELECT string_agg(access_level, ' ' ORDER BY access_level)
		FROM employer_members JOIN candidates USING (user_id) WHERE email = $1`, scale.SeveralRoles())
	expect(t, db, "true", `SELECT count(*) > 0 AND bool_and(EXISTS (SELECT FROM job_members m WHERE m.job_id = a.job_id AND role = 'HIRING_MANAGER'))
		FROM applications a WHERE is_confidential AND employer_id = $1`, seed.ID("employer", scale.Employer(1)))
	// Each generated employer has added one person, as one of the demo's has, and nobody else has heard of them.
	expect(t, db, "5 5", `SELECT concat_ws(' ', count(*), count(DISTINCT c.employer_id) FILTER (WHERE a.employer_id = c.employer_id AND c.user_id IS NULL))
		FROM candidates c JOIN applications a ON a.candidate_id = c.id WHERE c.employer_id IS NOT NULL`)
	// From PostgreSQL 16 on, COPY leaves empty pages at the end, so only those with rows are counted.
	expect(t, db, "true", `SELECT relallvisible >= (SELECT count(DISTINCT (ctid::text::point)[0]) FROM applications) - 1 AND reltuples = 5000
		FROM pg_class WHERE relname = 'applications'`)
	if structure(t, db) != structure(t, open(t, empty)) {
		t.Error("the indexes or constraints changed")
	}
}

func TestAMillionApplicationsHaveTheStatedProportions(t *testing.T) {
	t.Parallel()
	if got, want := seed.ScaleOf(1_000_000), (seed.Scale{Employers: 1000 - 12, Jobs: 20_000 - 40, Candidates: 200_000 - 80}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheSameOptionsGiveTheSameRows(t *testing.T) {
	t.Parallel()
	opts := seed.Options{Applications: 600, Now: time.Date(2030, 3, 4, 5, 6, 7, 0, time.UTC)}
	first, second := open(t, seeded(opts)), open(t, seeded(opts))
	for _, table := range append(tablesWith(t, first, "updated_at"), tablesWith(t, first, "skill_id")...) {
		digest := "SELECT md5(string_agg(t::text, '' ORDER BY t::text)) FROM " + table + " t"
		expect(t, second, text(t, first, digest), digest)
	}
}
