package app

import (
	"context"
	"time"

	"hiregate/authz"
	"hiregate/internal/hiring"
	"hiregate/internal/schedule"
	"hiregate/store"
)

// longestToken is longer than any provider's token should last.
const longestToken = 30 * 24 * time.Hour

// Tasks lists the server's scheduled work.
func (a *App) Tasks() []schedule.Task {
	return []schedule.Task{
		a.task("interview reminders", 5*time.Minute, hiring.RemindOfInterviews),
		a.task("credential reminders", time.Hour, hiring.RemindOfCredentials),
		a.task("expired sessions and reminder marks", time.Hour, dropExpired),
		{Name: "expired files", Every: time.Hour, Run: func(ctx context.Context, _ time.Time) error { return a.Files.Expire(ctx) }},
	}
}

func (a *App) task(name string, every time.Duration, run func(context.Context, *store.DB, time.Time) error) schedule.Task {
	return schedule.Task{Name: name, Every: every, Run: func(ctx context.Context, now time.Time) error { return run(ctx, a.DB, now) }}
}

func dropExpired(ctx context.Context, db *store.DB, now time.Time) error {
	return db.Write().Do(ctx, new(authz.Viewer).AsSystem(), func(system *store.Repo) error {
		if err := system.Secrets().ForgetErasedLogins(ctx, now.Add(-longestToken)); err != nil {
			return err
		}
		return system.Secrets().DropExpired(ctx, now)
	})
}
