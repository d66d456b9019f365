package e2e

import (
	"slices"
	"strings"
	"testing"

	"hiregate/fault"
	"hiregate/internal/testkit/apitest"
)

const explainQuery = `query($email: String!, $type: String!, $id: ID, $employerId: ID) {
	explainAccess(email: $email, type: $type, id: $id, employerId: $employerId) {
		type summary warnings storedRows state text
		roles { role employerId ignored }
		operations { ...operation }
		parents { field id operations { ...operation } }
		masks { fields visible rows rules { outcome } }
	}
}
fragment operation on OperationExplanation {
	operation to allowed layersAgree veto gateway { allowed rows } database { allowed rows } rules { text file line outcome rows }
}`

// explained asks as the platform's admin. An empty id asks about the list.
func explained(s *apitest.Server, email, typeName, id string) apitest.JSON {
	vars := apitest.Vars{"email": email, "type": typeName}
	if id != "" {
		vars["id"] = id
	}
	return s.As(platformAdmin).Do(explainQuery, vars).Get("explainAccess")
}

// verdictsOf gives each operation as "MOVE HIRED true", with the outcomes of the rules that name a role of the person's.
func verdictsOf(operations apitest.JSON) []string {
	var lines []string
	for _, o := range operations.List() {
		words := append([]string{o.Get("operation").String(), o.Get("to").String(), o.Get("allowed").String()}, o.Get("rules").Each("outcome")...)
		lines = append(lines, strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "null" || w == "NO_ROLE" }), " "))
	}
	return lines
}

func wantExplained(t *testing.T, e apitest.JSON, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q\n%s", got, want, e.Get("text"))
	}
}

func TestExplainNamesTheRuleThatHeldAndWhyOthersFailed(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	interview := s.Value(`SELECT i.id FROM interviews i JOIN applications a ON a.id = i.application_id
		JOIN candidates c ON c.id = a.candidate_id JOIN users u ON u.id = c.user_id WHERE u.email = $1 AND i.status = 'SCHEDULED'`, hiddenSeeker)

	e := explained(s, hiddenSeeker, "interviews", interview)
	wantExplained(t, e, verdictsOf(e.Get("operations")), "READ true HELD", "CREATE false", "UPDATE false", "DELETE false",
		"MOVE COMPLETED false", "MOVE CANCELLED false", "MOVE NO_SHOW false")
	wantExplained(t, e, e.Get("parents").Each("field"), "Interview.application")
	wantExplained(t, e, verdictsOf(e.Get("parents.0.operations")), "READ true HELD", "UPDATE false")
	wantExplained(t, e, append(e.Get("masks.0.fields").Each(""), e.Get("masks.0.visible").String()), "interviewers", "scoredBy", "statusReason", "rating", "feedback", "false")
	wantExplained(t, e, e.Get("warnings").Each(""))

	e = explained(s, harborAdmin, "Interview", interview)
	wantExplained(t, e, verdictsOf(e.Get("operations"))[:1], "READ false PARENT_HIDDEN")
	wantExplained(t, e, verdictsOf(e.Get("parents.0.operations")), "READ false ROLE_ELSEWHERE", "UPDATE false ROLE_ELSEWHERE")
	wantExplained(t, e, e.Get("warnings").Each(""))

	job := s.Value("SELECT job_id FROM applications a JOIN jobs j ON j.id = job_id WHERE j.employer_id = $1 AND j.status = 'PUBLISHED'", quillstone)
	e = explained(s, quillRecruiter, "JOB", job)
	wantExplained(t, e, verdictsOf(e.Get("operations")), "READ true HELD HELD", "CREATE true HELD", "UPDATE true HELD",
		"DELETE false WRONG_STATE", "MOVE PAUSED true HELD", "MOVE CLOSED true HELD")
	wantExplained(t, e, e.Get("warnings").Each(""))

	e = explained(s, platformAdmin, "job", job)
	wantExplained(t, e, []string{e.Get("operations.3.allowed").String(), e.Get("operations.3.veto").String()},
		"false", "this Job cannot be deleted while Applications refer to it")

	e = explained(s, guest, "job", noSuchID)
	wantExplained(t, e, []string{e.Get("summary").String()}, "There is no Job with this id, for anyone.")
}

