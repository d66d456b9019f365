package command

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

func TestExplainListsWhoCanReadARow(t *testing.T) {
	t.Parallel()
	db, quillstone := apitest.Seeded.Clone(t), seed.ID("employer", "quillstone")
	for args, want := range map[string]struct {
		code int
		text string
	}{
		"--who employer " + quillstone:            {exitOK, "\nUser \"admin@quillstone.example\" ("},
		"--who employers " + quillstone:           {exitOK, "\nAnyone, signed in or not\n  by       Employer  graph/schema.graphqls:"},
		"--who --json employer " + quillstone:     {exitOK, `"name": "talent1@quillstone.example"`},
		"--who job " + quillstone:                 {exitFailure, "there is no such Job"},
		"--who job":                               {exitFailure, "--who needs the ID of a row"},
		"--who --as guest employer " + quillstone: {exitUsage, "can't be used together"},
		"employer " + quillstone:                  {exitUsage, "--as"},
	} {
		code, stdout, stderr := run(t, append([]string{"explain", "--database-url", db.RuntimeURL}, strings.Fields(args)...)...)
		if code != want.code || !strings.Contains(stdout+stderr, want.text) {
			t.Errorf("%s: exit %d, want %d and %q in:\n%s%s", args, code, want.code, want.text, stdout, stderr)
		}
	}
}

const schemaFile = "../../../graph/schema.graphqls"

