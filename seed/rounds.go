package seed

import (
	"slices"
	"strconv"
	"time"

	"github.com/lib/pq"
)

// roundsEmployer is the demo's employer at which a hiring team is shown at work. The personas' own counts leave it alone.
const roundsEmployer = "larkmoor"

// addedCandidate is the key of the one whom that employer has added itself, and confidentialJob that of the job which it hides.
const addedCandidate, confidentialJob = "candidate74", roundsEmployer + "/3"

func (e *employer) isDemo() bool {
	return slices.ContainsFunc(demoEmployers, func(d demoEmployer) bool { return d.key == e.key })
}

// hidden chooses the confidential jobs: one of the demo's, and in a large set the largest employer's second and a hundredth
// of the others. No employer's first job is among them.
func (j *job) hidden() bool {
	if j.employer.isDemo() {
		return j.key == confidentialJob
	}
	return j.wasPublished() && j != j.employer.jobs[0] && (j.key == Scale{}.Employer(1)+"/2" || diceFor(j.key+"hidden").chance(1))
}

// worked chooses the jobs with a team, questions, notes and scorecards: one demo employer's, and a twentieth of a large set's.
func (j *job) worked() bool {
	return j.wasPublished() && (j.employer.key == roundsEmployer || !j.employer.isDemo() && (j == j.employer.jobs[0] || diceFor(j.key+"worked").chance(5)))
}

// teammate is the member who joined last, usually a viewer, who manages the confidential jobs and interviews for the others.
func (e *employer) teammate() *user { return e.members[len(e.members)-1].user }

var jobMembers = table{"job_members", "id, job_id, employer_id, user_id, role" + stamped, func(w *world, out *sink) {
	for _, j := range w.jobs {
		e, role := j.employer, "INTERVIEWER"
		if j.confidential {
			role = "HIRING_MANAGER"
		}
		if j.hasTeam {
			out.row(once(j.created.Add(time.Hour), e.admin()), ID("jobMember", j.key), j.id, e.id, e.teammate(), role)
		}
	}
}}

var screeningQuestions = []struct {
	text, kind string
	choices    []string
	answers    []string
}{
	{"May you work in this country?", "YES_NO", []string{}, []string{"Yes", "Yes", "Yes", "No"}},
	{"When could you start?", "CHOICE", []string{"At once", "Within a month", "Later"}, []string{"At once", "Within a month", "Later"}},
	{"What draws you to this job?", "TEXT", []string{}, []string{"The team has a good name.", "It is close to home.", "I want more responsibility."}},
}

// asks includes a job of the demo's to which a guest has sent an inquiry.
func (j *job) asks() bool { return j.hasTeam || j.key == "ironvale/1" }

func (j *job) questionID(n int) string { return ID("question", j.key+"/"+strconv.Itoa(n+1)) }

// No question is required, so that any client can apply to any job of the demo's.
var questions = table{"screening_questions", "id, job_id, employer_id, text, kind, choices, is_required, position" + stamped, func(w *world, out *sink) {
	for _, j := range w.jobs {
		for n := 0; n < len(screeningQuestions) && j.asks(); n++ {
			q := screeningQuestions[n]
			out.row(once(j.created, j.employer.hirer()), j.questionID(n), j.id, j.employer.id, q.text, q.kind, pq.Array(q.choices), false, n)
		}
	}
}}

const answerColumns = "employer_id, question_id, question_text, kind, choices, text" + stamped

func (j *job) answer(out *sink, masterID string, at time.Time, by *user) {
	for n := 0; n < len(screeningQuestions) && j.asks(); n++ {
		id, q := ID("answer", masterID+strconv.Itoa(n)), screeningQuestions[n]
		out.row(once(at.Add(time.Duration(n)*time.Millisecond), by), id, masterID, j.employer.id, j.questionID(n), q.text, q.kind, pq.Array(q.choices), pick(diceFor(id), q.answers))
	}
}

var answers = table{"screening_answers", "id, application_id, " + answerColumns, func(w *world, out *sink) {
	for _, a := range w.applications {
		if a.job.asks() && a.candidate.addedBy == nil {
			a.job.answer(out, a.id(), a.applied, a.candidate.user)
		}
	}
}}

