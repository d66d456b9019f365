package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"hiregate/internal/engine/localpg"

	"github.com/lib/pq"
)

const (
	peerDir       = "bench/postgraphile"
	peerRole      = "bench_peer"
	peerSuffix    = "_peer"
	peerProcesses = 2
)

// usesCopy reports whether the run needs the copy of the data that PostGraphile and pgbench read.
func (r *rig) usesCopy() bool {
	return slices.Contains(r.Sections, "compare") && (slices.Contains(r.Systems, "postgraphile") || slices.Contains(r.Systems, "pgbench"))
}

// copyAs copies the database, unless the last copy of that name has the same indexes.
func (r *rig) copyAs(ctx context.Context, d *dataset, name string) error {
	var indexes string
	err := d.owner.QueryRowContext(ctx, "SELECT md5(string_agg(indexdef, '' ORDER BY indexdef)) FROM pg_indexes WHERE schemaname = 'public'").Scan(&indexes)
	if err != nil {
		return err
	}
	var copied sql.NullString
	err = r.super.QueryRowContext(ctx, "SELECT (SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = $1)", name).Scan(&copied)
	if err != nil || copied.String == indexes {
		return err
	}
	say("Copying the database to %s.", name)
	return execAll(ctx, r.super,
		"DROP DATABASE IF EXISTS "+name,
		"CREATE DATABASE "+name+" TEMPLATE "+d.Name+" OWNER "+localpg.OwnerRole+" STRATEGY file_copy",
		"COMMENT ON DATABASE "+name+" IS "+pq.QuoteLiteral(indexes))
}

func (r *rig) copyURL() string { return r.postgres.Database(r.data.Name + peerSuffix).SuperURL }

func (r *rig) startPeer(ctx context.Context) (*server, error) {
	if err := r.installPeer(ctx); err != nil {
		return nil, err
	}
	databaseURL, err := r.admitPeer(ctx)
	if err != nil {
		return nil, err
	}
	s := &server{name: "postgraphile", role: peerRole}
	for range peerProcesses {
		err := r.launch(ctx, s, func(port string) *exec.Cmd {
			cmd := exec.CommandContext(ctx, r.Node, filepath.Join(peerDir, "server.mjs"))
			cmd.Env = append(os.Environ(), "NODE_ENV=production", "GRAPHILE_ENV=production", "PORT="+port, "DATABASE_URL="+databaseURL,
				fmt.Sprint("POOL_SIZE=", r.PoolSize/peerProcesses))
			return cmd
		})
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (r *rig) installPeer(ctx context.Context) error {
	var major int
	version, err := exec.CommandContext(ctx, r.Node, "--version").Output()
	if _, scanErr := fmt.Sscanf(string(version), "v%d", &major); err != nil || scanErr != nil || major < 22 {
		return errors.New("PostGraphile needs Node.js 22 or later: set NODE to one, or leave postgraphile out of --systems")
	}
	if _, err := os.Stat(filepath.Join(peerDir, "node_modules", ".package-lock.json")); err == nil {
		return nil
	}
	say("Installing PostGraphile.")
	install := exec.CommandContext(ctx, "npm", "ci", "--ignore-scripts", "--loglevel=error")
	install.Dir, install.Stderr = peerDir, os.Stderr
	if err := install.Run(); err != nil {
		return fmt.Errorf("npm ci: %w", err)
	}
	return nil
}

// admitPeer gives the peer a role and its policies, and returns its URL.
func (r *rig) admitPeer(ctx context.Context) (string, error) {
	policies, err := os.ReadFile(filepath.Join(peerDir, "policies.sql"))
	if err != nil {
		return "", err
	}
	db, err := r.connect(r.copyURL())
	if err != nil {
		return "", err
	}
	u, err := url.Parse(r.copyURL())
	if err != nil {
		return "", err
	}
	password := rand.Text()
	u.User = url.UserPassword(peerRole, password)
	return u.String(), execAll(ctx, db,
		"DO $$ BEGIN CREATE ROLE "+peerRole+"; EXCEPTION WHEN duplicate_object THEN NULL; END $$",
		"ALTER ROLE "+peerRole+" LOGIN PASSWORD "+pq.QuoteLiteral(password),
		string(policies))
}