// edited writes a copy of the schema's main file with the first old after a place replaced.
func edited(t *testing.T, place, old, replacement string) string {
	text, err := os.ReadFile(schemaFile)
	before, after, _ := strings.Cut(string(text), place)
	if err != nil || !strings.Contains(after, old) {
		t.Fatalf("the schema has no %q after %q: %v", old, place, err)
	}
	name := filepath.Join(t.TempDir(), "next.graphqls")
	if err := os.WriteFile(name, []byte(before+place+strings.Replace(after, old, replacement, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestPolicyDiffSaysWhatWidensAndGatesOnIt(t *testing.T) {
	t.Parallel()
	wider := edited(t, "\ntype Invitation ", "[READ, CREATE, DELETE], roles: [EMPLOYER_ADMIN])", "[READ, CREATE, DELETE], roles: [EMPLOYER_ADMIN]) @rls(allow: [READ], roles: [HIRER])")
	pool := func(condition string) string {
		return edited(t, "\ntype Candidate ", "record.profileVisibility != 'HIDDEN'", condition)
	}
	for _, c := range []struct {
		old, next string
		code      int
		want      string
	}{
		{"../../..", schemaFile, exitOK, "Access is the same.\n"},
		{schemaFile, pool("record.profileVisibility in ['LIMITED', 'PUBLIC']"), exitOK, "Access is the same.\n"},
		{schemaFile, pool("record.profileVisibility == 'PUBLIC'"), exitOK, "Narrows\n  Candidate: HIRER may read rows in fewer cases.\n"},
		{schemaFile, pool("true"), exitFailure, "may read rows in more cases.\n      It follows from the change in who reads Candidates.\n"},
		{"../../../graph", wider, exitFailure, "Widens\n  Invitation: EMPLOYER_RECRUITER may now read rows.\n      " + wider},
		{wider, schemaFile, exitOK, "Invitation: EMPLOYER_RECRUITER may no longer read rows."},
		{schemaFile, edited(t, "\ntype Report ", `fields: ["resolution"]`, `fields: ["resolution", "subject"]`), exitFailure, "Report: PLATFORM_OPS may now change subject."},
		{schemaFile, edited(t, "\ntype Report ", `to: ["INVESTIGATING"]`, `to: ["INVESTIGATING", "RESOLVED"]`), exitFailure, "PLATFORM may now move rows from NEW to RESOLVED."},
		{schemaFile, edited(t, "\ntype Employer ", ` @maskedAs(field: "rejectionReason")`, ""), exitFailure, "now sees suspensionReason, without a mask."},
		{schemaFile, edited(t, "  PLATFORM_ADMIN @role", "== 'ADMIN'", "!= null"), exitFailure, "PLATFORM_ADMIN: More viewers hold the role."},
		{schemaFile, edited(t, "@restrict(", "EMPLOYER_RECRUITER, ", ""), exitFailure, "EMPLOYER_RECRUITER may read rows in more cases.\n      It follows from the change between Job's @restrict(roles: [EMPLOYER_VIEWER],"},
		{schemaFile, pool("record.nothing"), exitUsage, `has no field "nothing"`},
		{"missing", schemaFile, exitUsage, "OLD: stat missing"},
		{schemaFile, t.TempDir(), exitUsage, "has no .graphqls file"},
	} {
		if code, stdout, stderr := run(t, "policy", "diff", c.old, c.next); code != c.code || !strings.Contains(stdout+stderr, c.want) {
			t.Errorf("exit %d, want %d and %q in:\n%s%s", code, c.code, c.want, stdout, stderr)
		}
	}
}

func TestPolicyDiffCountsRowsAndSaysWhatItCannot(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	next := edited(t, "\ntype Invitation ", "EMPLOYER_ADMIN]) {", `EMPLOYER_ADMIN]) @rls(allow: [READ], roles: [USER]) { shared: Boolean! secret: String @rls(allow: [READ], roles: [USER], where: "record.shared") @kept(because: "it is a test")`)
	code, stdout, stderr := run(t, "policy", "diff", schemaFile, next, "--database-url", s.Database.RuntimeURL, "--viewers", "1")
	first := s.Value("SELECT id FROM invitations ORDER BY id")
	for _, want := range []string{"  SEEKER (", "of whom only 1 were asked)\n    gain  read " + s.Value("SELECT count(*) FROM invitations") + " Invitations, for 1 viewer\n          " + first, "Not counted. Invitation: column t.shared"} {
		if code != exitFailure || !strings.Contains(stdout, want) {
			t.Errorf("exit %d, want %q in:\n%s%s", code, want, stdout, stderr)
		}
	}
	_, stdout, stderr = run(t, "policy", "diff", next, schemaFile, "--json")
	var answer struct{ Widens, Narrows []struct{ Subjects []string } }
	if err := json.Unmarshal([]byte(stdout), &answer); err != nil || len(answer.Widens) != 0 || answer.Narrows[0].Subjects[0] != "Invitation" {
		t.Errorf("%v in:\n%s%s", err, stdout, stderr)
	}
}

func TestExportPersonWritesWhatEmployersWroteToo(t *testing.T) {
	t.Parallel()
	s, name := apitest.Demo(t), filepath.Join(t.TempDir(), "them.zip")
	s.Exec("UPDATE interviews SET feedback = 'Behind their back'")
	export := func(email string) (int, string) {
		code, stdout, stderr := run(t, "export-person", email, "-o", name, "--database-url", s.Database.RuntimeURL)
		return code, stdout + stderr
	}
	if code, said := export("nobody@mail.example"); code != exitFailure || !strings.Contains(said, "nothing was found") {
		t.Errorf("exit %d for nobody: %s", code, said)
	}
	if code, said := export("Candidate02@mail.example"); code != exitOK || !strings.Contains(said, "  User                1\n") {
		t.Fatalf("exit %d: %s", code, said)
	}
	if code, said := export("candidate01@mail.example"); code != exitFailure || !strings.Contains(said, "exists") {
		t.Errorf("exit %d for a file that exists: %s", code, said)
	}
	archive, err := zip.OpenReader(name)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	for entry, want := range map[string]string{"User.json": "candidate02@mail.example", "Interview.json": "Behind their back", "AuditEvent.json": `"action"`} {
		if text, err := fs.ReadFile(archive, entry); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v", entry, want, err)
		}
	}
}
