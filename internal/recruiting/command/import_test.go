package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

func TestImportReportsEachRefusedLineAndTheFlagThatMendsIt(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	expect := func(kind, file, flags string, wantCode int, wantRows string, want ...string) {
		t.Helper()
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		args := []string{"import", kind, path, "--employer", seed.ID("employer", "quillstone"), "--database-url", s.Database.RuntimeURL}
		code, stdout, stderr := run(t, append(args, strings.Fields(flags)...)...)
		rows := s.Value(`SELECT coalesce(string_agg(concat_ws(' ', (a.applied_at AT TIME ZONE 'UTC')::date, u.email), ', ' ORDER BY a.applied_at), '')
			FROM applications a JOIN jobs j ON j.id = a.job_id JOIN users u ON u.id = a.created_by_id WHERE j.title = 'Cooper'`)
		for _, words := range want {
			if code != wantCode || rows != wantRows || !strings.Contains(stdout+stderr, words) {
				t.Fatalf("%s: exit %d with %q; want exit %d, %q and %q in:\n%s%s", flags, code, rows, wantCode, wantRows, words, stdout, stderr)
			}
		}
	}
	const (
		people = "Name,Job,Applied,Shoe size\nAda,Cooper,2024-01-31,5\nBea,Cooper,03/04/2024,6\n"
		ada    = "2024-01-31 admin@quillstone.example"
		both   = ada + ", 2024-04-03 talent1@quillstone.example"
	)
	expect("jobs", "Title\nCooper\n", "", exitOK, "", "1 created", "draft")
	expect("applicants", people, "--dry-run", exitFailure, "", "1 would be created", `not read: ["Shoe size"]`,
		`line 3: Applied "03/04/2024" could be 3 April or 4 March; choose the date order (--date-order day-first or month-first)`)
	expect("applicants", people, "--as admin@harborline.example", exitFailure, "", "you may not import applicants")
	expect("applicants", people, "--as nobody@mail.example", exitFailure, "", "no account")
	expect("applicants", people, "", exitFailure, ada, "1 created, 0 unchanged, 1 refused", "The importer is admin@quillstone.example")
	expect("applicants", people, "--date-order day-first --as talent1@quillstone.example", exitOK, both, "1 created, 1 unchanged, 0 refused")
	expect("applicants", "Wie;Waar\nAda;Zoë\n", "", exitFailure, both, "no column is matched to Name (--column")
	expect("applicants", "Wie;Waar\nAda;Zo\xeb\n", "", exitFailure, both, "line 2 is not UTF-8", "(--encoding)")
	expect("applicants", "Wie;Waar\nAda;Zo\xeb\n", "--encoding latin1 --column name=wie --set Job=Cooper", exitOK, both, "0 created, 1 unchanged")
	expect("applicants", people, "--max-import-rows 1", exitFailure, both, "more than 1 rows")
}
