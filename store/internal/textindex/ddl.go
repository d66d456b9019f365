package textindex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lib/pq"

	"hiregate/authz"
)

const (
	// comparedTerms is how many of a search's terms, the longest, make the first cut.
	comparedTerms = 4
	// commonTerm is the number of rows beyond which a term is left out of the cut, and so bounds its cost.
	commonTerm = 200_000
	// narrowCut is the number of rows that are cheaper to check one by one than to narrow by another term.
	narrowCut = 100
	// A table of sampledFrom rows or more is first judged by sampleRows of them, of which sampleHits are enough to go by.
	sampledFrom, sampleRows, sampleHits = 50_000, 800, 8

	ownersFunction = "LANGUAGE plpgsql STABLE STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET enable_seqscan = off"

	// findBody has the steps that apply to a type, and then one that applies to all.
	findBody = `
DECLARE
  term tsquery;
  own tsquery[] := '{}';
  others tsquery[] := '{}';
  hits uuid[] := '{}';
  cut uuid[];
  size real;
BEGIN
  terms := terms[:%d];%s%s
  RETURN (coalesce(cut, hits))[:%d];
END `

	// intersectStep intersects the terms' rows, since the terms of one match may lie in different tables.
	// Its arguments: the rows of a term, the most ids to return, commonTerm and narrowCut.
	intersectStep = `
  cut := NULL;
  FOREACH term IN ARRAY terms LOOP
    hits := ARRAY(%[1]s LIMIT CASE cardinality(terms) WHEN 1 THEN %[2]d ELSE %[3]d END);
    CONTINUE WHEN cardinality(hits) = %[3]d;
    cut := CASE WHEN cut IS NULL THEN hits ELSE ARRAY(SELECT unnest(cut) INTERSECT SELECT unnest(hits)) END;
    EXIT WHEN cardinality(cut) <= %[4]d;
  END LOOP;`

	// sortStep tells the terms that only the row's own columns can have from the others. Its argument is the rows that a term finds through relations.
	sortStep = `
  FOREACH term IN ARRAY terms LOOP
    IF cardinality(own) = 2 OR EXISTS (%s) THEN others := others || term; ELSE own := own || term; END IF;
  END LOOP;`

	// sampleStep spares the index where the matches are plainly too many to name, since it has to gather them all before
	// it gives the first. Its arguments: the table, the test for a row, sampledFrom, sampleRows, sampleHits and the most ids to return.
	sampleStep = `
  size := (SELECT reltuples FROM pg_class WHERE oid = 'public.%[1]s'::regclass);
  IF size >= %[3]d AND cardinality(terms) > 0 THEN
    hits := ARRAY(SELECT t.id FROM public.%[1]s t TABLESAMPLE SYSTEM (100 * %[4]d / size) REPEATABLE (0) WHERE %[2]s
      LIMIT greatest(%[5]d, 2 * %[6]d * %[4]d / size)::integer);
    IF cardinality(hits) = greatest(%[5]d, 2 * %[6]d * %[4]d / size)::integer THEN RETURN array_fill(hits[1], '{%[6]d}'); END IF;
  END IF;`

	// ownStep spares reading each term's rows, which is most of the work. Own terms are intersected in the index, and the
	// others are tested on what that leaves, until there are enough. Its arguments: the table, the tests for a row
	// by one own term and by two, and the most ids to return.
	ownStep = `
  IF cardinality(own) = 1 THEN RETURN ARRAY(SELECT t.id FROM public.%[1]s t WHERE %[2]s LIMIT %[4]d); END IF;
  IF cardinality(own) = 2 THEN RETURN ARRAY(SELECT t.id FROM public.%[1]s t WHERE %[3]s LIMIT %[4]d); END IF;`
)

// FindFunction names the function that DDL makes. If it gives more than FewMatches ids, they say only that.
func FindFunction(t *authz.Type) string { return authz.FunctionSchema + ".find_" + t.Table }

// DDL makes the function that reads the search indexes. It runs as the owner because @@ is not leakproof,
// and so cannot use an index under row security. It yields only ids, which both layers then check.
func DDL(t *authz.Type, fields []Field, role string) []string {
	intersect := func(fields []Field) string {
		return fmt.Sprintf(intersectStep, indexedRows(t, fields), FewMatches+1, commonTerm, narrowCut)
	}
	var shortcuts string
	if far := slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return f.Far == nil }); len(far) < len(fields) {
		shortcuts = fmt.Sprintf(sortStep, cmp.Or(indexedRows(t, far), "SELECT WHERE false")) +
			fmt.Sprintf(sampleStep, t.Table, hasTerms(fields, 0), sampledFrom, sampleRows, sampleHits, FewMatches+1) +
			fmt.Sprintf(ownStep, t.Table, hasTerms(fields, 1), hasTerms(fields, 2), FewMatches+1)
		if len(far) > 0 {
			// The relations' rows come from indexes alone, and may be enough.
			shortcuts += intersect(far) + fmt.Sprintf("\n  IF cardinality(cut) > %d THEN RETURN cut[:%d]; END IF;", FewMatches, FewMatches+1)
		}
	}
	body := fmt.Sprintf(findBody, comparedTerms, shortcuts, intersect(fields), FewMatches+1)
	return append(ownersFunctionDDL(FindFunction(t), "terms tsquery[]", body, role), firstReleaseSearchDDL(t, role))
}

