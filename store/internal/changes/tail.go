package changes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
)

// tailEntries is about how many entries of the log are turned into notices at once.
const tailEntries = 2000

// Tail is the notices of some steps of the log, in order.
type Tail struct {
	Notices []*Notice
	// Last is the last of those steps, and More is set if the log goes on.
	Last int64
	More bool
}

// entry is a row's change in one step: from the first entry that the log has of it there, to the last.
type entry struct {
	step        int64
	table, id   string
	was, became map[string]json.RawMessage
	came, went  bool
	facts       map[string]string
}

// Tail reads the notices from a step on: one for each watched row that a step wrote, and one for each role that it may have given.
// They are read once for all subscribers, and are not yet authorized.
func (l *Log) Tail(ctx context.Context, system Query, from int64) (*Tail, error) {
	head, err := l.head(ctx, system)
	switch {
	case err != nil:
		return nil, err
	case from <= head.horizon:
		return nil, expired("is older than the change log")
	case from > head.Step:
		return &Tail{Last: head.Step}, nil
	}
	tail := &Tail{}
	var entries []*entry
	err = system(ctx, l.tail, []any{from, head.Step, tailEntries}, func(rows *sqlx.Rows) error {
		var table, id, op, was, became, facts string
		var step int64
		if err := rows.Scan(&tail.Last, &step, &table, &id, &op, &was, &became, &facts); err != nil || table == "" {
			return err
		}
		if n := len(entries); n == 0 || entries[n-1].step != step || entries[n-1].table != table || entries[n-1].id != id {
			entries = append(entries, &entry{step: step, table: table, id: id, came: op == "INSERT"})
			if err := json.Unmarshal([]byte(was), &entries[n].was); err != nil {
				return err
			}
		}
		e := entries[len(entries)-1]
		e.went = op == "DELETE"
		return errors.Join(json.Unmarshal([]byte(became), &e.became), json.Unmarshal([]byte(facts), &e.facts))
	})
	for _, e := range entries {
		tail.Notices = append(tail.Notices, l.noticesOf(e)...)
	}
	// A role that a step gives comes before the step's rows.
	slices.SortStableFunc(tail.Notices, func(a, b *Notice) int { return a.Place.compare(b.Place) })
	tail.More = tail.Last < head.Step
	return tail, err
}

func (l *Log) noticesOf(e *entry) (notices []*Notice) {
	t := l.byName[e.table].Type
	for _, gain := range l.policy.Gains(t) {
		changed := e.came || slices.ContainsFunc(gain.On, func(f *authz.Field) bool { return string(e.was[f.Column]) != string(e.became[f.Column]) })
		holder, id := e.reference(gain.Holder), Everyone
		if gain.ID != nil {
			id = e.reference(gain.ID)
		}
		if changed && !e.went && holder != "" && id != "" {
			notices = append(notices, &Notice{Kind: RoleGained, ID: id, Facts: map[string]string{UserKey: holder}, Place: Place{step: e.step, rank: -1}})
		}
	}
	kind, op := Updated, authz.Update
	switch {
	case e.came && e.went:
		return notices
	case e.came:
		kind, op = Created, authz.Create
	case e.went:
		kind, op = Removed, authz.Delete
	}
	if t.Watch == nil || !slices.Contains(t.Watch.Operations, op) {
		return notices
	}
	at := Place{step: e.step, rank: slices.Index(l.policy.Types, t), id: e.id}
	return append(notices, &Notice{Kind: kind, Type: t.Name, ID: e.id, Facts: e.facts, Place: at})
}

// reference is empty where the column is null.
func (e *entry) reference(f *authz.Field) (id string) {
	_ = json.Unmarshal(e.became[f.Column], &id)
	return id
}

// tailSQL yields at least one row, since each has the last step that was looked at.
func (l *Log) tailSQL() string {
	var tables []string
	facts := "CASE WHEN false THEN NULL::jsonb"
	for _, t := range l.policy.Types {
		if t.Watch != nil || len(l.policy.Gains(t)) > 0 {
			tables = append(tables, t.Table)
		}
		if t.Watch != nil {
			facts += fmt.Sprintf("\nWHEN m.relation = '%s' THEN (%s)", t.Table, l.asOf("m.step - (m.op = 'DELETE')::int", idsAbove(t)))
		}
	}
	return fmt.Sprintf(`SELECT s.last, coalesce(m.step, 0), coalesce(m.relation, ''), coalesce(m.row_id::text, ''), coalesce(m.op, ''),
			coalesce(m.was, '{}'), coalesce(m.became, m.was, '{}'), coalesce(%s END, '{}')
		FROM (SELECT %s AS last OFFSET 0) s LEFT JOIN LATERAL (SELECT * FROM change_log
			WHERE step BETWEEN $1 AND s.last AND op <> 'TICK' AND relation = ANY('{%s}') OFFSET 0) m ON true
		ORDER BY m.step, m.relation, m.row_id, m.seq`, facts, endOfStretch, strings.Join(tables, ","))
}

// idsAbove selects the ids that the row of the entry m and its masters hold, by which its notice is routed.
func idsAbove(t *authz.Type) string {
	aliases := map[*authz.Type]string{t: "r"}
	from := "jsonb_populate_record(NULL::" + t.Table + ", coalesce(m.became, m.was)) r"
	for i, via := range t.Watch.Above {
		aliases[via.Target] = fmt.Sprint("r", i)
		from += fmt.Sprintf(" LEFT JOIN LATERAL (SELECT * FROM %s a WHERE a.id = %s LIMIT 1) r%d ON true", via.Target.Table, via.In(aliases[via.Owner]), i)
	}
	var objects []string
	for f, key := range t.Watch.Facts {
		if f.Scalar == "ID" {
			objects = append(objects, fmt.Sprintf("jsonb_strip_nulls(jsonb_build_object('%s', %s))", key, f.In(aliases[f.Owner])))
		}
	}
	slices.Sort(objects)
	return "SELECT " + strings.Join(objects, " || ") + " FROM " + from
}
