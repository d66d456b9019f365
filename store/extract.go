package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	"hiregate/fault"
)

const (
	// extractBatch is how many rows are in memory at once.
	extractBatch = 250
	// longestPath and mostJoins bound the work of an extract's statement, as a query's cost does.
	longestPath = 4
	mostJoins   = 16
)

// ItemSeparator stands between the items of a list in one cell.
const ItemSeparator = "; "

// Extract is a whole list as a table of texts, with the values that the viewer would get from a query.
// Of the list it holds only the ids, at 16 bytes each. In a transaction that reads, all rows are of one snapshot.
type Extract struct {
	Type *authz.Type
	// Paths holds the fields that lead to each column's value.
	Paths [][]*authz.Field

	repo       *Repo
	ids        []uuid.UUID
	projection Projection
	root       *extracted
	recorded   bool
}

// extracted is the rows that one relation has led to, in the present batch.
type extracted struct {
	via   *authz.Field
	below []*extracted
	rows  map[string]Record
	// linked is set instead of rows where via is a list of links. It goes by the owner's id.
	linked map[string]*Page
}

// Extract finds the rows of a list, with the query's filter and order. Each path names a column, as in "title",
// "author.name" or "tags.name". It returns false, and no extract, if there are more than most rows.
func (r *Repo) Extract(ctx context.Context, t *authz.Type, query Query, paths []string, most int) (*Extract, bool, error) {
	if err := r.MayRead(t); err != nil {
		return nil, false, err
	}
	e := &Extract{Type: t, repo: r, projection: Projection{}, root: &extracted{}}
	for _, path := range paths {
		if err := e.addColumn(path); err != nil {
			return nil, false, err
		}
	}
	if e.root.count() > mostJoins {
		return nil, false, fault.Input("columns", "must follow at most %d relations", mostJoins)
	}
	var err error
	if e.ids, err = r.orderedIDs(ctx, t, query, most+1); err != nil || len(e.ids) > most {
		return nil, false, err
	}
	return e, true, nil
}

// orderedIDs sorts the list once. Paging would sort it again for each page wherever no index has its order.
func (r *Repo) orderedIDs(ctx context.Context, t *authz.Type, query Query, limit int) ([]uuid.UUID, error) {
	return observe(ctx, r.tx.db, Call{Operation: "list", Type: t.Name}, func(ctx context.Context) (ids []uuid.UUID, err error) {
		l, err := r.lister(ctx, r.table(t), Query{Filter: query.Filter, OrderBy: query.OrderBy})
		if err != nil {
			return nil, err
		}
		q := r.view.SQL()
		sql := "SELECT t.id FROM " + t.Table + " t WHERE " + l.union(l.ways(q, r.view.Readable(t), false), "") +
			l.orderBy(masked(r.view, q, "t", l.key.Field), "t.id", l.nullable) + " LIMIT " + strconv.Itoa(limit)
		err = r.query(ctx, sql, q.Args(), func(rows *sqlx.Rows) error {
			ids = append(ids, uuid.Nil)
			return rows.Scan(&ids[len(ids)-1])
		})
		return ids, err
	})
}

func (e *Extract) addColumn(path string) error {
	var fields []*authz.Field
	t, at := e.Type, e.root
	for names := strings.Split(path, "."); len(names) > 0; names = names[1:] {
		f := t.Field(names[0])
		switch {
		case len(fields) == longestPath:
			return fault.Input("columns", "must have at most %d fields in a path", longestPath)
		case f == nil || f.Def == nil && f.Kind == authz.ToOne: // A detail's stamp is not in the API.
			return fault.Input("columns", "names %.60q, which is no field of %s", names[0], t.Name)
		case f.Column == "" && f.Kind != authz.Links, at.via != nil && at.via.Kind == authz.Links && f.Kind != authz.Value:
			return fault.Input("columns", "names %s, which a cell cannot hold there", f)
		case f.Target == nil && len(names) > 1:
			return fault.Input("columns", "goes on after %s, which is no relation", f)
		}
		if fields, e.projection[f] = append(fields, f), true; f.Target == nil {
			break
		}
		// The id of a relation comes from its row, since the column holds it also where that row is hidden.
		if t, at = f.Target, at.follow(f); len(names) == 1 {
			names = append(names, "id")
		}
	}
	e.Paths = append(e.Paths, fields)
	return nil
}

