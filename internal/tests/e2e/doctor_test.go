package e2e

import (
	"encoding/json"
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"hiregate/authz"
	"hiregate/gateway"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/recruiting/command"
	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/pgtest"
	"hiregate/store"
)

// patient is a database under a server that started while it was healthy.
type patient struct {
	*apitest.Server
	t *testing.T
}

// startUp is the check that a server makes with these credentials and this policy.
func startUp(t *testing.T, url string, policy *authz.Policy) error {
	config := app.DefaultConfig(url)
	config.Policy, config.Log = policy, slog.New(slog.DiscardHandler)
	return gateway.Check(t.Context(), config)
}

func (p patient) startUp() error { return startUp(p.t, p.Database.RuntimeURL, apitest.Policy()) }

func wantCause(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("want a refusal because %q, got %v", cause, err)
	}
}

func admit(t *testing.T, template *pgtest.Template) patient {
	t.Helper()
	return patient{apitest.Start(t, template.Clone(t)), t}
}

// damage runs SQL as a superuser with triggers off, as a restore does.
func (p patient) damage(sql string) {
	p.t.Helper()
	if _, err := pgtest.Open(p.t, p.Database.SuperURL).Exec("SET session_replication_role = replica; " + sql); err != nil {
		p.t.Fatalf("%v\nin: %s", err, sql)
	}
}

func (p patient) doctor() *store.Diagnosis {
	p.t.Helper()
	d, err := store.Doctor(p.t.Context(), store.DoctorOptions{OwnerURL: p.Database.OwnerURL, Policy: apitest.Policy()})
	if err != nil {
		p.t.Fatal(err)
	}
	return d
}

func (p patient) tryMigrate(opts store.MigrateOptions) (*store.MigrateReport, error) {
	opts.OwnerURL, opts.RuntimeURL = p.Database.OwnerURL, p.Database.RuntimeURL
	if opts.Policy == nil {
		opts.Policy = apitest.Policy()
	}
	return store.Migrate(p.t.Context(), opts)
}

func (p patient) migrate(opts store.MigrateOptions) *store.MigrateReport {
	p.t.Helper()
	report, err := p.tryMigrate(opts)
	if err != nil {
		p.t.Fatal(err)
	}
	return report
}

func (p patient) wantHealthy() {
	p.t.Helper()
	sameSet(p.t, "findings", nil, findingNames(p.doctor().Findings))
	if err := p.startUp(); err != nil {
		p.t.Errorf("a server refuses a healthy database: %v", err)
	}
}

func (p patient) wantRefusal(cause string) {
	p.t.Helper()
	wantCause(p.t, p.startUp(), cause)
}

// followCures runs the SQL that each cure gives after the marker.
func (p patient) followCures(findings []store.Finding, marker string) {
	p.t.Helper()
	for _, f := range findings {
		_, sql, _ := strings.Cut(f.Cure, marker)
		sql, _, _ = strings.Cut(sql+" ", ". ")
		p.damage(sql)
	}
}

func findingNames(findings []store.Finding) (names []string) {
	for _, f := range findings {
		names = append(names, strings.Join(strings.Fields(f.Kind+" "+f.Table+" "+f.Object), " "))
	}
	return names
}

func TestAHealthyDatabaseHasNoFindingAndMigrateLeavesIt(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Seeded)
	p.wantHealthy()
	const policies = "SELECT oid FROM pg_policy"
	before := p.Column(policies)
	if changes := p.migrate(store.MigrateOptions{}).Changes(); len(changes) > 0 || len(before) == 0 {
		t.Errorf("migrate changed a healthy database with %d policies: %q", len(before), changes)
	}
	sameSet(t, "policies", before, p.Column(policies))
}

