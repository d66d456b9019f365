package sheet

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"hiregate/fault"
)

const (
	mostSheets = 100
	// inMemory is the largest part that the library keeps in memory. A larger one is a temporary file while it is read.
	inMemory = 4 << 20
)

func damaged(cause error) error {
	refusal := refuse("is damaged, or is no XLSX workbook; open it in a spreadsheet, and save it as XLSX or CSV")
	refusal.Cause = cause
	return refusal
}

func readXLSX(data []byte, o Options) (t *Table, err error) {
	if data, err = checkArchive(data, o.Limits); err != nil {
		return nil, err
	}
	// The library indexes by numbers that it takes from the file.
	defer func() {
		if recover() != nil {
			t, err = nil, damaged(nil)
		}
	}()
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipXMLSizeLimit: inMemory})
	if file != nil {
		defer func() { _ = file.Close() }()
	}
	if err != nil {
		return nil, damaged(err)
	}
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, damaged(err)
	}
	r := &reader{Options: o}
	t = &Table{From1904: properties.Date1904 != nil && *properties.Date1904}
	if t.Sheet, err = r.chooseSheet(file); err != nil {
		return nil, err
	}
	if len(file.GetSheetList()) > 1 {
		t.note("Of the workbook's sheets, only %q was read.", t.Sheet)
	}
	return r.fill(t, xlsxRows(file, t.Sheet))
}

// chooseSheet does not choose between two that both have the expected headers, or the rows of one would go unnoticed.
func (r *reader) chooseSheet(file *excelize.File) (string, error) {
	names := file.GetSheetList()
	if len(names) == 0 || len(names) > mostSheets {
		return "", refuse("must have from 1 to %d sheets", mostSheets)
	}
	if r.Sheet != "" {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(trim(name), trim(r.Sheet)) }); i >= 0 {
			return names[i], nil
		}
		return "", fault.Input("sheet", "must be one of the workbook's: %s", quoted(names))
	}
	heads, best := map[string]head{}, names[0]
	for _, name := range names {
		if visible, _ := file.GetSheetVisible(name); !visible {
			continue
		}
		rows, err := r.gather(xlsxRows(file, name), headRows+1)
		if err != nil {
			return "", err
		}
		if h := r.findHeader(rows); h.at+1 < len(rows) {
			heads[name] = h
		}
		if heads[name].betterThan(heads[best]) {
			best = name
		}
	}
	alike := slices.DeleteFunc(names, func(name string) bool { return heads[name].known < 2 || 2*heads[name].known <= heads[best].known })
	if len(alike) > 1 {
		return "", fault.Input("sheet", "must be chosen, since several have such columns: %s", quoted(alike))
	}
	return best, nil
}

func quoted(names []string) string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = strconv.Quote(name)
	}
	return strings.Join(all, ", ")
}

var (
	// paddingFormat shows a number with a plus or with zeros before it, as for phone numbers.
	paddingFormat = regexp.MustCompile(`^[\\"( ]*(\+|0[\\")( -]*[0#]{2})`)
	padded        = regexp.MustCompile(`^\(?[+0][\d ()+-]+$`)
	notDigit      = regexp.MustCompile(`\D`)
)

// xlsxRows gives values as they are stored, since a format can round a number and leaves a date's order to the reader's country.
// Only digits that a format puts before a whole number are taken from what is shown.
func xlsxRows(file *excelize.File, name string) source {
	views := []excelize.Options{{RawCellValue: true}}
	if file.Styles != nil && file.Styles.NumFmts != nil {
		for _, format := range file.Styles.NumFmts.NumFmt {
			if paddingFormat.MatchString(format.FormatCode) {
				views = append(views[:1], excelize.Options{})
			}
		}
	}
	return func(each func(Row) error) error {
		cursors := make([]*excelize.Rows, len(views))
		for i := range cursors {
			cursor, err := file.Rows(name)
			if err != nil {
				return damaged(err)
			}
			defer func() { _ = cursor.Close() }()
			cursors[i] = cursor
		}
		for line := 1; ; line++ {
			var stored, shown []string
			for i, cursor := range cursors {
				if !cursor.Next() {
					if err := cursor.Error(); err != nil {
						return damaged(err)
					}
					return nil
				}
				var err error
				if shown, err = cursor.Columns(views[i]); err != nil {
					return damaged(err)
				}
				if i == 0 {
					stored = shown
				}
			}
			for i, value := range stored[:min(len(stored), len(shown))] {
				if value != shown[i] && len(value) > 5 && padded.MatchString(shown[i]) && strings.HasSuffix(notDigit.ReplaceAllString(shown[i], ""), value) {
					stored[i] = shown[i]
				}
			}
			if err := each(Row{Line: line, Cells: stored}); err != nil {
				return err
			}
		}
	}
}
