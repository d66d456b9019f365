// Package protocol tests how requests travel: HTTP, sockets, bundles and limits. Beside httpapi's own tests,
// these would have the whole product compiled a second time.
package protocol

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"hiregate/fault"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/pgtest"
	"hiregate/seed"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type vars = apitest.Vars

const (
	platformAdmin  = "admin@platform.example"
	quillAdmin     = "admin@quillstone.example"
	quillRecruiter = "talent1@quillstone.example"
	harborAdmin    = "admin@harborline.example"
	seeker         = "candidate01@mail.example"
	hiddenSeeker   = "candidate02@mail.example"

	jobCount = `{ jobs { totalCount } }`
)

var (
	quillstone = seed.ID("employer", "quillstone")
	harborline = seed.ID("employer", "harborline")
)

func with(change func(*httpapi.Config)) apitest.Option {
	return func(c *app.Config) { change(&c.HTTP) }
}

type response struct {
	apitest.Reply
	Header http.Header `json:"-"`
}

// send makes a request as it is given. Headers are written "Name: value", and a body is JSON unless one says otherwise.
func send(t *testing.T, s *apitest.Server, method, query, body string, headers ...string) *response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+"/graphql?"+query, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/graphql-response+json")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ":")
		request.Header.Set(name, strings.TrimSpace(value))
	}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	raw, err := io.ReadAll(answer.Body)
	if err != nil {
		t.Fatal(err)
	}
	r := &response{Header: answer.Header}
	r.Status, r.Body = answer.StatusCode, string(raw)
	_ = json.Unmarshal(raw, r) // a batch, a preflight and a compressed reply are read from Body
	return r
}

func post(t *testing.T, s *apitest.Server, body any, headers ...string) *response {
	t.Helper()
	return send(t, s, http.MethodPost, "", toJSON(body), headers...)
}

func toJSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func bearer(c *apitest.Client) string { return "Authorization: Bearer " + c.Token }

func (r *response) want(t *testing.T, status int, code fault.Code) *response {
	t.Helper()
	if r.Status != status || r.Code() != code {
		t.Errorf("want %d %s, got %d %.500s", status, code, r.Status, r.Body)
	}
	return r
}

func wantLimit(t *testing.T, r *apitest.Reply, limit string) {
	t.Helper()
	if len(r.Errors) != 1 || r.Errors[0].Extensions.Limit != limit || !strings.Contains(r.Errors[0].Message, limit) {
		t.Errorf("want a refusal that names %s, got %.500s", limit, r.Body)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
