package imports

import (
	"context"
	"errors"
	"slices"

	"hiregate/fault"
	"hiregate/internal/engine/sheet"
	"hiregate/store"
)

const (
	// A batch is one transaction. It holds its locks for a fraction of a second, and pays for one commit.
	batchWrites = 100
	batchRows   = 2000
	// A batch that has lost a race is tried so many times.
	raceAttempts = 5
)

// Progress counts the rows of a file that have been dealt with. In a dry run, it counts what would happen.
type Progress struct {
	// Unchanged rows are there already, or repeat an earlier row of the file.
	Created, Unchanged, Refused int
	Notes                       []string
}

// Done is how many rows are counted.
func (p Progress) Done() int { return p.Created + p.Unchanged + p.Refused }

// Run is one pass over a table. It only adds rows, so running it again changes nothing.
type Run struct {
	// Owner is who imports. They are loaded afresh for each batch.
	Owner  store.Identity
	Tenant string
	// ID is the trace of its writes.
	ID string
	// DryRun undoes each batch once it has passed the pipeline.
	DryRun bool
	// Progress is where the next batch starts.
	Progress Progress

	// hold and record, if set, begin and end the transaction that keeps a batch.
	hold   func(context.Context, *store.Repo) error
	record func(context.Context, *store.Repo, *batch) error

	reading *reading
	planner Planner
	// turn is the number that the next batch gets unless another import comes between.
	turn int64
	// first holds the first row with each key.
	first map[string]int
}

// batch is one attempt at the next rows.
type batch struct {
	Progress
	problems []store.ImportProblem
	// end is the row before which it stops. refused is what the pipeline has said of the rows that it tried first.
	end     int
	refused map[int]*fault.Error
	// writes counts the rows that it has tried, and last is the latest of them.
	writes, last int
}

// Begin checks the settings, and comes before Step.
func (r *Run) Begin(k *Kind, t *sheet.Table, s Settings) (err error) {
	if r.reading, err = newReading(k, t, s); err == nil {
		r.Progress.Notes = r.reading.notes
	}
	return err
}

// Finished reports whether every row is counted.
func (r *Run) Finished() bool { return r.Progress.Done() == len(r.reading.table.Rows) }

var errUndone = errors.New("a dry run keeps nothing")

// Step deals with the next rows, and returns those that it refuses. After an error, none of them is written or counted.
//
// A refused write spoils its transaction. The rows before it are then written by themselves, so no row is tried more than twice.
func (r *Run) Step(ctx context.Context, db *store.DB) ([]store.ImportProblem, error) {
	end, refused := min(r.Progress.Done()+batchRows, len(r.reading.table.Rows)), map[int]*fault.Error{}
	for races := 0; ; {
		b := &batch{Progress: r.Progress, end: end, refused: refused}
		err := r.attempt(ctx, db, b)
		if err == nil {
			r.Progress = b.Progress
			return b.problems, nil
		}
		switch refusal := fault.From(err); {
		case refusal.Reason == fault.Stale && races < raceAttempts:
			races++
		case b.writes == 0 || !isAboutTheRow(refusal):
			return nil, err
		case b.writes == 1:
			refused[b.last], end = refusal, b.last+1
		default:
			end = b.last
		}
	}
}

func isAboutTheRow(refusal *fault.Error) bool {
	return slices.Contains([]fault.Code{fault.BadUserInput, fault.NotFound, fault.Forbidden, fault.Conflict}, refusal.Code) && refusal.Reason != fault.Stale
}

func (r *Run) attempt(ctx context.Context, db *store.DB, b *batch) error {
	viewer, err := db.LoadViewer(ctx, r.Owner)
	if err != nil {
		return err
	}
	viewer.TraceID = r.ID
	viewer = viewer.ConfinedTo(r.Tenant)
	inTransaction := func(steps ...func(context.Context, *store.Repo, *batch) error) error {
		return db.WriteFor(viewer).Do(ctx, viewer, func(repo *store.Repo) (err error) {
			if r.hold != nil {
				err = r.hold(ctx, repo)
			}
			for _, step := range steps {
				if err == nil && step != nil {
					err = step(ctx, repo, b)
				}
			}
			return err
		})
	}
	if !r.DryRun {
		if err = inTransaction(r.prepare, r.write, r.record); err == nil {
			r.turn++
		}
		return err
	}
	undo := func(context.Context, *store.Repo, *batch) error { return errUndone }
	if err = inTransaction(r.prepare, r.write, undo); !errors.Is(err, errUndone) {
		return err
	}
	return inTransaction(r.record)
}

// prepare makes sure that what rows are compared with is current, as far as imports have changed it.
func (r *Run) prepare(ctx context.Context, repo *store.Repo, b *batch) (err error) {
	if err := r.reading.kind.permit(ctx, repo, r.Tenant); err != nil {
		return err
	}
	turn := r.turn
	if !r.DryRun {
		if turn, err = repo.Imports().TakeTurn(ctx, r.Tenant); err != nil {
			return err
		}
	}
	if r.planner != nil && turn == r.turn {
		return nil
	}
	resumed := r.first == nil
	if r.planner, err = r.reading.kind.Prepare(ctx, repo, r.Tenant); err != nil {
		return err
	}
	if r.turn = turn; resumed {
		r.first = map[string]int{}
		for i := 0; i < b.Done() && err == nil; i++ {
			_, _, err = r.plan(ctx, repo, i)
		}
		if err != nil {
			r.planner, r.first = nil, nil
		}
	}
	return err
}

func (r *Run) plan(ctx context.Context, repo *store.Repo, i int) (*Record, Entry, error) {
	rows := r.reading.table.Rows
	record := &Record{reading: r.reading, row: rows[i]}
	if rows[i].Flaw != "" {
		record.Refuse("", "%s", rows[i].Flaw)
		return record, Entry{}, nil
	}
	entry, err := r.planner(ctx, repo, record)
	if err != nil || record.Refused() || entry.Key == "" {
		return record, entry, err
	}
	switch first, seen := r.first[entry.Key]; {
	case !seen || first == i:
		r.first[entry.Key] = i
	case record.sameAs(rows[first]):
		entry.Write = nil
	default:
		record.Refuse("", "repeats line %d with other values; remove one of the two", rows[first].Line)
	}
	return record, entry, nil
}

func (r *Run) write(ctx context.Context, repo *store.Repo, b *batch) error {
	for i := b.Done(); i < b.end && b.writes < batchWrites; i++ {
		record, entry, err := r.plan(ctx, repo, i)
		if err != nil {
			return err
		}
		if refusal := b.refused[i]; refusal != nil {
			record.refuseAs(refusal)
		}
		created := false
		if !record.Refused() && entry.Write != nil {
			b.writes, b.last = b.writes+1, i
			if created, err = entry.Write(ctx, repo); err != nil {
				return err
			}
		}
		switch {
		case record.Refused():
			b.Refused, b.problems = b.Refused+1, append(b.problems, *record.problem)
		case created:
			b.Created++
		default:
			b.Unchanged++
		}
	}
	return nil
}
