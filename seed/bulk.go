package seed

import (
	"context"
	"database/sql"
	"fmt"
	"io"

	"github.com/lib/pq"
)

// structure is an index or a constraint, with the statements that remove and
// restore it.
type structure struct {
	table, drop, create string
	foreignKey          bool
}

// structuresSQL lists indexes before the foreign keys that need them. The
// definitions are the catalog's own, so a new migration needs no change here.
const structuresSQL = `
	SELECT conrelid::regclass::text, format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
		format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)), contype = 'f'
	FROM pg_constraint
	WHERE contype IN ('p', 'u', 'f') AND (conrelid = ANY ($1::regclass[]) OR confrelid = ANY ($1::regclass[]))
	UNION ALL
	SELECT indrelid::regclass::text, format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid), false
	FROM pg_index
	WHERE indrelid = ANY ($1::regclass[])
		AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype IN ('p', 'u', 'x'))
	ORDER BY 4, 1, 2`

func readStructures(ctx context.Context, tx *sql.Tx) ([]structure, error) {
	rows, err := tx.QueryContext(ctx, structuresSQL, pq.Array(tableNames()))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []structure
	for rows.Next() {
		var s structure
		if err := rows.Scan(&s.table, &s.drop, &s.create, &s.foreignKey); err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, rows.Err()
}

// loadInBulk copies into bare tables and builds the indexes and keys afterwards,
// which is far cheaper than keeping them up row by row. Every key is still
// checked, and a failure rolls the drops back too.
func loadInBulk(ctx context.Context, tx *sql.Tx, w *world, progress io.Writer) error {
	structures, err := readStructures(ctx, tx)
	if err != nil {
		return fmt.Errorf("read the indexes and keys: %w", err)
	}
	exec := func(statement string) func() error {
		return func() error {
			_, err := tx.ExecContext(ctx, statement)
			return err
		}
	}
	steps := []step{{"preparing", 0, exec("SET LOCAL maintenance_work_mem = '128MB'; SET LOCAL work_mem = '64MB'")}}
	for i := range structures {
		steps = append(steps, step{"preparing", 0, exec(structures[len(structures)-1-i].drop)})
	}
	// FREEZE marks the pages as visible to all, so that index-only scans work at
	// once. It needs a table that this transaction truncated.
	steps = append(steps, step{"preparing", 0, exec("TRUNCATE " + tableList())})

	for _, t := range tables {
		steps = append(steps, step{"loading " + t.name, 8 * heft(t.name), func() error { return t.copy(ctx, tx, w, "(FREEZE)") }})
	}
	var keys []step
	for _, s := range structures {
		if s.foreignKey {
			keys = append(keys, step{"checking " + s.table, heft(s.table), exec(s.create)})
		} else {
			steps = append(steps, step{"indexing " + s.table, 2 * heft(s.table), exec(s.create)})
		}
	}
	steps = append(steps, step{"analyzing", 20, exec("ANALYZE " + tableList())})
	return runSteps(append(steps, keys...), progress)
}

// heft is a table's rough size in a large set, which paces the progress bar.
func heft(table string) int {
	switch table {
	case stageChanges.name, applications.name:
		return 20
	case users.name, candidates.name, candidateSkills.name, interviews.name, interviewers.name:
		return 5
	default:
		return 0
	}
}
