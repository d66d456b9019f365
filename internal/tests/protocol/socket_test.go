package protocol

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"hiregate/fault"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

// handshake returns the status with which the server answers an upgrade.
func handshake(t *testing.T, s *apitest.Server, header http.Header) int {
	t.Helper()
	//nolint:bodyclose // Dial closes it.
	conn, answer, err := websocket.Dial(t.Context(), s.URL+"/graphql", &websocket.DialOptions{HTTPHeader: header})
	if answer == nil {
		t.Fatal(err)
	}
	if err == nil {
		_ = conn.CloseNow()
	}
	return answer.StatusCode
}

func initWith(params vars) vars { return vars{"type": "connection_init", "payload": params} }

func TestASocketClosesWithTheProtocolsCodes(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin := s.As(quillAdmin)
	subscribe := vars{"type": "subscribe", "id": "1", "payload": vars{"query": applicationEvents}}
	for name, c := range map[string]struct {
		open    func(*apitest.Client) *apitest.Socket
		message vars
		code    websocket.StatusCode
	}{
		"subscribe before init": {(*apitest.Client).Dial, subscribe, 4401},
		"a bad token":           {(*apitest.Client).Dial, initWith(vars{"Authorization": "Bearer stale"}), 4403},
		"a token as a number":   {(*apitest.Client).Dial, initWith(vars{"authorization": 7}), 4403},
		"a second init":         {(*apitest.Client).Connect, initWith(nil), 4429},
		"an unknown type":       {(*apitest.Client).Connect, vars{"type": "start"}, 4400},
		"no payload":            {(*apitest.Client).Connect, vars{"type": "subscribe", "id": "1"}, 4400},
		"an id in use":          {func(c *apitest.Client) *apitest.Socket { return c.Subscribe(applicationEvents) }, subscribe, 4409},
	} {
		t.Run(name, func(t *testing.T) {
			socket := c.open(admin.In(t))
			socket.Send(c.message)
			socket.Closed(c.code)
		})
	}
	small := apitest.Start(t, s.Database, with(func(c *httpapi.Config) { c.MaxBodyBytes = 100 })).Guest().Connect()
	small.Send(vars{"type": "ping", "payload": vars{"padding": strings.Repeat("x", 100)}})
	small.Closed(websocket.StatusMessageTooBig)
	apitest.Start(t, s.Database, with(func(c *httpapi.Config) { c.SocketTimeout = time.Millisecond })).Guest().Dial().Closed(4408)
}

func TestASocketTakesCredentialsAsClientsSendThem(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	token := "Bearer " + s.As(quillAdmin).Token
	for jobs, params := range map[int]vars{
		22: {"authorization": nil},
		24: {"authorization": token},
		5:  {"headers": vars{"Authorization": token, "x-employer-id": quillstone}},
	} {
		socket := s.Guest().Dial()
		socket.Send(initWith(params))
		socket.Await("connection_ack")
		socket.Start(vars{"query": jobCount})
		equal(t, toJSON(params), socket.Event().Get("jobs.totalCount").Int(), jobs)
	}
}

func TestSigningOutClosesThatSessionsSocketsOnEveryServer(t *testing.T) {
	t.Parallel()
	never := with(func(c *httpapi.Config) { c.SocketRecheck = time.Hour })
	first := apitest.Demo(t, never)
	second := apitest.Start(t, first.Database, never)
	leaving := first.As(quillAdmin)
	sockets := []*apitest.Socket{leaving.Subscribe(applicationEvents), second.WithToken(leaving.Token).Connect()}
	staying := second.As(quillAdmin).Subscribe(applicationEvents)

	leaving.Do(`mutation { signOut }`)
	application := applicationAt(first, quillstone)
	touch(first.As(quillRecruiter), application)
	for _, socket := range sockets {
		equal(t, "the reason names the code", strings.HasPrefix(socket.Closed(4403), "UNAUTHENTICATED: "), true)
	}
	hears(t, staying, "UPDATED", application)
}

