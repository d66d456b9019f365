package authz_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
)

// library is a small schema of another domain.
const library = `
enum Grantee {
  ANYONE USER SYSTEM
  READER @role(has: "card")
  STAFF @group(of: [HEAD, CLERK, TRAINEE])
  LENDER @group(of: [HEAD, CLERK])
  HEAD @role(seat: "Librarian", where: "record.grade == 3")
  CLERK @role(seat: "Librarian", where: "record.grade == 2")
  TRAINEE @role(seat: "Librarian", where: "record.grade == 1")
  COUNCIL @group(of: [INSPECTOR])
  INSPECTOR @role(where: "record.inspects", operator: true)
}
type Branch implements Node
  @tenantScoped(by: "id")
  @rls(allow: [READ], roles: [ANYONE], where: "record.open")
  @rls(allow: [READ], roles: [STAFF]) {
  open: Boolean!
}
type User implements Node @rls(allow: [READ], roles: [USER], where: "record.id == viewer.user") { name: String @erase inspects: Boolean! }
type Librarian implements Node @tenantScoped(by: "branch") @seat(holder: "user", at: "branch") @rls(allow: [READ], roles: [STAFF]) {
  branch: Branch
  user: User
  grade: Int!
}
type Card implements Node @kept(because: "it is a test") @rls(allow: [READ], roles: [READER], where: "record.id == viewer.card") {
  user: User @inverse(name: "card", single: true)
  level: Int
}
enum LoanState { OUT BACK }
type Loan implements Node @kept(because: "it is a test")
  @tenantScoped(by: "branch")
  @rls(allow: [READ, UPDATE], roles: [LENDER])
  @rls(allow: [READ], roles: [READER], where: "record.card == viewer.card") {
  branch: Branch @inverse(name: "loans")
  card: Card @inverse(name: "loans")
  witnesses: [User!]!
  state: LoanState!
  due: DateTime
  note: String
}
type Fine implements Node @controlledByParent(field: "loan") @rls(allow: [READ], roles: [USER]) { loan: Loan! }
`

// compile appends declarations to the library. The first of them is on the line that it returns.
func compile(t testing.TB, declarations string) (*authz.Policy, int, error) {
	t.Helper()
	base := "extend schema @rls(allow: [READ], roles: [COUNCIL])" + library
	policy, err := authz.Compile(&ast.Source{Name: "test.graphqls", Input: base + declarations})
	return policy, strings.Count(base, "\n") + 1, err
}

func probe(condition string) string {
	return fmt.Sprintf(`type Probe implements Node @rls(allow: [READ], roles: [USER], where: %q)
		{ loan: Loan card: Card size: Int state: LoanState at: DateTime text: String flag: Boolean! }`, condition)
}

func TestABadRuleStopsCompilationWithItsTypeAndLine(t *testing.T) {
	t.Parallel()
	rule := func(args string) string {
		return `type Probe implements Node @rls(` + args + `) { loan: Loan text: String }`
	}
	const anyone = `@rls(allow: [READ], roles: [ANYONE])`
	for declaration, cause := range map[string]string{
		`type Probe implements Node { text: String }`:                                               "has no rule",
		`type Probe ` + anyone + ` { text: String }`:                                                "must implement Node",
		probe("record.colour == 'red'"):                                                             `has no field "colour"`,
		probe("record.card == viewer.tenant"):                                                       `no attribute "tenant"`,
		probe("record.state == 'LOST'"):                                                             `has no value "LOST"`,
		probe("record.card == viewer.user"):                                                         "cannot compare ID of Card with ID of User",
		probe("record.size == 'three'"):                                                             "cannot compare Int with String",
		probe("record.text < 'm'"):                                                                  "have no order",
		probe("record.size"):                                                                        "is not a condition",
		probe("record.size + 1 > 2"):                                                                "expected a field, a literal",
		probe("record.text.startsWith('a')"):                                                        "is not supported",
		probe("record.size =="):                                                                     "Syntax error",
		probe("!record.card.loans.exists(l, l.state == 'OUT')"):                                     "is negated",
		probe("!(record.loan.state == 'OUT')"):                                                      "is negated",
		probe("record.card.loans.state == 'OUT'"):                                                   "use exists",
		probe("record.card.loans.exists(record, true)"):                                             "is taken",
		probe("other.size == 1"):                                                                    "is not a row",
		probe(`record.text == '$$'`):                                                                "may not hold",
		rule(`allow: [READ], roles: [STAFF]`):                                                       "say with at",
		rule(`allow: [READ], roles: [STAFF], at: "record.loan.card"`):                               "must lead to a tenant",
		rule(`allow: [READ], roles: [USER], at: "record.loan.branch"`):                              "at applies to a seat's role",
		rule(`allow: [READ], roles: [USER], were: "record.text == 'x'"`):                            `unknown argument "were"`,
		rule(`allow: [READ], roles: [USER], where: " "`):                                            "is empty",
		rule(`allow: [READ], roles: [USER], where: null`):                                           "is empty",
		rule(`allow: [READ], roles: [USER], while: "record.text == 'x'"`):                           "apply to writes",
		rule(`allow: [READ], roles: [BOSS]`):                                                        "unknown role BOSS",
		rule(`allow: [READ], roles: []`):                                                            "names no role",
		rule(`allow: [UPDATE], roles: [USER], fields: ["id"]`):                                      `no field "id" that such a write can set`,
		`type Probe implements Node ` + anyone + ` { text: String @rsl }`:                           "unknown directive @rsl",
		`type Probe implements Node ` + anyone + ` { loan: Loan! }`:                                 "must be nullable",
		`type Probe implements Node ` + anyone + ` { text: String! ` + anyone + ` }`:                "must be nullable",
		`type Probe implements Node @tenantScoped(by: "loan") ` + anyone + ` { loan: Loan }`:        "must lead to the type",
		`type Probe implements Node @controlledByParent(field: "up") ` + anyone + ` { up: Probe! }`: "forms a cycle",
		`type Probe implements Node @rls(allow: [READ], roles: [USER], where: "record.up.n == 1") { up: Probe n: Int }`: "form a cycle",
		`extend type Probe { text: String ` + anyone + ` }`:                                                             "no effect here",
	} {
		_, line, err := compile(t, declaration)
		for _, want := range []string{cause, "Probe", fmt.Sprintf("test.graphqls:%d:", line)} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s\nwant an error with %q, got: %v", declaration, want, err)
			}
		}
	}
}

