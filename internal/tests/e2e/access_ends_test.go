package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

func TestAnInvitationIsVoidOnceItsMakerCouldNotMakeIt(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin, invited := s.As(quillAdmin), s.As(seeker)
	accept := func(token string) string {
		return fmt.Sprintf("mutation { acceptInvitation(token: %q) { id } }", token)
	}
	kept := invitationTokenFor(admin, quillstone, seeker)
	for name, unseat := range map[string]func(seat string){
		"removed":     func(seat string) { admin.Do(apitest.Delete("EmployerMember", seat)) },
		"deactivated": func(seat string) { admin.Do(apitest.Update("EmployerMember", seat, "isActive: false")) },
		"demoted-and-promoted": func(seat string) {
			admin.Do(apitest.Update("EmployerMember", seat, "accessLevel: RECRUITER"))
			admin.Do(apitest.Update("EmployerMember", seat, "accessLevel: ADMIN"))
		},
		"removed-in-sql": func(seat string) { s.Exec("DELETE FROM employer_members WHERE id = $1", seat) },
	} {
		maker := seatAt(s, quillstone, name, "ADMIN")
		token := invitationTokenFor(s.As(maker), quillstone, seeker)
		unseat(seatOf(s, quillstone, maker))
		invited.Want("NOT_FOUND", accept(token))
	}
	token := invitationTokenFor(s.As(platformAdmin), quillstone, seeker)
	s.As(platformAdmin).Do(apitest.Update("User", userOf(s, platformAdmin), "platformRole: OPS"))
	invited.Want("NOT_FOUND", accept(token))
	invited.Want("OK", accept(kept))
}

func TestNothingRevivesAnErasedPerson(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	recruiter, root := s.As(quillRecruiter), s.As(platformAdmin)
	user, candidate := userOf(s, hiddenSeeker), seed.ID("candidate", "candidate02")
	const credentials = "candidate { credentials { totalCount } }"
	wantRow(t, recruiter, "application", interviewedSeeker, credentials, `{"credentials":{"totalCount":1}}`)
	s.As(hiddenSeeker).Do(apitest.Create("Inquiry", `jobId: %q, fullName: "Zyxt", email: %q`, quillJob, zyxtEmail))
	convertedInquiry(s, s.Guest(), quillJob, "A Guest", "guest@mail.example")
	inquiry := s.Value("SELECT id FROM inquiries WHERE email = $1", zyxtEmail)
	converted := s.Value("SELECT application_id FROM inquiries WHERE email = 'guest@mail.example'")
	recruiter.MoveThrough("Application", interviewedSeeker, "REJECTED")
	recruiter.MoveThrough("Application", converted, "REJECTED")
	s.As(hiddenSeeker).Do(deleteDemo)
	apitest.Equal(t, "the guest's erasure", erases("guest@mail.example")(s), "OK")

	wantRow(t, recruiter, "application", interviewedSeeker, credentials, `{"credentials":{"totalCount":0}}`)
	before := governedRows(s)
	for _, application := range []string{interviewedSeeker, converted} {
		wantRow(t, recruiter, "application", application, "access { moves { to } }", `{"moves":[]}`)
		recruiter.Want("CONFLICT INVALID_MOVE", apitest.Move("Application", application, "SCREENING"))
		for _, c := range []*apitest.Client{recruiter, root} {
			c.Want("FORBIDDEN", apitest.Create("Interview", "applicationId: %q, scheduledAt: %q", application, fromNow(time.Hour)))
		}
	}
	recruiter.Want("CONFLICT INVALID_MOVE", apitest.Move("Inquiry", inquiry, "CONVERTED"))
	recruiter.Want("FORBIDDEN", apitest.Update("Interview", firstRound, `feedback: "Zyxt"`))
	for _, mutation := range []string{
		apitest.Update("User", user, "email: %q", zyxtEmail),
		apitest.Update("Candidate", candidate, "profileVisibility: PUBLIC"),
		apitest.Update("Candidate", s.Value("SELECT candidate_id FROM applications WHERE id = $1", converted), `fullName: "Zyxt"`),
		apitest.Update("Inquiry", inquiry, "email: %q", zyxtEmail),
		apitest.Create("Application", "jobId: %q, candidateId: %q", harborJob, candidate),
		apitest.Create("CandidateCredential", "candidateId: %q, credentialTypeId: %q", candidate, s.Value("SELECT id FROM credential_types")),
	} {
		root.Want("FORBIDDEN", mutation)
	}
	apitest.Equal(t, "the rows after the refusals", governedRows(s), before)
}