func (x *extracted) follow(f *authz.Field) *extracted {
	i := slices.IndexFunc(x.below, func(far *extracted) bool { return far.via == f })
	if i < 0 {
		i, x.below = len(x.below), append(x.below, &extracted{via: f})
	}
	return x.below[i]
}

func (x *extracted) count() int {
	n := len(x.below)
	for _, far := range x.below {
		n += far.count()
	}
	return n
}

// Len is the number of rows.
func (e *Extract) Len() int { return len(e.ids) }

// Each reads the rows in order. A value that is null or masked is "", and a file is its name. cells is reused.
func (e *Extract) Each(ctx context.Context, each func(id string, cells []string) error) error {
	cells := make([]string, len(e.Paths))
	for batch := range slices.Chunk(e.ids, extractBatch) {
		// A repository keeps notes on the rows that it has read, so each batch gets a new one.
		repo, ids := e.repo.tx.As(e.repo.Viewer()).Projecting(e.projection), uuid.UUIDs(batch).Strings()
		var err error
		if e.root.rows, err = repo.ByID(ctx, e.Type, ids, e.root.joins()); err != nil {
			return err
		}
		if err := e.root.loadLinks(ctx, repo); err != nil {
			return err
		}
		files, err := e.files(ctx, repo)
		if err != nil {
			return err
		}
		if e.recorded {
			repo.tx.db.Record(repo.Viewer(), Exported, e.shown(repo)...)
		}
		for _, id := range ids {
			if gone := e.root.rows[id] == nil; gone && repo.tx.readOnly {
				return fmt.Errorf("%s %s is in a list, and cannot be read in the same snapshot", e.Type.Name, id)
			} else if gone {
				continue
			}
			for i, path := range e.Paths {
				cells[i] = e.root.text(repo, e.root.rows[id], path)
				if file := files[cells[i]]; file != nil && path[len(path)-1].Kind == authz.File {
					cells[i] = file.Name
				}
			}
			if err := each(id, cells); err != nil {
				return err
			}
		}
	}
	return nil
}

// joins starts a batch.
func (x *extracted) joins() (joins []Join) {
	for _, far := range x.below {
		if far.rows = map[string]Record{}; far.via.Kind == authz.ToOne {
			joins = append(joins, Join{Field: far.via, Joins: far.joins(), Found: func(id string, row Record) {
				if row != nil {
					far.rows[id] = row
				}
			}})
		}
	}
	return joins
}

func (x *extracted) loadLinks(ctx context.Context, repo *Repo) (err error) {
	for _, far := range x.below {
		if far.via.Kind == authz.ToOne {
			err = far.loadLinks(ctx, repo)
		} else if len(x.rows) > 0 {
			// A write keeps a list of links within one page.
			far.linked, err = repo.Related(ctx, far.via, slices.Collect(maps.Keys(x.rows)), Query{First: new(MaxPageSize)}, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *Extract) files(ctx context.Context, repo *Repo) (map[string]*File, error) {
	var ids []string
	for _, path := range e.Paths {
		if path[len(path)-1].Kind != authz.File {
			continue
		}
		for _, row := range e.root.rows {
			if id := e.root.text(repo, row, path); id != "" {
				ids = append(ids, id)
			}
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	return repo.Files(ctx, ids)
}

func (x *extracted) text(repo *Repo, row Record, path []*authz.Field) string {
	switch f := path[0]; {
	case row == nil:
		return ""
	case f.Kind == authz.ToOne:
		far := x.follow(f)
		return far.text(repo, far.rows[repo.Reference(row, f)], path[1:])
	case f.Kind == authz.Links:
		far := x.follow(f)
		var items []string
		for _, linked := range far.linked[row.Base().ID].Rows {
			items = append(items, far.text(repo, linked, path[1:]))
		}
		return strings.Join(items, ItemSeparator)
	default:
		return strings.Join(repo.table(f.Owner).slots[f].get(row).items, ItemSeparator)
	}
}
