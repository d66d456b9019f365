package conn

import "context"

// Unwatched hides the end of ctx from database/sql, which would start a goroutine to close a query's rows. The
// connection still sees it, and fails the query or its rows. The caller must close them.
func Unwatched(ctx context.Context) context.Context { return unwatched{ctx} }

type unwatched struct{ context.Context }

func (unwatched) Done() <-chan struct{} { return nil }

// watched undoes Unwatched.
func watched(ctx context.Context) context.Context {
	if hidden, ok := ctx.(unwatched); ok {
		return hidden.Context
	}
	return ctx
}
