package store

import "context"

// Call describes one piece of the store's work, without any value of a row.
type Call struct {
	// Operation is a repository's "get", "list", "related", "check", "aggregate", "create", "update", "move"
	// or "delete", or Statement.
	Operation string
	// Type names the stored type, if there is one.
	Type string
	// Keys is the size of a batch.
	Keys int
	// SQL is a statement's text, with placeholders.
	SQL string
}

// Statement is the Operation of each SQL statement, within the operation that sent it.
// The commands that open and close a transaction or name its viewer are not reported.
const Statement = "sql"

// Middleware wraps every call. It can observe one, bound its time or fail it, but sees neither rows nor the viewer's repository.
type Middleware func(ctx context.Context, call Call, next func(context.Context) error) error

type unobservedKey struct{}

// unobserved keeps work from the middleware. The read log's batches come at any moment, and belong to no request.
func unobserved(ctx context.Context) context.Context {
	return context.WithValue(ctx, unobservedKey{}, true)
}

func through(ctx context.Context, chain []Middleware, call Call, work func(context.Context) error) error {
	if len(chain) == 0 || ctx.Value(unobservedKey{}) != nil {
		return work(ctx)
	}
	return chain[0](ctx, call, func(ctx context.Context) error { return through(ctx, chain[1:], call, work) })
}

// observe runs work inside the middleware chain.
func observe[T any](ctx context.Context, db *DB, call Call, work func(context.Context) (T, error)) (result T, err error) {
	err = through(ctx, db.config.Middleware, call, func(ctx context.Context) error {
		result, err = work(ctx)
		return err
	})
	return result, err
}
