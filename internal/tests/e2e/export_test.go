package e2e

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/persisted"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

// tryExport takes the parameters as names and values in turn.
func tryExport(c *apitest.Client, file string, parameters ...string) *apitest.Response {
	query := url.Values{}
	for pair := range slices.Chunk(parameters, 2) {
		query.Add(pair[0], pair[1])
	}
	var headers []string
	if c.EmployerID != "" {
		headers = []string{"X-Employer-Id", c.EmployerID}
	}
	return c.Send(http.MethodGet, "/exports/"+file+"?"+query.Encode(), nil, headers...)
}

// exported returns the file's rows, the header first.
func exported(t *testing.T, c *apitest.Client, file string, parameters ...string) [][]string {
	t.Helper()
	r := tryExport(c, file, parameters...)
	if r.Status != http.StatusOK {
		t.Fatalf("%s: %d %s", file, r.Status, r.Body)
	}
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(r.Body, "\ufeff"))).ReadAll()
	if strings.HasSuffix(file, ".xlsx") {
		var book *excelize.File
		if book, err = excelize.OpenReader(strings.NewReader(r.Body)); err == nil {
			rows, err = book.GetRows(book.GetSheetName(0))
		}
	}
	if err != nil || r.Header.Get("X-Row-Count") != fmt.Sprint(len(rows)-1) {
		t.Fatalf("%s: %d rows of %s, %v", file, len(rows)-1, r.Header.Get("X-Row-Count"), err)
	}
	return rows
}

// cellPaths returns a path for each stored field of a type, and the selection that asks a query for the same.
func cellPaths(of *authz.Type) (paths []string, selection string) {
	for _, f := range of.Fields {
		switch {
		case f.Def == nil:
		case f.Kind == authz.Value:
			paths, selection = append(paths, f.Name), selection+" "+f.Name
		case f.Kind == authz.File:
			paths, selection = append(paths, f.Name+".name"), selection+" "+f.Name+" { name }"
		case f.Kind == authz.ToOne, f.Kind == authz.Links:
			paths, selection = append(paths, f.Name+".id"), selection+" "+f.Name+" { id }"
		}
	}
	return paths, selection
}

func asCell(value apitest.JSON, path string) string {
	name, below, _ := strings.Cut(path, ".")
	switch value = value.Get(name); {
	case strings.HasPrefix(value.String(), "[") && (len(value.List()) > 0 || value.String() == "[]"):
		return strings.Join(value.Each(below), store.ItemSeparator)
	case value.IsNull():
		return ""
	case below != "":
		return asCell(value, below)
	}
	return value.String()
}

func TestAnExportOfAnyListHasWhatItsQueryGives(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		cells := 0
		for _, c := range []*apitest.Client{s.As(quillRecruiter), s.As(harborAdmin).At(harborline), s.As(hiddenSeeker)} {
			for _, of := range apitest.Policy().Types {
				list := apitest.ListField(of.Name)
				paths, selection := cellPaths(of)
				reply := c.Try("{ list: " + list + "(first: 100) { totalCount nodes {" + selection + " } } }")
				if reply.Code() != "" {
					if got := tryExport(c, list+".csv").Code(); got != reply.Code() {
						t.Errorf("%s: the query gets %s, and the export %q", list, reply.Body, got)
					}
					continue
				}
				rows := exported(t, c, list+".csv", "columns", strings.ReplaceAll(strings.Join(paths, ","), ".name", ""))[1:]
				if want := reply.Data.Get("list.totalCount").Int(); len(rows) != want {
					t.Fatalf("%s: %d rows, want %d", list, len(rows), want)
				}
				for i, node := range reply.Data.Get("list.nodes").List() {
					for j, path := range paths {
						if got, want := strings.TrimPrefix(rows[i][j], "'"), asCell(node, path); got != want {
							t.Fatalf("%s, row %d, %s: got %q, want %q", list, i, path, got, want)
						}
						cells++
					}
				}
			}
		}
		if cells < 5000 {
			t.Errorf("only %d cells were compared", cells)
		}
	}, withoutReadLog)
}

func TestEveryListHasColumnsOfItsOwn(t *testing.T) {
	t.Parallel()
	c := apitest.Demo(t).As(platformAdmin)
	for _, of := range apitest.Policy().Types {
		list := apitest.ListField(of.Name)
		if c.Try("{ "+list+" { totalCount } }").Code() == "" && len(exported(t, c, list+".xlsx")[0]) < 3 {
			t.Errorf("%s has too few columns", list)
		}
	}
}

