package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hiregate/fault"
	"hiregate/internal/testkit/apitest"
)

const whoCanQuery = `query($type: String!, $id: ID!, $first: Int, $after: String) {
	whoCanAccess(type: $type, id: $id, first: $first, after: $after) {
		nodes { user { id email } program { id ... on ApiKey { name } } roles rules { type roles text } maskedFields updatableFields canDelete moves }
		audiences { name role rules { type text } maskedFields }
		pageInfo { hasNextPage endCursor }
	}
}`

func whoCan(c *apitest.Client, typeName, id string) apitest.JSON {
	return c.Do(whoCanQuery, apitest.Vars{"type": typeName, "id": id}).Get("whoCanAccess")
}

// listedPeople leaves out the programs.
func listedPeople(answer apitest.JSON) []string {
	return slices.DeleteFunc(answer.Get("nodes").Each("user.email"), func(email string) bool { return email == "null" })
}

func staffAt(s *apitest.Server, employer string) []string {
	return s.Column("SELECT email FROM users u JOIN employer_members m ON m.user_id = u.id WHERE m.employer_id = $1 AND m.is_active", employer)
}

func TestWhoCanListsPeopleAndKeysAndNamesAudiences(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	application := s.Value(`SELECT a.id FROM applications a JOIN candidates c ON c.id = a.candidate_id JOIN users u ON u.id = c.user_id
		WHERE u.email = $1 AND a.employer_id = $2`, hiddenSeeker, quillstone)
	s.As(quillAdmin).Write(apitest.Create("ApiKey", `employerId: %q, name: "Nightly", accessLevel: RECRUITER, readOnly: true`, quillstone))

	all := whoCan(s.As(platformAdmin), "applications", application)
	apitest.SameSet(t, "the operator's list", append(staffAt(s, quillstone), hiddenSeeker, platformAdmin, platformOps), listedPeople(all))
	apitest.Equal(t, "the operator's audiences", all.Get("audiences").Each("name"), []string{})
	for _, node := range all.Get("nodes").List() {
		says := fmt.Sprint(node.Get("rules.0.roles").Each(""), slices.Contains(node.Get("maskedFields").Each(""), "rating"), len(node.Get("moves").List()) > 0)
		if node.Get("program.name").String() == "Nightly" {
			apitest.Equal(t, "the key", says, "[EMPLOYER_RECRUITER] false false")
		} else if node.Get("user.email").String() == hiddenSeeker {
			apitest.Equal(t, "the applicant", says, "[SEEKER] true true")
		}
	}

	own := whoCan(s.As(quillAdmin), "Application", application)
	apitest.SameSet(t, "the admin's list", staffAt(s, quillstone), listedPeople(own))
	apitest.Equal(t, "the key is listed", slices.Contains(own.Get("nodes").Each("program.name"), "Nightly"), true)
	apitest.Equal(t, "the admin's audiences", own.Get("audiences").Each("name"), []string{"Every platform admin", "Every platform ops", "Any seeker whom the row is about"})

	job := s.Value("SELECT id FROM jobs WHERE employer_id = $1 AND status = 'PUBLISHED'", quillstone)
	apitest.Equal(t, "a published job", whoCan(s.As(platformAdmin), "Job", job).Get("audiences").Each("name"), []string{"Anyone, signed in or not"})

	var paged []string
	for vars, more := (apitest.Vars{"type": "Application", "id": application, "first": 2}), true; more; {
		page := s.As(platformAdmin).Do(whoCanQuery, vars).Get("whoCanAccess")
		paged, more, vars["after"] = append(paged, listedPeople(page)...), page.Get("pageInfo.hasNextPage").Bool(), page.Get("pageInfo.endCursor").String()
	}
	apitest.Equal(t, "the pages", paged, listedPeople(all))
}

