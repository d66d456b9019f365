//go:build ops

package releasetest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/pgtest"
	"hiregate/internal/tests/opstest"
)

const (
	platformAdmin = "admin@platform.example"
	employerAdmin = "admin@quillstone.example"
	consultant    = "consultant@agency.example"
	seeker        = "candidate02@mail.example"
	guest         = ""
)

// upgrade is a database that a release wrote and still serves.
type upgrade struct {
	*release
	db       pgtest.Database
	released *apitest.Server
	// first was written by the release, before the migration.
	first  hire
	people map[string]string
}

func TestADatabaseOfTheReleaseIsUpgradedUnderItsServer(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		u := r.install(t)
		reader := reader{schema: r.schema(t), people: u.people, before: time.Now()}
		before := reader.read(t, u.released)
		held := u.handOut()

		u.migrateUnderLoad(t)
		opstest.Start(t, "doctor", "--owner-url", u.db.OwnerURL).WantExit(0, "Nothing is wrong")
		opstest.Start(t, "bundle", "check", r.manifest(), opstest.Root(t)+"/web/persisted-query-manifest.json").WantExit(0)
		current := u.serve(t, opstest.Binary(t))

		r.wantSame(t, "the release's server", before, reader.read(t, u.released))
		r.wantSame(t, "this version's server", before, reader.read(t, current))
		verdicts := r.openApp(t, u.released).queryVerdicts(u.people)
		for _, query := range r.opened {
			apitest.Equal(t, query+" on the release", verdicts[query], "200 FORBIDDEN")
			verdicts[query] = "200 OK"
		}
		apitest.Equal(t, "the bundle's queries", r.openApp(t, current).queryVerdicts(u.people), verdicts)
		apitest.Equal(t, "routes and refusals", routeVerdicts(current), routeVerdicts(u.released))
		u.wantHonoured(t, current, held)

		// Each version finds what either writes from now on. So does the release's after a rollback, which starts it anew.
		hires := []hire{u.first, r.openApp(t, u.released).runHire("vexillum"), r.openApp(t, current).runHire("zymurgist")}
		for name, s := range map[string]*apitest.Server{"running": u.released, "rolled back": u.serve(t, r.binary()), "current": current} {
			for _, h := range hires {
				h.wantFound(t, name, s)
			}
		}
		opstest.Start(t, "doctor", "--owner-url", u.db.OwnerURL).WantExit(0, "Nothing is wrong")
	})
}

func (r *release) install(t *testing.T) *upgrade {
	t.Helper()
	u := &upgrade{release: r, db: pgtest.Empty(t), people: map[string]string{guest: ""}}
	for _, args := range [][]string{{"migrate", "--database-url", u.db.RuntimeURL}, {"seed"}} {
		opstest.Command{Binary: r.binary(), Args: append(args, "--owner-url", u.db.OwnerURL)}.Start(t).WantExit(0)
	}
	u.released = u.serve(t, r.binary())
	u.first = r.openApp(t, u.released).runHire("quoddity")
	for _, who := range []string{platformAdmin, employerAdmin, consultant, seeker} {
		u.people[who] = opstest.Client{Addr: strings.TrimPrefix(u.released.URL, "http://")}.SignIn(t, who).Token
	}
	u.people["founder"], u.people["applicant"] = u.first.founderToken, u.first.applicantToken
	return u
}

// serve gives every version the same command line. Requests may have to wait out a migration on a busy machine.
func (u *upgrade) serve(t *testing.T, binary string) *apitest.Server {
	t.Helper()
	process := opstest.Command{Binary: binary, Args: []string{
		"serve", "--database-url", u.db.RuntimeURL, "--persisted-queries", u.manifest(),
		"--request-rate", "off", "--sign-in-rate", "off", "--statement-timeout", "1m", "--request-timeout", "1m",
	}}.Start(t)
	return apitest.Remote(t, u.db, process.Ready().Addr)
}

// migrateUnderLoad runs this version's migrate while the release's server is read from and written to without a pause.
func (u *upgrade) migrateUnderLoad(t *testing.T) {
	t.Helper()
	const search = `jobs(filter: {search: "quoddity"}) { nodes { id } }`
	const hiring = "applications(first: 100) { totalCount nodes { id candidate { fullName email } } } interviews { nodes { id } } " + search
	var steps []func()
	for who, query := range map[string]string{employerAdmin: hiring, seeker: hiring, "founder": hiring, guest: "jobs { totalCount } found: " + search} {
		c := u.released.WithToken(u.people[who])
		want := c.Do("{" + query + "}").String()
		steps = append(steps, func() {
			if reply := c.Try("{" + query + "}"); len(reply.Errors) > 0 || reply.Data.String() != want {
				t.Errorf("during the migration %q read %.500s", who, reply.Body)
			}
		})
	}
	var written []string
	steps = append(steps, func() {
		reply := u.released.WithToken(u.first.founderToken).Try(apitest.Create("Job", `employerId: %q, title: "Meanwhile"`, u.first.employer))
		if written = append(written, reply.Data.Get("row.id").String()); len(reply.Errors) > 0 {
			t.Errorf("a write during the migration: %s", reply.Body)
		}
	})

	opstest.Binary(t) // Built now, so that the load does not run for as long as the compiler.
	const tableFiles = "SELECT relname || ' in file ' || relfilenode FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'"
	filesBefore := u.released.Column(tableFiles)
	migrated := make(chan struct{})
	var load sync.WaitGroup
	for _, step := range steps {
		load.Go(func() {
			for last := false; !last && !t.Failed(); step() {
				select {
				case <-migrated:
					last = true
				case <-time.After(50 * time.Millisecond):
				}
			}
		})
	}
	func() {
		defer load.Wait()
		defer close(migrated)
		opstest.Migrate(t, u.db)
	}()
	// The load meets this only if a request happens to wait at the time.
	filesAfter := u.released.Column(tableFiles)
	if rewritten := slices.DeleteFunc(filesBefore, func(file string) bool { return slices.Contains(filesAfter, file) }); len(rewritten) > 0 {
		t.Errorf("a request that waited for the migration sees a rewritten table as empty; add a plain column and UPDATE it instead: %v", rewritten)
	}
	apitest.SameSet(t, "the writes that were acknowledged", written, u.released.Column("SELECT id FROM jobs WHERE title = 'Meanwhile'"))
}

