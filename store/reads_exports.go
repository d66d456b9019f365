package store

import (
	"maps"
	"slices"

	"hiregate/authz"
)

// Record puts the extract in the read log as an export: its list at once, and its rows as Each reads them.
func (e *Extract) Record() error {
	db := e.repo.tx.db
	if err := db.mayRecord(e.Len()); err != nil {
		return err
	}
	e.recorded = db.RecordsReads()
	db.Record(e.repo.Viewer(), Exported, Shown{Type: e.Type})
	return nil
}

// shown lists the batch's rows that have a sensitive value in a cell, and all its own if their type has such fields.
func (e *Extract) shown(repo *Repo) (shown []Shown) {
	var walk func(x *extracted, t *authz.Type, depth int, paths [][]*authz.Field)
	walk = func(x *extracted, t *authz.Type, depth int, paths [][]*authz.Field) {
		sensitive := repo.tx.db.Sensitive(t)
		inCells := slices.DeleteFunc(slices.Clone(sensitive), func(f *authz.Field) bool {
			return !slices.ContainsFunc(paths, func(path []*authz.Field) bool { return path[depth] == f })
		})
		for _, row := range x.all() {
			fields := slices.DeleteFunc(slices.Clone(inCells), func(f *authz.Field) bool { return len(repo.table(t).slots[f].get(row).items) == 0 })
			if len(fields) > 0 || depth == 0 && sensitive != nil {
				shown = append(shown, Shown{t, row.Base().ID, fields})
			}
		}
		for _, far := range x.below {
			walk(far, far.via.Target, depth+1, slices.DeleteFunc(slices.Clone(paths), func(path []*authz.Field) bool { return path[depth] != far.via }))
		}
	}
	walk(e.root, e.Type, 0, e.Paths)
	return shown
}

func (x *extracted) all() []Record {
	rows := slices.Collect(maps.Values(x.rows))
	for _, page := range x.linked {
		rows = append(rows, page.Rows...)
	}
	return rows
}

// recordDossier records a person's archive as the export of their account. An operator's is also that of their rows that have sensitive fields.
func (r *Repo) recordDossier(found map[string][]string) {
	var rows []Shown
	for _, t := range r.Policy().Types {
		for _, id := range found[t.Name] {
			if t == r.Policy().People || r.tx.db.Sensitive(t) != nil && r.Viewer().Holds(authz.System) {
				rows = append(rows, Shown{Type: t, ID: id})
			}
		}
	}
	r.tx.db.Record(r.Viewer(), Exported, rows...)
}
