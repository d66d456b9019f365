package imports

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/mail"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"hiregate/fault"
	"hiregate/internal/engine/sheet"
	"hiregate/store"
)

// reading is a table with all that is settled about how to read it.
type reading struct {
	kind  *Kind
	table *sheet.Table
	Settings
	zone  *time.Location
	notes []string
}

func newReading(k *Kind, t *sheet.Table, s Settings) (*reading, error) {
	if err := k.Check(s, t.Header.Cells); err != nil {
		return nil, err
	}
	r := &reading{kind: k, table: t, Settings: s}
	r.zone, _ = sheet.Zone("", s.TimeZone) // It has been checked.
	if s.DateOrder == "" {
		r.DateOrder = shown(r, sheet.Time, sheet.OrderShown, "Dates are read with the %s, as line %d shows.")
	}
	// A workbook's own numbers have a point, however those are written that it holds as text.
	if s.DecimalMark == "" && t.Sheet == "" {
		r.DecimalMark = shown(r, sheet.Number, sheet.MarkShown, "Numbers are read with a decimal %s, as line %d shows.")
	}
	return r, nil
}

// shown returns how the file writes a kind of value, if some cell shows that and none shows otherwise.
func shown[S ~string](r *reading, kind sheet.Kind, shownBy func(cell string) S, note string) (way S) {
	line := 0
	for _, f := range r.kind.Fields {
		column, matched := r.Columns[f.Name]
		for i := 0; matched && f.Kind == kind && i < len(r.table.Rows); i++ {
			switch row := r.table.Rows[i]; {
			case row.Flaw != "":
			case way == "":
				way, line = shownBy(row.Cell(column)), row.Line
			case cmp.Or(shownBy(row.Cell(column)), way) != way:
				return ""
			}
		}
	}
	if way != "" {
		r.notes = append(r.notes, fmt.Sprintf(note, words(string(way)), line))
	}
	return way
}

func words(constant string) string { return strings.ToLower(strings.ReplaceAll(constant, "_", " ")) }

// Record is one row, read by its fields' names. A cell that is empty or refused gives the zero value.
// The first refusal is kept, and the row is then not written.
type Record struct {
	reading *reading
	row     sheet.Row
	problem *store.ImportProblem
}

func (r *Record) cell(field string) string {
	if column, matched := r.reading.Columns[field]; matched {
		return r.row.Cell(column)
	}
	return strings.TrimSpace(r.reading.Values[field])
}

// Refuse gives the cause, which reads on from the field's name. It is kept after the import, so it must not repeat the cell.
func (r *Record) Refuse(field, format string, args ...any) {
	if r.problem == nil {
		r.problem = &store.ImportProblem{Line: r.row.Line, Field: field, Value: excerpt(r.cell(field)), Cause: fmt.Sprintf(format, args...)}
	}
}

// Refused reports whether anything has been.
func (r *Record) Refused() bool { return r.problem != nil }

// excerpt is the start of a cell, fit to store.
func excerpt(cell string) string {
	return fmt.Sprintf("%.80s", strings.ToValidUTF8(strings.ReplaceAll(cell, "\x00", ""), ""))
}

func (r *Record) failed(field string, err error) bool {
	if err == nil || r.problem != nil {
		return err != nil
	}
	r.Refuse(field, "%v", err)
	if errors.Is(err, sheet.ErrEitherOrder) {
		r.problem.Setting = "dateOrder"
	} else if errors.Is(err, sheet.ErrEitherMark) {
		r.problem.Setting = "decimalMark"
	}
	return true
}

// Text keeps a cell's line breaks.
func (r *Record) Text(field string) string {
	text, err := sheet.ReadText(r.cell(field))
	r.failed(field, err)
	return text
}

// Line makes one space of each run of spaces and line breaks.
func (r *Record) Line(field string) string { return strings.Join(strings.Fields(r.Text(field)), " ") }

// Value is Line for a field in which "n/a" or a dash means that there is none.
func (r *Record) Value(field string) string {
	if text := r.Line(field); !sheet.IsBlank(text) {
		return text
	}
	return ""
}

// Email also takes an address with a name, as mail programs copy it.
func (r *Record) Email(field string) string {
	text := r.Value(field)
	if named, err := mail.ParseAddress(text); err == nil {
		text = named.Address
	}
	if text == "" {
		return ""
	}
	email, err := store.CleanEmail("", text)
	if err != nil {
		r.Refuse(field, "%s", strings.TrimSpace(fault.From(err).Message))
	}
	return email
}

// Digits reads a text such as a phone number, which a spreadsheet may have taken for a quantity.
func (r *Record) Digits(field string) string {
	digits, err := r.reading.table.ReadDigits(r.Value(field))
	r.failed(field, err)
	return digits
}

