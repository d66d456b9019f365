package sheet_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"hiregate/fault"
	"hiregate/internal/engine/sheet"
)

func options() sheet.Options {
	return sheet.Options{Limits: sheet.Limits{MaxBytes: 1 << 20, MaxRows: 50}, Known: func(cells []string) (n int) {
		for _, cell := range cells {
			if slices.Contains([]string{"name", "city"}, sheet.Fold(cell)) {
				n++
			}
		}
		return n
	}}
}

// read gives each row as its line and its cells.
func read(t *testing.T, file string, o sheet.Options) (string, error) {
	t.Helper()
	table, err := sheet.Read([]byte(file), o)
	if err != nil {
		if fault.From(err).Code == fault.Internal {
			t.Errorf("%v is no refusal", err)
		}
		return "", err
	}
	var rows []string
	for _, row := range table.Rows {
		rows = append(rows, strings.TrimSpace(fmt.Sprintf("%d:%s %.15s", row.Line, strings.Join(row.Cells, "|"), row.Flaw)))
	}
	return strings.Join(rows, " "), nil
}

func TestCSVAsItIsSaved(t *testing.T) {
	t.Parallel()
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Name\tCity\r\nZoë\tBonn, NRW\r\n")
	for file, want := range map[string]string{
		"Name,City\nZoë,\"Bonn, NRW\"":              "2:Zoë|Bonn, NRW",
		"\ufeffName;City\r\nZoë;Bonn, NRW\r\n;\r\n": "2:Zoë|Bonn, NRW",
		"Name, City\r Zoë , \"Bonn, NRW\"\r":        "2:Zoë|Bonn, NRW",
		utf16:                                       "2:Zoë|Bonn, NRW",
		"sep=|\nName|City\nZoë|a;b,c\n":             "3:Zoë|a;b,c",
		"Staff, by city\n\nNAME;city\n\nA;\"x\ny\"\nB;z\nNAME;city\nTotal;2\n": "5:A|x\ny 7:B|z",
		"Name:,Report\nWho,Name,City\n1,A,x\n":                                 "3:1|A|x",
		"Staff\nNom,Ville,Pays\nA,x,y\n":                                       "3:A|x|y",
		"Name\nHale, Bob\nB\n":                                                 "2:Hale, Bob 3:B",
		"Name,City\nRobert \"Bob\" Hale,x\nB,y\n":                              `2:Robert "Bob" Hale|x 3:B|y`,
		"Name,City\nA,x,\nB,y,\n":                                              "2:A|x 3:B|y",
		"Name,City\nHale, Bob,x\nHale, Al,\nB,y\n":                             "2:Hale|Bob|x has more cells  3:Hale|Al has more cells  4:B|y",
		"Name,City\nA\nB":                                                      "2:A 3:B has fewer cells",
		"Name,City\n'=1+1,'t Zand\n":                                           "2:=1+1|'t Zand",
		"Name,City\nA,x\n\"B,y\nC,z\n":                                         "!quote on line 3",
		"Name,City\nA,x\nZo\xeb,y\n":                                           "!line 3 is not UTF-8",
		"N\x00a\x00m\x00e\x00":                                                 "!line 1 is not UTF-8",
		"A,a@x.example\nB,b@x.example\n":                                       "!no header",
		"Name,City\n":                                                          "!no rows",
		" \n\n":                                                                "!is empty",
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1":                                     "!old XLS",
		"PK\x03\x04 and no more":                                               "!damaged",
		"Name,City\n" + strings.Repeat("A,x\n", 51):                            "!max-import-rows",
		"Name,City\n" + strings.Repeat("A,", 300):                              "!more than 256 columns",
		strings.Repeat("x", 1<<20+1):                                           "!max-import-bytes",
	} {
		got, err := read(t, file, options())
		says(t, fmt.Sprintf("%.60s", file), strings.Join(strings.Split(got, "  "), " "), err, strings.ReplaceAll(want, "  ", " "))
	}
	o := options()
	o.Encoding = "windows-1252"
	got, err := read(t, "Name,City\nZo\xeb,y\n", o)
	says(t, o.Encoding, got, err, "2:Zoë|y")
}

func workbook(t *testing.T, fill func(*excelize.File) error) string {
	t.Helper()
	file := excelize.NewFile()
	err := errors.Join(file.SetSheetRow("Sheet1", "B2", &[]string{"Name", "City"}), file.SetSheetRow("Sheet1", "B4", &[]string{"Zoë", "Bonn"}), fill(file))
	saved, saveErr := file.WriteToBuffer()
	if err = errors.Join(err, saveErr); err != nil {
		t.Fatal(err)
	}
	return saved.String()
}

