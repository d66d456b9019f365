package isolation

import (
	"cmp"
	"slices"
	"strconv"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
	"hiregate/graph"
	"hiregate/internal/recruiting/ats"
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

// The mutants' world is larger, so that each rule is all that stands between someone and some row.
const (
	mutationSeed   = 1
	mutationPeople = 24
)

// harmless are the mutants that change nobody's access in any world, each with the reason. They must go unnoticed.
var harmless = map[string]string{
	"Note STAFF with USER":                                 onlyStaffAndApplicant,
	"Scorecard STAFF with USER":                            onlyStaffAndApplicant,
	"Offer.salary EMPLOYER_RECRUITER with EMPLOYER_VIEWER": "a viewer reads an offer only as the team's hirer or as its applicant, who see the pay",
	"EmployerMember without @tenantScoped":                 "a detail takes its master's tenant anyway",
	"Candidate.fullName HIRER with EMPLOYER_VIEWER":        publicProfile,
	"Application.rating STAFF with USER":                   onlyStaffAndApplicant,
	"Interview.rating STAFF with USER":                     onlyStaffAndApplicant,
	"Offer.notes STAFF with USER":                          onlyStaffAndApplicant,
}

const (
	publicProfile         = "whoever reads a PUBLIC profile sees the field already"
	onlyStaffAndApplicant = "only staff and the applicant read the row, and the condition leaves the applicant out"
)

func TestTheOracleNoticesEveryChangeToAReadRule(t *testing.T) {
	t.Parallel()
	sources, err := graph.Sources()
	if err != nil {
		t.Fatal(err)
	}
	sources = slices.DeleteFunc(sources, func(s *ast.Source) bool { return s.Name == "graph/derived.graphqls" })
	var mutants []mutant
	for _, source := range sources {
		more, err := mutantsOf(source)
		if mutants = append(mutants, more...); err != nil {
			t.Fatal(err)
		}
	}
	b := newBench(t)
	if wrong := b.judge(t, apitest.Policy(), ""); wrong != "" {
		t.Fatalf("the schema as it is already differs from the oracle: %s", wrong)
	}

	noticed, refused, unnoticed := 0, 0, 0
	for _, m := range mutants {
		var policy *authz.Policy
		for _, text := range m.texts {
			mutated, home := slices.Clone(sources), slices.Index(sources, m.source)
			mutated[home] = &ast.Source{Name: sources[home].Name, Input: text}
			if policy, err = authz.Compile(mutated...); err == nil {
				break
			}
		}
		if err != nil {
			// The compiler may object to a type that has lost its isolation, and to a person who cannot find themselves in a list.
			// Any other such mutant is malformed.
			if refused++; m.name != m.on+" without @tenantScoped" && m.name != m.on+" without @controlledByParent" && m.name != "User USER removed" {
				t.Errorf("%s: %v", m.name, err)
			}
			continue
		}
		switch wrong, excuse := b.judge(t, policy, m.on), harmless[m.name]; {
		case wrong == "" && excuse == "":
			t.Errorf("unnoticed: %s", m.name)
		case wrong == "":
			unnoticed++
		case excuse != "":
			t.Errorf("%s is listed as harmless, but: %s", m.name, wrong)
		default:
			noticed++
		}
	}
	t.Logf("%d mutants: %d noticed, %d refused by the compiler, %d harmless", len(mutants), noticed, refused, unnoticed)
	if noticed == 0 || unnoticed != len(harmless) {
		t.Errorf("%d mutants were noticed, and %d of the %d harmless ones were met", noticed, unnoticed, len(harmless))
	}
}

// bench is a world without row security, on which a policy can be tried without a migration.
type bench struct {
	*world
	url    string
	loaded map[viewer]*authz.Viewer
}

func newBench(t *testing.T) *bench {
	w := newWorld(mutationSeed, mutationPeople)
	w.viewers = append(w.viewers, viewer{system: true})
	s := w.start(t, apitest.GatewayOnly)
	b := &bench{w, s.Database.RuntimeURL, map[viewer]*authz.Viewer{}}
	for _, v := range w.viewers {
		loaded := &authz.Viewer{}
		if who := cmp.Or(v.user, v.key); who != nil {
			var err error
			if loaded, err = s.DB.LoadViewer(t.Context(), store.Identity{UserID: who.id}); err != nil {
				t.Fatal(err)
			}
		}
		if v.system {
			loaded = loaded.AsSystem()
		} else if v.confinedTo != nil {
			loaded = loaded.ConfinedTo(v.confinedTo.id)
		}
		b.loaded[v] = loaded
	}
	return b
}

// judge returns the first difference from the oracle on the named type, or with "" on any.
func (b *bench) judge(t *testing.T, policy *authz.Policy, only string) string {
	db, err := store.Open(t.Context(), store.DefaultOptions(b.url), store.Config{Policy: policy, Records: ats.Records()})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	tx := db.Read()
	defer tx.Rollback(t.Context())
	for _, of := range policy.Types {
		if only != "" && of.Name != only {
			continue
		}
		for _, v := range b.viewers {
			if wrong := differences(b.askStore(t, tx.As(b.loaded[v]), of), b.oracle(v).rowFacts(of)); len(wrong) > 0 {
				return of.Name + " as " + v.String() + ": " + wrong[0]
			}
		}
	}
	return ""
}

func (b *bench) askStore(t *testing.T, repo *store.Repo, of *authz.Type) facts {
	var all, readable []string
	for _, r := range b.rows[of.Name] {
		all = append(all, r.id)
	}
	var masks []authz.Expr
	for _, f := range of.Fields {
		masks = append(masks, repo.View().Unmasked(f))
	}
	verdicts, err := repo.Check(t.Context(), of, all, masks)
	if err != nil {
		t.Fatal(err)
	}
	got := facts{"count": strconv.Itoa(len(verdicts))}
	for id, shown := range verdicts {
		var masked []string
		for i, f := range of.Fields {
			if !shown[masks[i]] {
				masked = append(masked, f.Name)
			}
		}
		readable, got[b.byID[id].name+" masks"] = append(readable, id), listOf(masked)
	}
	got["list"] = b.names(readable)
	return got
}
