// Package hooktest is a receiver of webhooks for tests, on a loopback port of its own.
package hooktest

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Network is what a server must be allowed to dial, to reach a Receiver.
const Network = "127.0.0.1/32"

// Post is one request that arrived.
type Post struct {
	Type string
	Data struct{ Type, ID, Kind string }

	header http.Header
	body   []byte
}

// ID is the header webhook-id.
func (p Post) ID() string { return p.header.Get(standardwebhooks.HeaderWebhookID) }

// SignedWith reports whether the Standard Webhooks library accepts the post for the secret.
func (p Post) SignedWith(secret string) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	return err == nil && verifier.Verify(p.body, p.header) == nil
}

// Receiver answers 200 unless it is told otherwise.
type Receiver struct {
	URL string
	// Certificate is in PEM, and is empty without TLS.
	Certificate []byte

	t      testing.TB
	posts  chan Post
	answer atomic.Pointer[http.HandlerFunc]
}

// Start starts a receiver that lasts as long as the test.
func Start(t testing.TB) *Receiver { return start(t, httptest.NewServer) }

// StartTLS is Start with HTTPS, under a certificate that nobody trusts unless they are told to.
func StartTLS(t testing.TB) *Receiver { return start(t, httptest.NewTLSServer) }

func start(t testing.TB, serve func(http.Handler) *httptest.Server) *Receiver {
	r := &Receiver{t: t, posts: make(chan Post, 10_000)}
	r.Answer(nil)
	server := serve(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		p, answer := Post{header: request.Header}, *r.answer.Load()
		p.body, _ = io.ReadAll(request.Body) // A body that is cut short fails its signature.
		_ = json.Unmarshal(p.body, &p)
		if r.posts <- p; answer != nil {
			answer(w, request)
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	if r.URL = server.URL; server.TLS != nil {
		r.Certificate = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	}
	return r
}

// Answer sets how the posts that arrive from now on are answered.
func (r *Receiver) Answer(answer http.HandlerFunc) { r.answer.Store(&answer) }

// Hang is an answer that never comes.
func Hang(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() }

// Status is an answer with that status.
func Status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// Next waits for a post.
func (r *Receiver) Next() Post {
	r.t.Helper()
	select {
	case p := <-r.posts:
		return p
	case <-time.After(time.Minute):
		r.t.Fatal("no post arrived")
		return Post{}
	}
}

// Unread counts the posts that Next has not returned.
func (r *Receiver) Unread() int { return len(r.posts) }
