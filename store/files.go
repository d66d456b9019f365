package store

import (
	"context"

	"github.com/jmoiron/sqlx"
)

// File describes an upload.
type File struct {
	ID          string
	Name        string
	Size        int
	ContentType string
}

// Files describes files by id. The ids must have come from the viewer's own rows, where a mask has had its say;
// row security asks those rows again.
func (r *Repo) Files(ctx context.Context, ids []string) (map[string]*File, error) {
	found := make(map[string]*File, len(ids))
	sql := "SELECT id, name, size, content_type FROM files WHERE id = ANY($1::uuid[])"
	return found, r.query(ctx, sql, []any{idArray(ids)}, func(rows *sqlx.Rows) error {
		var f File
		err := rows.Scan(&f.ID, &f.Name, &f.Size, &f.ContentType)
		found[f.ID] = &f
		return err
	})
}
