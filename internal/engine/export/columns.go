package export

import (
	"slices"
	"strings"
	"unicode"

	"hiregate/authz"
	"hiregate/internal/engine/sheet"
)

// Layout gives a list the columns that people expect of it, in place of one for each field.
type Layout struct {
	// Type names the stored type. The layout is that of its list, such as "tickets".
	Type string
	// Alias, if set, is a second name for the list.
	Alias   string
	Columns []Column
}

// Column is a header, and the path to its values, such as "requester.name".
type Column struct{ Header, Path string }

func listName(t *authz.Type) string { return strings.ToLower(t.Name[:1]) + authz.Plural(t.Name)[1:] }

// everyField is the layout of a type that has none: its stored fields, with a relation as its row's name and id.
func everyField(t *authz.Type) (columns []Column) {
	for _, f := range t.Fields {
		if f.Def == nil || f.Column == "" && f.Kind != authz.Links {
			continue
		}
		header := inWords(f.Name)
		if f.Target == nil {
			columns = append(columns, Column{header, f.Name})
			continue
		}
		label := labelOf(f.Target)
		if label != nil {
			columns = append(columns, Column{header, f.Name + "." + label.Name})
		}
		if label == nil || f.Kind == authz.ToOne {
			columns = append(columns, Column{header + " ID", f.Name + ".id"})
		}
	}
	return columns
}

// labelOf returns the text by which people know a type's rows: the first that its lists can be ordered by.
func labelOf(t *authz.Type) *authz.Field {
	i := slices.IndexFunc(t.Fields, func(f *authz.Field) bool { return f.Scalar == "String" && f.Directive("sortable").Present() })
	if i < 0 {
		return nil
	}
	return t.Fields[i]
}

// inWords makes a header of a path: "requester.fullName" is "Requester full name".
func inWords(path string) string {
	var spaced strings.Builder
	for _, r := range path {
		if unicode.IsUpper(r) || r == '.' {
			spaced.WriteByte(' ')
		}
		if r != '.' {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	words := strings.Fields(spaced.String())
	for i, word := range words {
		if word == "id" {
			words[i] = "ID"
		} else if i == 0 {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, " ")
}

// kindOf goes by a path's last field. Several values in one cell are a text.
func kindOf(path []*authz.Field) sheet.Kind {
	if slices.ContainsFunc(path, func(f *authz.Field) bool { return f.List }) {
		return sheet.Text
	}
	switch path[len(path)-1].Scalar {
	case "Int", "Decimal":
		return sheet.Number
	case "DateTime":
		return sheet.Time
	case "Date":
		return sheet.Day
	}
	return sheet.Text
}