func TestAnEmployersManyApplicantsAreAnAudience(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	job := s.Value("SELECT job_id FROM applications WHERE employer_id = $1", quillstone)
	s.Exec(`WITH u AS (INSERT INTO users (id, name, email, created_at, updated_at)
			SELECT gen_random_uuid(), 'Many', n || '@many.example', now(), now() FROM generate_series(1, 1001) n RETURNING id),
		c AS (INSERT INTO candidates (id, user_id, full_name, share_salary, seeking_status, profile_visibility, created_at, updated_at)
			SELECT id, id, 'Many', false, 'OPEN', 'HIDDEN', now(), now() FROM u RETURNING id)
		INSERT INTO applications (id, job_id, candidate_id, employer_id, stage, source, applied_at, last_activity_at, created_at, updated_at)
			SELECT id, $1, id, $2, 'APPLIED', 'DIRECT', now(), now(), now(), now() FROM c`, job, quillstone)
	s.Exec("UPDATE jobs SET status = 'CLOSED' WHERE id = $1", job)
	answer := whoCan(s.As(platformAdmin), "Job", job)
	apitest.SameSet(t, "the list", append(staffAt(s, quillstone), platformAdmin, platformOps), listedPeople(answer))
	apitest.Equal(t, "the audiences", answer.Get("audiences").Each("name"), []string{"Any seeker whom the row is about"})
}

func TestAnEmployersAdminLearnsNothingBeyondTheirOwnByAsking(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin := s.As(quillAdmin)
	interview := s.Value(`SELECT i.id FROM interviews i JOIN applications a ON a.id = i.application_id JOIN candidates c ON c.id = a.candidate_id
		WHERE a.employer_id = $1 AND c.user_id IS NOT NULL`, quillstone)
	application := s.Value("SELECT application_id FROM interviews WHERE id = $1", interview)
	candidate := s.Value("SELECT candidate_id FROM applications WHERE id = $1", application)
	s.Exec(`INSERT INTO offers (id, application_id, employer_id, candidate_id, status, sent_at, created_at, updated_at)
		VALUES (gen_random_uuid(), $1, $2, $3, 'DECLINED', now(), now(), now())`, application, quillstone, candidate)
	colleague := s.Value("SELECT id FROM users WHERE email = $1", quillRecruiter)
	rows := [][2]string{
		{"Interview", interview},
		{"Application", application},
		{"Candidate", candidate},
		{"User", colleague},
		{"Offer", s.Value("SELECT id FROM offers WHERE application_id = $1", application)},
		{"AuditEvent", s.Value("SELECT id FROM audit_events WHERE employer_id = $1 AND actor_id IS NOT NULL AND applicant_id IS NULL", quillstone)},
	}
	answers := func() (all []string) {
		for _, row := range rows {
			for _, id := range []any{row[1], nil} {
				reply := admin.Try(explainQuery, apitest.Vars{"email": quillRecruiter, "type": row[0], "id": id})
				apitest.Equal(t, "explaining "+row[0], reply.Errors == nil, true)
				all = append(all, reply.Body)
			}
			all = append(all, admin.Try(whoCanQuery, apitest.Vars{"type": row[0], "id": row[1]}).Body)
		}
		return all
	}
	s.Exec("UPDATE applications SET created_by_id = NULL, updated_by_id = NULL")
	s.Exec("UPDATE interviews SET updated_by_id = NULL")
	s.Exec("UPDATE offers SET updated_by_id = NULL")
	before := answers()
	if joined := strings.Join(before, ""); !strings.Contains(joined, quillRecruiter+" can read this Interview.") || strings.Contains(joined, harborline) {
		t.Fatalf("want the colleague's access and no other employer in %s", joined)
	}

	// The colleague becomes the applicant, an admin elsewhere and one of the platform's, and the applicant applies there too.
	s.Exec("UPDATE candidates SET user_id = $1 WHERE id = $2", colleague, candidate)
	s.Exec("UPDATE users SET platform_role = 'ADMIN' WHERE id = $1", colleague)
	s.As(platformAdmin).Write(apitest.Create("EmployerMember", "employerId: %q, userId: %q, accessLevel: ADMIN", harborline, colleague))
	s.As(platformAdmin).Write(apitest.Create("Application", "jobId: %q, candidateId: %q", s.Value(`SELECT id FROM jobs j WHERE employer_id = $1
		AND status = 'PUBLISHED' AND NOT EXISTS (SELECT FROM applications WHERE job_id = j.id AND candidate_id = $2)`, harborline, candidate), candidate))
	for i, after := range answers() {
		apitest.Equal(t, "the answer about "+rows[i/3][0], after, before[i])
	}
}

