package isolation

import (
	"cmp"
	"slices"
	"strconv"
)

// jobOf follows the row's owners, and never a copy of the flag.
func jobOf(r *row) *row {
	switch r.kind {
	case "Job":
		return r
	case "Application", "Inquiry", "JobRevision", "JobMember", "JobInvitation", "ScreeningQuestion":
		return r.ref("job")
	case "Interview", "StageChange", "Offer", "Note", "ScreeningAnswer":
		return jobOf(r.ref("application"))
	case "InquiryAnswer":
		return jobOf(r.ref("inquiry"))
	case "Scorecard":
		return jobOf(r.ref("interview"))
	case "CriterionRating":
		return jobOf(r.ref("scorecard"))
	}
	return nil
}

// part is the viewer's role on the team of the row's job. A seat gives nothing to someone who is no longer staff.
func (o *oracle) part(r *row) string {
	for _, seat := range o.where("JobMember", "job", jobOf(r)) {
		if o.me(seat.ref("user")) && o.staff(employerOf(r)) {
			return seat.values["role"]
		}
	}
	return ""
}

// follows reports whether the viewer is staff for the row's job.
func (o *oracle) follows(r *row) bool {
	return o.admin(employerOf(r)) || o.part(r) != "" || o.staff(employerOf(r)) && !jobOf(r).is("isConfidential", "true")
}

func (o *oracle) teamHirer(r *row) bool {
	return o.part(r) == "HIRING_MANAGER" || o.part(r) == "RECRUITER"
}
func (o *oracle) hires(r *row) bool { return o.follows(r) && o.hirer(employerOf(r)) || o.teamHirer(r) }

func (o *oracle) listed(r *row, field string) bool { return slices.ContainsFunc(r.refs[field], o.me) }

// readsOfRound is reads for what a hiring round adds. The platform's staff read all of it, but for what is written about themselves.
func (o *oracle) readsOfRound(r *row) (reads, known bool) {
	switch r.kind {
	case "JobMember":
		return o.platform || o.follows(r), true
	case "ScreeningQuestion":
		return o.reads(r.ref("job")), true
	case "JobInvitation":
		return o.platform || o.hires(r) || o.mine(r.ref("candidate")) && o.reads(r.ref("job")), true
	case "ScreeningAnswer":
		return o.reads(r.ref("application")), true
	case "InquiryAnswer":
		return o.reads(r.ref("inquiry")), true
	case "Note":
		return !o.mine(r.ref("application").ref("candidate")) && (o.platform || o.hires(r) || o.follows(r) && r.is("isPrivate", "false")), true
	case "Scorecard":
		interview := r.ref("interview")
		awaited := o.listed(interview, "interviewers") && !o.listed(interview, "scoredBy")
		return !o.mine(interview.ref("application").ref("candidate")) && (o.platform || o.follows(r) && !awaited), true
	case "CriterionRating":
		return o.reads(r.ref("scorecard")), true
	}
	return false, false
}

func (o *oracle) interviews(application *row) bool {
	return o.part(application) == "INTERVIEWER" && slices.ContainsFunc(o.where("Interview", "application", application), func(i *row) bool {
		return o.listed(i, "interviewers") && !i.is("status", "CANCELLED")
	})
}

func (o *oracle) screened(application *row) bool {
	return application.is("stage", "SCREENING", "INTERVIEW", "OFFER", "HIRED") || application.is("stage", "REJECTED") && !application.is("rejectedFrom", "APPLIED")
}

// beneath adds a row under another, with that row's employer.
func (w *world) beneath(kind, field string, master *row) *row {
	return w.add(kind).to(field, master).to("employer", employerOf(master))
}

