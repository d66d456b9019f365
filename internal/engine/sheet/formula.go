// Package sheet reads and writes tables as CSV and XLSX, and reads values as people type them into cells.
package sheet

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// formulaStarts are the characters with which a spreadsheet takes a cell for a formula, full-width ones included.
const formulaStarts = "=+-@＝＋－＠"

// needsGuard holds also for a text that looks guarded already, so that unguard gives back exactly what was guarded.
func needsGuard(text string) bool {
	text = strings.TrimLeft(text, "'")
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }))
	return strings.ContainsRune(formulaStarts, first) || text != "" && strings.ContainsAny(text[:1], "\t\r\n")
}

// guard puts an apostrophe before a text that starts like a formula.
func guard(text string) string {
	if needsGuard(text) {
		return "'" + text
	}
	return text
}

func unguard(text string) string {
	if needsGuard(text) {
		return strings.TrimPrefix(text, "'")
	}
	return text
}
