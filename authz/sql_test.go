package authz_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hiregate/authz"
)

var manyRoles = (&authz.Viewer{UserID: "u", Memberships: []authz.Membership{
	{Tenant: "a", Role: "HEAD"}, {Tenant: "b", Role: "TRAINEE"}, {Tenant: "d", Role: "CLERK"},
}}).With("READER", "c")

// predicate shows the arguments in place, and drops the quotes and casts that only get in a reader's way.
func predicate(view *authz.View, e authz.Expr) string {
	q := view.SQL()
	sql := q.Test(e, "t")
	for i, arg := range q.Args() {
		sql = strings.ReplaceAll(sql, fmt.Sprintf("$%d", i+1), fmt.Sprintf("<%v>", arg))
	}
	return strings.NewReplacer(`"`, "", "::uuid[]", "", "::uuid", "", " OFFSET 0", "").Replace(sql)
}

func TestConditionsCompileToSQL(t *testing.T) {
	t.Parallel()
	for condition, want := range map[string]string{
		"record.flag":                     "t.flag = true",
		"record.state in ['OUT', 'BACK']": "(t.state = 'OUT' OR t.state = 'BACK')",
		"record.state != 'OUT'":           "(t.state = 'OUT') IS NOT TRUE",
		"null == record.at":               "t.at IS NULL",
		"now < record.at":                 "now() < t.at",
		`record.text == "it's"`:           "t.text = 'it''s'",
		"record.card == viewer.card":      "t.card_id = <c>",
		"record.card.level >= record.size": "EXISTS (SELECT FROM cards t_c WHERE t_c.id = t.card_id AND " +
			"(t_c.level >= t.size AND t_c.id = <c>))",
	} {
		policy, _, err := compile(t, probe(condition))
		if err != nil {
			t.Fatal(err)
		}
		view := policy.View(manyRoles)
		if got := predicate(view, view.Readable(policy.Type("Probe"))); got != want {
			t.Errorf("%s\n got %s\nwant %s", condition, got, want)
		}
	}
}

func TestAnAttributeThatTheViewerLacksEqualsNothing(t *testing.T) {
	t.Parallel()
	for condition, want := range map[string]authz.Expr{
		"record.card == viewer.card": authz.Never, "record.card != viewer.card": authz.Always, "viewer.card == null": authz.Always,
	} {
		policy, _, err := compile(t, probe(condition))
		if err != nil {
			t.Fatal(err)
		}
		if got := policy.View(&authz.Viewer{UserID: "u"}).Readable(policy.Type("Probe")); got != want {
			t.Errorf("%s: got %v, want %v", condition, got, want)
		}
	}
}

func TestPredicatesAreSpecializedToTheViewer(t *testing.T) {
	t.Parallel()
	policy, _, err := compile(t, "")
	if err != nil {
		t.Fatal(err)
	}
	const master = "EXISTS (SELECT FROM loans t_l WHERE t_l.id = t.loan_id AND "
	ops := (&authz.Viewer{UserID: "u", Memberships: manyRoles.Memberships}).With("INSPECTOR", "")
	hirer := &authz.Viewer{UserID: "u", Memberships: manyRoles.Memberships[:2]}
	for _, c := range []struct {
		name, typeName string
		viewer         *authz.Viewer
		want           []string
	}{
		{"guest", "Loan", &authz.Viewer{}, []string{"false"}},
		{"platform comes before the wall", "Fine", ops, []string{"true"}},
		{"confinement narrows the platform too", "Fine", ops.ConfinedTo("x"), []string{"t.branch_id = <x>"}},
		{"a role holds only where it is held", "Loan", hirer, []string{"t.branch_id = <a>"}},
		{"a detail asks its master, and its stamp leads", "Fine", hirer, []string{"(t.branch_id = <a> AND " + master + "t_l.branch_id = <a>))"}},
		{"each tenant and own rows are a branch", "Loan", manyRoles, []string{"t.branch_id = <a>", "t.branch_id = <d>", "t.card_id = <c>"}},
		{"what is public is a branch", "Branch", hirer, []string{"t.open = true", "t.id = <a>", "t.id = <b>"}},
	} {
		view := policy.View(c.viewer)
		var got []string
		for _, branch := range view.Branches(view.Readable(policy.Type(c.typeName)), true) {
			got = append(got, predicate(view, branch))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func TestADetailIsDeniedWhereItsMasterIs(t *testing.T) {
	t.Parallel()
	policy, _, err := compile(t, "")
	if err != nil {
		t.Fatal(err)
	}
	fine := policy.Type("Fine")
	if rules := policy.View(&authz.Viewer{UserID: "u"}).Rules(fine, authz.Read); len(rules) != 0 {
		t.Errorf("a user with no grant on loans has %d on fines", len(rules))
	}
	if rules := policy.View(manyRoles).Rules(fine, authz.Read); len(rules) != 1 {
		t.Errorf("a reader of loans has %d grants on fines, want 1", len(rules))
	}
}

func TestViewersOfOneShapeShareATextAndNeverItsArguments(t *testing.T) {
	t.Parallel()
	policy, _, err := compile(t, probe("record.card == viewer.card"))
	if err != nil {
		t.Fatal(err)
	}
	written := 0
	start := func(name string, v *authz.Viewer, own string) string {
		view := policy.View(v)
		q, parts := view.Start(name, func(q *authz.SQL) []string {
			written++
			text := q.Test(view.Readable(policy.Type("Probe")), "t")
			if own != "" {
				text += " AND " + q.Arg(own, "text")
			}
			return []string{text}
		})
		return fmt.Sprint(written, " ", parts[0], " ", q.Arg("next", "text"), " ", q.Args())
	}
	reader := func(card string) *authz.Viewer { return (&authz.Viewer{UserID: "u"}).With("READER", card) }
	got := []string{
		start("rule", reader("a"), ""), start("rule", reader("b"), ""), start("rule", &authz.Viewer{UserID: "u"}, ""),
		start("own", reader("a"), "x"), start("own", reader("b"), "y"),
	}
	want := []string{
		`1 t."card_id" = $1::uuid $2::text [a next]`, `1 t."card_id" = $1::uuid $2::text [b next]`, `2 false $1::text [next]`,
		`3 t."card_id" = $1::uuid AND $2::text $3::text [a x next]`, `4 t."card_id" = $1::uuid AND $2::text $3::text [b y next]`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAStatementForTwoViewersHasEachOnesIDs(t *testing.T) {
	t.Parallel()
	policy, _, err := compile(t, probe("record.card == viewer.card"))
	if err != nil {
		t.Fatal(err)
	}
	one, other := policy.View(manyRoles), policy.View((&authz.Viewer{UserID: "v"}).With("READER", "e"))
	q, rule := one.SQL(), one.Readable(policy.Type("Probe"))
	got := fmt.Sprint(q.Test(rule, "t"), ", ", q.TestAs(other, rule, "t"), ", ", q.Test(rule, "t"), " ", q.Args())
	if want := `t."card_id" = $1::uuid, t."card_id" = $2::uuid, t."card_id" = $1::uuid [c e]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
