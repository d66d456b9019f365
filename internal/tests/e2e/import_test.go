package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"hiregate/fault"
	"hiregate/internal/engine/imports"
	"hiregate/internal/engine/sheet"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/recruiting/sheets"
	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/mailtest"
	"hiregate/seed"
	"hiregate/store"
)

const (
	startImport = `mutation($id: ID!, $dryRun: Boolean! = false, $input: ImportInput) { startImport(id: $id, dryRun: $dryRun, input: $input) { status } }`
	readImport  = `query($id: ID!) { import(id: $id) { status failure created unchanged refused notes columns { header examples }
		fields { name column } problems(first: 100) { line field value cause setting } } }`
)

// importing starts a server that works on imports, and on nothing else.
func importing(t *testing.T, s *apitest.Server) *apitest.Server {
	ctx, stop := context.WithCancel(t.Context())
	var worker sync.WaitGroup
	worker.Go(func() { s.Run(ctx) })
	t.Cleanup(func() { stop(); worker.Wait() })
	return s
}

func promptly(c *app.Config) { c.Work.PollInterval, c.Product.Tasks = 20*time.Millisecond, nil }

func tryImport(c *apitest.Client, kind, employerID, file string) *apitest.Response {
	return c.Send(http.MethodPost, "/imports/"+kind+"?name=people.csv&employerId="+employerID, strings.NewReader(file))
}

func uploadImport(t *testing.T, c *apitest.Client, kind, employerID, file string) string {
	t.Helper()
	r := tryImport(c, kind, employerID, file)
	if r.Status != http.StatusCreated {
		t.Fatalf("upload: %d %s", r.Status, r.Body)
	}
	return r.JSON.Get("id").String()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never came about: " + what)
		}
	}
}

func awaitImport(t *testing.T, c *apitest.Client, id string) (m apitest.JSON) {
	t.Helper()
	eventually(t, "the import's end", func() bool {
		m = c.Do(readImport, apitest.Vars{"id": id}).Get("import")
		return !strings.HasSuffix(m.Get("status").String(), "ING")
	})
	return m
}

// runImport gives the status, the three counts and each problem.
func runImport(t *testing.T, c *apitest.Client, id string, dryRun bool, input apitest.Vars) []string {
	t.Helper()
	c.Do(startImport, apitest.Vars{"id": id, "dryRun": dryRun, "input": input})
	return outcomeOf(awaitImport(t, c, id))
}

func outcomeOf(m apitest.JSON) []string {
	outcome := []string{fmt.Sprint(m.Get("status"), " ", m.Get("created"), " ", m.Get("unchanged"), " ", m.Get("refused"))}
	for _, p := range m.Get("problems").List() {
		outcome = append(outcome, fmt.Sprint(p.Get("line"), " ", p.Get("field"), " ", p.Get("cause")))
	}
	return outcome
}

