package gateway

import (
	"context"
	"slices"
	"sync"
	"time"

	"hiregate/authz"
	"hiregate/internal/engine/webhook"
	"hiregate/internal/engine/work"
	"hiregate/store"
)

// longestToken is longer than any provider's token should last.
const longestToken = 30 * 24 * time.Hour

// Tasks lists the recurring work: the product's, and the engine's own.
func (g *Gateway) Tasks() []Task {
	tasks := append(slices.Clone(g.tasks), Task{"expired sessions, links and marks", time.Hour, dropExpired})
	tasks = append(tasks, Task{"the change log", time.Minute, func(ctx context.Context, db *store.DB, now time.Time) error { return db.TendChanges(ctx, now) }})
	if g.DB.HasWebhooks() {
		tasks = append(tasks, Task{"old deliveries of webhooks", time.Hour, func(ctx context.Context, db *store.DB, now time.Time) error {
			return db.PruneDeliveries(ctx, now.Add(-webhook.DeliveriesKept))
		}})
	}
	tasks = append(tasks, Task{"old records of reads", time.Hour, func(ctx context.Context, db *store.DB, now time.Time) error { return db.DropOldReads(ctx, now) }})
	if g.Files != nil {
		tasks = append(tasks, Task{"expired files", time.Hour, func(ctx context.Context, _ *store.DB, _ time.Time) error { return g.Files.Expire(ctx) }})
	}
	return tasks
}

// Run works the queues, of tasks, mail, webhooks and imports, and returns when ctx has ended and the running jobs have stopped.
// Any number of gateways may run at once, and each job goes to one of them.
func (g *Gateway) Run(ctx context.Context) {
	var beside sync.WaitGroup
	defer beside.Wait()
	if g.DB.HasWebhooks() {
		beside.Go(func() { g.webhooks.Run(ctx) })
	}
	if g.imports != nil {
		beside.Go(func() { g.imports.Run(ctx) })
	}
	g.worker.Run(ctx)
}

func (g *Gateway) prepareWork(config Config) (err error) {
	if g.webhooks, err = webhook.New(g.DB, config.Webhooks, config.Work.PollInterval, config.Log); err != nil {
		return err
	}
	var tasks []work.Task
	for _, task := range g.Tasks() {
		run := func(ctx context.Context) error { return task.Run(ctx, g.DB, time.Now()) }
		tasks = append(tasks, work.Task{Name: task.Name, Every: task.Every, Run: run})
	}
	var deliver work.Deliver
	if g.mail != nil {
		deliver = g.mail.Deliver
	}
	g.worker, err = work.New(g.DB, config.Work, tasks, deliver, config.Log)
	return err
}

func dropExpired(ctx context.Context, db *store.DB, now time.Time) error {
	return db.Write().Do(ctx, new(authz.Viewer).AsSystem(), func(system *store.Repo) error {
		if err := system.Secrets().ForgetErasedLogins(ctx, now.Add(-longestToken)); err != nil {
			return err
		}
		if err := system.Secrets().DropLapsedMail(ctx, now); err != nil {
			return err
		}
		return system.Secrets().DropExpired(ctx, now)
	})
}
