package protocol

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql/introspection"

	"hiregate/fault"
	"hiregate/gateway"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/engine/limits"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/pgtest"
)

func numbered(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i, i+1)
	}
	return out.String()
}

func TestGreedyOperationsAreRefusedBeforeAnySQL(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	doubling := func(on string) string {
		return numbered(50, "fragment F%[1]d on "+on+" {...F%[2]d ...F%[2]d} ") + "fragment F50 on " + on + " {__typename}"
	}
	socket := s.Guest().Connect()
	s.Statements()
	for query, limit := range map[string]string{
		"{...F0}" + doubling("Query"):                                "max-expansion",
		"{__schema{...F0}}" + doubling("__Schema"):                   "max-expansion",
		"{" + numbered(3000, "a%[1]d:__typename ") + "}":             "max-aliases",
		"{__typename" + strings.Repeat("@skip(if:true)", 5000) + "}": "max-tokens",
		"{" + numbered(20, "a%[1]d:__schema{...S} ") + "} fragment S on __Schema {types{fields{args{type{ofType{ofType{ofType{name}}}}}}}}": "max-cost",
		"{jobs(first:100){nodes{applications(first:100){nodes{interviews(first:100){nodes{id}}}}}}}":                                        "max-cost",
		"{jobs{nodes{" + strings.Repeat("employer{jobs(first:1){nodes{", 7) + "id" + strings.Repeat("}", 24):                                "max-depth",
		"mutation{moveApplications(to:SCREENING,ids:[" + strings.Repeat("1,", 501) + "]){id}}":                                              "max-bulk",
	} {
		wantLimit(t, &post(t, s, vars{"query": query}).want(t, 400, fault.QueryTooComplex).Reply, limit)
		socket.Start(vars{"query": query})
		wantLimit(t, socket.Next(), limit)
	}
	wantLimit(t, &post(t, s, vars{"query": jobCount + strings.Repeat(" ", 1<<20)}).want(t, 413, "REQUEST_TOO_LARGE").Reply, "max-body-bytes")
	wantLimit(t, &post(t, s, slices.Repeat([]vars{{"query": jobCount}}, 26)).want(t, 413, "REQUEST_TOO_LARGE").Reply, "max-batch")
	equal(t, "statements", len(s.Statements()), 0)
}

func TestRealScreensPassAtHalfTheLimits(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, with(func(c *httpapi.Config) {
		c.MaxCost, c.MaxTokens, c.MaxExpansion, c.MaxAliases = c.MaxCost/2, c.MaxTokens/2, c.MaxExpansion/2, c.MaxAliases/2
	}))
	board := "{" + numbered(7, "column%[1]d: applications(first: 100) { totalCount edges { cursor node { ...Card } } } ") + `}
		fragment Card on Application { __typename id stage rating appliedAt access { id canUpdate moves { to needsReason } }
			job { __typename id title city employer { __typename id name } }
			candidate { __typename id fullName currentTitle email skills { __typename id name } }
			interviews { __typename nodes { __typename id round scheduledAt mode status } } }`
	equal(t, "cards", len(s.As(quillAdmin).Do(board).Get("column6.edges").List()), 27)
	if types := s.Guest().Do(introspection.Query).Get("__schema.types").Each("name"); !slices.Contains(types, "Application") {
		t.Errorf("introspection gave %v", types)
	}
}

func TestIntrospectionCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	guest := apitest.Demo(t, with(func(c *httpapi.Config) { c.Introspection = false })).Guest()
	guest.Refused("INTROSPECTION_DISABLED", `{ ... { a: __schema { types { name } } } }`)
	guest.Refused("INTROSPECTION_DISABLED", `{ __type(name: "Job") { name } }`)
	equal(t, "__typename", guest.Do(`{ __typename }`).Get("__typename").String(), "Query")
}

func hourly(count int) limits.Rate { return limits.Rate{Count: count, Per: time.Hour} }

func wantRateLimit(t *testing.T, r *response, limit string) {
	t.Helper()
	wantLimit(t, &r.want(t, http.StatusTooManyRequests, fault.RateLimited).Reply, limit)
	equal(t, "Retry-After is missing", r.Header.Get("Retry-After") == "", false)
}