var inquiryAnswers = table{"inquiry_answers", "id, inquiry_id, " + answerColumns, func(w *world, out *sink) {
	for i, in := range w.inquiries {
		in.job.answer(out, ID("inquiry", strconv.Itoa(i+1)), w.ago(day), nil)
	}
}}

func (a *application) noted() bool { return a.job.hasTeam && a.reached > applied }

var notes = table{"notes", "id, application_id, employer_id, text, is_private" + stamped, func(w *world, out *sink) {
	for _, a := range w.applications {
		if e := a.job.employer; a.noted() {
			at := a.history(int(screening)).at
			out.row(once(at, e.admin()), ID("note", a.key()), a.id(), e.id, "Spoke on the phone: clear, and keen on the team. Could you look at the résumé?", false)
			if a.reached >= interviewing {
				out.row(once(at.Add(time.Hour), e.admin()), ID("note", a.key()+"/pay"), a.id(), e.id, "Has another offer, and expects the top of our range.", true)
			}
		}
	}
}}

var mentions = table{"note_mentions", "note_id, user_id", func(w *world, out *sink) {
	for _, a := range w.applications {
		if e := a.job.employer; a.noted() {
			out.put(ID("note", a.key()), e.teammate())
		}
	}
}}

var criteria = []string{"Skills", "Communication", "Teamwork"}

// eachScorecard has the first interviewer of each round submit theirs, so that a second round's other interviewer is still awaited.
func (w *world) eachScorecard(visit func(a *application, interviewID, id string, author *user)) {
	for _, a := range w.applications {
		for round := 1; round <= int(a.rounds) && a.job.hasTeam; round++ {
			author := a.job.employer.hirer()
			if round > 1 {
				author = a.job.employer.admin()
			}
			visit(a, a.interviewID(round), ID("scorecard", a.key()+"/"+strconv.Itoa(round)), author)
		}
	}
}

var scorecards = table{"scorecards", "id, interview_id, employer_id, author_id, rating, feedback" + stamped, func(w *world, out *sink) {
	w.eachScorecard(func(a *application, interviewID, id string, author *user) {
		rating := 3 + diceFor(id).IntN(3)
		out.row(once(a.booked(), author), id, interviewID, a.job.employer.id, author, rating, feedbackByRating[rating])
	})
}}

var scoredBy = table{"interview_scored_by", "interview_id, user_id", func(w *world, out *sink) {
	w.eachScorecard(func(_ *application, interviewID, _ string, author *user) { out.put(interviewID, author) })
}}

var criterionRatings = table{"criterion_ratings", "id, scorecard_id, employer_id, criterion, rating" + stamped, func(w *world, out *sink) {
	w.eachScorecard(func(a *application, _, id string, author *user) {
		for n, criterion := range criteria {
			at := a.booked().Add(time.Duration(n) * time.Millisecond)
			out.row(once(at, author), ID("criterionRating", id+criterion), id, a.job.employer.id, criterion, 2+diceFor(id+criterion).IntN(4))
		}
	})
}}

// demoInvitee is the index of the candidate whom the demo's employer invites.
const demoInvitee = 3

// inviting is the first open job with a team, if there is one. It invites a seeker from the pool.
func (e *employer) inviting() *job {
	if i := slices.IndexFunc(e.jobs, func(j *job) bool { return j.hasTeam && j.status == "PUBLISHED" }); i >= 0 {
		return e.jobs[i]
	}
	return nil
}

var jobInvitations = table{"job_invitations", "id, job_id, employer_id, candidate_id, message" + stamped, func(w *world, out *sink) {
	for _, e := range w.employers {
		j := e.inviting()
		if j == nil {
			continue
		}
		invitee := w.candidates[demoInvitee]
		if e.key != roundsEmployer {
			pool := slices.DeleteFunc(slices.Clone(w.candidates[demoCandidates:][:50]), func(c *candidate) bool { return c.visibility == "HIDDEN" })
			invitee = pick(diceFor(e.key+"invitee"), pool)
		}
		out.row(once(w.ago(day), e.hirer()), ID("jobInvitation", e.key), j.id, e.id, invitee.id, "Your profile caught our eye. We would like to hear from you.")
	}
}}
