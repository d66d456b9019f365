package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// cost is what PostgreSQL does for one request. BEGIN, SET and COMMIT count as
// statements, also where several share a round trip. Buffers are the pages that
// it touched, a figure that a busy machine does not change.
type cost struct{ statements, buffers float64 }

// trackStatements turns pg_stat_statements on or off. It is off in timed rounds.
func (r *rig) trackStatements(ctx context.Context, on bool) error {
	want := "none"
	if on {
		want = "top"
	}
	if err := execAll(ctx, r.super, "ALTER SYSTEM SET pg_stat_statements.track = "+want, "SELECT pg_reload_conf()"); err != nil {
		return err
	}
	// The reload is a signal to every connection, so this one's value tells when it has gone round.
	for got := ""; got != want; time.Sleep(10 * time.Millisecond) {
		if err := r.super.QueryRowContext(ctx, "SHOW pg_stat_statements.track").Scan(&got); err != nil {
			return err
		}
	}
	return nil
}

// settleTime lets idle connections send the ROLLBACK that they owe, so that each is counted with its own request.
const settleTime = 100 * time.Millisecond

// count makes some of the visits and returns their mean cost.
func (r *rig) count(ctx context.Context, label string, s *server, visits []visit) (cost, error) {
	requests := slices.Concat(visits[:min(len(visits), sampledEmployers)]...)
	// A session's first request takes a statement more than its later ones.
	if _, err := s.ask(ctx, requests...); err != nil {
		return cost{}, err
	}
	time.Sleep(settleTime)
	if err := execAll(ctx, r.super, "SELECT pg_stat_statements_reset()"); err != nil {
		return cost{}, err
	}
	if err := r.trackStatements(ctx, true); err != nil {
		return cost{}, err
	}
	_, askErr := s.ask(ctx, requests...)
	time.Sleep(settleTime)
	if err := r.trackStatements(ctx, false); err != nil {
		return cost{}, err
	}
	if askErr != nil {
		return cost{}, askErr
	}
	rows, err := r.super.QueryContext(ctx, `
		SELECT calls / $2::float, (shared_blks_hit + shared_blks_read) / $2::float, total_exec_time / $2::float, query
		FROM pg_stat_statements WHERE userid = $1::regrole ORDER BY total_exec_time DESC`, s.role, len(requests))
	if err != nil {
		return cost{}, err
	}
	defer rows.Close()
	var total cost
	for rows.Next() {
		var each cost
		var milliseconds float64
		var text string
		if err := rows.Scan(&each.statements, &each.buffers, &milliseconds, &text); err != nil {
			return cost{}, err
		}
		total = cost{total.statements + each.statements, total.buffers + each.buffers}
		if r.ShowSQL && !strings.HasPrefix(text, "SET LOCAL") { // There is one for each viewer.
			fmt.Fprintf(r.out, "-- %s, %s: %.1f calls, %.0f buffers, %.3f ms\n%s;\n",
				label, s.name, each.statements, each.buffers, milliseconds, strings.Join(strings.Fields(text), " "))
		}
	}
	return total, rows.Err()
}
