// Package migrate brings a database up to date, and examines one: tables, the runtime role, policies, grants and stamps.
// It works as the owner, outside any viewer's rules.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"

	"hiregate/authz"
	"hiregate/store/internal/changes"
)

const (
	// migrationLock is the advisory lock under which servers take turns to migrate.
	migrationLock = 0x6869726567617465

	defaultLockTimeout = 30 * time.Second
)

var errTablesBusy = errors.New("the tables stayed in use for longer than the lock timeout, so nothing was changed; " +
	"end the long transaction or the backup (see pg_stat_activity), or raise --lock-timeout")

// MigrateOptions name the two roles and the policy to install.
type MigrateOptions struct {
	// OwnerURL connects as the role that owns the tables. It needs CREATEROLE if the runtime role is missing.
	OwnerURL string
	// RuntimeURL names the role that serves requests, and gives its password if it has to be created.
	RuntimeURL string
	Policy     *authz.Policy
	// Migrations holds the product's SQL files, named as in 00001_tables.sql.
	Migrations fs.FS
	// LockTimeout bounds the wait for tables that are in use. It defaults to 30 seconds.
	LockTimeout time.Duration
	// RevertPolicy installs the policy even if the database has moved on from it. The schema never goes back.
	RevertPolicy bool
	// Log, if set, is told what was changed.
	Log *slog.Logger
}

// MigrateReport says what Migrate did. Its Diagnosis is of the database as it was left.
type MigrateReport struct {
	Diagnosis
	// Applied names the migrations that ran.
	Applied []string
	// PoliciesReplaced covers their functions and the grants too. Drift is what was wrong with the old ones.
	PoliciesReplaced bool
	Drift            []string
	Repairs          []Repair
	// Restored names constraints and the like that were put back, and Failures says what the data did not allow.
	Restored, Failures []string
}

// Changes describes the report in sentences, and is empty if there was nothing to do.
func (r *MigrateReport) Changes() []string {
	var lines []string
	for _, name := range r.Applied {
		lines = append(lines, "applied "+name)
	}
	for _, repair := range r.Repairs {
		lines = append(lines, fmt.Sprintf("repaired %s.%s from the parent in %d of the rows, which %s lists", repair.Table, repair.Column, repair.Rows, repairsTable))
	}
	for _, name := range r.Restored {
		lines = append(lines, "restored "+name)
	}
	for _, problem := range r.Drift {
		lines = append(lines, "found that "+problem)
	}
	if r.PoliciesReplaced {
		lines = append(lines, "installed the policies and grants")
	}
	return append(lines, r.Failures...)
}

// migration is one run of Migrate.
type migration struct {
	*releasePlan
	tx          *sqlx.Tx
	role        string
	lockTimeout time.Duration
	// structure is what the release's migrations make, and recorded what the database should have held before.
	structure, recorded catalog
	report              MigrateReport
}

// Migrate does all its work in one transaction, under a lock by which servers take turns.
func Migrate(ctx context.Context, opts MigrateOptions) (*MigrateReport, error) {
	runtime, err := parseEndpoint("--database-url", opts.RuntimeURL)
	if err != nil {
		return nil, err
	}
	mine, err := newRelease(opts.Policy, opts.Migrations)
	if err != nil {
		return nil, err
	}
	owner, err := openOwner(ctx, opts.OwnerURL)
	if err != nil {
		return nil, err
	}
	defer func() { _ = owner.Close() }()
	role, err := owner.ensureRuntimeRole(ctx, runtime)
	if err != nil {
		return nil, err
	}

	m := &migration{releasePlan: mine, role: role, lockTimeout: cmp.Or(opts.LockTimeout, defaultLockTimeout)}
	if m.tx, err = beginMaintenance(ctx, owner.DB, "READ WRITE", "pg_advisory_xact_lock"); err != nil {
		return nil, err
	}
	defer func() { _ = m.tx.Rollback() }()
	if err = m.run(ctx, owner.DB, opts.RevertPolicy); pq.As(err, pqerror.LockNotAvailable) != nil {
		err = errTablesBusy
	}
	if err != nil {
		return nil, err
	}
	if err := m.tx.Commit(); err != nil {
		return nil, err
	}
	if opts.Log != nil {
		m.report.log(ctx, opts.Log)
	}
	return &m.report, nil
}

func (r *MigrateReport) log(ctx context.Context, log *slog.Logger) {
	level := slog.LevelInfo
	if len(r.Drift)+len(r.Repairs)+len(r.Restored)+len(r.Failures) > 0 {
		level = slog.LevelWarn
	}
	if changes := r.Changes(); len(changes) > 0 {
		log.Log(ctx, level, "migrated", "schema_version", r.SchemaVersion, "policy_version", r.PolicyVersion, "changes", changes)
	}
}

