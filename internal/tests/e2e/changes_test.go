package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
)

const changesQuery = `query($after: String, $first: Int, $types: [String!]) {
	changes(after: $after, first: $first, types: $types) { nodes { type id kind } pageInfo { endCursor hasNextPage } } }`

// follower reads one viewer's feed of some types, from when it was made.
type follower struct {
	*apitest.Client
	t      *testing.T
	cursor string
	types  []string
}

func followFrom(t *testing.T, c *apitest.Client, types ...string) *follower {
	return &follower{c, t, c.Do(`{ changeCursor }`).Get("changeCursor").String(), types}
}

// news returns what has changed since the last call, each as "KIND Type id". It reads pages of three.
func (f *follower) news() []string {
	f.t.Helper()
	all := []string{}
	for more := true; more; {
		page := f.Do(changesQuery, apitest.Vars{"after": f.cursor, "first": 3, "types": f.types}).Get("changes")
		for _, c := range page.Get("nodes").List() {
			all = append(all, c.Get("kind").String()+" "+c.Get("type").String()+" "+c.Get("id").String())
		}
		f.cursor, more = page.Get("pageInfo.endCursor").String(), page.Get("pageInfo.hasNextPage").Bool()
	}
	return all
}

func (f *follower) hears(what string, want ...string) {
	f.t.Helper()
	sameSet(f.t, what, append([]string{}, want...), f.news())
}

func told(what string, ids []string) (lines []string) {
	for _, id := range ids {
		lines = append(lines, what+" "+id)
	}
	return lines
}

func TestTheFeedStartsWithEveryRowThatTheViewerReads(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		admin, listed, vars := s.As(quillAdmin), []string{}, apitest.Vars{"first": 20, "types": []string{"applications", "JOB"}}
		for more := true; more; {
			page := admin.Do(changesQuery, vars).Get("changes")
			listed = append(listed, page.Get("nodes").Each("id")...)
			vars["after"], more = page.Get("pageInfo.endCursor").String(), page.Get("pageInfo.hasNextPage").Bool()
		}
		apitest.Equal(t, "rows", len(listed), 24+27)
		sameSet(t, "ids", slices.Concat(pageThrough(t, admin, "jobs", "", 100, false), pageThrough(t, admin, "applications", "", 100, false)), listed)

		f, rival := &follower{admin, t, vars["after"].(string), []string{"Job"}}, followFrom(t, s.As(harborAdmin))
		job := admin.Write(apitest.Create("Job", `employerId: %q, title: "Draft"`, quillstone))
		admin.Do(apitest.Update("Job", job, `title: "Second draft"`))
		apitest.Equal(t, "in order", f.news(), []string{"CREATED Job " + job, "UPDATED Job " + job})
		rival.hears("another employer's draft")
	})
}