func TestExplainCountsTheRowsThatEachRuleContributes(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	e := explained(s, quillAdmin, "jobs", "")
	read := e.Get("operations.0")
	wantExplained(t, e, read.Get("rules").Each("rows"), "0", "0", "22", "5", "0")
	wantExplained(t, e, []string{e.Get("summary").String(), read.Get("gateway.rows").String(), read.Get("database.rows").String()},
		quillAdmin+" reads 24 of 40 Jobs.", "24", "24")
	wantExplained(t, e, e.Get("masks").Each("rows"), "5", "0")

	e = s.As(platformAdmin).Do(explainQuery, apitest.Vars{"email": quillAdmin, "type": "job", "employerId": quillstone}).Get("explainAccess")
	wantExplained(t, e, []string{e.Get("summary").String()}, quillAdmin+" reads 5 of 40 Jobs.")

	s.Exec("UPDATE employer_members SET is_active = false WHERE user_id = (SELECT id FROM users WHERE email = $1)", quillRecruiter)
	e = explained(s, quillRecruiter, "application", "")
	wantExplained(t, e, []string{e.Get("summary").String(), e.Get("roles.2.ignored").String()},
		quillRecruiter+" has no role that reads Applications, so asking for them is an error.", "the membership is not active")
}

func TestExplainIsLoudAboutADamagedDatabase(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	wantWarnings := func(e apitest.JSON, parts ...string) {
		t.Helper()
		warnings := e.Get("warnings").Each("")
		if !slices.EqualFunc(warnings, parts, strings.Contains) || !strings.HasPrefix(e.Get("text").String(), "WARNING") {
			t.Errorf("want the warnings %q in:\n%s", parts, e.Get("text"))
		}
	}
	interview := s.Value("SELECT id FROM interviews WHERE employer_id = $1", quillstone)
	s.Exec("ALTER TABLE interviews DROP CONSTRAINT interviews_stamp")
	s.Exec("UPDATE interviews SET employer_id = $1 WHERE id = $2", harborline, interview)
	wantWarnings(explained(s, quillAdmin, "interview", interview), "interviews.employer_id is at odds with the parent")
	wantWarnings(explained(s, quillAdmin, "interview", ""), "in 1 of the rows")
	// Row security goes by the stamp, and the gateway asks the master before it returns a row.
	wantWarnings(explained(s, harborAdmin, "interview", interview), "at odds with the parent", "READ of Interview: gateway no, database yes")
	wantWarnings(explained(s, harborAdmin, "interview", ""), "in 1 of the rows", "gateway 6 rows, database 7 rows")

	job := s.Value("SELECT id FROM jobs WHERE status = 'PUBLISHED'")
	s.Exec("CREATE POLICY extra ON jobs FOR DELETE USING (true)")
	wantWarnings(explained(s, guest, "job", job), "DELETE of Job: gateway no, database yes")

	s.Exec("ALTER TABLE offers DISABLE ROW LEVEL SECURITY")
	wantWarnings(explained(s, quillAdmin, "offer", ""), "Row security does not apply to offers", "gateway 2 rows, database 14 rows")

	s.Exec("DROP POLICY may_select ON reports")
	wantWarnings(explained(s, platformOps, "report", ""), "no policy for reading")
}

func TestOnlyPlatformAdminsExplainAndNeverNotifications(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	s.Guest().Refused(fault.Unauthenticated, explainQuery, apitest.Vars{"email": seeker, "type": "Job"})
	for _, email := range []string{platformOps, quillAdmin, seeker} {
		s.As(email).Refused(fault.Forbidden, explainQuery, apitest.Vars{"email": "nobody@mail.example", "type": "Job"})
	}
	admin := s.As(platformAdmin)
	admin.Refused(fault.Forbidden, explainQuery, apitest.Vars{"email": seeker, "type": "notifications"})
	admin.At(quillstone).Refused(fault.BadUserInput, explainQuery, apitest.Vars{"email": seeker, "type": "Job"})

	pending := s.Value("SELECT id FROM employers WHERE status = 'PENDING'")
	for field, vars := range map[string]apitest.Vars{
		"email":      {"email": "nobody@mail.example", "type": "Job"},
		"type":       {"email": seeker, "type": "vacancy"},
		"id":         {"email": seeker, "type": "Job", "id": "7"},
		"employerId": {"email": seeker, "type": "Job", "employerId": pending},
	} {
		if reply := admin.Refused(fault.BadUserInput, explainQuery, vars); reply.Errors[0].Extensions.Field != field {
			t.Errorf("want an error about %s, got %s", field, reply.Body)
		}
	}
}
