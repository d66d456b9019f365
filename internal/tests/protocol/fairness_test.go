package protocol

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"hiregate/fault"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

// stalling is a server on which a list of skills keeps its connection until the test ends.
type stalling struct {
	*apitest.Server
	stalled chan struct{}
	clients sync.WaitGroup
}

func startStalling(t *testing.T, poolSize int) *stalling {
	s, release := &stalling{stalled: make(chan struct{})}, make(chan struct{})
	s.Server = apitest.Demo(t, func(c *app.Config) {
		c.Store.PoolSize, c.HTTP.PoolShare, c.HTTP.PoolWait = poolSize, 0, 50*time.Millisecond
		c.Middleware = append(c.Middleware, func(ctx context.Context, call store.Call, next func(context.Context) error) error {
			err := next(ctx)
			if call.Operation == "list" && call.Type == "Skill" {
				s.stalled <- struct{}{}
				<-release
			}
			return err
		})
	})
	t.Cleanup(func() {
		close(release)
		s.clients.Wait()
	})
	return s
}

// stall returns once each client has a request that holds a connection.
func (s *stalling) stall(clients ...*apitest.Client) {
	for _, c := range clients {
		s.clients.Go(func() {
			request, _ := http.NewRequestWithContext(context.Background(), http.MethodGet, s.URL+"/graphql?query={skills{totalCount}}", nil)
			if c.Token != "" {
				request.Header.Set("Authorization", "Bearer "+c.Token)
			}
			if c.EmployerID != "" {
				request.Header.Set("X-Employer-Id", c.EmployerID)
			}
			if answer, err := http.DefaultClient.Do(request); err == nil {
				_ = answer.Body.Close()
			}
		})
		<-s.stalled
	}
}

func (s *stalling) transfer(t *testing.T, c *apitest.Client, method, path string) int {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), method, s.URL+path, strings.NewReader("Some text."))
	request.Header.Set("Authorization", "Bearer "+c.Token)
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	return answer.StatusCode
}

func TestATenantHasOneShareOnEveryTransport(t *testing.T) {
	t.Parallel()
	s := startStalling(t, 8)
	admin, recruiter, neighbour := s.As(quillAdmin), s.As(quillRecruiter), s.As(harborAdmin)
	socket := recruiter.Connect()
	s.stall(admin, admin)

	refused := post(t, s.Server, vars{"query": jobCount}, bearer(recruiter)).want(t, http.StatusTooManyRequests, fault.RateLimited)
	wantLimit(t, &refused.Reply, "pool-share")
	equal(t, "Retry-After", refused.Header.Get("Retry-After"), "1")
	wantLimit(t, s.As(quillRecruiter).Try(jobCount), "pool-share") // A new token is no new share.
	batch := post(t, s.Server, []vars{{"query": jobCount}, {"query": jobCount}}, bearer(recruiter))
	equal(t, "a batch", batch.Status, http.StatusTooManyRequests)
	socket.Start(vars{"query": jobCount})
	wantLimit(t, socket.Next(), "pool-share")
	equal(t, "an upload", s.transfer(t, recruiter, http.MethodPost, "/files?name=a.txt"), http.StatusTooManyRequests)
	equal(t, "a download", s.transfer(t, recruiter, http.MethodGet, "/files/"+quillstone), http.StatusTooManyRequests)

	neighbour.Do(jobCount)
	s.Guest().Do(jobCount)
	equal(t, "a neighbour's upload", s.transfer(t, neighbour, http.MethodPost, "/files?name=a.txt"), http.StatusCreated)
}

func TestNamingATenantUsesNoneOfItsShare(t *testing.T) {
	t.Parallel()
	s := startStalling(t, 8)
	guest, outsider := s.Guest().At(quillstone), s.As(harborAdmin).At(quillstone)
	s.stall(guest, guest, outsider, outsider)
	wantLimit(t, s.Guest().Try(jobCount), "pool-share")
	wantLimit(t, outsider.Try(jobCount), "pool-share")
	s.As(quillAdmin).At(quillstone).Do(jobCount)
}

func TestReadinessDoesNotWaitForThePool(t *testing.T) {
	t.Parallel()
	s := startStalling(t, 2)
	s.stall(s.Guest(), s.As(quillAdmin))
	equal(t, "connections in use", s.DB.Stats().InUse, 2)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := s.Ping(ctx); err != nil {
		t.Error(err)
	}
}
