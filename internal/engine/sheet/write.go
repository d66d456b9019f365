package sheet

import (
	"encoding/csv"
	"io"
	"time"
)

// Kind says what a column's cells hold.
type Kind int

// The kinds. A Number is written with a point and no grouping, a Time as in RFC 3339, and a Day as in 2027-03-01.
const (
	Text Kind = iota
	Number
	Time
	Day
)

// Column is a column to write.
type Column struct {
	Header string
	Kind   Kind
}

// Writer writes a table row by row. The file is whole only once Finish has succeeded. The caller must call Close.
type Writer interface {
	Row(cells []string) error
	Finish() error
	Close() error
}

// BrokenCSV ends a CSV file that has failed midway, for a client that cannot tell a broken transfer from its end.
// A person reads it, and a parser stops at its open quote.
const BrokenCSV = "\n\"THE EXPORT FAILED HERE, AND THIS FILE IS NOT WHOLE"

type csvWriter struct {
	out     *csv.Writer
	columns []Column
	zone    *time.Location
	record  []string
}

// NewCSV writes UTF-8 with a byte order mark, without which Excel takes it for the system's code page.
func NewCSV(w io.Writer, columns []Column, zone *time.Location) (Writer, error) {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return nil, err
	}
	c := &csvWriter{csv.NewWriter(w), columns, zone, make([]string, len(columns))}
	for i, column := range columns {
		c.record[i] = guard(column.Header)
	}
	return c, c.out.Write(c.record)
}

func (c *csvWriter) Row(cells []string) error {
	for i, cell := range cells {
		switch kind := c.columns[i].Kind; {
		case kind == Text:
			cell = guard(cell)
		case kind == Time && cell != "":
			at, err := time.Parse(time.RFC3339Nano, cell)
			if err != nil {
				return err
			}
			cell = at.In(c.zone).Format(time.RFC3339Nano)
		}
		c.record[i] = cell
	}
	return c.out.Write(c.record)
}

func (c *csvWriter) Finish() error {
	c.out.Flush()
	return c.out.Error()
}

func (*csvWriter) Close() error { return nil }
