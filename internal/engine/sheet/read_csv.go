package sheet

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hiregate/fault"
)

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// sepLine is how a file tells Excel its separator.
	sepLine = regexp.MustCompile(`^(?i)"?sep=([,;\t|])"?[,;\t ]*\n`)
)

func readCSV(data []byte, o Options) (*Table, error) {
	text, err := decode(data, cmp.Or(o.Encoding, "UTF-8"))
	if err != nil {
		return nil, err
	}
	r, separators := &reader{Options: o}, ",;\t|"
	if named := sepLine.FindStringSubmatch(text); named != nil {
		text, separators = "\n"+text[len(named[0]):], named[1]
	}
	var separator rune
	best := head{known: -1}
	for _, candidate := range separators {
		// What is wrong with the file is told when it is read with the best.
		rows, _ := (&reader{Options: o}).gather(csvRows(text, candidate, true), headRows)
		if h := r.findHeader(rows); h.betterThan(best) {
			best, separator = h, candidate
		}
	}
	t, err := r.fill(&Table{Separator: string(separator)}, csvRows(text, separator, false))
	if err != nil {
		return nil, err
	}
	// Some programs end every row but the header with a separator.
	usualWidth := slices.MinFunc(t.Rows, func(a, b Row) int { return a.width - b.width }).width
	for i, row := range t.Rows {
		if row.width > t.Header.width && (len(row.Cells) > len(t.Header.Cells) || row.width > usualWidth) {
			t.Rows[i].Flaw = fmt.Sprintf("has more cells than the header; a value with %q in it must be in quotes", t.Separator)
		}
	}
	if last := &t.Rows[len(t.Rows)-1]; !strings.HasSuffix(text, "\n") && last.width < len(t.Header.Cells) {
		last.Flaw = "has fewer cells than the header and no line end, so the file may have been cut off"
	}
	return t, nil
}

func decode(data []byte, name string) (string, error) {
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return "", fault.Input("encoding", "must be a name such as utf-8, windows-1252 or shift_jis")
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	if err != nil {
		return "", err
	}
	text := lineEnds.Replace(string(decoded))
	// The decoder leaves U+FFFD for what it cannot read, and no header starts with a NUL.
	if at := strings.Index(text, "\ufffd"); at >= 0 || strings.Contains(text[:min(2, len(text))], "\x00") {
		refusal := refuse("is not XLSX, and line %d is not %s text; save it as \"CSV UTF-8\", or name its encoding, such as windows-1252",
			1+strings.Count(text[:max(at, 0)], "\n"), name)
		refusal.Field = "encoding"
		return "", refusal
	}
	return text, nil
}

// csvRows is strict about a quote that opens a cell, since one that never closes would swallow the rows after it.
// While the separator is still on trial, that tells nothing.
func csvRows(text string, separator rune, onTrial bool) source {
	newReader := func(from io.Reader, lazy bool) *csv.Reader {
		r := csv.NewReader(from)
		r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace, r.LazyQuotes = separator, -1, true, separator != '\t', lazy
		return r
	}
	return func(each func(Row) error) error {
		metered := &meter{Reader: strings.NewReader(text)}
		r := newReader(metered, onTrial)
		for {
			from := r.InputOffset()
			metered.allowed = longestRow
			cells, err := r.Read()
			var row Row
			switch bad, isBad := errors.AsType[*csv.ParseError](err); {
			case err == nil:
				row.Line, _ = r.FieldPos(0)
			case errors.Is(err, io.EOF):
				return nil
			case errors.Is(err, csv.ErrBareQuote):
				// A quote within a cell, as in Robert "Bob" Hale, is just a character.
				row.Line = bad.StartLine
				cells, err = newReader(strings.NewReader(text[from:r.InputOffset()]), true).Read()
			case isBad:
				err = refuse("has a quote on line %d that is not closed where its cell ends; close it, and double any quote within the cell", bad.StartLine)
			default:
				err = refuse("has a row of more than %d bytes from line %d on; look there for a quote that is not closed", longestRow, 1+strings.Count(text[:from], "\n"))
			}
			if row.Cells, row.width = cells, len(cells); err == nil {
				err = each(row)
			}
			if err != nil {
				return err
			}
		}
	}
}