// addRounds spreads teams, flags, notes, scorecards and questions over the rows that chance has made.
func (w *world) addRounds() {
	for _, employer := range w.rows["Employer"] {
		// A full round's employer restricts pay, so there the others do not.
		employer.set("restrictsOfferPay", strconv.FormatBool(!w.hasFullRound && w.deal("true false") == "true"))
	}
	for _, job := range w.rows["Job"] {
		job.set("isConfidential", w.deal("true false false"))
		for _, member := range w.where("EmployerMember", "employer", job.ref("employer")) {
			if role := w.deal("HIRING_MANAGER RECRUITER INTERVIEWER none none none none"); role != "none" {
				w.beneath("JobMember", "job", job).to("user", member.ref("user")).set("role", role)
			}
		}
	}
	for _, application := range w.rows["Application"] {
		application.set("rejectedFrom", w.deal("APPLIED SCREENING INTERVIEW OFFER"))
	}
	for _, notification := range w.rows["Notification"] {
		notification.to("job", w.sometimes(w.any("Job")))
	}
	for _, interview := range w.rows["Interview"] {
		interview.set("status", w.deal("SCHEDULED COMPLETED CANCELLED"))
	}
	if w.hasFullRound {
		w.addFullRound()
	}
	w.rows["Interview"][0].to("interviewers", w.any("User"))
	for _, job := range w.rows["Job"] {
		w.beneath("ScreeningQuestion", "job", job)
	}
	for _, job := range w.rows["Job"][:3] {
		w.beneath("JobInvitation", "job", job).to("candidate", w.any("Candidate"))
	}
	question := func(r *row) *row { return w.sometimes(w.where("ScreeningQuestion", "job", jobOf(r))[0]) }
	for _, a := range w.rows["Application"] {
		switch w.deal("note answer none") {
		case "note":
			w.beneath("Note", "application", a).set("isPrivate", w.deal("true false")).to("mentions", w.any("User"))
		case "answer":
			w.beneath("ScreeningAnswer", "application", a).to("question", question(a))
		}
	}
	for _, inquiry := range w.rows["Inquiry"] {
		w.beneath("InquiryAnswer", "inquiry", inquiry).to("question", question(inquiry))
	}
	for _, interview := range w.rows["Interview"] {
		for i, interviewer := range interview.refs["interviewers"] {
			if i%2 == 0 {
				interview.to("scoredBy", interviewer)
				w.beneath("CriterionRating", "scorecard", w.beneath("Scorecard", "interview", interview).to("author", interviewer))
			}
		}
	}
	for _, kind := range []string{"Application", "Inquiry", "Interview", "StageChange", "Offer", "Notification"} {
		for _, r := range w.rows[kind] {
			job := cmp.Or(r.ref("job"), jobOf(r))
			r.set("isConfidential", strconv.FormatBool(job != nil && job.is("isConfidential", "true")))
		}
	}
}

// addFullRound makes what chance alone seldom does: an employer with a colleague in each part, an open job and a confidential one,
// and applicants who work there or at the platform. Its people are viewers like any others.
func (w *world) addFullRound() {
	employer := w.add("Employer").set("status", "VERIFIED").set("restrictsOfferPay", "true")
	colleague := func(level string) *row {
		user := w.add("User")
		w.beneath("EmployerMember", "employer", employer).to("user", user).set("accessLevel", level).set("isActive", "true")
		return user.set("email", user.name[4:]+"@round.example")
	}
	admin, recruiter, manager, interviewer, bystander := colleague("ADMIN"), colleague("RECRUITER"), colleague("VIEWER"), colleague("VIEWER"), colleague("VIEWER")
	w.beneath("EmployerMember", "employer", employer).to("user", w.rows["User"][0]).set("accessLevel", "VIEWER").set("isActive", "true")
	profileOf := func(user *row) *row {
		if own := w.where("Candidate", "user", user); len(own) > 0 {
			return own[0]
		}
		return w.add("Candidate").to("user", user).set("profileVisibility", "HIDDEN").set("shareSalary", "false")
	}
	for _, confidential := range []string{"false", "true"} {
		job := w.beneath("Job", "employer", employer).set("status", "PUBLISHED").set("isConfidential", confidential)
		w.beneath("JobMember", "job", job).to("user", manager).set("role", "HIRING_MANAGER")
		w.beneath("JobMember", "job", job).to("user", interviewer).set("role", "INTERVIEWER")
		w.beneath("JobInvitation", "job", job).to("candidate", profileOf(bystander))
		w.beneath("Inquiry", "job", job)
		w.add("Notification").to("user", bystander).to("job", job)
		w.add("Notification").to("user", manager).to("job", job)
		apply := func(candidate *row, stage string) *row {
			return w.beneath("Application", "job", job).to("candidate", candidate).set("stage", stage).set("rejectedFrom", "APPLIED")
		}
		stranger := func(sharesSalary string) *row {
			return w.add("Candidate").set("profileVisibility", "HIDDEN").set("shareSalary", sharesSalary)
		}
		apply(stranger("false").to("employer", employer), "APPLIED")
		w.beneath("StageChange", "application", apply(stranger("true"), "REJECTED").set("rejectedFrom", "SCREENING"))
		early := apply(stranger("false"), "REJECTED")
		w.beneath("Note", "application", early).set("isPrivate", "true")
		w.beneath("Interview", "application", early).set("status", "CANCELLED").to("interviewers", interviewer)
		for _, insider := range []*row{recruiter, w.rows["User"][0]} {
			a := apply(profileOf(insider), "OFFER")
			w.beneath("Note", "application", a).set("isPrivate", "false")
			w.beneath("Interview", "application", a).to("interviewers", manager, interviewer)
			w.beneath("Offer", "application", a).to("candidate", a.ref("candidate")).set("sentAt", someTime)
			if confidential == "false" && insider == recruiter {
				w.rows["Offer"][len(w.rows["Offer"])-1].set("sentAt", "")
			}
		}
	}
	w.add("AuditEvent").to("employer", employer).to("actor", manager).to("applicant", admin).set("subjectType", "Note")
	w.add("AuditEvent").to("employer", employer).to("actor", manager).to("applicant", recruiter).set("subjectType", "Note")
}
