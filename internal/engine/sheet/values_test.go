package sheet_test

import (
	"strings"
	"testing"
	"time"

	"hiregate/internal/engine/sheet"
)

// says holds a result to a value, or an error to words after a "!".
func says(t *testing.T, cell, got string, err error, want string) {
	t.Helper()
	if words, fails := strings.CutPrefix(want, "!"); fails && (err == nil || !strings.Contains(err.Error(), words)) || !fails && (err != nil || got != want) {
		t.Errorf("%q: got %q and %v, want %q", cell, got, err, want)
	}
}

func TestDatesAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	berlin, _ := sheet.Zone("", "Europe/Berlin")
	for want, cells := range map[string][]string{
		"2024-01-31T00:00:00+01:00": {
			"2024-01-31", "2024/1/31", "20240131", "31/01/2024", "1/31/2024", "31.01.24", "31-Jan-24", "31 January 2024", "Jan 31, 2024", "January 31st, 2024",
			"Wed, 31 Jan 2024", "31. Januar 2024", "31 de enero de 2024", "31 janv. 2024", "2024年1月31日", "45322", "２０２４－０１－３１", "2024-01-31 00:00:00",
		},
		"2024-03-03T00:00:00+01:00":   {"03/03/2024", "3. März 2024"},
		"2024-08-01T00:00:00+02:00":   {"1 August 2024", "August 1st 2024", "1er août 2024"},
		"2024-01-31T18:00:00+01:00":   {"2024-01-31 18:00", "1/31/2024 6:00 PM", "Jan 31, 2024 at 6:00pm", "45322.75", "45322,75", "2024-01-31T18:00:00+0100"},
		"2024-01-31T00:30:00+01:00":   {"1/31/24 12:30 AM"},
		"2024-01-31T18:00:00.25Z":     {"2024-01-31T18:00:00.250Z", "2024-01-31 18:00:00.25 UTC"},
		"2024-01-31T18:00:00-05:30":   {"2024-01-31T18:00:00-05:30", "31 Jan 2024 18:00 GMT-0530"},
		"!1 February or 2 January":    {"01/02/2024", "1.2.2024", "1-2-24 10:00"},
		"!must be a date, such as 20": {"2024", "2024-01", "31/02/2024", "13/13/2024", "2024-31-01", "31/01", "soon", "31 Jui 2024", "2024-01-31 25:00", "2024-01-31 10:00 PST", "1706659200", "0000-00-00"},
	} {
		for _, cell := range cells {
			at, _, err := new(sheet.Table).ReadTime(cell, "", berlin)
			says(t, cell, at.Format(time.RFC3339Nano), err, want)
		}
	}
	for _, c := range []struct {
		table      sheet.Table
		order      sheet.Order
		cell, want string
	}{
		{order: sheet.DayFirst, cell: "01/02/2024", want: "2024-02-01"},
		{order: sheet.MonthFirst, cell: "01/02/2024", want: "2024-01-02"},
		{order: sheet.MonthFirst, cell: "2024-02-01", want: "2024-02-01"},
		{order: sheet.MonthFirst, cell: "31/01/2024", want: "!if the month comes first"},
		{table: sheet.Table{From1904: true}, cell: "43860", want: "2024-01-31"},
	} {
		at, _, err := c.table.ReadTime(c.cell, c.order, time.UTC)
		says(t, c.cell, at.Format(time.DateOnly), err, c.want)
	}
}

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	semicolons, commas := &sheet.Table{Separator: ";"}, &sheet.Table{Separator: ","}
	for want, cells := range map[string][]string{
		"85000.5":           {"85000.5", "85000,50", "85,000.50", "85.000,5", "85\u00a0000,5", "85'000.50", "$85,000.50", "85.000,50 €", "8.50005E+04", "85000.500000000001"},
		"1200000":           {"1,200,000", "1.200.000", "12,00,000", "1200000.0", "１２０００００"},
		"-0.125":            {"-0,125", "\u22120.125"},
		"!the decimal mark": {"1.234", "85,000"},
		"!must be a number": {"NaN", "inf", "about 5", "1,2,3", "80-90", "85k", "1 2", "$", "1e999"},
	} {
		for _, cell := range cells {
			n, err := semicolons.ReadNumber(cell, "")
			says(t, cell, n.String(), err, want)
		}
	}
	n, err := commas.ReadNumber("85,000", "")
	says(t, "among commas", n.String(), err, "85000")
	n, err = semicolons.ReadNumber("1.234", sheet.Comma)
	says(t, "with a decimal comma", n.String(), err, "1234")

	for cell, want := range map[string]string{
		"+49 30 1234": "+49 30 1234", "4930123456.0": "4930123456", `="0301234"`: "0301234", "'0301234": "0301234", "555.123.4567": "555.123.4567",
		"4.930123456E+09": "4930123456", "4.91511E+12": "!lost digits", "4,91511E+12": "!lost digits",
	} {
		digits, err := commas.ReadDigits(cell)
		says(t, cell, digits, err, want)
	}
	digits, err := (&sheet.Table{Sheet: "A"}).ReadDigits("4.91511E+12")
	says(t, "in a workbook", digits, err, "4915110000000")
}
