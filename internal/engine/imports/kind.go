// Package imports brings the rows of a spreadsheet in through the write pipeline, as the person who imports them.
// A product says what a row means, in a Kind. This package matches the columns, reads the cells, and writes in batches.
package imports

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"hiregate/fault"
	"hiregate/internal/engine/sheet"
	"hiregate/store"
)

// Kind is something that can be imported into a tenant.
type Kind struct {
	// Name is in the plural, as in "tickets".
	Name   string
	Fields []Field
	// Note is told to whoever imports.
	Note string
	// Allowed asks the policy whether the viewer may import at all. Each row's write is still judged by itself.
	Allowed func(ctx context.Context, repo *store.Repo, tenant string) (bool, error)
	// Prepare reads, as the viewer, what rows will be compared with. It is called again if another import has written since.
	Prepare func(ctx context.Context, repo *store.Repo, tenant string) (Planner, error)
}

// Field is what a column can be matched to.
type Field struct {
	Name string
	// Also holds other headers for it, the likeliest first, with commas between them.
	Also string
	// Kind is set for numbers and times, whose cells show how the file writes them.
	Kind sheet.Kind
	// Input names the field in a refusal from the write pipeline.
	Input string
	// Needed is set if a file must have it, or else the field Unless.
	Needed bool
	Unless string
}

// Planner says what is to become of a row, and writes nothing. It refuses a row through the record.
type Planner func(ctx context.Context, repo *store.Repo, r *Record) (Entry, error)

// Entry is what is to become of a row.
type Entry struct {
	// Key is the same for two rows of a file that stand for one thing. It may be empty.
	Key string
	// Write is nil for a row that is there already. It returns false if it finds that out only now.
	Write func(ctx context.Context, repo *store.Repo) (created bool, err error)
}

// Settings say how to read a table. They go by the fields' names.
type Settings struct {
	// Columns count from 0.
	Columns map[string]int
	// Values stand for a column that has the same value in every row.
	Values      map[string]string
	DateOrder   sheet.Order
	DecimalMark sheet.Mark
	TimeZone    string
}

// aside is what a header may end in that is no part of its name, as in "Phone (mobile)" and "Email 1".
var aside = regexp.MustCompile(`\s*([(（\[][^)）\]]*[)）\]]|#?1)[\s*:]*$`)

// Match gives each field the leftmost column with its likeliest header.
func (k *Kind) Match(headers []string) map[string]int {
	columns := map[string]int{}
	whole, short := make([]string, len(headers)), make([]string, len(headers))
	for i, header := range headers {
		whole[i], short[i] = sheet.Fold(header), sheet.Fold(aside.ReplaceAllString(header, ""))
	}
	for _, folded := range [][]string{whole, short} {
		for _, f := range k.Fields {
			for name := range strings.SplitSeq(f.Name+","+f.Also, ",") {
				_, matched := columns[f.Name]
				if i := slices.Index(folded, sheet.Fold(name)); i >= 0 && folded[i] != "" && !matched {
					columns[f.Name], whole[i], short[i] = i, "", ""
				}
			}
		}
	}
	return columns
}

// Read reads a file, whose header it knows by the kind's fields.
func (k *Kind) Read(file []byte, o sheet.Options) (*sheet.Table, error) {
	o.Known = func(cells []string) int { return len(k.Match(cells)) }
	return sheet.Read(file, o)
}

// Correct gives a field, however its name is spelled, a column, a value for every row, or neither.
// The column is then no other field's.
func (k *Kind) Correct(s *Settings, name string, column *int, value string) error {
	var names []string
	for _, f := range k.Fields {
		if names = append(names, f.Name); sheet.Fold(f.Name) != sheet.Fold(name) {
			continue
		}
		if s.Values == nil {
			s.Values = map[string]string{}
		}
		maps.DeleteFunc(s.Columns, func(other string, at int) bool { return other == f.Name || column != nil && at == *column })
		if s.Values[f.Name] = value; column != nil {
			s.Columns[f.Name] = *column
		}
		return nil
	}
	return &fault.Error{Code: fault.BadUserInput, Field: "fields", Message: fmt.Sprintf("%.60q is no field; those are %s", name, strings.Join(names, ", "))}
}

const longestValue = 200

// Check refuses settings with which no row under those headers could be read.
func (k *Kind) Check(s Settings, headers []string) error {
	if _, err := sheet.Zone("timeZone", s.TimeZone); err != nil {
		return err
	}
	has := func(name string) bool {
		_, matched := s.Columns[name]
		return matched || s.Values[name] != ""
	}
	for _, f := range k.Fields {
		switch column, matched := s.Columns[f.Name]; {
		case matched && (column < 0 || column >= len(headers)):
			return fault.Input("fields", "must give %s a column from 0 to %d", f.Name, len(headers)-1)
		case matched && s.Values[f.Name] != "":
			return fault.Input("fields", "must give %s a column or a value, not both", f.Name)
		case len(s.Values[f.Name]) > longestValue || store.CheckText("", s.Values[f.Name]) != nil:
			return fault.Input("fields", "must give %s a plain text of at most %d bytes", f.Name, longestValue)
		case f.Needed && !has(f.Name) && !has(f.Unless):
			return &fault.Error{Code: fault.BadUserInput, Field: "fields", Message: "no column is matched to " + f.Name}
		}
	}
	return nil
}

// permit gives one refusal for a tenant that is missing, hidden, or closed to the viewer.
func (k *Kind) permit(ctx context.Context, repo *store.Repo, tenant string) (err error) {
	v, allowed := repo.Viewer(), false
	if v.IsGuest() {
		return fault.New(fault.Unauthenticated, "sign in to import %s", k.Name)
	}
	if v.Confinement == "" || v.Confinement == tenant {
		allowed, err = k.Allowed(ctx, repo.Tx().As(v.ConfinedTo(tenant)), tenant)
	}
	if err == nil && !allowed {
		return fault.New(fault.Forbidden, "you may not import %s for this %s", k.Name, repo.Policy().TenantName())
	}
	return err
}
