package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"

	"hiregate/fault"
)

const (
	mostParts = 5000
	// A workbook's other parts than its sheets and their strings are parsed whole.
	mostOtherBytes    = 16 << 20
	mostOtherElements = 300_000
	mostStrings       = 2_000_000
	longestString     = 256 << 10
)

var (
	neededPart = regexp.MustCompile(`^(\[content_types\]\.xml|_rels/\.rels|xl/_rels/[^/]+\.rels|xl/(workbook[^/]*|styles|sharedstrings)\.xml|xl/worksheets/[^/]+\.xml)$`)
	errBloated = errors.New("a part asks for too much memory")
)

// checkArchive returns a workbook with only the parts that its values need, each found whole and within bounds.
// The library takes a sheet that breaks off for one that has ended, and bounds only the sum of the parts' sizes.
func checkArchive(data []byte, limits Limits) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(archive.File) > mostParts {
		return nil, damaged(err)
	}
	tooLarge := beyond("max-import-bytes", "unpacks to more than %d bytes, or has a cell, a row or styles far larger than usual", unpacking*limits.MaxBytes)
	// archive/zip fails on a part that is longer than it says.
	var needed []*zip.File
	var all, others float64
	for _, part := range archive.File {
		if name := partName(part); neededPart.MatchString(name) {
			needed, all = append(needed, part), all+float64(part.UncompressedSize64)
			if !isSheet(name) && !isStrings(name) {
				others += float64(part.UncompressedSize64)
			}
		}
	}
	if all > float64(unpacking*limits.MaxBytes) || others > mostOtherBytes {
		return nil, tooLarge
	}
	var checked bytes.Buffer
	out, s := zip.NewWriter(&checked), &scan{Limits: limits}
	for _, part := range needed {
		switch err := s.check(part); {
		case errors.Is(err, errBloated), errors.Is(err, errOverlong):
			return nil, tooLarge
		case fault.Is(err, fault.RequestTooLarge), fault.Is(err, fault.BadUserInput):
			return nil, err
		case err != nil:
			return nil, damaged(err)
		}
		if err := out.Copy(part); err != nil {
			return nil, damaged(err)
		}
	}
	if err := out.Close(); err != nil || s.sheets == 0 {
		return nil, damaged(err)
	}
	return checked.Bytes(), nil
}

func partName(part *zip.File) string { return strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")) }
func isSheet(name string) bool       { return strings.HasPrefix(name, "xl/worksheets/sheet") }
func isStrings(name string) bool     { return name == "xl/sharedstrings.xml" }

// scan counts what a workbook's parts hold.
type scan struct {
	Limits
	sheets, strings, others int
}

func (s *scan) check(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	name, metered := partName(part), &meter{Reader: content}
	if strings.HasPrefix(name, "xl/worksheets/") {
		s.sheets++
	}
	// An item is a string or a row, which the library holds whole.
	itemDepth, itemBytes := 3, longestRow
	if isStrings(name) {
		itemDepth, itemBytes = 2, longestString
	}
	decoder := xml.NewDecoder(metered)
	depth, rows, values := 0, 0, 0
	for {
		if depth < itemDepth {
			metered.allowed, values = itemBytes, 0
		}
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.EndElement:
			depth--
		case xml.StartElement:
			depth++
			switch element.Name.Local {
			case "v", "is":
				if values++; values == 1 {
					rows++
				}
			case "si":
				s.strings++
			}
			if !isSheet(name) && !isStrings(name) {
				s.others++
			}
		}
		switch {
		case rows > s.MaxRows+headRows+1:
			return s.tooLong()
		case values > mostColumns:
			return refuse("has more than %d columns", mostColumns)
		case s.strings > mostStrings || s.others > mostOtherElements:
			return errBloated
		}
	}
}
