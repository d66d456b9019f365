package store

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lib/pq"

	"hiregate/authz"
)

// dossierBatch is how many rows one statement reads.
const dossierBatch = 500

// Dossier is what is stored about one person, as one viewer reads it. Archive writes it out.
type Dossier struct {
	MadeAt time.Time `json:"madeAt"`
	// Counts holds the number of rows by their type's name, and that of the files.
	Counts map[string]int `json:"counts"`
	// MailDeclined lists the topics that they want no mail about.
	MailDeclined []string `json:"mailDeclined"`

	db    *DB
	rows  map[string][]dossierRow
	files map[string]*File
}

// dossierRow holds values by the names of their fields, which only the schema knows.
type dossierRow map[string]any

// Dossier reads the rows that an erasure of the person would find, and those of @kept types that refer to one of them.
// Hidden rows are left out, and masked fields are null. Its caller has decided whose rows the viewer may ask for.
func (r *Repo) Dossier(ctx context.Context, person Person) (*Dossier, error) {
	r = r.Projecting(nil)
	found, err := r.System().traces(ctx, person, false)
	if err != nil {
		return nil, err
	}
	d := &Dossier{r.tx.now(), map[string]int{}, []string{}, r.tx.db, map[string][]dossierRow{}, map[string]*File{}}
	for _, t := range r.Policy().Types {
		kept, err := r.keptAbout(ctx, t, found)
		if err != nil {
			return nil, err
		}
		ids := slices.Concat(found[t.Name], kept)
		slices.Sort(ids)
		for batch := range slices.Chunk(slices.Compact(ids), dossierBatch) {
			if err := d.read(ctx, r, t, batch); err != nil {
				return nil, err
			}
		}
	}
	recipients := []Recipient{r.Secrets().Address(person.Email)}
	for _, id := range found[r.Policy().People.Name] {
		recipients = append(recipients, r.Secrets().Account(id))
	}
	r.recordDossier(found)
	for _, recipient := range recipients {
		topics, err := recipient.OptOuts(ctx)
		if err != nil {
			return nil, err
		}
		d.MailDeclined = append(d.MailDeclined, topics...)
	}
	return d, nil
}

// keptAbout finds the rows of t that outlast the person and lead to them, such as their notifications.
func (r *Repo) keptAbout(ctx context.Context, t *authz.Type, found map[string][]string) ([]string, error) {
	q := r.view.SQL()
	var ways []string
	for _, f := range t.Fields {
		if t.Directive("kept").Present() && f.Kind == authz.ToOne && !f.IsAuthor() && found[f.Target.Name] != nil && r.view.Showing(f) != authz.Never {
			ways = append(ways, "SELECT t.id FROM "+t.Table+" t WHERE "+anyID(q, f.In("t"), found[f.Target.Name])+" AND "+q.Test(r.view.Showing(f), "t"))
		}
	}
	if ways == nil {
		return nil, nil
	}
	var ids pq.StringArray
	err := r.scan(ctx, "SELECT ARRAY("+strings.Join(ways, " UNION ")+")", q.Args(), &ids)
	return ids, err
}

func (d *Dossier) read(ctx context.Context, r *Repo, t *authz.Type, ids []string) error {
	if r.MayRead(t) != nil {
		return nil //nolint:nilerr // A type that they cannot read adds no rows.
	}
	found, err := r.ByID(ctx, t, ids, nil)
	if err != nil || len(found) == 0 {
		return err
	}
	var records []Record
	for _, id := range slices.Sorted(maps.Keys(found)) {
		records, d.rows[t.Name] = append(records, found[id]), append(d.rows[t.Name], dossierRow{})
	}
	d.Counts[t.Name] += len(records)
	rows := d.rows[t.Name][len(d.rows[t.Name])-len(records):]
	for _, f := range t.Fields {
		if f.Def == nil || f.Kind == authz.Computed {
			continue
		}
		valueOf, err := d.column(ctx, r, f, records)
		if err != nil {
			return err
		}
		for i, record := range records {
			rows[i][f.Name] = valueOf(record)
		}
	}
	return nil
}

// column loads what a field of the records leads to, and returns how to write its value.
func (d *Dossier) column(ctx context.Context, r *Repo, f *authz.Field, records []Record) (func(Record) any, error) {
	var ids []string
	for _, record := range records {
		if (f.Kind == authz.ToOne || f.Kind == authz.File) && r.Reference(record, f) != "" {
			ids = append(ids, r.Reference(record, f))
		}
	}
	switch {
	case f.Kind == authz.Links:
		pages, err := r.Related(ctx, f, IDs(records), Query{First: new(MaxPageSize)}, nil)
		return func(record Record) any {
			links := []dossierRow{}
			for _, linked := range cmp.Or(pages[record.Base().ID], &Page{}).Rows {
				links = append(links, r.mention(f.Target, linked))
			}
			return links
		}, err
	case f.Kind == authz.Value || ids == nil:
		return r.table(f.Owner).slots[f].plain, nil
	case f.Kind == authz.ToOne:
		related, err := r.ByID(ctx, f.Target, ids, nil)
		return func(record Record) any { return r.mention(f.Target, related[r.Reference(record, f)]) }, err
	}
	files, err := r.Files(ctx, ids)
	if maps.Copy(d.files, files); len(d.files) > 0 {
		d.Counts["File"] = len(d.files)
	}
	return func(record Record) any {
		if file := files[r.Reference(record, f)]; file != nil {
			return dossierRow{"name": file.Name, "contentType": file.ContentType, "size": file.Size, "path": file.pathInArchive()}
		}
		return nil
	}, err
}

// mention is a related row's id, with its name unless that could be another person's. It is nil for no row.
func (r *Repo) mention(t *authz.Type, record Record) dossierRow {
	if record == nil {
		return nil
	}
	row := dossierRow{"id": record.Base().ID}
	if name := cmp.Or(t.Field("name"), t.Field("title")); name != nil && name.Kind == authz.Value && t.Erasure == nil {
		row[name.Name] = r.table(t).slots[name].plain(record)
	}
	return row
}

// plain returns the slot's value as the API's JSON has it.
func (s *slot) plain(record Record) any {
	switch v := s.get(record); {
	case s.List:
		return append([]string{}, v.items...)
	case v.null:
		return nil
	case s.Scalar == "Int" || s.Scalar == "Boolean":
		return json.RawMessage(v.text())
	default:
		return v.text()
	}
}
