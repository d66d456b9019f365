package store

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Archive writes the dossier as a ZIP file: export.json, a TYPE.json for each type, and the files under files/ID/.
// It reads each chunk of a file in a transaction of its own, so end the one that made the dossier first.
func (d *Dossier) Archive(ctx context.Context, w io.Writer) error {
	archive := zip.NewWriter(w)
	entry := func(name string, write func(io.Writer) error) error {
		out, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: d.MadeAt})
		if err != nil {
			return err
		}
		return write(out)
	}
	if err := entry("export.json", asJSON(d)); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(d.rows)) {
		if err := entry(name+".json", asJSON(d.rows[name])); err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(d.files)) {
		if err := entry(d.files[id].pathInArchive(), func(out io.Writer) error { return d.db.Uploads().copyTo(ctx, out, d.files[id]) }); err != nil {
			return err
		}
	}
	return archive.Close()
}

func asJSON[T any](value T) func(io.Writer) error {
	return func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
}

// pathInArchive keeps of the uploader's name for the file only what every system can unpack, and never a folder.
func (f *File) pathInArchive() string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.Trim(f.Name, ". "))
	return "files/" + f.ID + "/" + cmp.Or(name, "file")
}

func (u Uploads) copyTo(ctx context.Context, w io.Writer, f *File) error {
	for position, left := 0, f.Size; left > 0; position++ {
		data, err := u.Chunk(ctx, f.ID, position)
		if err == nil {
			_, err = w.Write(data)
		}
		if err != nil {
			return err
		}
		left -= len(data)
	}
	return nil
}
