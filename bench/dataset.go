package main

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lib/pq"

	"hiregate/internal/engine/localpg"
	"hiregate/seed"
)

const (
	sampledEmployers = 100
	// sampledApplications is how many of each employer's are read by id.
	sampledApplications = 10
)

// dataset is a seeded database, and the people who make the requests.
type dataset struct {
	localpg.Database
	owner *sql.DB
	scale seed.Scale
	// seeded stands for the present, so that a cached calendar does not empty with time.
	seeded time.Time
	// tenants are spread evenly over the employers, from the largest to the smallest.
	tenants []tenant
}

type tenant struct {
	id string
	// token is a session of its admin.
	token        string
	applications []string
}

func (r *rig) openDataset(ctx context.Context, applications int) (*dataset, error) {
	d, err := r.openNamed(ctx, "bench_"+strconv.Itoa(applications), applications)
	if err == nil && applications == r.Applications && r.usesCopy() {
		err = r.copyAs(ctx, d, d.Name+peerSuffix)
	}
	if err == nil && applications == r.Applications && slices.Contains(r.Sections, "confidential") {
		err = r.copyAs(ctx, d, d.Name+confidentialSuffix)
	}
	return d, err
}

func (r *rig) openNamed(ctx context.Context, name string, applications int) (*dataset, error) {
	if r.Reseed && !strings.HasSuffix(name, confidentialSuffix) {
		const drop = "DROP DATABASE IF EXISTS "
		if err := execAll(ctx, r.super, drop+name, drop+name+peerSuffix, drop+name+confidentialSuffix); err != nil {
			return nil, err
		}
	}
	database, err := r.postgres.CreateDatabase(ctx, name)
	if err != nil {
		return nil, err
	}
	d := &dataset{Database: database, scale: seed.ScaleOf(applications)}
	if d.owner, err = r.connect(d.OwnerURL); err != nil {
		return nil, err
	}
	d.owner.SetMaxIdleConns(0) // A database with a session in it cannot be copied.
	if _, err := d.command(ctx, "migrate"); err != nil {
		return nil, fmt.Errorf("%w; if an applied migration was edited, run with --reseed", err)
	}
	if err := d.seedOnce(ctx, applications); err != nil {
		return nil, err
	}
	// Reminders that fell due would be sent in the middle of a round. The vacuum stands in for autovacuum after an
	// earlier run's moves; by default it would pass over so few dead rows.
	err = execAll(ctx, d.owner, "TRUNCATE sessions", `
		INSERT INTO reminders (subject_id, lapses_at)
		SELECT id, 'infinity' FROM (SELECT id FROM interviews WHERE status = 'SCHEDULED' UNION ALL SELECT id FROM candidate_credentials) due
		WHERE NOT EXISTS (SELECT FROM reminders WHERE lapses_at = 'infinity')
		ON CONFLICT DO NOTHING`, "VACUUM (INDEX_CLEANUP ON) applications, stage_changes")
	if err != nil {
		return nil, err
	}
	return d, d.sampleTenants(ctx)
}

// command runs hiregate against the database, and returns the finished process.
func (d *dataset) command(ctx context.Context, args ...string) (*os.ProcessState, error) {
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env = append(os.Environ(), "HIREGATE_OWNER_URL="+d.OwnerURL, "HIREGATE_DATABASE_URL="+d.RuntimeURL)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("hiregate %s: %w", args[0], err)
	}
	return cmd.ProcessState, nil
}

func (d *dataset) seedOnce(ctx context.Context, applications int) error {
	// The demo's pending invitation is dated a day before the load.
	seededAt := func() error {
		return d.owner.QueryRowContext(ctx, "SELECT created_at + '24 hours' FROM invitations WHERE id = $1", seed.ID("invitation", "quillstone")).Scan(&d.seeded)
	}
	if err := seededAt(); !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	say("Seeding %d applications. Later runs reuse them.", applications)
	start := time.Now()
	process, err := d.command(ctx, "seed", "--applications", strconv.Itoa(applications))
	if err != nil {
		return err
	}
	say("Seeded in %s, with a peak of %.0f MB.", time.Since(start).Round(time.Second), peakOfFinished(process))
	return seededAt()
}

// rankOf spreads the sampled employers evenly, from the largest to the smallest.
func (d *dataset) rankOf(sample int) int {
	return 1 + sample*(d.scale.Employers-1)/(min(sampledEmployers, d.scale.Employers)-1)
}

func (d *dataset) sampleTenants(ctx context.Context) error {
	count := min(sampledEmployers, d.scale.Employers)
	admins := make([]string, count)
	d.tenants = make([]tenant, count)
	ids := make([]string, count)
	for i := range count {
		rank := d.rankOf(i)
		admins[i], ids[i] = d.scale.Admin(rank), seed.ID("employer", d.scale.Employer(rank))
	}
	tokens, err := d.signIn(ctx, admins...)
	if err != nil {
		return err
	}
	conn, err := d.owner.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	for i := range d.tenants {
		t := &d.tenants[i]
		t.id, t.token = ids[i], tokens[i]
		err := conn.QueryRowContext(ctx, "SELECT ARRAY (SELECT id FROM applications WHERE employer_id = $1 ORDER BY applied_at DESC, id LIMIT $2)",
			t.id, sampledApplications).Scan(pq.Array(&t.applications))
		if err != nil {
			return err
		}
	}
	return nil
}

// signIn opens a session for each address, without paying for a password hash.
func (d *dataset) signIn(ctx context.Context, emails ...string) ([]string, error) {
	tokens, hashes, users := make([]string, len(emails)), make([][]byte, len(emails)), make([]string, len(emails))
	for i, email := range emails {
		tokens[i] = rand.Text()
		hash := sha256.Sum256([]byte(tokens[i]))
		hashes[i], users[i] = hash[:], seed.ID("user", email)
	}
	_, err := d.owner.ExecContext(ctx, `
		INSERT INTO sessions (token_hash, user_id, expires_at) SELECT *, now() + '1 day' FROM unnest($1::bytea[], $2::uuid[])`,
		pq.Array(hashes), pq.Array(users))
	return tokens, err
}

func execAll(ctx context.Context, db *sql.DB, statements ...string) error {
	for _, statement := range statements {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
