package isolation

import "slices"

// oracle says what one viewer reads. It restates the marketplace's rules in plain Go, and must never look at the schema's.
type oracle struct {
	*world
	viewer
	platform bool
	// profile is the viewer's own candidate, and seats are their access levels by employer.
	profile *row
	seats   map[*row]string
}

func (w *world) oracle(v viewer) *oracle {
	o := &oracle{world: w, viewer: v, platform: v.system, seats: map[*row]string{}}
	if v.key != nil && (v.confinedTo == nil || v.confinedTo == v.key.ref("employer")) {
		o.seats[v.key.ref("employer")] = v.key.values["accessLevel"]
	}
	if v.user == nil {
		return o
	}
	o.platform = v.user.is("platformRole", "ADMIN", "OPS")
	for _, candidate := range w.where("Candidate", "user", v.user) {
		o.profile = candidate
	}
	for _, member := range w.where("EmployerMember", "user", v.user) {
		if employer := member.ref("employer"); member.is("isActive", "true") && (v.confinedTo == nil || v.confinedTo == employer) {
			o.seats[employer] = member.values["accessLevel"]
		}
	}
	return o
}

func (o *oracle) staff(employer *row) bool { return o.seats[employer] != "" }
func (o *oracle) admin(employer *row) bool { return o.seats[employer] == "ADMIN" }
func (o *oracle) hirer(employer *row) bool {
	return o.admin(employer) || o.seats[employer] == "RECRUITER"
}
func (o *oracle) me(user *row) bool        { return user != nil && user == o.user }
func (o *oracle) mine(candidate *row) bool { return candidate != nil && candidate == o.profile }

func (o *oracle) browsesPool() bool {
	return slices.ContainsFunc(o.rows["Employer"], func(e *row) bool { return o.hirer(e) && e.is("status", "VERIFIED") })
}

// applied reports whether the candidate has an application that passes the test.
func (o *oracle) applied(candidate *row, test func(application *row) bool) bool {
	return slices.ContainsFunc(o.where("Application", "candidate", candidate), test)
}

func (o *oracle) memberWhere(user *row, role func(employer *row) bool) bool {
	return slices.ContainsFunc(o.where("EmployerMember", "user", user), func(m *row) bool { return role(employerOf(m)) })
}

// employerOf follows the row's owners rather than its stamp.
func employerOf(r *row) *row {
	if r.kind == "Employer" {
		return r
	}
	if job := jobOf(r); job != nil {
		return job.ref("employer")
	}
	return r.ref("employer")
}

var belongsToNoEmployer = []string{"Candidate", "CandidateCredential", "Report", "Skill", "CredentialType", "User", "Notification"}

func (o *oracle) list(kind string) []*row {
	return slices.DeleteFunc(slices.Clone(o.rows[kind]), func(r *row) bool { return !o.reads(r) })
}

func (o *oracle) reads(r *row) bool {
	employer := employerOf(r)
	if o.confinedTo != nil && employer != o.confinedTo && !slices.Contains(belongsToNoEmployer, r.kind) {
		return false
	}
	if reads, known := o.readsOfRound(r); known {
		return reads
	}
	if o.system || o.platform && r.kind != "Notification" {
		return true
	}
	switch r.kind {
	case "Employer":
		return r.is("status", "VERIFIED") || o.staff(r) || o.applied(o.profile, func(a *row) bool { return employerOf(a) == r })
	case "EmployerMember":
		return o.staff(employer)
	case "JobRevision":
		return o.follows(r)
	case "AuditEvent":
		return o.admin(employer) && (!o.me(r.ref("applicant")) || !r.is("subjectType", "Note", "Scorecard", "CriterionRating"))
	case "Invitation", "EmployerRevision":
		return o.admin(employer)
	case "ReadEvent":
		return o.admin(employer) || o.me(r.ref("person"))
	case "Webhook":
		return o.admin(employer)
	case "ApiKey":
		return o.admin(employer) || r == o.key
	case "Job":
		return r.is("status", "PUBLISHED") && r.is("isConfidential", "false") && employer.is("status", "VERIFIED") || o.follows(r) ||
			o.applied(o.profile, func(a *row) bool { return a.ref("job") == r })
	case "Candidate":
		return o.mine(r) || o.applied(r, o.follows) || o.browsesPool() && !r.is("profileVisibility", "HIDDEN")
	case "CandidateCredential":
		holder := r.ref("candidate")
		return o.mine(holder) || o.applied(holder, o.follows) || o.reads(holder) && r.is("status", "VERIFIED") && r.is("expiresAt", "", farAhead)
	case "Application":
		return o.follows(r) || o.mine(r.ref("candidate"))
	case "Interview", "StageChange":
		return o.reads(r.ref("application"))
	case "Offer":
		return o.hires(r) || o.mine(r.ref("application").ref("candidate")) && !r.is("sentAt", "")
	case "Inquiry":
		return o.hires(r)
	case "Report":
		return o.me(r.ref("reporter"))
	case "Skill", "CredentialType":
		return true
	case "User":
		return o.me(r) || o.memberWhere(r, o.staff)
	case "Notification":
		return o.me(r.ref("user")) && (r.is("isConfidential", "false") || o.reads(r.ref("job")))
	}
	panic("the oracle does not say who reads a " + r.kind)
}

