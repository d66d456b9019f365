package store

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hiregate/authz"
	"hiregate/graph"
)

// A reader whom audiencesOf does not know would get no events, and no error either.
func TestEveryReaderOfAWatchedTypeHasARoute(t *testing.T) {
	t.Parallel()
	policy, err := graph.Policy()
	if err != nil {
		t.Fatal(err)
	}
	const platform = "@rls(allow: [READ], roles: [PLATFORM], except: [\"Notification\"])"
	for name, routed := range map[string][]string{
		applicationType: {
			platform, `@rls(allow: [READ], roles: [STAFF])`, `@rls(allow: [READ], roles: [SEEKER], where: "record.candidate == viewer.candidate")`,
		},
		notificationType: {`@rls(allow: [READ], roles: [USER], where: "record.user == viewer.user")`},
	} {
		var rules []string
		for _, r := range policy.Type(name).RulesFor(authz.Read) {
			if !slices.Equal(r.Roles, []authz.Role{authz.System}) {
				rules = append(rules, r.Text)
			}
		}
		if diff := cmp.Diff(routed, rules); diff != "" {
			t.Errorf("the readers of %s have changed; route events to them in audiencesOf, then update this list:\n%s", name, diff)
		}
	}
	if parent := policy.Type(interviewType).Parent; parent == nil || parent.Target.Name != applicationType {
		t.Error("interviews are routed as their application is, so they must stay its detail")
	}
}
