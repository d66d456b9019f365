package authz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// ViewerFunction reads one viewer's roles. It takes a session's hash, or else the id of a person or a program who
	// is already authenticated. Its rows are ViewerRows, and there are none for nobody.
	ViewerFunction = FunctionSchema + ".load_viewer"
	// SessionTable holds the sessions that ViewerFunction looks up.
	SessionTable = "sessions"
	// ErasedDomain ends the address of whoever is erased. Such an account keeps its row, and is no viewer.
	ErasedDomain = "@erased.invalid"
)

// ViewerRow is a row of ViewerFunction: a viewer, and one of their active seats if they have any.
type ViewerRow struct {
	ID string
	// Roles are those that need no seat, each as ROLE or ROLE=ID, and SeatRoles those that the seat gives. Commas separate them.
	Roles, SeatRoles string
	At, Tenant       string
	Verified         bool
}

// NewViewer puts a viewer together from the rows of ViewerFunction. Without any it returns a guest.
// It leaves out the roles that this policy lacks, which a newer release may have added to the database.
func (p *Policy) NewViewer(rows []ViewerRow) *Viewer {
	v := &Viewer{}
	if len(rows) == 0 {
		return v
	}
	for entry := range strings.SplitSeq(rows[0].Roles, ",") {
		name, id, _ := strings.Cut(entry, "=")
		switch r := p.Role(Role(name)); {
		case r == nil:
		case r.Name == User:
			v.UserID = rows[0].ID
		default:
			if v = v.With(r.Name, id); r.Program {
				v.ProgramID = id
			}
		}
	}
	for _, row := range rows {
		for name := range strings.SplitSeq(row.SeatRoles, ",") {
			switch r := p.Role(Role(name)); {
			case r == nil || r.HeldAt == nil:
			case r.HeldAt == p.Tenant:
				v.Memberships = append(v.Memberships, Membership{Tenant: row.Tenant, Role: r.Name, Verified: row.Verified})
			default:
				v.Seats = append(v.Seats, Seat{At: row.At, Tenant: row.Tenant, Role: r.Name})
			}
		}
	}
	return v
}

// viewerDDL makes ViewerFunction. Every request starts there, before there is a viewer for row security to go by,
// so it runs as the owner, and yields one viewer's roles and nothing else.
func (p *Policy) viewerDDL(role string) []string {
	body := p.releasedViewerQuery
	if body == "" {
		who := "CASE WHEN session_hash IS NULL THEN known ELSE\n    (SELECT x.user_id FROM " + SessionTable +
			" x WHERE x.token_hash = session_hash AND x.expires_at > now()) END"
		if email := p.People.Field("email"); email != nil {
			who += " AND " + email.In("v") + " NOT LIKE '%" + ErasedDomain + "'"
		}
		body = "  RETURN QUERY " + p.viewerQuery(p.People, who) + ";"
		for _, r := range p.roles {
			if r.Program {
				body += "\n  IF FOUND OR session_hash IS NOT NULL THEN RETURN; END IF;\n  RETURN QUERY " + p.programQuery(r, "known") + ";"
			}
		}
	}
	return []string{
		"CREATE FUNCTION " + ViewerFunction + "(session_hash bytea, known uuid)\n" +
			"  RETURNS TABLE (viewer uuid, roles text, seat_roles text, seat_at text, seat_tenant text, seat_verified boolean)\n" +
			"  LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp ROWS 2\n  AS $$ BEGIN\n" + body + "\nEND $$",
		"REVOKE ALL ON FUNCTION " + ViewerFunction + " FROM PUBLIC",
		"GRANT EXECUTE ON FUNCTION " + ViewerFunction + " TO " + role,
	}
}

// programQuery reads the program whose id is given, if it still holds the role that makes it one.
func (p *Policy) programQuery(r *RoleDefinition, id string) string {
	return p.viewerQuery(r.AttributeOf, id+" AND "+p.condition(r.where, "v"))
}