func (m *migration) run(ctx context.Context, owner *sqlx.DB, revert bool) error {
	if err := m.exec(ctx, fmt.Sprintf("SET LOCAL lock_timeout = %d", max(m.lockTimeout.Milliseconds(), 1))); err != nil {
		return err
	}
	old, err := readInstallation(ctx, m.tx, m.releasePlan)
	if err != nil {
		return err
	}
	// The long read of the rows comes before any lock, so that an upgrade stalls requests only briefly.
	before, err := old.examine(ctx, m.tx, m.role, true)
	if err != nil {
		return err
	}
	if old.newer && (!revert || old.schema > m.schema) || !old.newer && len(before.Findings) == 0 && old.role == m.role {
		m.report.Diagnosis = *before
		return nil
	}
	if err := m.checkLayout(ctx, old); err != nil {
		return err
	}
	if old.schema < m.schema {
		if err := m.checkGrants(ctx); err != nil {
			return err
		}
	}
	m.recorded = old.catalog
	if m.structure, err = m.rehearse(ctx); err != nil {
		return err
	}
	if err := m.installQueue(ctx, owner); err != nil {
		return err
	}
	if err := m.grantQueue(ctx, old.role); err != nil {
		return err
	}
	if slices.ContainsFunc(before.Findings, func(f Finding) bool { return f.Kind == "queue" }) {
		m.report.Restored = append(m.report.Restored, "the tables and grants of "+QueueSchema)
	}
	for _, d := range before.drifts {
		if d.kind().layer {
			m.report.Drift = append(m.report.Drift, d.finding().Problem)
		}
	}
	// What needs every lock takes them first. Later it would hold a table that requests wait for, while they hold the rest.
	// A drifted layer may also hide rows from the owner, and so from a migration or a repair.
	if old.digest != m.digest || len(m.report.Drift) > 0 {
		if err := m.clearLayer(ctx); err != nil {
			return err
		}
	}
	var sound []*stampColumn
	if !slices.ContainsFunc(before.Findings, func(f Finding) bool { return strings.HasPrefix(f.Kind, "stamp") }) {
		sound = checkable(old.stamps, before.drifts)
	}
	if err := m.update(ctx, old, sound); err != nil || !slices.ContainsFunc(before.drifts, spoilsChangeLog) {
		return err
	}
	m.report.Restored = append(m.report.Restored, "the change log, whose cursors have all expired since it may have missed writes")
	return m.exec(ctx, "SELECT "+changes.ResetFunction)
}

func spoilsChangeLog(d drift) bool {
	return d.how != "added" && strings.Contains(d.Definition, "FUNCTION "+authz.FunctionSchema+".log_")
}

// update goes tables, stamps, constraints, policies: each needs the one before. It ends by checking the result,
// but for the stamps that were found sound a moment ago.
func (m *migration) update(ctx context.Context, old *installation, sound []*stampColumn) error {
	if err := m.applySteps(ctx); err != nil {
		return err
	}
	drifts, err := m.structureDrift(ctx)
	if err != nil {
		return err
	}
	in := &installation{version: old.version, schema: m.schema, digest: m.digest, role: m.role, stamps: stampColumns(m.policy)}
	if old.schema != m.schema || old.digest != m.digest {
		in.version++
	}
	doubtful := slices.DeleteFunc(checkable(in.stamps, drifts), func(s *stampColumn) bool {
		return slices.ContainsFunc(sound, func(known *stampColumn) bool { return reflect.DeepEqual(s, known) })
	})
	if err := m.repairStamps(ctx, doubtful); err != nil {
		return err
	}
	if err := m.restoreStructure(ctx); err != nil {
		return err
	}

	layer, err := m.layer(ctx)
	if err != nil {
		return err
	}
	if old.digest != m.digest || !slices.Equal(layer, old.catalog.where(func(o catalogObject) bool { return o.kind().layer })) {
		if layer, err = m.replaceLayer(ctx); err != nil {
			return err
		}
		m.report.PoliciesReplaced = true
	}
	in.catalog = slices.SortedFunc(slices.Values(slices.Concat(m.structure, layer)), compareObjects)
	if err := in.save(ctx, m.tx); err != nil {
		return err
	}
	after, err := in.examineCatalog(ctx, m.tx, m.role)
	if err != nil {
		return err
	}
	bad, err := findBadStamps(ctx, m.tx, doubtful)
	after.Findings = append(after.Findings, bad...)
	m.report.Diagnosis = *after
	return err
}

func (m *migration) exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := m.tx.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("%w\nin: %.300s", err, statement)
		}
	}
	return nil
}

// attempt undoes a step that fails, and leaves the transaction usable.
func attempt(ctx context.Context, tx *sqlx.Tx, step func() error) error {
	if _, err := tx.ExecContext(ctx, "SAVEPOINT attempt"); err != nil {
		return err
	}
	end, err := "RELEASE attempt", step()
	if err != nil {
		end = "ROLLBACK TO attempt; " + end
	}
	_, endErr := tx.ExecContext(ctx, end)
	return cmp.Or(endErr, err)
}
