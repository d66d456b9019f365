package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"hiregate/authz"
	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
	"hiregate/store"
)

var quillDraft = seed.ID("job", "quillstone/5")

func TestABadValueIsRefusedUnderItsPath(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	root, credential := s.As(platformAdmin), seed.ID("credential", "candidate01")
	root.Do(apitest.Update("Job", quillDraft, `salaryMin: "10", salaryMax: "20", currency: " eur", salaryPeriod: HOURLY`))
	root.Do(apitest.Update("CandidateCredential", credential, `issuedAt: "2020-01-01T00:00:00Z", expiresAt: "2022-01-01T00:00:00Z"`))
	before := governedRows(s)
	job := func(input string) string { return apitest.Update("Job", quillDraft, "%s", input) }
	newJob := func(input string) string {
		return apitest.Create("Job", `employerId: %q, title: "New", %s`, quillstone, input)
	}
	profile := func(input string) string {
		return apitest.Update("Candidate", seed.ID("candidate", "candidate01"), "%s", input)
	}
	for mutation, path := range map[string]string{
		job(`title: "` + strings.Repeat("é", 201) + `"`): "input.title",
		job(`title: " "`):                              "input.title",
		job("headcount: 0"):                            "input.headcount",
		job("headcount: null"):                         "input.headcount",
		job("experienceMinYears: 71"):                  "input.experienceMinYears",
		job(`salaryMin: "-1"`):                         "input.salaryMin",
		job(`salaryMin: "1.00001"`):                    "input.salaryMin",
		job(`salaryMax: "1e30"`):                       "input.salaryMax",
		job(`salaryMin: "20.0001"`):                    "input.salaryMin",
		job(`salaryMax: "9"`):                          "input.salaryMax",
		job(`currency: "ABC"`):                         "input.currency",
		job("currency: null"):                          "input.currency",
		job("salaryPeriod: null"):                      "input.salaryPeriod",
		job(`expiresAt: ""`):                           "input.expiresAt",
		job(`expiresAt: "2030-01-01"`):                 "input.expiresAt",
		job(`requiredSkillIds: ["Go"]`):                "input.requiredSkillIds",
		job(`requiredSkillIds: ["` + noSuchID + `"]`):  "input.requiredSkillIds",
		newJob(`salaryMax: "5"`):                       "input.currency",
		newJob(`salaryMax: "5", currency: "EUR"`):      "input.salaryPeriod",
		profile(`email: "Ada <ada@mail.example>"`):     "input.email",
		profile(`email: "ada@ma\u0130l.example"`):      "input.email",
		profile(`email: "\u212Aim@mail.example"`):      "input.email",
		profile(`expectedSalaryMin: "999999999"`):      "input.expectedSalaryMin",
		apitest.Update("Job", "1", ""):                 "id",
		apitest.Create("Application", `jobId: "nope"`): "input.jobId",

		apitest.Update("Employer", quillstone, `website: "javascript:alert(1)"`):                                                                    "input.website",
		apitest.Update("Application", interviewedSeeker, "rating: 6"):                                                                               "input.rating",
		apitest.Update("Offer", sentOffer, `startDate: "2030-02-30"`):                                                                               "input.startDate",
		apitest.Update("Offer", sentOffer, "currency: null"):                                                                                        "input.currency",
		apitest.Update("CandidateCredential", credential, `issuedAt: "2023-01-01T00:00:00Z"`):                                                       "input.issuedAt",
		apitest.Update("CandidateCredential", credential, `expiresAt: "2019-01-01T00:00:00Z"`):                                                      "input.expiresAt",
		apitest.Update("CandidateCredential", credential, "expiresAt: null, issuedAt: %q", fromNow(72*time.Hour)):                                   "input.issuedAt",
		apitest.Create("Invitation", `employerId: %q, email: "a@mail.example", accessLevel: ADMIN, expiresAt: %q`, quillstone, fromNow(-time.Hour)): "input.expiresAt",
		apitest.Create("CandidateCredential", "credentialTypeId: %q", noSuchID):                                                                     "input.candidateId",
	} {
		root.Want("BAD_USER_INPUT "+path, mutation)
	}
	if reply := root.Want("NOT_FOUND", apitest.Create("Job", `employerId: %q, title: "New"`, noSuchID)); reply.Errors[0].Extensions.Field != "input.employerId" {
		t.Errorf("a missing reference is not named: %s", reply.Body)
	}
	apitest.Equal(t, "the rows after the refusals", governedRows(s), before)
	wantRow(t, root, "job", quillDraft, "currency", "EUR")
}

