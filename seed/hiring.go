package seed

import (
	"strconv"
	"time"
)

var (
	sourceMix        = []share[string]{{"DIRECT", 70}, {"REFERRAL", 14}, {"RECOMMENDATION", 9}, {"AGENCY", 5}, {"IMPORT", 2}}
	rejectionReasons = []string{"NOT_A_FIT", "INSUFFICIENT_EXPERIENCE", "SALARY_MISMATCH", "POSITION_FILLED"}
)

var applications = table{"applications", `id, job_id, candidate_id, employer_id, stage, source, applied_at, cover_letter,
	rating, rejection_reason, rejected_from, last_activity_at` + stamped, func(w *world, out *sink) {
	for _, a := range w.applications {
		id := a.id()
		d := diceFor(id)
		rating := 3 + d.IntN(3)
		if a.stage == rejected {
			rating -= 2
		}
		source := draw(d, sourceMix)
		if a.candidate.user == nil {
			source = "DIRECT"
		}
		st := stamp{a.applied, a.lastActivity(), a.history(0).by, a.lastMove().by}
		out.row(st, id, a.job.id, a.candidate.id, a.job.employer.id, a.stage.String(), source, a.applied, a.coverLetter(),
			when(a.reached > applied || a.stage == rejected, rating), when(a.stage == rejected, pick(d, rejectionReasons)),
			when(a.stage == rejected, a.reached.String()), st.updated)
	}
}}

func (a *application) coverLetter() string {
	return coverLetter(diceFor(a.key()+"letter"), a.job, a.candidate.trade)
}

var stageChanges = table{"stage_changes", `id, application_id, employer_id, "from", "to"` + stamped, func(w *world, out *sink) {
	for _, a := range w.applications {
		id := a.id()
		var from any
		for n := range a.moves() + 1 {
			e := a.history(n)
			out.row(once(e.at, e.by), ID("stageChange", id+strconv.Itoa(n)), id, a.job.employer.id, from, e.to.String())
			from = e.to.String()
		}
	}
}}

func (a *application) interviewID(round int) string {
	return ID("interview", a.key()+"/"+strconv.Itoa(round))
}

// workdaysAhead returns the midnights of the weekdays within the next two weeks.
func workdaysAhead(now time.Time) []time.Time {
	var days []time.Time
	for n := 1; n < 14; n++ {
		if date := now.Truncate(day).AddDate(0, 0, n); date.Weekday() != time.Saturday && date.Weekday() != time.Sunday {
			days = append(days, date)
		}
	}
	return days
}

// nextSlot is the first working hour that is over two hours away. Weekends count, and so
// does Sunday evening, or a demo loaded late in a week would have no interview in it.
func nextSlot(now time.Time) time.Time {
	at := now.UTC().Add(3 * time.Hour).Truncate(time.Hour)
	for at.Hour() < 9 || (at.Hour() > 15 && at.Weekday() != time.Sunday) {
		at = at.Add(time.Hour)
	}
	return at
}

var interviews = table{"interviews", `id, application_id, employer_id, round, scheduled_at, duration_minutes, mode, location_or_link,
	status, rating, feedback` + stamped, func(w *world, out *sink) {
	days := workdaysAhead(w.now)
	for _, a := range w.applications {
		for round := 1; round <= int(a.rounds); round++ {
			id, e := a.interviewID(round), a.job.employer
			d := diceFor(id)
			// Each round has its own stretch of the two weeks, so they come in order.
			date := pick(d, days[(round-1)*len(days)/int(a.rounds):round*len(days)/int(a.rounds)])
			at := date.Add(d.span(9*time.Hour, 17*time.Hour).Truncate(30 * time.Minute))
			if round == 1 && a.soon > 0 {
				at = nextSlot(w.now).Add(time.Duration(a.soon-1) * time.Hour)
			}
			mode, place := "VIDEO", "https://meet."+e.key+".example/"+id[:8]
			if round > 1 || d.chance(20) {
				mode, place = "ONSITE", e.city.name+" office, room "+strconv.Itoa(101+d.IntN(20))
			} else if d.chance(20) {
				mode, place = "PHONE", phone(d)
			}
			st, status, rating := once(a.booked(), e.hirer()), "SCHEDULED", 3+d.IntN(3)
			feedback := "From the screening call: " + feedbackByRating[rating]
			if a.stage != interviewing {
				at = a.booked().Add(a.pace / 2).Truncate(30 * time.Minute)
				st.updated, status, feedback = at.Add(2*time.Hour), "COMPLETED", feedbackByRating[rating]
			}
			out.row(st, id, a.id(), e.id, round, at, pick(d, []int{30, 45, 60, 60}), mode, place,
				status, when(round == 1, rating), when(round == 1, feedback))
		}
	}
}}

