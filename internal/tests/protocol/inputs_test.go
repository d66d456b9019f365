package protocol

import (
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"hiregate/fault"
	"hiregate/internal/engine/document"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/testkit/apitest"
)

func TestAnInputErrorNamesItsField(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin := s.As(quillAdmin)
	job := s.Value(`SELECT id FROM jobs WHERE employer_id = $1 AND status = 'DRAFT' LIMIT 1`, quillstone)
	application := s.Value(`SELECT id FROM applications WHERE employer_id = $1 AND stage = 'APPLIED' LIMIT 1`, quillstone)
	literal := func(input string) string { return `mutation {updateJob(id: "` + job + `", input: ` + input + `) {id}}` }
	update := `mutation($input: UpdateJobInput!) {updateJob(id: "` + job + `", input: $input) {id}}`
	const book = `mutation($inputs: [CreateInterviewInput!]!) {createInterviews(inputs: $inputs) {id}}`
	rounds := func(second any) vars {
		booking := func(round any) vars {
			return vars{"applicationId": application, "round": round, "scheduledAt": "2040-01-01T10:00:00Z", "mode": "VIDEO"}
		}
		return vars{"inputs": []vars{booking(1), booking(second)}}
	}
	for _, c := range []struct {
		query, field string
		vars         vars
	}{
		{literal(`{expiresAt: {}}`), "input.expiresAt", nil},
		{literal(`{expiresAt: []}`), "input.expiresAt", nil},
		{literal(`{salaryMin: ["1"]}`), "input.salaryMin", nil},
		{literal(`{salaryMin: 1.2345678901234567}`), "input.salaryMin", nil},
		{update, "input.expiresAt", vars{"input": vars{"expiresAt": vars{}}}},
		{update, "input.salaryMin", vars{"input": vars{"salaryMin": []string{"1"}}}},
		{book, "inputs.1.round", rounds(0)},
		{book, "inputs.1.round", rounds("2")},
		{`{jobs(filter: {salaryMinAtLeast: ["1"]}) {totalCount}}`, "filter.salaryMinAtLeast", nil},
		{`{skills {nodes {jobs(filter: {salaryMinAtLeast: 1.2345678901234567}) {totalCount}}}}`, "filter.salaryMinAtLeast", nil},
		{`query($least: Decimal = ["1"]) {jobs(filter: {salaryMinAtLeast: $least}) {totalCount}}`, "least", nil},
		{`{dashboard(from: "soon") {interviewsThisWeek}}`, "from", nil},
	} {
		got := admin.Refused(fault.BadUserInput, c.query, c.vars).Errors[0]
		if got.Extensions.Field != c.field || !strings.HasPrefix(got.Message, c.field+" ") {
			t.Errorf("%s with %v: want %s, got %+v", c.query, c.vars, c.field, got)
		}
	}

	admin.Refused(document.ValidationFailed, literal(`{salaryMin: 1e999}`))

	describe := func(input string, variables string) string {
		return admin.Do(`mutation` + variables + ` {updateJob(id: "` + job + `", input: ` + input + `) {description}}`).Get("updateJob.description").String()
	}
	equal(t, "a block string", describe("{description: \"\"\"First\n    second\n      third\n    \"\"\"}", ""), "First\nsecond\n  third")
	equal(t, "a field whose variable is left out", describe(`{description: $text}`, `($text: String)`), "First\nsecond\n  third")
}

func TestAnEmptyAuthorizationIsAGuest(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	const who = `{viewer {roles}}`
	equal(t, "the viewer", post(t, s, vars{"query": who}, "Authorization:").Body, `{"data":{"viewer":null}}`)
	signIn := `mutation {signIn(email: "` + seeker + `", password: "demo1234") {token}}`
	post(t, s, vars{"query": signIn}, "Authorization:").want(t, http.StatusOK, "")

	socket := s.Guest().Dial()
	socket.Send(initWith(vars{"authorization": ""}))
	socket.Await("connection_ack")
	socket.Start(vars{"query": who})
	equal(t, "the socket's viewer", socket.Next().Data.String(), `{"viewer":null}`)
}

func TestASameOriginSocketOpensBehindAProxy(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	for forwarded, want := range map[string]int{
		"jobs.example":                 http.StatusSwitchingProtocols,
		"jobs.example, inner.internal": http.StatusSwitchingProtocols,
		"other.example":                http.StatusForbidden,
		"":                             http.StatusForbidden,
	} {
		header := http.Header{"Origin": {"https://jobs.example"}, "X-Forwarded-Host": {forwarded}}
		conn, answer, err := websocket.Dial(t.Context(), s.URL+"/graphql", &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial closes it.
		if err == nil {
			_ = conn.CloseNow()
		}
		equal(t, "forwarded as "+forwarded, answer.StatusCode, want)
	}
}

func TestAPreflightAllowsTracingHeadersAndListedOnes(t *testing.T) {
	t.Parallel()
	const origin = "https://app.example"
	s := apitest.Demo(t, with(func(c *httpapi.Config) { c.CORSOrigins, c.CORSHeaders = []string{origin}, []string{"X-Request-Id"} }))
	for headers, want := range map[string]string{"baggage,content-type,sentry-trace": origin, "x-request-id": origin, "x-other": ""} {
		answer := send(t, s, http.MethodOptions, "", "", "Origin: "+origin, "Access-Control-Request-Method: POST", "Access-Control-Request-Headers: "+headers)
		equal(t, headers, answer.Header.Get("Access-Control-Allow-Origin"), want)
	}
}
