package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/gateway"
	"hiregate/gateway/cli"
	"hiregate/internal/engine/imports"
	"hiregate/internal/engine/sheet"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/recruiting/ats"
	"hiregate/internal/recruiting/sheets"
	"hiregate/store"
)

// importCommand keeps the file in its own memory alone. After a crash, running it again goes on where it stopped.
type importCommand struct {
	Kind string `arg:"" enum:"applicants,jobs" help:"Either applicants or jobs."`
	File string `arg:"" help:"A CSV or XLSX file, or - for standard input."`

	Employer string `required:"" placeholder:"ID" help:"The employer's id."`
	As       string `placeholder:"EMAIL" help:"Who imports, with their rights and in their name. The default is the employer's longest-standing active admin."`
	DryRun   bool   `name:"dry-run" help:"Check every row by the same rules, and change nothing."`

	Columns     []string `name:"column" sep:"none" placeholder:"FIELD=HEADER" help:"Read a field from the column with that header or number, or with FIELD= from none. Repeatable."`
	Values      []string `name:"set" sep:"none" placeholder:"FIELD=VALUE" help:"Give a field one value in every row, as in Job=Cook. Repeatable."`
	DateOrder   string   `name:"date-order" enum:",day-first,month-first" default:"" placeholder:"ORDER" help:"How 01/02/2024 is meant: day-first or month-first."`
	DecimalMark string   `name:"decimal-mark" enum:",point,comma" default:"" placeholder:"MARK" help:"What stands before decimals: point or comma."`
	TimeZone    string   `name:"time-zone" default:"UTC" help:"The zone of times that name none."`
	Sheet       string   `placeholder:"NAME" help:"The workbook's sheet."`
	Encoding    string   `placeholder:"NAME" help:"The encoding of a CSV file that is not UTF-8 and has no byte order mark, such as windows-1252."`

	Limits         sheet.Limits `embed:""`
	DatabaseURL    string       `name:"database-url" required:"" placeholder:"URL" help:"PostgreSQL URL of the runtime role."`
	StatementCache int          `name:"statement-cache" default:"256" help:"Prepared statements kept per connection. Set 0 behind PgBouncer in transaction mode."`
}

// flagFor says how to give what a refusal asks for.
var flagFor = map[string]string{
	"dateOrder": "--date-order day-first or month-first", "decimalMark": "--decimal-mark point or comma", "timeZone": "--time-zone",
	"sheet": "--sheet", "encoding": "--encoding", "fields": "--column FIELD=HEADER or --set FIELD=VALUE",
}

func withFlag(message, setting string) string {
	if flag := flagFor[setting]; flag != "" {
		return message + " (" + flag + ")"
	}
	return message
}

func (cmd *importCommand) Run(ctx context.Context, c *cli.Console) error {
	err := cmd.run(ctx, c)
	if refusal := fault.From(err); refusal.Code == fault.BadUserInput {
		return errors.New(withFlag(refusal.Message, refusal.Field))
	}
	return err
}

func (cmd *importCommand) run(ctx context.Context, c *cli.Console) (err error) {
	kind, run := sheets.Imports.Named(cmd.Kind), &imports.Run{ID: uuid.NewString(), DryRun: cmd.DryRun}
	if run.Tenant, err = store.ParseID("--employer", cmd.Employer); err != nil {
		return err
	}
	table, err := cmd.read(kind)
	if err != nil {
		return err
	}
	settings, err := cmd.settings(kind, table.Header.Cells)
	if err != nil {
		return err
	}
	printMatch(c.Err, kind, settings, table.Header.Cells)
	if err := run.Begin(kind, table, settings); err != nil {
		return err
	}

	config := gateway.DefaultConfig(app.Product, cmd.DatabaseURL)
	config.Store.PoolSize, config.Store.StatementCache = 2, cmd.StatementCache
	db, err := gateway.OpenStore(ctx, config)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	who, err := cmd.importer(ctx, db, run.Tenant)
	if err != nil {
		return err
	}
	run.Owner.UserID = who.ID
	for _, note := range slices.Concat(table.Notes, run.Progress.Notes, []string{kind.Note, "The importer is " + *who.Email + "."}) {
		fmt.Fprintln(c.Err, note)
	}
	return cmd.work(ctx, c, db, run, len(table.Rows))
}

func (cmd *importCommand) read(kind *imports.Kind) (_ *sheet.Table, err error) {
	file := os.Stdin
	if cmd.File != "-" {
		if file, err = os.Open(cmd.File); err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(cmd.Limits.MaxBytes)+1))
	if err != nil {
		return nil, err
	}
	return kind.Read(data, sheet.Options{Limits: cmd.Limits, Encoding: cmd.Encoding, Sheet: cmd.Sheet})
}

