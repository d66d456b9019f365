package seed

import (
	"fmt"
	"strings"
	"time"
)

var verificationNotes = map[string]string{
	"VERIFIED":  "Registration and domain checked against the company register.",
	"PENDING":   "Waiting for a copy of the registration.",
	"SUSPENDED": "Suspended after reports that applicants were asked to pay for training.",
}

var employers = table{"employers", `id, name, short_name, industry, size, city, website, intro, status, verification_note,
	service_tier, service_expires_at` + stamped, func(w *world, out *sink) {
	for _, e := range w.employers {
		st := stamp{e.created, e.created.Add(2 * day), e.admin(), w.admin}
		tier := map[string]string{"MICRO": "TRIAL", "SMALL": "STANDARD", "MEDIUM": "PREMIUM", "LARGE": "STANDARD"}[e.size]
		switch e.status {
		case "PENDING":
			st.updater, tier = w.ops, "TRIAL"
		case "SUSPENDED":
			st.updated = w.ago(30 * time.Minute)
		}
		shortName, _, _ := strings.Cut(e.name, " ")
		out.row(st, e.id, e.name, shortName, e.industry.name, e.size, e.city.name, "https://www."+e.key+".example",
			fmt.Sprintf("From its base in %s, %s %s.", e.city.name, shortName, e.industry.business),
			e.status, verificationNotes[e.status], tier, w.now.Add(diceFor(e.id).span(20*day, 300*day)))
	}
}}

var members = table{"employer_members", "id, employer_id, user_id, access_level, is_active" + stamped, func(w *world, out *sink) {
	for _, e := range w.employers {
		for i, m := range e.members {
			joined := e.created.Add(time.Duration(i) * time.Hour)
			out.row(once(joined, m.user), ID("member", e.key+"/"+m.email), e.id, m.id, m.level, true)
		}
	}
}}

var invitations = table{"invitations", "id, employer_id, email, access_level, expires_at" + stamped, func(w *world, out *sink) {
	for _, e := range w.employers {
		if e.invites {
			out.row(once(w.ago(day), e.admin()), ID("invitation", e.key), e.id, "talent2@"+e.key+".example", "RECRUITER", w.now.Add(6*day))
		}
	}
}}
