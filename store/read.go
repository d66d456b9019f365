package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"hiregate/authz"
)

// ByID returns the rows among ids that the viewer reads. A hidden row is absent, as a missing one is.
// The ids must have come from rows or from ParseID.
func (r *Repo) ByID(ctx context.Context, t *authz.Type, ids []string, joins []Join) (map[string]Record, error) {
	return observe(ctx, r.tx.db, Call{Operation: "get", Type: t.Name, Keys: len(ids)}, func(ctx context.Context) (map[string]Record, error) {
		found := make(map[string]Record, len(ids))
		s := r.selection(r.table(t), joins, nil)
		q, from, rule, joined := s.start(true)
		sql := "SELECT * FROM (" + from + anyID(q, "t.id", ids) + " AND " + rule + " OFFSET 0) r" + joined
		return found, s.read(ctx, r, sql, q, false, func(_ string, row Record) { found[row.Base().ID] = row })
	})
}

// List returns a page of the rows that the viewer reads.
func (r *Repo) List(ctx context.Context, t *authz.Type, query Query, joins []Join) (*Page, error) {
	return observe(ctx, r.tx.db, Call{Operation: "list", Type: t.Name}, func(ctx context.Context) (*Page, error) {
		l, err := r.lister(ctx, r.table(t), query)
		if err != nil {
			return nil, err
		}
		page := &Page{window: l.window}
		if !query.SkipRows {
			s := r.selection(l.table, joins, l.key)
			q, from, _, joined := s.start(false)
			sql := "SELECT * FROM (" + from + l.firstRows(q) + ") r" + joined + l.outerOrder()
			if err := s.read(ctx, r, sql, q, false, func(_ string, row Record) { page.add(l.table, row) }); err != nil {
				return nil, err
			}
		}
		if whole := !query.SkipRows && !page.more && query.After == nil && query.Before == nil; whole {
			page.TotalCount = len(page.Rows)
		} else if query.Count {
			q := r.view.SQL()
			sql := "SELECT count(*) FROM " + t.Table + " t WHERE " + l.matching(q)
			err = r.scan(ctx, sql, q.Args(), &page.TotalCount)
		}
		return page, err
	})
}

// lister writes the conditions and the order of one list, on the row called t.
type lister struct {
	*Repo
	*window
	table    *table
	criteria criteria
	// nullable is set when the viewer can see null in the key.
	nullable bool
}

func (r *Repo) lister(ctx context.Context, t *table, query Query) (*lister, error) {
	w, err := t.window(query)
	if err != nil {
		return nil, err
	}
	criteria, err := r.criteria(ctx, t, query.Filter)
	return &lister{r, w, t, criteria, !w.key.Required || r.view.Unmasked(w.key.Field) != authz.Always}, err
}

// ways returns conditions of which every row of those that passes the filter meets at least one.
func (l *lister) ways(q *authz.SQL, those authz.Expr, firstRows bool) []string {
	filter := l.criteria.writeFor(q, !firstRows)
	var ways []string
	for _, branch := range l.view.Branches(those, firstRows) {
		ways = append(ways, q.Search(branch, "t")+filter)
	}
	return ways
}

// matching writes the condition for the whole list, to count by.
func (l *lister) matching(q *authz.SQL) string {
	return l.union(l.ways(q, l.view.Countable(l.table.Type), false), "")
}

// firstRows writes the condition, order and limit of the page. Each way takes its own first rows from its own index.
func (l *lister) firstRows(q *authz.SQL) string {
	if l.nullable {
		return l.firstRowsAroundNull(q)
	}
	key := l.key.In("t")
	first := l.orderBy(key, "t.id", false) + l.limit()
	return l.union(l.each(q, l.view.Readable(l.table.Type), l.between(q, key)), first) + first
}

// each writes the ways to those rows, with a further condition.
func (l *lister) each(q *authz.SQL, those authz.Expr, condition string) []string {
	ways := l.ways(q, those, true)
	for i := range ways {
		ways[i] += condition
	}
	return ways
}

// firstRowsAroundNull is firstRows for a key that can be null or masked, which no index has as the viewer sees it.
// The rows that show a value follow the column's index. The others go by id, and are read only if the page reaches them.
func (l *lister) firstRowsAroundNull(q *authz.SQL) string {
	column, key := l.key.In("t"), masked(l.view, q, "t", l.key.Field)
	var parts []string
	values, nulls := l.spans()
	if values {
		ways := l.each(q, l.view.Showing(l.key.Field), " AND "+column+" IS NOT NULL"+l.between(q, column))
		parts = append(parts, l.ids(ways, l.orderOfValues(column)+l.limit()))
	}
	if nulls {
		ways := l.each(q, l.view.Readable(l.table.Type), " AND "+key+" IS NULL"+l.betweenNulls(q))
		parts = append(parts, l.ids(ways, " ORDER BY t.id"+direction(l.descending != l.backward)+l.limit()))
	}
	if l.backward {
		slices.Reverse(parts)
	}
	chosen := "false"
	switch len(parts) {
	case 1:
		chosen = "t.id = ANY(ARRAY(" + parts[0] + "))"
	case 2:
		chosen = "t.id = ANY(ARRAY(WITH near(id) AS MATERIALIZED (" + parts[0] + ") SELECT id FROM near UNION ALL SELECT id FROM (" + parts[1] +
			") far WHERE (SELECT count(DISTINCT id) FROM near) <= " + strconv.Itoa(l.size) + "))"
	}
	return chosen + l.orderBy(key, "t.id", true) + l.limit()
}

func (l *lister) union(ways []string, tail string) string {
	if len(ways) == 1 {
		return ways[0]
	}
	return "t.id = ANY(ARRAY(" + l.ids(ways, tail) + "))"
}

func (l *lister) ids(ways []string, tail string) string {
	parts := make([]string, len(ways))
	for i, way := range ways {
		parts[i] = "(SELECT t.id FROM " + l.table.Table + " t WHERE " + way + tail + ")"
	}
	return strings.Join(parts, " UNION ALL ")
}

func (l *lister) outerOrder() string { return l.orderBy(l.key.In("r"), "r.id", l.nullable) }

// Get returns the row, or nil if it is missing or hidden.
func Get[T any](ctx context.Context, r *Repo, id string) (*T, error) {
	id, err := ParseID("id", id)
	if err != nil {
		return nil, err
	}
	found, err := r.ByID(ctx, TypeOf[T](r), []string{id}, nil)
	return As[T](found[id]), err
}

// All returns every readable row that passes the filter, in the type's default order.
// It is for the server's own work, on lists that it knows to be short.
func All[T any](ctx context.Context, r *Repo, filter *Input) ([]*T, error) {
	rows, err := r.all(ctx, TypeOf[T](r), filter)
	if len(rows) == 0 {
		return nil, err
	}
	return Typed[T](rows), err
}

func (r *Repo) all(ctx context.Context, t *authz.Type, filter *Input) ([]Record, error) {
	var rows []Record
	query := Query{Filter: filter, First: new(MaxPageSize)}
	for {
		page, err := r.List(ctx, t, query, nil)
		if err != nil {
			return nil, err
		}
		if rows = append(rows, page.Rows...); !page.more {
			return rows, nil
		}
		query.After = page.PageInfo().EndCursor
	}
}
