package authz

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// SQL writes one viewer's conditions into one statement, and collects its arguments.
// Whatever it returns must end up in the statement, or an argument is left without a placeholder.
type SQL struct {
	policy *Policy
	viewer *Viewer
	args   []any
	slots  []filledSlot
	// particular is set once the text says that this viewer lacks an attribute, or speaks for another.
	particular bool
}

// SQL starts a statement.
func (v *View) SQL() *SQL {
	return &SQL{policy: v.shape.policy, viewer: v.Viewer}
}

// Args returns the statement's arguments.
func (s *SQL) Args() []any { return s.args }

// Arg adds an argument and returns its placeholder, cast to the SQL type.
func (s *SQL) Arg(value any, sqlType string) string {
	s.args = append(s.args, value)
	return "$" + strconv.Itoa(len(s.args)) + "::" + sqlType
}

// Test writes e as a check on the row called alias, for a row that something else has found.
func (s *SQL) Test(e Expr, alias string) string {
	w := writer{viewer: s}
	w.expr(e, []string{alias})
	return w.String()
}

// Search writes e as the condition that finds the rows. Unless the row itself has a column to find it by,
// the planner is left free to start from a related table.
func (s *SQL) Search(e Expr, alias string) string {
	if narrow(e, false) {
		return s.Test(e, alias)
	}
	w := writer{viewer: s}
	for i, term := range termsOf(e, false) {
		if i > 0 {
			w.WriteString(" AND ")
		}
		if r, ok := term.(related); ok && narrow(r.where, true) {
			w.related(r, []string{alias}, "")
		} else {
			w.expr(term, []string{alias})
		}
	}
	return w.String()
}

// fill returns the placeholder of a slot, which is one argument however often it is used.
func (s *SQL) fill(wanted slot, sqlType string) string {
	// The values are compared too, since one statement can speak for several viewers.
	value := wanted.valueFor(s.policy, s.viewer)
	for _, filled := range s.slots {
		if filled.slot == wanted && s.args[filled.index] == value {
			return filled.placeholder
		}
	}
	placeholder := s.Arg(value, sqlType)
	s.slots = append(s.slots, filledSlot{wanted, len(s.args) - 1, placeholder})
	return placeholder
}

func (s *SQL) attribute(a attribute) string {
	if a.of(s.viewer) != "" {
		return s.fill(a, "uuid")
	}
	s.particular = true
	return "NULL::uuid"
}

func (s *SQL) about(e Expr, tenant string) string {
	if seated, ok := e.(seatedAt); ok {
		return tenant + " = ANY(" + s.fill(placesSlot{seated.roles}, "uuid[]") + ")"
	}
	m, ok := e.(memberAt)
	if !ok {
		panic(fmt.Sprintf("authz: %T was not specialized to the viewer", e))
	}
	if utf8.RuneCountInString(m.memberships) == 1 {
		return tenant + " = " + s.fill(tenantsSlot(m.memberships), "uuid")
	}
	return tenant + " = ANY(" + s.fill(tenantsSlot(m.memberships), "uuid[]") + ")"
}

// viewerSource is all that differs between the layers: the gateway passes the viewer as arguments,
// and the database reads a setting.
type viewerSource interface {
	attribute(attribute) string
	// about writes a condition on the viewer's roles or confinement, given the SQL of its tenant column.
	about(e Expr, tenant string) string
}

type writer struct {
	strings.Builder
	viewer viewerSource
}

func (w *writer) write(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

// expr writes e, with rows naming the aliases of the enclosing rows, innermost last.
func (w *writer) expr(e Expr, rows []string) {
	switch e := e.(type) {
	case constant:
		w.write(strconv.FormatBool(bool(e)))
	case *junction:
		glue := " AND "
		if e.any {
			glue = " OR "
		}
		// A seat leads to few rows. Alternatives beside it are kept from the indexes, where they would read a whole tenant.
		seated := !e.any && slices.ContainsFunc(e.terms, func(term Expr) bool { _, ok := term.(seatedAt); return ok })
		w.write("(")
		for i, term := range e.terms {
			if i > 0 {
				w.write(glue)
			}
			w.expr(term, rows)
			if _, alternatives := term.(*junction); alternatives && seated {
				w.write(" IS TRUE")
			}
		}
		w.write(")")
	case negation:
		w.write("(")
		w.expr(e.term, rows)
		w.write(") IS NOT TRUE")
	case comparison:
		w.write(w.operand(e.left, rows), " ", e.op, " ", w.operand(e.right, rows))
	case isNull:
		w.write(w.operand(e.value, rows), " IS NULL")
	case holds:
		w.write(w.viewer.about(e, ""))
	case heldAt:
		w.write(w.viewer.about(e, w.operand(e.place, rows)))
	case seatedAt:
		w.write(w.viewer.about(e, w.operand(e.place, rows)))
	case memberAt:
		w.write(w.viewer.about(e, w.operand(e.tenant, rows)))
	case confined:
		w.write(w.viewer.about(e, w.operand(e.tenant, rows)))
	case related:
		// Without the fence PostgreSQL may hash the whole related table, although a page needs a few probes.
		w.related(e, rows, " OFFSET 0")
	case newRowUnder:
		w.newRowUnder(e, rows[len(rows)-1])
	case asViewer:
		e.write(w, rows)
	case pastRestriction:
		w.write("true")
	case rawSQL:
		w.write(string(e))
	case outer:
		w.expr(e.where, rows[:len(rows)-e.up])
	}
}

func (w *writer) operand(o operand, rows []string) string {
	switch o := o.(type) {
	case column:
		return o.field.In(rows[len(rows)-1-o.up])
	case attribute:
		return w.viewer.attribute(o)
	}
	return string(o.(literal))
}

func (w *writer) related(r related, rows []string, fence string) {
	near := rows[len(rows)-1-r.up]
	far := rows[len(rows)-1] + "_" + r.via.Target.Table[:1]
	w.write("EXISTS (SELECT FROM ", r.via.Target.Table, " ", far, " WHERE ", r.via.Join(near, far))
	if r.where != Always {
		w.write(" AND ")
		w.expr(r.where, append(rows[:len(rows):len(rows)], far))
	}
	w.write(fence, ")")
}

// Join writes the condition that the row called far lies at the end of the relation from the row called near.
func (f *Field) Join(near, far string) string {
	switch f.Kind {
	case Referrers:
		return f.Inverse.In(far) + " = " + near + ".id"
	case Linkers:
		return f.Inverse.Join(far, near)
	case Links:
		return "EXISTS (SELECT FROM " + f.Link.Name + " link WHERE link." + f.Link.OwnerColumn + " = " + near + ".id AND link." +
			f.Link.TargetColumn + " = " + far + ".id)"
	default:
		return far + ".id = " + f.In(near)
	}
}