func imported(t *testing.T, c *apitest.Client, kind, employerID, file string) []string {
	t.Helper()
	return runImport(t, c, uploadImport(t, c, kind, employerID, file), false, nil)
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// importable changes with any write to what an import could touch.
const importable = `SELECT md5(string_agg(r, '' ORDER BY r)) FROM (SELECT t::text r FROM applications t UNION ALL SELECT t::text FROM candidates t
	UNION ALL SELECT t::text FROM jobs t UNION ALL SELECT t::text FROM stage_changes t UNION ALL SELECT t::text FROM audit_events t WHERE action = 'CREATE') rows`

func people(rows int, job string) string {
	file := []byte("Name,Email,Job,Stage,Applied\n")
	for i := range rows {
		// Every third has no address, by which a second entry could be recognized.
		file = fmt.Appendf(file, "Person %d,%s,%s,Interview,2024-01-31\n", i, strings.Repeat(fmt.Sprintf("p%d@sheet.example", i), min(i%3, 1)), job)
	}
	return string(file)
}

func TestApplicantsComeInWithTheirStagesAndDatesAndOnlyOnce(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		c := importing(t, s).As(quillRecruiter)
		wantLines(t, imported(t, c, "jobs", quillstone, "Title\nCooper\nFletcher\n"), "DONE 2 0 0")
		foreign := s.Value("SELECT id FROM jobs WHERE employer_id = $1 AND status = 'PUBLISHED'", harborline)
		file := `Last name;First name;E-Mail;Mobile;Position;Stage;Status;Date applied;Rating
Stave;Zoë;Zoe@Sheet.example;+49 30 1234;cooper;Phone screen;Active;31.01.2024;4
Stave;Zoë;zoe@sheet.example;;Fletcher;Hired;;01.02.2024 09:30;
Hoop;Al;;;Cooper;Interview;Rejected;05.03.2024;
Hoop;Al;;;Cooper;Interview;Rejected;05.03.2024;
Twin;Seeker;` + seeker + `;;Cooper;Withdrawn;;06.03.2024;
Stave;Zoë;zoe@sheet.example;;Cooper;Offer;;31.01.2024;
Mail;Bad;nobody;;Cooper;;;;
Rating;Bad;a@sheet.example;;Cooper;;;;9
Job;Bad;b@sheet.example;;` + foreign + `;;;;
Stage;Bad;c@sheet.example;;Cooper;Lunch;;;
Date;Bad;d@sheet.example;;Cooper;;;31.01.2999;
;;e@sheet.example;;Cooper;;;;
` + strings.Repeat("x", 200) + `;Long;f@sheet.example;;Cooper;;;;
Last;Good;g@sheet.example;;Cooper;;;13.03.2024;
`
		problems := []string{
			"7 null repeats line 2 with other values; remove one of the two",
			"8 Email must be an e-mail address such as name@example.com",
			"9 Rating must be at most 5",
			"10 Job is none of your jobs; add or import the job first",
			"11 Stage must be one of: applied, screening, interview, offer, hired, rejected, withdrawn",
			"12 Applied must not be in the future",
			"13 Name is empty",
			"14 Name must have at most 200 characters",
		}
		quiet := "SELECT (SELECT count(*) FROM notifications) || ' ' || (SELECT count(*) FROM hiregate_queue.river_job WHERE queue = 'mail')"
		before, told, id := s.Value(importable), s.Value(quiet), uploadImport(t, c, "applicants", quillstone, file)
		wantLines(t, runImport(t, c, id, true, apitest.Vars{"timeZone": "Europe/Berlin"}), append([]string{"CHECKED 5 1 8"}, problems...)...)
		if value := awaitImport(t, c, id).Get("problems.1.value").String(); s.Value(importable) != before || value != "nobody" {
			t.Errorf("a dry run wrote something, or shows the cell as %q", value)
		}
		wantLines(t, runImport(t, c, id, false, nil), append([]string{"DONE 5 1 8"}, problems...)...)

		wantLines(t, s.Column(`SELECT concat_ws(' ', c.full_name, c.email, c.phone, j.title, a.stage, to_char(a.applied_at AT TIME ZONE 'UTC', 'MM-DD HH24:MI'), a.rating, a.rejected_from,
				(SELECT string_agg(h."to", ',') FROM stage_changes h WHERE h.application_id = a.id AND h.created_at = a.applied_at))
			FROM applications a JOIN candidates c ON c.id = a.candidate_id JOIN jobs j ON j.id = a.job_id JOIN users u ON u.id = a.created_by_id
			JOIN audit_events e ON e.subject_id = a.id AND e.actor_id = u.id AND e.trace_id = $1
			WHERE u.email = $2 AND a.source = 'IMPORT' AND c.user_id IS NULL AND c.employer_id = a.employer_id ORDER BY a.applied_at`, id, quillRecruiter),
			"Zoë Stave zoe@sheet.example +49 30 1234 Cooper SCREENING 01-30 23:00 4 SCREENING",
			"Zoë Stave zoe@sheet.example +49 30 1234 Fletcher HIRED 02-01 08:30 HIRED",
			"Al Hoop Cooper REJECTED 03-04 23:00 INTERVIEW REJECTED",
			"Seeker Twin "+seeker+" Cooper WITHDRAWN 03-05 23:00 WITHDRAWN",
			"Good Last g@sheet.example Cooper APPLIED 03-12 23:00 APPLIED")
		if s.Value(quiet) != told {
			t.Error("someone was notified or mailed")
		}
		if kept := s.Column(`SELECT m::text FROM imports m WHERE cells IS NOT NULL OR m::text ~ 'Stave|@' UNION ALL
			SELECT p::text FROM import_problems p WHERE p::text ~ 'nobody|Lunch'`); len(kept) > 0 {
			t.Errorf("the ended import still holds %v", kept)
		}
		c.Refused(fault.Conflict, startImport, apitest.Vars{"id": id})

		before = s.Value(importable)
		wantLines(t, imported(t, c, "applicants", quillstone, file), append([]string{"DONE 0 6 8"}, problems...)...)
		if s.Value(importable) != before {
			t.Error("the second import changed something")
		}
	}, mailingTo(mailtest.Start(t, mailtest.Plain)))
}

