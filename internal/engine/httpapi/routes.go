package httpapi

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// Parties names whose shares a guarded request counts against: its viewer, and the tenants where they have a seat.
func Parties(ctx context.Context) []string { return visitFrom(ctx).parties }

// Preflight is the handler for OPTIONS on a guarded route.
func (h *Handler) Preflight() http.Handler {
	return h.Guard(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }))
}

// Outlast gives a guarded request its own timeout in place of the request timeout. Until that has passed,
// it still ends when its client leaves.
func Outlast(request context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(request), timeout)
	stop := context.AfterFunc(request, func() {
		if errors.Is(request.Err(), context.Canceled) {
			cancel()
		}
	})
	return ctx, func() {
		stop()
		cancel()
	}
}
