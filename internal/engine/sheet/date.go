package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// Order says how a file writes a date such as 01/02/2024, and is "" if that is not known.
type Order string

// The orders.
const (
	DayFirst   Order = "DAY_FIRST"
	MonthFirst Order = "MONTH_FIRST"
)

// ErrEitherOrder is wrapped by the error for a date that could be either.
var ErrEitherOrder = errors.New("choose the date order")

var (
	errNoDate = errors.New("must be a date, such as 2027-03-31")

	// serial is a spreadsheet's count of days, from 1954 to 2091.
	serial  = regexp.MustCompile(`^[2-6]\d{4}([.,]\d+)?$`)
	compact = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)$`)
	clock   = regexp.MustCompile(`(?:t|[\s,]+(?:at |um )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt)? ?(?:([+-])(\d\d?):?(\d\d)?)?$`)
	filler  = regexp.MustCompile(`(\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b|[年月日년월일]`)
	token   = regexp.MustCompile(`\d+|[\pL\pM]+|[^\s,./–-]`)

	// monthNames has English, German, French, Spanish, Italian, Portuguese and Dutch, folded.
	monthNames = [12]string{
		"january januar janner janvier enero gennaio janeiro januari", "february februar fevrier febrero febbraio fevereiro februari",
		"march marz mrz mars marzo marco maart mrt", "april avril abril aprile", "may mai mayo maggio maio mei",
		"june juni juin junio giugno junho", "july juli juillet julio luglio julho", "august aout agosto augustus",
		"september septembre septiembre settembre setembro", "october oktober octobre octubre ottobre outubro",
		"november novembre noviembre novembro", "december dezember decembre diciembre dicembre dezembro", //nolint:misspell // French.
	}
)

// monthNamed takes a name or its start, and returns 0 unless that is one month's.
func monthNamed(word string) (month int) {
	if word = Fold(word); len(word) < 3 {
		return 0
	}
	for i, names := range monthNames {
		if strings.Contains(" "+names, " "+word) {
			if month != 0 {
				return 0
			}
			month = i + 1
		}
	}
	return month
}

// written is a date as it stands in a cell. With open set, day and month are in the order of the cell.
type written struct {
	year, month, day int
	open             bool
	// clock holds the parts of its time, if it has one.
	clock []string
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // What is no number is 0, and so no day, month or year.
	return n
}

func splitDate(cell string) (w written) {
	text := strings.ToLower(norm.NFKC.String(cell))
	if w.clock = clock.FindStringSubmatch(text); w.clock != nil {
		text = strings.TrimSuffix(text, w.clock[0])
	}
	parts := token.FindAllString(filler.ReplaceAllString(compact.ReplaceAllString(text, "$1-$2-$3"), "$1 "), 5)
	if len(parts) == 4 && number(parts[0]) == 0 {
		parts = parts[1:] // The day of the week.
	}
	if len(parts) != 3 {
		return w
	}
	year := parts[2]
	switch {
	case len(parts[0]) == 4 && number(parts[0]) > 0:
		year, w.month, w.day = parts[0], max(number(parts[1]), monthNamed(parts[1])), number(parts[2])
	case monthNamed(parts[0]) > 0:
		w.month, w.day = monthNamed(parts[0]), number(parts[1])
	case monthNamed(parts[1]) > 0:
		w.day, w.month = number(parts[0]), monthNamed(parts[1])
	default:
		w.day, w.month, w.open = number(parts[0]), number(parts[1]), true
	}
	// Two digits are read as Go reads them: 69 is 1969, and 68 is 2068.
	if at, err := time.Parse("06", year); err == nil {
		w.year = at.Year()
	} else if len(year) == 4 {
		w.year = number(year)
	}
	return w
}

func (w written) in(order Order) written {
	if w.open && order == MonthFirst {
		w.day, w.month = w.month, w.day
	}
	return w
}

func (w written) midnight(zone *time.Location) time.Time {
	at := time.Date(w.year, time.Month(w.month), w.day, 0, 0, 0, 0, zone)
	// Where daylight saving starts at midnight, the day starts an hour later.
	if at.Hour() == 23 {
		at = at.Add(time.Hour)
	}
	return at
}

func (w written) exists() bool {
	at := w.midnight(time.UTC)
	return w.year >= 1900 && at.Day() == w.day && int(at.Month()) == w.month
}

// OrderShown returns the only order in which a cell is a date, or "".
func OrderShown(cell string) Order {
	w := splitDate(cell)
	switch day, month := w.in(DayFirst).exists(), w.in(MonthFirst).exists(); {
	case day && !month:
		return DayFirst
	case month && !day:
		return MonthFirst
	}
	return ""
}

// ReadTime reads a date, with or without a time. One that names no zone is in the given one.
func (t *Table) ReadTime(cell string, order Order, zone *time.Location) (at time.Time, hasClock bool, err error) {
	if serial.MatchString(cell) {
		at, hasClock = t.fromSerial(cell, zone)
		return at, hasClock, nil
	}
	w, shown := splitDate(cell), OrderShown(cell)
	switch {
	case order != "" && shown != "" && shown != order:
		return at, false, fmt.Errorf("is no date if the %s comes first", strings.ToLower(strings.TrimSuffix(string(order), "_FIRST")))
	case order == "" && shown == "" && w.open && w.exists() && w.day != w.month:
		const spelled = "2 January"
		return at, false, fmt.Errorf("could be %s or %s; %w", w.midnight(zone).Format(spelled), w.in(MonthFirst).midnight(zone).Format(spelled), ErrEitherOrder)
	}
	if w = w.in(cmp.Or(order, shown)); !w.exists() {
		return at, false, errNoDate
	}
	if w.clock == nil {
		return w.midnight(zone), false, nil
	}
	at, err = w.withClock(zone)
	return at, true, err
}

func (w written) withClock(zone *time.Location) (time.Time, error) {
	hour, minute, second, nanos := number(w.clock[1]), number(w.clock[2]), number(w.clock[3]), number((w.clock[4] + "000000000")[:9])
	half, universal, sign, hoursAhead := w.clock[5], w.clock[6], w.clock[7], number(w.clock[8])
	if hour > 23 || half != "" && hour > 12 || minute > 59 || second > 59 || hoursAhead > 14 {
		return time.Time{}, errNoDate
	}
	if half != "" {
		hour = hour%12 + 12*strings.Index("ap", half)
	}
	if universal != "" || sign != "" {
		zone = time.FixedZone("", number(sign+"1")*(hoursAhead*3600+number(w.clock[9])*60))
	}
	return time.Date(w.year, time.Month(w.month), w.day, hour, minute, second, nanos, zone), nil
}

func (t *Table) fromSerial(cell string, zone *time.Location) (at time.Time, hasClock bool) {
	days, _ := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64) // The pattern has checked it.
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if t.From1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	wall := epoch.Add(time.Duration(math.Round(days*86400)) * time.Second)
	if days == math.Trunc(days) {
		return written{year: wall.Year(), month: int(wall.Month()), day: wall.Day()}.midnight(zone), false
	}
	return time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, zone), true
}
