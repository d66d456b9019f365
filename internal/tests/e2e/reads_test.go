package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"hiregate/internal/recruiting/app"
	"hiregate/internal/recruiting/hiring"
	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

var hiddenProfile = seed.ID("candidate", "candidate02")

// withoutReadLog is for a test that compares every list, the log's too, and whose own reading would add to that.
func withoutReadLog(c *app.Config) { c.Store.RecordReads = false }

// logged returns the records made since the last call, each as its employer, reader, kind, row and fields, and deletes them.
func logged(t *testing.T, s *apitest.Server) []string {
	t.Helper()
	if err := s.DB.FlushReads(t.Context()); err != nil {
		t.Fatal(err)
	}
	records := s.Column(`SELECT concat_ws(' ', coalesce(split_part(e.name, ' ', 1), 'nowhere'), u.email, r.api_key_name, kind, subject_type, subject_id, shown_fields)
		FROM read_events r LEFT JOIN employers e ON e.id = r.employer_id LEFT JOIN users u ON u.id = r.reader_id`)
	s.Exec("DELETE FROM read_events")
	slices.Sort(records)
	return records
}

func record(parts ...string) string { return strings.Join(parts, " ") }

func TestOnlyASensitiveValueThatWasShownIsARead(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	s.Exec("UPDATE candidates SET phone = NULL, share_salary = false WHERE id = $1", hiddenProfile)
	logged(t, s)
	const contact = "candidate { address: email phone expectedSalaryMin }"
	email := func(reader string) string {
		return record("Quillstone", reader, "VIEW Candidate", hiddenProfile, "{email}")
	}
	want := func(what string, records ...string) {
		t.Helper()
		apitest.Equal(t, what, logged(t, s), append([]string{}, records...))
	}

	recruiter := s.As(quillRecruiter)
	s.Statements()
	for range 2 {
		// The list's rows are loaded with the address too, since the operation selects it somewhere.
		recruiter.Do(fmt.Sprintf("{ application(id: %q) { %s } applications { nodes { candidate { fullName } } } }", interviewedSeeker, contact))
	}
	want("once, and neither what is null nor what is masked", email(quillRecruiter))
	if statements := strings.Join(s.Statements(), "\n"); strings.Contains(statements, "read_events") {
		t.Errorf("a request wrote the log:\n%s", statements)
	}
	s.As(quillViewer).Row("application", interviewedSeeker, contact)
	s.As(hiddenSeeker).Row("application", interviewedSeeker, contact)
	s.As(quillAdmin).Row("application", interviewedSeeker, "candidate { id email @skip(if: true) }")
	want("masked, their own, and skipped")

	watcher := s.As(platformOps).Subscribe("subscription { applicationChanged { node { " + contact + " } } }")
	key, _ := keyFrom(s, quillAdmin, "accessLevel: RECRUITER")
	key.Do(fmt.Sprintf("mutation { updateApplication(id: %q, input: {rating: 4}) { %s } }", interviewedSeeker, contact))
	watcher.Event()
	want("a mutation's reply and an event", email("Sync"), record("nowhere", platformOps, "VIEW Candidate", hiddenProfile, "{email,expectedSalaryMin}"))

	s.As(harborAdmin).Do(fmt.Sprintf(`mutation { signIn(email: %q, password: %q) { viewer { memberships { employer {
		applications(filter: {ids: [%q]}) { nodes { %s } } } } } } }`, quillAdmin, seed.Password, interviewedSeeker, contact))
	want("as whoever has just signed in", email(quillAdmin))

	off := apitest.Start(t, s.Database, withoutReadLog)
	stopping := apitest.Start(t, s.Database)
	for server, reader := range map[*apitest.Server]string{off: quillAdmin, stopping: quillRecruiter} {
		server.As(reader).Row("application", interviewedSeeker, contact)
		_ = server.Close()
	}
	want("by a server that stops, and not by one that is told not to", email(quillRecruiter))
}

