package migrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"
)

// Repair counts the stamps of one column that were copied from the parent. The table stamp_repairs lists the rows.
type Repair struct {
	Table, Column string
	Rows          int64
}

// sound holds where a row's stamp is borne out by every ancestor and names a row that exists.
func (s *stampColumn) sound(alias string) string {
	up := alias + "_up"
	if s.Source == nil {
		return fmt.Sprintf("EXISTS (SELECT FROM %s %s WHERE %[2]s.id = %s)", s.Target, up, s.in(alias))
	}
	return fmt.Sprintf("EXISTS (SELECT FROM %s %s WHERE %[2]s.id = %s.%s AND %s = %s AND %s)",
		s.Source.Table, up, alias, pq.QuoteIdentifier(s.Via), s.Source.in(up), s.in(alias), s.Source.sound(up))
}

// repairable selects the rows whose parent settles their stamp. To copy a doubtful stamp would be to guess.
func (s *stampColumn) repairable() string {
	if s.Flag != "" {
		return "SELECT t.id, NULL::uuid AS old_value, parent.id AS new_value FROM " + s.staleFlags("")
	}
	return fmt.Sprintf("SELECT t.id, %[1]s AS old_value, %[2]s AS new_value FROM %[3]s t JOIN %[4]s parent ON parent.id = t.%[5]s "+
		"WHERE %[1]s IS DISTINCT FROM %[2]s AND %[6]s",
		s.in("t"), s.Source.in("parent"), s.Table, s.Source.Table, pq.QuoteIdentifier(s.Via), s.Source.sound("parent"))
}

// repairStamps goes parents first, so that one run mends a whole chain.
func (m *migration) repairStamps(ctx context.Context, stamps []*stampColumn) error {
	for _, s := range stamps {
		if s.Source == nil && s.Flag == "" {
			continue
		}
		var needed bool
		if err := m.tx.GetContext(ctx, &needed, "SELECT count(*) > 0 FROM ("+s.repairable()+") r"); err != nil {
			return err
		}
		if !needed {
			continue
		}
		if err := m.lockTables(ctx); err != nil {
			return err
		}
		if err := m.mend(ctx, "repair "+s.Table+"."+cmp.Or(s.Flag, s.Column), func() error { return m.repair(ctx, s) }); err != nil {
			return err
		}
	}
	return nil
}

func (m *migration) repair(ctx context.Context, s *stampColumn) error {
	column, value := s.Column, "new_value"
	if s.Flag != "" {
		column, value = s.Flag, "(SELECT parent."+pq.QuoteIdentifier(s.Flag)+" FROM "+s.Target+" parent WHERE parent.id = new_value)"
	}
	// Children that share a bad stamp would hold it in place. restoreStructure puts these keys back.
	var keys catalog
	err := m.tx.SelectContext(ctx, &keys, `
		SELECT 'foreign-key' AS kind, conrelid::regclass::text AS table, conname AS name FROM pg_constraint, pg_attribute
		WHERE contype = 'f' AND attrelid = $1::text::regclass AND attname = $2
			AND (conrelid = attrelid AND cardinality(conkey) > 1 OR confrelid = attrelid AND attnum = ANY (confkey))`, s.Table, column)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if _, ours := m.structure.find(key); !ours {
			continue
		}
		if err := m.exec(ctx, key.sql(dropConstraint)); err != nil {
			return err
		}
	}
	result, err := m.tx.ExecContext(ctx, fmt.Sprintf(`
		WITH repaired AS (UPDATE %s stamped SET %s = %s FROM (%s) r WHERE stamped.id = r.id RETURNING r.*)
		INSERT INTO %s (repaired_at, table_name, column_name, row_id, old_value, new_value) SELECT now(), $1, $2, * FROM repaired`,
		s.Table, pq.QuoteIdentifier(column), value, s.repairable(), repairsTable), s.Table, column)
	if err != nil {
		return err
	}
	rows, err := result.RowsAffected()
	m.report.Repairs = append(m.report.Repairs, Repair{s.Table, column, rows})
	return err
}

// restoreStructure puts back the constraints, triggers and functions that the migrations made. What was added stays.
func (m *migration) restoreStructure(ctx context.Context) error {
	drifts, err := m.structureDrift(ctx)
	if err != nil {
		return err
	}
	drifts = slices.DeleteFunc(drifts, func(d drift) bool { return d.how == "added" || d.kind().create == "" })
	if len(drifts) == 0 {
		return nil
	}
	if err := m.lockTables(ctx); err != nil {
		return err
	}
	// Functions have no table and so come first. A foreign key needs the key that it refers to.
	rank := map[string]int{"foreign-key": 1}
	slices.SortStableFunc(drifts, func(a, b drift) int { return cmp.Compare(rank[a.Kind], rank[b.Kind]) })
	for _, d := range drifts {
		if err := m.restore(ctx, d); err != nil {
			return err
		}
	}
	return nil
}

func (m *migration) restore(ctx context.Context, d drift) error {
	create := func(suffix string) error {
		// A function is replaced in place, which keeps its triggers.
		if d.how == "changed" && d.Kind != "function" {
			if err := m.exec(ctx, d.sql(d.kind().drop)); err != nil {
				return err
			}
		}
		return m.exec(ctx, d.sql(d.kind().create)+suffix)
	}
	failures := len(m.report.Failures)
	if err := m.mend(ctx, "restore "+d.String(), func() error { return create("") }); err != nil {
		return err
	}
	switch {
	case len(m.report.Failures) == failures:
		m.report.Restored = append(m.report.Restored, d.String())
	case d.Kind == "foreign-key" || d.Kind == "check":
		// Old rows break it. It can still hold for new ones.
		return m.mend(ctx, "apply "+d.String()+" to new rows", func() error { return create(" NOT VALID") })
	}
	return nil
}

// mend runs a step that the data may not allow. If so it is undone and reported, and the rest goes on.
func (m *migration) mend(ctx context.Context, what string, step func() error) error {
	err := attempt(ctx, m.tx, step)
	e := pq.As(err)
	if e == nil || !slices.Contains([]pqerror.Class{"23", "2B", "42"}, e.Code.Class()) {
		return err
	}
	// Only the message: the detail quotes values.
	m.report.Failures = append(m.report.Failures, "could not "+what+": "+e.Message)
	return nil
}
