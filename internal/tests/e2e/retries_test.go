package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hiregate/fault"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
	"hiregate/store"
)

// sendKeyed posts one operation, or several as a batch, with an Idempotency-Key.
func sendKeyed(c *apitest.Client, key string, queries ...string) *apitest.Response {
	requests := make([]string, len(queries))
	for i, query := range queries {
		encoded, _ := json.Marshal(apitest.Vars{"query": query})
		requests[i] = string(encoded)
	}
	body := strings.Join(requests, ",")
	if len(queries) > 1 {
		body = "[" + body + "]"
	}
	return c.Send(http.MethodPost, "/graphql", strings.NewReader(body), "Content-Type", "application/json", "Idempotency-Key", key)
}

func draftJob(title string) string {
	return fmt.Sprintf("createJob(input: {employerId: %q, title: %q}) { id title createdAt }", quillstone, title)
}

func jobsTitled(s *apitest.Server, title string) string {
	return s.Value("SELECT count(*) FROM jobs WHERE title = $1", title)
}

func TestARetryTakesEffectOnceAndGetsTheSameAnswer(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	twin := apitest.Start(t, s.Database)
	inquiry := apitest.Create("Inquiry", `jobId: %q, fullName: "A Guest", email: "retry@mail.example"`, quillJob)
	for name, c := range map[string]struct{ email, mutation, count, want string }{
		"a create": {quillRecruiter, "mutation { " + draftJob("Once") + " }", "SELECT count(*) FROM jobs WHERE title = 'Once'", "1"},
		"two fields": {
			quillRecruiter, "mutation { a: " + draftJob("Twice") + " b: " + draftJob("Twice") + " }", "SELECT count(*) FROM jobs WHERE title = 'Twice'", "2",
		},
		"a move": {
			quillRecruiter, apitest.Move("Application", interviewedSeeker, "OFFER"),
			`SELECT count(*) FROM stage_changes WHERE "to" = 'OFFER' AND application_id = '` + interviewedSeeker + "'", "1",
		},
		"a guest": {guest, inquiry, "SELECT count(*) FROM inquiries WHERE email = 'retry@mail.example'", "1"},
	} {
		// Each has a session of its own, and they take turns at two servers.
		answers := make([]*apitest.Response, 6)
		var sent sync.WaitGroup
		for i := range answers[1:] {
			client := []*apitest.Server{s, twin}[i%2].As(c.email)
			sent.Go(func() { answers[i] = sendKeyed(client, name, c.mutation) })
		}
		sent.Wait()
		answers[5] = sendKeyed(twin.As(c.email), `"`+name+`"`, c.mutation)
		for _, answer := range answers {
			if answer.Body != answers[0].Body || answer.Verdict() != "OK" {
				t.Errorf("%s: one answer is %s, and another %s", name, answers[0].Body, answer.Body)
			}
		}
		apitest.Equal(t, name, s.Value(c.count), c.want)
	}

	recruiter := s.As(quillRecruiter)
	apitest.Equal(t, "another request", sendKeyed(recruiter, "a create", "mutation { "+draftJob("Other")+" }").Verdict(), "CONFLICT KEY_REUSED")
	apitest.Equal(t, "a blank key", sendKeyed(recruiter, `""`, "mutation { "+draftJob("Other")+" }").Status, http.StatusBadRequest)
	apitest.Equal(t, "refused", jobsTitled(s, "Other"), "0")
	apitest.Equal(t, "a query", sendKeyed(recruiter, "a create", "{ __typename }").Verdict(), "OK")
	sendKeyed(s.As(quillAdmin), "a create", "mutation { "+draftJob("Once")+" }")
	apitest.Equal(t, "with another viewer's own", jobsTitled(s, "Once"), "2")

	batch := []string{"mutation { " + draftJob("Batch") + " }", "mutation { " + draftJob("Batch") + " }"}
	apitest.Equal(t, "a batch", sendKeyed(recruiter, "batch", batch...).Body, sendKeyed(recruiter, "batch", batch...).Body)
	for range 2 {
		socket := recruiter.Connect()
		socket.Start(apitest.Vars{"query": batch[0], "extensions": apitest.Vars{"idempotencyKey": "socket"}})
		socket.Event()
	}
	apitest.Equal(t, "by the batch and the socket", jobsTitled(s, "Batch"), "3")

	s.Exec("UPDATE mutation_replies SET expires_at = now()")
	apitest.Equal(t, "a day later", sendKeyed(recruiter, "a create", "mutation { "+draftJob("Other")+" }").Verdict(), "OK")
	for _, task := range s.Tasks() {
		if err := task.Run(t.Context(), s.DB, time.Now()); err != nil {
			t.Fatal(err)
		}
	}
	apitest.Equal(t, "kept", s.Value("SELECT count(*) FROM mutation_replies"), "1")
}

