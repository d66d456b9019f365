package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lib/pq"
)

// floor is pgbench running one statement, with no access control and no HTTP.
// Its variables are numbers, so a statement looks its sample up in a table.
type floor struct {
	program, scratch string
	env              []string
	db               *sql.DB
	samples          int
}

func (r *rig) openFloor(ctx context.Context, samples []sample) (*floor, error) {
	f := &floor{program: filepath.Join(r.postgres.BinDir(), "pgbench"), scratch: r.scratch, samples: len(samples)}
	if _, err := os.Stat(f.program); err != nil {
		return nil, fmt.Errorf("%w; install pgbench, or leave it out of --systems", err)
	}
	u, err := url.Parse(r.copyURL())
	if err != nil {
		return nil, err
	}
	password, _ := u.User.Password()
	f.env = []string{"PGHOST=" + u.Hostname(), "PGPORT=" + u.Port(), "PGUSER=" + u.User.Username(), "PGPASSWORD=" + password, "PGDATABASE=" + u.Path[1:]}
	if f.db, err = r.connect(r.copyURL()); err != nil {
		return nil, err
	}
	var employers, applications []string
	for _, s := range samples {
		employers, applications = append(employers, s.tenant.id), append(applications, s.application)
	}
	err = execAll(ctx, f.db, "DROP SCHEMA IF EXISTS floor CASCADE", "CREATE SCHEMA floor",
		"CREATE TABLE floor.samples (employer uuid, application uuid, n integer PRIMARY KEY, now timestamptz)")
	if err != nil {
		return nil, err
	}
	_, err = f.db.ExecContext(ctx, "INSERT INTO floor.samples SELECT *, $3 FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY",
		pq.Array(employers), pq.Array(applications), r.data.seeded)
	if err != nil {
		return nil, err
	}
	return f, execAll(ctx, f.db, "ANALYZE floor.samples")
}

func floorStatement(expression, number string) string {
	return "SELECT " + expression + " FROM floor.samples s WHERE n = " + number
}

func (f *floor) contender(ctx context.Context, expression string) contender {
	return contender{
		name:   "pgbench",
		warmUp: 0.5,
		count:  func() (cost, error) { return cost{statements: 1}, nil },
		run: func(connections int, length time.Duration) (result, error) {
			return f.run(ctx, expression, connections, length)
		},
		replies: func(n int) ([]json.RawMessage, error) {
			replies := make([]json.RawMessage, n)
			for i := range replies {
				if err := f.db.QueryRowContext(ctx, floorStatement(expression, "$1"), i+1).Scan(&replies[i]); err != nil {
					return nil, err
				}
			}
			return replies, nil
		},
	}
}

var tpsLine = regexp.MustCompile(`tps = ([\d.]+)`)

func (f *floor) run(ctx context.Context, expression string, connections int, length time.Duration) (result, error) {
	dir, err := os.MkdirTemp(f.scratch, "pgbench")
	if err != nil {
		return result{}, err
	}
	defer os.RemoveAll(dir)
	cmd := exec.CommandContext(ctx, f.program, "--no-vacuum", "--protocol=prepared", "--file=-", "--log",
		"--client="+strconv.Itoa(connections), fmt.Sprintf("--time=%.0f", math.Ceil(length.Seconds())))
	cmd.Dir, cmd.Env = dir, f.env
	cmd.Stdin = strings.NewReader(fmt.Sprintf("\\set n random(1, %d)\n%s;\n", f.samples, floorStatement(expression, ":n")))
	output, err := cmd.CombinedOutput()
	tps := tpsLine.FindSubmatch(output)
	if err != nil || tps == nil {
		return result{}, fmt.Errorf("pgbench failed: %s", output)
	}
	rate, err := strconv.ParseFloat(string(tps[1]), 64)
	if err != nil {
		return result{}, err
	}
	log, err := os.ReadFile(filepath.Join(dir, "pgbench_log."+strconv.Itoa(cmd.Process.Pid)))
	if err != nil {
		return result{}, err
	}
	var latencies []time.Duration
	for line := range strings.Lines(string(log)) {
		var client, number, microseconds int64
		if _, err := fmt.Sscan(line, &client, &number, &microseconds); err != nil {
			return result{}, fmt.Errorf("pgbench's log: %w", err)
		}
		latencies = append(latencies, time.Duration(microseconds)*time.Microsecond)
	}
	return summarize(rate, latencies), nil
}
