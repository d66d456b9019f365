package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"hiregate/fault"
)

const (
	// headRows is how many rows are searched for the header.
	headRows = 30
	// These bound the memory that a small file can ask for.
	mostColumns = 256
	mostCells   = 4_000_000
	longestRow  = 1 << 20
	// unpacking is how many times its limit a workbook may take once it is unpacked, and texts how many times its cells may.
	unpacking = 8
	texts     = 2
)

// Table is the rows of a file below its header, each cell without the spaces around it.
type Table struct {
	// Sheet is empty for CSV, and Separator for a workbook, whose dates may count from 1904.
	Sheet     string
	Separator string
	From1904  bool
	Header    Row
	Rows      []Row
	// Notes say what was passed over.
	Notes []string
}

// Row is a row that holds something.
type Row struct {
	// Line counts from 1, as an editor does for CSV and a spreadsheet for its rows.
	Line  int      `json:"l"`
	Cells []string `json:"c"`
	// Flaw says why its cells cannot be trusted to stand under their headers.
	Flaw string `json:"f,omitempty"`
	// width counts the cells of a line of CSV, with the empty ones at its end.
	width int
}

// Cell is "" beyond the row's end.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

func (r Row) filled() (n int) {
	for _, cell := range r.Cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// Limits bound a file.
type Limits struct {
	MaxBytes int `name:"max-import-bytes" default:"33554432" help:"Largest file to import. A workbook may unpack to eight times as much."`
	MaxRows  int `name:"max-import-rows" default:"100000" help:"Most rows in one import."`
}

// Options say how to read a file.
type Options struct {
	Limits
	// Encoding is that of a CSV file without a byte order mark. It defaults to UTF-8.
	Encoding string
	// Sheet chooses among a workbook's.
	Sheet string
	// Known counts the cells of a row that are headers which the reader expects.
	Known func(cells []string) int
}

// Read takes CSV or XLSX, whatever the file is called. Every error about the file is a fault that names its cause.
func Read(data []byte, o Options) (*Table, error) {
	switch {
	case len(data) > o.MaxBytes:
		return nil, o.TooLarge()
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readXLSX(data, o)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, refuse("is an old XLS workbook, or has a password; save it as XLSX without a password, or as CSV")
	case o.Sheet != "":
		return nil, fault.Input("sheet", "is only for a workbook, and the file is none")
	}
	return readCSV(data, o)
}

func refuse(format string, args ...any) *fault.Error {
	return &fault.Error{Code: fault.BadUserInput, Field: "file", Message: "the file " + fmt.Sprintf(format, args...)}
}

func beyond(limit, format string, args ...any) error {
	refusal := refuse(format+" (%s); split it", append(args, limit)...)
	refusal.Code, refusal.Limit = fault.RequestTooLarge, limit
	return refusal
}

// TooLarge is the refusal of a file for its size.
func (l Limits) TooLarge() error {
	return beyond("max-import-bytes", "is larger than %d bytes", l.MaxBytes)
}

func (l Limits) tooLong() error { return beyond("max-import-rows", "has more than %d rows", l.MaxRows) }

// source calls each for a file's rows in order, empty ones too, until it fails. It may reuse a row's cells.
type source func(each func(Row) error) error

// reader gathers rows, within the limits of one file.
type reader struct {
	Options
	cells, text int
}

var errEnough = errors.New("enough rows")

// gather returns the first rows that hold something.
func (r *reader) gather(from source, most int) (rows []Row, err error) {
	err = from(func(row Row) error {
		width := 0
		for i, cell := range row.Cells {
			r.text += len(cell)
			if row.Cells[i] = trim(unguard(trim(cell))); row.Cells[i] != "" {
				width = i + 1
			}
		}
		switch r.cells += width; {
		case width > mostColumns:
			return refuse("has more than %d columns on line %d", mostColumns, row.Line)
		case r.cells > mostCells || r.text > texts*r.MaxBytes:
			return beyond("max-import-bytes", "holds more than %d cells or %d bytes of text", mostCells, texts*r.MaxBytes)
		case width == 0:
			return nil
		}
		row.Cells = slices.Clone(row.Cells[:width])
		if rows = append(rows, row); len(rows) == most {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return rows, err
}

// head is how well the top of a file reads as a table.
type head struct{ at, known, width int }

func (h head) betterThan(other head) bool {
	return h.known > other.known || h.known == other.known && h.width > other.width
}

// findHeader takes the first row with the most known headers. Without any, it takes the first that is about as wide as the table.
func (r *reader) findHeader(rows []Row) (best head) {
	rows = rows[:min(len(rows), headRows)]
	widest := 0
	for _, row := range rows {
		widest = max(widest, row.filled())
	}
	found := false
	for i, row := range rows {
		h := head{i, r.Known(row.Cells), row.filled()}
		// One known word does not make a header of a title, or of a line such as "Job: Cook" above the table.
		if h.known < 2 && (2*h.width <= widest || row.isComment()) {
			continue
		}
		if !found || h.known > max(best.known, 1) || h.known == 1 && best.known == 0 && i == best.at+1 {
			best, found = h, true
		}
	}
	return best
}

var totals = []string{"total", "totals", "grandtotal", "sum", "summe", "gesamt"}

func (r Row) first() string {
	return r.Cells[slices.IndexFunc(r.Cells, func(cell string) bool { return cell != "" })]
}

func (r Row) isComment() bool {
	return r.filled() == 1 && (strings.HasPrefix(r.first(), "# ") || strings.HasPrefix(r.first(), "```"))
}

// fill reads a whole source into the table.
func (r *reader) fill(t *Table, from source) (*Table, error) {
	rows, err := r.gather(from, r.MaxRows+headRows+2)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, refuse("is empty")
	}
	at := r.findHeader(rows).at
	if t.Header = rows[at]; slices.ContainsFunc(t.Header.Cells, func(cell string) bool { return address.MatchString(cell) }) {
		return nil, refuse("has data on line %d, and no header above it; add a row that names the columns", t.Header.Line)
	}
	if at > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("The header is on line %d, and what is above it was passed over.", t.Header.Line))
	}
	for i, row := range rows[at+1:] {
		switch {
		case row.isComment(), slices.Equal(row.Cells, t.Header.Cells):
			t.note("Line %d is a comment or repeats the header, and was passed over.", row.Line)
		case at+1+i == len(rows)-1 && slices.Contains(totals, Fold(row.first())):
			t.note("Line %d holds totals, and was passed over.", row.Line)
		default:
			t.Rows = append(t.Rows, row)
		}
	}
	switch {
	case len(t.Rows) > r.MaxRows || len(rows) == r.MaxRows+headRows+2:
		return nil, r.tooLong()
	case len(t.Rows) == 0:
		return nil, refuse("has a header on line %d, and no rows below it", t.Header.Line)
	}
	return t, nil
}

const mostNotes = 10

func (t *Table) note(format string, args ...any) {
	if len(t.Notes) < mostNotes {
		t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
	} else if len(t.Notes) == mostNotes {
		t.Notes = append(t.Notes, "More lines of those kinds were passed over.")
	}
}

var errOverlong = errors.New("a row is too long")

// meter fails once more than allowed has been read, so that a parser cannot hold a whole file as one row.
type meter struct {
	io.Reader
	allowed int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.allowed < 0 {
		return 0, errOverlong
	}
	n, err := m.Reader.Read(p)
	m.allowed -= n
	return n, err
}