func TestTheMatchCanBeCorrectedAndNoDateIsGuessed(t *testing.T) {
	t.Parallel()
	s := importing(t, apitest.Demo(t, promptly))
	c, job := s.As(quillAdmin), s.Value("SELECT id FROM jobs WHERE employer_id = $1 AND status = 'PUBLISHED'", quillstone)
	id := uploadImport(t, c, "applicants", quillstone, "Wie,Email,Date\nAda,ada@sheet.example,03/04/2024\nBea,bea@sheet.example,05/05/2024\n")
	if got := awaitImport(t, c, id).Get("columns.0").String(); got != `{"examples":["Ada","Bea"],"header":"Wie"}` {
		t.Errorf("the first column is %s", got)
	}
	for says, fields := range map[string][]apitest.Vars{
		"no column is matched to Name": nil, "is no field": {{"name": "Shoe size", "column": 0}}, "from 0 to 2": {{"name": "Name", "column": 3}},
	} {
		if r := c.Refused(fault.BadUserInput, startImport, apitest.Vars{"id": id, "input": apitest.Vars{"fields": fields}}); !strings.Contains(r.Body, says) {
			t.Errorf("want %q, got %s", says, r.Body)
		}
	}
	wantLines(t, runImport(t, c, id, true, apitest.Vars{"fields": []apitest.Vars{{"name": "name", "column": 0}, {"name": "Job", "value": job}}}),
		"CHECKED 1 0 1", "2 Applied could be 3 April or 4 March; choose the date order")
	wantLines(t, runImport(t, c, id, false, apitest.Vars{"dateOrder": "MONTH_FIRST"}), "DONE 2 0 0")
	wantLines(t, s.Column("SELECT (applied_at AT TIME ZONE 'UTC')::date FROM applications WHERE applied_at < '2025-01-01' AND source = 'IMPORT' ORDER BY 1"), "2024-03-04", "2024-05-05")

	wantLines(t, imported(t, c, "applicants", quillstone, strings.ReplaceAll("Name,Job,Date\nCy,J,03/04/2024\nDi,J,13/04/2024\nEd,J,04/13/2024\n", ",J,", ","+job+",")),
		"DONE 2 0 1", "2 Applied could be 3 April or 4 March; choose the date order")
}

func TestJobsComeInAsDrafts(t *testing.T) {
	t.Parallel()
	s := importing(t, apitest.Demo(t, promptly))
	c, skill := s.As(quillRecruiter), s.Value("SELECT name FROM skills ORDER BY name")
	file := `Job title;Team;Location;Status;Type;Salary from;Salary to;Currency;Pay period;Skills;Opened;Closing date;Confidential
Cooper;Casks;Bonn;Published;Part-time;45.000 EUR;52.000,50;eur.;per year;` + strings.ToUpper(skill) + `;2024-01-31;2030-06-30;
Cooper;Casks;Köln;;;;;;;;;;yes
Cooper;casks;bonn;;;;;;;;;;
Fletcher;;;;;9;8;EUR;hourly;;;;
Glazier;;;;;9;;;;;;;
Hatter;;;;;;;;;Phrenology;;;
`
	problems := []string{
		"4 null repeats line 2 with other values; remove one of the two", "5 Salary min must not exceed Salary max", "6 Currency is needed with an amount",
		"7 Skills has an item, number 1, that is not in the platform's catalogue; remove it, or leave the column out",
	}
	wantLines(t, imported(t, c, "jobs", quillstone, file), append([]string{"DONE 2 0 4"}, problems...)...)
	wantLines(t, imported(t, c, "jobs", quillstone, file), append([]string{"DONE 0 2 4"}, problems...)...)
	jobs := c.Do(`{ jobs(filter: {search: "Cooper"}, orderBy: {field: CREATED_AT}) {
		nodes { city status employmentType salaryMin salaryMax currency salaryPeriod requiredSkills { name } createdAt expiresAt isConfidential } } }`).Get("jobs.nodes")
	want := `{"city":"Bonn","createdAt":"2024-01-31T00:00:00Z","currency":"EUR","employmentType":"PART_TIME","expiresAt":"2030-06-30T23:59:59Z","isConfidential":false,` +
		`"requiredSkills":[{"name":"` + skill + `"}],"salaryMax":"52000.5","salaryMin":"45000","salaryPeriod":"YEARLY","status":"DRAFT"}`
	if jobs.Get("0").String() != want || !jobs.Get("1.isConfidential").Bool() {
		t.Errorf("got %s", jobs)
	}
}

