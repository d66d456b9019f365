package isolation

import (
	"archive/zip"
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"hiregate/authz"
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

// markerStem starts every marker. It is one word to a search too, so it also shows in the columns that are derived from a text.
const markerStem = "zqmark"

func TestEveryPersonalFieldIsExportedAndThenErased(t *testing.T) {
	t.Parallel()
	w := newWorld(*firstSeed, peoplePerWorld)
	s := w.start(t, apitest.Both)
	s.Exec("UPDATE reports SET reporter_id = $1 WHERE reporter_id IS NULL", w.rows["User"][0].id)
	s.Exec("INSERT INTO file_chunks SELECT id, 0, 'x' FROM files")
	markers, addresses := w.mark(t, s)
	if dump := dumpOf(s); !strings.Contains(dump, markerStem) || !strings.Contains(dump, hex.EncodeToString([]byte(markerStem))) {
		t.Fatal("the dump shows no marker before the erasure")
	}

	system, exported := new(authz.Viewer).AsSystem(), ""
	for _, email := range addresses {
		var dossier *store.Dossier
		err := s.DB.Read().Do(t.Context(), system, func(repo *store.Repo) (err error) {
			dossier, err = repo.Dossier(t.Context(), store.Person{Email: email})
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		exported += unpacked(t, dossier)
	}
	for marker, place := range markers {
		if !strings.Contains(exported, marker) {
			t.Errorf("nobody's export has %s", place)
		}
	}

	for _, email := range addresses {
		err := s.DB.Write().Do(t.Context(), system, func(repo *store.Repo) error {
			_, err := repo.Erase(t.Context(), store.Person{Email: email})
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	for line := range strings.Lines(dumpOf(s)) {
		if strings.Contains(line, markerStem) || strings.Contains(line, hex.EncodeToString([]byte(markerStem))) {
			t.Errorf("everyone is erased, and there is still %s", line)
		}
	}
}

// mark gives each text and file that is not @kept, in each row that can be a person's, a value of its own.
// It returns where each marker stands, and the addresses by which an operator can ask for someone.
func (w *world) mark(t *testing.T, s *apitest.Server) (markers map[string]string, addresses []string) {
	markers = map[string]string{}
	for _, of := range apitest.Policy().Types {
		if of.Erasure == nil || of.Directive("kept").Present() {
			continue
		}
		if len(w.rows[of.Name]) == 0 {
			t.Fatalf("the world has no %s", of.Name)
		}
		for _, f := range of.Fields {
			text := f.Scalar == "String" && !f.Directive("generated").Present() && f.Directive("valid").Text("format") != "CURRENCY"
			if !text && f.Kind != authz.File || f.Directive("kept").Present() {
				continue
			}
			for _, r := range w.rows[of.Name] {
				marker := fmt.Sprintf("%s%dq", markerStem, len(markers))
				markers[marker] = r.name + "." + f.Name
				switch {
				case f.Kind == authz.File:
					s.Exec("UPDATE files SET name = $2, size = length($2) WHERE id = $1", r.stored(f), marker)
					s.Exec("UPDATE file_chunks SET data = convert_to($2, 'UTF8') WHERE file_id = $1", r.stored(f), marker)
					continue
				case f.List:
					marker = "{" + marker + "}"
				case f.IsAddress():
					marker += "@world.example"
					// The contact address on an account's profile leads to nobody.
					if r.ref("user") == nil {
						addresses = append(addresses, marker)
					}
				}
				s.Exec("UPDATE "+of.Table+" t SET "+strings.TrimPrefix(f.In("t"), "t.")+" = $2 WHERE id = $1", r.id, marker)
			}
		}
	}
	return markers, addresses
}

// dumpOf is every row of every table as a line of text, with bytes in hexadecimal.
func dumpOf(s *apitest.Server) string {
	var selects []string
	for _, table := range s.Column("SELECT format('%I.%I', schemaname, tablename) FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')") {
		selects = append(selects, fmt.Sprintf("SELECT '%[1]s ' || lower(t::text) FROM %[1]s t", table))
	}
	return strings.Join(s.Column(strings.Join(selects, " UNION ALL ")), "\n")
}

// unpacked returns an archive's JSON, having checked that each file which it names is there, and holds its own name as mark left it.
func unpacked(t *testing.T, dossier *store.Dossier) string {
	var archive bytes.Buffer
	if err := dossier.Archive(t.Context(), &archive); err != nil {
		t.Fatal(err)
	}
	entries, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	if err != nil {
		t.Fatal(err)
	}
	var texts, files []string
	for _, entry := range entries.File {
		body, err := entry.Open()
		if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(body)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(entry.Name, "files/") {
			texts = append(texts, string(content))
		} else if files = append(files, entry.Name); !strings.HasSuffix(entry.Name, "/"+string(content)) {
			t.Errorf("%s holds %q", entry.Name, content)
		}
	}
	all := strings.Join(texts, "")
	if strings.Count(all, `"path": `) != len(files) || slices.ContainsFunc(files, func(name string) bool { return !strings.Contains(all, name) }) {
		t.Errorf("the archive has the files %v, which are not those that it names in %s", files, all)
	}
	return all
}