// handedOut is what clients may still hold from before the upgrade, besides their sessions.
type handedOut struct {
	link         apitest.JSON
	cursor, page string
}

const pageAfter = "query($after: String) { applications(first: 5, after: $after) { nodes { id } pageInfo { endCursor } } }"

func (u *upgrade) handOut() (held handedOut) {
	admin := u.released.WithToken(u.people[employerAdmin])
	held.link = u.released.WithToken(u.first.founderToken).Row("application", u.first.application, "resume { url }").Get("resume.url")
	held.cursor = admin.Do(pageAfter).Get("applications.pageInfo.endCursor").String()
	held.page = admin.Do(pageAfter, vars{"after": held.cursor}).Get("applications.nodes").String()
	return held
}

func (u *upgrade) wantHonoured(t *testing.T, s *apitest.Server, held handedOut) {
	t.Helper()
	apitest.Equal(t, "a file by its old link", s.Fetch(held.link).Body, u.first.resume)
	apitest.Equal(t, "the page after an old cursor", s.WithToken(u.people[employerAdmin]).Do(pageAfter, vars{"after": held.cursor}).Get("applications.nodes").String(), held.page)
	app := u.openApp(t, s)
	app.do(s.Guest(), "SignIn", vars{"email": u.first.address("applicant"), "password": password})
	session := app.do(s.Guest(), "SignUp", vars{"name": "Late", "email": u.first.address("latecomer"), "password": password})
	app.do(s.WithToken(session.Get("token").String()), "AcceptInvitation", vars{"token": u.first.invitation})
}

// wantFound reads a hire through search, with its file, and wants it hidden from another employer.
func (h hire) wantFound(t *testing.T, server string, s *apitest.Server) {
	t.Helper()
	what := fmt.Sprintf("the hire of %s on the %s server", h.word, server)
	query := fmt.Sprintf(`{ jobs(filter: {search: %[1]q}) { nodes { id } } candidates(filter: {search: %[1]q}) { nodes { id } }
		application(id: %q) { stage resume { url } } }`, h.word, h.application)
	own, other := s.WithToken(h.founderToken).Do(query), s.As(employerAdmin).Do(query)
	for _, seen := range []apitest.JSON{own, other} {
		apitest.Equal(t, what+": jobs", seen.Get("jobs.nodes").Each("id"), []string{h.job})
	}
	apitest.Equal(t, what+": candidates", own.Get("candidates.nodes").Each("id"), []string{h.candidate})
	apitest.Equal(t, what+": stage", own.Get("application.stage").String(), "HIRED")
	apitest.Equal(t, what+": résumé", s.Fetch(own.Get("application.resume.url")).Body, h.resume)
	apitest.Equal(t, what+", for another employer", other.Get("candidates.nodes").String()+other.Get("application").String(), "[]null")
}

// routeVerdicts gives the status and the error code of a request to each route, and of the common mistakes.
func routeVerdicts(s *apitest.Server) map[string]string {
	verdicts := map[string]string{}
	ask := func(method, path, contentType, body string) {
		r := s.Guest().Send(method, path, strings.NewReader(body), "Content-Type", contentType, "Accept", "application/graphql-response+json")
		verdicts[method+" "+path+" "+contentType+" "+body] = fmt.Sprint(r.Status, " ", r.Code())
	}
	for _, path := range []string{"/healthz", "/readyz", "/playground", "/graphql?query=%7B__typename%7D", "/files/00000000-0000-0000-0000-000000000000"} {
		ask(http.MethodGet, path, "application/json", "")
	}
	for _, body := range []string{
		`{`, `{"query": "{"}`, `{"query": "{ nothing }"}`, `{"query": "{ offers { totalCount } }"}`, `{"query": "{ job(id: 1) { id } }"}`,
		`{"query": "query A { __typename }", "operationName": "B"}`, `{"extensions": {"persistedQuery": {"version": 1, "sha256Hash": "unknown"}}}`,
	} {
		ask(http.MethodPost, "/graphql", "application/json", body)
	}
	ask(http.MethodPost, "/graphql", "text/plain", "{}")
	ask(http.MethodPut, "/graphql", "application/json", "{}")
	ask(http.MethodPost, "/files?name=a.txt", "text/plain", "Text")
	ask(http.MethodPost, "/files?name=a.exe", "application/octet-stream", "MZ\x00\x01")
	ask(http.MethodOptions, "/files", "", "")
	return verdicts
}
