package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"hiregate/authz"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
	"hiregate/store"
)

// sweep is all that a viewer is told by every list, with each relation's count and each filter that needs no id, and by the dashboard.
func sweep(t *testing.T, c *apitest.Client) map[string]string {
	t.Helper()
	told := map[string]string{"dashboard": c.Do(`{ dashboard { applicationsByStage { count } funnel { count } applicationsPerWeek { count }
		medianDaysToOffer interviewsThisWeek reviewQueues { jobs offers inquiries } } }`).String()}
	for _, typ := range apitest.Policy().Types {
		list, selection := listField(typ.Name), "id"
		for _, f := range typ.Fields {
			if f.Inverse != nil && f.Def == nil && !f.Single {
				selection += " " + f.Name + " { totalCount }"
			} else if f.Kind == authz.Value && f.Name != "id" {
				selection += " " + f.Name
			}
		}
		query := list + "(first: 100) { totalCount nodes { " + selection + " } }"
		listing, err := store.ListingOf(typ)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range listing.Filters {
			var values []string
			switch {
			case f.Test == store.Matches:
				values = []string{`"Zebra"`}
			case f.Field.Enum != nil && f.Field == typ.State:
				values = f.Field.Enum
			case f.Field.Scalar == "Boolean":
				values = []string{"true"}
			}
			for i, value := range values {
				query += fmt.Sprintf(" %s%d: %s(filter: {%[1]s: %[4]s}) { totalCount }", f.Name, i, list, value)
			}
		}
		told[list] = c.Try("{ " + query + " }").Data.String()
	}
	return told
}

// workOn leaves a row of every kind beneath the job, and returns the link to a résumé as the reader got it.
func (r *round) workOn(reader *apitest.Client) (application string, link apitest.JSON) {
	r.admin.MoveThrough("Job", r.job, "PENDING_REVIEW")
	r.As(platformOps).MoveThrough("Job", r.job, "PUBLISHED")
	question := r.admin.Write(apitest.Create("ScreeningQuestion", `jobId: %q, text: "Why zebras?"`, r.job))
	answers := fmt.Sprintf(`answers: [{questionId: %q, text: "Zebra"}]`, question)
	r.admin.Do(apitest.Update("Job", r.job, `description: "Zebra", scorecardCriteria: ["Zebra"]`))
	r.Guest().Do(apitest.Create("Inquiry", `jobId: %q, fullName: "Zebra Guest", email: "zebra@mail.example", %s`, r.job, answers))
	r.admin.Write(apitest.Create("JobInvitation", "jobId: %q, candidateId: %q", r.job, profileIDOf(r.Server, "candidate03@mail.example")))
	// One applicant is known through another job too, and one through this alone.
	r.As(seeker).Write(apitest.Create("Application", "jobId: %q, %s", r.job, answers))
	application, _ = add(r.admin, r.job, "Zebra Smith", fmt.Sprintf(`email: "smith@mail.example", resumeId: %q`, r.admin.Upload("zebra.txt", "Zebra")))
	r.seat(r.job, quillViewer, "INTERVIEWER")
	r.admin.MoveThrough("Application", application, "SCREENING", "INTERVIEW", "OFFER")
	interview := r.admin.Write(r.booking(application, time.Minute, quillViewer, quillRecruiter))
	r.viewer.Write(apitest.Create("Scorecard", `interviewId: %q, rating: 5, ratings: [{criterion: "Zebra", rating: 5}]`, interview))
	r.admin.Write(apitest.Create("Note", `applicationId: %q, text: "Zebra", mentionIds: [%q]`, application, userOf(r.Server, quillRecruiter)))
	r.admin.MoveThrough("Offer", r.admin.Write(apitest.Create("Offer", "applicationId: %q, %s", application, pay)), "PENDING_APPROVAL")
	return application, reader.Row("application", application, "resume { url }").Get("resume.url")
}

