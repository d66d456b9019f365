package sheet

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	address = regexp.MustCompile(`^[^\s@]+@[^\s@]+\.[^\s@]+$`)
	// errorValue is what a spreadsheet shows, and saves, for a formula that has failed or a column that is too narrow.
	errorValue = regexp.MustCompile(`^#(N/A|NV|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR|WERT|BEZUG)!|NAME\?|#{2,})$`)
	oddSpaces  = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\u00a0", " ", "\u202f", " ", "\u200b", "", "\ufeff", "")
)

// trim also drops what exports pad a cell with, and marks of direction.
func trim(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == 0x1a || unicode.Is(unicode.Cf, r) && r < 0xe0000
	})
}

// ReadText returns a cell's text in one spelling. An error here reads on from the column's name.
func ReadText(cell string) (string, error) {
	text := norm.NFC.String(oddSpaces.Replace(cell))
	switch {
	case errorValue.MatchString(text):
		return "", errors.New("holds a spreadsheet's error in place of a value")
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }):
		return "", errors.New("holds control characters")
	case strings.HasSuffix(text, cutMark):
		return "", errors.New("was cut when it was exported; export it as CSV")
	}
	return text, nil
}

// Fold leaves what two spellings of a word or a name have in common: no case, accents, spaces or punctuation.
// It keeps + and #, which tell C from C++ and C#.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) && (r < 0x300 || r > 0x36f) || r == '+' || r == '#' {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}

// IsBlank reports whether a cell only says that there is no value.
func IsBlank(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "--", "–", "—", "n/a", "n.a.", "null", `\n`:
		return true
	}
	return false
}