func TestDriftStopsAServerAndMigrateUndoesIt(t *testing.T) {
	t.Parallel()
	drifts := []struct{ sql, finding string }{
		{"DROP POLICY may_select ON offers", "policy-missing offers may_select"},
		{"CREATE POLICY peek ON candidates FOR SELECT USING (true)", "policy-added candidates peek"},
		{"ALTER POLICY may_select ON applications USING (true)", "policy-changed applications may_select"},
		{"ALTER POLICY may_select ON jobs TO pg_monitor", "policy-changed jobs may_select"},
		{"ALTER TABLE sessions DISABLE ROW LEVEL SECURITY", "row-security-off sessions sessions"},
		{"ALTER TABLE skills FORCE ROW LEVEL SECURITY", "row-security-changed skills skills"},
		{"GRANT UPDATE (employer_id) ON jobs TO hiregate_runtime", "grant-changed jobs TABLE jobs TO <runtime>"},
		{"GRANT TRUNCATE ON audit_events TO hiregate_runtime", "grant-changed audit_events TABLE audit_events TO <runtime>"},
		{"GRANT SELECT (hash) ON passwords TO PUBLIC", "grant-added passwords TABLE passwords TO PUBLIC"},
		{"GRANT SELECT ON users TO pg_monitor", "grant-added users TABLE users TO pg_monitor"},
		{"REVOKE ALL ON reports FROM hiregate_runtime", "grant-missing reports TABLE reports TO <runtime>"},
		{"GRANT EXECUTE ON FUNCTION load_viewer TO PUBLIC", "grant-added ROUTINE load_viewer(bytea, uuid) TO PUBLIC"},
		{"ALTER FUNCTION load_viewer RESET search_path", "function-changed load_viewer(bytea, uuid)"},
		{"ALTER FUNCTION policy.count_bad_stamps SECURITY INVOKER", "policy-function-changed policy.count_bad_stamps()"},
		{"ALTER TABLE interviews DROP CONSTRAINT interviews_stamp", "foreign-key-missing interviews interviews_stamp"},
		{"ALTER TABLE sessions DISABLE TRIGGER ALL", "foreign-key-changed sessions sessions_user_id_fkey"},
		{"ALTER TABLE offers ALTER employer_id DROP NOT NULL", "not-null-missing offers employer_id"},
		{"ALTER TABLE candidates DROP CONSTRAINT candidates_user_id_key", "key-missing candidates candidates_user_id_key"},
		{"DROP INDEX offers_one_live", "unique-index-missing offers offers_one_live"},
		{"DROP SCHEMA hiregate_queue CASCADE", "queue hiregate_queue"},
	}
	p := admit(t, apitest.Seeded)
	var want []string
	for _, d := range drifts {
		p.damage(d.sql)
		want = append(want, d.finding)
	}
	// Turning off all of a table's triggers takes the generated ones too.
	want = append(want, "trigger-changed sessions note_truncation", "trigger-changed sessions note_viewers")
	findings := p.doctor().Findings
	sameSet(t, "findings", want, findingNames(findings))
	for _, f := range findings {
		if !f.StopsServe || !strings.Contains(f.Cure, "hiregate migrate") {
			t.Errorf("%+v should stop a server and point to migrate", f)
		}
	}
	// The runtime role sees all that the owner does.
	seen, err := p.DB.Verify(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	sameSet(t, "a server's findings", want, findingNames(seen.Findings))
	p.wantRefusal("policy may_select on applications has changed")

	if report := p.migrate(store.MigrateOptions{}); !report.PoliciesReplaced || report.PolicyVersion != 1 {
		t.Errorf("migrate should put back the policies of the same version: %+v", report)
	}
	p.wantHealthy()
	if got := p.As(quillAdmin).Do("{ offers { totalCount } }").Get("offers.totalCount").Int(); got != 2 {
		t.Errorf("%d offers after the cure, want 2", got)
	}
}

func TestForeignObjectsStopAServerUntilTheirCureIsFollowed(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Migrated)
	p.damage(`CREATE SCHEMA another_schema AUTHORIZATION hiregate_owner; SET ROLE hiregate_owner;
		CREATE TABLE "export; 2024" (id uuid PRIMARY KEY);
		CREATE VIEW everyone AS SELECT email FROM users;
		CREATE VIEW another_schema.phones AS SELECT phone FROM candidates; GRANT SELECT ON another_schema.phones TO PUBLIC;
		CREATE VIEW another_schema.private AS SELECT phone FROM candidates;
		CREATE TABLE another_schema.more_jobs () INHERITS (jobs);
		CREATE FUNCTION peek() RETURNS bigint LANGUAGE sql AS 'SELECT 1';
		CREATE TRIGGER quiet BEFORE UPDATE ON offers FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
		CREATE RULE keep AS ON DELETE TO jobs DO INSTEAD NOTHING`)
	want := []string{
		"table-ungoverned export; 2024 export; 2024", "table-ungoverned everyone everyone", "view-added another_schema.phones",
		"inheritance-added jobs another_schema.more_jobs", "function-added peek()", "trigger-added offers quiet", "rule-added jobs keep",
	}
	sameSet(t, "findings", want, findingNames(p.doctor().Findings))
	p.wantRefusal("neither governed by a schema type nor declared control plane")

	// Migrate neither drops what is not the product's nor comes to accept it.
	left := p.migrate(store.MigrateOptions{}).Findings
	sameSet(t, "left by migrate", want, findingNames(left))
	p.followCures(left, ": ")
	p.wantHealthy()
}

func TestHarmlessDriftIsReportedAndServed(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Migrated)
	p.Exec("ALTER TABLE jobs DROP CONSTRAINT jobs_salary_range, ADD note text; CREATE INDEX ON jobs (city)")
	sameSet(t, "findings", []string{"check-missing jobs jobs_salary_range", "column-added jobs note"}, findingNames(p.doctor().Findings))
	if err := p.startUp(); err != nil {
		t.Error(err)
	}
	if report := p.migrate(store.MigrateOptions{}); report.PoliciesReplaced || len(report.Restored) != 1 {
		t.Errorf("migrate should restore the check and leave the policies: %+v", report)
	}
}

