package command

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"hiregate/authz"
	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

func TestExplainAnswersInWordsOrJSON(t *testing.T) {
	t.Parallel()
	db, quillstone := apitest.Seeded.Clone(t), seed.ID("employer", "quillstone")
	explain := func(args string) (int, string, string) {
		return run(t, append([]string{"explain", "--database-url", db.RuntimeURL}, strings.Fields(args)...)...)
	}
	for args, want := range map[string]string{
		"--as Admin@Quillstone.example applications":                 "admin@quillstone.example reads 27 of 200 Applications.\n",
		"--as admin@quillstone.example job --employer " + quillstone: "admin@quillstone.example reads 5 of 40 Jobs.\n",
		"--as guest Employer " + quillstone:                          "A guest can read this Employer.\n",
		"--as guest employer_members":                                "A guest has no role that reads EmployerMembers",
		"--as ops@platform.example notification":                     "ops@platform.example reads ",
	} {
		if code, stdout, stderr := explain(args); code != exitOK || !strings.HasPrefix(stdout, want) {
			t.Errorf("%s: exit %d, want %q in:\n%s%s", args, code, want, stdout, stderr)
		}
	}
	for args, want := range map[string]string{
		"--as nobody@mail.example job": "hiregate: --as names no user",
		"--as guest vacancy":           "hiregate: TYPE must be one of A",
		"--as guest job 7":             "hiregate: ID must be",
	} {
		if code, stdout, stderr := explain(args); code != exitFailure || stdout != "" || !strings.HasPrefix(stderr, want) {
			t.Errorf("%s: exit %d, want %q in:\n%s%s", args, code, want, stdout, stderr)
		}
	}

	_, stdout, stderr := explain("--json --as admin@harborline.example interviews")
	var e authz.Explanation
	if err := json.Unmarshal([]byte(stdout), &e); err != nil {
		t.Fatalf("%v\n%s%s", err, stdout, stderr)
	}
	if own, parent := *e.Operations[0].Database.Rows, *e.Parents[0].Operations[0].Gateway.Rows; own != 6 || parent != 31 {
		t.Errorf("got %d interviews under %d applications, want 6 under 31", own, parent)
	}
}

func TestPolicyPrintsTheDocumentedMatrixOrTheSQL(t *testing.T) {
	t.Parallel()
	documented, err := os.ReadFile("../../../docs/policy.md")
	if err != nil {
		t.Fatal(err)
	}
	if _, stdout, stderr := run(t, "policy"); stdout != string(documented) {
		t.Errorf("docs/policy.md is not what hiregate policy prints; run make generate\n%s", stderr)
	}
	_, stdout, stderr := run(t, "policy", "--sql", "--runtime-role", "gate way")
	if !strings.Contains(stdout, "CREATE POLICY may_select ON interviews") || !strings.Contains(stdout, `ON interviews TO "gate way";`) {
		t.Errorf("the policies and grants are missing from:\n%s%s", stdout, stderr)
	}
}
