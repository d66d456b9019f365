package changes

import (
	"fmt"
	"slices"
	"strings"

	"hiregate/authz"
)

const (
	// UnloggedSetting, when it is on, keeps a bulk load out of the log. The load must then call ResetFunction.
	UnloggedSetting = "hiregate.unlogged"
	// ResetFunction empties the log, so that every cursor has expired.
	ResetFunction = authz.FunctionSchema + ".reset_changes()"
)

// DDL makes the triggers that write the log. They run as the owner, so a write made in SQL, or by a cascade, is logged too.
func (l *Log) DDL() []string {
	const truncated = authz.FunctionSchema + ".log_truncation()"
	statements := slices.Concat(
		ownersFunction(ResetFunction, "void", fmt.Sprintf(
			"UPDATE change_head SET head = %[1]s + 1, horizon = %[1]s + 1; DELETE FROM change_log; %[2]s", lastStepByNow, wakeServers)),
		ownersFunction(truncated, "trigger", "PERFORM "+ResetFunction+"; RETURN NULL;"),
	)
	for _, t := range l.tables {
		function, body := authz.FunctionSchema+".log_"+t.Name+"()", logLink(t)
		if t.Type != nil {
			body = logRow(t)
		}
		statements = append(append(statements, ownersFunction(function, "trigger", body+"\n    RETURN NULL;")...),
			fmt.Sprintf("CREATE TRIGGER log_change AFTER INSERT OR UPDATE OR DELETE ON %s FOR EACH ROW\n"+
				"  WHEN (current_setting('%s', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION %s", t.Name, UnloggedSetting, function),
			fmt.Sprintf("CREATE TRIGGER log_truncation AFTER TRUNCATE ON %s EXECUTE FUNCTION %s", t.Name, truncated))
	}
	return statements
}

func ownersFunction(name, result, body string) []string {
	return []string{
		fmt.Sprintf("CREATE FUNCTION %s RETURNS %s\n  LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp\n  AS $$ BEGIN\n    %s\n  END $$",
			name, result, body),
		"REVOKE ALL ON FUNCTION " + name + " FROM PUBLIC",
	}
}

const (
	insertEntry = "INSERT INTO change_log (relation, row_id, op, was, became, decides, unlinks)"
	// PostgreSQL sends a transaction's equal notices once.
	wakeServers = `PERFORM pg_notify('` + Channel + `', '{"kind":"` + string(logged) + `"}');`
)

func logRow(t *authz.LoggedTable) string {
	decides := "(TG_OP <> 'UPDATE' OR " + differ(columnsOf(t)) + ")"
	body := fmt.Sprintf("%s VALUES ('%s', coalesce(NEW.id, OLD.id), TG_OP,\n      CASE WHEN TG_OP <> 'INSERT' THEN %s END,\n"+
		"      CASE WHEN TG_OP <> 'DELETE' AND %s THEN %s END,\n      %[4]s, TG_OP <> 'INSERT' AND %[6]s);",
		insertEntry, t.Name, image(t, "OLD"), decides, image(t, "NEW"), differ(t.Keys))
	if t.Type.Watch != nil {
		body += "\n    " + wakeServers
	}
	return body
}

// logLink takes an update for one link that goes and one that comes.
func logLink(t *authz.LoggedTable) string {
	return fmt.Sprintf("IF TG_OP <> 'INSERT' THEN %[1]s VALUES ('%[2]s', %[3]s, 'DELETE', %[4]s, NULL, true, true); END IF;\n"+
		"    IF TG_OP <> 'DELETE' THEN %[1]s VALUES ('%[2]s', %[5]s, 'INSERT', NULL, %[6]s, true, false); END IF;",
		insertEntry, t.Name, rowID(t, "OLD"), image(t, "OLD"), rowID(t, "NEW"), image(t, "NEW"))
}

// rowID is a row's id in the log. A link has none of its own, and gets one from its two ends.
func rowID(t *authz.LoggedTable, row string) string {
	if t.Link == nil {
		return row + ".id"
	}
	return fmt.Sprintf("encode(substr(sha256(uuid_send(%[1]s.%[2]s) || uuid_send(%[1]s.%[3]s)), 1, 16), 'hex')::uuid", row, t.Link.OwnerColumn, t.Link.TargetColumn)
}

func columnsOf(t *authz.LoggedTable) []string { return slices.Concat(t.Keys, t.Facts) }

func image(t *authz.LoggedTable, row string) string {
	return "jsonb_build_object(" + each(columnsOf(t), `'%[1]s', `+row+`."%[1]s"`) + ")"
}

func differ(columns []string) string {
	return "(" + each(columns, `OLD."%s"`) + ") IS DISTINCT FROM (" + each(columns, `NEW."%s"`) + ")"
}

// each formats the names, with commas between them.
func each(names []string, format string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = fmt.Sprintf(format, name)
	}
	return strings.Join(parts, ", ")
}
