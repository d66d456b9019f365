package hiring

import (
	"context"
	"fmt"
	"slices"
	"time"

	"hiregate/authz"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

func registerInterviews(hooks *store.Hooks) {
	// Otherwise an interview booked while its application is being rejected would escape cancellation.
	store.LockUnder(hooks, ats.InterviewField.Application)
	store.Before(hooks, onEdit, checkInterviewers)
	store.Before(hooks, onUpdate, checkRescheduling)
	store.After(hooks, onCreate, func(ctx context.Context, c store.Change[ats.Interview]) error {
		if err := noteActivity(ctx, c.System, c.Row.ApplicationID, c.Now); err != nil {
			return err
		}
		return about(c.Event).tellAttendees(ctx, c.Row, ats.NotificationKindInterviewScheduled, "An interview for %s has been scheduled.")
	})
	store.After(hooks, onUpdate, func(ctx context.Context, c store.Change[ats.Interview]) error {
		if !c.Alters(ats.InterviewField.ScheduledAt) {
			return nil
		}
		return c.System.Secrets().ForgetReminder(ctx, c.Row.ID)
	})
	store.After(hooks, on(authz.Create, authz.Update, authz.Move), warnOfClashes)
	store.After(hooks, onUpdate, announceArrangements)
	store.After(hooks, on(authz.Move, authz.Delete), announceInterviewStatus)
}

func upcoming(now time.Time) store.Condition[ats.Interview] {
	return ats.InterviewWhere.Status(ats.InterviewStatusScheduled).And(ats.InterviewWhere.ScheduledAfter(now))
}

func except(ids, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(unwanted, id) })
}

// checkInterviewers judges only those who are added, so that one who has left since does not freeze the interview.
func checkInterviewers(ctx context.Context, c store.Change[ats.Interview]) error {
	added := c.Row.InterviewerIDs
	if c.Previous != nil {
		added = except(added, c.Previous.InterviewerIDs)
	}
	eligible, who := staff(c.Row.EmployerID), "active members of the employer"
	if c.Row.IsConfidential {
		a, err := about(c.Event).applicant(ctx, c.Row.ApplicationID)
		if err != nil {
			return err
		}
		eligible, who = a.staff(), "admins and members of the job's team, since the job is confidential"
	}
	members, err := eligible.among(added)(ctx, c.System)
	if err == nil && len(members) < len(added) {
		return c.Refuse(ats.InterviewField.Interviewers, "must name only %s", who)
	}
	return err
}

// checkRescheduling keeps a past interview, which the end of its application did not cancel, from becoming a future one.
func checkRescheduling(ctx context.Context, c store.Change[ats.Interview]) error {
	if !c.Alters(ats.InterviewField.ScheduledAt) || c.Row.Status != ats.InterviewStatusScheduled || !c.Row.ScheduledAt.After(c.Now) {
		return nil
	}
	application, err := store.Get[ats.Application](ctx, store.Only(c.System, ats.ApplicationField.Stage), c.Row.ApplicationID)
	if err == nil && application.Stage.Final() {
		return c.Refuse(ats.InterviewField.ScheduledAt, "must not be in the future, since the application has ended")
	}
	return err
}

// tellAttendees notifies the seeker, and the interviewers who can still see the job. The format takes the job's title.
func (n notifier) tellAttendees(ctx context.Context, i *ats.Interview, kind ats.NotificationKind, format string) error {
	a, err := n.applicant(ctx, i.ApplicationID)
	if err != nil {
		return err
	}
	n.jobID = a.jobID
	panel, err := a.staff().among(i.InterviewerIDs)(ctx, n.system)
	if err != nil {
		return err
	}
	if len(a.seeker) == 0 {
		if err := n.system.Post(ctx, interviewLetter(i, kind, "")); err != nil {
			return err
		}
	}
	return n.tellOfInterview(ctx, i, people(append(panel, a.seeker...)...), kind, fmt.Sprintf(format, a.jobTitle))
}

// tellOfInterview mails the one who acted too: they get no notification, but their calendar needs the entry.
func (n notifier) tellOfInterview(ctx context.Context, i *ats.Interview, to audience, kind ats.NotificationKind, text string) error {
	users, err := to(ctx, n.system)
	if err == nil {
		_, err = n.notify(ctx, people(users...), kind, text)
	}
	for _, user := range distinct(users) {
		if err == nil {
			err = n.system.Post(ctx, interviewLetter(i, kind, user))
		}
	}
	return err
}

// interviewLetter is to the applicant if it names no user.
func interviewLetter(i *ats.Interview, kind ats.NotificationKind, userID string) store.Letter {
	return store.Letter{Kind: LetterInterview, To: userID, About: i.ID, Under: i.ApplicationID, Topic: string(kind)}
}

// announceArrangements keeps a change of interviewers from the seeker, who may not read who they are.
// An erasure, which blanks the place as SYSTEM, is no change of plan.
func announceArrangements(ctx context.Context, c store.Change[ats.Interview]) error {
	if c.Row.Status != ats.InterviewStatusScheduled || c.Caller.Viewer().Holds(authz.System) {
		return nil
	}
	n := about(c.Event)
	added, dropped := except(c.Row.InterviewerIDs, c.Previous.InterviewerIDs), except(c.Previous.InterviewerIDs, c.Row.InterviewerIDs)
	if c.Alters(ats.InterviewField.ScheduledAt, ats.InterviewField.DurationMinutes, ats.InterviewField.Mode, ats.InterviewField.LocationOrLink) {
		asBefore := *c.Row
		asBefore.InterviewerIDs = except(c.Row.InterviewerIDs, added)
		if err := n.tellAttendees(ctx, &asBefore, ats.NotificationKindInterviewChanged, "The time or place of an interview for %s has changed."); err != nil {
			return err
		}
	}
	if !c.Alters(ats.InterviewField.Interviewers) {
		return nil
	}
	a, err := n.applicant(ctx, c.Row.ApplicationID)
	if err != nil {
		return err
	}
	err = n.tellOfInterview(ctx, c.Row, people(added...).without(a.seeker...), ats.NotificationKindInterviewScheduled,
		"You have been added to an interview for "+a.jobTitle+".")
	if err != nil {
		return err
	}
	return n.tellOfInterview(ctx, c.Row, a.staff().among(dropped).without(a.seeker...), ats.NotificationKindInterviewChanged,
		"You are no longer needed at an interview for "+a.jobTitle+".")
}

func announceInterviewStatus(ctx context.Context, c store.Change[ats.Interview]) error {
	n, scheduled := about(c.Event), c.Row.Status == ats.InterviewStatusScheduled
	switch {
	case c.Op == authz.Delete && scheduled, c.Op == authz.Move && c.Row.Status == ats.InterviewStatusCancelled:
		return n.tellAttendees(ctx, c.Row, ats.NotificationKindInterviewChanged, "An interview for %s has been cancelled.")
	case scheduled:
		return n.tellAttendees(ctx, c.Row, ats.NotificationKindInterviewScheduled, "An interview for %s has been scheduled again.")
	}
	return nil
}
