package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/authz"
)

const (
	stampCounter = authz.FunctionSchema + ".count_bad_stamps()"
	sampleSize   = 5
)

// stampColumn is a column that says whose a row is: a tenant, a master, or a copy of the parent's. Access rules
// trust it, so a bad one hides the row from its people or shows it to others. It is stored as JSON.
type stampColumn struct {
	Table  string `json:"table"`
	Column string `json:"column"`
	// Target is the table whose id it holds.
	Target   string `json:"target"`
	Optional bool   `json:"optional,omitempty"`
	// Source is the parent's stamp that this one copies, and Via the column that leads to the parent.
	Source *stampColumn `json:"source,omitempty"`
	Via    string       `json:"via,omitempty"`
	// Flag is a boolean that is copied from the row in Target. With it, Column leads to that row and the flag is what is checked.
	// A server that is older than flags checks Column, which is sound.
	Flag string `json:"flag,omitempty"`
}

// stampColumns lists a policy's stamps, each after the one that it copies.
func stampColumns(policy *authz.Policy) []*stampColumn {
	var stamps []*stampColumn
	known := map[*authz.Field]*stampColumn{}
	var add func(*authz.Field) *stampColumn
	add = func(f *authz.Field) *stampColumn {
		if known[f] == nil {
			s := &stampColumn{Table: f.Owner.Table}
			if known[f] = s; f.Kind == authz.Value {
				if f.CopyOf.CopiedFrom != nil {
					add(f.CopyOf)
				}
				s.Column, s.Target, s.Optional, s.Flag = f.CopiedFrom.Column, f.CopiedFrom.Target.Table, true, f.Column
			} else if s.Column, s.Target, s.Optional = f.Column, f.Target.Table, !f.Required; f.CopiedFrom != nil {
				s.Source, s.Via = add(f.CopyOf), f.CopiedFrom.Column
			}
			stamps = append(stamps, s)
		}
		return known[f]
	}
	for _, t := range policy.Types {
		for _, f := range t.Fields {
			// The check of a copy covers the column that it is copied through.
			isMaster := f == t.Parent && (t.Tenant == nil || t.Tenant.CopiedFrom != f)
			if f.Kind == authz.ToOne && (f == t.Tenant || isMaster) || f.CopiedFrom != nil {
				add(f)
			}
		}
	}
	return stamps
}

func (s *stampColumn) in(alias string) string { return alias + "." + pq.QuoteIdentifier(s.Column) }

// badRows selects the id and the kind of each bad stamp, in one pass over the table.
func (s *stampColumn) badRows() string {
	if s.Flag != "" {
		return "SELECT t.id, 'mismatched' AS kind FROM " + s.staleFlags("public.")
	}
	from := fmt.Sprintf("public.%s t LEFT JOIN public.%s target ON target.id = %s", s.Table, s.Target, s.in("t"))
	bad, otherwise := "target.id IS NULL", ""
	if s.Optional {
		bad += " AND " + s.in("t") + " IS NOT NULL"
	}
	if s.Source != nil {
		from += fmt.Sprintf(" LEFT JOIN public.%s parent ON parent.id = t.%s", s.Source.Table, pq.QuoteIdentifier(s.Via))
		bad += " OR " + s.Source.in("parent") + " IS DISTINCT FROM " + s.in("t")
		otherwise = " WHEN parent.id IS NULL THEN 'orphaned' ELSE 'mismatched'"
	}
	return fmt.Sprintf("SELECT t.id, CASE WHEN %[1]s IS NULL THEN 'null' WHEN %[1]s = '00000000-0000-0000-0000-000000000000' THEN 'blank' "+
		"WHEN target.id IS NULL THEN 'dangling'%[2]s END AS kind FROM %[3]s WHERE %[4]s", s.in("t"), otherwise, from, bad)
}

// staleFlags writes the rows, called t, whose flag is not their parent's.
func (s *stampColumn) staleFlags(schema string) string {
	return fmt.Sprintf("%[1]s%[2]s t JOIN %[1]s%[3]s parent ON parent.id = %[4]s WHERE t.%[5]s IS DISTINCT FROM parent.%[5]s",
		schema, s.Table, s.Target, s.in("t"), pq.QuoteIdentifier(s.Flag))
}

// stampCounterDDL makes the function by which a server without the owner's credentials checks the stamps.
// A restore with triggers off leaves bad ones under constraints that still look valid. It yields only counts.
func stampCounterDDL(stamps []*stampColumn, role string) []string {
	var body strings.Builder
	for i, s := range stamps {
		fmt.Fprintf(&body, "  RETURN QUERY SELECT %d, bad.kind, count(*) FROM (%s) bad GROUP BY 2 ORDER BY 2;\n", i, s.badRows())
	}
	return []string{
		"CREATE FUNCTION " + stampCounter + " RETURNS TABLE (stamp integer, damage text, total bigint)\n" +
			"  LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET row_security = off\n" +
			"  AS $$ BEGIN\n" + body.String() + "END $$",
		"REVOKE ALL ON FUNCTION " + stampCounter + " FROM PUBLIC",
		"GRANT EXECUTE ON FUNCTION " + stampCounter + " TO " + role,
	}
}

// countBadStamps is the runtime role's view of the stamps.
func countBadStamps(ctx context.Context, tx *sqlx.Tx, stamps []*stampColumn) ([]Finding, error) {
	var counts []struct {
		Stamp  int
		Damage string
		Total  int64
	}
	if err := tx.SelectContext(ctx, &counts, "SELECT * FROM "+stampCounter); err != nil {
		return nil, fmt.Errorf("checking the stamps: %w", err)
	}
	var findings []Finding
	for _, c := range counts {
		findings = append(findings, stamps[c.Stamp].finding(c.Damage, c.Total))
	}
	return findings, nil
}