func TestARecruiterOutsideTheTeamFindsNoTraceOfAConfidentialJob(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		before := sweep(t, s.As(quillRecruiter))
		r := newRound(s)
		application, link := r.workOn(r.recruiter)
		wantFetched(t, s.Fetch(link), http.StatusOK)
		if open := sweep(t, r.recruiter); !strings.Contains(open["notifications"], "Zebra") || open["dashboard"] == before["dashboard"] {
			t.Fatalf("the sweep misses an open job: %s", open["notifications"])
		}

		r.setConfidential(r.job, true)
		feed, events := followFrom(t, r.recruiter), r.recruiter.Subscribe(`subscription { applicationChanged { id } }`)
		r.admin.MoveThrough("Application", application, "REJECTED")
		feed.hears("what happens beneath the job")
		for list, told := range sweep(t, r.recruiter) {
			apitest.Equal(t, list, told, before[list])
		}
		if status := s.Fetch(link).Status; status == http.StatusOK {
			t.Error("the link to a résumé still works")
		}
		r.recruiter.Do(apitest.Update("Application", interviewedSeeker, "rating: 1"))
		apitest.Equal(t, "the first event", events.Event().Get("applicationChanged.id").String(), interviewedSeeker)

		for _, mutation := range []string{apitest.Move("Application", application, "SCREENING"), adding(r.job, "A", ""), r.seating(r.job, quillAdmin, "INTERVIEWER")} {
			r.recruiter.Want("NOT_FOUND", mutation)
		}
		wantRow(t, s.Guest(), "job", r.job, "id", "null")
		wantRow(t, r.viewer, "application", application, "candidate { fullName }", `{"fullName":"Zebra Smith"}`)
		wantRow(t, s.As(seeker), "job", r.job, "title", "Zebra keeper")
		// The same address gives a profile of its own.
		fresh, _ := add(r.recruiter, quillJob, "Pat Smith", `email: "smith@mail.example"`)
		wantRow(t, r.recruiter, "application", fresh, "candidate { fullName resume { id } }", `{"fullName":"Pat Smith","resume":null}`)

		r.setConfidential(r.job, false)
		wantRow(t, r.recruiter, "application", application, "stage", "REJECTED")
	}, func(c *app.Config) { c.HTTP.MaxCost = 1 << 30 })
}

func TestNoMailTellsAnOutsiderOfAJobThatHasTurnedConfidential(t *testing.T) {
	t.Parallel()
	p := newPostOffice(t)
	r := newRound(p.Server)
	r.seat(r.job, quillViewer, "RECRUITER")
	p.discard()
	application, _ := add(r.admin, r.job, "Rene", "")
	r.admin.Write(r.booking(application, time.Hour, quillRecruiter))
	r.setConfidential(r.job, true)
	add(r.admin, r.job, "Kim", "")
	p.deliver(quillViewer, quillViewer)
}

func TestWhoDecidesThatAJobIsConfidential(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	r.recruiter.Want("FORBIDDEN", apitest.Update("Job", r.job, "isConfidential: true"))
	drafted := r.recruiter.Write(apitest.Create("Job", `employerId: %q, title: "CFO", isConfidential: true`, quillstone))
	wantRow(t, r.recruiter, "job", drafted, "members { nodes { role } }", `{"nodes":[{"role":"RECRUITER"}]}`)
	wantRow(t, r.viewer, "job", drafted, "id", "null")
	r.seat(quillJob, quillViewer, "HIRING_MANAGER")
	r.viewer.Do(apitest.Update("Job", quillJob, "isConfidential: true"))
	r.As("candidate03@mail.example").Want("NOT_FOUND", apitest.Create("Application", "jobId: %q", quillJob))

	for _, row := range [][2]string{{"Job", quillJob}, {"Application", interviewedSeeker}, {"Interview", firstRound}} {
		if e := explained(r.Server, quillRecruiter, row[0], row[1]).String(); !strings.Contains(e, "the job is confidential, and they are not on its hiring team") {
			t.Errorf("the explanation of the %s lacks the reason: %s", row[0], e)
		}
	}
	r.recruiter.Do(apitest.Delete("Job", drafted))
}

