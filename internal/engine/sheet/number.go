package sheet

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"
)

// Mark is a file's decimal mark, or "" if that is not known.
type Mark string

// The marks.
const (
	Point Mark = "POINT"
	Comma Mark = "COMMA"
)

// ErrEitherMark is for a number such as 1.234, whose mark may set off thousands or decimals.
var ErrEitherMark = errors.New("could have thousands or decimals after its mark; choose the decimal mark")

var (
	spellings = map[Mark]*regexp.Regexp{
		Point: regexp.MustCompile(`^-?(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3}|)(\.\d+)?(e[+-]?\d{1,2})?$`),
		Comma: regexp.MustCompile(`^-?(\d+|[1-9]\d{0,2}(\.\d{3})+|)(,\d+)?(e[+-]?\d{1,2})?$`),
	}
	toPoint = map[Mark]*strings.Replacer{Point: strings.NewReplacer(",", ""), Comma: strings.NewReplacer(".", "", ",", ".")}
	// spacedGroup is a group of thousands after a space or an apostrophe.
	spacedGroup = regexp.MustCompile(`[ '’](\d{3})\b`)
)

// readings returns what a cell would mean under each mark that it fits.
func readings(cell string) map[Mark]decimal.Decimal {
	text := strings.TrimFunc(strings.ToLower(norm.NFKC.String(cell)), func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) })
	text = strings.Replace(spacedGroup.ReplaceAllString(text, "$1"), "\u2212", "-", 1)
	found := map[Mark]decimal.Decimal{}
	for mark, spelling := range spellings {
		if len(text) <= 40 && spelling.MatchString(text) {
			if n, err := decimal.NewFromString(toPoint[mark].Replace(text)); err == nil {
				found[mark] = n
			}
		}
	}
	return found
}

// MarkShown returns the only mark with which a cell is a number, or "".
func MarkShown(cell string) Mark {
	if found := readings(cell); len(found) == 1 {
		for mark := range found {
			return mark
		}
	}
	return ""
}

// ReadNumber goes by the mark only where a cell fits both. It keeps the 15 digits that a spreadsheet shows.
func (t *Table) ReadNumber(cell string, mark Mark) (decimal.Decimal, error) {
	found := readings(cell)
	switch shown := MarkShown(cell); {
	case len(found) == 0:
		return decimal.Zero, errors.New("must be a number")
	case shown != "":
		mark = shown
	case found[Point].Equal(found[Comma]):
		mark = Point
	case mark == "" && t.Separator == "," && strings.Contains(cell, ","):
		// Where the comma is the decimal mark, a spreadsheet separates cells with something else.
		mark = Point
	case mark == "":
		return decimal.Zero, ErrEitherMark
	}
	return decimal.NewFromString(strconv.FormatFloat(found[mark].InexactFloat64(), 'g', exactDigits, 64))
}

var (
	withExponent = regexp.MustCompile(`^\d(?:[.,](\d+))?[eE]\+?(\d{1,2})$`)
	withPoint    = regexp.MustCompile(`^(\d{6,})[.,]0{1,2}$`)
	asFormula    = regexp.MustCompile(`^="(.*)"$`)
)

// ReadDigits reads a cell such as a phone number, which a spreadsheet may have taken for a quantity.
func (t *Table) ReadDigits(cell string) (string, error) {
	cell = strings.TrimPrefix(asFormula.ReplaceAllString(norm.NFKC.String(cell), "$1"), "'")
	parts := withExponent.FindStringSubmatch(cell)
	if parts == nil {
		return withPoint.ReplaceAllString(cell, "$1"), nil
	}
	// A workbook keeps every digit. CSV gets what was shown, and the zeros that fill it up may stand for any digits.
	if exponent, _ := strconv.Atoi(parts[2]); t.Sheet == "" && len(parts[1]) < exponent || exponent >= exactDigits {
		return "", errors.New("lost digits when a spreadsheet took it for a number; format the column as text, and enter it again")
	}
	n, err := t.ReadNumber(cell, "")
	return n.String(), err
}