func ownersFunctionDDL(name, argument, body, role string) []string {
	return []string{
		"CREATE FUNCTION " + name + "(" + argument + ") RETURNS uuid[]\n  " + ownersFunction + "\n  AS $$" + body + "$$",
		"REVOKE ALL ON FUNCTION " + name + " FROM PUBLIC",
		"GRANT EXECUTE ON FUNCTION " + name + " TO " + role,
	}
}

// indexedRows selects the ids of the rows that match the variable called term, some more than once. Each step uses an index.
func indexedRows(t *authz.Type, fields []Field) string {
	var own, ways []string
	for _, f := range fields {
		if f.Far == nil {
			own = append(own, f.Words("t")+" @@ term")
			continue
		}
		near := "SELECT t.id FROM public." + t.Table + " t WHERE " + f.Join("t", "far")
		if f.Kind == authz.Links {
			near = "SELECT " + f.Link.OwnerColumn + " AS id FROM public." + f.Link.Name + " WHERE " + f.Link.TargetColumn + " = far.id"
		}
		ways = append(ways, "SELECT near.id FROM ("+indexedRows(f.Target, f.Far)+") far, LATERAL ("+near+" OFFSET 0) near")
	}
	if own != nil {
		ways = append(ways, "SELECT t.id FROM public."+t.Table+" t WHERE "+strings.Join(own, " OR "))
	}
	return strings.Join(ways, " UNION ALL ")
}

// hasTerms tests the row called t for the terms of own and of others. The index may serve the first few of own, which must exist.
func hasTerms(fields []Field, indexed int) string {
	own := slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return f.Far != nil })
	ifAny := func(fields []Field, term string) string {
		return "coalesce(" + term + " IS NULL OR " + matches(fields, "t", term) + ", false)"
	}
	tests := []string{ifAny(own, "own[1]"), ifAny(own, "own[2]")}
	for i := range indexed {
		tests[i] = matches(own, "t", fmt.Sprintf("own[%d]", i+1))
	}
	for i := range comparedTerms - indexed {
		tests = append(tests, ifAny(fields, fmt.Sprintf("others[%d]", i+1)))
	}
	return strings.Join(tests, " AND ")
}

// matches tests one row for a term, whoever may see it.
func matches(fields []Field, alias, term string) string {
	ways, far := make([]string, len(fields)), alias+"_far"
	for i, f := range fields {
		if ways[i] = f.Words(alias) + " @@ " + term; f.Far == nil {
			continue
		}
		from := " FROM public." + f.Target.Table + " " + far + " WHERE " + matches(f.Far, far, term)
		if f.Kind == authz.ToOne {
			ways[i] = "EXISTS (SELECT" + from + " AND " + f.Join(alias, far) + " OFFSET 0)"
		} else {
			ways[i] = "EXISTS (SELECT FROM public." + f.Link.Name + " link WHERE link." + f.Link.OwnerColumn + " = " + alias +
				".id AND link." + f.Link.TargetColumn + " = ANY(ARRAY(SELECT " + far + ".id" + from + ")) OFFSET 0)"
		}
	}
	return "(" + strings.Join(ways, " OR ") + ")"
}

// firstReleaseSearchDDL keeps the function that servers of the first release call, on the tables that still have their column.
func firstReleaseSearchDDL(t *authz.Type, role string) string {
	body := " BEGIN RETURN ARRAY(SELECT id FROM public." + t.Table + " WHERE search @@ query LIMIT 501); END "
	return fmt.Sprintf("DO $do$ BEGIN\n"+
		"IF EXISTS (SELECT FROM pg_attribute WHERE attrelid = %s::regclass AND attname = 'search' AND atttypid = 'tsvector'::regtype) THEN\n"+
		"%s;\nEND IF;\nEND $do$",
		pq.QuoteLiteral(t.Table), strings.Join(ownersFunctionDDL(authz.FunctionSchema+".search_"+t.Table, "query tsquery", body, role), ";\n"))
}