func TestAnExpiredTokenIsServedNothingMore(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, with(func(c *httpapi.Config) { c.SocketRecheck = time.Hour }))
	watchful := apitest.Start(t, s.Database, with(func(c *httpapi.Config) { c.SocketRecheck = 20 * time.Millisecond }))
	listening, asking, idle := s.As(quillAdmin).Subscribe(applicationEvents), s.As(quillAdmin).Connect(), watchful.As(quillAdmin).Connect()
	s.Exec("UPDATE sessions SET expires_at = now()")

	idle.Closed(4403)
	asking.Send(vars{"type": "subscribe", "id": "1", "payload": vars{"query": jobCount}})
	asking.Closed(4403)
	touch(s.As(quillRecruiter), applicationAt(s, quillstone))
	listening.Closed(4403)
}

func TestSocketsAndSubscriptionsAreBoundedPerViewer(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, with(func(c *httpapi.Config) { c.MaxSockets, c.MaxSubscriptions = 2, 2 }))
	admin, events := s.As(quillAdmin), vars{"query": applicationEvents}
	first, _ := admin.Subscribe(applicationEvents), admin.Subscribe(applicationEvents)
	first.Start(events)
	wantLimit(t, first.Next(), "max-subscriptions")
	first.Send(vars{"type": "complete", "id": "1"})
	first.Start(events)
	application := applicationAt(s, quillstone)
	touch(admin, application)
	hears(t, first, "UPDATED", application)

	third := admin.Dial()
	third.Send(initWith(vars{"Authorization": "Bearer " + admin.Token}))
	equal(t, "the reason names the limit", strings.Contains(third.Closed(websocket.StatusTryAgainLater), "max-sockets"), true)
	s.As(harborAdmin).Connect()

	s.Guest().Connect()
	s.Guest().Connect()
	equal(t, "a third guest", handshake(t, s, nil), http.StatusTooManyRequests)
}

func TestASubscriberWhoStopsReadingIsCutOff(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, with(func(c *httpapi.Config) { c.SocketTimeout, c.MaxSubscriptions = 500*time.Millisecond, 1 }))
	interview := s.Value("SELECT id FROM interviews WHERE employer_id = $1", quillstone)
	s.Exec("UPDATE interviews SET feedback = repeat('x', 50000) WHERE id = $1", interview)
	slow, admin := s.As(quillRecruiter), s.As(quillAdmin)
	slow.Subscribe("subscription { interviewChanged { node {" + numbered(40, "a%[1]d: feedback ") + "} } }")
	healthy, probe := admin.Subscribe(interviewEvents), slow.Connect()

	// The recruiter's one subscription comes free when the server has dropped the socket.
	for round, cutOff := 0, false; !cutOff; round++ {
		admin.Do(`mutation($id: ID!, $n: Int) { updateInterview(id: $id, input: {durationMinutes: $n}) { id } }`, vars{"id": interview, "n": 5 + round%2})
		hears(t, healthy, "UPDATED", interview)
		probe.Start(vars{"query": jobCount})
		cutOff = probe.Next().Code() != fault.RateLimited
	}
}

func TestASubscriberWhoFallsBehindIsToldSo(t *testing.T) {
	t.Parallel()
	caughtUp := make(chan struct{})
	release := sync.OnceFunc(func() { close(caughtUp) })
	defer release()
	s := apitest.Demo(t, func(c *app.Config) {
		c.Middleware = append(c.Middleware, func(ctx context.Context, call store.Call, next func(context.Context) error) error {
			if call.Type == "Interview" {
				<-caughtUp
			}
			return next(ctx)
		})
	})
	admin, application := s.As(quillAdmin), applicationAt(s, quillstone)
	behind, other := admin.Subscribe(interviewEvents), admin.Subscribe(applicationEvents)
	s.Exec(`INSERT INTO interviews (id, application_id, employer_id, round, scheduled_at, duration_minutes, mode, status, created_at, updated_at)
		SELECT gen_random_uuid(), $1, $2, 1, now(), 60, 'VIDEO', 'SCHEDULED', now(), now() FROM generate_series(1, 2002)`, application, quillstone)
	touch(admin, application)
	hears(t, other, "UPDATED", application)
	release()
	if reply := behind.Next(); reply.Code() != fault.Unavailable || !strings.Contains(reply.Body, "behind") {
		t.Errorf("got %s", reply.Body)
	}
}

func TestShuttingDownClosesSockets(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	socket := s.As(quillAdmin).Subscribe(applicationEvents)
	var closing sync.WaitGroup
	closing.Go(func() { _ = s.Close() })
	socket.Closed(websocket.StatusGoingAway)
	closing.Wait()
}