func TestDoctorReportsWhatKeepsItFromTheStamps(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Migrated)
	p.Exec("ALTER TABLE jobs FORCE ROW LEVEL SECURITY")
	sameSet(t, "findings", []string{"row-security-changed jobs jobs", "stamps-unchecked"}, findingNames(p.doctor().Findings))
	p.migrate(store.MigrateOptions{})
	p.wantHealthy()

	p.Exec("DROP TABLE stage_changes CASCADE")
	if names := strings.Join(findingNames(p.doctor().Findings), "\n"); !strings.Contains(names, "table-missing stage_changes") {
		t.Errorf("a dropped table was not named: %s", names)
	}
	p.wantRefusal("table stage_changes is missing")
}

func TestARoleThatCouldBypassThePoliciesStopsAServer(t *testing.T) {
	t.Parallel()
	// Roles belong to the cluster, so this test has its own.
	const role = "bypass_runtime"
	db := apitest.Migrated.Clone(t)
	address, _ := url.Parse(db.RuntimeURL)
	address.User = url.UserPassword(role, "secret")
	db.RuntimeURL = address.String()
	if err := apitest.Migrate(t.Context(), db); err != nil {
		t.Fatal(err)
	}
	p := patient{apitest.Start(t, db), t}
	p.wantHealthy()
	p.damage("CREATE ROLE bypass_strong BYPASSRLS; CREATE ROLE bypass_between IN ROLE bypass_strong")
	// From PostgreSQL 16 on, a role's creator is a member of it, and so the role could not be made a member of the owner.
	p.damage("REVOKE " + role + " FROM hiregate_owner")

	for _, c := range []struct{ do, undo, kind, cause string }{
		{"ALTER ROLE % SUPERUSER", "ALTER ROLE % NOSUPERUSER", "role-bypass", "has SUPERUSER"},
		{"ALTER ROLE % BYPASSRLS", "ALTER ROLE % NOBYPASSRLS", "role-bypass", "has BYPASSRLS"},
		{"ALTER ROLE % CREATEROLE", "ALTER ROLE % NOCREATEROLE", "role-bypass", "has CREATEROLE"},
		{"GRANT bypass_between TO %", "REVOKE bypass_between FROM %", "role-bypass", "member of bypass_strong, which has BYPASSRLS"},
		{"GRANT hiregate_owner TO %", "REVOKE hiregate_owner FROM %", "role-bypass", "member of hiregate_owner, which owns"},
		{"GRANT pg_write_all_data TO %", "REVOKE pg_write_all_data FROM %", "role-bypass", "member of pg_write_all_data"},
		{"ALTER ROLE % SET search_path = elsewhere, public", "", "role-setting", "start with search_path=elsewhere"},
		{"ALTER DATABASE " + db.Name + " SET hiregate.viewer = 'SYSTEM'", "", "role-setting", "start with hiregate.viewer"},
		{"GRANT CREATE ON SCHEMA public TO PUBLIC", "", "schema-open", "may create objects"},
		{"CREATE SCHEMA %", "", "schema-shadow", "comes before public"},
		{"ALTER FUNCTION load_viewer OWNER TO bypass_between", "", "owner-changed", "belongs to bypass_between"},
		{"ALTER TABLE skills OWNER TO %", "", "role-bypass", "it owns"},
	} {
		p.damage(strings.ReplaceAll(c.do, "%", role))
		findings := p.doctor().Findings
		if len(findings) == 0 || findings[0].Kind != c.kind {
			t.Fatalf("%s: want %s, got %+v", c.do, c.kind, findings)
		}
		p.wantRefusal(c.cause)
		if c.undo != "" {
			p.damage(strings.ReplaceAll(c.undo, "%", role))
		} else if c.kind != "role-bypass" {
			p.followCures(findings, "")
		}
	}

	wantCause(t, startUp(t, apitest.Migrated.Clone(t).OwnerURL, apitest.Policy()), "hiregate_owner could bypass the database layer: it owns")
}

func TestTheDoctorCommandFailsOnAnyFinding(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Migrated)
	run := func(wantCode int, wantText string, args ...string) string {
		t.Helper()
		var out, errOut strings.Builder
		args = append(args, "--owner-url", p.Database.OwnerURL, "--database-url", p.Database.RuntimeURL)
		if code := command.Program().Run(t.Context(), args, &out, &errOut); code != wantCode || !strings.Contains(out.String(), wantText) {
			t.Fatalf("%s: want exit %d and %q, got %d:\n%s%s", args[0], wantCode, wantText, code, &out, &errOut)
		}
		return out.String()
	}
	run(0, `"findings": []`, "doctor", "--json")
	p.Exec("DROP POLICY may_select ON offers")
	run(1, "policy-missing: policy may_select on offers is missing\n    Cure: Run `hiregate migrate`.", "doctor")
	var d store.Diagnosis
	if err := json.Unmarshal([]byte(run(1, "", "doctor", "--json")), &d); err != nil {
		t.Fatal(err)
	}
	sameSet(t, "findings", []string{"policy-missing offers may_select"}, findingNames(d.Findings))
	p.Exec("CREATE TABLE scratch ()")
	run(1, "installed the policies and grants\n\nLeft to mend:\n\ntable-ungoverned", "migrate")
	p.Exec("DROP TABLE scratch")
	run(0, "Nothing is wrong", "doctor")
}
