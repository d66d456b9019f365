package authz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A viewer is read from several tables. To tell that it is still the same takes one lookup: triggers note in
// ViewerChanges whom a transaction may have changed, and a proof names the snapshot in which the viewer was read.
const (
	// ProveFunction is ViewerFunction with two more arguments, the id that it gave before and the proof that came with it,
	// and one more column, a new proof. While the old proof holds it reads no viewer, and gives one row with that id and no roles.
	ProveFunction = FunctionSchema + ".prove_viewer"
	// LockedViewerFunction takes a shared advisory lock by its name, and then is ViewerFunction for a known id.
	// Unlike a single query, it sees what was committed while it waited.
	LockedViewerFunction = FunctionSchema + ".lock_and_load_viewer"
	// ViewerChanges is the table of the triggers' notes.
	ViewerChanges = "viewer_changes"
	// VoidProofs is a statement after which no earlier proof holds.
	VoidProofs = "INSERT INTO " + ViewerChanges + " (viewer) VALUES (" + anyViewer + ")"

	anyViewer = "'00000000-0000-0000-0000-000000000000'::uuid"
	// proofLifetime bounds how long a change goes unnoticed that was made behind the triggers' back, as a restore's is.
	proofLifetime = "interval '1 minute'"
	viewerColumns = "viewer uuid, roles text, seat_roles text, seat_at text, seat_tenant text, seat_verified boolean"

	// proofOrigin differs on another server, which may give a lost transaction's id to a new one, and under a policy
	// that was installed since, which may give other roles.
	proofOrigin = "floor(date_part('epoch', pg_postmaster_start_time()))::bigint::text || '/' || '" + ProveFunction + "'::regproc::oid::text"
	// proveBody's proof is the snapshot, the second at which time alone may change the viewer, and its origin.
	// Its argument is that second, as a time.
	proveBody = `
DECLARE
  seen pg_snapshot;
BEGIN
  IF kept_proof <> '' THEN
    seen := split_part(kept_proof, '|', 1)::pg_snapshot;
    IF date_part('epoch', now()) < split_part(kept_proof, '|', 2)::float8
      AND split_part(kept_proof, '|', 3) = ` + proofOrigin + ` THEN
      PERFORM FROM ` + ViewerChanges + ` c WHERE c.viewer IN (kept, ` + anyViewer + `)
        AND c.made_by >= pg_snapshot_xmin(seen) AND NOT pg_visible_in_snapshot(c.made_by, seen);
      IF NOT FOUND THEN
        viewer := kept; roles := ''; seat_roles := ''; seat_at := ''; seat_tenant := ''; seat_verified := false; proof := '';
        RETURN NEXT;
        RETURN;
      END IF;
    END IF;
  END IF;
  RETURN QUERY SELECT v.*, coalesce(pg_current_snapshot()::text || '|' || floor(date_part('epoch', %s))::bigint::text
    || '|' || ` + proofOrigin + `, '') FROM ` + ViewerFunction + `(session_hash, known) v;
END `
)

// ProofDDL returns the statements that make the ways to tell whether a viewer is still what it was. They follow those of DDL.
func (p *Policy) ProofDDL(role string) []string {
	sources := p.viewerTables()
	until, provable := p.provableUntil(sources)
	statements := []string{
		"CREATE FUNCTION " + LockedViewerFunction + "(lock text, known uuid) RETURNS TABLE (" + viewerColumns + ")\n" +
			"  LANGUAGE plpgsql VOLATILE ROWS 2 AS $$ BEGIN\n  PERFORM pg_advisory_xact_lock_shared(hashtextextended(lock, 0));\n" +
			"  RETURN QUERY SELECT * FROM " + ViewerFunction + "(NULL, known);\nEND $$",
		// The table is mostly near empty, and a plan that reads it whole would be kept when it has grown.
		"CREATE FUNCTION " + ProveFunction + "(session_hash bytea, known uuid, kept uuid, kept_proof text) RETURNS TABLE (" + viewerColumns + ", proof text)\n" +
			"  LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp SET enable_seqscan = off ROWS 2\n  AS $$" + fmt.Sprintf(proveBody, until) + "$$",
		"REVOKE ALL ON FUNCTION " + ProveFunction + " FROM PUBLIC",
		"GRANT EXECUTE ON FUNCTION " + ProveFunction + " TO " + role,
	}
	if provable {
		for _, s := range sources {
			statements = append(statements, s.ddl()...)
		}
	}
	return statements
}

// viewerTable is a table that viewers are read from.
type viewerTable struct {
	name string
	// columns are those that are read, and holders those that name the viewer whom a row is about.
	columns, holders []string
	// shared is set if a condition looks at its rows on behalf of others, and counted if it asks whether there are any.
	shared, counted bool
	// only narrows the rows that matter, on the row called OLD.
	only string
}

// viewerConditions lists what is asked of a viewer's own row and of their seats.
func (p *Policy) viewerConditions() []Expr {
	var all []Expr
	for _, r := range p.roles {
		all = append(all, r.where)
	}
	for _, seat := range p.Seats {
		all = append(all, seat.active, seat.verified)
		for _, r := range seat.roles {
			all = append(all, r.where)
		}
	}
	return slices.DeleteFunc(all, func(e Expr) bool { return e == nil })
}