func TestEveryTextFieldRefusesNULAndBrokenUTF8AndHasALimit(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	root, tried := s.As(platformAdmin), 0
	for _, typ := range apitest.Policy().Types {
		for _, f := range typ.Fields {
			if f.Scalar != "String" || !f.Settable(authz.Update) || typ.Name == "AuditEvent" {
				continue
			}
			name, id := store.InputName(f), s.Value("SELECT id FROM "+typ.Table+" LIMIT 1")
			mutation := fmt.Sprintf(`mutation($text: String!) { update%s(id: %q, input: {%s: $text}) { id } }`, typ.Name, id, name)
			if f.List {
				mutation = strings.Replace(mutation, ": $text", ": [$text]", 1)
			}
			writer := root
			if typ.Name == "Note" || typ.Name == "Scorecard" {
				writer = s.As(s.Value("SELECT email FROM users WHERE id = (SELECT created_by_id FROM "+typ.Table+" WHERE id = $1)", id))
			}
			for _, text := range []string{"a\x00b", "a\xffb", strings.Repeat("x", 50001)} {
				writer.Want("BAD_USER_INPUT input."+name, mutation, apitest.Vars{"text": text})
			}
			tried++
		}
	}
	if tried < 40 {
		t.Errorf("only %d fields were tried", tried)
	}
	for _, text := range []string{"a\x00b", "a\xffb"} {
		for query, path := range map[string]string{
			"query($text: String) { jobs(filter: {search: $text}) { totalCount } }":                                                 "filter.search",
			"query($text: String) { jobs(filter: {city: $text}) { totalCount } }":                                                   "filter.city",
			"query($text: String) { jobs(after: $text) { nodes { id } } }":                                                          "after",
			"query($text: ID!) { job(id: $text) { id } }":                                                                           "id",
			"mutation($text: ID!) { deleteJob(id: $text) { deletedId } }":                                                           "id",
			"mutation($text: ID!) { moveJob(id: $text, to: CLOSED) { id } }":                                                        "id",
			`mutation($text: String!) { signIn(email: $text, password: "x") { token } }`:                                            "email",
			`mutation($text: String) { moveJob(id: "` + seed.ID("job", "quillstone/4") + `", to: REJECTED, reason: $text) { id } }`: "reason",
		} {
			root.Want("BAD_USER_INPUT "+path, query, apitest.Vars{"text": text})
		}
	}
}

func TestOmittedKeepsAndNullClears(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	c, skill := s.As(quillRecruiter), seed.ID("skill", "Go")
	reset := apitest.Update("Job", quillDraft, `city: "Leeds", requiredSkillIds: [%q, %[1]q]`, skill)
	const kept = `{"city":"Leeds","requiredSkills":[{"name":"Go"}]}`
	for _, step := range []struct {
		declared, input string
		vars            apitest.Vars
		want            string
	}{
		{"", "{headcount: 2}", nil, kept},
		{"", "{city: null, requiredSkillIds: null}", nil, `{"city":null,"requiredSkills":[]}`},
		{"", `{city: "", requiredSkillIds: []}`, nil, `{"city":"","requiredSkills":[]}`},
		{"($c: String, $s: [ID!])", "{city: $c, requiredSkillIds: $s}", nil, kept},
		{"($c: String, $s: [ID!])", "{city: $c, requiredSkillIds: $s}", apitest.Vars{"c": nil, "s": nil}, `{"city":null,"requiredSkills":[]}`},
		{"($i: UpdateJobInput!)", "$i", apitest.Vars{"i": apitest.Vars{}}, kept},
		{"($i: UpdateJobInput!)", "$i", apitest.Vars{"i": apitest.Vars{"city": nil}}, `{"city":null,"requiredSkills":[{"name":"Go"}]}`},
	} {
		c.Do(reset)
		mutation := fmt.Sprintf("mutation%s { row: updateJob(id: %q, input: %s) { city requiredSkills { name } } }", step.declared, quillDraft, step.input)
		apitest.Equal(t, fmt.Sprint(step.input, step.vars), c.Do(mutation, step.vars).Get("row").String(), step.want)
	}
	c.Want("BAD_USER_INPUT input.title", apitest.Update("Job", quillDraft, "title: null"))
	c.Want("BAD_USER_INPUT input.title", apitest.Update("Job", quillDraft, `title: ""`))
}