// findBadStamps is the owner's view, with samples and the keys that the rows hold.
func findBadStamps(ctx context.Context, tx *sqlx.Tx, stamps []*stampColumn) ([]Finding, error) {
	var findings []Finding
	for _, s := range stamps {
		var counts []struct {
			Kind  string
			Total int64
		}
		if err := tx.SelectContext(ctx, &counts, "SELECT kind, count(*) AS total FROM ("+s.badRows()+") bad GROUP BY 1 ORDER BY 1"); err != nil {
			return nil, fmt.Errorf("checking %s.%s: %w", s.Table, s.Column, err)
		}
		for _, c := range counts {
			f := s.finding(c.Kind, c.Total)
			if err := s.describe(ctx, tx, c.Kind, &f); err != nil {
				return nil, fmt.Errorf("describing the bad rows of %s: %w", s.Table, err)
			}
			findings = append(findings, f)
		}
	}
	return findings, nil
}

// uniqueKeysQuery gives each of a table's unique keys that a new row could collide with, and the condition under which a row holds it.
const uniqueKeysQuery = `
	SELECT indexrelid::regclass::text AS name,
		concat_ws(' AND ', '(' || pg_get_expr(indpred, indrelid) || ')', string_agg('(' || part || ') IS NOT NULL', ' AND ')) AS held
	FROM pg_index, generate_series(1, indnkeyatts) n, pg_get_indexdef(indexrelid, n, true) part
	WHERE indrelid = $1::text::regclass AND indisunique
	GROUP BY indexrelid, indrelid, pg_get_expr(indpred, indrelid) HAVING NOT bool_or(part = 'id') ORDER BY 1`

func (s *stampColumn) describe(ctx context.Context, tx *sqlx.Tx, kind string, f *Finding) error {
	ids := "SELECT id FROM (" + s.badRows() + ") bad WHERE kind = " + pq.QuoteLiteral(kind)
	if err := tx.SelectContext(ctx, &f.SampleIDs, fmt.Sprintf("WITH bad AS MATERIALIZED (%s) TABLE bad ORDER BY id LIMIT %d", ids, sampleSize)); err != nil {
		return err
	}
	var keys []struct{ Name, Held string }
	if err := tx.SelectContext(ctx, &keys, uniqueKeysQuery, s.Table); err != nil {
		return err
	}
	for _, key := range keys {
		held := HeldKey{Name: key.Name}
		if err := tx.GetContext(ctx, &held.Rows, "SELECT count(*) FROM "+s.Table+" WHERE id IN ("+ids+") AND "+key.Held); err != nil {
			return err
		}
		if held.Rows > 0 {
			f.HeldKeys = append(f.HeldKeys, held)
		}
	}
	return nil
}

func (s *stampColumn) finding(kind string, rows int64) Finding {
	f := Finding{Kind: "stamp-" + kind, Table: s.Table, Object: s.Column, Rows: rows, StopsServe: true}
	if s.Flag != "" {
		f.Object, f.Cure = s.Flag, "Run `hiregate migrate`, which copies the flag from the parent."
		f.Problem = fmt.Sprintf("%s.%s is at odds with the parent in %s in %d of the rows", s.Table, s.Flag, s.Target, rows)
		return f
	}
	what := kind
	switch kind {
	case "blank":
		what = "blank (the nil UUID)"
	case "dangling":
		what = "dangling (no such row in " + s.Target + ")"
	case "mismatched":
		what = "at odds with the parent in " + s.Source.Table
	case "orphaned":
		what = "without a parent in " + s.Source.Table
	}
	f.Problem = fmt.Sprintf("%s.%s is %s in %d of the rows", s.Table, s.Column, what, rows)
	switch {
	case kind == "orphaned":
		f.Cure = fmt.Sprintf("As the owner, restore the missing rows of %s or delete these, then run `hiregate migrate`.", s.Source.Table)
	case s.Source == nil:
		f.Cure = fmt.Sprintf("No parent says whose these rows are. As the owner, set %s or restore the missing rows of %s, then run `hiregate migrate`.", s.Column, s.Target)
	default:
		f.Cure = "Run `hiregate migrate`, which copies the stamp from the parent. Where the parent is missing or its own stamp is bad, mend that first."
	}
	return f
}

// checkable leaves out the stamps whose tables or columns have drifted, since their queries would fail.
func checkable(stamps []*stampColumn, drifts []drift) []*stampColumn {
	return slices.DeleteFunc(slices.Clone(stamps), func(s *stampColumn) bool {
		return slices.ContainsFunc(drifts, func(d drift) bool { return d.how != "added" && s.reads(d.catalogObject) })
	})
}

func (s *stampColumn) reads(o catalogObject) bool {
	if s == nil || o.Kind != "table" && o.Kind != "column" {
		return false
	}
	used := slices.Contains([]string{o.Table, "id", s.Column, s.Via, s.Flag}, o.Name)
	return used && (o.Table == s.Table || o.Table == s.Target) || s.Source.reads(o)
}

// StampCheck is the doctor's check of one column, for someone who has their own way to run it.
type StampCheck struct {
	// BadRows selects the id and the kind of each bad stamp.
	BadRows string
	Finding func(kind string, rows int64) Finding
}

// StampChecks lists those of a type.
func StampChecks(policy *authz.Policy, t *authz.Type) (checks []StampCheck) {
	for _, s := range stampColumns(policy) {
		if s.Table == t.Table {
			checks = append(checks, StampCheck{s.badRows(), s.finding})
		}
	}
	return checks
}
