package store

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	fair "hiregate/internal/engine/limits"
)

// Join asks that a to-one relation be fetched in the statement that fetches its owner, under the same rules.
type Join struct {
	Field *authz.Field
	Joins []Join
	// Found is called once for each id that the relation holds, with nil if the row is hidden.
	Found func(id string, row Record)
}

// selection is the columns that one statement takes from one table, and the tables that it joins to it.
type selection struct {
	table  *table
	view   *authz.View
	slots  []*slot
	joined []*selection
	// via is the join that led here. seen holds its ids so far: fifty rows may share three masters.
	via  Join
	seen map[string]bool
	// decoded collects the rows for afterRead, if they are watched.
	watched bool
	decoded []Record
}

func (r *Repo) selection(t *table, joins []Join, key *slot) *selection {
	watched := r.watched(t)
	s := &selection{table: t, view: r.view, watched: watched != nil}
	s.slots = make([]*slot, 0, min(len(t.readable), 8))
	for _, c := range t.readable {
		if r.projection == nil || r.projection[c.Field] || c == key || c.Name == "id" || slices.Contains(watched, c) ||
			slices.ContainsFunc(joins, func(j Join) bool { return j.Field == c.Field }) {
			s.slots = append(s.slots, c)
		}
	}
	for _, j := range joins {
		far := r.selection(r.table(j.Field.Target), j.Joins, nil)
		far.via, far.view, far.seen = j, r.view.Via(j.Field), map[string]bool{}
		s.joined = append(s.joined, far)
	}
	return s
}

// start begins a statement with the selection's from and joins, and with the rule for its rows if withRule is set.
// Those are written once for all viewers of a shape.
func (s *selection) start(withRule bool) (q *authz.SQL, from, rule, joins string) {
	name := s.describe(strconv.AppendBool(make([]byte, 0, 256), withRule))
	q, parts := s.view.Start(string(name), func(q *authz.SQL) []string {
		parts := []string{s.from(q), "", s.joins(q, "r")}
		if withRule {
			parts[1] = q.Test(s.view.Readable(s.table.Type), "t")
		}
		return parts
	})
	return q, parts[0], parts[1], parts[2]
}

// describe appends all of the selection that its SQL depends on.
func (s *selection) describe(name []byte) []byte {
	name = append(name, s.table.Name...)
	for _, c := range s.slots {
		name = append(append(name, ' '), c.Name...)
	}
	for _, far := range s.joined {
		name = append(far.describe(append(append(append(name, '('), far.via.Field.Name...), ' ')), ')')
	}
	return name
}

// from writes the start of a SELECT of the viewer's values from the table, which it calls t.
func (s *selection) from(q *authz.SQL) string {
	var b strings.Builder
	b.WriteString("SELECT ")
	for i, c := range s.slots {
		if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(masked(s.view, q, "t", c.Field))
		if len(c.Masks) > 0 {
			b.WriteString(` AS "` + c.Column + `"`)
		}
	}
	b.WriteString(" FROM " + s.table.Table + " t WHERE ")
	return b.String()
}

// joins writes the lateral joins to the rows called near. They follow the masked id, so a masked relation joins nothing.
func (s *selection) joins(q *authz.SQL, near string) string {
	var b strings.Builder
	for i, far := range s.joined {
		alias := near + "_" + strconv.Itoa(i)
		b.WriteString(" LEFT JOIN LATERAL (" + far.from(q) + far.via.Field.Join(near, "t") + " AND " +
			q.Test(far.view.Readable(far.table.Type), "t") + " OFFSET 0) " + alias + " ON true" + far.joins(q, alias))
	}
	return b.String()
}

func (s *selection) width() int {
	n := len(s.slots)
	for _, far := range s.joined {
		n += far.width()
	}
	return n
}

// structBytes is the most memory that the structs of one row take.
func (s *selection) structBytes() int {
	n := int(s.table.goType.Size())
	for _, far := range s.joined {
		n += far.structBytes()
	}
	return n
}

// bytesIn is about how much memory the values of one row take.
func bytesIn(cells []cell) (n int) {
	for i := range cells {
		switch v := cells[i].value.(type) {
		case string:
			n += 16 + len(v)
		case []byte:
			n += 16 + len(v)
		}
	}
	return n
}

// read runs a statement whose columns are the selection's, after an owner's id if owned is set.
func (s *selection) read(ctx context.Context, r *Repo, sql string, q *authz.SQL, owned bool, each func(owner string, row Record)) error {
	cells := make([]cell, s.width()+1)
	dest := make([]any, len(cells))
	for i := range cells {
		dest[i] = &cells[i]
	}
	if !owned {
		dest = dest[1:]
	}
	// Only rows that are loaded for a reply have a projection. What a write reads for its own work is not counted.
	var budget *fair.Budget
	if r.projection != nil {
		budget = fair.BudgetFrom(ctx)
	}
	structs := s.structBytes()
	err := r.queryPlain(ctx, sql, q.Args(), func(rows *sqlx.Rows) error {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := budget.Load(structs + bytesIn(cells)); err != nil {
			return err
		}
		row, err := s.decode(r, cells[1:])
		if err == nil {
			each(cells[0].text(), row)
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.afterRead(ctx, r)
}

// decode returns nil for the nulls that stand where a join found no row.
func (s *selection) decode(r *Repo, cells []cell) (Record, error) {
	row := s.table.newRecord()
	fields := reflect.ValueOf(row).Elem()
	for i, c := range s.slots {
		if err := c.decode(fields, &cells[i]); err != nil {
			return nil, err
		}
	}
	if row.Base().ID == "" {
		return nil, nil
	}
	if s.watched {
		s.decoded = append(s.decoded, row)
	}
	cells = cells[len(s.slots):]
	for _, far := range s.joined {
		if id := r.Reference(row, far.via.Field); id != "" && !far.seen[id] {
			far.seen[id] = true
			found, err := far.decode(r, cells)
			if err != nil {
				return nil, err
			}
			far.via.Found(id, found)
		}
		cells = cells[far.width():]
	}
	return row, nil
}