// viewerQuery reads the viewer of one type whose id is who.
func (p *Policy) viewerQuery(t *Type, who string) string {
	var entries, seats []string
	for _, r := range p.roles {
		name := "'" + string(r.Name)
		switch {
		case r.Program && r.AttributeOf == t:
			entries = append(entries, name+"=' || v.id::text")
		case r.Name == User && t == p.People:
			entries = append(entries, name+"'")
		case r.Among == t:
			entries = append(entries, p.valueWhere(r.where, "v", name+"'"))
		case r.where == nil || r.Program || r.Among != nil || t != p.People:
		case r.relation == nil:
			entries = append(entries, p.valueWhere(r.where, "v", name+"'"))
		case r.relation.Kind == ToOne:
			entries = append(entries, p.valueWhere(r.where, "v", name+"=' || "+r.relation.In("v")+"::text"))
		default:
			entries = append(entries, p.valueWhere(r.where, "v", name+"=' || (SELECT a.id::text FROM "+r.AttributeOf.Table+" a WHERE "+r.relation.Join("v", "a")+")"))
		}
	}
	for _, seat := range p.Seats {
		if seat.Holder.rowType() == t {
			seats = append(seats, "SELECT "+p.seatColumns(seat)+" FROM "+seat.Type.Table+" s WHERE "+seat.Holder.In("s")+" = v.id AND "+p.condition(seat.active, "s"))
		}
	}
	if seats == nil {
		seats = []string{"SELECT '', NULL::uuid, NULL::uuid, false"}
	}
	return fmt.Sprintf("SELECT v.id, %s,\n    coalesce(s.names, ''), coalesce(s.place::text, ''), coalesce(s.tenant::text, ''), s.vouched IS TRUE\n"+
		"  FROM %s v LEFT JOIN LATERAL (\n    %s) s(names, place, tenant, vouched) ON true\n  WHERE v.id = %s",
		commaList(entries), t.Table, strings.Join(seats, "\n    UNION ALL "), who)
}

// seatColumns selects, of the seat called s, the roles that it gives, its place, its tenant, and whether that is verified.
func (p *Policy) seatColumns(seat *SeatType) string {
	var names []string
	for _, r := range seat.roles {
		names = append(names, p.valueWhere(r.where, "s", "'"+string(r.Name)+"'"))
	}
	return commaList(names) + ", " + seat.At.In("s") + ", " + seat.Type.Tenant.In("s") + ", " + p.condition(seat.verified, "s")
}

func (p *Policy) valueWhere(e Expr, alias, value string) string {
	if e == Always {
		return value
	}
	return "CASE WHEN " + p.condition(e, alias) + " THEN " + value + " END"
}

// commaList joins the values that are not null. array_to_string would look up their type's output function at each call.
func commaList(values []string) string {
	return "substr(coalesce(',' || " + strings.Join(values, ", '') || coalesce(',' || ") + ", ''), 2)"
}

// SeatsSQL lists every seat of the viewer whose id is $1, those that are not active too. Its columns are a ViewerRow's
// from SeatRoles on, the tenant's name, and whether the seat is active. It is empty if the schema has no seats.
func (p *Policy) SeatsSQL() string {
	if len(p.Seats) == 0 {
		return ""
	}
	var seats []string
	for _, seat := range p.Seats {
		seats = append(seats, "SELECT "+p.seatColumns(seat)+", "+p.condition(seat.active, "s")+" FROM "+seat.Type.Table+" s WHERE "+seat.Holder.In("s")+" = $1::uuid")
	}
	name := cmp.Or(p.Tenant.Field("name"), p.Tenant.Field("id")).In("t")
	return "SELECT s.names, s.place, t.id, s.vouched IS TRUE, " + name + "::text, s.active IS TRUE FROM (" + strings.Join(seats, " UNION ALL ") +
		") s(names, place, tenant, vouched, active) JOIN " + p.Tenant.Table + " t ON t.id = s.tenant ORDER BY 5, 3, 2"
}

// ViewerFields lists the fields from which viewers are loaded. A write that changes none of them, and neither adds nor
// removes a row of their types, changes nobody's roles.
func (p *Policy) ViewerFields() []*Field { return p.viewerFields }

func (p *Policy) findViewerFields() {
	add := func(fields ...*Field) {
		for _, f := range fields {
			if f != nil && f.Column == "" && f.Kind != Links {
				f = f.Inverse
			}
			if f != nil && !slices.Contains(p.viewerFields, f) {
				p.viewerFields = append(p.viewerFields, f)
			}
		}
	}
	if p.People != nil {
		add(p.People.Field("id"), p.People.Field("email"))
	}
	for _, r := range p.roles {
		if r.Program {
			add(r.AttributeOf.Field("id"))
		}
		add(append(fieldsIn(r.where), r.relation)...)
	}
	for _, seat := range p.Seats {
		add(slices.Concat([]*Field{seat.Holder, seat.At}, fieldsIn(seat.active), fieldsIn(seat.verified))...)
		for _, r := range seat.roles {
			add(fieldsIn(r.where)...)
		}
	}
}
