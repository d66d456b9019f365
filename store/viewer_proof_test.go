package store_test

import (
	"context"
	"database/sql"
	"strings"
	"testing"
	"time"

	"hiregate/internal/testkit/library"
	"hiregate/store"
)

const myRoles = "{ viewer { roles } }"

func rolesAre(roles ...string) string {
	return `{"viewer":{"roles":["ANYONE","` + strings.Join(roles, `","`) + `"]}}`
}

type execer interface {
	Exec(query string, args ...any) (sql.Result, error)
}

func mustExec(t *testing.T, db execer, statement string) {
	t.Helper()
	if _, err := db.Exec(statement); err != nil {
		t.Fatal(err)
	}
}

func TestAProofHoldsUntilItsOwnViewerMayHaveChanged(t *testing.T) {
	t.Parallel()
	l := library.Open(t)
	l.As(library.Head)
	l.As(library.Rival)
	head, rival := "'"+l.ID[library.Head]+"'", "'"+l.ID[library.Rival]+"'"
	for _, step := range []struct {
		change string
		holds  bool
	}{
		{"UPDATE users SET name = 'Other'", true},
		{"UPDATE librarians SET grade = 1 WHERE user_id = " + rival, true},
		{"DELETE FROM sessions WHERE user_id = " + rival, true},
		{"UPDATE librarians SET grade = 1 WHERE user_id = " + head, false},
		{"UPDATE users SET office = 'INSPECTOR' WHERE id = " + head, false},
		{"INSERT INTO cards (id, user_id, created_at, updated_at) VALUES (gen_random_uuid(), " + head + ", now(), now())", false},
		{"UPDATE keepers SET user_id = " + head, false},
		{"UPDATE keepers SET user_id = " + rival, false},
		{"DELETE FROM librarians WHERE user_id = " + head, false},
		{"TRUNCATE keepers", false},
		{`DO $$ DECLARE made text := pg_get_functiondef('policy.prove_viewer'::regproc); BEGIN DROP FUNCTION policy.prove_viewer; EXECUTE made; END $$`, false},
		{"DELETE FROM sessions WHERE user_id = " + head, false},
	} {
		var proof string
		var holds bool
		err := l.Owner.QueryRow("SELECT proof FROM policy.prove_viewer(NULL, " + head + ", NULL, '')").Scan(&proof)
		if mustExec(t, l.Owner, step.change); err == nil {
			err = l.Owner.QueryRow("SELECT roles = '' FROM policy.prove_viewer(NULL, "+head+", "+head+", $1)", proof).Scan(&holds)
		}
		if err != nil || holds != step.holds {
			t.Errorf("after %s the proof holds: %v, %v", step.change, holds, err)
		}
	}
}

func TestAChangeCountsThatCommitsAfterTheViewerWasKept(t *testing.T) {
	t.Parallel()
	l := library.Open(t)
	head := l.As(library.Head)
	for grade, want := range [][2]string{{"HEAD", "CLERK"}, {"CLERK", "HEAD"}} {
		slow, err := l.Owner.Begin()
		if err != nil {
			t.Fatal(err)
		}
		mustExec(t, slow, "UPDATE librarians SET grade = 3 - grade")
		// A later transaction ends first, and does not wait for it.
		mustExec(t, l.Owner, "UPDATE keepers SET user_id = (SELECT id FROM users WHERE id <> keepers.user_id AND email NOT LIKE 'head@%' LIMIT 1)")
		head.Want(myRoles, rolesAre("USER", want[0]))
		head.Want(myRoles, rolesAre("USER", want[0]))
		if err := slow.Commit(); err != nil {
			t.Fatal(err)
		}
		if grade == 1 {
			l.AsSystem(func(ctx context.Context, system *store.Repo) error {
				return system.Secrets().DropExpired(ctx, time.Now())
			})
		}
		head.Want(myRoles, rolesAre("USER", want[1]))
	}
}

func TestAKeptViewerEndsWithItsSessionsTime(t *testing.T) {
	t.Parallel()
	l := library.Open(t)
	head := l.As(library.Head)
	var end time.Time
	if err := l.Owner.QueryRow("UPDATE sessions SET expires_at = now() + '2 seconds' RETURNING expires_at").Scan(&end); err != nil {
		t.Fatal(err)
	}
	head.Ask(myRoles)
	head.Ask(myRoles)
	time.Sleep(time.Until(end))
	head.Want(myRoles, "UNAUTHENTICATED")
}
