package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

func TestApplyingTakesAnOpenJobAndKeepsTheResumeOfThatDay(t *testing.T) {
	t.Parallel()
	s := quietDemo(t)
	applicant, profile := s.As(seeker), seed.ID("candidate", "candidate01")
	giveResume := func() string {
		id := seed.ID("file", time.Now().String())
		s.Exec("INSERT INTO files (id, name, size, content_type, created_at) VALUES ($1, 'cv.pdf', 1, 'application/pdf', now())", id)
		s.Exec("UPDATE candidates SET resume_id = $1 WHERE id = $2", id, profile)
		return id
	}
	resume := giveResume()
	application := applicant.Write(apitest.Create("Application", "jobId: %q", harborJob))
	giveResume()
	wantRow(t, s.As(harborAdmin), "application", application, "resume { id }", `{"id":"`+resume+`"}`)
	wantNotified(t, s, harborAdmin+" APPLICATION_RECEIVED", "talent1@harborline.example APPLICATION_RECEIVED")
	without := applicant.Write(apitest.Create("Application", "jobId: %q, resumeId: null", seed.ID("job", "ironvale/1")))
	wantRow(t, applicant, "application", without, "resume { id }", "null")

	expired := seed.ID("job", "harborline/2")
	s.Exec("UPDATE jobs SET expires_at = now() WHERE id = $1", expired)
	applicant.Want("FORBIDDEN", apitest.Create("Application", "jobId: %q", expired))
	applicant.Want("NOT_FOUND", apitest.Create("Application", "jobId: %q", seed.ID("job", "harborline/4")))
	applicant.Want("FORBIDDEN", apitest.Create("Application", "jobId: %q, rating: 5", seed.ID("job", "harborline/3")))
}

func TestAStageMoveIsRecordedAndAnnounced(t *testing.T) {
	t.Parallel()
	s := quietDemo(t)
	recruiter := s.As(quillRecruiter)
	recruiter.MoveThrough("Application", interviewedSeeker, "OFFER")
	row := recruiter.Row("application", interviewedSeeker, "updatedAt lastActivityAt stageChanges(last: 1) { nodes { from to createdBy { email } } }")
	apitest.Equal(t, "lastActivityAt", row.Get("lastActivityAt").String(), row.Get("updatedAt").String())
	apitest.Equal(t, "the history", row.Get("stageChanges.nodes.0").String(), `{"createdBy":{"email":"`+quillRecruiter+`"},"from":"INTERVIEW","to":"OFFER"}`)
	wantNotified(t, s, hiddenSeeker+" APPLICATION_STAGE_CHANGED")
}

func TestAnInterviewsWriteRepeatsNoLookup(t *testing.T) {
	t.Parallel()
	s := quietDemo(t)
	recruiter := s.As(quillRecruiter)
	s.Statements()
	recruiter.MoveThrough("Interview", firstRound, "CANCELLED")
	statements := s.Statements()
	lookups := slices.DeleteFunc(slices.Clone(statements), func(sql string) bool { return !strings.Contains(sql, "title") })
	if len(lookups) != 1 {
		t.Errorf("%d statements read the job's title, want 1:\n%s", len(lookups), strings.Join(statements, "\n"))
	}
}

