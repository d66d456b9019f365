package imports

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/google/uuid"

	"hiregate/fault"
	"hiregate/store"
)

// mostAttempts is how often an import is taken up without getting on, before it is given up.
const mostAttempts = 10

var errTaken = errors.New("the import was cancelled, or another server has it")

// Run works on started imports until ctx has ended. Any number of servers may run it.
//
// A batch and its count commit together, so whoever takes over after a crash goes on at the very next row.
// This is no job of the queue, which takes minutes to give a lost job to another server.
func (s *Service) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	places := make(chan struct{}, atOnce)
	for poll := time.Tick(s.opts.Poll); ; {
		select {
		case <-ctx.Done():
			return
		case <-poll:
		}
		if len(places) == atOnce {
			continue
		}
		worker := uuid.NewString()
		var stored *store.Import
		err := asSystem(ctx, s.db, func(imports store.Imports) (err error) {
			stored, err = imports.Claim(ctx, worker)
			return err
		})
		if err != nil && ctx.Err() == nil && !fault.Is(err, fault.Unavailable) {
			s.log.ErrorContext(ctx, "cannot look for imports", "error", err.Error())
		}
		if err == nil && stored != nil {
			places <- struct{}{}
			running.Go(func() {
				defer func() { <-places }()
				s.settle(ctx, stored, worker, s.work(ctx, stored, worker))
			})
		}
	}
}

func (s *Service) work(ctx context.Context, stored *store.Import, worker string) (err error) {
	// One file must not take the server down, and then each server that takes it up.
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	m, err := s.kinds.open(stored)
	if err != nil {
		return err
	}
	run := &Run{Owner: stored.Owner, Tenant: m.Tenant, ID: m.ID, DryRun: m.State == store.ImportChecking, Progress: m.Progress}
	run.hold = func(ctx context.Context, repo *store.Repo) error { return hold(ctx, repo.Imports(), m.ID, worker) }
	run.record = func(ctx context.Context, repo *store.Repo, b *batch) error {
		state, finished := m.State, b.Done() == m.Outline.Rows
		if finished && run.DryRun {
			state = store.ImportChecked
		}
		if err := repo.Imports().Record(ctx, m.ID, state, encode(b.Progress), b.problems); err != nil || !finished || run.DryRun {
			return err
		}
		return repo.Imports().End(ctx, m.ID, store.ImportDone, "")
	}
	// It is held while it is unpacked, which can take longer than the lease.
	err = asSystem(ctx, s.db, func(imports store.Imports) error {
		if err := hold(ctx, imports, m.ID, worker); err != nil {
			return err
		}
		cells, err := imports.Cells(ctx, m.ID)
		if err != nil {
			return err
		}
		t, err := unpack(cells)
		if err != nil {
			return err
		}
		return run.Begin(m.Kind, t, m.Settings)
	})
	for err == nil && !run.Finished() {
		_, err = run.Step(ctx, s.db)
	}
	return err
}

func hold(ctx context.Context, imports store.Imports, id, worker string) error {
	held, err := imports.Hold(ctx, id, worker)
	if err == nil && !held {
		return errTaken
	}
	return err
}

// settle ends an import that cannot go on. After any other failure, it is taken up again when its lease runs out.
func (s *Service) settle(ctx context.Context, stored *store.Import, worker string, failure error) {
	if failure == nil || ctx.Err() != nil || errors.Is(failure, errTaken) {
		return
	}
	s.log.WarnContext(ctx, "an import has stopped", "trace_id", stored.ID, "attempt", stored.Attempts, "error", failure.Error())
	why := "whoever started it may no longer import here"
	if !fault.Is(failure, fault.Forbidden) && !fault.Is(failure, fault.Unauthenticated) {
		if why = "the server could not go on with it; import the file again"; stored.Attempts < mostAttempts {
			return
		}
	}
	// If this fails, the next attempt comes here again.
	_ = asSystem(ctx, s.db, func(imports store.Imports) error {
		if err := hold(ctx, imports, stored.ID, worker); err != nil {
			return err
		}
		return imports.End(ctx, stored.ID, store.ImportFailed, why)
	})
}
