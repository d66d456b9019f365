package store_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"hiregate/gateway"
	"hiregate/internal/testkit/library"
	"hiregate/internal/testkit/pgtest"
	"hiregate/store"
)

func TestARowWithItsRelationsTakesOneRoundTrip(t *testing.T) {
	t.Parallel()
	var tap pgtest.Wiretap
	l := library.Open(t, func(c *gateway.Config) {
		c.Store.ListenURL, c.Store.URL, c.Store.PoolSize = c.Store.URL, tap.Attach(t, c.Store.URL), 1
	})
	head := l.As(library.Head)
	head.Want("{ viewer { roles } }", `{"viewer":{"roles":["ANYONE","USER","HEAD"]}}`)
	// The first has to prepare the statement, and does so in the same message.
	for range 2 {
		tap.Take()
		head.Want(fmt.Sprintf("{ loan(id: %q) { state book { title branch { name } } } }", l.ID["loan of Dune"]),
			`{"loan":{"state":"OUT","book":{"title":"Dune","branch":{"name":"North"}}}}`)
		if trips := tap.Take(); len(trips) != 1 || strings.Contains(trips[0], head.Token) {
			t.Errorf("%d round trips: %q", len(trips), trips)
		}
	}

	// PostgreSQL logs the text of a message that fails, so what a person typed travels apart from it.
	head.Want(`{ users(filter: {email: "head@north.example"}) { totalCount } }`, `{"users":{"totalCount":1}}`)
	if trips := tap.Take(); strings.Contains(strings.Join(trips, ""), "north.example") {
		t.Errorf("an address stands in: %q", trips)
	}
}

func TestAStaleViewerIsGivenNothing(t *testing.T) {
	t.Parallel()
	l := library.Open(t)
	other, err := gateway.New(t.Context(), gateway.DefaultConfig(library.Product, l.RuntimeURL))
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	elsewhere := *l.Server
	elsewhere.Gateway = other
	exec := func(statement string) {
		if _, err := l.Owner.Exec(statement); err != nil {
			t.Fatal(err)
		}
	}
	// They differ in how their first statement travels: with the proof, after it, and not at all.
	for _, q := range []struct{ query, asHead, asClerk string }{
		{fmt.Sprintf("{ book(id: %q) { price } }", l.ID["Dune"]), `{"book":{"price":10}}`, `{"book":{"price":null}}`},
		{`{ books(filter: {search: "dune"}) { nodes { price } } }`, `{"books":{"nodes":[{"price":10}]}}`, `{"books":{"nodes":[{"price":null}]}}`},
		{"{ viewer { roles } }", `{"viewer":{"roles":["ANYONE","USER","HEAD"]}}`, `{"viewer":{"roles":["ANYONE","USER","CLERK"]}}`},
	} {
		for name, end := range map[string]func(token string){
			"here": func(token string) {
				same := l.As("")
				same.Token = token
				same.Want("mutation { signOut }", `{"signOut":true}`)
			},
			"on another server": func(token string) {
				same := elsewhere.As("")
				same.Token = token
				same.Want("mutation { signOut }", `{"signOut":true}`)
			},
			"in SQL": func(string) { exec("UPDATE sessions SET expires_at = now()") },
		} {
			t.Log("the session ends", name)
			head := l.As(library.Head)
			head.Want(q.query, q.asHead)
			exec("UPDATE librarians SET grade = 1")
			head.Want(q.query, q.asClerk)
			exec("UPDATE librarians SET grade = 2")
			head.Want(q.query, q.asHead)
			end(head.Token)
			head.Want(q.query, "UNAUTHENTICATED")
		}
	}
}

func TestAPlanForOneViewersRolesHidesNothingFromAnother(t *testing.T) {
	t.Parallel()
	// An inspector and SYSTEM each read every book, so they send the same SQL, on one connection.
	l := library.Open(t, func(c *gateway.Config) { c.Store.PoolSize = 1 })
	if _, err := l.Owner.Exec("UPDATE users SET office = 'INSPECTOR' WHERE email = $1", library.Reader); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		wantTitles(t, l, library.Reader, allBooks, "Dune", "Emma", "Ivanhoe")
		l.AsSystem(func(ctx context.Context, system *store.Repo) error {
			books, err := store.Find(ctx, system, allBooks)
			if len(books) != 3 {
				t.Errorf("SYSTEM reads %d books after an inspector has", len(books))
			}
			return err
		})
	}
}
