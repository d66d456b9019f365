package files

import (
	"context"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/auth"
	"hiregate/store"
)

func (s *Service) download(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	file, err := s.find(ctx, r.PathValue("id"), r.URL.Query().Get("link"))
	if err != nil {
		return err
	}
	disposition, caching := "attachment", "private, no-store"
	if store.IsImage(file.ContentType) {
		disposition, caching = "inline", "private, max-age=300"
	}
	header := w.Header()
	header.Set("Content-Type", file.ContentType)
	header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": file.Name}))
	header.Set("Cache-Control", caching)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	header.Set("Referrer-Policy", "no-referrer")
	// Each of many small ranges could cost a whole chunk. A server may answer them with the whole file.
	if strings.Contains(r.Header.Get("Range"), ",") {
		r.Header.Del("Range")
	}
	stored := &chunks{ctx: ctx, uploads: s.db.Uploads(), id: file.ID}
	http.ServeContent(w, r, "", time.Time{}, io.NewSectionReader(stored, 0, int64(file.Size)))
	if stored.err != nil {
		// The status is sent. The client sees a body that is shorter than its Content-Length.
		s.log.WarnContext(ctx, "download cut short", "trace_id", authz.ViewerFrom(ctx).TraceID, "file", file.ID, "error", stored.err.Error())
	}
	return nil
}

// find asks for the file as the person whom the link was made for, with the roles that they have now.
func (s *Service) find(ctx context.Context, id, link string) (file *store.File, err error) {
	viewer, err := s.linked(id, link)
	if err != nil {
		return nil, err
	}
	viewer.TraceID = authz.ViewerFrom(ctx).TraceID
	if viewer, err = auth.Refresh(ctx, s.db, viewer); err != nil {
		return nil, err
	}
	err = s.db.Read().Do(ctx, viewer, func(repo *store.Repo) error {
		if file, err = repo.HeldFile(ctx, id); file == nil || viewer.IsGuest() || !s.db.RecordsReads() {
			return err
		}
		holders, err := repo.FileHolders(ctx, id)
		s.db.Record(viewer, store.Downloaded, holders...)
		return err
	})
	if err == nil && file == nil {
		return nil, fault.New(fault.NotFound, "there is no such file")
	}
	return file, err
}

// chunks reads a stored file, holding one chunk at a time. It is not safe for concurrent use.
type chunks struct {
	ctx      context.Context
	uploads  store.Uploads
	id       string
	position int
	data     []byte
	// err is the database's failure, for callers that hide it.
	err error
}

func (c *chunks) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		position, within := (int(offset)+n)/chunkSize, (int(offset)+n)%chunkSize
		if c.data == nil || c.position != position {
			c.position = position
			if c.data, c.err = c.uploads.Chunk(c.ctx, c.id, position); c.err != nil {
				return n, c.err
			}
		}
		if within >= len(c.data) {
			return n, io.EOF
		}
		n += copy(p[n:], c.data[within:])
	}
	return n, nil
}
