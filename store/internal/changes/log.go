package changes

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/authz"
)

// pending is the step of an entry that has not been ordered yet. As a moment, it is the present.
const pending int64 = math.MaxInt64

// lastStepByNow keeps steps close to the microseconds of the clock. So a step tells its age, and a database that is
// restored from a backup never gives out a step a second time.
const lastStepByNow = "greatest(head, (extract(epoch FROM statement_timestamp()) * 1000000)::bigint)"

// Query runs a statement in the caller's transaction, and calls each for every row.
type Query func(ctx context.Context, sql string, args []any, each func(*sqlx.Rows) error) error

func (q Query) scan(ctx context.Context, sql string, args []any, dest ...any) error {
	return q(ctx, sql, args, func(rows *sqlx.Rows) error { return rows.Scan(dest...) })
}

// Log is the change log of one policy's tables.
//
// A transaction cannot know its place among the commits. So its entries are pending, and whoever is about to read
// first gives a step to each transaction that has committed. One that commits late gets a late step: there is no gap,
// and no writer or reader waits for a long transaction.
type Log struct {
	policy *authz.Policy
	tables []*authz.LoggedTable
	byName map[string]*authz.LoggedTable
	// order and tail are statements.
	order, tail string
}

// NewLog describes the policy's log.
func NewLog(policy *authz.Policy) *Log {
	l := &Log{policy: policy, tables: policy.LoggedTables(), byName: map[string]*authz.LoggedTable{}}
	for _, t := range l.tables {
		l.byName[t.Name] = t
	}
	l.order, l.tail = l.orderSQL(), l.tailSQL()
	return l
}

// Order gives steps to all that has committed. It needs SYSTEM's transaction, and callers take turns until that ends.
func (l *Log) Order(ctx context.Context, system Query) error {
	var due bool
	err := system.scan(ctx, `SELECT true FROM change_head WHERE clock < now() - interval '1 second'
		OR EXISTS (SELECT FROM change_log WHERE step = `+strconv.FormatInt(pending, 10)+`) FOR UPDATE`, nil, &due)
	if err != nil || !due {
		return err
	}
	return system.scan(ctx, l.order, nil)
}

// orderSQL goes by each transaction's last write. Of two that wrote the same row, the second waited for the first to
// commit, so their order is kept. The passing of time is a step of its own, after them.
func (l *Log) orderSQL() string {
	const columns = "xid, relation, row_id, op, was, became, decides, unlinks"
	var ticks string
	for _, t := range l.tables {
		for _, column := range t.Clocks {
			ticks += fmt.Sprintf(`
			UNION ALL SELECT (SELECT base + count(*) + 1 FROM h LEFT JOIN taken ON true GROUP BY base), 0, (SELECT clock FROM h), (SELECT moment FROM h),
				pg_current_xact_id(), '%[1]s', t.id, 'TICK', %[2]s, NULL, false, false
				FROM %[1]s t WHERE t.%[3]q BETWEEN (SELECT clock FROM h) AND (SELECT moment FROM h)`, t.Name, image(t, "t"), column)
		}
	}
	return fmt.Sprintf(`WITH h AS (SELECT %[1]s AS base, clock, greatest(clock, statement_timestamp()) AS moment FROM change_head),
		taken AS (DELETE FROM change_log WHERE step = %[2]d RETURNING *),
		ordered AS (INSERT INTO change_log (step, seq, clock_before, clock_after, %[3]s)
			SELECT step, row_number() OVER (ORDER BY step, seq), clock_before, clock_after, %[3]s FROM (
			SELECT base + dense_rank() OVER (ORDER BY last) AS step, seq, clock AS clock_before, clock AS clock_after, %[3]s
				FROM h, (SELECT *, max(seq) OVER (PARTITION BY xid) AS last FROM taken) t%[4]s
			) entries RETURNING step)
		UPDATE change_head SET head = greatest(head, (SELECT max(step) FROM ordered)), clock = (SELECT moment FROM h)`,
		lastStepByNow, pending, columns, ticks)
}

// Prune deletes the steps that were ordered before a time.
func (l *Log) Prune(ctx context.Context, system Query, before time.Time) error {
	return system.scan(ctx, `WITH gone AS (DELETE FROM change_log WHERE step < $1 RETURNING step)
		UPDATE change_head SET horizon = greatest(horizon, (SELECT max(step) FROM gone))`, []any{before.UnixMicro()})
}

// Head is the state of the log, as one transaction sees it.
type Head struct {
	Step, horizon int64
	now           time.Time
	key           []byte
}

