package resolve

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
	"hiregate/internal/engine/auth"
	"hiregate/internal/engine/limits"
	"hiregate/internal/engine/plan"
	"hiregate/loaders"
	"hiregate/store"
)

// DefaultWindow is how long a loader waits for more keys when looking ahead has missed one.
const DefaultWindow = time.Millisecond

// Scope is the gqlgen extension that gives resolvers their viewer's transaction and loaders: one read-only
// transaction for a query or a subscription's event, and one that writes for each field of a mutation.
type Scope struct {
	db     *store.DB
	window time.Duration
}

var (
	_ graphql.OperationInterceptor = (*Scope)(nil)
	_ graphql.ResponseInterceptor  = (*Scope)(nil)
	_ graphql.RootFieldInterceptor = (*Scope)(nil)
)

// NewScope returns the extension.
func NewScope(db *store.DB, window time.Duration) *Scope { return &Scope{db, window} }

// ExtensionName names the extension for gqlgen.
func (*Scope) ExtensionName() string { return "Scope" }

// Validate has nothing to check.
func (*Scope) Validate(graphql.ExecutableSchema) error { return nil }

func (s *Scope) with(ctx context.Context, repo *store.Repo) context.Context {
	request := graphql.GetOperationContext(ctx)
	projection := plan.Of(request).Columns(func() map[*authz.Field]bool { return loaders.ProjectionOf(s.db.Policy(), request.Operation) })
	return loaders.With(ctx, loaders.New(repo, projection, s.window))
}

// mutationKey carries whether a mutation has run a field yet. Its fields run one after another.
type mutationKey struct{}

// InterceptOperation runs a subscription's event in its transaction. gqlgen calls a subscription's resolver
// before it asks for a response, and the transport asks for only one.
func (s *Scope) InterceptOperation(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	if graphql.GetOperationContext(ctx).Operation.Operation != ast.Subscription {
		return next(ctx)
	}
	return graphql.OneShot(s.read(ctx, s.db.Read(), func(ctx context.Context) *graphql.Response { return next(ctx)(ctx) }))
}

// InterceptResponse runs a query in its transaction.
func (s *Scope) InterceptResponse(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	operation := graphql.GetOperationContext(ctx).Operation
	kind := operation.Operation
	if kind == ast.Subscription {
		return next(ctx)
	}
	// The transaction that loaded the viewer ends before another starts, or a full pool would deadlock.
	tx, _ := s.db.Shared(ctx)
	switch {
	case kind == ast.Mutation:
		tx.Rollback(ctx)
		return next(context.WithValue(ctx, mutationKey{}, new(bool)))
	case readsChanges(operation.SelectionSet):
		// The log is ordered before the snapshot is taken, so that the feed has all that was committed before the request.
		err := tx.ProveViewer(ctx)
		if tx.Rollback(ctx); err == nil {
			err = s.db.OrderChanges(ctx)
		}
		if err != nil {
			return failed(ctx, err)
		}
		tx = s.db.Read()
	case authz.ViewerFrom(ctx).IsGuest():
		// A guest has no write of their own to read back, and no role that may just have been taken away.
		tx.Rollback(ctx)
		tx = s.db.ReadStale()
	}
	return s.read(ctx, tx, next)
}

func (s *Scope) read(ctx context.Context, tx *store.Tx, next graphql.ResponseHandler) *graphql.Response {
	defer tx.Rollback(ctx)
	repo := tx.As(authz.ViewerFrom(ctx))
	response := next(s.with(ctx, repo))
	// Even a reply without rows can tell what the viewer is, so it goes only to one who is that now.
	if err := tx.ProveViewer(ctx); err != nil {
		return failed(ctx, err)
	}
	// The connection goes back first, since keeping what a reviewer saw takes one.
	tx.Rollback(ctx)
	repo.KeepSightings(ctx)
	return response
}

// failed is a response that has the error and nothing else.
func failed(ctx context.Context, err error) *graphql.Response {
	ctx = graphql.WithFreshResponseContext(ctx)
	graphql.AddError(ctx, err)
	return &graphql.Response{Errors: graphql.GetErrors(ctx)}
}

// InterceptRootField runs a mutation's field and reads its reply in one transaction. Any error in either
// undoes the write, so a field that is not null has been committed.
func (s *Scope) InterceptRootField(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	begun, ok := ctx.Value(mutationKey{}).(*bool)
	if !ok {
		return next(ctx)
	}
	var reply graphql.Marshaler
	viewer, err := authz.ViewerFrom(ctx), error(nil)
	if *begun {
		// An earlier field may have changed the viewer's roles, or ended their session.
		viewer, err = auth.Refresh(ctx, s.db, viewer)
	}
	if *begun = true; err == nil {
		err = s.db.WriteFor(viewer).Do(ctx, viewer, func(repo *store.Repo) error {
			before := len(graphql.GetErrors(ctx))
			if reply = next(s.with(ctx, repo)); len(graphql.GetErrors(ctx)) > before {
				return errReported
			}
			// It is written before the commit, so that a reply that is too large undoes its write.
			var text bytes.Buffer
			reply.MarshalGQL(&text)
			if reply != graphql.Null && reply != graphql.RequiredNull {
				reply = graphql.WriterFunc(func(w io.Writer) { _, _ = w.Write(text.Bytes()) })
			}
			budget := limits.BudgetFrom(ctx)
			budget.Write(text.Len())
			return budget.Err()
		})
	}
	if err == nil {
		return reply
	}
	return failField(ctx, err)
}

// failField reports a root field's error, unless its resolver has.
func failField(ctx context.Context, err error) graphql.Marshaler {
	if !errors.Is(err, errReported) {
		field := graphql.GetRootFieldContext(ctx)
		graphql.AddError(graphql.WithFieldContext(ctx, &graphql.FieldContext{Object: field.Object, Field: field.Field}), err)
	}
	return graphql.Null
}

var errReported = errors.New("the field has reported its error")

// Repo returns the viewer's repository in the transaction of the field being resolved. Only a mutation's can write.
func Repo(ctx context.Context) *store.Repo { return loaders.From(ctx).Repo() }
