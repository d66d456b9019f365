package files

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/engine/limits"
	"hiregate/store"
)

const (
	// formOverhead is what a multipart form may add to its file.
	formOverhead   = 64 << 10
	discardTimeout = 5 * time.Second
)

type uploader struct {
	*Service
	users, guests *limits.Limiter
}

// incoming is a file as the client describes it.
type incoming struct {
	name string
	io.Reader
	// end checks what follows the file's bytes.
	end func() error
}

func (u *uploader) serve(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	viewer := authz.ViewerFrom(ctx)
	if err := u.db.Read().As(viewer).MayWrite(); err != nil {
		return err
	}
	by, rate := store.UploaderOf(viewer), u.users
	if viewer.IsGuest() {
		by.Guest, rate = u.sign("guest", httpapi.RateKey(ctx)), u.guests
	}
	if err := rate.Take(httpapi.RateKey(ctx), 1); err != nil {
		return err
	}
	most := int64(u.opts.MaxFileBytes + formOverhead)
	if r.ContentLength > most {
		return u.tooLarge()
	}
	r.Body = http.MaxBytesReader(w, r.Body, most)
	in, err := u.open(r)
	if err != nil {
		return err
	}
	file, err := u.keep(ctx, by, in)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "private, no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(http.StatusCreated)
	_ = json.NewEncoder(w).Encode(file) // If the client has gone, the upload expires.
	return nil
}

// open finds the file in a request: the body itself, or the one file of a form.
func (u *uploader) open(r *http.Request) (*incoming, error) {
	in := &incoming{r.URL.Query().Get("name"), r.Body, func() error { return nil }}
	if label, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); label != "multipart/form-data" {
		return in, nil
	}
	form, err := r.MultipartReader()
	if err != nil {
		return nil, u.unreadable(err)
	}
	notOne := fault.Input("file", "must be the only part of the form")
	part, err := form.NextPart()
	if errors.Is(err, io.EOF) || err == nil && part.FileName() == "" {
		return nil, notOne
	}
	if err != nil {
		return nil, u.unreadable(err)
	}
	return &incoming{cmp.Or(in.name, part.FileName()), part, func() error {
		if _, err := form.NextPart(); !errors.Is(err, io.EOF) {
			return notOne
		}
		return nil
	}}, nil
}

// keep stores the file, or nothing. It takes its place in the quota first, which so bounds uploads in progress too.
func (u *uploader) keep(ctx context.Context, by store.Uploader, in *incoming) (*store.File, error) {
	name, err := cleanName(in.name)
	if err != nil {
		return nil, err
	}
	uploads := u.db.Uploads()
	id, err := uploads.Begin(ctx, by, u.opts.MaxPendingUploads)
	if err != nil {
		return nil, err
	}
	if id == "" {
		return nil, &fault.Error{Code: fault.RateLimited, Limit: "max-pending-uploads", RetryAfter: u.opts.UploadLifetime, Message: fmt.Sprintf(
			"%d uploads are not attached to anything (max-pending-uploads); attach one, or wait until they expire", u.opts.MaxPendingUploads)}
	}
	file := &store.File{ID: id, Name: name}
	if err = u.receive(ctx, file, in); err == nil {
		err = uploads.Finish(ctx, file)
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), discardTimeout)
		defer cancel()
		_ = uploads.Discard(ctx, id) // What stays behind expires.
		return nil, err
	}
	return file, nil
}

// receive stores the chunks as they arrive, and fills in the file's description.
func (u *uploader) receive(ctx context.Context, file *store.File, in *incoming) error {
	var format *format
	buffer := make([]byte, chunkSize)
	for position := 0; ; position++ {
		chunk, err := fill(in, buffer)
		if err != nil {
			return u.unreadable(err)
		}
		if len(chunk) == 0 {
			break
		}
		if file.Size += len(chunk); file.Size > u.opts.MaxFileBytes {
			return u.tooLarge()
		}
		if format == nil {
			format = recognize(chunk)
		}
		if format.allows != nil && !format.allows(chunk) {
			return unsupported("it has no known format, and holds bytes that text does not, such as NUL")
		}
		if err := u.db.Uploads().Append(ctx, file.ID, position, chunk); err != nil {
			return err
		}
	}
	if format == nil {
		return fault.Input("file", "is empty")
	}
	if format.whole != nil {
		stored := &chunks{ctx: ctx, uploads: u.db.Uploads(), id: file.ID}
		if !format.whole(stored, int64(file.Size)) {
			return cmp.Or(stored.err, unsupported("it is an archive, an office file of another kind, damaged, or has macros"))
		}
	}
	file.Name, file.ContentType = format.named(file.Name), format.contentType
	return in.end()
}

// fill reads until the buffer is full or the file ends. io.ReadFull cannot tell that end from a body that broke off.
func fill(r io.Reader, buffer []byte) ([]byte, error) {
	n := 0
	for n < len(buffer) {
		read, err := r.Read(buffer[n:])
		if n += read; errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	return buffer[:n], nil
}

func (u *uploader) tooLarge() error {
	return &fault.Error{
		Code: fault.RequestTooLarge, Limit: "max-file-bytes",
		Message: fmt.Sprintf("the file is larger than %d bytes (max-file-bytes)", u.opts.MaxFileBytes),
	}
}

func (u *uploader) unreadable(err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return u.tooLarge()
	}
	return fault.Input("file", "did not arrive whole, or its form is malformed")
}
