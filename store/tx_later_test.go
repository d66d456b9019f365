package store_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"hiregate/authz"
	"hiregate/gateway"
	"hiregate/internal/testkit/library"
	"hiregate/internal/testkit/library/model"
	"hiregate/store"
)

func TestFollowUpRowsAreWrittenTogetherAndBeforeTheyAreMissed(t *testing.T) {
	t.Parallel()
	var l *library.Library
	var inserts atomic.Int32
	l = library.Open(t, withHooks(func(hooks *store.Hooks) {
		store.After(hooks, store.On{Ops: []authz.Operation{authz.Update}}, func(ctx context.Context, c store.Change[model.Book]) error {
			card := l.ID["card"]
			if *c.Row.Price == 0 {
				card = l.ID["North"]
			}
			for range 3 {
				if _, err := store.Create(ctx, c.System, &model.Loan{BookID: c.Row.ID, CardID: card}); err != nil {
					return err
				}
			}
			return nil
		})
	}), func(c *gateway.Config) {
		c.Middleware = append(c.Middleware, func(ctx context.Context, call store.Call, next func(context.Context) error) error {
			if strings.Contains(call.SQL, "INSERT INTO loans") {
				inserts.Add(1)
			}
			return next(ctx)
		})
	})
	head := l.As(library.Head)
	reprice := func(price int, selection string) string {
		return fmt.Sprintf("mutation { updateBook(id: %q, input: {price: %d}) { %s } }", l.ID["Emma"], price, selection)
	}
	head.Want(reprice(1, "loans { totalCount }"), `{"updateBook":{"loans":{"totalCount":3}}}`)
	// A follow-up that the database refuses undoes the write that it follows.
	head.Want(reprice(0, "price"), "CONFLICT")
	head.Want(fmt.Sprintf("{ book(id: %q) { price loans { totalCount } } }", l.ID["Emma"]), `{"book":{"price":1,"loans":{"totalCount":3}}}`)

	inserts.Store(0)
	err := l.Write(library.Head, func(ctx context.Context, repo *store.Repo) error {
		_, err := store.Update(ctx, repo, l.ID["Emma"], func(b *model.Book) { b.Price = new(2) })
		return err
	})
	if err != nil || inserts.Load() != 1 {
		t.Errorf("%d statements for three rows: %v", inserts.Load(), err)
	}
	head.Want("{ loans { totalCount } }", `{"loans":{"totalCount":7}}`)
}
