// Package files takes uploads and serves them. Who may fetch a file, and who may attach one, is the store's business.
package files

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/alecthomas/kong"

	"hiregate/fault"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/engine/limits"
	"hiregate/store"
)

const (
	// chunkSize is part of the stored format: every chunk but a file's last has this many bytes.
	chunkSize = 256 << 10
	// largestFile keeps a size within GraphQL's Int.
	largestFile = 1 << 30
)

// Options are the limits on files.
type Options struct {
	MaxFileBytes      int           `name:"max-file-bytes" default:"10485760" help:"Largest upload."`
	MaxPendingUploads int           `name:"max-pending-uploads" default:"20" help:"Most uploads not yet attached, for one user or for the guests at one address."`
	UploadLifetime    time.Duration `name:"upload-lifetime" default:"6h" help:"How long an upload is kept if no row holds it."`
	LinkLifetime      time.Duration `name:"file-link-lifetime" default:"15m" help:"Longest that a file's signed link works."`
	TransferTimeout   time.Duration `name:"file-timeout" default:"5m" help:"Longest time for one upload or download."`
}

// DefaultOptions returns the options that the command line defaults to.
func DefaultOptions() Options {
	var opts Options
	if err := kong.ApplyDefaults(&opts); err != nil {
		panic(err) // a tag above is malformed
	}
	return opts
}

// Service signs links, and serves /files.
type Service struct {
	db   *store.DB
	opts Options
	key  []byte
	log  *slog.Logger
}

// New checks the options and reads the signing key.
func New(ctx context.Context, db *store.DB, opts Options, log *slog.Logger) (*Service, error) {
	switch {
	case opts.MaxFileBytes < 1 || opts.MaxFileBytes > largestFile:
		return nil, errors.New("--max-file-bytes must be from 1 to 1073741824")
	case opts.MaxPendingUploads < 1 || opts.LinkLifetime <= 0 || opts.TransferTimeout <= 0:
		return nil, errors.New("--max-pending-uploads, --file-link-lifetime and --file-timeout must be above zero")
	case opts.UploadLifetime < opts.TransferTimeout:
		return nil, errors.New("--upload-lifetime must be at least --file-timeout, or an upload could expire while it arrives")
	}
	key, err := db.Uploads().Key(ctx)
	if err != nil {
		return nil, err
	}
	return &Service{db: db, opts: opts, key: key, log: log}, nil
}

// Expire removes the files that no row has held for the upload lifetime. Several servers may call it at once.
func (s *Service) Expire(ctx context.Context) error {
	return s.db.Uploads().Sweep(ctx, s.opts.UploadLifetime)
}

// Route adds /files and /files/ID, behind the guards of api.
func (s *Service) Route(mux *http.ServeMux, api *httpapi.Handler, rates httpapi.Rates) {
	up := &uploader{s, limits.NewLimiter("upload-rate", rates.UploadRate), limits.NewLimiter("guest-upload-rate", rates.GuestUploadRate)}
	upload, download := api.Guard(s.transfer(api, up.serve)), api.Guard(s.transfer(api, s.download))
	mux.Handle("POST /files", upload)
	mux.Handle("GET /files/{id}", download)
	mux.Handle("OPTIONS /files", api.Preflight())
	mux.Handle("OPTIONS /files/{id}", api.Preflight())
}

// transfer gives a route the file timeout in place of the request timeout, which a large file on a slow line would pass.
// A client that leaves is noticed at the next read or write.
func (s *Service) transfer(api *httpapi.Handler, serve func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(context.WithoutCancel(r.Context()))
		deadline, control := time.Now().Add(s.opts.TransferTimeout), http.NewResponseController(w)
		// A writer that cannot set deadlines keeps the server's own. The extra second is for the refusal.
		_ = control.SetReadDeadline(deadline)
		_ = control.SetWriteDeadline(deadline.Add(time.Second))
		ctx, cancel := context.WithDeadline(r.Context(), deadline)
		defer cancel()
		err := serve(w, r.WithContext(ctx))
		if err != nil && !time.Now().Before(deadline) {
			err = &fault.Error{Code: fault.Timeout, Limit: "file-timeout", Message: "the transfer took longer than " + s.opts.TransferTimeout.String()}
		}
		if err != nil {
			api.WriteError(w, r, err)
		}
	})
}
