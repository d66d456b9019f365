package protocol

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"hiregate/fault"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/testkit/apitest"
)

// aliased repeats a field under the names a0, a1 and so on.
func aliased(n int, field string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "a%d: %s ", i, field)
	}
	return out.String()
}

func TestCostlyRequestsAreRefusedBeforeTheDatabase(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	long := strings.Repeat("a", 900_000)
	const counted = `jobs(first: 1, filter: {createdAfter: "2020-01-01T00:00:00Z"}, orderBy: {field: TITLE}) {totalCount}`
	for name, c := range map[string]struct {
		query, limit string
		vars         vars
	}{
		"a long alias":         {query: `{skills(first: 60) {nodes {jobs(first: 100) {nodes {` + long + `: id}}}}}`, limit: "max-name-length"},
		"a long unknown field": {query: `{` + long + `}`, limit: "max-name-length"},
		"a long enum value":    {query: `{jobs(filter: {status: ` + long + `}) {totalCount}}`, limit: "max-name-length"},
		"nested counts":        {query: `{skills(first: 60) {nodes {` + aliased(199, counted) + `}}}`, limit: "max-cost"},
		"counts":               {query: `{` + aliased(199, `jobs {totalCount}`) + `}`, limit: "max-cost"},
		"who can":              {query: `{` + aliased(199, `whoCanAccess(type: "Job", id: "1") {__typename}`) + `}`, limit: "max-cost"},
		"dashboards":           {query: `{` + aliased(199, `dashboard {medianDaysToOffer}`) + `}`, limit: "max-cost"},
		"searches in a variable": {
			`query($f: JobFilter) {` + aliased(199, `jobs(filter: $f) {nodes {id}}`) + `}`, "max-cost", vars{"f": vars{"search": "a"}},
		},
		"orders in a variable": {
			`query($by: JobOrderField!) {` + aliased(199, `jobs(orderBy: {field: $by}) {nodes {id}}`) + `}`, "max-cost", vars{"by": "TITLE"},
		},
		"one variable many times": {
			`query($c: String) {` + aliased(20, `jobs(filter: {city: $c}) {nodes {id}}`) + `}`, "max-argument-bytes", vars{"c": long},
		},
		"one literal many times": {
			query: `{` + aliased(20, `skills {nodes {...F}}`) + `} fragment F on Skill {jobs(after: "` + long + `") {nodes {id}}}`,
			limit: "max-argument-bytes",
		},
	} {
		s.Statements()
		wantLimit(t, s.Guest().Try(c.query, c.vars), c.limit)
		equal(t, name+": statements", len(s.Statements()), 0)
	}
	for _, query := range []string{`{jobs(filter: {status: "` + long + `"}) {totalCount}}`, `{ "` + long + `" }`} {
		if reply := s.Guest().Try(query); len(reply.Errors) == 0 || len(reply.Body) > 2000 {
			t.Errorf("want a short refusal, got %.300s", reply.Body)
		}
	}
	// The default order has an index, and a board of ten columns is far within the limit.
	s.Guest().Do(`{` + aliased(199, `jobs(first: 1, orderBy: {field: CREATED_AT}) {nodes {id}}`) + `}`)
	s.As(quillAdmin).Do(`{` + aliased(10, `applications(first: 100, filter: {stage: APPLIED}, orderBy: {field: CREATED_AT}) {
		totalCount nodes {id job {title} candidate {fullName skills {name}} interviews {totalCount nodes {id}}}}`) + `}`)
}

func TestAReplyIsHeldToItsBudget(t *testing.T) {
	t.Parallel()
	const most = 100_000
	s := apitest.Demo(t, with(func(c *httpapi.Config) { c.MaxReplyBytes = most }))
	s.Exec(`UPDATE jobs SET description = repeat('x', 1000)`)
	descriptions := func(n int) string { return `{jobs {nodes {` + aliased(n, "description") + `}}}` }

	if fits := s.Guest().Try(descriptions(4)); len(fits.Errors) > 0 || len(fits.Body) < most*8/10 {
		t.Errorf("want a reply just under the limit, got %d bytes: %.200s", len(fits.Body), fits.Body)
	}
	job := s.Guest().Do(`{jobs {nodes {id}}}`).Get("jobs.nodes.0.id").String()
	for _, query := range []string{
		descriptions(5),
		`{skills(first: 60) {nodes {jobs(first: 20) {nodes {` + aliased(199, "description") + `}}}}}`,
		`{job(id: "` + job + `") {` + aliased(199, "description") + `}}`,
		`{__schema {types {fields {` + aliased(20, "description") + `}}}}`,
		// Few bytes are written, but each row is loaded with its description.
		`{job(id: "` + job + `") {description} ` + aliased(30, `jobs {nodes {id}}`) + `}`,
	} {
		refused := post(t, s, vars{"query": query}).want(t, http.StatusBadRequest, fault.QueryTooComplex)
		wantLimit(t, &refused.Reply, "max-reply-bytes")
	}

	batch := post(t, s, []vars{{"query": descriptions(3)}, {"query": descriptions(3)}})
	if len(batch.Body) > most || strings.Count(batch.Body, `"data"`) != 1 || !strings.Contains(batch.Body, "max-reply-bytes") {
		t.Errorf("want a batch's second entry refused, got %d bytes", len(batch.Body))
	}

	socket := s.Guest().Connect()
	socket.Start(vars{"query": descriptions(5)})
	wantLimit(t, socket.Next(), "max-reply-bytes")

	admin := s.As(quillAdmin)
	application := s.Value(`SELECT id FROM applications WHERE employer_id = $1 AND stage = 'APPLIED' LIMIT 1`, quillstone)
	events := admin.Subscribe(`subscription {applicationChanged {node {job {` + aliased(199, "description") + `}}}}`)
	rate := func(rating int, selection string) string {
		return fmt.Sprintf(`updateApplication(id: %q, input: {rating: %d}) {%s}`, application, rating, selection)
	}
	written := admin.Try(`mutation {small: ` + rate(2, "rating") + ` large: ` + rate(5, `job {`+aliased(190, "description")+`}`) + `}`)
	wantLimit(t, written, "max-reply-bytes")
	equal(t, "the reply", written.Data.String(), `{"large":null,"small":{"rating":2}}`)
	equal(t, "the stored rating", s.Value(`SELECT rating FROM applications WHERE id = $1`, application), "2")
	wantLimit(t, events.Next(), "max-reply-bytes")
}

func TestOpenSubscriptionsCountAgainstTheirCallersMemory(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, with(func(c *httpapi.Config) { c.MaxHeldBytes = 1 << 20 }))
	large := "subscription {notificationAdded {id}} #" + strings.Repeat("x", 20_000)
	socket := s.As(seeker).Subscribe(large)
	socket.Start(vars{"query": large})
	wantLimit(t, socket.Next(), "max-held-bytes")
	other := s.As(hiddenSeeker).Subscribe(large)

	// Small objects take far more memory than a text of their length.
	other.Start(vars{"query": "{__typename}", "variables": vars{"v": strings.Repeat("x", 8000)}})
	equal(t, "the reply beside a text", other.Next().Data.String(), `{"__typename":"Query"}`)
	other = s.As(hiddenSeeker).Connect()
	other.Start(vars{"query": "{__typename}", "variables": vars{"v": slices.Repeat([]vars{{"a": 0}}, 1000)}})
	wantLimit(t, other.Next(), "max-held-bytes")
}