func TestAReadGoesToTheEmployerWhoseSeatShowedItAndToItsPerson(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	logged(t, s)
	both := seatAt(s, quillstone, "both", "ADMIN")
	s.Exec(`INSERT INTO employer_members (id, employer_id, user_id, access_level, is_active, created_at, updated_at)
		SELECT gen_random_uuid(), $1::uuid, id, 'VIEWER', true, now(), now() FROM users WHERE email = ANY(ARRAY[$2, $3])`, harborline, both, platformOps)
	s.As(both).Row("candidate", hiddenProfile, "email")
	s.As(platformOps).Row("candidate", hiddenProfile, "email")
	if err := s.DB.FlushReads(t.Context()); err != nil {
		t.Fatal(err)
	}
	seen := func(email string) string {
		return s.As(email).Do("{ readEvents { nodes { employer { shortName } reader { email } person { email } shownFields } } }").Get("readEvents.nodes").String()
	}
	entry := func(reader, person string) string {
		name := s.Value("SELECT coalesce(to_json(short_name)::text, 'null') FROM employers WHERE id = $1", quillstone)
		return fmt.Sprintf(`[{"employer":{"shortName":%s},"person":%s,"reader":%s,"shownFields":["email"]}]`, name, person, reader)
	}
	apitest.Equal(t, "its admin", seen(quillAdmin), entry(`{"email":"`+both+`"}`, "null"))
	apitest.Equal(t, "the person", seen(hiddenSeeker), entry("null", `{"email":"`+hiddenSeeker+`"}`))
	for _, other := range []string{harborAdmin, quillRecruiter, seeker} {
		apitest.Equal(t, other, seen(other), "[]")
	}
	apitest.Equal(t, "the platform", s.As(platformAdmin).Do("{ readEvents { totalCount } }").Get("readEvents.totalCount").Int(), 2)

	for _, c := range []struct {
		days int
		left string
	}{{729, "2"}, {731, "0"}} {
		if err := s.DB.DropOldReads(t.Context(), time.Now().AddDate(0, 0, c.days)); err != nil {
			t.Fatal(err)
		}
		apitest.Equal(t, fmt.Sprint("after days: ", c.days), s.Value("SELECT count(*) FROM read_events"), c.left)
	}
}

func TestDownloadsAndExportsAreRecorded(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	own, admin := s.As(hiddenSeeker), s.As(quillAdmin)
	logged(t, s)
	s.Fetch(attachResume(s, own, hiddenSeeker, "cv.txt", "A life.").Get("url"))
	apitest.Equal(t, "their own", logged(t, s), []string{})
	link := admin.Row("candidate", hiddenProfile, "resume { url }").Get("resume.url")
	logged(t, s)
	s.Fetch(link)
	apitest.Equal(t, "a download", logged(t, s), []string{record("Quillstone", quillAdmin, "DOWNLOAD Candidate", hiddenProfile, "{resume}")})

	for reader, contact := range map[string][]string{quillAdmin: {record("Quillstone", quillAdmin, "EXPORT Candidate", hiddenProfile, "{email,phone}")}, quillViewer: nil} {
		exported(t, s.As(reader), "applicants.csv", "filter", fmt.Sprintf(`{"ids": [%q]}`, interviewedSeeker))
		apitest.Equal(t, "an export", logged(t, s), append([]string{
			record("Quillstone", reader, "EXPORT Application", interviewedSeeker, "{}"), record("Quillstone", reader, "EXPORT Application {}"),
		}, contact...))
	}
	s.Fetch(s.As(quillRecruiter).Do("mutation { exportMyData { url } }").Get("exportMyData.url"))
	apitest.Equal(t, "someone's own data", logged(t, s), []string{record("nowhere", quillRecruiter, "EXPORT User", userOf(s, quillRecruiter), "{}")})
}

func TestReadsOutlastAFailureToStoreThem(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	logged(t, s)
	s.Exec("ALTER TABLE read_events ADD CONSTRAINT refusing CHECK (false)")
	s.As(quillAdmin).Row("candidate", hiddenProfile, "email")
	if s.DB.FlushReads(t.Context()) == nil {
		t.Fatal("the batch was stored")
	}
	s.Exec("ALTER TABLE read_events DROP CONSTRAINT refusing")
	for deadline := time.Now().Add(time.Minute); s.Value("SELECT count(*) FROM read_events") != "1"; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the server did not store it by itself")
		}
	}
}