func TestTheFeedFollowsAccessThroughOtherRows(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin, platform := s.As(quillAdmin), s.As(platformAdmin)
	public := followFrom(t, s.Guest())
	jobs := s.Column("SELECT id FROM jobs WHERE employer_id = $1 AND status = 'PUBLISHED'", quillstone)

	admin.Do(apitest.Move("Job", jobs[0], "PAUSED"))
	public.hears("a paused job", "REMOVED Job "+jobs[0])
	platform.Do(apitest.Move("Employer", quillstone, "SUSPENDED"))
	public.hears("a suspended employer", append(told("REMOVED Job", jobs[1:]), "REMOVED Employer "+quillstone)...)
	platform.Do(apitest.Move("Employer", quillstone, "VERIFIED"))
	public.hears("reinstated", append(told("CREATED Job", jobs[1:]), "CREATED Employer "+quillstone)...)

	// A copier who fetched in between found nothing, so a row that went and came back is reported.
	admin.MoveThrough("Job", jobs[1], "PAUSED", "PUBLISHED")
	public.hears("there and back", "CREATED Job "+jobs[1])

	person := s.Value(`SELECT c.id FROM candidates c WHERE profile_visibility = 'HIDDEN' AND user_id IS NOT NULL
		AND NOT EXISTS (SELECT FROM applications WHERE candidate_id = c.id AND employer_id IN ($1, $2)) ORDER BY id`, quillstone, harborline)
	applicant := s.As(s.Value("SELECT u.email FROM users u JOIN candidates c ON c.user_id = u.id WHERE c.id = $1", person))
	recruiter, rival := followFrom(t, s.As(quillRecruiter), "Candidate"), followFrom(t, s.As(harborAdmin))
	application := applicant.Write(apitest.Create("Application", "jobId: %q", jobs[1]))
	recruiter.hears("an applicant", "CREATED Candidate "+person)
	admin.Do(apitest.Update("Application", application, "rating: 3"))
	recruiter.hears("a rating")
	admin.Do(apitest.Move("Application", application, "SCREENING"))
	recruiter.hears("an address that is unmasked", "UPDATED Candidate "+person)

	interview := admin.Write(apitest.Create("Interview", `applicationId: %q, scheduledAt: "2099-01-01T10:00:00Z"`, application))
	history := s.Column("SELECT id FROM stage_changes WHERE application_id = $1", application)
	details := followFrom(t, applicant, "Application", "Interview", "StageChange")
	platform.Do(apitest.Delete("Application", application))
	recruiter.hears("no longer an applicant", "REMOVED Candidate "+person)
	details.hears("a cascade", append(told("REMOVED StageChange", history), "REMOVED Application "+application, "REMOVED Interview "+interview)...)
	rival.hears("all of it, at another employer")
}

func TestTheFeedFollowsTheViewersOwnSeat(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin, seat := s.As(quillAdmin), seatOf(s, quillstone, quillRecruiter)
	f := followFrom(t, s.As(quillRecruiter), "Interview", "Offer")
	interviews := s.Column("SELECT id FROM interviews WHERE employer_id = $1", quillstone)
	offers := s.Column("SELECT id FROM offers WHERE employer_id = $1", quillstone)
	book := apitest.Create("Interview", `applicationId: %q, scheduledAt: "2099-01-01T10:00:00Z"`,
		s.Value("SELECT id FROM applications WHERE employer_id = $1 AND stage = 'APPLIED'", quillstone))

	admin.Do(apitest.Update("EmployerMember", seat, "accessLevel: VIEWER"))
	f.hears("a viewer reads no offer", told("REMOVED Offer", offers)...)

	// What is deleted after the seat has gone was still lost with it. What comes and goes meanwhile was never theirs.
	admin.Do(apitest.Update("EmployerMember", seat, "isActive: false"))
	admin.Do(apitest.Delete("Interview", interviews[0]))
	admin.Do(apitest.Delete("Interview", admin.Write(book)))
	booked := admin.Write(book)
	f.hears("no seat", told("REMOVED Interview", interviews)...)

	admin.Do(apitest.Delete("Interview", admin.Write(book)))
	s.Exec("UPDATE employer_members SET is_active = true WHERE id = $1", seat)
	f.hears("the seat is back", told("CREATED Interview", append(interviews[1:], booked))...)
}

