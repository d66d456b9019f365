package seed

import (
	"fmt"
	"time"
)

var (
	educationMix = []share[string]{{"BACHELOR", 50}, {"MASTER", 22}, {"ASSOCIATE", 14}, {"HIGH_SCHOOL", 11}, {"DOCTORATE", 3}}
	seekingMix   = []share[string]{{"ACTIVELY_LOOKING", 50}, {"OPEN", 42}, {"NOT_LOOKING", 8}}
)

func (c *candidate) skills() []skill {
	d := diceFor(c.id + "skills")
	return some(d, c.trade.skills, 3+d.IntN(3))
}

var candidates = table{"candidates", `id, full_name, email, phone, share_salary, seeking_status, profile_visibility, user_id,
	city, experience_years, education, current_title, current_employer, summary,
	expected_salary_min, expected_salary_max, currency, salary_period` + stamped, func(w *world, out *sink) {
	converters := map[*candidate]*user{}
	for _, in := range w.inquiries {
		if in.application != nil {
			converters[in.application.candidate] = in.job.employer.hirer()
		}
	}
	for i, c := range w.candidates {
		d := diceFor(c.id)
		if c.user == nil {
			// An inquiry tells no more than this.
			out.row(once(c.created, converters[c]), c.id, c.name, c.email, phone(d), false, "OPEN", c.visibility, nil,
				nil, nil, nil, nil, nil, nil, nil, nil, nil, nil)
			continue
		}
		position, home, skills := pick(d, c.trade.positions), pick(d, cities), c.skills()
		years := position.years + 1 + d.IntN(8)
		least, period := home.pay(c.trade, position, 95+d.IntN(10))
		most, _ := home.pay(c.trade, position, 115+d.IntN(15))
		summary := fmt.Sprintf("%s with %d years of experience, strongest in %s and %s. I %s.",
			position.title, years, skills[0].name, skills[1].name, pick(d, c.trade.duties))
		st := stamp{c.created, c.created.Add(d.span(0, w.now.Sub(c.created))), c.user, c.user}
		out.row(st, c.id, c.name, c.email, phone(d), i%3 == 0, draw(d, seekingMix), c.visibility, c.user,
			home.name, years, draw(d, educationMix), position.title, companyName(d.IntN(1000))+" Group", summary,
			least, most, home.currency, period)
	}
}}

var candidateSkills = table{"candidate_skills", "candidate_id, skill_id", func(w *world, out *sink) {
	for _, c := range w.candidates {
		if c.user == nil {
			continue
		}
		for _, s := range c.skills() {
			out.put(c.id, ID("skill", s.name))
		}
	}
}}

var credentials = table{"candidate_credentials", `id, candidate_id, credential_type_id, level, certificate_no,
	issued_at, expires_at, status` + stamped, func(w *world, out *sink) {
	for i, c := range w.candidates {
		if c.credential == "" {
			continue
		}
		d := diceFor(c.id + "credential")
		kind := pick(d, c.trade.credentials)
		// Every fourth lapses soon. All were issued before their holder signed up.
		expires := w.now.Add(d.span(120*day, 500*day))
		if i%4 == 0 {
			expires = w.now.Add(d.span(20*day, 80*day))
		}
		expires = expires.Truncate(day)
		st := once(c.created, c.user)
		if c.credential != "PENDING" {
			st.updated, st.updater = c.created.Add(time.Hour), w.ops
		}
		out.row(st, ID("credential", c.key), c.id, ID("credentialType", kind.name),
			when(kind.hasLevels, pick(d, []string{"Foundation", "Professional", "Advanced"})), fmt.Sprintf("%c%c-%06d", kind.issuer[0], kind.name[0], d.IntN(1e6)),
			expires.AddDate(0, -max(kind.months, 24), 0), when(kind.months > 0, expires), c.credential)
	}
}}
