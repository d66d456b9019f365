package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/authz"
)

// Tally is the number of rows that share a key.
type Tally struct {
	Key   string
	Count int
}

// Count returns how many readable rows pass the filter.
func (r *Repo) Count(ctx context.Context, t *authz.Type, filter *Input) (int, error) {
	page, err := r.List(ctx, t, Query{Filter: filter, SkipRows: true, Count: true}, nil)
	if err != nil {
		return 0, err
	}
	return page.TotalCount, nil
}

// CountBy counts the readable rows that pass the filter, for each value of the field that any has.
// Here and in the other aggregates a masked value counts as null, and null is left out.
func (r *Repo) CountBy(ctx context.Context, f *authz.Field, filter *Input) ([]Tally, error) {
	return r.tally(ctx, f, filter, func(_ *authz.SQL, rows string) string {
		return "SELECT a.value, count(*) FROM " + rows + " WHERE a.value IS NOT NULL GROUP BY 1"
	})
}

// CountByWeek counts them by the Monday, in the zone, of the week in which the field's time falls.
func (r *Repo) CountByWeek(ctx context.Context, f *authz.Field, zone *time.Location, filter *Input) ([]Tally, error) {
	return r.tally(ctx, f, filter, func(q *authz.SQL, rows string) string {
		// date_trunc would work out each row's date, which takes most of the time. The origin is a Monday.
		return "SELECT to_char(week AT TIME ZONE 'UTC', 'YYYY-MM-DD'), n FROM (SELECT date_bin('7 days', " + wallClock(q, "a.value", zone) +
			", '0001-01-01 00:00+00') AS week, count(*) AS n FROM " + rows + " GROUP BY 1) weeks WHERE week IS NOT NULL ORDER BY week"
	})
}

// wallClock writes what the clocks of a zone showed at a past time, as a time in UTC. It sends the zone's offsets instead of its name, because
// a PostgreSQL may lack the older names that browsers still report, such as Asia/Calcutta.
func wallClock(q *authz.SQL, column string, zone *time.Location) string {
	if zone == time.UTC {
		return column
	}
	var changes pq.StringArray
	var offsets pq.Int64Array
	for at := time.Now().In(zone); ; {
		_, offset := at.Zone()
		offsets = append(offsets, int64(offset))
		since, _ := at.ZoneBounds()
		if since.Unix() <= 0 {
			break
		}
		changes, at = append(changes, since.UTC().Format(time.RFC3339)), since.Add(-time.Second)
	}
	changes = append(changes, "-infinity")
	slices.Reverse(changes)
	slices.Reverse(offsets)
	return column + " + (" + q.Arg(offsets, "integer[]") + ")[width_bucket(" + column + ", " + q.Arg(changes, "timestamptz[]") + ")] * interval '1 second'"
}

// History is the way from a row to the entries that record its steps.
type History struct {
	// Entries is the way back along the entries' relation to the row, and Reached their field that holds the step.
	Entries, Reached *authz.Field
}

// CountReached counts the rows for each step that their readable history shows, once however often they were there.
func (r *Repo) CountReached(ctx context.Context, h History, filter *Input) ([]Tally, error) {
	if master := h.Entries.Inverse; master == master.Owner.Parent && master.Masks == nil && isOnlyTenant(filter, master.Owner) {
		// An entry is readable only where its row is, and has that row's tenant, so the rows themselves need not be read.
		return r.tally(ctx, h.Reached, filter, func(_ *authz.SQL, entries string) string {
			return "SELECT value, count(*) FROM (SELECT DISTINCT a.value, a.master FROM " + entries + ") reached WHERE value IS NOT NULL GROUP BY 1"
		})
	}
	return r.tally(ctx, h.Entries.Owner.Field("id"), filter, func(q *authz.SQL, rows string) string {
		return "SELECT step, count(*) FROM (SELECT DISTINCT a.id, " + masked(r.view, q, "h", h.Reached) + " AS step FROM " +
			r.withHistory(q, h, rows) + ") reached WHERE step IS NOT NULL GROUP BY 1"
	})
}

func isOnlyTenant(filter *Input, t *authz.Type) bool {
	names := filter.names()
	return len(names) == 0 || t.Tenant != nil && filter.also == nil && slices.Equal(names, []string{InputName(t.Tenant)})
}

// MedianTime returns the median time from a row's field since to its first reaching the step, or nil if none has.
func (r *Repo) MedianTime(ctx context.Context, since *authz.Field, h History, step string, filter *Input) (*time.Duration, error) {
	var seconds *float64
	err := r.aggregate(ctx, since, filter, func(q *authz.SQL, rows string) string {
		return "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY took) FROM (SELECT extract(epoch FROM min(" +
			masked(r.view, q, "h", h.Entries.Target.Field("createdAt")) + " - a.value)) AS took FROM " +
			r.withHistory(q, h, rows) + " AND " + masked(r.view, q, "h", h.Reached) + " = " + q.Arg(step, "text") + " GROUP BY a.id) reached"
	}, func(rows *sqlx.Rows) error { return rows.Scan(&seconds) })
	if seconds == nil {
		return nil, err
	}
	return new(time.Duration(*seconds * float64(time.Second))), err
}

func (r *Repo) withHistory(q *authz.SQL, h History, rows string) string {
	readable := q.Test(r.view.Via(h.Entries).Readable(h.Entries.Target), "h")
	return rows + " JOIN " + h.Entries.Target.Table + " h ON " + h.Entries.Join("a", "h") + " AND " + r.whereVisible(q, "h", h.Entries.Inverse, readable)
}

func (r *Repo) tally(ctx context.Context, f *authz.Field, filter *Input, write func(*authz.SQL, string) string) (tallies []Tally, err error) {
	err = r.aggregate(ctx, f, filter, write, func(rows *sqlx.Rows) error {
		var t Tally
		err := rows.Scan(&t.Key, &t.Count)
		tallies = append(tallies, t)
		return err
	})
	return tallies, err
}

// aggregate hands write the rows that a list with the same filter would show, as a table called a, with their id,
// the field's value and any master's id.
func (r *Repo) aggregate(ctx context.Context, f *authz.Field, filter *Input, write func(*authz.SQL, string) string, each func(*sqlx.Rows) error) error {
	t := r.table(f.Owner)
	if f.Kind != authz.Value || f.List {
		return fmt.Errorf("%s is no single stored value, so nothing can be counted by it", f)
	}
	return through(ctx, r.tx.db.config.Middleware, Call{Operation: "aggregate", Type: t.Name}, func(ctx context.Context) error {
		l, err := r.lister(ctx, t, Query{Filter: filter})
		if err != nil {
			return err
		}
		q := r.view.SQL()
		columns := "t.id, " + masked(r.view, q, "t", f) + " AS value"
		if t.Parent != nil {
			columns += ", " + t.Parent.In("t") + " AS master"
		}
		sql := write(q, "(SELECT "+columns+" FROM "+t.Table+" t WHERE "+l.matching(q)+") a")
		return r.query(ctx, sql, q.Args(), each)
	})
}
