package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lib/pq"

	"hiregate/authz"
	"hiregate/internal/fault"
)

const (
	maxSearchLength = 200
	// fewMatches is where a search changes its way. Up to it the index names the matches. Beyond it they are
	// so common that reading the list in order fills a page sooner than fetching them all and sorting.
	fewMatches = 500

	// prefixQuery asks for every word of $1, each as a prefix. It has no NOT, on purpose: hiding a field can
	// then only lose matches, so the index over all the text is a safe first cut.
	prefixQuery = `(SELECT string_agg('''' || replace(replace(word, '\', '\\'), '''', '''''') || ''':*', ' & ')::tsquery AS query
		FROM unnest(tsvector_to_array(to_tsvector('simple', $1::text))) word)`
)

func searchFunction(t *authz.Type) string { return authz.FunctionSchema + ".search_" + t.Table }

// searchDDL makes the function that reads the search index. It runs as the owner because @@ is not leakproof,
// and so cannot use an index under row security. It yields only ids, which both layers then check.
func searchDDL(t *authz.Type, role string) []string {
	name := searchFunction(t)
	return []string{
		fmt.Sprintf("CREATE FUNCTION %s(query tsquery) RETURNS uuid[]\n"+
			"  LANGUAGE plpgsql STABLE STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET enable_seqscan = off\n"+
			"  AS $$ BEGIN RETURN ARRAY(SELECT id FROM public.%s WHERE search @@ query LIMIT %d); END $$", name, t.Table, fewMatches+1),
		"REVOKE ALL ON FUNCTION " + name + " FROM PUBLIC",
		"GRANT EXECUTE ON FUNCTION " + name + " TO " + role,
	}
}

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
	var query sql.NullString
	var ids pq.StringArray
	err := r.scan(ctx, "SELECT query::text, "+searchFunction(t.Type)+"(query) FROM "+prefixQuery+" words", []any{text}, &query, &ids)
	if err != nil {
		return nil, err
	}
	return criteria{func(q *authz.SQL) string {
		var condition string
		if len(ids) <= fewMatches {
			condition = "t.id = ANY(" + q.Arg(idArray(ids), "uuid[]") + ")"
		} else {
			// Wrapped, so that the planner does not count on an index that row security denies it.
			condition = "coalesce(t.search @@ " + q.Arg(query, "tsquery") + ", false)"
		}
		if !slices.ContainsFunc(t.Searched, func(f *authz.Field) bool { return r.view.Unmasked(f) != authz.Always }) {
			return condition
		}
		visible := make([]string, len(t.Searched))
		for i, f := range t.Searched {
			visible[i] = masked(r.view, q, "t", f)
		}
		return condition + " AND coalesce(to_tsvector('simple', concat_ws(' ', " + strings.Join(visible, ", ") + ")) @@ " +
			q.Arg(query, "tsquery") + ", false)"
	}}, nil
}