func (*Log) head(ctx context.Context, system Query) (*Head, error) {
	h := &Head{}
	err := system.scan(ctx, "SELECT head, horizon, now(), cursor_key FROM change_head", nil, &h.Step, &h.horizon, &h.now, &h.key)
	if err == nil && h.key == nil {
		err = errors.New("the table change_head has lost its row; restore it from a backup")
	}
	return h, err
}

// step is one transaction, or one passing of time.
type step struct {
	before, after moment
	// written names the tables that it has entries of, and decided those where an entry can change who reads another row.
	written, decided []string
}

// moment is the database as it was after a step, and the time that rules then went by.
type moment struct {
	step  int64
	clock time.Time
}

// endOfStretch is the step of the $3rd entry from step $1 on, or $2 if that comes first.
const endOfStretch = "coalesce((SELECT step FROM change_log WHERE step BETWEEN $1::bigint AND $2::bigint ORDER BY step OFFSET $3::int LIMIT 1), $2)"

// steps returns the whole steps from one on that hold about so many entries.
func (l *Log) steps(ctx context.Context, system Query, from, to int64, entries int) (steps []step, err error) {
	err = system(ctx, `SELECT step, min(clock_before), min(clock_after), array_agg(DISTINCT relation),
			array_agg(DISTINCT relation) FILTER (WHERE decides OR op = 'TICK')
		FROM change_log WHERE step BETWEEN $1 AND `+endOfStretch+` GROUP BY step ORDER BY step`, []any{from, to, entries},
		func(rows *sqlx.Rows) error {
			var s step
			err := rows.Scan(&s.after.step, &s.before.clock, &s.after.clock, pq.Array(&s.written), pq.Array(&s.decided))
			s.before.step = s.after.step - 1
			steps = append(steps, s)
			return err
		})
	return steps, err
}

// asOf makes a query read the tables as they were after a step, by giving their names to common table expressions.
// Those have only the logged columns. The query is then the very SQL that the policy compiles to.
func (l *Log) asOf(step, query string) string {
	var shadows []string
	for _, t := range l.tables {
		if strings.Contains(query, "FROM "+t.Name+" ") {
			shadows = append(shadows, t.Name+" AS NOT MATERIALIZED ("+tableAsOf(t, step)+")")
		}
	}
	if shadows == nil {
		return query
	}
	return "WITH " + strings.Join(shadows, ",\n") + "\n" + query
}

// atMoment is asOf for the moment called m, with its time.
func (l *Log) atMoment(query string) string {
	return l.asOf("m.step", strings.ReplaceAll(query, authz.Clock, "m.clock"))
}

// tableAsOf reads a row from its first later entry, or from the table if it has none. A row whose keys have not changed
// since is found by the table's own indexes. The others are few: mostly those that were deleted.
func tableAsOf(t *authz.LoggedTable, step string) string {
	later := func(id string) string {
		return fmt.Sprintf("FROM change_log e WHERE e.row_id = %s AND e.relation = '%s' AND e.decides AND e.step > %s", id, t.Name, step)
	}
	first := func(id string) string {
		return fmt.Sprintf("(SELECT e.was IS NOT NULL AS existed, jsonb_populate_record(NULL::%s, e.was) AS was %s ORDER BY e.step, e.seq LIMIT 1) f", t.Name, later(id))
	}
	kept, gone := each(t.Keys, `t."%s"`), each(t.Keys, `(g.was->>'%s')::uuid`)
	gone = strings.Replace(gone, `(g.was->>'id')::uuid`, "g.row_id", 1)
	if len(t.Facts) > 0 {
		kept += ", " + each(t.Facts, `CASE WHEN f.existed THEN (f.was)."%[1]s" ELSE t."%[1]s" END AS "%[1]s"`)
		gone += ", " + each(t.Facts, `(f.was)."%s"`)
	}
	return fmt.Sprintf(`SELECT %[1]s FROM public.%[2]s t LEFT JOIN LATERAL %[3]s ON true
		WHERE f.existed IS NULL OR f.existed AND NOT EXISTS (SELECT %[4]s AND e.unlinks OFFSET 0)
		UNION ALL SELECT %[5]s FROM change_log g, LATERAL %[6]s WHERE g.relation = '%[2]s' AND g.unlinks AND g.decides AND g.step > %[7]s
		AND f.existed AND NOT EXISTS (SELECT %[8]s AND e.unlinks AND (e.step, e.seq) < (g.step, g.seq) OFFSET 0)`,
		kept, t.Name, first(rowID(t, "t")), later(rowID(t, "t")), gone, first("g.row_id"), step, later("g.row_id"))
}
