package e2e

import (
	"fmt"
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

func TestAnswersKeepTheQuestionAsItWasAsked(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		harbor := s.As(harborAdmin)
		ask := func(job, input string) string {
			return harbor.Write(apitest.Create("ScreeningQuestion", "jobId: %q, %s", job, input))
		}
		licence := ask(harborJob, `text: "Can you drive?", kind: YES_NO, isRequired: true`)
		shift := ask(harborJob, `text: "Which shift?", kind: CHOICE, choices: ["Day", "Night"]`)
		elsewhere := ask(seed.ID("job", "harborline/2"), `text: "Why?"`)
		harbor.Want("BAD_USER_INPUT input.choices", apitest.Create("ScreeningQuestion", `jobId: %q, text: "Pick", kind: CHOICE, choices: ["A", " a"]`, harborJob))
		wantListed(t, s.Guest(), "job", harborJob, "questions", licence, shift)

		answer := func(question, text string) string { return fmt.Sprintf("{questionId: %q, text: %q}", question, text) }
		for client, sending := range map[*apitest.Client]string{
			s.As(seeker): apitest.Create("Application", "jobId: %q, answers: [%%s]", harborJob),
			s.Guest():    apitest.Create("Inquiry", `jobId: %q, fullName: "Kim", email: "kim@mail.example", answers: [%%s]`, harborJob),
		} {
			client.Want("BAD_USER_INPUT input.answers", fmt.Sprintf(sending, ""))
			client.Want("BAD_USER_INPUT input.answers", fmt.Sprintf(sending, answer(shift, "Day")))
			client.Want("BAD_USER_INPUT input.answers.0.text", fmt.Sprintf(sending, answer(licence, "perhaps")))
			client.Want("BAD_USER_INPUT input.answers.1.text", fmt.Sprintf(sending, answer(licence, "no")+answer(shift, "Dusk")))
			client.Want("BAD_USER_INPUT input.answers.0.questionId", fmt.Sprintf(sending, answer(elsewhere, "Because")))
			client.Want("CONFLICT DUPLICATE", fmt.Sprintf(sending, answer(licence, "no")+answer(licence, "yes")))
			client.Do(fmt.Sprintf(sending, answer(licence, " YES")+answer(shift, "night")))
		}
		harbor.Do(apitest.Update("ScreeningQuestion", licence, `text: "Can you fly?"`))
		harbor.Do(apitest.Delete("ScreeningQuestion", shift))

		converted, _ := convertInquiry(harbor, s.Value("SELECT id FROM inquiries WHERE email = 'kim@mail.example'"))
		own := s.Value("SELECT id FROM applications WHERE job_id = $1 AND created_by_id = $2", harborJob, userOf(s, seeker))
		for _, application := range []string{own, converted} {
			wantRow(t, harbor, "application", application, "answers { nodes { questionText text question { text } } }",
				`{"nodes":[{"question":{"text":"Can you fly?"},"questionText":"Can you drive?","text":"Yes"},{"question":null,"questionText":"Which shift?","text":"Night"}]}`)
		}
		apitest.Equal(t, "the answers that the seeker reads", len(pageThrough(t, s.As(seeker), "screeningAnswers", "", 10, false)), 2)
		apitest.Equal(t, "those that another employer reads", len(pageThrough(t, s.As(quillAdmin), "screeningAnswers", "", 10, false)), 0)
		add(harbor, harborJob, "Never asked", "")
	})
}