func (cmd *importCommand) settings(kind *imports.Kind, headers []string) (imports.Settings, error) {
	constant := func(flag string) string { return strings.ToUpper(strings.ReplaceAll(flag, "-", "_")) }
	s := imports.Settings{
		Columns: kind.Match(headers), DateOrder: sheet.Order(constant(cmd.DateOrder)), DecimalMark: sheet.Mark(constant(cmd.DecimalMark)), TimeZone: cmd.TimeZone,
	}
	for i, correction := range slices.Concat(cmd.Columns, cmd.Values) {
		field, given, ok := strings.Cut(correction, "=")
		if !ok {
			return s, fault.Input("fields", "are named before an equals sign")
		}
		var column *int
		if i < len(cmd.Columns) && given != "" {
			at := slices.IndexFunc(headers, func(header string) bool { return sheet.Fold(header) == sheet.Fold(given) })
			if number, err := strconv.Atoi(given); at < 0 && err == nil {
				at = number - 1
			}
			if at < 0 || at >= len(headers) {
				return s, fmt.Errorf("--column names %q, and the file's headers are %q", given, headers)
			}
			column, given = &at, ""
		}
		if err := kind.Correct(&s, field, column, given); err != nil {
			return s, err
		}
	}
	return s, nil
}

func printMatch(w io.Writer, kind *imports.Kind, s imports.Settings, headers []string) {
	var read []string
	unread := slices.Clone(headers)
	for _, f := range kind.Fields {
		if column, matched := s.Columns[f.Name]; matched {
			if read, unread[column] = append(read, f.Name), ""; sheet.Fold(headers[column]) != sheet.Fold(f.Name) {
				read[len(read)-1] += fmt.Sprintf(" from %.60q", headers[column])
			}
		}
	}
	fmt.Fprintf(w, "Columns read: %s.\n", cmp.Or(strings.Join(read, ", "), "none"))
	if unread = slices.DeleteFunc(unread, func(header string) bool { return header == "" }); len(unread) > 0 {
		fmt.Fprintf(w, "Columns not read: %.60q.\n", unread)
	}
}

func (cmd *importCommand) importer(ctx context.Context, db *store.DB, employerID string) (who *ats.User, err error) {
	err = db.Read().Do(ctx, new(authz.Viewer).AsSystem(), func(system *store.Repo) error {
		employer, err := store.Get[ats.Employer](ctx, system, employerID)
		if employer == nil {
			return cmp.Or(err, errors.New("no employer has the id that --employer gives"))
		}
		id, missing := "", "the employer has no active admin; name who imports with --as"
		if cmd.As != "" {
			id, _, err = system.Secrets().UserAt(ctx, "--as", cmd.As)
			missing = "no account has the address that --as gives"
		} else {
			var admins []*ats.EmployerMember
			where := ats.EmployerMemberWhere
			if admins, err = store.Find(ctx, system, where.EmployerID(employerID), where.IsActive(true), where.AccessLevel(ats.AccessLevelAdmin)); len(admins) > 0 {
				id = admins[0].UserID
			}
		}
		if id == "" {
			return cmp.Or(err, errors.New(missing))
		}
		who, err = store.Get[ats.User](ctx, system, id)
		return err
	})
	return who, err
}

func (cmd *importCommand) work(ctx context.Context, c *cli.Console, db *store.DB, run *imports.Run, rows int) error {
	for told := time.Now(); !run.Finished(); {
		problems, err := run.Step(ctx, db)
		if err != nil && run.Progress.Done() > 0 && !cmd.DryRun {
			return fmt.Errorf("stopped after %d of %d rows, which stay; run the same command again to go on: %w", run.Progress.Done(), rows, err)
		} else if err != nil {
			return err
		}
		for _, p := range problems {
			subject := cmp.Or(p.Field, "the row")
			if p.Value != "" {
				subject += fmt.Sprintf(" %q", p.Value)
			}
			fmt.Fprintf(c.Out, "line %d: %s %s\n", p.Line, subject, withFlag(p.Cause, p.Setting))
		}
		if time.Since(told) > 2*time.Second {
			told = time.Now()
			fmt.Fprintf(c.Err, "%d of %d rows\n", run.Progress.Done(), rows)
		}
	}
	p, summary := run.Progress, "Of %d rows: %d created, %d unchanged, %d refused.\n"
	if cmd.DryRun {
		summary = "Dry run, so nothing was changed. Of %d rows: %d would be created, %d unchanged, %d refused.\n"
	}
	if fmt.Fprintf(c.Out, summary, rows, p.Created, p.Unchanged, p.Refused); p.Refused > 0 {
		return errors.New("some rows were refused; mend them, and import the whole file again")
	}
	return nil
}
