package changes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
)

// suspect is a row that a step may have changed for a viewer. Suspects only spare checks, so too many do no harm.
type suspect struct {
	Place
	// written is set if the step wrote the row itself.
	written bool
}

// search asks for the first suspects of one type after a place, in the steps up to last.
type search struct {
	view  *authz.View
	rank  int
	after Place
	last  int64
	// upTo, if it is later than last, has what the steps up to it have changed put down to last.
	upTo int64
	most int
}

// touches reports whether any of the steps has an entry that the search for t would look at.
func touches(steps []step, t *authz.Type, dependencies []authz.Dependency) bool {
	return slices.ContainsFunc(steps, func(s step) bool {
		return slices.Contains(s.written, t.Table) ||
			slices.ContainsFunc(t.Fields, func(f *authz.Field) bool { return f.Kind == authz.Links && slices.Contains(s.written, f.Link.Name) }) ||
			slices.ContainsFunc(dependencies, func(d authz.Dependency) bool { return slices.Contains(s.decided, d.Hops[len(d.Hops)-1].Table) })
	})
}

// suspects finds the rows that were written, and those whose rule or masks look at one that was.
//
// If a step changes how an unwritten row is read, then some chain of relations from it, before or after the step, has
// a written row. The rows up to the first such are the same at both moments, so the way back from there leads to it.
func (l *Log) suspects(ctx context.Context, system Query, s search) (found []suspect, err error) {
	t, q := l.policy.Types[s.rank], s.view.SQL()
	if s.view.Readable(t) == authz.Never {
		return nil, nil
	}
	mayRead := authz.OnRowAlone(s.view.Readable(t))
	tables := []string{t.Table}
	ways := []string{"SELECT e.step, e.row_id, e.op <> 'TICK' FROM " + imagesOf(t.Table) + " AND " + q.Test(mayRead, "w")}
	for _, f := range t.Fields {
		if f.Kind == authz.Links && s.view.Unmasked(f) != authz.Never {
			tables = append(tables, f.Link.Name)
			ways = append(ways, "SELECT e.step, w."+f.Link.OwnerColumn+", true FROM "+imagesOf(f.Link.Name))
		}
	}
	for _, d := range s.view.Dependencies(t) {
		tables = append(tables, d.Hops[len(d.Hops)-1].Table)
		ways = append(ways, l.wayBack(q, t, d, mayRead))
	}
	last, afterID := q.Arg(s.last, "bigint"), s.after.lastOf(s.rank)
	sql := fmt.Sprintf(`WITH entries AS MATERIALIZED (SELECT * FROM change_log WHERE step BETWEEN %s AND %s AND relation IN (%s))
		SELECT least(step, %[4]s), id, bool_or(written AND step <= %[4]s) FROM (%[5]s) s(step, id, written)
		WHERE (least(step, %[4]s), id) > (%[6]s, %[7]s) GROUP BY 1, 2 ORDER BY 1, 2 LIMIT %[8]s`,
		q.Arg(s.after.nextStep(), "bigint"), q.Arg(max(s.last, s.upTo), "bigint"), each(tables, "'%s'"),
		last, strings.Join(ways, "\nUNION ALL "), q.Arg(s.after.step, "bigint"), q.Arg(afterID, "uuid"), q.Arg(s.most, "int"))
	err = system(ctx, sql, q.Args(), func(rows *sqlx.Rows) error {
		row := suspect{Place: Place{rank: s.rank}}
		err := rows.Scan(&row.step, &row.id, &row.written)
		found = append(found, row)
		return err
	})
	return found, err
}

// imagesOf pairs each of a table's entries, e, with the row w as it was and as it became.
func imagesOf(table string) string {
	return fmt.Sprintf("entries e, LATERAL (VALUES (e.was), (e.became)) i(image), jsonb_populate_record(NULL::%[1]s, i.image) w"+
		" WHERE e.relation = '%[1]s' AND i.image IS NOT NULL", table)
}

// wayBack selects the rows of t from which a dependency leads to a written row.
func (l *Log) wayBack(q *authz.SQL, t *authz.Type, d authz.Dependency, mayRead authz.Expr) string {
	last := d.Hops[len(d.Hops)-1]
	written := fmt.Sprintf("SELECT DISTINCT e.step, w.%q AS key FROM %s AND (e.op <> 'UPDATE' OR e.decides AND (%s) IS DISTINCT FROM (%s)) AND %s",
		last.Far, imagesOf(last.Table), each(d.Columns, "e.was->'%s'"), each(d.Columns, "e.became->'%s'"), q.Test(d.Only, "w"))
	from, key := "("+written+") m", "m.key"
	for i, hop := range slices.Backward(d.Hops) {
		table, column, only := t.Table, "id", mayRead
		if i > 0 {
			table, column, only = d.Hops[i-1].Table, d.Hops[i-1].Far, authz.Always
		}
		if hop.Near == column {
			continue
		}
		lookup := fmt.Sprintf("SELECT r.%q AS key FROM %s r WHERE r.%q = %s AND %s OFFSET 0", column, table, hop.Near, key, q.Test(only, "r"))
		from += fmt.Sprintf(", LATERAL (%s) hop%d", l.asOf("m.step", lookup), i)
		key = fmt.Sprintf("hop%d.key", i)
	}
	return "SELECT m.step, " + key + ", false FROM " + from
}

// readableSQL selects the first ids after one, of the rows that the view reads as they are stored now.
func readableSQL(q *authz.SQL, view *authz.View, t *authz.Type, after string, most int) string {
	tail := " AND t.id > " + q.Arg(after, "uuid") + " ORDER BY t.id LIMIT " + q.Arg(most, "int")
	var ways []string
	for _, branch := range view.Branches(view.Readable(t), true) {
		ways = append(ways, "(SELECT t.id FROM "+t.Table+" t WHERE "+q.Search(branch, "t")+tail+")")
	}
	return "SELECT DISTINCT id FROM (" + strings.Join(ways, " UNION ALL ") + ") t WHERE true" + tail
}

func readIDs(ctx context.Context, query Query, sql string, q *authz.SQL) (ids []string, err error) {
	err = query(ctx, sql, q.Args(), func(rows *sqlx.Rows) error {
		ids = append(ids, "")
		return rows.Scan(&ids[len(ids)-1])
	})
	return ids, err
}
