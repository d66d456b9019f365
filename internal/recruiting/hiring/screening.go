package hiring

import (
	"context"
	"slices"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

const mostQuestions = 30

func registerScreening(hooks *store.Hooks) {
	store.LockUnder(hooks, ats.ScreeningQuestionField.Job)
	store.Before(hooks, onEdit, checkQuestion)

	store.Before(hooks, onCreate, func(ctx context.Context, c store.Change[ats.ScreeningAnswer]) error {
		if c.Row.QuestionText != "" {
			return nil // It is copied from an inquiry, as it was asked then.
		}
		application, err := store.Get[ats.Application](ctx, store.Only(c.System, ats.ApplicationField.Job), c.Row.ApplicationID)
		if err != nil {
			return err
		}
		a := c.Row
		return answer{a.QuestionID, &a.QuestionText, &a.Kind, &a.Choices, &a.Text}.settle(ctx, c.Event, application.JobID)
	})
	store.Before(hooks, onCreate, func(ctx context.Context, c store.Change[ats.InquiryAnswer]) error {
		inquiry, err := store.Get[ats.Inquiry](ctx, store.Only(c.System, ats.InquiryField.Job), c.Row.InquiryID)
		if err != nil {
			return err
		}
		a := c.Row
		return answer{a.QuestionID, &a.QuestionText, &a.Kind, &a.Choices, &a.Text}.settle(ctx, c.Event, inquiry.JobID)
	})

	store.After(hooks, onCreate, func(ctx context.Context, c store.Change[ats.Application]) error {
		return requireAnswers(ctx, c.Event, c.Row.JobID, ats.ScreeningAnswerWhere.ApplicationID(c.Row.ID), ats.ScreeningAnswerField.Question)
	})
	store.After(hooks, onCreate, func(ctx context.Context, c store.Change[ats.Inquiry]) error {
		return requireAnswers(ctx, c.Event, c.Row.JobID, ats.InquiryAnswerWhere.InquiryID(c.Row.ID), ats.InquiryAnswerField.Question)
	})
}

func checkQuestion(ctx context.Context, c store.Change[ats.ScreeningQuestion]) error {
	field := ats.ScreeningQuestionField
	switch isChoice := c.Row.Kind == ats.QuestionKindChoice; {
	case isChoice && len(c.Row.Choices) < 2:
		return c.Refuse(field.Choices, "must have at least two entries for a CHOICE")
	case !isChoice && len(c.Row.Choices) > 0 && c.Alters(field.Choices):
		return c.Refuse(field.Choices, "are only for a CHOICE")
	case !isChoice:
		c.Row.Choices = nil
	}
	if err := checkOptions(c, field.Choices, c.Row.Choices); err != nil || c.Op != authz.Create {
		return err
	}
	asked, err := c.System.Count(ctx, c.Type, ats.ScreeningQuestionWhere.JobID(c.Row.JobID).Filter())
	if err == nil && asked >= mostQuestions {
		return c.Refuse(field.Job, "has %d questions already, which is the most", mostQuestions)
	}
	return err
}

// answer is the fields that an applicant's answer and a guest's share.
type answer struct {
	questionID   *string
	questionText *string
	kind         *ats.QuestionKind
	choices      *[]string
	text         *string
}

var yes, no = []string{"Yes", "Y", "true"}, []string{"No", "N", "false"}

// settle keeps the question as it is now, and writes the answer as the question spells it.
func (a answer) settle(ctx context.Context, e *store.Event, jobID string) error {
	questionField, textField := ats.ScreeningAnswerField.Question.String(), ats.ScreeningAnswerField.Text.String()
	if a.questionID == nil {
		return e.Invalid(questionField, "must have a value")
	}
	question, err := store.Get[ats.ScreeningQuestion](ctx, e.System, *a.questionID)
	if err != nil {
		return err
	}
	if question == nil || question.JobID != jobID {
		return e.Invalid(questionField, "must be one of this job's questions")
	}
	*a.questionText, *a.kind, *a.choices = question.Text, question.Kind, question.Choices
	switch question.Kind {
	case ats.QuestionKindYesNo:
		for _, spellings := range [][]string{yes, no} {
			if _, meant := optionFor(spellings, *a.text); meant {
				*a.text = spellings[0]
				return nil
			}
		}
		return e.Invalid(textField, "must be yes or no")
	case ats.QuestionKindChoice:
		var offered bool
		if *a.text, offered = optionFor(question.Choices, *a.text); !offered {
			return e.Invalid(textField, "must be one of the question's choices")
		}
	default:
	}
	return nil
}

// requireAnswers spares someone whom the server adds, who was never asked.
func requireAnswers[T any](ctx context.Context, e *store.Event, jobID string, given store.Condition[T], question store.Field[T]) error {
	if e.Caller.Viewer().Holds(authz.System) {
		return nil
	}
	required, err := store.Find(ctx, e.System, ats.ScreeningQuestionWhere.JobID(jobID), ats.ScreeningQuestionWhere.IsRequired(true))
	if err != nil || len(required) == 0 {
		return err
	}
	answers, err := e.System.List(ctx, store.TypeOf[T](e.System), store.Query{Filter: given.Filter(), First: new(store.MaxPageSize)}, nil)
	if err != nil {
		return err
	}
	for _, q := range required {
		if !slices.ContainsFunc(answers.Rows, func(a store.Record) bool { return e.System.Reference(a, question.In(e.System)) == q.ID }) {
			return fault.Input(e.Path(ats.ApplicationField.Answers.String()), "must have an answer to the question %q", q.Text)
		}
	}
	return nil
}

func copyAnswers(ctx context.Context, system *store.Repo, inquiryID, applicationID string) error {
	answers, err := store.Find(ctx, system, ats.InquiryAnswerWhere.InquiryID(inquiryID))
	for i := 0; i < len(answers) && err == nil; i++ {
		a := answers[i]
		_, err = store.Create(ctx, system, &ats.ScreeningAnswer{
			ApplicationID: applicationID, QuestionID: a.QuestionID, QuestionText: a.QuestionText, Kind: a.Kind, Choices: a.Choices, Text: a.Text,
		})
	}
	return err
}