func TestAnExportKeepsTheFilterTheOrderAndTheMasks(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	c := s.As(quillRecruiter)
	nodes := c.Do(`{ applications(filter: {stage: [APPLIED, SCREENING]}, orderBy: {field: RATING, direction: DESC}, first: 100) {
		nodes { stage candidate { fullName email } job { title } } } }`).Get("applications.nodes").List()
	want, addresses := [][]string{{"Name", "Email", "Job", "Stage"}}, 0
	for _, n := range nodes {
		want = append(want, []string{asCell(n, "candidate.fullName"), asCell(n, "candidate.email"), asCell(n, "job.title"), asCell(n, "stage")})
		if asCell(n, "candidate.email") != "" {
			addresses++
		}
	}
	if addresses == 0 || addresses == len(nodes) {
		t.Fatalf("%d of %d addresses show, which proves nothing", addresses, len(nodes))
	}
	for _, file := range []string{"applications.csv", "applicants.xlsx"} {
		var got [][]string
		for _, row := range exported(t, c, file, "filter", `{"stage":["APPLIED","SCREENING"]}`, "orderBy", `{"field":"RATING","direction":"DESC"}`) {
			got = append(got, []string{row[0], row[1], row[3], row[4]})
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", file, diff)
		}
	}
}

func TestACellThatStartsLikeAFormulaStaysText(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	c := s.As(quillRecruiter)
	for _, title := range []string{`=HYPERLINK("http://x.example","a")`, "+1", "-1", "@SUM(A1)", " =1", "\t1", "＝1", "'=1"} {
		id := s.Value("SELECT id FROM jobs WHERE employer_id = $1 AND status = 'PUBLISHED' LIMIT 1", quillstone)
		s.Exec("UPDATE jobs SET title = $2, created_at = '2026-07-01T22:30:00Z' WHERE id = $1", id, title)
		parameters := []string{"filter", `{"ids":["` + id + `"]}`, "columns", "title,createdAt", "timeZone", "Europe/Berlin"}
		if got := exported(t, c, "jobs.csv", parameters...)[1]; !slices.Equal(got, []string{"'" + title, "2026-07-02T00:30:00+02:00"}) {
			t.Errorf("CSV has %q for %q", got, title)
		}
		book, err := excelize.OpenReader(strings.NewReader(tryExport(c, "jobs.xlsx", parameters...).Body))
		if err != nil {
			t.Fatal(err)
		}
		formula, _ := book.GetCellFormula("Jobs", "A2")
		kind, _ := book.GetCellType("Jobs", "A2")
		text, _ := book.GetCellValue("Jobs", "A2")
		if at, _ := book.GetCellValue("Jobs", "B2"); formula != "" || kind != excelize.CellTypeInlineString || !strings.HasSuffix(text, title) || at != "2026-07-02 00:30:00" {
			t.Errorf("XLSX has %q (type %v, formula %q) at %s for %q", text, kind, formula, at, title)
		}
	}
}

func TestAnExportRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, func(c *app.Config) { c.Exports.MaxRows = 27 })
	c := s.As(quillAdmin)
	for _, r := range []struct {
		got  *apitest.Response
		code fault.Code
		says string
	}{
		{tryExport(s.Guest(), "jobs.csv"), fault.Unauthenticated, "sign in"},
		{tryExport(c, "passwords.csv"), fault.NotFound, "applications"},
		{tryExport(c, "jobs.pdf"), fault.NotFound, "LIST.xlsx"},
		{tryExport(c, "candidates.csv"), fault.RequestTooLarge, "max-export-rows"},
		{tryExport(c, "jobs.csv", "status", "DRAFT"), fault.BadUserInput, "no parameter"},
		{tryExport(c, "jobs.csv", "filter", "{status: DRAFT}"), fault.BadUserInput, "JSON"},
		{tryExport(c, "jobs.csv", "filter", `{"status":"x' OR true --"}`), fault.BadUserInput, "filter.status must be one of"},
		{tryExport(c, "jobs.csv", "filter", `{"reviewNote":"x"}`), fault.BadUserInput, "is not a filter"},
		{tryExport(c, "jobs.csv", "orderBy", `{"field":"REVIEW_NOTE"}`), fault.BadUserInput, "orderBy"},
		{tryExport(c, "jobs.csv", "timeZone", "Mars"), fault.BadUserInput, "timeZone"},
		{tryExport(c, "jobs.csv", "columns", "title,"), fault.BadUserInput, "no field of Job"},
		{tryExport(c, "jobs.csv", "columns", "applications.id"), fault.BadUserInput, "cannot hold"},
		{tryExport(c, "interviews.csv", "columns", "employer.name"), fault.BadUserInput, "no field of Interview"},
	} {
		if r.got.Code() != r.code || r.got.Status < 400 || !strings.Contains(r.got.Body, r.says) {
			t.Errorf("want %s with %q, got %d %.200s", r.code, r.says, r.got.Status, r.got.Body)
		}
	}
	if rows := exported(t, c, "applications.csv"); len(rows) != 28 {
		t.Errorf("a list at the limit has %d lines", len(rows))
	}

	listed := apitest.Start(t, s.Database, func(c *app.Config) {
		c.HTTP.Safelist, c.Bundles = persisted.Enforce, [][]byte{[]byte(`{"a": "{ viewer { id } }"}`)}
	}).As(quillAdmin)
	exported(t, listed, "jobs.csv")
	if chosen, other := tryExport(listed, "jobs.csv", "columns", "id"), tryExport(listed, "users.csv"); chosen.Code() != fault.Forbidden || other.Code() != fault.NotFound {
		t.Errorf("under a safelist: %.100s and %.100s", chosen.Body, other.Body)
	}
}