func (p *Policy) viewerTables() []*viewerTable {
	tables := []*viewerTable{{name: SessionTable, columns: []string{"token_hash", "user_id", "expires_at"}, holders: []string{"user_id"}, only: "OLD.expires_at > now()"}}
	named := func(name string) *viewerTable {
		i := slices.IndexFunc(tables, func(t *viewerTable) bool { return t.name == name })
		if i < 0 {
			i, tables = len(tables), append(tables, &viewerTable{name: name, columns: []string{"id"}})
		}
		return tables[i]
	}
	with := func(list []string, name string) []string {
		return slices.Compact(slices.Sorted(slices.Values(append(list, name))))
	}
	read := func(f *Field) *viewerTable {
		if f.Kind == Links {
			t := named(f.Link.Name)
			t.columns, t.shared, t.counted = []string{f.Link.OwnerColumn, f.Link.TargetColumn}, true, true
			return t
		}
		t := named(f.Owner.Table)
		t.columns = with(t.columns, f.Column)
		return t
	}
	holds := func(f *Field) {
		t := read(f)
		t.holders = with(t.holders, f.Column)
	}
	for _, f := range p.viewerFields {
		if f.Column != "" || f.Kind == Links {
			read(f)
		}
	}
	for _, t := range p.Types {
		if p.IsViewer(t) {
			holds(t.Field("id"))
		}
	}
	for _, r := range p.roles {
		if r.relation != nil && r.relation.Kind == Referrers {
			holds(r.relation.Inverse)
		}
	}
	for _, seat := range p.Seats {
		holds(seat.Holder)
		read(seat.Type.Tenant)
	}
	for _, e := range p.viewerConditions() {
		for _, via := range relationsIn(e) {
			t := named(via.Target.Table)
			t.shared, t.counted = true, t.counted || via.Kind == Referrers
		}
	}
	return tables
}

// provableUntil writes the first time at which the viewer called v may change with no write. That cannot be told if a
// condition compares the clock with a row that is not the viewer's own: there are then no proofs, and each request reads its viewer.
func (p *Policy) provableUntil(tables []*viewerTable) (until string, provable bool) {
	times := []string{"now() + " + proofLifetime, "(SELECT x.expires_at FROM " + SessionTable + " x WHERE x.token_hash = session_hash)"}
	provable = !p.isReleased()
	for _, e := range p.viewerConditions() {
		walk(e, func(e Expr) {
			c, ok := e.(comparison)
			if !ok || !readsClock(c) {
				return
			}
			for _, f := range columnsIn(c) {
				t := tables[slices.IndexFunc(tables, func(t *viewerTable) bool { return t.name == f.Owner.Table })]
				provable = provable && !t.shared
				for _, holder := range t.holders {
					times = append(times, fmt.Sprintf(`(SELECT min(%[1]s) FROM %[2]s x WHERE x."%[3]s" = v.viewer AND %[1]s >= now())`, f.In("x"), t.name, holder))
				}
			}
		})
	}
	if !provable {
		return "NULL::timestamptz", false
	}
	return "least(" + strings.Join(times, ",\n    ") + ")", true
}

// ddl makes the table's triggers. They run as the owner, and also where a session has turned triggers off.
func (t *viewerTable) ddl() []string {
	of := func(row string, columns []string) string {
		return row + `."` + strings.Join(columns, `", `+row+`."`) + `"`
	}
	// A new row changes only a viewer that was there before it: not one that it is, and not one that it signs in.
	events, adds := "UPDATE OR DELETE", t.only == "" && slices.ContainsFunc(t.holders, func(c string) bool { return c != "id" })
	if adds || t.counted {
		events = "INSERT OR " + events
	}
	everyone, own := "TG_OP = 'TRUNCATE'", ""
	switch {
	case t.counted:
		everyone = "true"
	case t.shared || t.holders == nil:
		everyone = "TG_OP <> 'INSERT'"
	}
	if t.holders != nil {
		own = "\n    ELSIF " + cmp.Or(t.only, "true") + " THEN\n      INSERT INTO " + ViewerChanges + " (viewer) SELECT DISTINCT id FROM unnest(ARRAY[" +
			of("OLD", t.holders) + ", " + of("NEW", t.holders) + "]) id WHERE id IS NOT NULL;"
	}
	function := FunctionSchema + ".note_" + t.name + "()"
	return []string{
		"CREATE FUNCTION " + function + " RETURNS trigger\n  LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp\n  AS $$ BEGIN\n" +
			"    IF TG_OP = 'UPDATE' AND ROW(" + of("OLD", t.columns) + ") IS NOT DISTINCT FROM ROW(" + of("NEW", t.columns) + ") THEN RETURN NULL;\n" +
			"    ELSIF " + everyone + " THEN " + VoidProofs + ";" + own + "\n    END IF;\n    RETURN NULL;\n  END $$",
		"REVOKE ALL ON FUNCTION " + function + " FROM PUBLIC",
		"CREATE TRIGGER note_viewers AFTER " + events + " ON " + t.name + " FOR EACH ROW EXECUTE FUNCTION " + function,
		"CREATE TRIGGER note_truncation AFTER TRUNCATE ON " + t.name + " EXECUTE FUNCTION " + function,
		"ALTER TABLE " + t.name + " ENABLE ALWAYS TRIGGER note_viewers, ENABLE ALWAYS TRIGGER note_truncation",
	}
}
