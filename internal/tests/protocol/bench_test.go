package protocol

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"hiregate/internal/testkit/apitest"
)

// BenchmarkRequest is what the transport costs by itself: a guest's operation that needs no SQL.
func BenchmarkRequest(b *testing.B) {
	s := apitest.Demo(b)
	r := httptest.NewRequest(http.MethodPost, "/graphql", nil)
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/graphql-response+json,application/json;q=0.9")
	b.ReportAllocs()
	for b.Loop() {
		r.Body = io.NopCloser(strings.NewReader(`{"query":"query($on: Boolean!) { __typename @include(if: $on) }","variables":{"on":true}}`))
		w := httptest.NewRecorder()
		if s.ServeHTTP(w, r); w.Code != http.StatusOK {
			b.Fatal(w.Body)
		}
	}
}
