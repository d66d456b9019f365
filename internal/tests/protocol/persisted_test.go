package protocol

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"hiregate/fault"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/engine/persisted"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
)

func bundle(t *testing.T, content vars) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bundle.json")
	if err := os.WriteFile(path, []byte(toJSON(content)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func hashed(id string) vars { return vars{"persistedQuery": vars{"version": 1, "sha256Hash": id}} }

func sha(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func TestSafelistModesHoldOnEveryTransport(t *testing.T) {
	t.Parallel()
	const (
		listed    = "query Jobs {\n  jobs {\n    ...Count\n  }\n}\n\nfragment Count on JobConnection {\n  totalCount\n}"
		reordered = "fragment Count on JobConnection { totalCount } # a comment\n query Jobs { jobs { ...Count } }"
		unlisted  = `query Other { jobs(filter: {search: "personal"}) { __typename } }`
		events    = "subscription { applicationChanged { id } }"
	)
	bundles := []string{
		bundle(t, vars{"format": "apollo-persisted-query-manifest", "version": 1, "operations": []vars{{"id": "v2", "name": "Jobs", "body": listed}}}),
		bundle(t, vars{"sha256:v1": jobCount, "offers": "{ offers { totalCount } }", "events": events}),
	}
	statuses := map[fault.Code]int{
		"": 200, persisted.NotFound: 200, persisted.NotInList: 404, persisted.NotInSafelist: 403, persisted.IDRequired: 400, persisted.HashMismatch: 400,
	}
	const notFound, notInList, idRequired, mismatch = persisted.NotFound, persisted.NotInList, persisted.IDRequired, persisted.HashMismatch
	cases := []struct {
		name    string
		request vars
		want    [4]fault.Code
	}{
		{"a manifest's id", vars{"extensions": hashed("v2")}, [4]fault.Code{}},
		{"an older app's id", vars{"documentId": "sha256:v1"}, [4]fault.Code{}},
		{"an id with its text", vars{"extensions": hashed("v2"), "query": reordered}, [4]fault.Code{}},
		{"an id with other text", vars{"extensions": hashed("v2"), "query": unlisted}, [4]fault.Code{mismatch, mismatch, mismatch, mismatch}},
		{"listed text", vars{"query": reordered}, [4]fault.Code{"", "", "", idRequired}},
		{"other text", vars{"query": unlisted}, [4]fault.Code{"", "", persisted.NotInSafelist, idRequired}},
		{"an unknown documentId", vars{"documentId": "v0"}, [4]fault.Code{notInList, notInList, notInList, notInList}},
		{"an unknown hash", vars{"extensions": hashed("v0")}, [4]fault.Code{notFound, notFound, notInList, notInList}},
		{"APQ with a wrong hash", vars{"extensions": hashed("v0"), "query": unlisted}, [4]fault.Code{mismatch, mismatch, persisted.NotInSafelist, idRequired}},
		{"APQ registering", vars{"extensions": hashed(sha(unlisted)), "query": unlisted}, [4]fault.Code{"", "", persisted.NotInSafelist, idRequired}},
		{"APQ afterwards", vars{"extensions": hashed(sha(unlisted))}, [4]fault.Code{"", "", notInList, notInList}},
	}
	for i, mode := range []persisted.Mode{persisted.Off, persisted.Log, persisted.Enforce, persisted.IDsOnly} {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			var log logBook
			s := apitest.Demo(t, log.option, with(func(c *httpapi.Config) { c.Safelist, c.PersistedQueries = mode, bundles }))
			socket := s.Guest().Connect()
			for _, c := range cases {
				query := url.Values{}
				for name, value := range c.request {
					text, ok := value.(string)
					if !ok {
						text = toJSON(value)
					}
					query.Set(name, text)
				}
				socket.Start(c.request)
				overSocket, want := socket.Next(), c.want[i]
				posted, got := post(t, s, c.request), send(t, s, http.MethodGet, query.Encode(), "")
				for _, reply := range []*apitest.Reply{overSocket, &posted.Reply, &got.Reply} {
					if reply.Code() != want || reply.Data.Get("jobs").IsNull() != (want != "") || reply != overSocket && reply.Status != statuses[want] {
						t.Errorf("%s: want %q, got %d %s", c.name, want, reply.Status, reply.Body)
					}
				}
			}
			post(t, s, vars{"documentId": "offers"}).want(t, 200, fault.Unauthenticated)
			equal(t, "offers", post(t, s, vars{"documentId": "offers"}, bearer(s.As(quillAdmin))).Data.Get("offers.totalCount").Int(), 2)
			// Past the safelist, a guest's subscription is refused for lack of rights.
			equal(t, "a listed subscription's text", s.Guest().Subscribe(events).Next().Code(), fault.Unauthenticated)

			logged := strings.Count(log.String(), "not in the safelist")
			if (logged == 1) != (mode == persisted.Log) || logged > 1 || strings.Contains(log.String(), "personal") {
				t.Errorf("the log: %s", log.String())
			}
		})
	}
}

type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestParsingHoldsNoConnection(t *testing.T) {
	t.Parallel()
	var server atomic.Pointer[apitest.Server]
	held := make(chan int, 1)
	s := apitest.Demo(t, func(c *app.Config) {
		// An unlisted text is logged as soon as it is compiled.
		c.HTTP.Safelist, c.Store.ListenURL = persisted.Log, "off"
		c.Log = slog.New(slog.NewTextHandler(writerFunc(func() {
			if s := server.Load(); s != nil {
				held <- s.DB.Stats().InUse
			}
		}), nil))
	})
	admin := s.As(quillAdmin)
	server.Store(s)
	equal(t, "offers", admin.Do("{ offers { totalCount } }").Get("offers.totalCount").Int(), 2)
	equal(t, "connections in use while parsing", <-held, 0)
	equal(t, "connections in use afterwards", s.DB.Stats().InUse, 0)
	post(t, s, vars{"query": "{ broken"}, "Authorization: Bearer stale").want(t, http.StatusUnauthorized, fault.Unauthenticated)
}

func TestAPQKeepsOnlyValidTextAndOnlySoMuch(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, with(func(c *httpapi.Config) { c.APQBytes = 8000 }))
	register := func(text string) { post(t, s, vars{"query": text, "extensions": hashed(sha(text))}) }
	known := func(text string) bool {
		return post(t, s, vars{"extensions": hashed(sha(text))}).Code() != persisted.NotFound
	}
	register("{ nope }")
	equal(t, "invalid text is known", known("{ nope }"), false)
	for i := range 40 {
		register(fmt.Sprintf("{ a%d: __typename }", i))
	}
	equal(t, "the oldest is known", known("{ a0: __typename }"), false)
	equal(t, "the newest is known", known("{ a39: __typename }"), true)
}
