package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/store/internal/migrate"
)

// witness asks each layer by itself. The gateway's conditions are the person's but run under SYSTEM's row security,
// which hides nothing. The database is asked under the person's, with no condition of the gateway's.
type witness struct {
	remit          remit
	person, system *Repo
}

// digest tells two sets of rows apart without loading either.
const digest = "count(*), coalesce(bit_xor(uuid_hash_extended(t.id, 0)), 0)"

func (w witness) gather(ctx context.Context, question authz.Question) (*authz.Evidence, error) {
	x := &inquest{witness: w, Question: question, found: &authz.Evidence{Database: map[authz.Operation]int{}, Vetoes: map[string]string{}}}
	steps := []func(context.Context) error{x.readPolicies, x.askGateway, x.checkStamps, x.askRowSecurity}
	if x.ID != "" {
		steps = append(steps, x.askWritePolicies, x.askVetoes)
	}
	if x.remit.limited() {
		// Row security cannot leave out what the asker may not know of the person.
		steps = []func(context.Context) error{x.askGateway, x.repeatGateway, x.askVetoes}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return x.found, nil
}

// inquest is the state of one gather.
type inquest struct {
	witness
	authz.Question
	found *authz.Evidence
	// policies holds the installed condition of each write, as SQL on the table's own name.
	policies map[authz.Operation]string
	// fresh is the row as a create would make it, in JSON.
	fresh         string
	gatewayDigest int64
}

func (x *inquest) warn(format string, args ...any) {
	x.found.Warnings = append(x.found.Warnings, fmt.Sprintf(format, args...)+` Run "hiregate doctor".`)
}

// from writes the rows in question, called t, up to the end of a WHERE.
func (x *inquest) from(q *authz.SQL) string { return x.Type.Table + " t WHERE " + x.chosen(q) }

func (x *inquest) chosen(q *authz.SQL) string {
	if x.ID == "" {
		return x.remit.within(q, x.Type)
	}
	return "t.id = " + q.Arg(x.ID, "uuid") + " AND " + x.remit.within(q, x.Type)
}

func (x *inquest) askGateway(ctx context.Context) (err error) {
	view := x.person.view
	q, readable := view.SQL(), view.Readable(x.Type)
	from, rows := x.from(q), 0
	err = x.system.scan(ctx, "SELECT "+digest+" FROM "+from+" AND "+q.Search(readable, "t"), q.Args(), &rows, &x.gatewayDigest)
	if err != nil {
		return err
	}
	if x.ID == "" {
		return x.countEach(ctx)
	}
	q = view.SQL()
	if x.found.Stored, err = x.test(ctx, q, x.from(q), x.Stored); err != nil || x.found.Stored[authz.Always] == 0 {
		return err
	}
	first, parent := "{}", "''"
	if state := x.Type.State; state != nil {
		first = fmt.Sprintf("{%q: %q}", state.Column, state.Enum[0])
	}
	if x.Type.Parent != nil {
		parent = "coalesce(" + x.Type.Parent.In("t") + "::text, '')"
	}
	q = view.SQL()
	sql := "SELECT to_jsonb(t.*) || " + q.Arg(first, "jsonb") + ", " + parent + " FROM " + x.from(q)
	if err := x.system.scan(ctx, sql, q.Args(), &x.fresh, &x.found.ParentID); err != nil {
		return err
	}
	q = view.SQL()
	x.found.Fresh, err = x.test(ctx, q, x.system.table(x.Type).fromJSON(q.Arg(x.fresh, "jsonb"))+" t", x.Fresh)
	return err
}

// test counts the one row as meeting each condition, or not.
func (x *inquest) test(ctx context.Context, q *authz.SQL, from string, conditions []authz.Expr) (map[authz.Expr]int, error) {
	verdicts, err := x.system.adaptedVerdicts(ctx, q, from, x.ID, conditions, x.remit.seen)
	counts := map[authz.Expr]int{}
	for e, held := range verdicts {
		if held {
			counts[e] = 1
		}
	}
	return counts, err
}

// countEach takes a statement for each condition, so that each finds its rows by its own index.
func (x *inquest) countEach(ctx context.Context) error {
	x.found.Stored = map[authz.Expr]int{}
	for _, e := range append(open(x.Stored), authz.Always) {
		q, rows := x.person.view.SQL(), 0
		sql := "SELECT count(*) FROM " + x.from(q) + " AND " + q.Search(x.remit.seen(e), "t")
		if err := x.system.scan(ctx, sql, q.Args(), &rows); err != nil {
			return err
		}
		x.found.Stored[e] = rows
	}
	return nil
}

// checkStamps is the doctor's check, on the rows in question.
func (x *inquest) checkStamps(ctx context.Context) error {
	for _, stamp := range migrate.StampChecks(x.system.Policy(), x.Type) {
		q := x.system.view.SQL()
		sql := "SELECT kind, count(*) FROM (" + stamp.BadRows + ") t WHERE " + x.chosen(q) + " GROUP BY 1 ORDER BY 1"
		err := x.system.query(ctx, sql, q.Args(), func(rows *sqlx.Rows) error {
			var kind string
			var bad int64
			if err := rows.Scan(&kind, &bad); err != nil {
				return err
			}
			x.warn("The stamp %s explained here. That can hide a row, or show it to the wrong people.", stamp.Finding(kind, bad).Problem)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *inquest) repeatGateway(context.Context) error {
	x.found.Database[authz.Read], x.found.SameRows = x.found.Stored[x.person.view.Readable(x.Type)], true
	return nil
}

func (x *inquest) askRowSecurity(ctx context.Context) error {
	q, rows, sum := x.person.view.SQL(), 0, int64(0)
	err := x.person.scan(ctx, "SELECT "+digest+" FROM "+x.from(q), q.Args(), &rows, &sum)
	x.found.Database[authz.Read] = rows
	x.found.SameRows = rows == x.found.Stored[x.person.view.Readable(x.Type)] && sum == x.gatewayDigest
	return err
}

// installedPolicies combines, for each command, what PostgreSQL would: the role's privilege, any one of the
// permissive policies that apply to it, and all of the restrictive ones.
const installedPolicies = `
	SELECT row_security_active($1::text), array_agg(CASE
		WHEN NOT c.granted THEN 'false'
		WHEN NOT row_security_active($1::text) THEN 'true'
		ELSE '(' || coalesce(p.permissive, 'false') || ') AND ' || coalesce(p.restrictive, 'true') END ORDER BY c.n)
	FROM (VALUES
		(1, 'r', has_any_column_privilege($1::text, 'SELECT')), (2, 'a', has_any_column_privilege($1::text, 'INSERT')),
		(3, 'w', has_any_column_privilege($1::text, 'UPDATE')), (4, 'd', has_table_privilege($1::text, 'DELETE'))) c(n, command, granted),
	LATERAL (
		SELECT string_agg(test, ' OR ') FILTER (WHERE polpermissive) AS permissive,
			string_agg(test, ' AND ') FILTER (WHERE NOT polpermissive) AS restrictive
		FROM pg_policy, LATERAL (SELECT '(' || pg_get_expr(
			CASE WHEN c.command = 'a' THEN coalesce(polwithcheck, polqual) ELSE polqual END, polrelid) || ')' AS test) e
		WHERE polrelid = $1::text::regclass AND polcmd::text IN (c.command, '*')
			AND EXISTS (SELECT FROM unnest(polroles) r WHERE CASE WHEN r = 0 THEN true ELSE pg_has_role(r, 'USAGE') END)) p`

func (x *inquest) readPolicies(ctx context.Context) error {
	var active bool
	var tests pq.StringArray
	if err := x.system.scan(ctx, installedPolicies, []any{x.Type.Table}, &active, &tests); err != nil {
		return err
	}
	x.policies = map[authz.Operation]string{authz.Create: tests[1], authz.Update: tests[2], authz.Delete: tests[3]}
	if !active {
		x.warn("Row security does not apply to %s: it is turned off, or this database role bypasses it.", x.Type.Table)
	} else if strings.HasPrefix(tests[0], "(false)") {
		x.warn("The table %s has no policy for reading, so its rows are hidden from everyone, and from this explanation too.", x.Type.Table)
	}
	return nil
}

// askWritePolicies evaluates the installed conditions and writes nothing. An update or a delete must find its
// row through the read policy, and does so here too. A create need not.
func (x *inquest) askWritePolicies(ctx context.Context) error {
	if x.fresh == "" {
		return nil
	}
	table := x.Type.Table
	stored := func(op authz.Operation) string {
		return "(SELECT count(*) FROM " + table + " WHERE id = $1::uuid AND " + x.policies[op] + ")"
	}
	sql := "SELECT (SELECT count(*) FROM " + x.system.table(x.Type).fromJSON("$2::jsonb") + " " + table + " WHERE " + x.policies[authz.Create] + "), " +
		stored(authz.Update) + ", " + stored(authz.Delete)
	var create, update, remove int
	err := x.person.scan(ctx, sql, []any{x.ID, x.fresh}, &create, &update, &remove)
	x.found.Database[authz.Create], x.found.Database[authz.Update], x.found.Database[authz.Delete] = create, update, remove
	return err
}

func (x *inquest) askVetoes(ctx context.Context) error {
	covered := func(op authz.Operation) bool {
		return slices.ContainsFunc(x.Type.RulesFor(op), func(r *authz.Rule) bool { return x.found.Stored[x.person.view.Covers(x.Type, r)] > 0 })
	}
	for _, v := range x.system.vetoes(x.system.table(x.Type)) {
		op, states := authz.Move, v.to
		if states == nil {
			op, states = authz.Delete, []string{""}
		}
		if x.ID == "" || !covered(op) {
			continue
		}
		objections, err := v.object(ctx, x.system, []string{x.ID})
		if err != nil {
			return err
		}
		for _, to := range states {
			if objection := objections[x.ID]; objection != nil && x.found.Vetoes[to] == "" {
				x.found.Vetoes[to] = fault.From(objection).Message
			}
		}
	}
	return nil
}
