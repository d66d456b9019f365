package store

import (
	"context"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	"hiregate/fault"
)

// File describes an upload.
type File struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Size        int    `json:"size"`
	ContentType string `json:"contentType"`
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

// HeldFile returns a file if the viewer reads a field that holds it, and nil otherwise.
func (r *Repo) HeldFile(ctx context.Context, id string) (*File, error) {
	q := r.view.SQL()
	sql := "SELECT f.id, f.name, f.size, f.content_type FROM files f WHERE f.id = " + q.Arg(id, "uuid") + " AND " + r.holdsFile(q)
	var f File
	if err := r.scan(ctx, sql, q.Args(), &f.ID, &f.Name, &f.Size, &f.ContentType); err != nil || f.ID == "" {
		return nil, err
	}
	return &f, nil
}

// holdsFile writes the condition that the viewer reads a field that holds the file called f. SYSTEM reads every field.
func (r *Repo) holdsFile(q *authz.SQL) string {
	holders := []string{"false"}
	for _, t := range r.Policy().Types {
		for _, f := range t.Fields {
			if f.Kind == authz.File && r.view.Readable(t) != authz.Never && r.view.Unmasked(f) != authz.Never {
				holders = append(holders, "EXISTS (SELECT FROM "+t.Table+" t WHERE "+f.In("t")+" = f.id AND "+
					q.Test(r.view.Readable(t), "t")+" AND "+q.Test(r.view.Unmasked(f), "t")+" OFFSET 0)")
			}
		}
	}
	return "(" + strings.Join(holders, " OR ") + ")"
}

// programUpload starts what stands for a guest's address in a program's upload.
const programUpload = "program "

// UploaderOf returns whose a viewer's uploads are. A guest's address is for the caller to add.
func UploaderOf(v *authz.Viewer) Uploader {
	if v.ProgramID != "" {
		return Uploader{Guest: programUpload + v.ProgramID}
	}
	return Uploader{UserID: v.UserID}
}

// attach claims each file that the caller's input newly names, which must be an upload of their own. What SYSTEM or
// a hook sets is not the caller's input, so either may copy a file from one row to another.
func (p *pipeline) attach(ctx context.Context) error {
	if p.Viewer().Holds(authz.System) {
		return nil
	}
	for _, s := range p.named {
		v := s.get(p.row)
		if s.Kind != authz.File || v.null || p.previous != nil && v.equal(s.get(p.previous)) {
			continue
		}
		// Nothing but its unguessable id ties a guest to an upload, so the id works once.
		var contentType string
		by := UploaderOf(p.Viewer())
		err := p.system.scan(ctx, `UPDATE files SET attached_at = now(), guest = NULL WHERE id = $1 AND is_complete
			AND CASE WHEN $2::text = '' THEN guest = $3::text OR $3 = '' AND NOT starts_with(guest, '`+programUpload+`')
				ELSE uploaded_by_id = nullif($2::text, '')::uuid END
			RETURNING content_type`, []any{v.text(), by.UserID, by.Guest}, &contentType)
		switch {
		case err != nil:
			return err
		case contentType == "":
			return &fault.Error{Code: fault.NotFound, Field: p.path(s), Message: "you have no such upload; it may have expired"}
		case s.Directive("valid").Flag("image") && !slices.Contains(webImages, contentType):
			return fault.Input(p.path(s), "must be a PNG, JPEG, WebP or AVIF image")
		}
	}
	return nil
}

// webImages are the types that every browser shows. A field that is drawn on a page takes no other, such as HEIC.
var webImages = []string{"image/png", "image/jpeg", "image/webp", "image/avif"}

// IsImage reports whether a file's media type is that of an image.
func IsImage(contentType string) bool { return strings.HasPrefix(contentType, "image/") }

// DropFiles removes those of the given files, and of the users' uploads, that no row holds. It returns their ids.
func (r *Repo) DropFiles(ctx context.Context, ids, uploaders []string) (dropped []string, err error) {
	system := r.System()
	q := system.view.SQL()
	sql := "WITH gone AS (DELETE FROM files f WHERE (f.id = ANY(" + q.Arg(idArray(ids), "uuid[]") + ") OR f.uploaded_by_id = ANY(" +
		q.Arg(idArray(uploaders), "uuid[]") + ")) AND NOT " + system.holdsFile(q) + " RETURNING f.id) SELECT id FROM gone ORDER BY id"
	err = system.query(ctx, sql, q.Args(), func(rows *sqlx.Rows) error {
		dropped = append(dropped, "")
		return rows.Scan(&dropped[len(dropped)-1])
	})
	return dropped, err
}
