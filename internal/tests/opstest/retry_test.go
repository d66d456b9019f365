//go:build ops

package opstest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/pgtest"
	"hiregate/seed"
)

func TestARetryFinishesWhatAKilledServerBegan(t *testing.T) {
	t.Parallel()
	db := pgtest.Empty(t)
	Migrate(t, db)
	Seed(t, db)
	server := Start(t, "serve", "--database-url", db.RuntimeURL)
	s := apitest.Remote(t, db, server.Ready().Addr)
	token := s.As("admin@quillstone.example").Token
	body, err := json.Marshal(apitest.Vars{"query": fmt.Sprintf(`mutation {
		job: createJob(input: {employerId: %[1]q, title: "Once"}) { id }
		key: createApiKey(input: {employerId: %[1]q, name: "Once", accessLevel: VIEWER}) { id } }`, seed.ID("employer", "quillstone"))})
	Must(t, err)
	made := func(table, column string) []string {
		return s.Column("SELECT id FROM " + table + " WHERE " + column + " = 'Once'")
	}

	// The server dies when the first field has committed and the second waits for this lock.
	lock, err := s.Owner.BeginTx(t.Context(), nil)
	Must(t, err)
	_, err = lock.ExecContext(t.Context(), "LOCK api_keys IN SHARE MODE")
	Must(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/graphql", strings.NewReader(string(body)))
	Must(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Idempotency-Key": {"killed"}}
	unanswered := make(chan bool, 1)
	go func() {
		response, err := http.DefaultClient.Do(request)
		if unanswered <- err != nil; err == nil {
			_ = response.Body.Close()
		}
	}()
	Eventually(t, "the second field to wait", func() bool {
		return s.Value("SELECT count(*) FROM pg_locks WHERE relation = 'api_keys'::regclass AND NOT granted") != "0" &&
			len(made("jobs", "title")) == 1
	})
	server.Signal(syscall.SIGKILL)
	server.Wait()
	Must(t, lock.Rollback())
	apitest.Equal(t, "unanswered, with no key", <-unanswered && len(made("api_keys", "name")) == 0, true)

	other := apitest.Remote(t, db, Start(t, "serve", "--database-url", db.RuntimeURL).Ready().Addr).WithToken(token)
	answer := other.Send(http.MethodPost, "/graphql", strings.NewReader(string(body)), "Content-Type", "application/json", "Idempotency-Key", "killed")
	apitest.Equal(t, "the jobs", made("jobs", "title"), []string{answer.Data.Get("job.id").String()})
	apitest.Equal(t, "the keys", made("api_keys", "name"), []string{answer.Data.Get("key.id").String()})
}
