package e2e

import (
	"fmt"
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

func TestAnAddedPersonBelongsToTheirEmployerAlone(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		r, harbor := newRound(s), s.As(harborAdmin)
		resume := r.recruiter.Upload("cv.txt", "Keeps zebras")
		application, profile := add(r.recruiter, r.job, "Typed Name", fmt.Sprintf(`email: " Candidate02@Mail.example", phone: "1", resumeId: %q, source: AGENCY`, resume))
		wantRow(t, r.recruiter, "application", application, "candidate { fullName email phone employer { name } }",
			`{"email":"candidate02@mail.example","employer":{"name":"Quillstone Software"},"fullName":"Typed Name","phone":"1"}`)
		wantRow(t, r.recruiter, "application", application, "resume { name }", `{"name":"cv.txt"}`)
		wantRow(t, r.viewer, "candidate", profile, "email", "null")

		// Neither the account with that address nor another employer's entry is touched or shown.
		_, theirs := add(harbor, harborJob, "Other Name", `email: "candidate02@mail.example"`)
		all := []string{profile, theirs, seed.ID("candidate", "candidate02")}
		sameSet(t, "Harborline's", []string{theirs}, lookUp(harbor, "Candidate", all))
		sameSet(t, "the seeker's", all[2:], lookUp(s.As(hiddenSeeker), "Candidate", all))
		sameSet(t, "Quillstone's", []string{profile, all[2]}, lookUp(r.recruiter, "Candidate", all))
		wantRow(t, s.As(hiddenSeeker), "application", application, "id", "null")

		r.recruiter.Do(apitest.Update("Candidate", profile, `fullName: "Corrected Name"`))
		r.viewer.Want("FORBIDDEN", apitest.Update("Candidate", profile, `fullName: "No"`))
		r.admin.Want("FORBIDDEN", apitest.Update("Candidate", all[2], `fullName: "No"`))
		harbor.Want("NOT_FOUND", apitest.Update("Candidate", profile, `fullName: "No"`))
		harbor.Want("NOT_FOUND", adding(r.job, "No", ""))
	})
}

func TestASecondEntryOfAnAddressIsRecognized(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	verdicts := atOnce(4, func(int) *apitest.Reply { return r.recruiter.Try(adding(r.job, "Rene", `email: "rene@mail.example"`)) })
	apitest.Equal(t, "entries made at once", verdicts, map[string]int{"OK": 1, "CONFLICT DUPLICATE": 3})
	_, again := add(r.admin, quillJob, "R.", `email: "RENE@mail.example ", phone: "2"`)
	apitest.Equal(t, "the profiles", r.Column("SELECT concat(id, full_name, phone) FROM candidates WHERE email = 'rene@mail.example'"), []string{again + "Rene2"})
	_, other := add(r.admin, quillJob, "Kim", `email: ""`)
	r.admin.Want("CONFLICT DUPLICATE", apitest.Update("Candidate", other, `email: "rene@mail.example"`))
}

func TestAddingAnApplicantIsRefusedWholeAndWithItsCause(t *testing.T) {
	t.Parallel()
	r := newRound(quietDemo(t))
	foreign := r.As(seeker).Upload("cv.txt", "Not theirs")
	r.admin.MoveThrough("Job", quillJob, "CLOSED")
	readOnly := r.admin.Do(`mutation ($at: ID!) { createApiKey(input: {employerId: $at, name: "K", accessLevel: ADMIN, readOnly: true}) { token } }`, apitest.Vars{"at": quillstone})
	before := r.Value("SELECT count(*) FROM candidates")
	r.Guest().Want("UNAUTHENTICATED", adding(r.job, "A", ""))
	r.viewer.Want("FORBIDDEN", adding(r.job, "A", ""))
	r.WithToken(readOnly.Get("createApiKey.token").String()).Want("FORBIDDEN", adding(r.job, "A", ""))
	r.admin.Want("FORBIDDEN", adding(harborJob, "A", ""))
	r.admin.Want("FORBIDDEN", adding(quillJob, "A", ""))
	r.admin.Want("BAD_USER_INPUT input.fullName", adding(r.job, " ", ""))
	r.admin.Want("BAD_USER_INPUT input.email", adding(r.job, "A", `email: "no address"`))
	r.admin.Want("BAD_USER_INPUT input.jobId", adding("7", "A", ""))
	r.admin.Want("NOT_FOUND", adding(r.job, "A", fmt.Sprintf("resumeId: %q", foreign)))
	apitest.Equal(t, "the profiles", r.Value("SELECT count(*) FROM candidates"), before)
}

func TestARecruiterKeepsTheAddressOfSomeoneRejectedAfterScreening(t *testing.T) {
	t.Parallel()
	s := quietDemo(t)
	recruiter, application := s.As(quillRecruiter), s.Value("SELECT id FROM applications WHERE candidate_id = $1", seed.ID("candidate", "candidate01"))
	recruiter.MoveThrough("Application", application, "REJECTED")
	wantRow(t, recruiter, "application", application, "candidate { email }", `{"email":null}`)
	recruiter.MoveThrough("Application", application, "SCREENING", "REJECTED")
	wantRow(t, recruiter, "application", application, "candidate { email }", `{"email":"candidate01@mail.example"}`)
}

func TestAnInvitationToApplyReachesThePersonAndShowsNoMoreOfThem(t *testing.T) {
	t.Parallel()
	p := newPostOffice(t)
	harbor := p.As(harborAdmin)
	inviting := func(job, candidate string) string {
		return apitest.Create("JobInvitation", `jobId: %q, candidateId: %q, message: "Do apply"`, job, candidate)
	}
	found := p.Column(`SELECT unnest(ARRAY[id::text, email]) FROM (SELECT id, email FROM candidates c WHERE profile_visibility = 'LIMITED'
		AND NOT EXISTS (SELECT FROM applications WHERE candidate_id = c.id AND employer_id = $1) ORDER BY email LIMIT 1) c`, harborline)
	limited, address := found[0], found[1]
	invitation := harbor.Write(inviting(harborJob, limited))
	wantSaid(t, p.deliver(address)[0], "You have been invited to apply", "/jobs/"+harborJob)
	wantRow(t, p.As(address), "jobInvitation", invitation, "message", "Do apply")
	wantRow(t, p.As(seeker), "jobInvitation", invitation, "id", "null")
	wantRow(t, harbor, "jobInvitation", invitation, "candidate { fullName email }", `{"email":null,"fullName":null}`)

	harbor.Want("CONFLICT DUPLICATE", inviting(harborJob, limited))
	harbor.Want("NOT_FOUND", inviting(harborJob, seed.ID("candidate", "candidate02")))
	harbor.Want("FORBIDDEN", inviting(seed.ID("job", "harborline/4"), limited))
}

func TestOnlyAVerifiedEmployerMailsSomeoneWhomItAdded(t *testing.T) {
	t.Parallel()
	p := newPostOffice(t)
	for admin, job := range map[string]string{quillAdmin: quillJob, "admin@nimbuswire.example": seed.ID("job", "nimbuswire/1")} {
		application, _ := add(p.As(admin), job, "Rene", `email: "rene@mail.example"`)
		p.Exec("DELETE FROM notifications")
		p.As(admin).MoveThrough("Application", application, "REJECTED")
	}
	m := p.deliver("rene@mail.example")[0]
	wantSaid(t, m, "Quillstone Software was not successful")
	wantUnsaid(t, m, "make an account")
}
