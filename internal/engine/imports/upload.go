package imports

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/engine/limits"
	"hiregate/internal/engine/sheet"
	"hiregate/store"
)

// atOnce is how many files a server parses, and how many it imports, at one time.
const atOnce = 2

// Options are the settings of a Service.
type Options struct {
	sheet.Limits
	// Timeout bounds an upload, and Poll is how often queued imports are looked for.
	Timeout, Poll time.Duration
}

// DefaultLimits returns the limits that the command line defaults to.
func DefaultLimits() sheet.Limits { return sheet.Limits{MaxBytes: 32 << 20, MaxRows: 100_000} }

// Service takes files, and works on the imports that have been started.
type Service struct {
	db    *store.DB
	kinds Kinds
	opts  Options
	log   *slog.Logger
	rate  *limits.Limiter
	// A file is in memory while it arrives, and takes several times as much while it is parsed.
	arriving, parsing *limits.Shares
}

// New checks the options.
func New(db *store.DB, kinds Kinds, opts Options, api httpapi.Config, log *slog.Logger) (*Service, error) {
	if opts.MaxBytes < 0 || opts.MaxBytes > 1<<30 || opts.MaxRows < 0 {
		return nil, errors.New("--max-import-bytes must be from 0 to 1073741824, and --max-import-rows at least 0")
	}
	return &Service{
		db: db, kinds: kinds, opts: opts, log: log, rate: limits.NewLimiter("upload-rate", api.UploadRate),
		arriving: limits.NewShares("pool-share", 1, 1, api.PoolWait), parsing: limits.NewShares("pool-share", atOnce, atOnce, api.PoolWait),
	}, nil
}

// Route adds /imports/KIND, behind the guards of api.
func (s *Service) Route(mux *http.ServeMux, api *httpapi.Handler) {
	mux.Handle("POST /imports/{kind}", api.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := httpapi.Outlast(r.Context(), s.opts.Timeout)
		defer cancel()
		// A writer that cannot set deadlines keeps the server's own.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(s.opts.Timeout))
		id, err := s.upload(ctx, r)
		if err != nil {
			api.WriteError(w, r, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "private, no-store")
		w.WriteHeader(http.StatusCreated)
		_, _ = w.Write(encode(map[string]string{"id": id})) // If the client has gone, the import expires.
	})))
	mux.Handle("OPTIONS /imports/{kind}", api.Preflight())
}

func (s *Service) upload(ctx context.Context, r *http.Request) (id string, err error) {
	k, query, viewer := s.kinds.Named(r.PathValue("kind")), r.URL.Query(), authz.ViewerFrom(ctx)
	if k == nil {
		return "", fault.New(fault.NotFound, "there is no such kind of import")
	}
	parameter := s.db.Policy().TenantName() + "Id"
	tenant, err := store.ParseID(parameter, query.Get(parameter))
	if err != nil {
		return "", err
	}
	if err := s.db.Read().Do(ctx, viewer, func(repo *store.Repo) error { return k.permit(ctx, repo, tenant) }); err != nil {
		return "", err
	}
	if err := s.rate.Take(httpapi.RateKey(ctx), 1); err != nil {
		return "", err
	}
	t, cells, err := s.read(ctx, k, r)
	if err != nil {
		return "", err
	}
	err = s.db.Write().Do(ctx, viewer, func(repo *store.Repo) error {
		id, err = add(ctx, repo, k, tenant, query.Get("name"), t, cells)
		return err
	})
	return id, err
}

func (s *Service) read(ctx context.Context, k *Kind, r *http.Request) (t *sheet.Table, cells []byte, err error) {
	if r.ContentLength > int64(s.opts.MaxBytes) {
		return nil, nil, s.opts.TooLarge()
	}
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		return nil, nil, fault.New(fault.UnsupportedMediaType, "send the file itself as the body, not a form")
	}
	arriving, err := s.arriving.Take(ctx, limits.Claim{Parties: httpapi.Parties(ctx)})
	if err != nil {
		return nil, nil, err
	}
	defer arriving.End()
	data, err := io.ReadAll(io.LimitReader(r.Body, int64(s.opts.MaxBytes)+1))
	if err != nil {
		return nil, nil, fault.Input("file", "did not arrive whole")
	}
	parsing, err := s.parsing.Take(ctx, limits.Claim{Parties: []string{"all"}, Patient: true})
	if err != nil {
		return nil, nil, err
	}
	defer parsing.End()
	query := r.URL.Query()
	if t, err = k.Read(data, sheet.Options{Limits: s.opts.Limits, Encoding: query.Get("encoding"), Sheet: query.Get("sheet")}); err != nil {
		return nil, nil, err
	}
	cells, err = pack(t)
	return t, cells, err
}
