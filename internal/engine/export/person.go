package export

import (
	"context"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/auth"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/engine/limits"
	"hiregate/store"
)

const (
	ownDataPath    = "/exports/my-data.zip"
	ownDataPurpose = "export"
	linkLifetime   = 15 * time.Minute
	// ownDataTimeout is not --export-timeout, since a person gets their data even where lists cannot be exported.
	ownDataTimeout = 10 * time.Minute
)

// ownDataRate leaves room to try a download again.
var ownDataRate = limits.Rate{Count: 10, Per: time.Hour}

// Link is where a person fetches their own data.
type Link struct {
	URL       string
	ExpiresAt time.Time
}

// OwnDataLink returns a link that stands in for the viewer's Authorization header, and voids their last one.
// The archive is made when it is fetched, so no copy of a person's data is kept.
func OwnDataLink(ctx context.Context, repo *store.Repo) (*Link, error) {
	v, secrets := repo.Viewer(), repo.Secrets()
	if err := auth.RequireUser(v); err != nil {
		return nil, err
	}
	if _, err := secrets.VoidRequests(ctx, v.UserID, ownDataPurpose); err != nil {
		return nil, err
	}
	request, err := secrets.Request(ctx, v.UserID, ownDataPurpose, "")
	if err != nil {
		return nil, err
	}
	// The session is part of the secret, so the link ends with it.
	token, _ := store.NewToken()
	token += "." + hex.EncodeToString(v.Session)
	link := &Link{ownDataPath + "?link=" + token, time.Now().Add(linkLifetime).Truncate(time.Second)}
	return link, secrets.KeepRequestToken(ctx, store.HashToken(token), request, link.ExpiresAt)
}

func (s *Service) routeOwnData(mux *http.ServeMux, api *httpapi.Handler) {
	rate := limits.NewLimiter("own-data-rate", ownDataRate)
	mux.Handle("GET "+ownDataPath, s.downloads(api, ownDataTimeout, func(ctx context.Context, out *download, r *http.Request) error {
		dossier, err := s.ownData(ctx, r.URL.Query().Get("link"), rate)
		if err != nil {
			return err
		}
		out.header = http.Header{
			"Content-Type": {"application/zip"}, "Content-Disposition": {"attachment; filename=my-data.zip"},
			"Cache-Control": {"private, no-store"}, "X-Content-Type-Options": {"nosniff"}, "Referrer-Policy": {"no-referrer"},
		}
		if err := dossier.Archive(ctx, out); err != nil {
			return err
		}
		return out.send()
	}))
}

func (s *Service) ownData(ctx context.Context, token string, rate *limits.Limiter) (*store.Dossier, error) {
	tx := s.db.Read()
	defer tx.Rollback(ctx)
	secrets := tx.As(authz.ViewerFrom(ctx)).Secrets()
	request, err := secrets.RequestWith(ctx, store.HashToken(token))
	if err != nil {
		return nil, err
	}
	if request == nil || request.Purpose != ownDataPurpose {
		return nil, fault.New(fault.Forbidden, "the link is not valid or has expired; ask for your data again")
	}
	if err := rate.Take(request.UserID, 1); err != nil {
		return nil, err
	}
	viewer := &authz.Viewer{UserID: request.UserID, TraceID: authz.ViewerFrom(ctx).TraceID}
	if _, session, _ := strings.Cut(token, "."); session != "" {
		viewer.Session, _ = hex.DecodeString(session) // It is as it was stored.
	}
	if viewer, err = auth.Refresh(ctx, tx, viewer); err != nil {
		return nil, err
	}
	// Anyone can type any address, so it leads to more rows only once it is verified.
	email, verified, err := secrets.AddressOf(ctx, viewer.UserID)
	if err != nil {
		return nil, err
	}
	if !verified {
		email = ""
	}
	return tx.As(viewer).Dossier(ctx, store.Person{Email: email, IDs: []string{viewer.UserID}})
}
