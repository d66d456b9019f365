//go:build ops

package opstest

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

func TestAnImportOutlivesTheServerThatBeganIt(t *testing.T) {
	t.Parallel()
	db, employer := apitest.Seeded.Clone(t), seed.ID("employer", "quillstone")
	serve := func() *Process {
		return Command{Args: []string{"serve"}, Env: []string{"HIREGATE_DATABASE_URL=" + db.RuntimeURL, "HIREGATE_POLL_INTERVAL=50ms"}}.Start(t)
	}
	first := serve()
	s := apitest.Remote(t, db, first.Ready().Addr)
	file, job := "Name,Job\n", s.Value("SELECT id FROM jobs WHERE employer_id = $1", employer)
	for i := range 110 {
		file += fmt.Sprintf("Person %d,%s\n", i, job)
	}
	// The second batch stops at its third row, for as long as the lock is held.
	s.Exec(`CREATE FUNCTION stall() RETURNS boolean LANGUAGE sql AS 'SELECT true FROM pg_advisory_xact_lock(1)';
		ALTER TABLE candidates ADD CONSTRAINT stall CHECK (CASE WHEN full_name = 'Person 102' THEN stall() END)`)
	lock, err := s.Owner.BeginTx(t.Context(), nil)
	if err == nil {
		_, err = lock.Exec("SELECT stall()")
	}
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Rollback()

	admin := s.As("admin@quillstone.example")
	id := admin.Send(http.MethodPost, "/imports/applicants?employerId="+employer, strings.NewReader(file)).JSON.Get("id").String()
	admin.Do(`mutation($id: ID!) { startImport(id: $id) { id } }`, apitest.Vars{"id": id})
	Eventually(t, "the second batch to stall", func() bool {
		return s.Value("SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database WHERE NOT granted AND datname = current_database()") == "1"
	})
	first.Signal(syscall.SIGKILL)
	first.Wait()
	_ = lock.Rollback()
	s.Exec("ALTER TABLE candidates DROP CONSTRAINT stall; DROP FUNCTION stall")
	serve().Ready()

	Eventually(t, "the import to end", func() bool { return s.Value("SELECT state FROM imports WHERE id = $1", id) == "DONE" })
	got := s.Value("SELECT count(*) || ' ' || count(DISTINCT full_name) FROM candidates WHERE full_name LIKE 'Person %'")
	if created := s.Value("SELECT progress->>'Created' FROM imports WHERE id = $1", id); got != "110 110" || created != "110" {
		t.Errorf("people and names: %s, with %s counted", got, created)
	}
}