func TestThePoolShowsOnlyThatAValidCredentialIsHeld(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		holder, candidate, kind := s.As(seeker), seed.ID("candidate", "candidate01"), s.Value("SELECT id FROM credential_types")
		s.Exec("DELETE FROM candidate_credentials WHERE candidate_id = $1", candidate)
		add := func(expires string, moves ...string) string {
			id := holder.Write(apitest.Create("CandidateCredential", `credentialTypeId: %q, level: "2", certificateNo: "N-1", certificateId: %q,
				issuedAt: "2020-01-01T00:00:00Z", expiresAt: %q`, kind, holder.Upload("scan.pdf", pdfBytes), expires))
			s.As(platformOps).MoveThrough("CandidateCredential", id, moves...)
			return id
		}
		const later = "2099-01-01T00:00:00Z"
		valid := add(later, "VERIFIED")
		all := []string{valid, add(later), add(later, "REJECTED"), add("2022-01-01T00:00:00Z", "VERIFIED")}

		const asked = "credentials { nodes { id credentialType { id } level certificateNo issuedAt expiresAt certificate { name } } }"
		apitest.Equal(t, "what the pool shows", s.As(harborAdmin).Row("candidate", candidate, asked).Get("credentials.nodes").String(),
			`[{"certificate":null,"certificateNo":null,"credentialType":{"id":"`+kind+`"},"expiresAt":null,"id":"`+valid+`","issuedAt":null,"level":null}]`)
		masked := s.As(harborAdmin).Row("candidateCredential", valid, "access { maskedFields }").Get("access.maskedFields").Each("")
		apitest.Equal(t, "whether isExpiring is named as masked", slices.Contains(masked, "isExpiring"), true)
		applied := s.As(quillRecruiter).Row("candidate", candidate, asked).Get("credentials.nodes")
		sameSet(t, "what an employer that was applied to reads", all, applied.Each("id"))
		apitest.Equal(t, "their scans", applied.Each("certificate.name"), slices.Repeat([]string{"scan.pdf"}, len(all)))
	})
}

func TestARelationThatIsClosedToTheViewerIsNamedAsMasked(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	offered := func(employer string) string {
		return s.Value("SELECT application_id FROM offers WHERE employer_id = $1", seed.ID("employer", employer))
	}
	// Being a seeker too, with a grant on their own offers, must not make the viewer's zero silent again.
	s.As(quillViewer).Do(apitest.Create("Candidate", `fullName: "A Viewer"`))
	relations := []string{"offers", "inquiries", "auditEvents", "invitations", "members", "applications", "interviews", "revisions", "jobs", "job"}
	for _, c := range []struct {
		who, lookup, id string
		want            []string
	}{
		{quillViewer, "application", offered("quillstone"), []string{"inquiries", "offers"}},
		{quillRecruiter, "application", offered("quillstone"), nil},
		{hiddenSeeker, "application", offeredSeeker, []string{"inquiries"}},
		{consultant, "application", offered("brightwell"), nil},
		{consultant, "application", offered("ironvale"), []string{"inquiries", "offers"}},
		{"viewer@harborline.example", "employer", harborline, []string{"auditEvents", "inquiries", "invitations", "offers", "revisions"}},
		{quillAdmin, "employer", quillstone, nil},
		{quillAdmin, "job", harborJob, []string{"applications", "inquiries", "invitations", "members", "revisions"}},
		{guest, "employer", quillstone, []string{"applications", "auditEvents", "inquiries", "invitations", "members", "offers", "revisions"}},
		{platformOps, "employer", quillstone, nil},
	} {
		masked := s.As(c.who).Row(c.lookup, c.id, "access { maskedFields }").Get("access.maskedFields").Each("")
		sameSet(t, c.lookup+" for "+c.who, c.want, slices.DeleteFunc(masked, func(name string) bool { return !slices.Contains(relations, name) }))
	}
}