func TestAnExportImportsAgain(t *testing.T) {
	t.Parallel()
	s := importing(t, apitest.Demo(t, promptly))
	admin, own := s.As(quillAdmin), `{"employerId":"`+quillstone+`"}`
	s.Exec("UPDATE jobs SET title = '=' || title WHERE employer_id = $1", quillstone)
	s.Exec("UPDATE candidates SET full_name = '@' || full_name, phone = '+44 20 7946 0000'")
	for _, format := range []string{".csv", ".xlsx"} {
		jobs, applicants := tryExport(admin, "jobs"+format, "filter", own).Body, tryExport(admin, "applicants"+format).Body
		before := s.Value(importable)
		wantLines(t, imported(t, admin, "jobs", quillstone, jobs), "DONE 0 5 0")
		wantLines(t, imported(t, admin, "applicants", quillstone, applicants), "DONE 0 27 0")
		// A recruiter's export lacks the addresses that are masked from them.
		recruiter := s.As(quillRecruiter)
		wantLines(t, imported(t, recruiter, "applicants", quillstone, tryExport(recruiter, "applicants"+format).Body), "DONE 0 27 0")
		if s.Value(importable) != before {
			t.Errorf("%s: importing an employer's own export changed something", format)
		}

		other := s.As(harborAdmin)
		id := other.Do(`mutation { createEmployer(input: {name: "Newcomer"}) { id } }`).Get("createEmployer.id").String()
		wantLines(t, imported(t, other, "jobs", id, jobs), "DONE 5 0 0")
		wantLines(t, imported(t, other, "applicants", id, applicants), "DONE 27 0 0")
		for list, columns := range map[string]string{
			"applications": "candidate.fullName,candidate.email,candidate.phone,job.title,stage,appliedAt,lastActivityAt,source,rating,rejectionReason",
			"jobs":         "title,department,city,description,requirements,salaryMin,salaryMax,currency,salaryPeriod,requiredSkills.name,createdAt,expiresAt",
		} {
			lines := func(c *apitest.Client, employerID string) (all []string) {
				for _, row := range exported(t, c, list+".xlsx", "filter", `{"employerId":"`+employerID+`"}`, "columns", columns) {
					all = append(all, strings.Join(row, "|"))
				}
				return all
			}
			apitest.SameSet(t, list+format, lines(admin, quillstone), lines(other, id))
		}
	}

	old := tryExport(admin, "applicants.csv").Body
	s.As(s.Value(`SELECT u.email FROM users u JOIN candidates c ON c.user_id = u.id JOIN applications a ON a.candidate_id = c.id WHERE a.employer_id = $1`, quillstone)).
		Do(`mutation($p: String!) { deleteAccount(password: $p) }`, apitest.Vars{"p": seed.Password})
	wantLines(t, imported(t, admin, "applicants", quillstone, old), "DONE 0 27 0")
}

