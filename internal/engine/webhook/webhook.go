// Package webhook delivers each webhook's change feed, signed as Standard Webhooks specifies.
//
// It does not use the queue of package work, whose few workers a slow receiver would hold. Each webhook that has
// something due gets a goroutine of its own, which holds no connection to the database while it waits for an answer.
package webhook

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"hiregate/store"
)

const (
	// mostSenders bounds the webhooks that one process sends to at once. Each gives way to others after a turn.
	mostSenders = 1000
	turn        = 10 * time.Second
	// leaseTerm outlasts one try. It is also how long a webhook waits after its sender was killed.
	leaseTerm = answerWithin + 5*time.Second
	// recordWithin lets a sender that is being stopped say what it has done.
	recordWithin = 5 * time.Second

	// DeliveriesKept is how long the log of deliveries goes back.
	DeliveriesKept = 30 * 24 * time.Hour
)

// Options are the settings of webhooks.
type Options struct {
	AllowNetworks []string `name:"webhook-allow-networks" placeholder:"CIDR" help:"Networks that are not public, and to which webhooks may be sent all the same. Any tenant's admin can then post to them."`
}

// Service queues and sends deliveries. Any number may run on one database.
type Service struct {
	db      *store.DB
	client  *http.Client
	poll    time.Duration
	log     *slog.Logger
	senders atomic.Int64
	// due wakes the loop that starts senders.
	due chan struct{}
}

// New returns a service that has not started. It looks for work at the interval.
func New(db *store.DB, opts Options, poll time.Duration, log *slog.Logger) (*Service, error) {
	g, err := newGuard(opts.AllowNetworks)
	return &Service{db: db, client: newClient(g), poll: poll, log: log, due: make(chan struct{}, 1)}, err
}

// Run works until ctx has ended and the senders have stopped.
func (s *Service) Run(ctx context.Context) {
	defer s.client.CloseIdleConnections()
	var all sync.WaitGroup
	defer all.Wait()
	all.Go(func() { s.queue(ctx) })
	for ctx.Err() == nil {
		leases, err := s.db.LeaseWebhooks(ctx, mostSenders-int(s.senders.Load()), leaseTerm)
		s.report(ctx, "cannot look for webhooks' deliveries", err)
		for _, lease := range leases {
			s.senders.Add(1)
			all.Go(func() {
				defer s.senders.Add(-1)
				s.report(ctx, "cannot keep track of a webhook's deliveries", s.send(ctx, lease))
			})
		}
		s.wait(ctx, s.due)
	}
}

func (s *Service) queue(ctx context.Context) {
	for ctx.Err() == nil {
		more, err := s.db.QueueDeliveries(ctx, s.wake)
		if s.report(ctx, "cannot queue a webhook's deliveries", err); !more {
			s.wait(ctx, nil)
		}
	}
}

func (s *Service) wake() {
	select {
	case s.due <- struct{}{}:
	default:
	}
}

func (s *Service) wait(ctx context.Context, early <-chan struct{}) {
	select {
	case <-ctx.Done():
	case <-early:
	case <-time.After(s.poll):
	}
}

// send records a try only once it has ended, so one that a crash cuts short is made again.
func (s *Service) send(ctx context.Context, lease *store.WebhookLease) (err error) {
	finish := func(work func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordWithin)
		defer cancel()
		return work(ctx)
	}
	defer func() {
		if err = errors.Join(err, finish(lease.End)); err == nil {
			s.wake()
		}
	}()
	for until := time.Now().Add(turn); time.Now().Before(until); {
		d, err := lease.Next(ctx)
		if err != nil || d == nil {
			return err
		}
		outcome := try(ctx, s.client, d)
		if ctx.Err() != nil && outcome.ResponseStatus == 0 {
			return nil
		}
		if err := finish(func(ctx context.Context) error { return lease.Record(ctx, d, outcome) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) report(ctx context.Context, message string, err error) {
	if err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, message+", and will try again", "error", err)
	}
}
