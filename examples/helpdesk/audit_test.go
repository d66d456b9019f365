package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hiregate/gateway/cli"
)

func TestAManagerAsksWhoCanReadATicket(t *testing.T) {
	s, printer := start(t)
	whoCan := fmt.Sprintf(`{ whoCanAccess(type: "Ticket", id: %q) { nodes { user { email } } audiences { name } } }`, printer)
	s.As(acmeAgent).Want(whoCan, `{"whoCanAccess":{"nodes":[{"user":{"email":"agent@acme.example"}},{"user":{"email":"dana@mail.example"}}],"audiences":[]}}`)
	s.As(globexAgent).Want(whoCan, "FORBIDDEN")
	s.As(dana).Want(whoCan, "FORBIDDEN")
}

func TestTheDiffCountsWhatAWiderRuleWouldShow(t *testing.T) {
	s, printer := start(t)
	schema, err := os.ReadFile("graph/schema.graphqls")
	if err != nil {
		t.Fatal(err)
	}
	next := filepath.Join(t.TempDir(), "schema.graphqls")
	wider := strings.Replace(string(schema), "type Ticket implements Node", "type Ticket implements Node @rls(allow: [READ], roles: [CUSTOMER])", 1)
	if err := os.WriteFile(next, []byte(wider), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	code := cli.Program{Name: "helpdesk", Product: product}.Run(t.Context(), []string{"policy", "diff", "graph", next, "--database-url", s.RuntimeURL}, &out, &out)
	if code != 1 || !strings.Contains(out.String(), "Ticket: CUSTOMER may read rows in more cases.") || !strings.Contains(out.String(), printer) {
		t.Errorf("exit %d:\n%s", code, &out)
	}
}
