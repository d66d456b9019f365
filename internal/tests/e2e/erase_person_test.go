package e2e

import (
	"fmt"
	"testing"

	"hiregate/fault"
	"hiregate/internal/testkit/apitest"
)

const (
	erasePerson    = `mutation($email: String, $id: ID) { erased: erasePerson(email: $email, id: $id) { rows { type count } warnings } }`
	erasurePreview = `query($email: String, $id: ID) { erased: erasurePreview(email: $email, id: $id) { rows { type count } warnings } }`
)

func TestAPlatformAdminErasesAnyone(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin := s.As(platformAdmin)
	accounts := func(email string) string { return s.Value("SELECT count(*) FROM users WHERE email = $1", email) }
	for _, query := range []string{erasePerson, erasurePreview} {
		s.Guest().Refused(fault.Unauthenticated, query, apitest.Vars{"email": seeker})
		for _, email := range []string{platformOps, quillAdmin, quillRecruiter, hiddenSeeker} {
			s.As(email).Refused(fault.Forbidden, query, apitest.Vars{"email": seeker})
		}
		admin.Refused(fault.NotFound, query, apitest.Vars{"email": "nobody@mail.example"})
		admin.Refused(fault.NotFound, query, apitest.Vars{"id": noSuchID})
		for _, vars := range []apitest.Vars{{}, {"email": seeker, "id": noSuchID}, {"email": ""}, {"id": "7"}, {"email": platformAdmin}} {
			admin.Refused(fault.BadUserInput, query, vars)
		}
	}

	session, byAddress := s.As(seeker), apitest.Vars{"email": " Candidate01@Mail.example "}
	preview := admin.Do(erasurePreview, byAddress).Get("erased.rows")
	apitest.Equal(t, "after a preview", accounts(seeker), "1")
	apitest.Equal(t, "what is erased", admin.Do(erasePerson, byAddress).Get("erased.rows").String(), preview.String())
	apitest.Equal(t, "after the erasure", accounts(seeker), "0")
	session.Refused(fault.Unauthenticated, `{ viewer { id } }`)
	apitest.Equal(t, "who the trail names", s.Column(`SELECT DISTINCT u.email FROM audit_events e JOIN users u ON u.id = e.actor_id
		WHERE e.subject_type = 'User' AND 'email' = ANY(e.changed_fields) AND e.action = 'UPDATE'`), []string{platformAdmin})

	// A profile leads to its account, and a guest's to the inquiries that it was made from.
	admin.Do(erasePerson, apitest.Vars{"id": s.Value("SELECT c.id FROM candidates c JOIN users u ON u.id = c.user_id WHERE u.email = $1", hiddenSeeker)})
	apitest.Equal(t, "the profile's account", accounts(hiddenSeeker), "0")
	inquiry := s.Value("SELECT i.id FROM inquiries i JOIN applications a ON a.id = i.application_id JOIN candidates c ON c.id = a.candidate_id WHERE c.user_id IS NULL")
	admin.Do(erasePerson, apitest.Vars{"id": s.Value("SELECT candidate_id FROM applications a JOIN inquiries i ON i.application_id = a.id WHERE i.id = $1", inquiry)})
	apitest.Equal(t, "the inquiry", s.Value("SELECT full_name FROM inquiries WHERE id = $1", inquiry), "Erased person")

	apitest.Equal(t, "erasing a last admin", admin.Do(erasePerson, apitest.Vars{"email": quillAdmin}).Get("erased.warnings").Each(""),
		[]string{fmt.Sprintf("This leaves the employer %s without an admin. A platform admin can seat one.", quillstone)})
}

func TestAnEmployersAdminErasesOnlyWhomTheyAdded(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		admin := s.As(quillAdmin)
		// Both employers add someone under the address of an account, which has applied to them too.
		add := func(by, employer string) (application, profile string) {
			added := s.As(by).Do(`mutation($job: ID!, $email: String, $resume: ID) {
				addApplicant(input: {jobId: $job, fullName: "Sourced Sam", email: $email, resumeId: $resume}) { id candidate { id } } }`,
				apitest.Vars{"job": s.Value("SELECT id FROM jobs WHERE employer_id = $1 AND status = 'PUBLISHED'", employer), "email": hiddenSeeker, "resume": s.As(by).Upload("cv.txt", "Sam")})
			s.As(by).Write(apitest.Create("Note", `applicationId: %q, text: "Sourced Sam is keen"`, added.Get("addApplicant.id").String()))
			return added.Get("addApplicant.id").String(), added.Get("addApplicant.candidate.id").String()
		}
		application, ours := add(quillAdmin, quillstone)
		_, theirs := add(harborAdmin, harborline)
		applicant := s.Value("SELECT c.id FROM candidates c JOIN users u ON u.id = c.user_id WHERE u.email = $1", hiddenSeeker)

		for _, query := range []string{erasePerson, erasurePreview} {
			s.As(quillRecruiter).Refused(fault.Forbidden, query, apitest.Vars{"id": ours})
			admin.Refused(fault.Forbidden, query, apitest.Vars{"id": applicant})
			admin.Refused(fault.Forbidden, query, apitest.Vars{"email": hiddenSeeker})
			for _, id := range []string{theirs, noSuchID, s.Value("SELECT id FROM users WHERE email = $1", quillRecruiter)} {
				admin.Refused(fault.NotFound, query, apitest.Vars{"id": id})
			}
		}
		others := append(rowsBeside(s, quillstone), s.Value("SELECT c::text FROM candidates c WHERE id = $1", theirs))
		erased := admin.At(quillstone).Do(erasePerson, apitest.Vars{"id": ours}).Get("erased.rows")
		apitest.SameSet(t, "what changed", []string{"Candidate", "Application", "Note"}, erased.Each("type"))
		apitest.SameSet(t, "others' rows", others, append(rowsBeside(s, quillstone), s.Value("SELECT c::text FROM candidates c WHERE id = $1", theirs)))
		apitest.Equal(t, "the application", admin.Row("application", application, "stage resume { id } candidate { fullName email } notes { totalCount }").String(),
			`{"candidate":{"email":null,"fullName":"Erased person"},"notes":{"totalCount":0},"resume":null,"stage":"WITHDRAWN"}`)
		apitest.Equal(t, "the files", s.Value("SELECT count(*) FROM files WHERE name = 'cv.txt'"), "1")
	})
}
