package hiring

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

const (
	longestRetention = 120
	// anonymizedAtOnce keeps a transaction short, since every other erasure waits for it.
	anonymizedAtOnce = 20
)

// Retention is one employer's at one moment. The preview and the task both go by it.
type Retention struct {
	employerID  string
	EndedBefore time.Time
}

// NewRetention checks its arguments as a caller's.
func NewRetention(employerID string, months int, now time.Time) (*Retention, error) {
	if months < 1 || months > longestRetention {
		return nil, fault.Input("months", "must be from 1 to %d", longestRetention)
	}
	before := now.UTC().AddDate(0, -months, 0)
	if before.Day() != now.UTC().Day() {
		// A month before 31 March would be 3 March, which is less than a month.
		before = before.AddDate(0, 0, -before.Day())
	}
	id, err := store.ParseID("employerId", employerID)
	return &Retention{id, before}, err
}

// DueApplications leaves out hires, whose records an employer has other reasons to keep.
func (r *Retention) DueApplications() store.Condition[ats.Application] {
	where := ats.ApplicationWhere
	return where.EmployerID(r.employerID).And(where.Stage(ats.StageRejected, ats.StageWithdrawn), where.LastActivityBefore(r.EndedBefore), where.Identified(true))
}

// DueInquiries are those that never became an application.
func (r *Retention) DueInquiries() store.Condition[ats.Inquiry] {
	where := ats.InquiryWhere
	return where.EmployerID(r.employerID).And(where.Status(ats.InquiryStatusRejected, ats.InquiryStatusSpam), where.UpdatedBefore(r.EndedBefore), where.Identified(true))
}

// AnonymizeEnded applies each employer's retentionMonths. They take turns, so that one's backlog or failure holds up no other.
func AnonymizeEnded(ctx context.Context, db *store.DB, now time.Time) error {
	var waiting []*ats.Employer
	failed := db.Read().Do(ctx, scheduler, func(system *store.Repo) (err error) {
		waiting, err = store.Find(ctx, store.Only[ats.Employer](system), ats.EmployerWhere.RetentionMonthsAtLeast(1))
		return err
	})
	for ; len(waiting) > 0 && ctx.Err() == nil; waiting = waiting[1:] {
		a := &anonymizer{employerID: waiting[0].ID, now: now}
		if err := db.Write().Do(ctx, scheduler, func(system *store.Repo) error { return a.batch(ctx, system) }); err != nil {
			failed = errors.Join(failed, fmt.Errorf("employer %s: %w", a.employerID, err))
		} else if len(a.keys) > 0 {
			waiting = append(waiting, waiting[0])
		}
	}
	return errors.Join(failed, ctx.Err())
}

// anonymizer does one batch of one employer's rows.
type anonymizer struct {
	system     *store.Repo
	employerID string
	now        time.Time
	// keys are the profiles and inquiries that are nobody's any longer, to be erased with all beneath them.
	keys []string
}

func (a *anonymizer) batch(ctx context.Context, system *store.Repo) error {
	if err := system.TakeErasuresTurn(ctx); err != nil {
		return err
	}
	// It is read anew, so that turning it off stops a run.
	employer, err := store.Get[ats.Employer](ctx, system, a.employerID)
	if employer == nil || employer.RetentionMonths == nil {
		return err
	}
	retention, err := NewRetention(employer.ID, *employer.RetentionMonths, a.now)
	if a.system = system; err == nil {
		err = eachDue(ctx, system, retention.DueApplications(), ats.ApplicationWhere.IDs, a.application)
	}
	if err == nil {
		err = eachDue(ctx, system, retention.DueInquiries(), ats.InquiryWhere.IDs, a.inquiry)
	}
	if err == nil && len(a.keys) > 0 {
		_, err = system.Erase(ctx, store.Person{IDs: a.keys})
	}
	return err
}

// eachDue holds each of a batch of rows, and passes over one that has been taken up again meanwhile.
func eachDue[T any](ctx context.Context, system *store.Repo, due store.Condition[T], withID func(...string) store.Condition[T], do func(context.Context, *T) error) error {
	page, err := store.Only[T](system).List(ctx, store.TypeOf[T](system), store.Query{Filter: due.Filter(), First: new(anonymizedAtOnce)}, nil)
	if err != nil {
		return err
	}
	for _, id := range store.IDs(page.Rows) {
		if _, err := store.Hold[T](ctx, system, id); err != nil {
			return err
		}
		still, err := store.Find(ctx, system, due, withID(id))
		if len(still) > 0 {
			err = do(ctx, still[0])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// application gives it a blank profile, unless its own has no account and serves nothing else.
func (a *anonymizer) application(ctx context.Context, application *ats.Application) error {
	profile, err := store.Hold[ats.Candidate](ctx, a.system, application.CandidateID)
	if err != nil {
		return err
	}
	siblings, err := store.Find(ctx, store.Only[ats.Application](a.system), ats.ApplicationWhere.CandidateID(profile.ID))
	if err == nil && (profile.UserID != nil || len(siblings) > 1) {
		profile, err = store.Create(ctx, a.system, &ats.Candidate{FullName: new(ats.ErasedName), ProfileVisibility: ats.ProfileVisibilityHidden})
	}
	if err != nil {
		return err
	}
	a.keys = append(a.keys, profile.ID)
	if err := a.system.Secrets().Call(ctx, "detach_applicant", application.ID, profile.ID); err != nil {
		return err
	}
	sources, err := store.Find(ctx, a.system, ats.InquiryWhere.ApplicationID(application.ID))
	for i := 0; i < len(sources) && err == nil; i++ {
		err = a.inquiry(ctx, sources[i])
	}
	if err == nil {
		_, err = store.Update(ctx, a.system, application.ID, func(row *ats.Application) { row.AnonymizedAt = &a.now })
	}
	return err
}

func (a *anonymizer) inquiry(ctx context.Context, inquiry *ats.Inquiry) error {
	a.keys = append(a.keys, inquiry.ID)
	if err := a.system.Secrets().Call(ctx, "detach_sender", inquiry.ID); err != nil {
		return err
	}
	_, err := store.Update(ctx, a.system, inquiry.ID, func(row *ats.Inquiry) { row.AnonymizedAt = &a.now })
	return err
}