func TestInterviewersAreActiveMembersAndHearOfChanges(t *testing.T) {
	t.Parallel()
	s := quietDemo(t)
	const partner = "talent1@brightwell.example"
	viewer, admin, viewerID := s.As(quillViewer), s.As(quillAdmin), userOf(s, quillViewer)
	// The consultant reads the users of two employers, and may still not mix them.
	s.As(consultant).Want("BAD_USER_INPUT input.interviewerIds", apitest.Create("Interview", "applicationId: %q, scheduledAt: %q, interviewerIds: [%q, %q]",
		offeredSeeker, fromNow(time.Hour), userOf(s, partner), userOf(s, "talent1@ironvale.example")))

	interview := admin.Write(apitest.Create("Interview", "applicationId: %q, scheduledAt: %q, interviewerIds: [%q]", interviewedSeeker, fromNow(time.Hour), viewerID))
	wantNotified(t, s, hiddenSeeker+" INTERVIEW_SCHEDULED", quillViewer+" INTERVIEW_SCHEDULED")
	viewer.Do(apitest.Update("Interview", interview, `rating: 4, feedback: "Good"`))
	viewer.Want("FORBIDDEN", apitest.Update("Interview", interview, "round: 9"))
	wantNotified(t, s)

	admin.Do(apitest.Update("Interview", interview, "interviewerIds: [%q]", userOf(s, quillRecruiter)))
	wantNotified(t, s, quillViewer+" INTERVIEW_CHANGED", quillRecruiter+" INTERVIEW_SCHEDULED")
	viewer.Want("FORBIDDEN", apitest.Update("Interview", interview, "rating: 1"))

	s.Exec("UPDATE employer_members SET is_active = false WHERE employer_id = $1 AND access_level <> 'ADMIN'", quillstone)
	admin.Want("BAD_USER_INPUT input.interviewerIds", apitest.Update("Interview", interview, "interviewerIds: [%q]", viewerID))
	admin.Do(apitest.Update("Interview", interview, "mode: PHONE"))
	admin.Do(apitest.Delete("Interview", interview))
	wantNotified(t, s, hiddenSeeker+" INTERVIEW_CHANGED", hiddenSeeker+" INTERVIEW_CHANGED")
}

func TestNoInterviewComesBackOnceItsApplicationHasEnded(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	recruiter, secondRound := s.As(quillRecruiter), seed.ID("interview", "quillstone/1/candidate02/2")
	recruiter.MoveThrough("Interview", firstRound, "NO_SHOW")
	recruiter.Do(apitest.Update("Interview", secondRound, "scheduledAt: %q", fromNow(-time.Hour)))
	s.As(hiddenSeeker).MoveThrough("Application", interviewedSeeker, "WITHDRAWN")

	recruiter.Want("CONFLICT INVALID_MOVE", apitest.Move("Interview", firstRound, "SCHEDULED"))
	recruiter.Want("BAD_USER_INPUT input.scheduledAt", apitest.Update("Interview", secondRound, "scheduledAt: %q", fromNow(time.Hour)))
	recruiter.Want("OK", apitest.Update("Interview", secondRound, `scheduledAt: %q, feedback: "Went well"`, fromNow(-2*time.Hour)))
}

func TestMarkingNotificationsTouchesOnlyTheViewersOwn(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	s.Exec("UPDATE notifications SET read_at = NULL")
	const unread = "SELECT id FROM notifications WHERE read_at IS NULL AND (user_id = $1) = $2 ORDER BY id"
	reader, id := s.As(quillAdmin), userOf(s, quillAdmin)
	own, others := s.Column(unread, id, true), s.Column(unread, id, false)
	const mark = "mutation($ids: [ID!]) { rows: markNotificationsRead(ids: $ids) { id readAt } }"

	reader.Want("NOT_FOUND", mark, apitest.Vars{"ids": []string{own[0], others[0]}})
	reader.Want("BAD_USER_INPUT ids.1", mark, apitest.Vars{"ids": []string{own[0], "nonsense"}})
	s.Guest().Want("UNAUTHENTICATED", mark)
	first := reader.Do(mark, apitest.Vars{"ids": own[:1]}).String()
	apitest.Equal(t, "marking it again", reader.Do(mark, apitest.Vars{"ids": own[:1]}).String(), first)
	apitest.Equal(t, "the rest", reader.Do(mark).Get("rows").Each("id"), own[1:])
	apitest.Equal(t, "nothing left", reader.Do(mark).Get("rows").String(), "[]")
	apitest.Equal(t, "other people's", s.Column(unread, id, false), others)
}
