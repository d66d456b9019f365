package protocol

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"hiregate/fault"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

func TestRefusalsHaveAStatusAndACodeAndNoData(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	const good = `{"query":"{ jobs { totalCount } }"}`
	for name, c := range map[string]struct {
		method, query, body, header string
		status                      int
		code                        fault.Code
	}{
		"broken JSON":           {"POST", "", `{"query": "hunter2`, "", 400, "BAD_REQUEST"},
		"two JSON values":       {"POST", "", good + good, "", 400, "BAD_REQUEST"},
		"no query":              {"POST", "", `{}`, "", 400, "BAD_REQUEST"},
		"an empty batch":        {"POST", "", `[]`, "", 400, "BAD_REQUEST"},
		"a form":                {"POST", "", good, "Content-Type: text/plain", 415, "UNSUPPORTED_MEDIA_TYPE"},
		"Latin-1":               {"POST", "", good, "Content-Type: application/json; charset=latin1", 415, "UNSUPPORTED_MEDIA_TYPE"},
		"only XML accepted":     {"POST", "", good, "Accept: application/xml", 406, "NOT_ACCEPTABLE"},
		"PUT":                   {"PUT", "", good, "", 405, "METHOD_NOT_ALLOWED"},
		"a mutation by GET":     {"GET", "query=mutation{signOut}", "", "", 405, "METHOD_NOT_ALLOWED"},
		"a subscription":        {"POST", "", `{"query":"subscription{notificationAdded{id}}"}`, "", 400, "BAD_REQUEST"},
		"bad syntax":            {"GET", "query={jobs", "", "", 400, "GRAPHQL_PARSE_FAILED"},
		"an unknown field":      {"GET", "query={nope}", "", "", 400, "GRAPHQL_VALIDATION_FAILED"},
		"the same, older type":  {"GET", "query={nope}", "", "Accept: application/json", 200, "GRAPHQL_VALIDATION_FAILED"},
		"an unknown operation":  {"GET", "query={__typename}&operationName=X", "", "", 400, "OPERATION_RESOLUTION_FAILURE"},
		"an unknown token":      {"POST", "", good, "Authorization: Bearer hunter2", 401, fault.Unauthenticated},
		"an empty token":        {"POST", "", good, "Authorization: Bearer", 401, fault.Unauthenticated},
		"another scheme":        {"POST", "", good, "Authorization: Basic hunter2", 401, fault.Unauthenticated},
		"a blank X-Employer-Id": {"POST", "", good, "X-Employer-Id:", 400, fault.BadUserInput},
	} {
		t.Run(name, func(t *testing.T) {
			var headers []string
			if c.header != "" {
				headers = append(headers, c.header)
			}
			r := send(t, s, c.method, c.query, c.body, headers...).want(t, c.status, c.code)
			if strings.Contains(r.Body, `"data"`) || strings.Contains(r.Body, "hunter2") {
				t.Errorf("the reply has data, or echoes the request: %s", r.Body)
			}
		})
	}
}

func TestABadArgumentIsNamed(t *testing.T) {
	t.Parallel()
	admin := apitest.Demo(t).As(quillAdmin)
	for _, c := range []struct {
		query string
		vars  vars
		field string
	}{
		{`query($n: Int) { jobs(first: $n) { totalCount } }`, vars{"n": "5"}, "n"},
		{`query($id: ID!) { job(id: $id) { id } }`, nil, "id"},
		{`mutation($input: CreateJobInput!) { createJob(input: $input) { id } }`, vars{"input": vars{"employerId": quillstone, "title": 5}}, "input.title"},
		{`{ dashboard(from: "yesterday") { __typename } }`, nil, "from"},
	} {
		equal(t, c.query, admin.Refused(fault.BadUserInput, c.query, c.vars).Errors[0].Extensions.Field, c.field)
	}
}

func TestDeferredFieldsComeInTheOneReply(t *testing.T) {
	t.Parallel()
	job := apitest.Demo(t).Guest().Do(`{ jobs(first: 1) { nodes { id ... @defer { employer { name } } } } }`).Get("jobs.nodes.0")
	equal(t, "the employer is missing", job.Get("employer.name").IsNull(), false)
}

func TestABatchRunsInOrderWithAFreshViewerForEach(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	const me = `{ viewer { user { email } } }`
	r := post(t, s, []vars{{"query": me}, {"query": "{nope}"}, {"query": "mutation { signOut }"}, {"query": me}}, bearer(s.As(seeker)))
	want := regexp.MustCompile(`^\[{"data":.*candidate01.*},{"errors".*VALIDATION.*},{"data":{"signOut":true}},{"errors".*UNAUTHENTICATED"}}\]}\]$`)
	if r.Status != http.StatusOK || !want.MatchString(r.Body) {
		t.Errorf("got %d %s", r.Status, r.Body)
	}
}