func TestEachViewerHasARateOfTheirOwn(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, with(func(c *httpapi.Config) { c.RequestRate, c.TrustedProxies = hourly(4), []string{"127.0.0.1"} }))
	query, first, second := vars{"query": jobCount}, s.As(quillAdmin), s.As(quillAdmin)
	// One person's sessions, batches and sockets all draw on one allowance.
	post(t, s, []vars{query, query}, bearer(first)).want(t, 200, "")
	socket := second.Subscribe(jobCount)
	socket.Event()
	s.Statements()
	wantRateLimit(t, post(t, s, query, bearer(first)), "request-rate")
	socket.Start(query)
	wantLimit(t, socket.Next(), "request-rate")
	equal(t, "statements for the refusals", len(s.Statements()), 0)
	post(t, s, query, bearer(s.As(harborAdmin))).want(t, 200, "")

	// A costly operation counts as several.
	costly := vars{"query": `{ jobs(first: 100) { nodes { employer { jobs(first: 100) { nodes { id } } } } } }`}
	post(t, s, costly, "X-Forwarded-For: 198.51.100.1").want(t, 200, "")
	wantRateLimit(t, post(t, s, costly, "X-Forwarded-For: 198.51.100.1"), "request-rate")
	post(t, s, query, "X-Forwarded-For: 198.51.100.2").want(t, 200, "")
}

func TestOnlyCostlyEventsCountAgainstTheRate(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, with(func(c *httpapi.Config) { c.RequestRate = hourly(7) }))
	costly := s.As(quillAdmin).Subscribe(`subscription { e: applicationChanged { kind id node {
		job { applications(first: 100) { nodes { interviews(first: 100) { nodes { id } } } } } } } }`)
	plain := s.As(quillRecruiter).Subscribe(applicationEvents)
	writer, application := apitest.Start(t, s.Database).As(quillAdmin), applicationAt(s, quillstone)
	for range 10 {
		touch(writer, application)
		hears(t, plain, "UPDATED", application)
	}
	wantLimit(t, costly.Next(), "request-rate")
}

func TestTightRatesCountAliasesAndBatches(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, with(func(c *httpapi.Config) {
		c.SignInRate, c.SignUpRate = hourly(2), hourly(2)
		c.Fields = map[string]httpapi.FieldRate{"createInquiry": {Name: "inquiry-rate", Rate: hourly(2)}}
	}))
	for _, c := range []struct{ field, limit, email string }{
		{`signIn(email: "x", password: "") { token }`, "sign-in-rate", quillAdmin},
		{`signUp(name: "", email: "x", password: "") { token }`, "sign-up-rate", quillAdmin},
		{`createInquiry(input: {jobId: "x", fullName: "", email: ""}) { id }`, "inquiry-rate", quillAdmin},
		{`acceptInvitation(token: "x") { id }`, "sign-in-rate", harborAdmin},
		{`changePassword(currentPassword: "", newPassword: "")`, "sign-in-rate", seeker},
	} {
		user, once := bearer(s.As(c.email)), vars{"query": "mutation {" + c.field + "}"}
		aliased := func(times int) *response {
			return post(t, s, vars{"query": "mutation {" + numbered(times, "a%[1]d:"+c.field) + "}"}, user)
		}
		never := aliased(3).want(t, http.StatusBadRequest, fault.QueryTooComplex)
		wantLimit(t, &never.Reply, c.limit)
		equal(t, "Retry-After where no wait helps", never.Header.Get("Retry-After"), "")
		equal(t, c.field+" refused in a batch of 3", strings.Count(post(t, s, []vars{once, once, once}, user).Body, "RATE_LIMITED"), 1)
		wantRateLimit(t, aliased(2), c.limit)
		// With no trusted proxy, the header buys no fresh allowance.
		wantRateLimit(t, post(t, s, once, user, "X-Forwarded-For: 198.51.100.1"), c.limit)
	}
	wantRateLimit(t, post(t, s, vars{"query": `mutation { signIn(email: "x", password: "") { token } }`}), "sign-in-rate")
	post(t, s, vars{"query": jobCount}).want(t, 200, "")
}

