package e2e

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"hiregate/authz"
	"hiregate/graph"
	"hiregate/internal/recruiting/migrations"
	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/pgtest"
	"hiregate/store"
)

// nextRelease returns the product's migrations and one more.
func nextRelease(t *testing.T, sql string) store.MigrateOptions {
	t.Helper()
	files, dir := fstest.MapFS{"00999_next.sql": {Data: []byte(sql)}}, migrations.Files
	names, _ := fs.Glob(dir, "*.sql")
	for _, name := range names {
		data, err := fs.ReadFile(dir, name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: data}
	}
	return store.MigrateOptions{Migrations: files}
}

// stricterPolicy is a later release's: nobody deletes a job.
func stricterPolicy(t *testing.T) *authz.Policy {
	t.Helper()
	policy, err := graph.Policy()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range policy.Type("Job").RulesFor(authz.Delete) {
		rule.Operations = slices.DeleteFunc(slices.Clone(rule.Operations), func(op authz.Operation) bool { return op == authz.Delete })
	}
	return policy
}

func TestAnOlderReleaseLeavesANewerSchemaAndKeepsServing(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Seeded)
	if report := p.migrate(nextRelease(t, "ALTER TABLE jobs ADD team text")); len(report.Applied) != 1 || report.PoliciesReplaced || len(report.Findings) > 0 {
		t.Errorf("a new column needs one migration and no new policies: %+v", report)
	}
	if report := p.migrate(store.MigrateOptions{RevertPolicy: true}); !report.Newer || report.SchemaVersion != 999 || len(report.Changes()) > 0 {
		t.Errorf("the older release should change nothing: %+v", report)
	}
	p.wantHealthy()

	p.Exec("ALTER TABLE jobs DROP team")
	p.wantRefusal("column team on jobs is missing")
}

func TestAPolicyIsReplacedOnlyByALaterOne(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Migrated)
	stricter := stricterPolicy(t)
	wantCause(t, startUp(t, p.Database.RuntimeURL, stricter), "does not have this release's policy. Run `hiregate migrate`")

	const mayDelete = "SELECT has_table_privilege('hiregate_runtime', 'jobs', 'DELETE')"
	if report := p.migrate(store.MigrateOptions{Policy: stricter}); report.PolicyVersion != 2 || p.Value(mayDelete) != "false" {
		t.Errorf("the later policy was not installed: %+v", report)
	}
	if report := p.migrate(store.MigrateOptions{}); !report.Newer || p.Value(mayDelete) != "false" {
		t.Errorf("the earlier policy came back: %+v", report)
	}
	p.wantHealthy()
	if err := startUp(t, p.Database.RuntimeURL, stricter); err != nil {
		t.Error(err)
	}

	if report := p.migrate(store.MigrateOptions{RevertPolicy: true}); report.PolicyVersion != 3 || p.Value(mayDelete) != "true" {
		t.Errorf("the earlier policy was asked for: %+v", report)
	}
}

func TestAServerRefusesAnOlderDatabase(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Migrated)
	p.Exec("UPDATE policy_versions SET schema_version = 1")
	p.wantRefusal("the database is at schema version 1, and this release needs")
	wantCause(t, startUp(t, pgtest.Empty(t).RuntimeURL, apitest.Policy()), "has not been migrated")
}

func TestAMigrationMayAlterAColumnThatAPolicyUses(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Seeded)
	const retype = "ALTER TABLE candidates ALTER profile_visibility TYPE varchar(20)"
	if _, err := p.Owner.Exec(retype); err == nil || !strings.Contains(err.Error(), "policy") {
		t.Fatalf("a policy should stand in the way, but got %v", err)
	}

	// One that fails on real rows, after the policies were taken off, leaves everything as it was.
	if _, err := p.tryMigrate(nextRelease(t, retype+"; ALTER TABLE candidates ADD CHECK (false)")); err == nil || !strings.Contains(err.Error(), "00999_next.sql failed") {
		t.Fatalf("got %v", err)
	}
	p.wantHealthy()
	if report := p.migrate(nextRelease(t, retype)); !report.PoliciesReplaced || len(report.Applied) != 1 {
		t.Errorf("%+v", report)
	}
	p.wantHealthy()
	if got := p.As(quillAdmin).Do("{ candidates { totalCount } }").Get("candidates.totalCount").Int(); got != 70 {
		t.Errorf("%d candidates, want 70", got)
	}
}

func TestAReleaseMayDropAType(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Migrated)
	next := nextRelease(t, "DROP TABLE inquiry_answers, inquiries")
	next.Policy = stricterPolicy(t)
	next.Policy.Types = slices.DeleteFunc(next.Policy.Types, func(stored *authz.Type) bool { return strings.HasPrefix(stored.Name, "Inquiry") })
	if report := p.migrate(next); len(report.Findings) > 0 || p.Value("SELECT to_regclass('inquiries') IS NULL") != "true" {
		t.Errorf("%+v", report)
	}
}

func TestMigrateGivesUpOnBusyTablesAndChangesNothing(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Migrated)
	reader, err := p.Owner.Begin()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Rollback()
	if _, err := reader.Exec("SELECT FROM offers"); err != nil {
		t.Fatal(err)
	}
	p.migrate(store.MigrateOptions{LockTimeout: time.Millisecond}) // With nothing to do it needs no lock.

	_, err = p.tryMigrate(store.MigrateOptions{Policy: stricterPolicy(t), LockTimeout: 200 * time.Millisecond})
	if err == nil || !strings.Contains(err.Error(), "nothing was changed") {
		t.Errorf("got %v", err)
	}
	if d := p.doctor(); d.PolicyVersion != 1 || len(d.Findings) > 0 {
		t.Errorf("%+v", d)
	}
}
