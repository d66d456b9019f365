// Package export serves any list as a file, read as the viewer.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"mime"
	"net/http"
	"strconv"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/auth"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/engine/limits"
	"hiregate/internal/engine/persisted"
	"hiregate/internal/engine/sheet"
	"hiregate/store"
)

// Options are the limits on exports. The zero value serves none.
type Options struct {
	MaxRows    int           `name:"max-export-rows" default:"1000000" help:"Most rows in one export. 0 turns exports off."`
	MaxExports int           `name:"max-exports" help:"Most exports running at once (default: a quarter of the pool)."`
	Rate       limits.Rate   `name:"export-rate" default:"120/h" help:"Exports for one user or key."`
	Timeout    time.Duration `name:"export-timeout" default:"10m" help:"Longest time for one export."`
}

// DefaultOptions returns the options that the command line defaults to.
func DefaultOptions() Options {
	return Options{MaxRows: 1_000_000, Rate: limits.Rate{Count: 120, Per: time.Hour}, Timeout: 10 * time.Minute}
}

// Service serves /exports.
type Service struct {
	db    *store.DB
	opts  Options
	log   *slog.Logger
	lists map[string]list
	// layoutsOnly is set under a safelist, where the product's layouts are the only operations that it has listed.
	layoutsOnly bool
	// stall is how long a client may take nothing.
	stall time.Duration
	rate  *limits.Limiter
	// An export holds a connection for as long as its client takes. So it waits for the last one of its user
	// and their tenants, and all together leave most of the pool alone.
	own, all *limits.Shares
}

// New checks the options and the layouts' types.
func New(db *store.DB, opts Options, api httpapi.Config, layouts []Layout, log *slog.Logger) (*Service, error) {
	if opts.MaxRows < 0 || opts.MaxRows > sheet.MostRows || opts.MaxExports < 0 || opts.MaxRows > 0 && opts.Timeout <= 0 {
		return nil, fmt.Errorf("--max-export-rows must be from 0 to %d, --max-exports at least 0 and --export-timeout above zero", sheet.MostRows)
	}
	most := cmp.Or(opts.MaxExports, db.Stats().MaxOpenConnections/4, 1)
	s := &Service{
		db: db, opts: opts, log: log, lists: map[string]list{}, stall: api.RequestTimeout,
		layoutsOnly: api.Safelist == persisted.Enforce || api.Safelist == persisted.IDsOnly,
		rate:        limits.NewLimiter("export-rate", opts.Rate),
		own:         limits.NewShares("max-exports", 1, 1, api.PoolWait), all: limits.NewShares("max-exports", most, most, api.PoolWait),
	}
	for _, t := range db.Policy().Types {
		if !s.layoutsOnly {
			s.lists[listName(t)] = list{t, everyField(t)}
		}
	}
	for _, layout := range layouts {
		t := db.Policy().Type(layout.Type)
		if t == nil || len(layout.Columns) == 0 {
			return nil, errors.New("the layout of an export needs a stored type and its columns: " + layout.Type)
		}
		s.lists[listName(t)] = list{t, layout.Columns}
		s.lists[cmp.Or(layout.Alias, listName(t))] = list{t, layout.Columns}
	}
	return s, nil
}

// Route adds /exports/LIST.csv and /exports/LIST.xlsx, and a person's own archive, behind the guards of api.
func (s *Service) Route(mux *http.ServeMux, api *httpapi.Handler) {
	mux.Handle("GET /exports/{file}", s.downloads(api, s.opts.Timeout, func(ctx context.Context, out *download, r *http.Request) error {
		err := s.serve(ctx, out, r)
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = &fault.Error{Code: fault.Timeout, Limit: "export-timeout", Message: "the export took longer than " + s.opts.Timeout.String() + "; narrow its filter"}
		}
		return err
	}))
	mux.Handle("OPTIONS /exports/{file}", api.Preflight())
	s.routeOwnData(mux, api)
}

