//go:build ops

package opstest

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/mailtest"
	"hiregate/internal/testkit/pgtest"
)

func TestAWorkerSendsWhatAKilledServerBeganAndAnOperatorRetriesARefusal(t *testing.T) {
	t.Parallel()
	db, smtp := pgtest.Empty(t), mailtest.Start(t, mailtest.Plain)
	Migrate(t, db)
	run := func(args ...string) *Process {
		return Command{Args: args, Env: []string{
			"HIREGATE_DATABASE_URL=" + db.RuntimeURL, "HIREGATE_SMTP_URL=smtp://" + smtp.Addr, "HIREGATE_MAIL_FROM=no-reply@jobs.example",
			"HIREGATE_PUBLIC_URL=https://jobs.example", "HIREGATE_POLL_INTERVAL=50ms",
		}}.Start(t)
	}
	wantMail := func(to string) {
		t.Helper()
		var mails []mailtest.Mail
		Eventually(t, "a mail to "+to, func() bool { mails = smtp.Take(); return len(mails) > 0 })
		if len(mails) != 1 || mails[0].To != to {
			t.Fatalf("got %+v, want one mail to %s", mails, to)
		}
	}
	run("mail", "test", "me@jobs.example").WantExit(0, "took a mail")
	wantMail("me@jobs.example")

	sending, killed := make(chan struct{}), make(chan struct{})
	smtp.Answer(func(string) error { close(sending); <-killed; return nil })
	server := run("serve")
	apitest.Connect(t, "http://"+server.Ready().Addr, "").Do(`mutation { signUp(name: "Ada", email: "ada@mail.example", password: "first password") { token } }`)
	<-sending
	server.Signal(syscall.SIGKILL)
	server.Wait()
	smtp.Answer(func(to string) error { return mailtest.Refusal(550, to) })
	close(killed)

	// This stands in for the two minutes after which a running job is taken for lost.
	job := Scalar(t, db.OwnerURL, `WITH lease AS (DELETE FROM hiregate_queue.river_leader)
		UPDATE hiregate_queue.river_job SET attempted_at = attempted_at - interval '3 minutes' WHERE queue = 'mail' AND state = 'running' RETURNING id`)
	worker := run("worker", "--metrics-addr", "127.0.0.1:0")
	worker.WaitOutput(`"level":"ERROR","msg":"a job failed for good".*550`)
	metrics := worker.WaitOutput(`"msg":"serving metrics","addr":"([^"]+)"`)[1]
	Eventually(t, "the failure in the metrics", func() bool {
		body := fetch(t, http.MethodGet, "http://"+metrics+"/metrics", "")
		return strings.Contains(body, `hiregate_queue_failed{queue="mail"} 1`) && strings.Contains(body, `hiregate_queue_depth{queue="mail"} 0`)
	})
	run("queue", "failed").WantExit(0, job+"  mail account", "given up", "550")
	smtp.Answer(nil)
	run("queue", "retry", job+"000").WantExit(1, "nothing was retried")
	run("queue", "retry", job).WantExit(0)
	wantMail("ada@mail.example")
	Eventually(t, "each task to have run", func() bool {
		return Scalar(t, db.OwnerURL, "SELECT count(DISTINCT args) FROM hiregate_queue.river_job WHERE queue = 'tasks' AND state = 'completed'") == "9"
	})
	worker.Signal(syscall.SIGTERM)
	worker.WantExit(0)
	if strings.Contains(worker.Output(), "ada@") {
		t.Error("the log has the address")
	}
}
