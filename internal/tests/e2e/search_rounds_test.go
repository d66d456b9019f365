package e2e

import (
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

func TestWhatLiesUnderAJobIsFoundByItsTitleUnlessTheJobIsHidden(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		const admin, outsider = "admin@larkmoor.example", "talent1@larkmoor.example"
		const applications = "application_id IN (SELECT id FROM applications WHERE job_id = $1)"
		job := seed.ID("job", "larkmoor/3")
		s.Exec("UPDATE jobs SET title = 'Zymurgist' WHERE id = $1", job)
		for list, rows := range map[string]string{
			"jobMembers":         "job_members WHERE job_id = $1",
			"screeningQuestions": "screening_questions WHERE job_id = $1",
			"screeningAnswers":   "screening_answers WHERE " + applications,
			"notes":              "notes WHERE " + applications,
			"scorecards":         "scorecards WHERE interview_id IN (SELECT id FROM interviews WHERE " + applications + ")",
		} {
			wantFound(t, s, platformAdmin, list, "zymurgist", "SELECT id FROM "+rows, job)
			wantFound(t, s, outsider, list, "zymurgist", "")
		}
		wantFound(t, s, admin, "notes", "zymurgist", "SELECT id FROM notes WHERE "+applications, job)
	})
}
