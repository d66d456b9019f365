package gatewaytest

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lib/pq"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/gateway"
	"hiregate/internal/testkit/pgtest"
	"hiregate/store"
)

// Proof holds what a schema cannot say about itself. The zero value suits one whose tenants' rows are all private.
type Proof struct {
	// Public names the types that have a tenant, and whose rows someone with no tie to them may read on purpose.
	Public []string
	// Seed adds rows before the invented ones, for rules that those are unlikely to meet.
	Seed func(ctx context.Context, system *store.Repo) error
	// Random seeds the invented rows. The same value gives the same rows.
	Random uint64
}

// Prove fills a database with rows that it invents from the schema. For a guest, each person and each program,
// confined to a tenant and not, and for every stored type, it fails the test unless:
//
//   - the gateway's predicates alone, row security alone, and the handler with both give the same rows;
//   - the two layers agree on who may create, update, move and delete a sample of them;
//   - a seat gives nothing in another tenant, and a confined request shows no row of one;
//   - someone with no tie to any row reads no tenant's, unless the type is Public or their role is an operator's.
//
// It also fails if nobody reads a type's rows, since that would prove nothing. It cannot know whether the rules
// are the ones that you meant, so test those with Start.
func Prove(t testing.TB, product gateway.Product, proof Proof) {
	t.Helper()
	if err := Start(t, product).Check(proof); err != nil {
		t.Error(err)
	}
}

// prover gathers what is wrong.
type prover struct {
	*inventor
	Proof
	policy  *authz.Policy
	runtime *sql.DB
	// read holds the types of which somebody reads a row.
	read   map[*authz.Type]bool
	faults []error
}

// subject is a viewer, and for a person the address that they sign in with.
type subject struct {
	*authz.Viewer
	email string
}

func (v subject) String() string {
	return fmt.Sprintf("%s %v confined to %q", v.ID(), v.Roles(), v.Confinement)
}

// mostFaults keeps one wrong rule from filling the screen.
const mostFaults = 10

// Check is Prove on this server, and returns what is wrong. The invented rows stay.
func (s *Server) Check(proof Proof) error {
	s.t.Helper()
	if proof.Seed != nil {
		s.AsSystem(proof.Seed)
	}
	p := &prover{inventor: s.inventRows(proof.Random), Proof: proof, policy: s.DB.Policy(), runtime: pgtest.Open(s.t, s.RuntimeURL), read: map[*authz.Type]bool{}}
	for _, v := range p.subjects() {
		client := s.As(v.email)
		client.Tenant = v.Confinement
		for _, t := range p.policy.Types {
			rows := p.compareLayers(v, client, t)
			p.read[t] = p.read[t] || len(rows) > 0
			p.checkWalls(v, t, rows)
		}
	}
	p.checkStranger()
	for _, t := range p.policy.Types {
		if !p.read[t] && slices.ContainsFunc(t.RulesFor(authz.Read), func(r *authz.Rule) bool { return !slices.Equal(r.Roles, []authz.Role{authz.System}) }) {
			p.fail("nobody reads any of the %d %s, so nothing is proved of them; add some with Proof.Seed (the last that was refused: %v)",
				len(p.made[t]), authz.Plural(t.Name), p.refusals[t])
		}
	}
	return errors.Join(p.faults[:min(len(p.faults), mostFaults)]...)
}

func (p *prover) fail(format string, args ...any) {
	p.faults = append(p.faults, fmt.Errorf(format, args...))
}