// The recruiter takes a first round. The admin takes a second, with the last
// member to have joined, who is usually a viewer.
var interviewers = table{"interview_interviewers", "interview_id, user_id", func(w *world, out *sink) {
	for _, a := range w.applications {
		e := a.job.employer
		if a.rounds > 0 {
			out.put(a.interviewID(1), e.hirer())
		}
		if a.rounds > 1 {
			out.put(a.interviewID(2), e.admin())
			out.put(a.interviewID(2), e.members[len(e.members)-1].user)
		}
	}
}}

var offers = table{"offers", `id, application_id, employer_id, candidate_id, salary, currency, salary_period, start_date, expires_at,
	status, approved_by_id, sent_at, notes` + stamped, func(w *world, out *sink) {
	for _, a := range w.applications {
		if a.offer == "" {
			continue
		}
		id, e := ID("offer", a.key()), a.job.employer
		d := diceFor(id)
		sentAt, sent := a.offerSent()
		st, expires := once(a.offerDrafted(), e.hirer()), w.now.Add(d.span(14*day, 28*day))
		switch a.offer {
		case "APPROVED":
			st.updated, st.updater = st.created.Add(3*time.Hour), e.admin()
		case "SENT":
			st.updated = sentAt
		case "DECLINED":
			st.updated, st.updater, expires = sentAt.Add(12*time.Hour), a.candidate.user, sentAt.Add(14*day)
		case "ACCEPTED":
			st.updated, st.updater, expires = a.lastMove().at, a.candidate.user, sentAt.Add(14*day)
		}
		salary, period := e.city.pay(a.job.trade, a.job.position, 96+d.IntN(12))
		out.row(st, id, a.id(), e.id, a.candidate.id, salary, e.city.currency, period, expires.Add(21*day).Format(time.DateOnly), expires,
			a.offer, when(sent || a.offer == "APPROVED", e.admin()), when(sent, sentAt), pick(d, offerNotes))
	}
}}

var inquiries = table{"inquiries", "id, job_id, employer_id, full_name, email, phone, cover_letter, status, application_id" + stamped, func(w *world, out *sink) {
	for i, in := range w.inquiries {
		key, e := strconv.Itoa(i+1), in.job.employer
		id := ID("inquiry", key)
		if a := in.application; a != nil {
			c := a.candidate
			out.row(stamp{a.applied.Add(-time.Minute), a.applied, nil, e.hirer()},
				id, in.job.id, e.id, c.name, c.email, phone(diceFor(c.id)), a.coverLetter(), in.status, a.id())
			continue
		}
		d := diceFor(id)
		st, letter := once(w.ago(d.span(day, 9*day)), nil), coverLetter(d, in.job, in.job.trade)
		if in.status != "NEW" {
			st.updated, st.updater = st.created.Add(5*time.Hour), e.hirer()
		}
		if in.status == "SPAM" {
			letter = "We can fill all of your openings within a week. Reply for our price list."
		}
		out.row(st, id, in.job.id, e.id, personName(2*staffNames+i), "guest"+key+"@mail.example", phone(d), letter, in.status, nil)
	}
}}