func TestBadTokensDoNotLockOutAGoodOne(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, with(func(c *httpapi.Config) { c.AuthFailureRate = hourly(2) }))
	query, colleague := vars{"query": jobCount}, bearer(s.As(quillAdmin))
	post(t, s, query, colleague).want(t, 200, "")
	for range 2 {
		post(t, s, query, "Authorization: Bearer stale").want(t, 401, fault.Unauthenticated)
	}
	wantRateLimit(t, post(t, s, query, "Authorization: Bearer stale"), "auth-failure-rate")
	post(t, s, query, colleague).want(t, 200, "")
	post(t, s, query).want(t, 200, "")
}

func TestTheDemoRelaxesOnlyRatesThatWereNotSet(t *testing.T) {
	t.Parallel()
	cfg := httpapi.DefaultConfig()
	cfg.SignUpRate = hourly(1)
	equal(t, "sign-in", cfg.ForDemo().SignInRate.String(), "600/m")
	equal(t, "sign-up", cfg.ForDemo().SignUpRate, hourly(1))
}

func TestASlowRequestTimesOut(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, new(logBook).option, with(func(c *httpapi.Config) { c.RequestTimeout = 50 * time.Millisecond }),
		onList("Job", func(ctx context.Context) error { <-ctx.Done(); return fmt.Errorf("the driver's own words") }))
	wantLimit(t, s.Guest().Refused(fault.Timeout, jobCount), "request-timeout")
}

func TestAbandonedQueriesHurtNobodyElse(t *testing.T) {
	t.Parallel()
	var log logBook
	s := apitest.Demo(t, log.option, func(c *app.Config) { c.Store.PoolSize = 2 })
	runtime := pgtest.Open(t, s.Database.RuntimeURL)
	awaitBackends := func(where string, want int) {
		for got := -1; got != want; {
			err := runtime.QueryRowContext(t.Context(), `SELECT count(*) FROM pg_stat_activity
				WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid() AND `+where).Scan(&got)
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	// The lock makes every query of skills slow, for as long as the test runs.
	lock, err := s.Owner.BeginTx(t.Context(), nil)
	if err == nil {
		_, err = lock.Exec("LOCK skills")
	}
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Rollback()

	worker := s.As(quillAdmin)
	working, stop := context.WithCancel(t.Context())
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()
	workers.Go(func() {
		for answered := 0; working.Err() == nil || answered == 0; answered++ {
			if reply := worker.Try(`{ applications { totalCount } }`); reply.Data.Get("applications.totalCount").Int() != 27 {
				t.Errorf("the other client got %s", reply.Body)
				return
			}
		}
	})
	for range 15 {
		ctx, abandon := context.WithCancel(t.Context())
		var serving sync.WaitGroup
		serving.Go(func() {
			s.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodGet, "/graphql?query={skills{totalCount}}", nil))
		})
		awaitBackends("wait_event_type = 'Lock'", 1)
		abandon()
		serving.Wait()
		awaitBackends("wait_event_type = 'Lock'", 0)
	}
	stop()
	workers.Wait()
	awaitBackends("xact_start IS NOT NULL", 0)
	equal(t, "connections in use", s.DB.Stats().InUse, 0)
	equal(t, "the log", log.String(), "")
}

func TestAWrongSettingNamesItsFlag(t *testing.T) {
	t.Parallel()
	db := apitest.Seeded.Clone(t)
	for want, change := range map[string]func(*app.Config){
		"--max-depth":       func(c *app.Config) { c.HTTP.MaxDepth = 0 },
		"--cors-origins":    func(c *app.Config) { c.HTTP.CORSOrigins = []string{"https://app.example/"} },
		"--trusted-proxies": func(c *app.Config) { c.HTTP.TrustedProxies = []string{"10.0.0.0/33"} },
		"--safelist":        func(c *app.Config) { c.HTTP.Safelist = "on" },
		"operation Old (id": func(c *app.Config) { c.HTTP.PersistedQueries = []string{bundle(t, vars{"1": "query Old { gone }"})} },
		// LISTEN succeeds on another database, as it does behind a pooler, and then hears nothing.
		"--listen-url": func(c *app.Config) { c.Store.ListenURL = pgtest.Empty(t).OwnerURL },
	} {
		config := app.DefaultConfig(db.RuntimeURL)
		config.Policy = apitest.Policy()
		change(&config)
		if _, err := gateway.New(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}