func same(a, b *row) bool { return a != nil && a == b }

// sees says whether a field shows on a row that the viewer reads.
func (o *oracle) sees(r *row, field string) bool {
	if o.platform {
		return true
	}
	employer, candidate := employerOf(r), r
	if r.kind == "CandidateCredential" {
		candidate = r.ref("candidate")
	}
	switch r.kind + "." + field {
	case "Employer.verificationNote", "Job.reviewNote", "Report.handledBy", "Report.updatedBy", "Inquiry.createdBy",
		"Skill.createdBy", "Skill.updatedBy", "CredentialType.createdBy", "CredentialType.updatedBy",
		"Notification.createdBy", "Notification.updatedBy", "AuditEvent.applicant",
		"ScreeningAnswer.createdBy", "ScreeningAnswer.updatedBy", "InquiryAnswer.createdBy", "InquiryAnswer.updatedBy":
		return false
	case "Employer.rejectionReason", "Employer.serviceTier", "Employer.serviceExpiresAt", "Employer.verificationDocument",
		"Employer.suspensionReason", "Inquiry.email", "Inquiry.phone":
		return o.admin(employer)
	case "Job.rejectionReason", "Job.statusReason", "Job.takenDownAt", "Job.createdBy", "Job.updatedBy", "Job.scorecardCriteria",
		"ScreeningQuestion.createdBy", "ScreeningQuestion.updatedBy":
		return o.follows(r)
	case "Offer.salary", "Offer.yearlySalary", "Offer.currency", "Offer.salaryPeriod":
		return o.admin(employer) || o.teamHirer(r) || o.hires(r) && employer.is("restrictsOfferPay", "false") ||
			o.mine(r.ref("application").ref("candidate")) && !r.is("sentAt", "")
	case "Employer.createdBy", "Employer.updatedBy", "Employer.restrictsOfferPay":
		return o.staff(employer)
	case "CandidateCredential.level", "CandidateCredential.certificateNo", "CandidateCredential.certificate",
		"CandidateCredential.issuedAt", "CandidateCredential.expiresAt":
		return o.mine(candidate) || o.applied(candidate, o.follows)
	case "Candidate.fullName", "Candidate.avatar", "Candidate.currentEmployer", "Candidate.summary":
		return o.mine(candidate) || o.applied(candidate, o.follows) || o.browsesPool() && candidate.is("profileVisibility", "PUBLIC")
	case "Candidate.email", "Candidate.phone", "Candidate.resume":
		return o.mine(r) || o.applied(r, func(a *row) bool {
			return o.admin(employerOf(a)) && !a.is("stage", "WITHDRAWN") || o.hires(a) && (o.screened(a) || r.ref("employer") != nil)
		})
	case "Candidate.expectedSalaryMin", "Candidate.expectedSalaryMax", "Candidate.currency", "Candidate.salaryPeriod",
		"Candidate.yearlyExpectedSalaryMin", "Candidate.yearlyExpectedSalaryMax":
		return o.mine(r) || r.is("shareSalary", "true") && o.applied(r, o.hires)
	case "Candidate.user", "Candidate.createdBy", "Candidate.updatedBy", "CandidateCredential.createdBy", "CandidateCredential.updatedBy",
		"CandidateCredential.rejectionReason":
		return o.mine(candidate)
	case "Application.resume":
		return o.hires(r) || o.interviews(r) || o.mine(r.ref("candidate"))
	// An applicant who is also staff there is still the applicant.
	case "Application.rating", "Application.rejectionReason":
		return o.follows(r) && !o.mine(r.ref("candidate"))
	case "Interview.rating", "Interview.feedback", "Interview.interviewers", "Interview.scoredBy", "Interview.statusReason",
		"Offer.notes", "Offer.approvedBy", "Offer.statusReason":
		return o.follows(r) && !o.mine(r.ref("application").ref("candidate"))
	case "Application.createdBy", "Application.updatedBy":
		return o.mine(r.ref("candidate")) || !same(r.ref(field), r.ref("candidate").ref("user"))
	case "StageChange.createdBy", "StageChange.updatedBy":
		applicant := r.ref("application").ref("candidate")
		return o.mine(applicant) || !same(r.ref("createdBy"), applicant.ref("user"))
	case "Interview.updatedBy", "Offer.updatedBy":
		applicant := r.ref("application").ref("candidate")
		return !o.mine(applicant) && !same(r.ref(field), applicant.ref("user"))
	case "Inquiry.updatedBy":
		return !same(r.ref(field), r.ref("createdBy"))
	case "AuditEvent.actor", "AuditEvent.createdBy", "AuditEvent.updatedBy":
		return !o.me(r.ref("applicant")) && !same(r.ref("actor"), r.ref("applicant"))
	case "ReadEvent.reader", "ReadEvent.apiKeyId", "ReadEvent.apiKeyName":
		return o.admin(employer) && !o.me(r.ref("person"))
	case "ReadEvent.person":
		return o.me(r.ref("person"))
	case "User.email":
		return o.me(r) || o.memberWhere(r, o.admin)
	case "User.platformRole", "User.createdBy", "User.updatedBy":
		return o.me(r)
	}
	return true
}
