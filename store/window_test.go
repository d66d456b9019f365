package store

import (
	"encoding/base64"
	"strings"
	"testing"
	"unicode/utf8"

	"hiregate/authz"
)

// FuzzCursor checks that whatever passes for a cursor is safe to send to PostgreSQL as its key's type.
func FuzzCursor(f *testing.F) {
	scalars := []string{"String", "Int", "DateTime", "Date", "Decimal"}
	for i, key := range []string{`"a"`, `"7"`, `"2027-03-01T09:30:00.000001Z"`, `"2027-03-01"`, `"1.50"`, "null"} {
		f.Add(uint8(i), `{"o":"T.key ASC","k":`+key+`,"i":"0193f0aa-0000-7000-8000-00000000000a"}`)
	}
	f.Fuzz(func(t *testing.T, kind uint8, content string) {
		key := &slot{Field: &authz.Field{Name: "key", Owner: &authz.Type{Name: "T"}, Scalar: scalars[int(kind)%len(scalars)]}}
		w := &window{key: key}
		for _, cursor := range []string{content, base64.RawURLEncoding.EncodeToString([]byte(content))} {
			p, err := w.decode(&cursor)
			if err != nil {
				continue
			}
			if id, err := parseID(p.ID); err != nil || id != p.ID {
				t.Fatalf("the id %q is not canonical", p.ID)
			}
			if p.Key == nil {
				continue
			}
			if again, err := key.parse(*p.Key); err != nil || again != *p.Key || !utf8.ValidString(again) || strings.ContainsRune(again, 0) {
				t.Fatalf("the key %q is not canonical", *p.Key)
			}
		}
	})
}