func TestAnExplanationNamesTheJobThatHidesACandidate(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	r.setConfidential(r.job, true)
	_, candidate := add(r.admin, r.job, "Rene", "")
	const reason = "it holds only through Applications that are hidden: the job is confidential, and they are not on its hiring team"
	gives := func(asker *apitest.Client, email string) bool {
		return strings.Contains(asker.Do(explainQuery, apitest.Vars{"email": email, "type": "Candidate", "id": candidate}).String(), reason)
	}
	platform := r.As(platformAdmin)
	apitest.Equal(t, "to the platform and to their admin, and of someone elsewhere",
		[]bool{gives(platform, quillRecruiter), gives(r.admin, quillRecruiter), gives(platform, harborAdmin)}, []bool{true, true, false})
	r.seat(r.job, quillRecruiter, "RECRUITER")
	apitest.Equal(t, "with a seat", gives(platform, quillRecruiter), false)
}

func TestTheFlagChangesAtOnceWithMovesAndNeitherFails(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	applications := r.Column("SELECT id FROM applications WHERE job_id = $1 AND stage = 'APPLIED' LIMIT 3", quillJob)
	for round := range 8 {
		verdicts := atOnce(4, func(i int) *apitest.Reply {
			if i == len(applications) {
				return r.admin.Try(apitest.Update("Job", quillJob, "isConfidential: %t", round%2 == 0))
			}
			return r.admin.Try(apitest.Move("Application", applications[i], []string{"SCREENING", "APPLIED"}[round%2]))
		})
		apitest.Equal(t, "the verdicts", verdicts, map[string]int{"OK": 4})
	}
}

func TestTheDoctorFindsAndMendsAFlagThatIsNotItsJobs(t *testing.T) {
	t.Parallel()
	p := admit(t, apitest.Seeded)
	p.damage("SET session_replication_role = replica; UPDATE jobs SET is_confidential = true WHERE id = '" + quillJob + "'; RESET session_replication_role")
	p.wantRefusal("applications.is_confidential is at odds with the parent in jobs")
	p.migrate(store.MigrateOptions{})
	p.wantHealthy()
	apitest.Equal(t, "the interview's flag", p.Value("SELECT is_confidential FROM interviews WHERE id = $1", firstRound), "true")
}

func TestErasureReachesAllThatARoundHoldsOfAPerson(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	me := r.As(seeker)
	question := r.As(harborAdmin).Write(apitest.Create("ScreeningQuestion", `jobId: %q, text: "Why?"`, harborJob))
	r.As(harborAdmin).Write(apitest.Create("JobInvitation", `jobId: %q, candidateId: %q, message: "Quagga"`, harborJob, profileIDOf(r.Server, seeker)))
	me.Write(apitest.Create("Application", `jobId: %q, answers: [{questionId: %q, text: "Quagga"}]`, harborJob, question))
	application := r.Value("SELECT id FROM applications WHERE employer_id = $1 AND created_by_id = $2", quillstone, userOf(r.Server, seeker))
	noting := apitest.Create("Note", `applicationId: %q, text: "Quagga"`, application)
	r.admin.Write(noting)
	scorecard := r.admin.Write(apitest.Create("Scorecard", `interviewId: %q, rating: 2, feedback: "Quagga"`, r.admin.Write(r.booking(application, time.Hour, quillAdmin))))
	sameSet(t, "before", []string{"screening_answers", "job_invitations", "notes", "scorecards"}, tablesThatMention(r.Server, "Quagga"))
	me.Do(`mutation { deleteAccount(password: "` + seed.Password + `") }`)
	apitest.Equal(t, "after", len(tablesThatMention(r.Server, "Quagga")), 0)
	r.admin.Want("FORBIDDEN", noting)
	r.admin.Want("FORBIDDEN", apitest.Update("Scorecard", scorecard, `feedback: "Quagga"`))
}
