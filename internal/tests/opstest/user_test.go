//go:build ops

package opstest

import (
	"fmt"
	"strings"
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/pgtest"
)

const firstPassword = "the first password"

func userCommand(t *testing.T, db pgtest.Database, stdin string, args ...string) *Process {
	t.Helper()
	return Command{Args: append([]string{"user"}, args...), Stdin: stdin, Env: []string{"HIREGATE_DATABASE_URL=" + db.RuntimeURL}}.Start(t)
}

// serveEmpty serves a database that has nothing but its tables, and returns the server's URL.
func serveEmpty(t *testing.T) (pgtest.Database, string) {
	t.Helper()
	db := pgtest.Empty(t)
	return db, "http://" + Start(t, "serve", "--owner-url", db.OwnerURL, "--database-url", db.RuntimeURL).Ready().Addr
}

func signingIn(email, password string) string {
	return fmt.Sprintf("mutation { signIn(email: %q, password: %q) { token } }", email, password)
}

func signedIn(t *testing.T, url, email, password string) *apitest.Client {
	t.Helper()
	return apitest.Connect(t, url, apitest.Connect(t, url, "").Do(signingIn(email, password)).Get("signIn.token").String())
}

func TestUserCommandsCreateAndRecoverAnAccount(t *testing.T) {
	t.Parallel()
	db, url := serveEmpty(t)
	const email = "ada@platform.example"
	create := []string{"create", " Ada@Platform.example", "--name", "Ada"}

	userCommand(t, db, "", create...).WantExit(1, "HIREGATE_PASSWORD")
	userCommand(t, db, "short\n", create...).WantExit(1, "password must have from 8")
	userCommand(t, db, firstPassword, "create", "ada", "--name", "Ada").WantExit(1, "email must be an e-mail address")
	userCommand(t, db, "", append(create, "--password", firstPassword)...).WantExit(2, "unknown flag --password")
	userCommand(t, db, firstPassword+"\r\n", create...).WantExit(0, email)
	userCommand(t, db, firstPassword, create...).WantExit(1, "another User has the same email")

	ada := signedIn(t, url, email, firstPassword)
	role := func() string {
		return ada.Do("{ viewer { user { platformRole } } }").Get("viewer.user.platformRole").String()
	}
	apitest.Equal(t, "the first user's role", role(), "null")
	for _, step := range [][2]string{{"ops", "OPS"}, {"none", "null"}, {"ADMIN", "ADMIN"}} {
		userCommand(t, db, "", "set-role", email, step[0]).WantExit(0)
		apitest.Equal(t, "the role of an open session", role(), step[1])
	}
	userCommand(t, db, "", "set-role", email, "root").WantExit(2, "must be one of")
	userCommand(t, db, "", "set-role", "nobody@platform.example", "admin").WantExit(1, "no account has the address")
	apitest.Equal(t, "the audit trail", ada.Do("{ auditEvents { nodes { action } } }").Get("auditEvents.nodes").Each("action"),
		[]string{"UPDATE", "UPDATE", "UPDATE", "SIGN_IN", "CREATE"})

	const second = "the second password"
	reset := Command{Args: []string{"user", "reset-password", email, "--database-url", db.RuntimeURL}, Env: []string{"HIREGATE_PASSWORD=" + second}}.Start(t)
	if reset.WantExit(0); strings.Contains(reset.Output(), second) {
		t.Error("the command printed the password")
	}
	ada.Want("UNAUTHENTICATED", "{ viewer { id } }")
	apitest.Connect(t, url, "").Want("UNAUTHENTICATED", signingIn(email, firstPassword))
	signedIn(t, url, email, second)
}
