package isolation

import (
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

// addKeys gives each employer a key that works. The first three, one of each level, are viewers too.
func (w *world) addKeys() {
	for i, employer := range w.rows["Employer"] {
		key := w.add("ApiKey").to("employer", employer).set("accessLevel", w.deal("ADMIN RECRUITER VIEWER")).
			set("readOnly", w.deal("true false")).set("expiresAt", farAhead).set("revokedAt", "")
		key.refs["createdBy"] = nil
		for _, seat := range w.where("EmployerMember", "employer", employer) {
			if seat.is("accessLevel", "ADMIN") && seat.is("isActive", "true") {
				key.refs["createdBy"] = seat.refs["user"]
			}
		}
		if i < 3 {
			w.viewers = append(w.viewers, viewer{key: key})
		}
		w.add("ApiKey").to("employer", employer)
	}
	w.addWebhooks()
}

func (v viewer) client(s *apitest.Server) *apitest.Client {
	if v.key == nil {
		return s.As(v.email())
	}
	token := "hgk_" + v.key.name
	s.Exec("INSERT INTO api_key_tokens VALUES ($1, $2) ON CONFLICT DO NOTHING", store.HashToken(token), v.key.id)
	return s.WithToken(token)
}