func TestAnEmployersAdminAsksOnlyAboutTheirRowsAndColleagues(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin := s.As(quillAdmin)
	told := func(query string, vars apitest.Vars, secret string) string {
		reply := admin.Try(query, vars)
		if len(reply.Errors) > 0 {
			return string(reply.Code()) + " " + reply.Errors[0].Message
		}
		return strings.ReplaceAll(reply.Body, secret, "")
	}
	for typeName, hidden := range map[string]string{
		"Interview": s.Value("SELECT id FROM interviews WHERE employer_id = $1", harborline),
		"Job":       s.Value("SELECT id FROM jobs WHERE employer_id = $1 AND status = 'PUBLISHED'", harborline),
		"User":      s.Value("SELECT id FROM users WHERE email = $1", harborAdmin),
	} {
		for query, vars := range map[string]apitest.Vars{whoCanQuery: {}, explainQuery: {"email": quillRecruiter}} {
			vars["type"], vars["id"] = typeName, hidden
			got := told(query, vars, hidden)
			vars["id"] = noSuchID
			apitest.Equal(t, "another's "+typeName, got, told(query, vars, noSuchID))
		}
	}
	admin.Refused(fault.NotFound, whoCanQuery, apitest.Vars{"type": "Job", "id": noSuchID})
	for _, stranger := range []string{harborAdmin, seeker, platformOps, "nobody@mail.example", noSuchID} {
		apitest.Equal(t, stranger, told(explainQuery, apitest.Vars{"email": stranger, "type": "Job"}, ""),
			"FORBIDDEN you may not explain the access of anyone but a colleague or a guest")
	}
	admin.Refused(fault.Forbidden, explainQuery, apitest.Vars{"email": quillRecruiter, "type": "Job", "employerId": harborline})
	admin.Refused(fault.Forbidden, whoCanQuery, apitest.Vars{"type": "Notification", "id": noSuchID})
	for _, client := range []*apitest.Client{admin, admin.At(quillstone)} {
		list := client.Do(explainQuery, apitest.Vars{"email": quillRecruiter, "type": "applications"}).Get("explainAccess")
		apitest.Equal(t, "their own list", list.Get("summary").String(), quillRecruiter+" reads 27 of 27 Applications.")
	}
	draft := s.Value("SELECT id FROM jobs WHERE employer_id = $1 AND status = 'DRAFT'", quillstone)
	apitest.Equal(t, "a guest", admin.Do(explainQuery, apitest.Vars{"email": "", "type": "Job", "id": draft}).Get("explainAccess.summary").String(), "A guest cannot read this Job.")

	s.Guest().Refused(fault.Unauthenticated, whoCanQuery, apitest.Vars{"type": "Job", "id": draft})
	for _, email := range []string{quillRecruiter, seeker, platformOps} {
		s.As(email).Refused(fault.Forbidden, whoCanQuery, apitest.Vars{"type": "Job", "id": draft})
	}
	for field, value := range (apitest.Vars{"type": "vacancy", "id": "7", "first": 0, "after": "x"}) {
		vars := apitest.Vars{"type": "Job", "id": draft}
		vars[field] = value
		apitest.Equal(t, "a bad "+field, admin.Refused(fault.BadUserInput, whoCanQuery, vars).Errors[0].Extensions.Field, field)
	}
}
