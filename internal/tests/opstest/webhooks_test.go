//go:build ops

package opstest

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/hooktest"
	"hiregate/internal/testkit/pgtest"
	"hiregate/seed"
)

func TestNoDeliveryIsLostWhenTheServerIsKilled(t *testing.T) {
	t.Parallel()
	db, receiver, trusted := pgtest.Empty(t), hooktest.StartTLS(t), filepath.Join(t.TempDir(), "trusted.pem")
	Must(t, os.WriteFile(trusted, receiver.Certificate, 0o600))
	Migrate(t, db)
	Seed(t, db)
	run := func(command string) *Process {
		return Command{Args: []string{command, "--webhook-allow-networks", hooktest.Network}, Env: []string{
			"HIREGATE_DATABASE_URL=" + db.RuntimeURL, "HIREGATE_POLL_INTERVAL=50ms", "SSL_CERT_FILE=" + trusted,
		}}.Start(t)
	}
	server := run("serve")
	s := apitest.Remote(t, db, server.Ready().Addr)
	admin := s.As("admin@quillstone.example")
	secret := admin.Do(fmt.Sprintf(`mutation { w: createWebhook(input: {apiKeyId: %q, url: %q, types: ["Job"]}) { secret } }`,
		seed.ID("apiKey", "quillstone/sync"), receiver.URL)).Get("w.secret").String()

	// The server dies with one delivery on its way, others queued, and the last writes perhaps not yet read.
	receiver.Answer(hooktest.Hang)
	var jobs []string
	var cutShort hooktest.Post
	for i := range 30 {
		jobs = append(jobs, admin.Write(apitest.Create("Job", `employerId: %q, title: "Job %d"`, seed.ID("employer", "quillstone"), i)))
		if i == 0 {
			cutShort = receiver.Next()
		}
	}
	server.Signal(syscall.SIGKILL)
	server.Wait()
	receiver.Answer(nil)

	// This stands in for the twenty seconds after which the dead server's lease runs out.
	s.Exec("UPDATE webhook_endpoints SET leased_until = leased_until - interval '20 seconds'")
	worker := run("worker")
	for i, job := range jobs {
		post := receiver.Next()
		if post.Data.ID != job || !post.SignedWith(secret) || (post.ID() == cutShort.ID()) != (i == 0) {
			t.Fatalf("post %d is %s of %+v, want a signed one of %s", i, post.ID(), post.Data, job)
		}
	}
	worker.Signal(syscall.SIGTERM)
	worker.WantExit(0)
	apitest.Equal(t, "further posts", receiver.Unread(), 0)
}
