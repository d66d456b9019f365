package cli

import (
	"strings"
	"testing"

	"hiregate/internal/apitest"
)

func TestTheOperatorReadiesAccountsForSingleSignOn(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	for email, args := range map[string]string{"first@platform.example": "create --sign-on --name First --role admin", "candidate01@mail.example": "link"} {
		if code, _, stderr := run(t, strings.Fields("user "+args+" "+email+" --database-url "+s.Database.RuntimeURL)...); code != exitOK {
			t.Fatalf("%s: exit %d\n%s", args, code, stderr)
		}
		ready := s.Column("SELECT user_id FROM verified_addresses WHERE email = $1 AND user_id NOT IN (SELECT user_id FROM passwords)", email)
		if len(ready) != 1 {
			t.Errorf("%s: the account should have a verified address and no password", args)
		}
	}
}

func TestATakenAddressIsRefusedWithoutTheDriversText(t *testing.T) {
	t.Parallel()
	code, _, stderr := run(t, "user", "create", "candidate01@mail.example", "--sign-on", "--name=Twin", "--database-url", apitest.Seeded.Clone(t).RuntimeURL)
	if code != exitFailure || stderr != "hiregate: another User has the same email\n" {
		t.Errorf("exit %d: %s", code, stderr)
	}
}
