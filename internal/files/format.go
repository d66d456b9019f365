package files

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hiregate/internal/fault"
	"hiregate/store"
)

const (
	maxNameLength = 200
	// maxDirectory bounds what is read of a ZIP archive's directory, which is parsed into memory.
	maxDirectory = 512 << 10
)

// format is a kind of file that is accepted.
type format struct {
	contentType, label string
	// extensions start with the one that is added to a name that has none of them.
	extensions []string
	// allows, if set, checks each chunk, and whole the stored file.
	allows func(chunk []byte) bool
	whole  func(file io.ReaderAt, size int64) bool
}

var (
	pdf  = &format{contentType: "application/pdf", label: "a PDF", extensions: []string{".pdf"}}
	docx = &format{
		contentType: "application/vnd.openxmlformats-officedocument.wordprocessingml.document", label: "a DOCX document",
		extensions: []string{".docx"}, whole: isWordDocument,
	}
	png  = &format{contentType: "image/png", label: "a PNG image", extensions: []string{".png"}}
	jpeg = &format{contentType: "image/jpeg", label: "a JPEG image", extensions: []string{".jpg", ".jpeg"}}
	webp = &format{contentType: "image/webp", label: "a WebP image", extensions: []string{".webp"}}

	// sniffed is by the answers of http.DetectContentType. Whatever else it finds must pass as text.
	sniffed = map[string]*format{
		"application/pdf": pdf, "application/zip": docx, "image/png": png, "image/jpeg": jpeg, "image/webp": webp,
		"text/plain; charset=utf-16le": wideText(binary.LittleEndian), "text/plain; charset=utf-16be": wideText(binary.BigEndian),
	}
	// undeclared is what clients send when they do not know the type. The last is curl's default.
	undeclared = []string{"", "application/octet-stream", "application/x-www-form-urlencoded"}
)

func textFormat(allows func([]byte) bool) *format {
	return &format{contentType: "text/plain", label: "plain text", extensions: []string{".txt"}, allows: allows}
}

// narrowText is UTF-8 or any older encoding that extends ASCII. The bytes are kept as they are.
var narrowText = textFormat(func(chunk []byte) bool {
	return !slices.ContainsFunc(chunk, func(b byte) bool { return isBinary(uint16(b)) })
})

func wideText(order binary.ByteOrder) *format {
	return textFormat(func(chunk []byte) bool {
		for unit := range slices.Chunk(chunk, 2) {
			if len(unit) < 2 || isBinary(order.Uint16(unit)) {
				return false
			}
		}
		return true
	})
}

// isBinary leaves out white space, the DOS end-of-file mark and ESC, which text does hold.
func isBinary(c uint16) bool { return c < '\t' || c > '\r' && c < ' ' && c != 0x1a && c != 0x1b }

// recognize goes by a file's first chunk. The declared type never decides: it can only get a file refused.
func recognize(first []byte, declared string) (*format, error) {
	found := sniffed[http.DetectContentType(first)]
	switch {
	case found != nil:
	// Some generators print a blank line or a byte order mark first, and readers accept that.
	case bytes.HasPrefix(bytes.TrimLeft(first, "\ufeff \t\r\n"), []byte("%PDF-")):
		found = pdf
	case narrowText.allows(first):
		found = narrowText
	default:
		return nil, unsupported()
	}
	// Browsers declare by the extension, and pictures saved from the web often have another format's.
	if declared == found.contentType || slices.Contains(undeclared, declared) || store.IsImage(declared) && store.IsImage(found.contentType) {
		return found, nil
	}
	return nil, fault.New(fault.UnsupportedMediaType, "the file was sent as %.100q but looks like %s; %s", declared, found.label, accepted)
}

const accepted = "send a PDF, a DOCX document without macros, plain text, or a PNG, JPEG or WebP image"

func unsupported() error {
	return fault.New(fault.UnsupportedMediaType, "the file's content is not of an accepted type; %s", accepted)
}

// isWordDocument reads only the archive's directory. Nothing is unpacked.
func isWordDocument(file io.ReaderAt, size int64) bool {
	archive, err := zip.NewReader(tail{file, size - maxDirectory}, size)
	if err != nil {
		return false
	}
	has := func(pattern string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool {
			matched, _ := path.Match(pattern, strings.ToLower(f.Name)) // The patterns below are well formed.
			return matched
		})
	}
	return has(`\[content_types\].xml`) && has("word/document*.xml") && !has("word/vbaproject*")
}

// tail is a file of which only the end can be read.
type tail struct {
	io.ReaderAt
	from int64
}

func (t tail) ReadAt(p []byte, offset int64) (int, error) {
	if offset < t.from {
		return 0, zip.ErrFormat
	}
	return t.ReaderAt.ReadAt(p, offset)
}

// named makes the extension agree with the content, so that a saved file is not opened as a page or a program.
func (f *format) named(name string) string {
	if slices.Contains(f.extensions, strings.ToLower(path.Ext(name))) {
		return name
	}
	return name + f.extensions[0]
}

// cleanName keeps a path's last part, without what file systems forbid and what would reorder the text on screen.
func cleanName(name string) (string, error) {
	if err := store.CheckText("name", name); err != nil {
		return "", err
	}
	name = strings.Trim(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, name[strings.LastIndexAny(name, `/\`)+1:]), ". ")
	switch {
	case name == "":
		return "", fault.Input("name", "is needed, as in /files?name=cv.pdf")
	case utf8.RuneCountInString(name) > maxNameLength:
		return "", fault.Input("name", "must have at most %d characters", maxNameLength)
	}
	return name, nil
}
