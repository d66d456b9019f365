package store

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lib/pq"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/store/internal/textindex"
)

const (
	maxSearchLength = 200
	// leadingTerms is how many of a search's terms, the longest, are written out in a statement. The others share
	// one condition, so that a long search does not make a long statement.
	leadingTerms = 3
)

// SearchedPaths names the fields that the type's search looks at. One behind a relation reads like ticket.subject.
func (l *Listing) SearchedPaths() []string { return textindex.Paths("", l.searchTree) }

// matcher writes the condition that a row, as the viewer sees it, matches one term of a search.
type matcher struct {
	*Repo
	q *authz.SQL
	// mayHash lets PostgreSQL search a related table once, which pays for a whole list but not for a page's few probes.
	mayHash bool
}

func (m matcher) matches(fields []textindex.Field, alias, term string) string {
	ways, fence := make([]string, len(fields)), " OFFSET 0"
	if m.mayHash {
		fence = ""
	}
	for i, f := range fields {
		condition := f.Words(alias) + " @@ " + term
		if f.Far != nil {
			far := alias + "_far"
			from := " FROM " + f.Target.Table + " " + far + " WHERE "
			match := m.matches(f.Far, far, term) + " AND " + m.q.Test(m.view.Readable(f.Target), far)
			if f.Kind == authz.ToOne {
				condition = "EXISTS (SELECT" + from + f.Join(alias, far) + " AND " + match + fence + ")"
			} else {
				// Links lead to a catalogue, which is then searched once and not once for each row. Most words are not in it.
				condition = "EXISTS (SELECT" + from + match + ") AND EXISTS (SELECT FROM " + f.Link.Name + " link WHERE link." + f.Link.OwnerColumn + " = " + alias +
					".id AND link." + f.Link.TargetColumn + " = ANY(ARRAY(SELECT " + far + ".id" + from + match + ")) OFFSET 0)"
			}
		}
		ways[i] = m.whereVisible(m.q, alias, f.Field, condition)
	}
	return "(" + strings.Join(ways, " OR ") + ")"
}

// search asks the index for a first cut, which ignores the rules, and then matches each row as the viewer sees it.
func (r *Repo) search(ctx context.Context, t *table, path, text string) (criteria, error) {
	if err := CheckText(path, text); err != nil {
		return nil, err
	}
	if utf8.RuneCountInString(text) > maxSearchLength {
		return nil, fault.Input(path, "must have at most %d characters", maxSearchLength)
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var terms pq.StringArray
	// ids stays an array's text, since it only goes back. It is nil where the matches are too many to name.
	var ids *string
	err := r.scan(ctx, "SELECT terms::text[], CASE WHEN cardinality(ids) <= "+strconv.Itoa(textindex.FewMatches)+" THEN ids END "+
		"FROM search_terms($1::text) terms, "+textindex.FindFunction(t.Type)+"(terms) ids", []any{text}, &terms, &ids)
	if err != nil {
		return nil, err
	}
	return criteria{func(q *authz.SQL, everyRow bool) string {
		if len(terms) == 0 || ids != nil && *ids == idArray(nil) {
			return "false"
		}
		m := matcher{r, q, everyRow && ids == nil}
		var all []string
		for _, term := range terms[:min(len(terms), leadingTerms)] {
			all = append(all, m.matches(t.searchTree, "t", q.Arg(term, "tsquery")))
		}
		if len(terms) > leadingTerms {
			all = append(all, "NOT EXISTS (SELECT FROM unnest("+q.Arg(terms[leadingTerms:], "tsquery[]")+") term WHERE "+
				m.matches(t.searchTree, "t", "term")+" IS NOT TRUE)")
		}
		// Wrapped, so that the planner does not count on an index that row security denies it.
		condition := "coalesce(" + strings.Join(all, " AND ") + ", false)"
		if ids != nil {
			return "t.id = ANY(" + q.Arg(*ids, "uuid[]") + ") AND " + condition
		}
		return condition
	}}, nil
}