// Time reads a day without a time as its start, and Deadline as its end.
func (r *Record) Time(field string) time.Time {
	at, _ := r.time(field)
	return at
}

// Deadline is Time for the moment at which something ends.
func (r *Record) Deadline(field string) *time.Time {
	at, hasClock := r.time(field)
	if at.IsZero() {
		return nil
	}
	if !hasClock {
		at = time.Date(at.Year(), at.Month(), at.Day(), 23, 59, 59, 0, at.Location())
	}
	return &at
}

func (r *Record) time(field string) (at time.Time, hasClock bool) {
	if text := r.Value(field); text != "" {
		var err error
		at, hasClock, err = r.reading.table.ReadTime(text, r.reading.DateOrder, r.reading.zone)
		r.failed(field, err)
	}
	return at, hasClock
}

// Amount reads a number, with or without its unit or a currency's sign.
func (r *Record) Amount(field, unit string) *store.Decimal {
	text := r.Value(field)
	if text == "" {
		return nil
	}
	text = strings.TrimSuffix(strings.TrimPrefix(strings.ToUpper(text), unit), unit)
	n, err := r.reading.table.ReadNumber(text, r.reading.DecimalMark)
	if r.failed(field, err) {
		return nil
	}
	return new(store.Decimal(n.String()))
}

// Int reads a whole number.
func (r *Record) Int(field string) *int {
	amount := r.Amount(field, "")
	if amount == nil {
		return nil
	}
	n, err := strconv.Atoi(string(*amount))
	if err != nil {
		r.Refuse(field, "must be a whole number")
		return nil
	}
	return &n
}

var itemSeparators = regexp.MustCompile(`[;|\n]`)

// Items reads a list.
func (r *Record) Items(field string) (items []string) {
	for _, item := range itemSeparators.Split(r.Text(field), -1) {
		if item = strings.TrimSpace(item); !sheet.IsBlank(item) {
			items = append(items, item)
		}
	}
	return items
}

// Choices are the values of an enum, by the folded words that stand for them.
type Choices[S ~string] struct {
	byWord map[string]S
	listed string
}

// NewChoices takes an enum's values, and for some of them other words, with commas between them.
func NewChoices[S ~string](values []string, also map[S]string) Choices[S] {
	c := Choices[S]{map[string]S{}, words(strings.Join(values, ", "))}
	for _, value := range values {
		for word := range strings.SplitSeq(value+","+also[S(value)], ",") {
			c.byWord[sheet.Fold(word)] = S(value)
		}
	}
	delete(c.byWord, "")
	return c
}

// Of returns the value that a field's cell stands for.
func (c Choices[S]) Of(r *Record, field string) S {
	text := r.Value(field)
	value, known := c.byWord[sheet.Fold(text)]
	if text != "" && !known {
		r.Refuse(field, "must be one of: %s", c.listed)
	}
	return value
}

// Or is Of for a field in which any other word has a value too.
func (c Choices[S]) Or(r *Record, field string, other S) S {
	text := r.Value(field)
	if text == "" {
		return ""
	}
	return cmp.Or(c.byWord[sheet.Fold(text)], other)
}

var yesOrNo = NewChoices([]string{"YES", "NO"}, map[string]string{"YES": "y,true,1,x,ja,wahr,oui,vrai,si", "NO": "n,false,0,nein,falsch,non,faux"})

// Flag reads yes or no. An empty cell is no.
func (r *Record) Flag(field string) bool { return yesOrNo.Of(r, field) == "YES" }

// sameAs reports whether another row says the same in every matched column.
func (r *Record) sameAs(other sheet.Row) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(r.reading.Columns)), func(column int) bool {
		return !strings.EqualFold(r.row.Cell(column), other.Cell(column))
	})
}

var inputName = regexp.MustCompile(`\b[a-z]+[A-Z]\w*`)

// refuseAs words a refusal from the write pipeline with the fields' names.
func (r *Record) refuseAs(refusal *fault.Error) {
	named := func(input string) string {
		if i := slices.IndexFunc(r.reading.kind.Fields, func(f Field) bool { return f.Input == input && input != "" }); i >= 0 {
			return r.reading.kind.Fields[i].Name
		}
		return ""
	}
	cause := refusal.Message
	field := named(refusal.Field[strings.LastIndex(refusal.Field, ".")+1:])
	if rest, readsOn := strings.CutPrefix(cause, refusal.Field+" "); readsOn && field != "" {
		cause = rest
	} else {
		field, cause = "", "is refused: "+cause
	}
	r.Refuse(field, "%s", inputName.ReplaceAllStringFunc(cause, func(input string) string { return cmp.Or(named(input), input) }))
}
