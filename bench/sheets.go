package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"hiregate/seed"
)

const (
	sheetsFormat = "%-28s %8v %9s %9s %16s\n"
	sheetsJobs   = 20
	// An import of 10,000 rows may take a minute, and an export of any size so much memory.
	longestImport       = time.Minute
	mostExportMegabytes = 200
)

// sheets imports applicants into a new copy of the demo, whose tables are as small as a newcomer's, and exports them again.
// It does so at a hundredth of --sheet-rows, at a tenth and at all of it.
func (r *rig) sheets(ctx context.Context) error {
	fmt.Fprintf(r.out, "\n== Import and export, once each\n"+sheetsFormat, "workload", "rows", "seconds", "peak MB", "over a tenth")
	took := map[string]time.Duration{}
	report := func(name string, rows int, since time.Time, peak float64) {
		now, ratio := time.Since(since), 0.0
		if took[name] > 0 {
			ratio = now.Seconds() / took[name].Seconds()
		}
		took[name] = now
		fmt.Fprintf(r.out, sheetsFormat, name, rows, series{now.Seconds()}.show(2), series{peak}.show(0), series{ratio}.show(1))
	}
	for _, rows := range []int{r.SheetRows / 100, r.SheetRows / 10, r.SheetRows} {
		if err := r.attempt(ctx, fmt.Sprint("sheets/", rows), func() error { return r.sheetsAt(ctx, rows, report) }); err != nil {
			return err
		}
	}
	return nil
}

type sheetsReport func(name string, rows int, since time.Time, peak float64)

func applicantsCSV(rows int) []byte {
	stages := []string{"Applied", "Screening", "Interview", "Offer", "Hired", "Rejected", "Withdrawn"}
	file := []byte("Name,Email,Phone,Job,Stage,Applied\n")
	for i := range rows {
		file = fmt.Appendf(file, "Person %d,person%[1]d@sheets.example,+44 20 7946 %04d,Sheets job %d,%s,%s\n",
			i, i%10_000, i%sheetsJobs, stages[i%len(stages)], time.Date(2023, 1, 1+i%700, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
	}
	return file
}

func (r *rig) sheetsAt(ctx context.Context, rows int, report sheetsReport) (err error) {
	const name = "bench_sheets"
	drop := func() error { return execAll(ctx, r.super, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)") }
	if err := drop(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, drop()) }()
	d := &dataset{}
	if d.Database, err = r.postgres.CreateDatabase(ctx, name); err != nil {
		return err
	}
	if d.owner, err = r.connect(d.OwnerURL); err != nil {
		return err
	}
	d.owner.SetMaxIdleConns(0) // They would not outlive the database.
	employer, jobs, applicants := seed.ID("employer", "quillstone"), filepath.Join(r.scratch, "jobs.csv"), filepath.Join(r.scratch, "applicants.csv")
	titles := []byte("Title\n")
	for i := range sheetsJobs {
		titles = fmt.Appendf(titles, "Sheets job %d\n", i)
	}
	err = errors.Join(os.WriteFile(jobs, titles, 0o600), os.WriteFile(applicants, applicantsCSV(rows), 0o600))
	for _, args := range [][]string{{"migrate"}, {"seed"}, {"import", "jobs", jobs, "--employer", employer}} {
		if err == nil {
			_, err = d.command(ctx, args...)
		}
	}
	var slow error
	for _, step := range []string{"import", "import again"} {
		if err != nil {
			return err
		}
		start := time.Now()
		var process *os.ProcessState
		if process, err = d.command(ctx, "import", "applicants", applicants, "--employer", employer); err == nil {
			report(step, rows, start, peakOfFinished(process))
		}
		if rows <= 10_000 && time.Since(start) > longestImport {
			slow = fmt.Errorf("the import took longer than %s", longestImport)
		}
	}
	if err != nil {
		return err
	}
	return errors.Join(slow, r.exportAt(ctx, d, rows, report))
}

func (r *rig) exportAt(ctx context.Context, d *dataset, rows int, report sheetsReport) error {
	// This stands in for autovacuum, which the benchmark turns off.
	if err := execAll(ctx, d.owner, "ANALYZE"); err != nil {
		return err
	}
	tokens, err := d.signIn(ctx, "admin@quillstone.example")
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s, err := r.startHiregate(ctx, "sheets", d, "")
	if err != nil {
		return err
	}
	ask := func(name, method, path string, body []byte, rows, status int) error {
		request, err := http.NewRequestWithContext(ctx, method, "http://"+s.addresses[0]+path, bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Authorization", "Bearer "+tokens[0])
		s.resetPeak()
		start := time.Now()
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode != status {
			return errors.Join(err, fmt.Errorf("%s got %s", name, response.Status))
		}
		report(name, rows, start, s.peak())
		if count := response.Header.Get("X-Row-Count"); status == http.StatusOK && (count != strconv.Itoa(rows) || s.peak() > mostExportMegabytes) {
			return fmt.Errorf("%s gave %s rows in %.0f MB", name, count, s.peak())
		}
		return nil
	}
	filter := "?filter=" + url.QueryEscape(`{"source":["IMPORT"],"appliedBefore":"2025-01-01T00:00:00Z"}`)
	err = errors.Join(
		ask("export as CSV", http.MethodGet, "/exports/applicants.csv"+filter, nil, rows, http.StatusOK),
		ask("export as XLSX", http.MethodGet, "/exports/applicants.xlsx"+filter, nil, rows, http.StatusOK))
	if rows < r.SheetRows {
		return err
	}
	const tooMany = 200_000
	path := "/imports/applicants?employerId=" + seed.ID("employer", "quillstone")
	return errors.Join(err, ask("refuse a file past the limit", http.MethodPost, path, applicantsCSV(tooMany), tooMany, http.StatusRequestEntityTooLarge))
}