// subjects lists a guest and every viewer that loads, and those who have a seat once more, confined to its tenant.
func (p *prover) subjects() []subject {
	all := []subject{{Viewer: &authz.Viewer{}}}
	for _, t := range p.policy.Types {
		for _, r := range p.made[t] {
			if !p.policy.IsViewer(t) {
				break
			}
			v, err := p.DB.LoadViewer(p.t.Context(), store.Identity{UserID: r["id"]})
			if fault.Is(err, fault.Unauthenticated) {
				continue
			}
			p.must(err)
			email := ""
			if t == p.policy.People {
				email = p.column(p.Owner, "SELECT email FROM "+t.Table+" WHERE id = $1", v.UserID)[0]
			}
			all = append(all, subject{v, email})
			if i := slices.IndexFunc(p.made[p.policy.Tenant], func(tenant row) bool { return v.SeatedAt(tenant["id"]) }); i >= 0 {
				all = append(all, subject{v.ConfinedTo(p.made[p.policy.Tenant][i]["id"]), email})
			}
		}
	}
	return all
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func (p *prover) column(db querier, query string, args ...any) []string {
	var values pq.StringArray
	p.must(db.QueryRowContext(p.t.Context(), "SELECT ARRAY("+query+")::text[]", args...).Scan(&values))
	slices.Sort(values)
	return values
}

// byGateway asks as the owner, whom row security does not bind.
func (p *prover) byGateway(v *authz.Viewer, t *authz.Type) []string {
	view := p.policy.View(v)
	q := view.SQL()
	query := "SELECT t.id FROM " + t.Table + " t WHERE " + q.Test(view.Readable(t), "t")
	return p.column(p.Owner, query, q.Args()...)
}

func (p *prover) byDatabase(v *authz.Viewer, t *authz.Type) []string {
	tx, err := p.runtime.BeginTx(p.t.Context(), nil)
	p.must(err)
	defer func() { _ = tx.Rollback() }()
	// The policies look costly enough to be compiled, which takes far longer than reading these few rows.
	p.column(tx, "SELECT set_config('jit', 'off', true) || set_config($1, $2, true)", authz.SettingName, p.policy.View(v).Setting())
	return p.column(tx, "SELECT id FROM "+t.Table)
}

// byHandler takes a refusal of the whole type as no rows.
func (p *prover) byHandler(client Client, t *authz.Type) (ids []string) {
	list := strings.ToLower(t.Name[:1]) + authz.Plural(t.Name)[1:]
	for after := ""; ; {
		reply := client.Ask("{ list: " + list + "(first: 20" + after + ") { nodes { id } pageInfo { hasNextPage endCursor } } }")
		if code := fault.Code(reply.String()); len(reply.Errors) > 0 && code != fault.Forbidden && code != fault.Unauthenticated {
			p.t.Fatalf("listing %s: %v", list, reply.Errors)
		}
		var data struct {
			List struct {
				Nodes    []struct{ ID string }
				PageInfo store.PageInfo
			}
		}
		p.must(json.Unmarshal(reply.Data, &data))
		for _, node := range data.List.Nodes {
			ids = append(ids, node.ID)
		}
		if !data.List.PageInfo.HasNextPage {
			return slices.Sorted(slices.Values(ids))
		}
		after = fmt.Sprintf(", after: %q", *data.List.PageInfo.EndCursor)
	}
}

// compareLayers returns the rows that the viewer reads.
func (p *prover) compareLayers(v subject, client Client, t *authz.Type) []string {
	rows := p.byGateway(v.Viewer, t)
	if database := p.byDatabase(v.Viewer, t); !slices.Equal(rows, database) {
		p.fail("the layers disagree on %s for %s: the gateway gives %d and row security %d", authz.Plural(t.Name), v, len(rows), len(database))
	}
	// The engine knows no program's token, and explains only people.
	if v.ProgramID != "" {
		return rows
	}
	if served := p.byHandler(client, t); !slices.Equal(rows, served) {
		p.fail("the handler lists %d %s for %s, and the rules give %d", len(served), authz.Plural(t.Name), v, len(rows))
	}
	if len(rows) == 0 || v.Confinement != "" {
		return rows
	}
	tx := p.DB.Read()
	defer tx.Rollback(p.t.Context())
	request := store.ExplainRequest{Email: v.email, Type: t.Name, ID: &rows[p.IntN(len(rows))]}
	if e, err := tx.As(new(authz.Viewer).AsSystem()).Explain(p.t.Context(), request); err != nil {
		p.fail("SYSTEM cannot explain %s, which comparing writes needs: %w", authz.Plural(t.Name), err)
	} else if len(e.Warnings) > 0 {
		p.fail("%s %s for %s: %s", t.Name, *request.ID, v, strings.Join(e.Warnings, " "))
	}
	return rows
}
