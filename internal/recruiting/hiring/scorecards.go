package hiring

import (
	"context"
	"slices"
	"strings"

	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

func registerScorecards(hooks *store.Hooks) {
	store.Before(hooks, onEdit, func(_ context.Context, c store.Change[ats.Job]) error {
		return checkOptions(c, ats.JobField.ScorecardCriteria, c.Row.ScorecardCriteria)
	})
	store.Before(hooks, onCreate, func(ctx context.Context, c store.Change[ats.Scorecard]) error {
		// The lock on the application comes first, as in any write to its interviews.
		interview, err := store.Hold[ats.Interview](ctx, c.System, c.Row.InterviewID)
		if err == nil && interview != nil && slices.Contains(interview.ScoredByIDs, c.Row.AuthorID) {
			return fault.Conflicting(fault.Duplicate, "you have submitted a scorecard for this interview already; change that one")
		}
		return err
	})
	store.After(hooks, onCreate, func(ctx context.Context, c store.Change[ats.Scorecard]) error {
		_, err := store.Update(ctx, c.System, c.Row.InterviewID, func(i *ats.Interview) { i.ScoredByIDs = append(i.ScoredByIDs, c.Row.AuthorID) })
		return err
	})
	store.Before(hooks, onCreate, checkCriterion)
}

// checkCriterion stores the job's own spelling.
func checkCriterion(ctx context.Context, c store.Change[ats.CriterionRating]) error {
	applicationID, err := applicationOfScorecard(ctx, c.System, c.Row.ScorecardID)
	if err != nil {
		return err
	}
	a, err := about(c.Event).applicant(ctx, applicationID)
	if err != nil {
		return err
	}
	job, err := store.Get[ats.Job](ctx, store.Only(c.System, ats.JobField.ScorecardCriteria), a.jobID)
	if err != nil {
		return err
	}
	named, known := optionFor(job.ScorecardCriteria, c.Row.Criterion)
	if c.Row.Criterion = named; !known {
		return c.Refuse(ats.CriterionRatingField.Criterion, "must be one of the job's scorecardCriteria")
	}
	return nil
}

func applicationOfScorecard(ctx context.Context, system *store.Repo, id string) (string, error) {
	scorecard, err := store.Get[ats.Scorecard](ctx, store.Only(system, ats.ScorecardField.Interview), id)
	if scorecard == nil {
		return "", err
	}
	return applicationOfInterview(ctx, system, scorecard.InterviewID)
}

func applicationOfInterview(ctx context.Context, system *store.Repo, id string) (string, error) {
	interview, err := store.Get[ats.Interview](ctx, store.Only(system, ats.InterviewField.Application), id)
	if interview == nil {
		return "", err
	}
	return interview.ApplicationID, nil
}

// optionFor finds what someone typed among some options, whatever its case and the spaces around it.
func optionFor(options []string, typed string) (option string, found bool) {
	i := slices.IndexFunc(options, func(o string) bool { return strings.EqualFold(strings.TrimSpace(o), strings.TrimSpace(typed)) })
	if i < 0 {
		return typed, false
	}
	return options[i], true
}

// checkOptions keeps optionFor from having to guess.
func checkOptions[T any](c store.Change[T], field store.Field[T], options []string) error {
	for i, option := range options {
		if _, twice := optionFor(options[:i], option); twice || strings.TrimSpace(option) == "" {
			return c.Refuse(field, "must have no entry that is blank, and none twice")
		}
	}
	return nil
}
