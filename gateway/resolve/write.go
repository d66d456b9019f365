package resolve

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/auth"
	"hiregate/loaders"
	"hiregate/store"
)

// revealer is a row with something, such as a secret, that only the reply to its write shows.
type revealer interface{ Reveal(written store.Record) }

// ReadBack returns rows as the viewer reads them after a write, which may have changed the viewer too.
// Someone who has just given up their right to a row, as an admin who deactivates their own seat has,
// still sees that one write's result.
func ReadBack[T any](ctx context.Context, written ...store.Record) ([]*T, error) {
	ids := store.IDs(written)
	rows, err := reread[T](ctx, ids)
	for _, row := range rows {
		if secret, ok := any(row).(revealer); ok {
			secret.Reveal(written[slices.Index(ids, any(row).(store.Record).Base().ID)])
		}
	}
	return rows, err
}

func reread[T any](ctx context.Context, ids []string) ([]*T, error) {
	repo := Repo(ctx)
	if repo.Tx().TouchedRoles() {
		viewer, err := auth.Refresh(ctx, repo.Tx(), repo.Viewer())
		if err != nil {
			return nil, err
		}
		loaders.From(ctx).Reset(repo.Tx().As(viewer))
		if rows, err := loaders.FindAll[T](ctx, ids); err != nil || len(rows) == len(ids) {
			return rows, err
		}
	}
	loaders.From(ctx).Reset(repo)
	return loaders.FindAll[T](ctx, ids)
}

// ReadBackOne is ReadBack for one row. It is nil if the viewer cannot read what they wrote.
func ReadBackOne[T any](ctx context.Context, written store.Record) (*T, error) {
	rows, err := ReadBack[T](ctx, written)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return rows[0], nil
}

func write[T any](ctx context.Context, w store.Write) (store.Record, error) {
	repo := Repo(ctx)
	w.Type = store.TypeOf[T](repo)
	return repo.Write(ctx, w)
}

func writeOne[T any](ctx context.Context, w store.Write) (*T, error) {
	written, err := write[T](ctx, w)
	if err != nil {
		return nil, err
	}
	return ReadBackOne[T](ctx, written)
}

func writeAll[T any](ctx context.Context, writes []store.Write) ([]*T, error) {
	repo := Repo(ctx)
	for i := range writes {
		writes[i].Type = store.TypeOf[T](repo)
	}
	written, err := repo.WriteAll(ctx, writes)
	if err != nil {
		return nil, err
	}
	return ReadBack[T](ctx, written...)
}

// Create resolves a mutation that creates a row of the struct T.
func Create[T any](ctx context.Context, input store.Input) (*T, error) {
	return writeOne[T](ctx, store.Write{Op: authz.Create, Input: &input, Path: "input"})
}

// CreateUnseen is Create for a row that the caller may never read. Show them no more than its id and time.
func CreateUnseen[T any](ctx context.Context, input store.Input) (*store.Row, error) {
	row, err := write[T](ctx, store.Write{Op: authz.Create, Input: &input, Path: "input"})
	if err != nil {
		return nil, err
	}
	return row.Base(), nil
}

// CreateAll resolves a mutation that creates several rows, or none.
func CreateAll[T any](ctx context.Context, inputs []*store.Input) ([]*T, error) {
	writes := make([]store.Write, len(inputs))
	for i, input := range inputs {
		writes[i] = store.Write{Op: authz.Create, Input: input, Path: fmt.Sprintf("inputs.%d", i)}
	}
	return writeAll[T](ctx, writes)
}

// Update resolves a mutation that changes a row.
func Update[T any](ctx context.Context, id string, input store.Input, ifUpdatedAt *time.Time) (*T, error) {
	return writeOne[T](ctx, store.Write{Op: authz.Update, ID: id, Input: &input, Path: "input", IfUpdatedAt: ifUpdatedAt})
}

// MoveOf puts a mutation's arguments together for Move and MoveAll.
func MoveOf[S, R ~string](to S, from *S, reason *R) store.Write {
	w := store.Write{Op: authz.Move, To: string(to)}
	if from != nil {
		w.From = string(*from)
	}
	if reason != nil {
		w.Reason = new(string(*reason))
	}
	return w
}

// Move resolves a mutation that changes a row's state.
func Move[T any](ctx context.Context, id string, w store.Write, ifUpdatedAt *time.Time) (*T, error) {
	w.ID, w.IfUpdatedAt = id, ifUpdatedAt
	return writeOne[T](ctx, w)
}

// MoveAll resolves a mutation that moves several rows, or none.
func MoveAll[T any](ctx context.Context, ids []string, w store.Write) ([]*T, error) {
	writes := make([]store.Write, len(ids))
	for i, id := range ids {
		if w.ID, w.Path = id, fmt.Sprintf("ids.%d", i); slices.ContainsFunc(ids[:i], func(other string) bool { return strings.EqualFold(id, other) }) {
			return nil, fault.Input(w.Path, "is given twice")
		}
		writes[i] = w
	}
	return writeAll[T](ctx, writes)
}

// Delete resolves a mutation that deletes a row, and returns its id.
func Delete[T any](ctx context.Context, id string, ifUpdatedAt *time.Time) (string, error) {
	row, err := write[T](ctx, store.Write{Op: authz.Delete, ID: id, IfUpdatedAt: ifUpdatedAt})
	if err != nil {
		return "", err
	}
	return row.Base().ID, nil
}