func withSheet(name string, rows ...[]string) func(*excelize.File) error {
	return func(f *excelize.File) error {
		_, err := f.NewSheet(name)
		for i, row := range rows {
			err = errors.Join(err, f.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
		}
		return errors.Join(err, f.MoveSheet(name, "Sheet1"))
	}
}

// withPart changes one part of a workbook.
func withPart(t *testing.T, name string, change func(string) string) string {
	t.Helper()
	plain := workbook(t, func(*excelize.File) error { return nil })
	archive, _ := zip.NewReader(strings.NewReader(plain), int64(len(plain)))
	var changed bytes.Buffer
	out := zip.NewWriter(&changed)
	for _, part := range archive.File {
		from, _ := part.Open()
		content, _ := io.ReadAll(from)
		if part.Name == name {
			content = []byte(change(string(content)))
		}
		to, _ := out.Create(part.Name)
		_, _ = to.Write(content)
	}
	if err := out.Close(); err != nil {
		t.Fatal(err)
	}
	return changed.String()
}

func TestWorkbooksAsTheyAreSaved(t *testing.T) {
	t.Parallel()
	const data, texts = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
	before := func(end, more string) func(string) string {
		return func(part string) string { return strings.Replace(part, end, more+end, 1) }
	}
	two := workbook(t, withSheet("Old", []string{"Name", "City"}, []string{"A", "x"}))
	for name, c := range map[string]struct{ file, want string }{
		"notes first": {workbook(t, withSheet("Read me", []string{"Name"}, []string{"Our staff"})), "4:|Zoë|Bonn"},
		"two tables":  {two, `!several have such columns: "Old", "Sheet1"`},
		"padded number": {workbook(t, func(f *excelize.File) error {
			style, err := f.NewStyle(&excelize.Style{CustomNumFmt: new("00000000000")})
			return errors.Join(err, f.SetCellInt("Sheet1", "C4", 2079460000), f.SetCellStyle("Sheet1", "C4", "C4", style))
		}), "4:|Zoë|02079460000"},
		"broken off":      {withPart(t, data, func(part string) string { return strings.Split(part, "</sheetData>")[0] }), "!damaged"},
		"bomb":            {withPart(t, data, before("</sheetData>", strings.Repeat(" ", 9<<20))), "!unpacks to more"},
		"bomb in a text":  {withPart(t, texts, before("</t>", strings.Repeat("x", 1<<20))), "!far larger than usual"},
		"bomb in styles":  {withPart(t, "xl/styles.xml", before("</cellXfs>", strings.Repeat("<xf/>", 300_000))), "!far larger than usual"},
		"too many rows":   {withPart(t, data, before("</sheetData>", strings.Repeat("<row><c><v>1</v></c></row>", 100))), "!max-import-rows"},
		"the last column": {withPart(t, data, before("</sheetData>", `<row r="9"><c r="XFD9"><v>1</v></c></row>`)), "!256 columns on line 9"},
	} {
		got, err := read(t, c.file, options())
		says(t, name, got, err, c.want)
	}
	o := options()
	o.Sheet = "old"
	got, err := read(t, two, o)
	says(t, "a chosen sheet", got, err, "2:A|x")

	table, err := sheet.Read([]byte(workbook(t, func(f *excelize.File) error {
		return f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
	})), options())
	if err != nil || !table.From1904 {
		t.Errorf("the 1904 system: %+v, %v", table, err)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	t.Parallel()
	texts := []string{"=1+1", "+49 30", "-", "@a", "'=1", "''+1", "'t Zand", "a,\"b\"\nc", "<&>", "_x0041_", "007", "工程师 👩‍🔧"}
	columns := []sheet.Column{{Header: "Name"}, {Header: "City"}}
	for format, open := range map[string]func(io.Writer) (sheet.Writer, error){
		"CSV":  func(w io.Writer) (sheet.Writer, error) { return sheet.NewCSV(w, columns, time.UTC) },
		"XLSX": func(w io.Writer) (sheet.Writer, error) { return sheet.NewXLSX(w, "List", columns, time.UTC) },
	} {
		var file strings.Builder
		w, err := open(&file)
		for _, text := range texts {
			err = errors.Join(err, w.Row([]string{text, "x"}))
		}
		long := strings.Repeat("é", 40_000)
		if err = errors.Join(err, w.Row([]string{long, "x"}), w.Finish(), w.Close()); err != nil {
			t.Fatal(err)
		}
		table, err := sheet.Read([]byte(file.String()), options())
		if err != nil {
			t.Fatal(err)
		}
		for i, text := range texts {
			says(t, format, table.Rows[i].Cell(0), nil, text)
		}
		last, err := sheet.ReadText(table.Rows[len(texts)].Cell(0))
		says(t, format+", a long text", last, err, map[string]string{"CSV": long, "XLSX": "!was cut"}[format])
	}
}

func FuzzRead(f *testing.F) {
	f.Add("sep=;\nName;City\n\"a\"\"b\";1.2.2024 10:00\n")
	f.Add("Name,City\na\"b,\"1,234\"\n")
	f.Fuzz(func(_ *testing.T, file string) {
		table, err := sheet.Read([]byte(file), options())
		for i := 0; err == nil && i < len(table.Rows); i++ {
			for _, cell := range table.Rows[i].Cells {
				_, _, _ = table.ReadTime(cell, "", time.UTC)
				_, _ = table.ReadNumber(cell, "")
				_, _ = table.ReadDigits(cell)
			}
		}
	})
}