func TestARetryFinishesWhatWasCutShortAndRepeatsARefusal(t *testing.T) {
	t.Parallel()
	var answersLeft atomic.Int32
	s := apitest.Demo(t, func(c *app.Config) {
		c.Middleware = append(c.Middleware, func(ctx context.Context, call store.Call, next func(context.Context) error) error {
			if strings.Contains(call.SQL, "INSERT INTO mutation_replies") && answersLeft.Add(-1) == -1 {
				return fault.New(fault.Unavailable, "cut short by the test")
			}
			return next(ctx)
		})
	})
	recruiter, both := s.As(quillRecruiter), "mutation { a: "+draftJob("First")+" b: "+draftJob("Second")+" }"
	answersLeft.Store(1)
	cut := sendKeyed(recruiter, "cut", both)
	apitest.Equal(t, "a write without its answer", []string{cut.Verdict(), jobsTitled(s, "First"), jobsTitled(s, "Second")}, []string{"UNAVAILABLE", "1", "0"})
	again := sendKeyed(recruiter, "cut", both)
	apitest.Equal(t, "the retry", []string{again.Verdict(), jobsTitled(s, "First"), jobsTitled(s, "Second")}, []string{"OK", "1", "1"})
	apitest.Equal(t, "the first field", again.Data.Get("a").String(), cut.Data.Get("a").String())

	// The second move opens the way for the first.
	moves := fmt.Sprintf("mutation { a: moveApplication(id: %[1]q, to: HIRED) { stage } b: moveApplication(id: %[1]q, to: OFFER) { stage } }", interviewedSeeker)
	first := sendKeyed(recruiter, "moves", moves)
	apitest.Equal(t, "half refused", []string{first.Verdict(), first.Data.Get("b.stage").String()}, []string{"CONFLICT INVALID_MOVE", "OFFER"})
	apitest.Equal(t, "and again", sendKeyed(recruiter, "moves", moves).Body, first.Body)
}

func TestAKeptAnswerGoesOnlyToOneWhoMayStillHaveIt(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin, recruiter := s.As(quillAdmin), s.As(quillRecruiter)
	withheld := func(c *apitest.Client, mutation, secret, verdict string, change func()) {
		t.Helper()
		first := sendKeyed(c, secret+verdict, mutation)
		if !strings.Contains(first.Body, secret) || sendKeyed(c, secret+verdict, mutation).Body != first.Body {
			t.Fatalf("the answer lacks %s, or is not repeated: %s", secret, first.Body)
		}
		apitest.Equal(t, "in the clear", s.Value("SELECT count(*) FROM mutation_replies WHERE position($1::bytea IN sealed) > 0", []byte(secret)), "0")
		change()
		if again := sendKeyed(c, secret+verdict, mutation); again.Verdict() != verdict || strings.Contains(again.Body, secret) {
			t.Errorf("want %s, got %s", verdict, again.Body)
		}
	}
	const forbidden = "FORBIDDEN ALREADY_DONE"
	rate := fmt.Sprintf("mutation { updateApplication(id: %q, input: {rating: 4}) { candidate { email } } }", interviewedSeeker)
	withheld(recruiter, rate, hiddenSeeker, forbidden, func() { admin.MoveThrough("Application", interviewedSeeker, "SCREENING", "APPLIED") })
	withheld(admin, strings.Replace(rate, "email", "fullName", 1), s.Value("SELECT full_name FROM candidates WHERE id = $1", seed.ID("candidate", "candidate02")),
		"CONFLICT ALREADY_DONE", func() { s.As(hiddenSeeker).Do(fmt.Sprintf("mutation { deleteAccount(password: %q) }", seed.Password)) })

	maker := seatAt(s, quillstone, "maker", "ADMIN")
	withheld(s.As(maker), fmt.Sprintf(`mutation { createApiKey(input: {employerId: %q, name: "Sync", accessLevel: VIEWER}) { token } }`, quillstone), "hgk_",
		forbidden, func() {
			admin.Do(apitest.Update("EmployerMember", seatOf(s, quillstone, maker), "accessLevel: RECRUITER"))
		})
	withheld(s.Guest(), fmt.Sprintf("mutation { signIn(email: %q, password: %q) { token viewer { user { email } } } }", seeker, seed.Password), seeker,
		forbidden, func() { s.Exec("DELETE FROM sessions WHERE user_id = $1", userOf(s, seeker)) })
}
