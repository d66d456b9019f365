package store_test

import (
	"context"
	"testing"
	"time"

	"hiregate/authz"
	"hiregate/internal/testkit/library"
	"hiregate/internal/testkit/library/model"
	"hiregate/store"
)

func TestAHookGivesANewRowAPast(t *testing.T) {
	t.Parallel()
	then := time.Date(2019, 3, 5, 0, 0, 0, 0, time.UTC)
	l := library.Open(t, withHooks(func(hooks *store.Hooks) {
		store.Before(hooks, store.On{Ops: []authz.Operation{authz.Create}}, func(_ context.Context, c store.Change[model.Loan]) error {
			c.StartIn(string(model.LoanStateBack))
			c.Backdate(then)
			return nil
		})
	}))
	l.AsSystem(func(ctx context.Context, system *store.Repo) error {
		loan, err := store.Get[model.Loan](ctx, system, l.ID["loan of Dune"])
		if err == nil && (loan.State != model.LoanStateBack || !loan.CreatedAt.Equal(then) || !loan.UpdatedAt.After(then)) {
			t.Errorf("got %+v", loan)
		}
		return err
	})
}
