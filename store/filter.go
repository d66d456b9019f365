package store

import (
	"context"
	"strings"

	"github.com/lib/pq"

	"hiregate/authz"
	"hiregate/fault"
)

// criteria are a filter that has been checked. Each writes one condition on the row called t.
// With everyRow, the statement reads a whole list rather than a page of it.
type criteria []func(q *authz.SQL, everyRow bool) string

func (c criteria) write(q *authz.SQL) string { return c.writeFor(q, false) }

func (c criteria) writeFor(q *authz.SQL, everyRow bool) string {
	var b strings.Builder
	for _, criterion := range c {
		b.WriteString(" AND ")
		b.WriteString(criterion(q, everyRow))
	}
	return b.String()
}

// criteria checks a filter. A null entry is no condition, since that is how clients send a filter that is not in use.
func (r *Repo) criteria(ctx context.Context, t *table, filter *Input) (criteria, error) {
	var all criteria
	for _, name := range filter.names() {
		v, path := filter.values[name], "filter."+name
		f, ok := t.filter(name)
		switch {
		case !ok:
			return nil, fault.Input(path, "is not a filter of %s", t.Name)
		case v.null:
		case f.Test != AnyOf && len(v.items) != 1:
			return nil, fault.Input(path, "must be a single value")
		case f.Test == Matches:
			match, err := r.search(ctx, t, path, v.text())
			if err != nil {
				return nil, err
			}
			all = append(all, match...)
		default:
			s := r.table(f.Field.Owner).slots[f.Field]
			v, err := s.parseFilter(f.Test, v)
			if err != nil {
				return nil, fault.Input(path, "%v", err)
			}
			all = append(all, func(q *authz.SQL, _ bool) string {
				if f.Through == nil {
					return r.test(q, "t", s, f.Test, v)
				}
				return r.whereVisible(q, "t", f.Through, r.reaches(q, "t", f.Through, "via", r.test(q, "via", s, f.Test, v)))
			})
		}
	}
	if filter == nil || filter.also == nil {
		return all, nil
	}
	more, err := r.criteria(ctx, t, filter.also)
	return append(all, more...), err
}

// parseFilter checks what a filter asks for. An address also stands for its spelling from before addresses were cleaned.
func (s *slot) parseFilter(test Test, v value) (value, error) {
	switch {
	case test == Unset, test == Past:
		return v, nil
	case test == Equals && s.IsAddress():
		spellings, err := emailSpellings(v.text())
		return value{items: spellings}, err
	}
	return s.parseAll(v)
}

// test sees a field as the viewer does: a masked value is null, and so is a relation to a hidden row.
func (r *Repo) test(q *authz.SQL, alias string, s *slot, test Test, v value) string {
	var condition string
	switch column := s.In(alias); {
	case test == Unset && v.text() == "true":
		return masked(r.view, q, alias, s.Field) + " IS NULL"
	case test == Unset:
		condition = column + " IS NOT NULL"
	case test == Past && v.text() == "true":
		condition = column + " <= now()"
	case test == Past:
		return "coalesce(" + masked(r.view, q, alias, s.Field) + " > now(), true)"
	case len(v.items) == 0:
		return "false"
	case test == Resembles:
		condition = alias + `."` + s.Column + `_key" = (SELECT search_key(` + q.Arg(v.text(), "text") + "))"
	case s.Kind == authz.Links:
		condition = r.reaches(q, alias, s.Field, "far", anyID(q, "far.id", v.items))
	case s.Enum != nil:
		// These are the schema's own names. Written out, they let the planner use its statistics.
		condition = column + " IN ('" + strings.Join(v.items, "', '") + "')"
	case test == AnyOf:
		condition = anyID(q, column, v.items)
	case len(v.items) > 1:
		condition = column + " = ANY(" + q.Arg(pq.StringArray(v.items), s.sqlType()+"[]") + ")"
	default:
		arg := q.Arg(v.text(), s.sqlType())
		condition = column + " " + string(test) + " " + arg
		if s.Kind == authz.ToOne && s.Field != s.Owner.Parent && s.Field != s.Owner.Tenant {
			condition += " AND EXISTS (SELECT FROM " + s.Target.Table + " far WHERE far.id = " + arg + " AND " +
				q.Test(r.view.Readable(s.Target), "far") + ")"
		}
	}
	return r.whereVisible(q, alias, s.Field, condition)
}

// reaches asks for a readable row at the end of a relation that meets the condition.
func (r *Repo) reaches(q *authz.SQL, near string, f *authz.Field, far, condition string) string {
	return "EXISTS (SELECT FROM " + f.Target.Table + " " + far + " WHERE " + f.Join(near, far) + " AND " + condition +
		" AND " + q.Test(r.view.Readable(f.Target), far) + ")"
}

func (r *Repo) whereVisible(q *authz.SQL, alias string, f *authz.Field, condition string) string {
	if mask := r.view.Unmasked(f); mask != authz.Always {
		return condition + " AND " + q.Test(mask, alias)
	}
	return condition
}

// masked writes a column as the viewer sees it.
func masked(view *authz.View, q *authz.SQL, alias string, f *authz.Field) string {
	if mask := view.Unmasked(f); mask != authz.Always {
		return "CASE WHEN " + q.Test(mask, alias) + " THEN " + f.In(alias) + " END"
	}
	return f.In(alias)
}