func TestAnImportIsItsOwnersAndKnowsOnlyTheirJobs(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		admin, recruiter := importing(t, s).As(quillAdmin), s.As(quillRecruiter)
		wantLines(t, imported(t, admin, "jobs", quillstone, "Title,Confidential\nCFO,yes\nCooper,yes\n"), "DONE 2 0 0")
		wantLines(t, imported(t, admin, "applicants", quillstone, "Name,Email,Job\nSecret Name,a@sheet.example,CFO\n"), "DONE 1 0 0")
		hidden := s.Value("SELECT id FROM jobs WHERE title = 'CFO'")
		wantLines(t, imported(t, recruiter, "jobs", quillstone, "Title,ID\nCooper,"+hidden+"\n"), "DONE 1 0 0")
		const none = " Job is none of your jobs; add or import the job first"
		wantLines(t, imported(t, recruiter, "applicants", quillstone, "Name,Email,Job\nA,,CFO\nB,,"+hidden+"\nC,,CEO\nOpen Name,a@sheet.example,Cooper\n"),
			"DONE 1 0 3", "2"+none, "3"+none, "4"+none)
		if file := tryExport(recruiter, "applicants.csv").Body; !strings.Contains(file, "Open Name") || strings.Contains(file, "Secret") || strings.Contains(file, "CFO") {
			t.Errorf("the recruiter exports %s", file)
		}
		wantLines(t, imported(t, admin, "applicants", quillstone, "Name,Job\nD,Cooper\n"), "DONE 0 0 1", "2 Job is the title of 2 jobs; give the job's id, here or under Job ID")

		vars := apitest.Vars{"id": uploadImport(t, recruiter, "jobs", quillstone, "Title\nHatter\n")}
		for _, other := range []*apitest.Client{admin, s.As(platformAdmin), recruiter.At(harborline)} {
			if !other.Do(readImport, vars).Get("import").IsNull() {
				t.Error("someone else reads the import")
			}
			other.Refused(fault.NotFound, startImport, vars)
			other.Refused(fault.NotFound, `mutation($id: ID!) { cancelImport(id: $id) { id } }`, vars)
		}
		listed := `{ imports(employerId: "` + quillstone + `") { kind } }`
		wantLines(t, recruiter.Do(listed).Get("imports").Each("kind"), "jobs", "applicants", "jobs")
		s.Exec("UPDATE employer_members SET access_level = 'VIEWER' WHERE user_id = (SELECT id FROM users WHERE email = $1)", quillRecruiter)
		if len(recruiter.Do(listed).Get("imports").List()) > 0 {
			t.Error("someone who may no longer import reads their imports")
		}
		for _, kind := range []string{"jobs", "applicants"} {
			for _, c := range []*apitest.Client{recruiter, s.As(harborAdmin), s.As(seeker), s.As(platformOps)} {
				if r := tryImport(c, kind, quillstone, "Name,Job\nA,B\n"); r.Code() != fault.Forbidden {
					t.Errorf("%s: %s", kind, r.Body)
				}
			}
			if r := tryImport(s.Guest(), kind, quillstone, "Name,Job\nA,B\n"); r.Code() != fault.Unauthenticated {
				t.Errorf("a guest: %s", r.Body)
			}
		}
	}, promptly)
}

func TestAKeyImportsAndExportsAsItself(t *testing.T) {
	t.Parallel()
	s := importing(t, apitest.Demo(t, promptly))
	key := func(readOnly bool) *apitest.Client {
		return s.WithToken(s.As(quillAdmin).Do(`mutation($e: ID!, $r: Boolean) { createApiKey(input: {employerId: $e, name: "Sync", accessLevel: RECRUITER, readOnly: $r}) { token } }`,
			apitest.Vars{"e": quillstone, "r": readOnly}).Get("createApiKey.token").String())
	}
	writer, reader := key(false), key(true)
	wantLines(t, imported(t, writer, "jobs", quillstone, "Title\nCooper\n"), "DONE 1 0 0")
	wantLines(t, imported(t, writer, "applicants", quillstone, people(2, "Cooper")), "DONE 2 0 0")
	if r := tryImport(reader, "applicants", quillstone, people(3, "Cooper")); r.Code() != fault.Forbidden {
		t.Errorf("a key that only reads: %s", r.Body)
	}
	if diff := cmp.Diff(exported(t, s.As(quillRecruiter), "applicants.csv"), exported(t, reader, "applicants.csv")); diff != "" {
		t.Errorf("a recruiter and a recruiter's key export different things:\n%s", diff)
	}
}

// atWrite calls then before the nth application is created.
func atWrite(n int32, then func() error) apitest.Option {
	var writes atomic.Int32
	return func(c *app.Config) {
		c.Middleware = append(c.Middleware, func(ctx context.Context, call store.Call, next func(context.Context) error) error {
			if call.Operation == "create" && call.Type == "Application" && writes.Add(1) == n {
				if err := then(); err != nil {
					return err
				}
			}
			return next(ctx)
		})
	}
}

const sheetCounts = "SELECT count(*) || ' ' || count(DISTINCT c.full_name) FROM applications a JOIN candidates c ON c.id = a.candidate_id WHERE c.full_name LIKE 'Person %'"

func TestAnotherServerGoesOnWhereAnImportStopped(t *testing.T) {
	t.Parallel()
	ctx, crash := context.WithCancel(t.Context())
	defer crash()
	s := apitest.Demo(t, promptly, atWrite(105, func() error { crash(); return ctx.Err() }))
	c, job := s.As(quillAdmin), s.Value("SELECT id FROM jobs WHERE employer_id = $1", quillstone)
	// The last row repeats one from before the crash.
	id := uploadImport(t, c, "applicants", quillstone, people(110, job)+"Person 0,,"+job+",Offer,\n")
	c.Do(startImport, apitest.Vars{"id": id})
	s.Run(ctx)
	wantLines(t, append(outcomeOf(c.Do(readImport, apitest.Vars{"id": id}).Get("import")), s.Value(sheetCounts)), "IMPORTING 100 0 0", "100 100")

	s.Exec("UPDATE imports SET leased_until = now()")
	importing(t, apitest.Start(t, s.Database, promptly))
	wantLines(t, append(outcomeOf(awaitImport(t, c, id)), s.Value(sheetCounts)), "DONE 110 0 1", "112 null repeats line 2 with other values; remove one of the two", "110 110")
}