func TestSignInsAndTheLevelsOfSeatsAreInTheAuditTrail(t *testing.T) {
	t.Parallel()
	p := startProvider(t)
	s := apitest.Demo(t, p.trusted, func(c *app.Config) { c.Store.PoolSize = 1 })
	signIn := func(email, password string) string {
		return fmt.Sprintf("mutation { signIn(email: %q, password: %q) { token } }", email, password)
	}
	s.Guest().Want("UNAUTHENTICATED", signIn(quillRecruiter, "a wrong guess"))
	s.As(harborAdmin).Do(signIn(quillRecruiter, seed.Password))
	s.Guest().Want("UNAUTHENTICATED", signIn("nobody@mail.example", "a wrong guess"))
	// One sign-in at the provider, and a token that was refreshed from it and goes to another server.
	signedIn := time.Now().Add(-time.Hour).Unix()
	for i, server := range []*apitest.Server{s, apitest.Start(t, s.Database, p.trusted)} {
		server.WithToken(p.token("nia", "nia@mail.example", jwt.MapClaims{"auth_time": signedIn, "iat": signedIn + int64(i)})).Do(signedOnAs)
	}
	attempts := func(email string) (lines []string) {
		reply := s.As(email).Do("{ auditEvents(filter: {action: [SIGN_IN, SIGN_IN_FAILED]}) { nodes { action actor { email } subject { ... on User { email } } } } }")
		for _, e := range reply.Get("auditEvents.nodes").List() {
			lines = append(lines, record(e.Get("action").String(), e.Get("subject.email").String(), "by", e.Get("actor.email").String()))
		}
		return lines
	}
	staff := []string{record("SIGN_IN", quillRecruiter, "by", quillRecruiter), record("SIGN_IN_FAILED", quillRecruiter, "by null")}
	apitest.Equal(t, "their admin", attempts(quillAdmin), staff)
	apitest.Equal(t, "another", attempts(harborAdmin), nil)
	apitest.Equal(t, "the platform", attempts(platformOps), append([]string{"SIGN_IN nia@mail.example by nia@mail.example", "SIGN_IN_FAILED null by null"}, staff...))
	s.As(platformAdmin).Do(apitest.Delete("User", userOf(s, "nia@mail.example")))

	admin, seat := s.As(quillAdmin), seatOf(s, quillstone, quillViewer)
	admin.Do(apitest.Update("EmployerMember", seat, "accessLevel: ADMIN"))
	admin.Do(apitest.Delete("EmployerMember", seat))
	apitest.Equal(t, "a seat", admin.Do(fmt.Sprintf("{ auditEvents(filter: {subjectId: %q}) { nodes { accessLevel from to } } }", seat)).Get("auditEvents.nodes").String(),
		`[{"accessLevel":"ADMIN","from":null,"to":null},{"accessLevel":"ADMIN","from":"VIEWER","to":"ADMIN"}]`)
}

func TestAnonymizingAnApplicationUntiesItsReadsFromThePerson(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin := s.As(quillAdmin)
	logged(t, s)
	exported(t, admin, "applicants.csv", "filter", fmt.Sprintf(`{"ids": [%q]}`, interviewedSeeker))
	admin.MoveThrough("Application", interviewedSeeker, "REJECTED")
	admin.Do(apitest.Update("Employer", quillstone, "retentionMonths: 1"))
	s.Exec("UPDATE applications SET last_activity_at = now() - interval '2 months' WHERE id = $1", interviewedSeeker)
	const tied = "SELECT person_id IS NOT NULL FROM read_events WHERE subject_id = $1"
	apitest.Equal(t, "flushed", s.DB.FlushReads(t.Context()), nil)
	apitest.Equal(t, "before", s.Column(tied, interviewedSeeker), []string{"true"})
	apitest.Equal(t, "anonymized", hiring.AnonymizeEnded(t.Context(), s.DB, time.Now()), nil)
	apitest.Equal(t, "after", s.Column(tied, interviewedSeeker), []string{"false"})
}