func TestATransactionThatCommitsLateIsNotMissedAndDelaysNoOther(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	f, skills := followFrom(t, s.Guest()), s.Column("SELECT id FROM skills")
	slow, err := s.Owner.BeginTx(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer slow.Rollback()
	if _, err := slow.Exec("UPDATE skills SET description = 'Slow' WHERE id = $1", skills[0]); err != nil {
		t.Fatal(err)
	}
	s.Exec("UPDATE skills SET description = 'Quick' WHERE id = $1", skills[1])
	f.hears("the later one", "UPDATED Skill "+skills[1])
	if err := slow.Commit(); err != nil {
		t.Fatal(err)
	}
	f.hears("the earlier one", "UPDATED Skill "+skills[0])
}

func TestARowThatExpiresLeavesTheFeed(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	credential := s.Value(`SELECT k.id FROM candidate_credentials k JOIN candidates c ON c.id = candidate_id
		WHERE k.status = 'VERIFIED' AND profile_visibility <> 'HIDDEN' AND (expires_at IS NULL OR expires_at > now())
		AND NOT EXISTS (SELECT FROM applications WHERE candidate_id = c.id AND employer_id = $1)`, quillstone)
	f := followFrom(t, s.As(quillRecruiter))
	// The log's clock is put back, so that no time needs to pass.
	s.Exec(`BEGIN; SET LOCAL hiregate.unlogged = on; UPDATE change_head SET clock = now() - interval '2 seconds';
		UPDATE candidate_credentials SET expires_at = now() - interval '1 second' WHERE id = '` + credential + `'; COMMIT`)
	f.hears("expiry", "REMOVED CandidateCredential "+credential)
}

func TestACursorIsItsViewersOwnAndTellsNothing(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	rival := s.As(harborAdmin)
	f := followFrom(t, rival)
	s.Exec("UPDATE applications SET rating = 2 WHERE employer_id = $1", quillstone)
	page := rival.Do(changesQuery, apitest.Vars{"after": f.cursor, "first": 1}).Get("changes")
	apitest.Equal(t, "hidden writes", page.Get("nodes").String()+page.Get("pageInfo.hasNextPage").String(), "[]false")
	if again := followFrom(t, rival).cursor; again == followFrom(t, rival).cursor || len(again) != len(f.cursor) {
		t.Error("cursors can be compared")
	}

	for _, other := range []*apitest.Client{s.As(quillAdmin), s.Guest(), rival.At(harborline)} {
		other.Want("BAD_USER_INPUT after", changesQuery, apitest.Vars{"after": f.cursor})
	}
	for _, bad := range []string{"", "7", f.cursor[:40], strings.ToUpper(f.cursor)} {
		rival.Want("BAD_USER_INPUT after", changesQuery, apitest.Vars{"after": bad})
	}
	rival.Want("BAD_USER_INPUT types", changesQuery, apitest.Vars{"types": []string{"Jbo"}})
	rival.Want("BAD_USER_INPUT first", changesQuery, apitest.Vars{"first": 101})
}

func TestACursorExpiresWithTheLog(t *testing.T) {
	t.Parallel()
	const expired = "BAD_USER_INPUT CURSOR_EXPIRED"
	s := apitest.Demo(t)
	behind, current := followFrom(t, s.Guest()), followFrom(t, s.Guest())
	s.Exec("UPDATE skills SET description = 'Changed'")
	current.news()
	if err := s.DB.TendChanges(t.Context(), time.Now().Add(8*24*time.Hour)); err != nil {
		t.Fatal(err)
	}
	apitest.Equal(t, "entries", s.Value("SELECT count(*) FROM change_log"), "0")
	behind.Want(expired, changesQuery, apitest.Vars{"after": behind.cursor})
	current.hears("one who had read it all")

	forgetful := apitest.Start(t, s.Database, func(c *app.Config) { c.Store.ChangeRetention = time.Microsecond })
	forgetful.Guest().Want(expired, changesQuery, apitest.Vars{"after": current.cursor})

	// A restored backup lacks the cursor's step, although later ones follow.
	s.Exec("UPDATE skills SET description = 'Lost'")
	current.news()
	s.Exec("DELETE FROM change_log; UPDATE change_head SET head = horizon; UPDATE skills SET description = 'After'")
	current.Want(expired, changesQuery, apitest.Vars{"after": current.cursor})

	fresh := followFrom(t, s.Guest())
	s.Exec("TRUNCATE notifications")
	fresh.Want(expired, changesQuery, apitest.Vars{"after": fresh.cursor})
}

func TestAChangeHasItsRowAsTheViewerReadsIt(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	f := followFrom(t, s.As(hiddenSeeker))
	s.Exec("UPDATE applications SET rating = 4")
	s.Statements()
	nodes := f.Do(`query($after: String) { changes(after: $after) { nodes { id node { id ... on Application { rating job { title } } } } } }`,
		apitest.Vars{"after": f.cursor}).Get("changes.nodes")
	apitest.Equal(t, "rows", nodes.Each("node.id"), nodes.Each("id"))
	apitest.Equal(t, "masked", nodes.Each("node.rating"), []string{"null", "null"})
	reads := slices.DeleteFunc(s.Statements(), func(sql string) bool { return !strings.Contains(sql, `"title"`) })
	apitest.Equal(t, "statements that read the rows", len(reads), 1)
}

func TestALogThatWasTurnedOffStopsAServerAndExpiresItsCursors(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Seeded)
	f := followFrom(t, p.Guest())
	p.Exec("ALTER TABLE skills DISABLE TRIGGER log_change; UPDATE skills SET description = 'Unseen'")
	wantCause(t, p.startUp(), "trigger log_change on skills has changed")
	if err := errors.Join(apitest.Migrate(t.Context(), p.Database), p.startUp()); err != nil {
		t.Fatal(err)
	}
	f.Want("BAD_USER_INPUT CURSOR_EXPIRED", changesQuery, apitest.Vars{"after": f.cursor})

	f, skill := followFrom(t, p.Guest()), p.Value("SELECT id FROM skills")
	p.Exec("UPDATE skills SET description = 'Seen' WHERE id = $1", skill)
	f.hears("once it is mended", "UPDATED Skill "+skill)
}

