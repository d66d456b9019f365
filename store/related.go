package store

import (
	"context"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
)

// Related returns, for each owner's id, a page of the readable rows at the end of a relation that leads to many.
// It takes one statement for the rows and one for the counts, however many owners there are.
// The owners must be rows that the viewer has read in this transaction: a detail does not ask its master again.
func (r *Repo) Related(ctx context.Context, f *authz.Field, owners []string, query Query, joins []Join) (map[string]*Page, error) {
	call := Call{Operation: "related", Type: f.Target.Name, Keys: len(owners)}
	return observe(ctx, r.tx.db, call, func(ctx context.Context) (map[string]*Page, error) {
		l, err := r.lister(ctx, r.table(f.Target), query)
		if err != nil {
			return nil, err
		}
		pages, all := make(map[string]*Page, len(owners)), make([]Page, len(owners))
		for i, id := range owners {
			all[i].window, pages[id] = l.window, &all[i]
		}
		if !query.SkipRows {
			s := r.selection(l.table, joins, l.key)
			q, from, _, joined := s.start(false)
			key := masked(r.view, q, "t", l.key.Field)
			between := l.between(q, key)
			if l.nullable && (l.after != nil || l.before != nil) {
				between = " AND (" + key + " IS NOT NULL" + between + " OR " + key + " IS NULL" + l.betweenNulls(q) + ")"
			}
			sql := "SELECT * FROM " + r.owners(q, f, owners) + " CROSS JOIN LATERAL (" + from + l.belonging(q, f) + between +
				l.orderBy(key, "t.id", l.nullable) + l.limit() + ") r" + joined + l.outerOrder()
			if err := s.read(ctx, r, sql, q, true, func(owner string, row Record) { pages[owner].add(l.table, row) }); err != nil {
				return nil, err
			}
		}
		if query.Count {
			q := r.view.SQL()
			sql := "SELECT owner.id, (SELECT count(*) FROM " + l.table.Table + " t WHERE " + l.belonging(q, f) + ") FROM " + r.owners(q, f, owners)
			err = r.query(ctx, sql, q.Args(), func(rows *sqlx.Rows) error {
				var owner string
				var count int
				if err := rows.Scan(&owner, &count); err != nil {
					return err
				}
				pages[owner].TotalCount = count
				return nil
			})
		}
		if err != nil {
			return nil, err
		}
		return pages, r.showDraftLinks(ctx, f, pages, query, joins)
	})
}

// owners writes the owners' ids as a table. Links are a value of their owner, so its rule and mask apply to them.
func (r *Repo) owners(q *authz.SQL, f *authz.Field, ids []string) string {
	if f.Kind != authz.Links {
		return "unnest(" + q.Arg(idArray(ids), "uuid[]") + ") owner(id)"
	}
	visible := anyID(q, "t.id", ids) + " AND " + q.Test(r.view.Readable(f.Owner), "t")
	return "(SELECT t.id FROM " + f.Owner.Table + " t WHERE " + r.whereVisible(q, "t", f, visible) + " OFFSET 0) owner"
}

// belonging writes the condition for one owner's rows. A relation that is masked one way is masked the other way too.
func (l *lister) belonging(q *authz.SQL, f *authz.Field) string {
	condition := f.Join("owner", "t") + " AND " + q.Test(l.view.Via(f).Readable(f.Target), "t") + l.criteria.write(q)
	if f.Kind == authz.Links {
		return condition
	}
	return l.whereVisible(q, "t", f.Inverse, condition)
}
