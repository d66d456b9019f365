package isolation

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
	"hiregate/graph"
	"hiregate/internal/recruiting/ats"
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

var mutantStride = flag.Int("stride", 64, "the diff is tried on one mutant in so many, from the -seed'th on")

func TestTheDiffReportsExactlyTheRowsThatAMutantChanges(t *testing.T) {
	t.Parallel()
	sources, err := graph.Sources()
	if err != nil {
		t.Fatal(err)
	}
	sources = slices.DeleteFunc(sources, func(s *ast.Source) bool { return s.Name == "graph/derived.graphqls" })
	b := &diffBench{bench: newBench(t), told: map[string]facts{}}
	db := b.open(t, apitest.Policy())
	tx := db.Read()
	b.all = b.everyone(t, tx)
	tx.Rollback(t.Context())
	before, seen, changing := b.holdings(t, apitest.Policy()), 0, 0
	for file, source := range sources {
		mutants, err := mutantsOf(source)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range mutants {
			if seen++; (seen+int(*firstSeed))%*mutantStride != 0 {
				continue
			}
			for _, text := range m.texts {
				mutated := slices.Clone(sources)
				mutated[file] = &ast.Source{Name: source.Name, Input: text}
				if policy, err := authz.Compile(mutated...); err == nil {
					changing += min(1, b.checkDiff(t, db, m.name, policy, before))
					break
				}
			}
		}
	}
	if t.Logf("%d mutants changed some row", changing); changing == 0 {
		t.Error("no mutant changed any row")
	}
}

type diffBench struct {
	*bench
	all map[viewer]*authz.Viewer
	// told holds answers by the conditions that gave them, most of which a mutant leaves alone.
	told map[string]facts
}

func (b *diffBench) open(t *testing.T, policy *authz.Policy) *store.DB {
	db, err := store.Open(t.Context(), store.DefaultOptions(b.url), store.Config{Policy: policy, Records: ats.Records()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// holding is one viewer's sight of a row, or with a field, of that field on it.
type holding struct {
	viewer *authz.Viewer
	row    *row
	field  string
}

// holdings asks each viewer what they read, as a server with the policy would.
func (b *diffBench) holdings(t *testing.T, policy *authz.Policy) map[holding]bool {
	db := b.open(t, policy)
	defer db.Close()
	tx := db.Read()
	defer tx.Rollback(t.Context())
	held := map[holding]bool{}
	for _, loaded := range b.all {
		for _, of := range policy.Types {
			repo := tx.As(loaded)
			if repo.View().Readable(of) == authz.Never {
				continue
			}
			q := repo.View().SQL()
			question := of.Name + q.Test(repo.View().Readable(of), "t")
			for _, f := range of.Fields {
				question += q.Test(repo.View().Unmasked(f), "t")
			}
			if question += fmt.Sprint(q.Args()); b.told[question] == nil {
				b.told[question] = b.askStore(t, repo, of)
			}
			told := b.told[question]
			for _, r := range b.rows[of.Name] {
				masks, reads := told[r.name+" masks"]
				if !reads {
					continue
				}
				held[holding{loaded, r, ""}] = true
				for _, f := range of.Fields {
					if f.Def != nil && !slices.Contains(strings.Fields(masks), f.Name) {
						held[holding{loaded, r, f.Name}] = true
					}
				}
			}
		}
	}
	return held
}

// checkDiff returns how many changes there were to report.
func (b *diffBench) checkDiff(t *testing.T, db *store.DB, name string, policy *authz.Policy, before map[holding]bool) int {
	want, gains := map[string][]string{}, map[bool]bool{}
	key := func(kind string, gained bool, of, field string) string {
		return kind + map[bool]string{true: " gain ", false: " lose "}[gained] + of + "." + field
	}
	after := b.holdings(t, policy)
	for gained, sides := range map[bool][2]map[holding]bool{true: {after, before}, false: {before, after}} {
		for h := range sides[0] {
			if !sides[1][h] && (h.field == "" || sides[1][holding{h.viewer, h.row, ""}]) {
				k := key(kindOf(h.viewer), gained, h.row.kind, h.field)
				want[k], gains[gained] = append(want[k], h.row.name), true
			}
		}
	}
	diff := authz.Compare(apitest.Policy(), policy)
	if gains[true] && len(diff.Widens) == 0 || gains[false] && len(diff.Narrows) == 0 {
		t.Errorf("%s: rows are gained and lost as %v, but %d grants widen and %d narrow", name, gains, len(diff.Widens), len(diff.Narrows))
	}
	if strings.HasSuffix(name, " removed") && !gains[true] && len(diff.Widens) > 0 {
		t.Errorf("%s: taking a rule away widens nothing, but: %+v", name, diff.Widens[0])
	}
	impact, err := db.Impact(t.Context(), diff, store.ImpactOptions{Examples: len(b.byID)})
	if err != nil || len(impact.Uncounted) > 0 {
		t.Fatalf("%s: %v %v", name, err, impact.Uncounted)
	}
	got, wanted := facts{}, facts{}
	for k, names := range want {
		slices.Sort(names)
		wanted[k] = listOf(slices.Compact(names))
	}
	for _, kind := range impact.Kinds {
		for _, s := range kind.Shifts {
			if s.IsRow() {
				got[key(kind.Kind, s.Gained, s.Type, "")] = b.names(s.Examples)
			}
			for _, field := range s.Fields {
				got[key(kind.Kind, s.Gained, s.Type, field)] = b.names(s.Examples)
			}
		}
	}
	if wrong := differences(got, wanted); len(wrong) > 0 {
		t.Errorf("%s:\n%s", name, strings.Join(wrong, "\n"))
	}
	return len(wanted)
}

func kindOf(v *authz.Viewer) string {
	var names []string
	for _, role := range v.Roles() {
		if role != authz.Anyone && role != authz.User {
			names = append(names, string(role))
		}
	}
	return cmp.Or(strings.Join(names, " + "), map[bool]string{true: "guest", false: "USER"}[v.IsGuest()])
}