func TestTheFeedKeepsAConfidentialJobToItsTeam(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin, recruiter := s.As(quillAdmin), s.As(quillRecruiter)
	f, live := followFrom(t, recruiter), recruiter.Subscribe(`subscription { e: interviewChanged { kind id } }`)
	interview := func(application string) string {
		return admin.Write(apitest.Create("Interview", `applicationId: %q, scheduledAt: "2099-01-01T10:00:00Z"`, application))
	}
	applicant := func(job, email string) string {
		return admin.Write(fmt.Sprintf(`mutation { row: addApplicant(input: {jobId: %q, fullName: "Ada", email: %q}) { id } }`, job, email))
	}

	secret := admin.Write(apitest.Create("Job", `employerId: %q, title: "CFO", isConfidential: true`, quillstone))
	application := applicant(secret, "cfo@mail.example")
	admin.Do(apitest.Delete("Interview", interview(application)))
	kept := interview(application)
	admin.Do(apitest.Create("Note", `applicationId: %q, text: "Strong"`, application))
	f.hears("a job that was confidential all along")

	f.types = []string{"Job", "Application", "Candidate", "Interview"}
	beneath := []string{
		"Job " + secret, "Application " + application, "Interview " + kept,
		"Candidate " + s.Value("SELECT candidate_id FROM applications WHERE id = $1", application),
	}
	seat := admin.Write(apitest.Create("JobMember", "jobId: %q, userId: %q, role: RECRUITER", secret, userOf(s, quillRecruiter)))
	f.hears("a seat on its team", told("CREATED", beneath)...)
	admin.Do(apitest.Delete("JobMember", seat))
	f.hears("without it", told("REMOVED", beneath)...)

	admin.Do(apitest.Update("Job", secret, "isConfidential: false"))
	f.hears("made open", told("CREATED", beneath)...)
	admin.Do(apitest.Update("Job", secret, "isConfidential: true"))
	admin.Do(apitest.Delete("Interview", interview(applicant(secret, "later@mail.example"))))
	f.hears("made confidential, and nothing of what came later", told("REMOVED", beneath)...)

	marker := interview(s.Value("SELECT id FROM applications WHERE employer_id = $1 AND stage = 'APPLIED' AND NOT is_confidential", quillstone))
	for id := ""; id != marker; {
		if id = live.Event().Get("e.id").String(); id != marker && id != kept {
			t.Fatalf("the subscriber heard of %s", id)
		}
	}
}
