package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func fakeServer(t *testing.T, handler http.HandlerFunc) *server {
	t.Helper()
	fake := httptest.NewServer(handler)
	t.Cleanup(fake.Close)
	return &server{name: "fake", addresses: []string{fake.Listener.Addr().String()}}
}

func TestARefusalIsNeverCountedAsSpeed(t *testing.T) {
	t.Parallel()
	for status, body := range map[int]string{
		http.StatusOK:              `{"data":null,"errors":[{"message":"forbidden"}]}`,
		http.StatusTooManyRequests: "slow down",
	} {
		s := fakeServer(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		})
		if _, err := s.load(t.Context(), []visit{{post("", "{ a }", nil)}}, 2, 0); err == nil || !strings.Contains(err.Error(), body) {
			t.Errorf("got %v, want an error that quotes %s", err, body)
		}
	}
}

func TestEachConnectionFinishesAVisitOfItsOwn(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	seen := map[string]string{}
	s := fakeServer(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		mu.Lock()
		defer mu.Unlock()
		seen[r.RemoteAddr] += r.Header.Get("Step")
		fmt.Fprint(w, `{"data":{}}`)
	})
	step := func(name string) request { return post("Step: "+name, "{ a }", nil) }
	if _, err := s.load(t.Context(), []visit{{step("a"), step("A")}, {step("b"), step("B")}}, 2, 0); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, steps := range seen {
		got = append(got, steps)
	}
	if slices.Sort(got); !slices.Equal(got, []string{"aA", "bB"}) {
		t.Errorf("the connections made %q, want aA and bB", got)
	}
}

func TestSystemsAgreeOnlyOnTheSameRows(t *testing.T) {
	t.Parallel()
	saying := func(reply string) contender {
		return contender{replies: func(int) ([]json.RawMessage, error) { return []json.RawMessage{[]byte(reply)}, nil }}
	}
	const ours = `{"nodes":[{"id":"1","at":"2030-01-02T03:04:05Z"},{"id":"2"}]}`
	for _, c := range []struct {
		first, second string
		agree         bool
	}{
		{ours, `{"nodes": [{"at":"2030-01-02T04:04:05.000+01:00","id":"1"},{"id":"2"}]}`, true},
		{ours, `{"nodes":[{"id":"2"},{"id":"1","at":"2030-01-02T03:04:05Z"}]}`, false},
		{ours, `{"nodes":[{"id":"1","at":null},{"id":"2"}]}`, false},
		{`{"nodes":[]}`, `{"nodes":[]}`, false},
	} {
		if err := agree([]contender{saying(c.first), saying(c.second)}, 1); (err == nil) != c.agree {
			t.Errorf("%s and %s: got %v", c.first, c.second, err)
		}
	}
}

func TestFiguresArePercentilesMediansAndRatiosByRound(t *testing.T) {
	t.Parallel()
	var latencies []time.Duration
	for n := 200; n > 0; n-- {
		latencies = append(latencies, time.Duration(n)*time.Millisecond)
	}
	if got, want := summarize(7, latencies), (result{rate: 7, p50: 100, p99: 198}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got, want := (series{30, 10, 80}).over(series{10, 5, 10}).show(1), "3.0 [2.0..8.0]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
