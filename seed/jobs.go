package seed

import (
	"fmt"
	"time"
)

var (
	employmentMix = []share[string]{{"FULL_TIME", 16}, {"CONTRACT", 2}, {"PART_TIME", 1}, {"TEMPORARY", 1}}
	reviewNotes   = map[string]string{
		"PUBLISHED":      "Pay range and duties are clear.",
		"PAUSED":         "Pay range and duties are clear.",
		"CLOSED":         "Pay range and duties are clear.",
		"PENDING_REVIEW": "Compare the pay range with similar openings.",
		"REJECTED":       "Second posting from this employer with vague hours.",
	}
)

func (j *job) skills() []skill { return some(diceFor(j.id+"skills"), j.trade.skills, 3) }

func (j *job) stamp(w *world) stamp {
	st := once(j.created, j.employer.hirer())
	switch j.status {
	case "PUBLISHED", "REJECTED":
		st.updated, st.updater = j.published(), w.ops
	case "PAUSED", "CLOSED":
		// Later than any application to it.
		st.updated = w.ago(diceFor(j.id+"paused").span(40*time.Minute, time.Hour))
	case "PENDING_REVIEW":
		st.updated = j.created.Add(time.Hour)
	}
	return st
}

var jobs = table{"jobs", `id, employer_id, title, department, description, requirements, employment_type, work_mode, city,
	salary_min, salary_max, currency, salary_period, headcount, experience_min_years, education_min,
	status, rejection_reason, review_note, is_featured, published_at, expires_at` + stamped, func(w *world, out *sink) {
	for _, j := range w.jobs {
		d, e, t := diceFor(j.id), j.employer, j.trade
		duties, skills := some(d, t.duties, 2), j.skills()
		description := fmt.Sprintf("%s %s. As our next %s you will %s, and %s.\n\n%s",
			e.name, e.industry.business, j.position.title, duties[0], duties[1], pick(d, perks))
		requirements := fmt.Sprintf("%d+ years in a similar role. Strong in %s and %s; %s is a plus.",
			j.position.years, skills[0].name, skills[1].name, skills[2].name)
		workMode, education := "ONSITE", "HIGH_SCHOOL"
		if t.desk {
			workMode = pick(d, []string{"HYBRID", "HYBRID", "REMOTE"})
		}
		if j.position.pay > 70 || t == teaching {
			education = "BACHELOR"
		}
		least, period := e.city.pay(t, j.position, 85+d.IntN(10))
		most, _ := e.city.pay(t, j.position, 108+d.IntN(12))
		out.row(j.stamp(w), j.id, e.id, j.position.title, t.department, description, requirements, draw(d, employmentMix), workMode, e.city.name,
			least, most, e.city.currency, period, 1+d.IntN(3), j.position.years, education,
			j.status, when(j.status == "REJECTED", "Please state the working hours and the shift pattern."),
			when(j.status != "DRAFT", reviewNotes[j.status]), j.status == "PUBLISHED" && d.chance(20),
			when(j.wasPublished(), j.published()), when(d.chance(70), w.now.Add(d.span(60*day, 120*day))))
	}
}}

var jobSkills = table{"job_required_skills", "job_id, skill_id", func(w *world, out *sink) {
	for _, j := range w.jobs {
		for _, s := range j.skills() {
			out.put(j.id, ID("skill", s.name))
		}
	}
}}

var jobCredentials = table{"job_required_credentials", "job_id, credential_type_id", func(w *world, out *sink) {
	for _, j := range w.jobs {
		if !j.trade.desk || diceFor(j.id+"credential").chance(40) {
			out.put(j.id, ID("credentialType", j.trade.credentials[0].name))
		}
	}
}}
