package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"hiregate/internal/testkit/apitest"
)

func TestASeatLetsAViewerHireForThatJobAlone(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		r := newRound(s)
		seat := r.seat(r.job, quillViewer, "RECRUITER")
		application, profile := add(r.viewer, r.job, "Rene", `email: "rene@mail.example"`)
		r.viewer.Do(apitest.Update("Candidate", profile, `city: "Leeds"`))
		r.viewer.Do(apitest.Update("Job", r.job, `title: "Head zebra keeper"`))
		r.viewer.MoveThrough("Application", application, "SCREENING", "INTERVIEW", "OFFER")
		r.viewer.Write(r.booking(application, time.Hour, quillViewer))
		offer := r.viewer.Write(apitest.Create("Offer", "applicationId: %q, %s", application, pay))
		apitest.Equal(t, "the offers", pageThrough(t, r.viewer, "offers", "", 10, false), []string{offer})
		r.viewer.Want("FORBIDDEN", apitest.Move("Application", interviewedSeeker, "OFFER"))
		r.viewer.Want("FORBIDDEN", apitest.Update("Job", quillJob, "headcount: 9"))
		r.viewer.Want("FORBIDDEN", r.seating(r.job, quillRecruiter, "HIRING_MANAGER"))

		r.admin.Do(apitest.Delete("JobMember", seat))
		r.viewer.Want("FORBIDDEN", apitest.Move("Application", application, "REJECTED"))
	})
}

func TestASeatIsForAnActiveColleagueAndEndsWithTheirMembership(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	r.admin.Want("NOT_FOUND", r.seating(r.job, harborAdmin, "RECRUITER"))
	r.recruiter.Want("FORBIDDEN", r.seating(r.job, quillRecruiter, "INTERVIEWER"))
	r.seat(r.job, quillViewer, "HIRING_MANAGER")
	wantNotified(t, r.Server, quillViewer+" JOB_TEAM_JOINED")
	r.admin.Want("CONFLICT DUPLICATE", r.seating(r.job, quillViewer, "RECRUITER"))
	application, _ := add(r.admin, r.job, "Rene", "")
	wantNotified(t, r.Server, quillRecruiter+" APPLICATION_RECEIVED", quillViewer+" APPLICATION_RECEIVED")
	masked := r.viewer.Row("application", interviewedSeeker, "access { maskedFields }").Get("access.maskedFields").Each("")
	sameSet(t, "what is closed on another job", []string{"resume", "offers"}, except(masked, "createdBy", "updatedBy"))

	membership := seatOf(r.Server, quillstone, quillViewer)
	r.viewer.Do(`{ applications { totalCount } }`)
	r.admin.Do(apitest.Update("EmployerMember", membership, "isActive: false"))
	r.viewer.Want("FORBIDDEN", `{ applications { totalCount } }`)
	r.viewer.Want("FORBIDDEN", apitest.Move("Application", application, "SCREENING"))
	r.admin.Want("BAD_USER_INPUT input.userId", r.seating(quillJob, quillViewer, "RECRUITER"))
	r.admin.Do(apitest.Delete("EmployerMember", membership))
	wantListed(t, r.admin, "job", r.job, "members")
}

func except(names []string, unwanted ...string) (left []string) {
	for _, name := range names {
		if !slices.Contains(unwanted, name) {
			left = append(left, name)
		}
	}
	return left
}

func TestAnInterviewerReadsTheResumeOfThoseWhomTheyInterview(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	with := func(name string) string {
		application, _ := add(r.admin, r.job, name, fmt.Sprintf("resumeId: %q", r.admin.Upload(name+".txt", name)))
		return application
	}
	met, other := with("met"), with("other")
	r.seat(r.job, quillViewer, "INTERVIEWER")
	interview := r.admin.Write(r.booking(met, time.Hour, quillViewer))
	link := r.viewer.Row("application", met, "resume { url }").Get("resume.url")
	apitest.Equal(t, "the résumé", r.Fetch(link).Body, "met")
	wantRow(t, r.viewer, "application", other, "resume { id }", "null")
	r.admin.MoveThrough("Interview", interview, "CANCELLED")
	wantRow(t, r.viewer, "application", met, "resume { id }", "null")
}