// downloads guards a route that streams a file, and breaks the transfer off if it fails once it has begun.
func (s *Service) downloads(api *httpapi.Handler, timeout time.Duration, serve func(context.Context, *download, *http.Request) error) http.Handler {
	return api.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := httpapi.Outlast(r.Context(), timeout)
		defer cancel()
		out := &download{w: w, stall: s.stall}
		switch err := serve(ctx, out, r); {
		case err == nil:
		case !out.begun:
			api.WriteError(w, r, err)
		default:
			s.log.WarnContext(ctx, "export cut short", "trace_id", authz.ViewerFrom(ctx).TraceID, "error", err.Error())
			out.breakOff()
		}
	}))
}

func (s *Service) serve(ctx context.Context, out *download, r *http.Request) error {
	switch {
	case s.opts.MaxRows == 0:
		return &fault.Error{Code: fault.Forbidden, Limit: "max-export-rows", Message: "exports are turned off on this server (max-export-rows)"}
	case authz.ViewerFrom(ctx).IsGuest():
		return fault.New(fault.Unauthenticated, "sign in to export")
	}
	req, err := s.parse(r)
	if err != nil {
		return err
	}
	if err := s.rate.Take(httpapi.RateKey(ctx), 1); err != nil {
		return err
	}
	own, err := s.own.Take(ctx, limits.Claim{Parties: httpapi.Parties(ctx)})
	if err != nil {
		return busy(err, "another export of yours or of a colleague is running")
	}
	defer own.End()
	turn, err := s.all.Take(ctx, limits.Claim{Parties: []string{"all"}})
	if err != nil {
		return busy(err, "the server is busy with other exports")
	}
	defer turn.End()

	tx := s.db.Read()
	defer tx.Rollback(ctx)
	extract, err := s.find(ctx, tx, req)
	if err != nil {
		return err
	}
	if err := extract.Record(); err != nil {
		return err
	}
	out.header = http.Header{
		"Content-Type":           {contentTypes[req.format]},
		"Content-Disposition":    {mime.FormatMediaType("attachment", map[string]string{"filename": req.name + "." + req.format})},
		"Cache-Control":          {"private, no-store"},
		"X-Content-Type-Options": {"nosniff"},
		"X-Row-Count":            {strconv.Itoa(extract.Len())},
	}
	return write(ctx, out, req, extract, func() { tx.Rollback(ctx) })
}

func busy(err error, why string) error {
	if fault.Is(err, fault.RateLimited) {
		fault.From(err).Message = why + " (max-exports); try again shortly"
	}
	return err
}

// find is the one place where an export gets its rows. Here it is known who takes which columns of how many rows,
// and nothing has been sent.
func (s *Service) find(ctx context.Context, tx *store.Tx, req *request) (*store.Extract, error) {
	// The viewer is of the same snapshot as the rows, however long the turn took to come.
	viewer, err := auth.Refresh(ctx, tx, authz.ViewerFrom(ctx))
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(req.columns))
	for i, column := range req.columns {
		paths[i] = column.Path
	}
	extract, fits, err := tx.As(viewer).Extract(ctx, req.t, req.query, paths, s.opts.MaxRows)
	if err == nil && !fits {
		err = &fault.Error{
			Code: fault.RequestTooLarge, Limit: "max-export-rows",
			Message: fmt.Sprintf("the list has more than %d rows (max-export-rows); narrow its filter", s.opts.MaxRows),
		}
	}
	return extract, err
}

// write calls read once it needs the database no longer.
func write(ctx context.Context, out *download, req *request, extract *store.Extract, read func()) (err error) {
	columns := make([]sheet.Column, len(req.columns))
	for i, column := range req.columns {
		columns[i] = sheet.Column{Header: column.Header, Kind: kindOf(extract.Paths[i])}
	}
	var file sheet.Writer
	if req.format == "csv" {
		out.broken = sheet.BrokenCSV
		file, err = sheet.NewCSV(out, columns, req.zone)
	} else {
		file, err = sheet.NewXLSX(out, inWords(req.name), columns, req.zone)
	}
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := extract.Each(ctx, func(_ string, cells []string) error { return file.Row(cells) }); err != nil {
		return err
	}
	read()
	if err := file.Finish(); err != nil {
		return err
	}
	return out.send()
}
