package e2e

import (
	"time"

	"hiregate/authz"
	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

// roundCases adds the types of a hiring round. The rows' authors are Quillstone's recruiter and Harborline's admin, and no persona is on a team.
func roundCases(s *apitest.Server, applications, drafts [2]string) []writeCase {
	type two = [2]string
	authors := two{quillRecruiter, harborAdmin}
	made := func(typeName, input string, under two, more ...any) (rows two) {
		for i := range rows {
			rows[i] = s.As(authors[i]).Write(apitest.Create(typeName, input, append([]any{under[i]}, more...)...))
		}
		return rows
	}
	var colleagues, scored, unscored, seats two
	for i, employer := range []string{quillstone, harborline} {
		colleagues[i] = userOf(s, seatAt(s, employer, "colleague"+employer[:4], "VIEWER"))
		booking := apitest.Create("Interview", "applicationId: %q, scheduledAt: %q, interviewerIds: [%q]", applications[i], fromNow(time.Hour), userOf(s, authors[i]))
		scored[i], unscored[i] = s.As(authors[i]).Write(booking), s.As(authors[i]).Write(booking)
		seats[i] = s.As(platformAdmin).Write(apitest.Create("JobMember", "jobId: %q, userId: %q, role: RECRUITER", drafts[i], colleagues[i]))
	}
	s.Exec("UPDATE jobs SET scorecard_criteria = '{Depth,Clarity}'")
	var (
		open       = two{seed.ID("job", "quillstone/2"), seed.ID("job", "harborline/3")}
		notes      = made("Note", `applicationId: %q, text: "Keen"`, applications)
		questions  = made("ScreeningQuestion", `jobId: %q, text: "Why?"`, drafts)
		scorecards = made("Scorecard", "interviewId: %q, rating: 3", scored)
		ratings    = made("CriterionRating", `scorecardId: %q, criterion: "Depth", rating: 3`, scorecards)

		admins, hirers    = two{"root qAdmin", "root hAdmin"}, two{"root" + qHirers, "root hAdmin"}
		onlyHirers, owner = two{qHirers, "hAdmin"}, two{"qRecruiter", "hAdmin"}
	)
	const create, update, remove = authz.Create, authz.Update, authz.Delete
	return []writeCase{
		{"Job", update, "isConfidential: true", "", drafts, admins},
		{
			"JobMember", create, `userId: $, role: RECRUITER, jobId: "` + seed.ID("job", "quillstone/5") + `"`, "User",
			two{colleagues[0], userOf(s, quillViewer)},
			two{admins[0], admins[0]},
		},
		{"JobMember", update, "role: INTERVIEWER", "", seats, admins},
		{"JobMember", remove, "", "", seats, admins},
		{"JobInvitation", create, `jobId: $, candidateId: "` + seed.ID("candidate", "candidate01") + `"`, "Job", open, onlyHirers},
		{"Note", create, `applicationId: $, text: "New"`, "Application", applications, onlyHirers},
		{"Note", update, `text: "Changed"`, "", notes, owner},
		{"Note", remove, "", "", notes, hirers},
		{"Scorecard", create, "interviewId: $, rating: 3", "Interview", unscored, owner},
		{"Scorecard", update, "rating: 4", "", scorecards, owner},
		{"CriterionRating", create, `scorecardId: $, criterion: "Clarity", rating: 3`, "Scorecard", scorecards, owner},
		{"CriterionRating", update, "rating: 4", "", ratings, owner},
		{"CriterionRating", remove, "", "", ratings, owner},
		{"ScreeningQuestion", create, `jobId: $, text: "New"`, "Job", drafts, hirers},
		{"ScreeningQuestion", update, `text: "Changed"`, "", questions, hirers},
		{"ScreeningQuestion", remove, "", "", questions, hirers},
	}
}