func TestOnlyListedOriginsAreLetIn(t *testing.T) {
	t.Parallel()
	closed := apitest.Demo(t)
	open := apitest.Start(t, closed.Database, with(func(c *httpapi.Config) { c.CORSOrigins = []string{"https://*.app.example"} }))
	allowed := func(s *apitest.Server, origin string) bool {
		preflight := send(t, s, http.MethodOptions, "", "", "Origin: "+origin, "Access-Control-Request-Method: POST",
			"Access-Control-Request-Headers: apollographql-client-name,authorization,content-type,x-employer-id")
		refusal := post(t, s, vars{"query": jobCount}, "Origin: "+origin, "Authorization: Bearer stale")
		got := preflight.Header.Get("Access-Control-Allow-Origin")
		equal(t, "a refusal's origin", refusal.Header.Get("Access-Control-Allow-Origin"), got)
		equal(t, "a socket opens", handshake(t, s, http.Header{"Origin": {origin}}) == http.StatusSwitchingProtocols, got == origin)
		return got == origin
	}
	equal(t, "a listed origin", allowed(open, "https://eu.app.example"), true)
	equal(t, "the headers that it reads", post(t, open, vars{"query": jobCount}, "Origin: https://eu.app.example").Header.Get("Access-Control-Expose-Headers"),
		"Retry-After, Content-Disposition, X-Row-Count")
	equal(t, "another origin", allowed(open, "https://app.example.org"), false)
	equal(t, "with no list", allowed(closed, "https://eu.app.example"), false)
	equal(t, "the server's own pages", handshake(t, closed, http.Header{"Origin": {closed.URL}}), http.StatusSwitchingProtocols)
}

func TestOnlyAGuestsGoodReplyMayBeShared(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, with(func(c *httpapi.Config) { c.GuestCacheTime = time.Minute }))
	get := func(query string, headers ...string) http.Header {
		return send(t, s, http.MethodGet, "query="+url.QueryEscape(query), "", headers...).Header
	}
	equal(t, "a guest", get(jobCount).Get("Cache-Control"), "public, max-age=60")
	equal(t, "Vary", get(jobCount).Get("Vary"), "Accept, Accept-Encoding, Authorization, X-Employer-Id")
	for name, header := range map[string]http.Header{
		"signed in":  get(jobCount, bearer(s.As(quillAdmin))),
		"an error":   get(`{ offers { totalCount } }`),
		"a POST":     post(t, s, vars{"query": jobCount}).Header,
		"by default": send(t, apitest.Start(t, s.Database), http.MethodGet, "query={__typename}", "").Header,
	} {
		equal(t, name, header.Get("Cache-Control"), "private, no-store")
	}
}

func TestLargerRepliesAreCompressed(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	large := vars{"query": `{ jobs { nodes { id title description requirements createdAt employer { id name intro } } } }`}
	plain, packed := post(t, s, large, "Accept-Encoding: gzip;q=0"), post(t, s, large, "Accept-Encoding: br, gzip")
	reader, err := gzip.NewReader(strings.NewReader(packed.Body))
	if err != nil {
		t.Fatal(err)
	}
	unpacked, err := io.ReadAll(reader)
	if err != nil || string(unpacked) != plain.Body || packed.Header.Get("Content-Encoding") != "gzip" {
		t.Errorf("the compressed reply differs: %v", err)
	}
	equal(t, "a small reply", post(t, s, vars{"query": jobCount}, "Accept-Encoding: gzip").Header.Get("Content-Encoding"), "")
}

// logBook is a log that a test can read while the server writes.
type logBook struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBook) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func (l *logBook) option(c *app.Config) { c.Log = slog.New(slog.NewTextHandler(l, nil)) }

// onList runs fail in place of listing the rows of one type.
func onList(typeName string, fail func(context.Context) error) apitest.Option {
	return func(c *app.Config) {
		c.Middleware = append(c.Middleware, func(ctx context.Context, call store.Call, next func(context.Context) error) error {
			if call.Operation == "list" && call.Type == typeName {
				return fail(ctx)
			}
			return next(ctx)
		})
	}
}

func TestAFailuresCauseGoesToTheLogAlone(t *testing.T) {
	t.Parallel()
	var log logBook
	s := apitest.Demo(t, log.option,
		onList("Skill", func(context.Context) error { return errors.New("secret cause") }),
		onList("Employer", func(context.Context) error { panic("secret cause") }))
	for _, list := range []string{"skills", "employers"} {
		body := s.Guest().Refused(fault.Internal, "{"+list+"{totalCount}}").Body
		trace := regexp.MustCompile(`"traceId":"(\w{32})"`).FindStringSubmatch(body)
		if trace == nil || strings.Contains(body, "secret") || !regexp.MustCompile(trace[1]+".*secret cause").MatchString(log.String()) {
			t.Errorf("the reply: %s\nthe log: %s", body, log.String())
		}
	}
	equal(t, "jobs afterwards", s.Guest().Do(jobCount).Get("jobs.totalCount").Int(), 22)
}
