package seed

import (
	"strconv"
	"strings"
	"time"

	"github.com/lib/pq"
)

var reports = table{"reports", `id, subject, target_type, target_id, reason, description, reporter_id,
	status, resolution, handled_by_id` + stamped, func(w *world, out *sink) {
	seeker := func(number int) *user { return w.candidates[number-1].user }
	var redkiteApplicant *user
	for _, a := range w.demo {
		if a.job.employer.key == "redkite" {
			redkiteApplicant = a.candidate.user
		}
	}
	for i, r := range []struct {
		reporter                                                  *user
		kind, key, reason, status, subject, description, decision string
	}{
		{seeker(1), "job", "fernwick/1", "FAKE_INFO", "NEW", "Pay differs from the advertisement", "The company's own site lists a lower range for this job.", ""},
		{w.employers[0].hirer(), "candidate", "candidate09", "FAKE_INFO", "INVESTIGATING", "Work history does not add up", "The profile claims more years than the listed roles allow.", ""},
		{redkiteApplicant, "employer", "redkite", "OTHER", "RESOLVED", "Asked to pay for training", "I was told to pay a fee before an interview.", "The employer is suspended."},
		{seeker(7), "job", "saltmere/2", "DISCRIMINATION", "NEW", "Asked about my age", "The person who answered the phone wanted my date of birth.", ""},
		{w.employers[1].admin(), "candidate", "candidate13", "SPAM", "DISMISSED", "Applies to everything", "Several applications within a few weeks.", "Applying to several jobs is within the rules."},
		{seeker(12), "employer", "stonebrae", "HARASSMENT", "NEW", "Repeated calls in the evening", "I asked twice to be contacted by e-mail only.", ""},
	} {
		st := once(w.ago(time.Duration(i+1)*8*time.Minute), r.reporter)
		if r.status != "NEW" {
			st.updated, st.updater = st.created.Add(5*time.Minute), w.ops
		}
		out.row(st, ID("report", strconv.Itoa(i+1)), r.subject, strings.ToUpper(r.kind), ID(r.kind, r.key), r.reason, r.description, r.reporter,
			r.status, when(r.decision != "", r.decision), when(r.status != "NEW", w.ops))
	}
}}

var notifications = table{"notifications", "id, user_id, kind, text, subject_type, subject_id, job_id, read_at" + stamped, func(w *world, out *sink) {
	// The database finds the job of most subjects by itself.
	notifyUnder := func(jobID any, to *user, at time.Time, kind, text, subjectType, subjectID string) {
		if to != nil {
			out.row(once(at, nil), ID("notification", to.id+kind+subjectID), to, kind, text, subjectType, subjectID, jobID,
				when(at.Before(w.ago(10*day)), at.Add(3*time.Hour)))
		}
	}
	notify := func(to *user, at time.Time, kind, text, subjectType, subjectID string) {
		notifyUnder(nil, to, at, kind, text, subjectType, subjectID)
	}
	for _, e := range w.employers[:len(demoEmployers)] {
		for _, j := range e.jobs {
			if j.hasTeam {
				notify(e.teammate(), j.created.Add(time.Hour), "JOB_TEAM_JOINED", "You are on the hiring team for "+j.position.title+".", "Job", j.id)
			}
		}
		if j := e.inviting(); j != nil {
			notifyUnder(j.id, w.candidates[demoInvitee].user, w.ago(day), "INVITED_TO_APPLY",
				"You have been invited to apply for "+j.position.title+".", "JobInvitation", ID("jobInvitation", e.key))
		}
		for _, reviewer := range []*user{w.admin, w.ops} {
			if e.status == "PENDING" {
				notify(reviewer, e.created.Add(time.Hour), "EMPLOYER_SUBMITTED", "An employer is waiting for verification.", "Employer", e.id)
			}
			for _, j := range e.jobs {
				if j.status == "PENDING_REVIEW" {
					notify(reviewer, j.stamp(w).updated, "JOB_SUBMITTED", "A job is waiting for review.", "Job", j.id)
				}
			}
		}
	}
	for _, c := range w.candidates[:demoCandidates] {
		if c.credential == "VERIFIED" {
			notify(c.user, c.created.Add(time.Hour), "CREDENTIAL_REVIEWED", "Your credential has been verified.", "CandidateCredential", ID("credential", c.key))
		}
	}
	notify(w.candidates[0].user, w.ago(time.Minute), "CREDENTIAL_EXPIRING", "One of your credentials expires within 90 days.", "CandidateCredential", ID("credential", w.candidates[0].key))
	for _, a := range w.demo {
		seeker, offer := a.candidate.user, ID("offer", a.key())
		for _, m := range a.job.employer.members {
			if m.level != "VIEWER" && a.stage == applied && a.applied.After(w.ago(21*day)) {
				notify(m.user, a.applied, "APPLICATION_RECEIVED", "There is a new application for "+a.job.position.title+".", "Application", a.id())
			}
			if m.level == "ADMIN" && a.offer == "PENDING_APPROVAL" {
				notify(m.user, a.offerDrafted(), "OFFER_APPROVAL_REQUESTED", "An offer is waiting for your approval.", "Offer", offer)
			}
		}
		if a.noted() {
			notifyUnder(a.job.id, a.job.employer.teammate(), a.history(int(screening)).at, "NOTE_MENTION",
				"You have been mentioned in a note on an application for "+a.job.position.title+".", "Note", ID("note", a.key()))
		}
		if a.stage != applied {
			notify(seeker, a.lastMove().at, "APPLICATION_STAGE_CHANGED", "Your application for "+a.job.position.title+" has moved to another stage.", "Application", a.id())
		}
		for round := range int(a.rounds) {
			notify(seeker, a.booked(), "INTERVIEW_SCHEDULED", "An interview has been scheduled.", "Interview", a.interviewID(round+1))
		}
		if at, sent := a.offerSent(); sent {
			notify(seeker, at, "OFFER_RECEIVED", "You have received an offer.", "Offer", offer)
		}
	}
}}

// The mark of the one reminder among the notifications, or a server would send it again when it starts.
var reminders = table{"reminders", "subject_id, lapses_at", func(w *world, out *sink) {
	out.put(ID("credential", w.candidates[0].key), w.now.Add(30*day))
}}

// The trail covers the reviews of the demo's jobs and the latest move of each of
// its applications.
var auditEvents = table{"audit_events", `id, employer_id, actor_id, applicant_id, action, subject_type, subject_id, changed_fields,
	"from", "to", trace_id` + stamped, func(w *world, out *sink) {
	moved := func(e *employer, by, applicant *user, at time.Time, subjectType, subjectID, field, from, to string) {
		id := ID("auditEvent", subjectID)
		out.row(once(at, by), id, e.id, by, applicant, "MOVE", subjectType, subjectID, pq.Array([]string{field}), from, to, strings.ReplaceAll(id, "-", ""))
	}
	for _, e := range w.employers[:len(demoEmployers)] {
		for _, j := range e.jobs {
			if j.wasPublished() {
				moved(e, w.ops, nil, j.published(), "Job", j.id, "status", "PENDING_REVIEW", "PUBLISHED")
			}
		}
	}
	for _, a := range w.demo {
		if last := a.lastMove(); a.moves() > 0 {
			moved(a.job.employer, last.by, a.candidate.user, last.at, "Application", a.id(), "stage", a.history(a.moves()-1).to.String(), last.to.String())
		}
	}
}}
