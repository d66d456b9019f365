package seed

import "time"

const syncKey = "Nightly sync to payroll"

// The demo's keys have no tokens, so nobody can use them.
var apiKeys = table{"api_keys", "id, employer_id, name, access_level, read_only, expires_at, last_used_at, token_end" + stamped, func(w *world, out *sink) {
	for _, e := range w.employers[:2] {
		out.row(once(w.ago(20*day), e.admin()), ID("apiKey", e.key+"/sync"), e.id, syncKey, "RECRUITER", true, nil, w.ago(7*time.Hour), "K7QD")
		out.row(once(w.ago(3*day), e.admin()), ID("apiKey", e.key+"/site"), e.id, "Careers site", "VIEWER", true, w.now.Add(87*day), nil, "2XMA")
	}
}}
