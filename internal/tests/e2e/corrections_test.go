package e2e

import (
	"fmt"
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

func revising(offer, input string) string {
	return fmt.Sprintf(`mutation { row: reviseOffer(id: %q, input: {%s}) { id } }`, offer, input)
}

func TestARevisionReplacesASentOfferAndIsAnnouncedAsOne(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	me := r.As(hiddenSeeker)
	r.admin.MoveThrough("Application", interviewedSeeker, "OFFER")
	first := r.sendOffer(interviewedSeeker, pay+`, startDate: "2031-03-01"`)
	r.Exec("DELETE FROM notifications")

	revision := r.recruiter.Write(revising(first, `salary: "95000"`))
	r.recruiter.Want("CONFLICT DUPLICATE", revising(first, ""))
	r.recruiter.Want("BAD_USER_INPUT input.replacesId", revising(revision, ""))
	r.recruiter.Want("CONFLICT INVALID_MOVE", apitest.Move("Offer", revision, "SENT"))
	r.recruiter.MoveThrough("Offer", revision, "PENDING_APPROVAL")
	wantListed(t, me, "application", interviewedSeeker, "offers", first)
	wantRow(t, me, "offer", first, "status", "SENT")

	r.admin.MoveThrough("Offer", revision, "APPROVED", "SENT")
	wantRow(t, me, "offer", revision, "replaces { status salary }", `{"salary":"90000","status":"REPLACED"}`)
	wantRow(t, me, "offer", revision, "startDate", "2031-03-01")
	title := r.Value("SELECT title FROM jobs WHERE id = $1", quillJob)
	apitest.Equal(t, "what the seeker is told", me.Do(`{ notifications { nodes { text } } }`).Get("notifications.nodes").Each("text"),
		[]string{"You have received a revised offer for " + title + "."})
	me.Want("CONFLICT INVALID_MOVE", apitest.Move("Offer", first, "ACCEPTED"))

	// Accepting what was sent ends a further revision.
	next := r.recruiter.Write(revising(revision, `salary: "99000"`))
	me.MoveThrough("Offer", revision, "ACCEPTED")
	wantRow(t, r.admin, "offer", next, "status", "WITHDRAWN")
}

func TestNobodyApprovesAnOfferToThemselves(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	r.As(platformAdmin).Write(apitest.Create("EmployerMember", "employerId: %q, userId: %q, accessLevel: ADMIN", quillstone, userOf(r.Server, hiddenSeeker)))
	insider := r.As(hiddenSeeker)
	key := insider.Do(`mutation ($at: ID!) { createApiKey(input: {employerId: $at, name: "K", accessLevel: ADMIN}) { token } }`, apitest.Vars{"at": quillstone})
	added, _ := add(r.admin, r.job, "By Address", `email: "`+hiddenSeeker+`"`)
	r.admin.MoveThrough("Application", added, "SCREENING", "INTERVIEW")
	for _, application := range []string{interviewedSeeker, added} {
		r.admin.MoveThrough("Application", application, "OFFER")
		offer := r.recruiter.Write(apitest.Create("Offer", "applicationId: %q", application))
		r.recruiter.MoveThrough("Offer", offer, "PENDING_APPROVAL")
		insider.Want("FORBIDDEN", apitest.Move("Offer", offer, "APPROVED"))
		r.WithToken(key.Get("createApiKey.token").String()).Want("FORBIDDEN", apitest.Move("Offer", offer, "APPROVED"))
		r.admin.MoveThrough("Offer", offer, "APPROVED")
	}
}

func TestAnEmployerCanKeepOfferedPayToAdminsAndTheTeam(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	r.admin.MoveThrough("Application", interviewedSeeker, "OFFER")
	offer := r.sendOffer(interviewedSeeker, `salary: "777777", currency: "EUR", salaryPeriod: YEARLY`)
	wantRow(t, r.recruiter, "offer", offer, "salary", "777777")
	r.recruiter.Want("FORBIDDEN", apitest.Update("Employer", quillstone, "restrictsOfferPay: true"))
	r.admin.Do(apitest.Update("Employer", quillstone, "restrictsOfferPay: true"))
	wellPaid := `filter: {salaryAtLeast: "777777"}`
	wantRow(t, r.recruiter, "offer", offer, "yearlySalary", "null")
	apitest.Equal(t, "found by pay", len(pageThrough(t, r.recruiter, "offers", wellPaid, 10, false)), 0)
	wantRow(t, r.As(hiddenSeeker), "offer", offer, "salary", "777777")
	revision := r.recruiter.Write(revising(offer, `startDate: "2031-03-01"`))
	r.seat(quillJob, quillRecruiter, "RECRUITER")
	sameSet(t, "found by pay from the team", []string{offer, revision}, pageThrough(t, r.recruiter, "offers", wellPaid, 10, false))
}

func TestAHireCanBeMovedAndUndone(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	r.admin.MoveThrough("Application", interviewedSeeker, "OFFER")
	offer := r.sendOffer(interviewedSeeker, pay)
	r.recruiter.Want("FORBIDDEN", apitest.Update("Offer", offer, `startDate: "2031-04-01"`))
	r.As(hiddenSeeker).MoveThrough("Offer", offer, "ACCEPTED")
	r.Exec("DELETE FROM notifications")
	r.recruiter.Do(apitest.Update("Offer", offer, `startDate: "2031-04-01"`))
	wantNotified(t, r.Server, hiddenSeeker+" OFFER_STATUS_CHANGED")
	r.recruiter.Want("FORBIDDEN", apitest.Update("Offer", offer, `salary: "1"`))

	r.recruiter.MoveThrough("Application", interviewedSeeker, "OFFER")
	wantRow(t, r.admin, "offer", offer, "status", "WITHDRAWN")
	again := r.sendOffer(interviewedSeeker, pay)
	r.recruiter.MoveThrough("Application", interviewedSeeker, "HIRED", "OFFER", "REJECTED")
	wantRow(t, r.admin, "offer", again, "status", "WITHDRAWN")
}

func TestSomeoneWhoWithdrewCanApplyAgain(t *testing.T) {
	t.Parallel()
	s := quietDemo(t)
	me, applying := s.As(hiddenSeeker), apitest.Create("Application", "jobId: %q", quillJob)
	me.Want("CONFLICT DUPLICATE", applying)
	me.MoveThrough("Application", interviewedSeeker, "WITHDRAWN")
	apitest.Equal(t, "applying at once", atOnce(3, func(int) *apitest.Reply { return me.Try(applying) }), map[string]int{"OK": 1, "CONFLICT DUPLICATE": 2})
	wantRow(t, me, "application", interviewedSeeker, "stage", "WITHDRAWN")
}

func TestClosingAJobCanRejectThoseWhoRemainAndItCanBeReopened(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	open := func(job string) string {
		return r.Value(`SELECT count(*) || ' ' || count(i.id) FROM applications a LEFT JOIN interviews i ON i.application_id = a.id AND i.status = 'SCHEDULED'
			WHERE job_id = $1 AND (stage NOT IN ('HIRED', 'REJECTED', 'WITHDRAWN') OR i.id IS NOT NULL)`, job)
	}
	closing := func(job string, reject bool) string {
		return fmt.Sprintf(`mutation { closeJob(id: %q, rejectRemaining: %t, message: "We have filled it.") { id } }`, job, reject)
	}
	other := seed.ID("job", "quillstone/2")
	before := open(other)
	r.As(platformOps).Want("FORBIDDEN", closing(quillJob, true))
	r.recruiter.Do(closing(other, false))
	r.recruiter.Do(closing(quillJob, true))
	apitest.Equal(t, "what stays open", []string{open(quillJob), open(other)}, []string{"0 0", before})
	wantRow(t, r.As(hiddenSeeker), "application", interviewedSeeker, "rejectionMessage", "We have filled it.")

	r.recruiter.MoveThrough("Job", quillJob, "PUBLISHED")
	wantRow(t, r.Guest(), "job", quillJob, "status", "PUBLISHED")
	r.As(platformOps).MoveThrough("Job", quillJob, "CLOSED")
	r.recruiter.Want("CONFLICT INVALID_MOVE", apitest.Move("Job", quillJob, "PUBLISHED"))
}
