package changes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/authz"
)

// This file asks the policy about the past: who a viewer was at a moment, and what they read then.

// momentsSQL is a table m of the moments, numbered from 1 in m.n. It has m.id too if there are ids.
func momentsSQL(q *authz.SQL, moments []moment, ids []string) string {
	steps, clocks := make([]int64, len(moments)), make([]string, len(moments))
	for i, m := range moments {
		steps[i], clocks[i] = m.step, m.clock.UTC().Format(time.RFC3339Nano)
	}
	return fmt.Sprintf("unnest(%s, %s, %s) WITH ORDINALITY m(step, clock, id, n)",
		q.Arg(pq.Array(steps), "bigint[]"), q.Arg(pq.Array(clocks), "timestamptz[]"), q.Arg(pq.Array(ids), "uuid[]"))
}

// viewsAt returns the policy as it applied to the viewer at each moment. Before they existed, they were a guest.
func (l *Log) viewsAt(ctx context.Context, system Query, v *authz.Viewer, moments []moment) ([]*authz.View, error) {
	present := l.policy.View(v)
	q := present.SQL()
	query := l.policy.ViewerSQL(v, q.Arg(v.ID(), "uuid"))
	if query == "" {
		return slices.Repeat([]*authz.View{present}, len(moments)), nil
	}
	found := make([][]authz.ViewerRow, len(moments))
	sql := "SELECT m.n, v.* FROM " + momentsSQL(q, moments, nil) + ", LATERAL (" + l.atMoment(query) + " OFFSET 0) v"
	err := system(ctx, sql, q.Args(), func(rows *sqlx.Rows) error {
		var n int
		var r authz.ViewerRow
		err := rows.Scan(&n, &r.ID, &r.Roles, &r.SeatRoles, &r.At, &r.Tenant, &r.Verified)
		if err == nil {
			found[n-1] = append(found[n-1], r)
		}
		return err
	})
	views := make([]*authz.View, len(moments))
	for i, rows := range found {
		slices.SortFunc(rows, func(a, b authz.ViewerRow) int {
			return cmp.Or(strings.Compare(a.At, b.At), strings.Compare(a.SeatRoles, b.SeatRoles))
		})
		then := l.policy.NewViewer(rows)
		if v.Confinement != "" {
			then = then.ConfinedTo(v.Confinement)
		}
		views[i] = l.policy.View(then)
	}
	return views, err
}

// sight is how a viewer reads a row: empty if they do not, and otherwise a letter for each of the type's masks.
type sight string

// sightSQL selects a text with a letter for each distinct mask, of the row m.id if it is readable.
// letters has the index of that letter for each field that has a mask.
func sightSQL(q *authz.SQL, view *authz.View, t *authz.Type) (sql string, letters []int) {
	var masks []string
	for _, f := range t.Fields {
		if len(f.Masks) == 0 {
			continue
		}
		mask := "(" + q.Test(view.Unmasked(f), "r") + ") IS TRUE"
		if !slices.Contains(masks, mask) {
			masks = append(masks, mask)
		}
		letters = append(letters, slices.Index(masks, mask))
	}
	return "SELECT concat(" + strings.Join(append(masks, "''"), ", ") + ") FROM " + t.Table + " r WHERE r.id = m.id AND " +
		q.Test(view.Readable(t), "r"), letters
}

// sameRules reports whether two views read every row of t alike.
func sameRules(a, b *authz.View, t *authz.Type) bool {
	text := func(view *authz.View) string {
		q := view.SQL()
		sql, letters := sightSQL(q, view, t)
		return fmt.Sprint(sql, letters, q.Args())
	}
	return text(a) == text(b)
}

// sights returns how the view reads each of the rows at its moment.
func (l *Log) sights(ctx context.Context, system Query, view *authz.View, t *authz.Type, ids []string, moments []moment) ([]sight, error) {
	found := make([]sight, len(ids))
	if view.Readable(t) == authz.Never {
		return found, nil
	}
	q := view.SQL()
	query, letters := sightSQL(q, view, t)
	sql := "SELECT m.n, s.* FROM " + momentsSQL(q, moments, ids) + ", LATERAL (" + l.atMoment(query) + " LIMIT 1) s"
	return found, system(ctx, sql, q.Args(), func(rows *sqlx.Rows) error {
		var n int
		var masks string
		if err := rows.Scan(&n, &masks); err != nil {
			return err
		}
		seen := []byte{'+'}
		for _, i := range letters {
			seen = append(seen, masks[i])
		}
		found[n-1] = sight(seen)
		return nil
	})
}

// CouldRead reports whether a row that was deleted was readable just before, both to the viewer as they then were
// and as they are now.
func (l *Log) CouldRead(ctx context.Context, system Query, now *authz.View, t *authz.Type, id string) (bool, error) {
	var before moment
	err := system.scan(ctx, `SELECT step - 1, coalesce(clock_before, now()) FROM change_log
		WHERE row_id = $1 AND relation = $2 AND decides AND op = 'DELETE' ORDER BY step DESC LIMIT 1`, []any{id, t.Table}, &before.step, &before.clock)
	if err != nil || before.step == 0 {
		return false, err
	}
	views, err := l.viewsAt(ctx, system, now.Viewer, []moment{before})
	if err != nil {
		return false, err
	}
	if !sameRules(views[0], now, t) {
		views = append(views, now)
	}
	for _, view := range views {
		if seen, err := l.sights(ctx, system, view, t, []string{id}, []moment{before}); err != nil || seen[0] == "" {
			return false, err
		}
	}
	return true, nil
}
