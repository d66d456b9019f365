package isolation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

const peoplePerWorld = 8

func TestEveryWayOfReadingAgreesWithTheOracle(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*worlds; seed++ {
		w := newWorld(seed, peoplePerWorld)
		for _, layers := range []apitest.Layers{apitest.Both, apitest.GatewayOnly, apitest.DatabaseOnly} {
			t.Run(fmt.Sprintf("seed %d, %s", seed, layers), func(t *testing.T) {
				t.Parallel()
				s := w.start(t, layers)
				w.compare(t, (*oracle).allFacts, func(v viewer, of *authz.Type) facts { return w.askHandler(t, s, v, of) })
			})
		}
		// Explaining each row to each viewer costs more than all the rest, so it is done in every other world.
		if !w.hasFullRound {
			continue
		}
		t.Run(fmt.Sprintf("seed %d, explain", seed), func(t *testing.T) {
			t.Parallel()
			s := w.start(t, apitest.Both)
			w.compare(t, (*oracle).rowFacts, func(v viewer, of *authz.Type) facts { return w.askExplain(t, s, v, of) })
		})
	}
}

func (w *world) start(t *testing.T, layers apitest.Layers) *apitest.Server {
	s := layers.Start(t, apitest.Migrated.Clone(t), func(c *app.Config) {
		// One connection that forgets nothing plans each statement once.
		c.Store.PoolSize, c.Store.StatementCache, c.HTTP.MaxCost, c.Middleware = 1, 1<<14, 1<<30, nil
		// Asking must not add rows to the world.
		c.Store.RecordReads = false
	})
	w.insert(s)
	return s
}

func (w *world) compare(t *testing.T, expect func(*oracle, *authz.Type) facts, ask func(viewer, *authz.Type) facts) {
	for _, of := range apitest.Policy().Types {
		if len(w.rows[of.Name]) == 0 {
			t.Fatalf("the world has no %s: add some to newWorld, and say in the oracle who reads them", of.Name)
		}
		for _, v := range w.viewers {
			if wrong := differences(ask(v, of), expect(w.oracle(v), of)); len(wrong) > 0 {
				t.Errorf("%s as %s:\n%s", of.Name, v, strings.Join(wrong, "\n"))
				break
			}
		}
	}
}

// everything asks for the list with all of its fields, and for each stored row by its id.
func (w *world) everything(t *authz.Type) string {
	var b strings.Builder
	lookup := strings.ToLower(t.Name[:1]) + t.Name[1:]
	b.WriteString("{ list: " + authz.Plural(lookup) + "(first: 100) { totalCount nodes { access { maskedFields }")
	for _, f := range servedFields(t) {
		switch b.WriteString(" " + f.Name); {
		case isConnection(f):
			b.WriteString("(first: 100) { totalCount nodes { id } }")
		case f.Target != nil || f.Kind == authz.File:
			b.WriteString(" { id }")
		}
	}
	b.WriteString(" } }")
	for _, r := range w.rows[t.Name] {
		fmt.Fprintf(&b, " %s: %s(id: %q) { id }", r.name, lookup, r.id)
	}
	return b.String() + " }"
}

func (w *world) askHandler(t *testing.T, s *apitest.Server, v viewer, of *authz.Type) facts {
	client := v.client(s)
	if v.confinedTo != nil {
		client = client.At(v.confinedTo.id)
	}
	reply := client.Try(w.everything(of))
	// A refusal of the whole type counts as no rows, so it passes only where the oracle has none.
	for _, e := range reply.Errors {
		if code := e.Extensions.Code; code != fault.Forbidden && code != fault.Unauthenticated || !reply.Data.Get("list").IsNull() {
			t.Fatalf("%s as %s: %s", of.Name, v, reply.Body)
		}
	}
	var found []string
	for _, r := range w.rows[of.Name] {
		found = append(found, idsIn(reply.Data.Get(r.name))...)
	}
	list := reply.Data.Get("list")
	got := facts{"list": w.names(idsIn(list.Get("nodes"))), "count": strconv.Itoa(list.Get("totalCount").Int()), "by id": w.names(found)}
	for _, node := range list.Get("nodes").List() {
		name := w.names(idsIn(node))
		got[name+" masks"] = listOf(w.oracle(v).withoutClosed(of, w.byID[idsIn(node)[0]], node.Get("access.maskedFields").Each("")))
		for _, f := range servedFields(of) {
			switch key, value := name+"."+f.Name, node.Get(f.Name); {
			case f.Target == nil:
				got[key] = strconv.FormatBool(!value.IsNull() && value.String() != "[]")
			case isConnection(f):
				got[key], got[key+" count"] = w.names(idsIn(value.Get("nodes"))), strconv.Itoa(value.Get("totalCount").Int())
			default:
				got[key] = w.names(idsIn(value))
			}
		}
	}
	return got
}

// idsIn takes a row, a list of rows or null.
func idsIn(value apitest.JSON) []string {
	if id := value.Get("id"); !id.IsNull() {
		return []string{id.String()}
	}
	return value.Each("id")
}

// askExplain has every row explained, and the list. With no warning, the layers agree on each row's writes too.
func (w *world) askExplain(t *testing.T, s *apitest.Server, v viewer, of *authz.Type) facts {
	tx := s.DB.Read()
	defer tx.Rollback(t.Context())
	explain := func(id *string) *authz.Explanation {
		request := store.ExplainRequest{Email: v.email(), Type: of.Name, ID: id}
		if v.confinedTo != nil {
			request.EmployerID = &v.confinedTo.id
		}
		e, err := tx.As(new(authz.Viewer).AsSystem()).Explain(t.Context(), request)
		if err != nil {
			t.Fatalf("%s as %s: %v", of.Name, v, err)
		}
		if read := e.Operations[0]; len(e.Warnings) > 0 || read.Allowed != anyHeld(read.Rules) ||
			slices.ContainsFunc(e.Masks, func(m *authz.MaskExplanation) bool { return m.Visible != anyHeld(m.Rules) }) {
			t.Fatalf("the explanation of %s as %s is at odds with itself:\n%s", of.Name, v, e.Text())
		}
		return e
	}
	got := facts{"count": strconv.Itoa(*explain(nil).Operations[0].Gateway.Rows)}
	var readable []*row
	for _, r := range w.rows[of.Name] {
		if e := explain(&r.id); e.Operations[0].Allowed {
			var masked []string
			for _, mask := range e.Masks {
				if !mask.Visible {
					masked = append(masked, mask.Fields...)
				}
			}
			readable, got[r.name+" masks"] = append(readable, r), listOf(masked)
		}
	}
	got["list"] = namesOf(readable)
	return got
}

func anyHeld(rules []*authz.RuleExplanation) bool {
	return slices.ContainsFunc(rules, func(r *authz.RuleExplanation) bool { return r.Held })
}