// longList serves 1,000 skills of 400 bytes, and calls during before each batch of an export is read.
func longList(t *testing.T, during func(s *apitest.Server, batch int) error) (s *apitest.Server) {
	var batches atomic.Int32
	s = apitest.Demo(t, func(c *app.Config) {
		c.HTTP.PoolWait, c.Exports.MaxExports = 50*time.Millisecond, 2
		c.Middleware = append(c.Middleware, func(ctx context.Context, call store.Call, next func(context.Context) error) error {
			if call.Operation == "get" && call.Type == "Skill" {
				if err := during(s, int(batches.Add(1))); err != nil {
					return err
				}
			}
			return next(ctx)
		})
	})
	s.Exec(`INSERT INTO skills (id, name, aliases, description, created_at, updated_at)
		SELECT gen_random_uuid(), 'Knot ' || n, '{}', repeat('old ', 100), now(), now() FROM generate_series(1, 1000) n`)
	return s
}

func TestAnExportIsOfOneSnapshotAndWaitsForItsColleagues(t *testing.T) {
	t.Parallel()
	s := longList(t, func(s *apitest.Server, batch int) error {
		if batch == 2 {
			s.Exec("UPDATE skills SET description = 'new' WHERE name LIKE 'Knot%'")
			s.Exec("DELETE FROM skills WHERE name LIKE 'Knot 9%'")
			if r := tryExport(s.As(quillRecruiter), "jobs.csv"); r.Code() != fault.RateLimited || r.Errors[0].Extensions.Limit != "max-exports" {
				t.Errorf("a colleague got %.100s", r.Body)
			}
			if r := tryExport(s.As(harborAdmin), "jobs.csv"); r.Status != http.StatusOK {
				t.Errorf("another employer got %.100s", r.Body)
			}
		}
		return nil
	})
	c := s.As(quillAdmin)
	body := tryExport(c, "skills.csv").Body
	if old := strings.Count(body, strings.Repeat("old ", 100)); old != 1000 {
		t.Errorf("%d rows are as they were, want 1000", old)
	}
	s.Statements()
	if exported(t, c, "skills.csv"); len(s.Statements()) > 8 {
		t.Error("an export must take one statement for its ids, and one for each 250 rows")
	}
}

func TestAnExportThatFailsMidwayIsNoWholeFile(t *testing.T) {
	t.Parallel()
	s := longList(t, func(_ *apitest.Server, batch int) error {
		if batch%3 == 0 {
			return fault.New(fault.Unavailable, "the database is unavailable")
		}
		return nil
	})
	c := s.As(quillAdmin)
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/exports/skills.csv", nil)
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if !errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasSuffix(string(body), "IS NOT WHOLE") || len(body) < 60_000 {
		t.Errorf("the transfer of %d bytes ended with %v", len(body), err)
	}
	if _, err := csv.NewReader(strings.NewReader(string(body))).ReadAll(); err == nil {
		t.Error("what arrived parses as a whole file")
	}
	if r := tryExport(c, "skills.xlsx"); r.Code() != fault.Unavailable || r.Header.Get("Content-Disposition") != "" {
		t.Errorf("XLSX: %d %.100s", r.Status, r.Body)
	}
}