func TestNotesAreForColleaguesAndPrivateOnesForHirers(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		r := newRound(s)
		s.Exec("DELETE FROM notifications")
		noting := func(private bool, mention string) string {
			return apitest.Create("Note", `applicationId: %q, text: "Keen", isPrivate: %t, mentionIds: [%q]`, interviewedSeeker, private, userOf(s, mention))
		}
		open, private := r.recruiter.Write(noting(false, quillViewer)), r.recruiter.Write(noting(true, quillAdmin))
		wantNotified(t, s, quillViewer+" NOTE_MENTION", quillAdmin+" NOTE_MENTION")
		r.recruiter.Want("BAD_USER_INPUT input.mentionIds", noting(true, quillViewer))
		wantListed(t, r.admin, "application", interviewedSeeker, "notes", open, private)
		wantListed(t, r.viewer, "application", interviewedSeeker, "notes", open)
		r.admin.Want("FORBIDDEN", apitest.Update("Note", open, `text: "Not mine"`))

		// The applicant sees none, even as an admin there, and a mention tells neither side anything.
		s.As(platformAdmin).Write(apitest.Create("EmployerMember", "employerId: %q, userId: %q, accessLevel: ADMIN", quillstone, userOf(s, hiddenSeeker)))
		s.Exec("DELETE FROM notifications")
		r.recruiter.Write(noting(false, hiddenSeeker))
		wantNotified(t, s)
		wantListed(t, s.As(hiddenSeeker), "application", interviewedSeeker, "notes")
		trail := `{ auditEvents(filter: {subjectType: "Note"}) { totalCount } }`
		apitest.Equal(t, "the trail of notes", []int{r.admin.Do(trail).Get("auditEvents.totalCount").Int(), s.As(hiddenSeeker).Do(trail).Get("auditEvents.totalCount").Int()}, []int{3, 0})
	})
}

func TestAnInterviewerReadsOtherScorecardsOnlyAfterTheirOwn(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		r := newRound(s)
		r.admin.Do(apitest.Update("Job", quillJob, `scorecardCriteria: ["Depth", "Clarity"]`))
		interview := r.admin.Write(r.booking(interviewedSeeker, time.Hour, quillAdmin, quillViewer))
		scoring := func(criterion string) string {
			return apitest.Create("Scorecard", `interviewId: %q, rating: 4, feedback: "Good", ratings: [{criterion: %q, rating: 5}]`, interview, criterion)
		}
		r.viewer.Want("BAD_USER_INPUT input.ratings.0.criterion", scoring("Height"))
		first := r.viewer.Write(scoring(" depth"))
		wantRow(t, r.viewer, "scorecard", first, "ratings { nodes { criterion rating } }", `{"nodes":[{"criterion":"Depth","rating":5}]}`)
		r.viewer.Want("CONFLICT DUPLICATE", scoring("Depth"))
		r.recruiter.Want("FORBIDDEN", scoring("Depth"))

		wantListed(t, r.recruiter, "interview", interview, "scorecards", first)
		wantListed(t, r.admin, "interview", interview, "scorecards")
		apitest.Equal(t, "the ratings before one's own", len(pageThrough(t, r.admin, "criterionRatings", "", 10, false)), 0)
		second := r.admin.Write(scoring("Clarity"))
		wantListed(t, r.admin, "interview", interview, "scorecards", first, second)
		r.admin.Want("FORBIDDEN", apitest.Update("Scorecard", first, "rating: 1"))
		r.viewer.Do(apitest.Update("Scorecard", first, "rating: 3"))
		wantRow(t, r.admin, "interview", interview, "rating", "null")
	})
}

func TestBookingSomeoneWhoIsBusyWarnsWithoutNamingTheOtherJob(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	r.Exec("DELETE FROM interviews")
	r.setConfidential(r.job, true)
	secret, _ := add(r.admin, r.job, "Rene", "")
	r.admin.Want("BAD_USER_INPUT input.interviewerIds", r.booking(secret, 24*time.Hour, quillRecruiter))
	r.admin.Write(r.booking(secret, 24*time.Hour, quillAdmin))
	warnings := func(in time.Duration) []string {
		mutation := strings.Replace(r.booking(interviewedSeeker, in, quillAdmin, quillViewer), "{ id }", "{ id warnings }", 1)
		booked := r.recruiter.Do(mutation).Get("row")
		wantRow(t, r.recruiter, "interview", booked.Get("id").String(), "warnings", "[]")
		r.recruiter.MoveThrough("Interview", booked.Get("id").String(), "CANCELLED")
		return booked.Get("warnings").Each("")
	}
	name := r.Value("SELECT name FROM users WHERE email = $1", quillAdmin)
	apitest.Equal(t, "during the other", warnings(24*time.Hour+30*time.Minute), []string{name + " is busy at that time."})
	apitest.Equal(t, "after it", len(warnings(25*time.Hour+time.Minute)), 0)
}
