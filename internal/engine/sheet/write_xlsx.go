package sheet

import (
	"archive/zip"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

const (
	// MostRows is how many rows fit below a worksheet's header.
	MostRows = excelize.TotalRows - 1
	// exactDigits is how many digits a spreadsheet's number keeps.
	exactDigits = 15
	cutMark     = " [cut: a cell holds no more; the CSV export has the whole text]"
	// textFormat keeps a cell text when someone edits it.
	textFormat = 49
)

type xlsxWriter struct {
	to      io.Writer
	file    *excelize.File
	stream  *excelize.StreamWriter
	columns []Column
	zone    *time.Location
	styles  map[Kind]int
	rows    int
}

// NewXLSX writes a workbook of one sheet. Its times have no zone, and are those of the given one.
// Nothing reaches w before Finish: past 16 MB, the rows wait in a temporary file, which Close removes.
func NewXLSX(w io.Writer, name string, columns []Column, zone *time.Location) (Writer, error) {
	x := &xlsxWriter{to: w, file: excelize.NewFile(), columns: columns, zone: zone, styles: map[Kind]int{}}
	if err := x.begin(name[:min(len(name), excelize.MaxSheetNameLength)]); err != nil {
		return nil, errors.Join(err, x.Close())
	}
	return x, nil
}

func (x *xlsxWriter) begin(name string) (err error) {
	formats := []excelize.Style{
		Text: {NumFmt: textFormat}, Number: {}, Time: {CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")}, Day: {CustomNumFmt: new("yyyy-mm-dd")},
	}
	for kind := range formats {
		if x.styles[Kind(kind)], err = x.file.NewStyle(&formats[kind]); err != nil {
			return err
		}
	}
	bold, err := x.file.NewStyle(&excelize.Style{NumFmt: textFormat, Font: &excelize.Font{Bold: true}})
	if err = errors.Join(err, x.file.SetSheetName(x.file.GetSheetName(0), name)); err != nil {
		return err
	}
	if x.stream, err = x.file.NewStreamWriter(name); err != nil {
		return err
	}
	headers := make([]any, len(x.columns))
	for i, column := range x.columns {
		headers[i] = excelize.Cell{StyleID: bold, Value: column.Header}
	}
	return errors.Join(
		x.stream.SetColWidth(1, len(x.columns), 22),
		x.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		x.add(headers))
}

func (x *xlsxWriter) add(values []any) error {
	x.rows++
	return x.stream.SetRow("A"+strconv.Itoa(x.rows), values)
}

func (x *xlsxWriter) Row(cells []string) (err error) {
	values := make([]any, len(cells))
	for i := 0; i < len(cells) && err == nil; i++ {
		if cells[i] != "" {
			values[i], err = x.cell(x.columns[i].Kind, cells[i])
		}
	}
	if err != nil {
		return err
	}
	return x.add(values)
}

func (x *xlsxWriter) cell(kind Kind, text string) (cell excelize.Cell, err error) {
	switch cell.StyleID = x.styles[kind]; {
	case kind == Number && len(strings.Replace(text, ".", "", 1)) <= exactDigits:
		cell.Value, err = strconv.ParseFloat(text, 64)
	case kind == Day:
		cell.Value, err = time.Parse(time.DateOnly, text)
	case kind == Time:
		var at time.Time
		at, err = time.Parse(time.RFC3339Nano, text)
		cell.Value = at.In(x.zone).Truncate(time.Second)
	case strings.HasPrefix(text, "'"):
		// A text cell is never a formula, so the only text to guard is one from which reading would take an apostrophe.
		cell.Value = fitted(guard(text))
	default:
		cell.Value = fitted(text)
	}
	return cell, err
}

// fitted says so where a text is cut, which the library would do silently.
func fitted(text string) string {
	if len(text) <= excelize.TotalCellChars {
		return text
	}
	units := utf16.Encode([]rune(text))
	if len(units) <= excelize.TotalCellChars {
		return text
	}
	return string(utf16.Decode(units[:excelize.TotalCellChars-len(cutMark)])) + cutMark
}

func (x *xlsxWriter) Finish() error {
	if err := x.stream.Flush(); err != nil {
		return err
	}
	// The library would build the whole archive in memory. Given this writer, its own buffer stays empty.
	x.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(x.to) })
	return x.file.Write(io.Discard)
}

func (x *xlsxWriter) Close() error { return x.file.Close() }
