package store

import (
	"context"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
)

// Verdicts says which of some conditions hold for one row.
type Verdicts map[authz.Expr]bool

// Check tests conditions from the repository's View on stored rows. A row that the viewer cannot read is absent.
func (r *Repo) Check(ctx context.Context, t *authz.Type, ids []string, conditions []authz.Expr) (map[string]Verdicts, error) {
	return observe(ctx, r.tx.db, Call{Operation: "check", Type: t.Name, Keys: len(ids)}, func(ctx context.Context) (map[string]Verdicts, error) {
		q := r.view.SQL()
		return r.verdicts(ctx, q, t.Table+" t WHERE "+anyID(q, "t.id", ids)+" AND "+q.Test(r.view.Readable(t), "t"), conditions)
	})
}

// checkUnstored tests conditions on a row that is not in its table yet, given as the JSON that will be written.
func (r *Repo) checkUnstored(ctx context.Context, t *table, id, row string, conditions []authz.Expr) (Verdicts, error) {
	if len(open(conditions)) == 0 {
		return Verdicts{authz.Always: true}, nil
	}
	q := r.view.SQL()
	found, err := r.verdicts(ctx, q, t.fromJSON(q.Arg(row, "jsonb"))+" t", conditions)
	return found[id], err
}

func (t *table) fromJSON(arg string) string {
	return "jsonb_populate_record(NULL::" + t.Table + ", " + arg + ")"
}

// open leaves the distinct conditions that depend on the row.
func open(conditions []authz.Expr) []authz.Expr {
	var left []authz.Expr
	for _, e := range conditions {
		if e != authz.Always && e != authz.Never && !slices.Contains(left, e) {
			left = append(left, e)
		}
	}
	return left
}

func (r *Repo) verdicts(ctx context.Context, q *authz.SQL, from string, conditions []authz.Expr) (map[string]Verdicts, error) {
	conditions = open(conditions)
	var id string
	// Rules that differ only in their roles or states come to the same test, which is made once.
	columns, places := []string{"t.id"}, make([]int, len(conditions))
	for i, e := range conditions {
		column := "(" + q.Test(e, "t") + ") IS TRUE"
		if places[i] = slices.Index(columns, column); places[i] < 0 {
			places[i], columns = len(columns), append(columns, column)
		}
	}
	held, dest := make([]bool, len(columns)), []any{&id}
	for i := 1; i < len(columns); i++ {
		dest = append(dest, &held[i])
	}
	found := map[string]Verdicts{}
	err := r.queryPlain(ctx, "SELECT "+strings.Join(columns, ", ")+" FROM "+from, q.Args(), func(rows *sqlx.Rows) error {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		found[id] = make(Verdicts, len(conditions)+1)
		found[id][authz.Always] = true
		for i, e := range conditions {
			found[id][e] = held[places[i]]
		}
		return nil
	})
	return found, err
}

// conditions lists what there is to ask about the rules: whether each covers a row, and whether the row's state suits it.
func (r *Repo) conditions(t *authz.Type, rules []*authz.Rule) []authz.Expr {
	var all []authz.Expr
	for _, rule := range rules {
		all = append(all, r.view.Covers(t, rule), r.view.Bind(rule.State))
	}
	return all
}

// covering leaves the rules that cover the row, whatever its state.
func (r *Repo) covering(t *authz.Type, rules []*authz.Rule, v Verdicts) []*authz.Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(rule *authz.Rule) bool { return !v[r.view.Covers(t, rule)] })
}

// holding leaves the rules that cover the row in its present state.
func (r *Repo) holding(t *authz.Type, rules []*authz.Rule, v Verdicts) []*authz.Rule {
	return slices.DeleteFunc(r.covering(t, rules, v), func(rule *authz.Rule) bool { return !v[r.view.Bind(rule.State)] })
}