func TestTypesRulesAndFieldsCanStandInAnyFile(t *testing.T) {
	t.Parallel()
	policy, err := authz.Compile(&ast.Source{Name: "a.graphqls", Input: `
		type Probe implements Node @rls(allow: [READ], roles: [USER]) { text: String }
		extend type Loan @rls(allow: [DELETE], roles: [COUNCIL]) { fee: Int }
		extend type Card { workedOut: Int }`}, &ast.Source{Name: "b.graphqls", Input: library})
	if err != nil {
		t.Fatal(err)
	}
	loan := policy.Type("Loan")
	if last := policy.Types[len(policy.Types)-1]; last.Name != "Probe" || loan.Field("fee") == nil || policy.Type("Card").Field("workedOut") != nil {
		t.Errorf("the last type is %s, and a loan's fields are %v", last.Name, loan.Fields)
	}
	if rules := loan.RulesFor(authz.Delete); len(rules) == 0 || rules[len(rules)-1].Position.String() != "a.graphqls:3" {
		t.Errorf("the extension's rule is missing: %v", rules)
	}
}

func TestACycleThroughTwoTypesNamesBothRules(t *testing.T) {
	t.Parallel()
	_, _, err := compile(t, `
		type Hen implements Node @rls(allow: [READ], roles: [USER], where: "record.eggs.exists(e, e.fresh)") { old: Boolean! }
		type Egg implements Node @rls(allow: [READ], roles: [USER], where: "record.hen.old") { hen: Hen @inverse(name: "eggs") fresh: Boolean! }`)
	if err == nil || !strings.Contains(err.Error(), "e.fresh") || !strings.Contains(err.Error(), "record.hen.old") {
		t.Fatalf("got %v", err)
	}
}

func FuzzRuleCompilation(f *testing.F) {
	for _, condition := range []string{
		"record.loan.branch.open && record.size in [1, 2.5]", "record.card.loans.exists(l, l.due > now || l.id == record.loan)",
		"viewer.user in record.loan.witnesses", `!(record.text == 'it\'s') && null != record.at`, "record.card.loans.filter(l, true).exists(m, record.flag)",
	} {
		f.Add(condition)
	}
	f.Fuzz(func(t *testing.T, condition string) {
		policy, _, err := compile(t, probe(condition))
		if err != nil || policy.Type("Probe") == nil {
			return
		}
		statements := policy.DDL("runtime", nil)
		for _, viewer := range []*authz.Viewer{{}, {UserID: "u"}, manyRoles} {
			view := policy.View(viewer)
			statements = append(statements, view.SQL().Test(view.Readable(policy.Type("Probe")), "t"))
		}
		for _, statement := range statements {
			if strings.Count(statement, "'")%2 != 0 || strings.Contains(statement, `\`) {
				t.Fatalf("a literal escaped its quotes: %s", statement)
			}
		}
	})
}
