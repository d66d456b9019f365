package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/hooktest"
	"hiregate/internal/testkit/pgtest"
	"hiregate/seed"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// blocks returns the guide's examples in one language.
func blocks(t *testing.T, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)\n```").FindAllStringSubmatch(read(t, "../../docs/syncing-hires.md"), -1) {
		found = append(found, match[1])
	}
	return found
}

func read(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// payroll is the other system.
type payroll struct {
	sync.Mutex
	hires map[string]hire
}

func (p *payroll) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	p.Lock()
	defer p.Unlock()
	var h hire
	if _ = json.NewDecoder(r.Body).Decode(&h); r.Method == http.MethodPut {
		p.hires[path.Base(r.URL.Path)] = h
	} else {
		delete(p.hires, path.Base(r.URL.Path))
	}
}

func TestTheGuideSyncsHires(t *testing.T) {
	operations, code := blocks(t, "graphql"), blocks(t, "go")
	if len(operations) != 4 || operations[2] != feedQuery || len(code) != 2 {
		t.Fatalf("the guide has other examples than those that are run here: %q", operations)
	}
	for _, excerpt := range code {
		if !strings.Contains(read(t, "main.go")+read(t, "sync.go"), excerpt) {
			t.Errorf("the program does not have the guide's\n%s", excerpt)
		}
	}

	s := apitest.Demo(t, func(c *app.Config) {
		c.Webhooks.AllowNetworks, c.Work.PollInterval, c.Product.Tasks = []string{hooktest.Network}, 50*time.Millisecond, nil
	})
	admin, employer, other := s.As("admin@quillstone.example"), seed.ID("employer", "quillstone"), &payroll{hires: map[string]hire{}}
	otherSystem, receiver := httptest.NewServer(other), httptest.NewUnstartedServer(nil)
	defer otherSystem.Close()
	defer receiver.Close()

	key := admin.Do(operations[0], apitest.Vars{"employer": employer}).Get("createApiKey")
	webhook := admin.Do(operations[1], apitest.Vars{"key": key.Get("id").String(), "url": "http://" + receiver.Listener.Addr().String()}).Get("createWebhook")
	verifier, err := standardwebhooks.NewWebhook(webhook.Get("secret").String())
	if err != nil {
		t.Fatal(err)
	}
	rung := make(chan struct{}, 1)
	receiver.Config.Handler = doorbell(verifier, rung)
	receiver.Start()

	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	program := &syncer{hiregate: s.URL, key: key.Get("token").String(), payroll: otherSystem.URL, file: filepath.Join(t.TempDir(), "state")}
	running.Go(func() { s.Run(ctx) })
	running.Go(func() { program.run(ctx, rung) })

	// The program looks by itself only once a minute, so within that time it is the webhook that tells it.
	inStep := func(what string) int {
		t.Helper()
		want := map[string]hire{}
		for _, a := range admin.Do(fmt.Sprintf(`{ applications(filter: {employerId: %q, stage: [HIRED]}) {
			nodes { id job { title } candidate { fullName email } } } }`, employer)).Get("applications.nodes").List() {
			want[a.Get("id").String()] = hire{a.Get("candidate.fullName").String(), a.Get("candidate.email").String(), a.Get("job.title").String()}
		}
		for range 2000 {
			other.Lock()
			same := maps.Equal(other.hires, want)
			if other.Unlock(); same {
				return len(want)
			}
			time.Sleep(20 * time.Millisecond)
		}
		t.Fatalf("%s did not reach the other system", what)
		return 0
	}
	before := inStep("the hires so far")
	hired := s.Value("SELECT id FROM applications WHERE employer_id = $1 AND stage = 'APPLIED'", employer)
	admin.MoveThrough("Application", hired, "SCREENING", "INTERVIEW", "OFFER", "HIRED")
	apitest.Equal(t, "hires", inStep("a hire"), before+1)
	s.Exec("UPDATE candidates SET full_name = 'Ada Renamed' WHERE id = (SELECT candidate_id FROM applications WHERE id = $1)", hired)
	inStep("a new name")
	s.Exec("DELETE FROM applications WHERE id = $1", hired)
	apitest.Equal(t, "hires", inStep("a deletion"), before)

	hired = s.Value("SELECT id FROM applications WHERE employer_id = $1 AND stage = 'APPLIED'", employer)
	admin.MoveThrough("Application", hired, "SCREENING", "INTERVIEW", "OFFER", "HIRED")
	inStep("another hire")
	s.Exec("DELETE FROM applications WHERE id = '" + hired + "'; SELECT policy.reset_changes()")
	apitest.Equal(t, "hires", inStep("a deletion that the log has lost"), before)

	log := admin.Do(operations[3], apitest.Vars{"webhook": webhook.Get("id").String()}).Get("webhookDeliveries.nodes")
	if !strings.Contains(log.String(), `"SUCCEEDED"`) {
		t.Errorf("the log of deliveries is %s", log)
	}
}