func TestAnImportStopsWhenItsOwnerLosesTheRight(t *testing.T) {
	t.Parallel()
	var s *apitest.Server
	s = importing(t, apitest.Demo(t, promptly, atWrite(103, func() error {
		_, err := s.Owner.Exec("UPDATE employer_members SET is_active = false WHERE user_id = (SELECT id FROM users WHERE email = $1)", quillRecruiter)
		return err
	})))
	c := s.As(quillRecruiter)
	id := uploadImport(t, c, "applicants", quillstone, people(105, s.Value("SELECT id FROM jobs WHERE employer_id = $1 AND NOT is_confidential", quillstone)))
	c.Do(startImport, apitest.Vars{"id": id})
	eventually(t, "the import's end", func() bool { return s.Value("SELECT cells IS NULL FROM imports WHERE id = $1", id) == "true" })
	wantLines(t, []string{s.Value("SELECT state FROM imports WHERE id = $1", id), s.Value(sheetCounts)}, "FAILED", "100 100")
}

func TestAFileIsRefusedPastItsLimitsAndDoesNotStay(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, func(c *app.Config) { c.Imports.MaxRows, c.Imports.MaxBytes = 5, 1000 })
	c := s.As(quillAdmin)
	for limit, file := range map[string]string{"max-import-rows": people(6, "J"), "max-import-bytes": people(50, "J")} {
		if r := tryImport(c, "applicants", quillstone, file); r.Status != http.StatusRequestEntityTooLarge || r.Errors[0].Extensions.Limit != limit {
			t.Errorf("%s: %d %s", limit, r.Status, r.Body)
		}
	}
	var id string
	for range 7 {
		id = uploadImport(t, c, "applicants", quillstone, people(5, "J"))
	}
	c.Do(`mutation($id: ID!) { cancelImport(id: $id) { id } }`, apitest.Vars{"id": id})
	for _, step := range []struct {
		later time.Duration
		want  string
	}{{0, "5 4"}, {25 * time.Hour, "1 0"}, {8 * 24 * time.Hour, "0 0"}} {
		if err := imports.Expire(t.Context(), s.DB, time.Now().Add(step.later)); err != nil {
			t.Fatal(err)
		}
		wantLines(t, s.Column("SELECT count(*) || ' ' || count(cells) FROM imports WHERE owner_id = (SELECT id FROM users WHERE email = $1)", quillAdmin), step.want)
	}
}

// beginImport reads a file for a run of the admin's, as the command line does.
func beginImport(t *testing.T, file string) *imports.Run {
	t.Helper()
	run := &imports.Run{Owner: store.Identity{UserID: seed.ID("user", quillAdmin)}, Tenant: quillstone}
	table, err := sheets.Applicants.Read([]byte(file), sheet.Options{Limits: imports.DefaultLimits()})
	if err == nil {
		err = run.Begin(sheets.Applicants, table, imports.Settings{Columns: sheets.Applicants.Match(table.Header.Cells)})
	}
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestTwoImportsOfOneFileAddEachRowOnceInFewStatements(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	file := people(210, s.Value("SELECT id FROM jobs WHERE employer_id = $1", quillstone))
	runs := []*imports.Run{beginImport(t, file), beginImport(t, file)}
	s.Statements()
	if _, err := runs[0].Step(t.Context(), s.DB); err != nil {
		t.Fatal(err)
	}
	if perRow := float64(len(s.Statements())) / float64(runs[0].Progress.Created); perRow > 12 {
		t.Errorf("%.1f statements for each row", perRow)
	}
	var both sync.WaitGroup
	for _, run := range runs {
		both.Go(func() {
			for !run.Finished() {
				if _, err := run.Step(t.Context(), s.DB); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	both.Wait()
	wantLines(t, []string{s.Value(sheetCounts), fmt.Sprint(runs[0].Progress.Created + runs[1].Progress.Created)}, "210 210", "210")
}
