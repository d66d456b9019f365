package e2e

import (
	"fmt"
	"strings"
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

const whoAmI = "{ viewer { roles } }"

func signingIn(email, password string) string {
	return fmt.Sprintf("mutation { session: signIn(email: %q, password: %q) { token } }", email, password)
}

func signingUp(name, email, password string) string {
	return fmt.Sprintf("mutation { session: signUp(name: %q, email: %q, password: %q) { token viewer { roles user { email } } } }", name, email, password)
}

func TestTheFirstToSignUpGetsNoRoleAndNoSecretIsStored(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Migrated.Clone(t))
	const password = "correct horse"
	c := s.Guest()
	c.Want("BAD_USER_INPUT name", signingUp(" ", "ada@mail.example", password))
	c.Want("BAD_USER_INPUT email", signingUp("Ada", "ada", password))
	c.Want("BAD_USER_INPUT password", signingUp("Ada", "ada@mail.example", "short"))
	c.Want("BAD_USER_INPUT password", signingUp("Ada", "ada@mail.example", strings.Repeat("x", 257)))

	session := c.Do(signingUp("Ada", " Ada@Mail.Example ", password)).Get("session")
	apitest.Equal(t, "the viewer", session.Get("viewer").String(), `{"roles":["ANYONE","USER"],"user":{"email":"ada@mail.example"}}`)
	c.Want("CONFLICT DUPLICATE", signingUp("Ada", "ADA@mail.example", password))
	c.Do(signingIn("ADA@mail.example ", password))
	stored := s.Value("SELECT hash FROM passwords") + s.Value("SELECT string_agg(encode(token_hash, 'escape'), '') FROM sessions")
	if strings.Contains(stored, password) || strings.Contains(stored, session.Get("token").String()) {
		t.Error("a password or a token is stored as it was sent")
	}

	ada := s.WithToken(session.Get("token").String())
	ada.Do(apitest.Create("Candidate", `fullName: "Ada"`))
	ada.Want("CONFLICT DUPLICATE", apitest.Create("Candidate", `fullName: "Ada again"`))
	ada.Want("FORBIDDEN", apitest.Create("Candidate", `fullName: "Nobody's", userId: null`))
	apitest.Equal(t, "the roles with a profile", ada.Do(whoAmI).Get("viewer.roles").Each(""), []string{"ANYONE", "USER", "SEEKER"})
}

func TestAWrongPasswordAndAnUnknownAddressGetOneAnswer(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	wrong := s.Guest().Want("UNAUTHENTICATED", signingIn(seeker, "not the password")).Body
	apitest.Equal(t, "an unknown address", s.Guest().Try(signingIn("nobody@mail.example", seed.Password)).Body, wrong)
	apitest.Equal(t, "an account with no password", s.Guest().Try(signingIn(seatAt(s, quillstone, "new", "VIEWER"), "")).Body, wrong)
}

func TestSigningOutEndsThatSessionAtOnce(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	here, elsewhere := s.WithToken(s.Guest().Do(signingIn(seeker, seed.Password)).Get("session.token").String()), s.As(seeker)
	reply := here.Want("UNAUTHENTICATED", `mutation { signOut createEmployer(input: {name: "Too late"}) { id } }`)
	apitest.Equal(t, "the reply", reply.Data.String(), `{"createEmployer":null,"signOut":true}`)
	here.Want("UNAUTHENTICATED", whoAmI)
	elsewhere.Do(whoAmI)
	s.Guest().Want("UNAUTHENTICATED", "mutation { signOut }")
	s.Exec("UPDATE sessions SET expires_at = now()")
	elsewhere.Want("UNAUTHENTICATED", whoAmI)
}

func TestChangingAPasswordEndsTheOtherSessions(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	here, elsewhere, stranger := s.As(seeker), s.As(seeker), s.As(hiddenSeeker)
	changing := func(current, replacement string) string {
		return fmt.Sprintf("mutation { changePassword(currentPassword: %q, newPassword: %q) }", current, replacement)
	}
	here.Want("BAD_USER_INPUT currentPassword", changing("a wrong guess", "a new password"))
	here.Want("BAD_USER_INPUT newPassword", changing(seed.Password, "short"))
	s.Guest().Want("UNAUTHENTICATED", changing(seed.Password, "a new password"))
	elsewhere.Do(whoAmI)

	here.Do(changing(seed.Password, "a new password"))
	here.Do(whoAmI)
	stranger.Do(whoAmI)
	elsewhere.Want("UNAUTHENTICATED", whoAmI)
	s.Guest().Want("UNAUTHENTICATED", signingIn(seeker, seed.Password))
	s.Guest().Do(signingIn(seeker, "a new password"))
	apitest.Equal(t, "the audit trail", s.Column("SELECT action || changed_fields::text FROM audit_events WHERE subject_id = $1 AND actor_id = $1 ORDER BY created_at", userOf(s, seeker)),
		[]string{"UPDATE{password}", "SIGN_IN{}"})
}
