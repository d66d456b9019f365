package hiring

import (
	"context"
	"slices"
	"time"

	"hiregate/authz"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// longestInterview is the bound on durationMinutes.
const longestInterview = 24 * time.Hour

func endOf(i *ats.Interview) time.Time {
	return i.ScheduledAt.Add(time.Duration(i.DurationMinutes) * time.Minute)
}

// warnOfClashes looks at all of the employer's interviews, and at no other employer's. The words are the same whether or not
// the booker can read the other one. They come only with a booking, which is audited, so that nobody can map a hidden calendar unseen.
func warnOfClashes(ctx context.Context, c store.Change[ats.Interview]) error {
	i, field, where := c.Row, ats.InterviewField, ats.InterviewWhere
	if i.Status != ats.InterviewStatusScheduled || len(i.InterviewerIDs) == 0 || c.Caller.Viewer().Holds(authz.System) ||
		!c.Alters(field.ScheduledAt, field.DurationMinutes, field.Interviewers, field.Status) {
		return nil
	}
	near, err := store.Find(ctx, store.Only(c.System, field.ScheduledAt, field.DurationMinutes), where.EmployerID(i.EmployerID),
		where.InterviewerIDs(i.InterviewerIDs...), upcoming(i.ScheduledAt.Add(-longestInterview)), where.ScheduledBefore(endOf(i)))
	near = slices.DeleteFunc(near, func(other *ats.Interview) bool { return other.ID == i.ID || !endOf(other).After(i.ScheduledAt) })
	if err != nil || len(near) == 0 {
		return err
	}
	booked := store.Query{Filter: ats.UserWhere.IDs(i.InterviewerIDs...).Filter(), First: new(store.MaxPageSize)}
	panels, err := store.Only[ats.User](c.System).Related(ctx, field.Interviewers.In(c.System), store.IDs(near), booked, nil)
	if err != nil {
		return err
	}
	var busy []string
	for _, panel := range panels {
		busy = append(busy, store.IDs(panel.Rows)...)
	}
	colleagues, err := store.Find(ctx, store.Only(c.Caller, ats.UserField.Name), ats.UserWhere.IDs(distinct(busy)...))
	for _, colleague := range colleagues {
		i.Warnings = append(i.Warnings, colleague.Name+" is busy at that time.")
	}
	return err
}
