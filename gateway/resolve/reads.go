package resolve

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
	"hiregate/internal/engine/limits"
	"hiregate/store"
)

// RecordReads is the gqlgen extension that records the sensitive values in a reply. It goes before Scope, so that it
// sees no reply that is withheld and no write that is undone.
type RecordReads struct{ DB *store.DB }

var (
	_ graphql.OperationInterceptor = RecordReads{}
	_ graphql.RootFieldInterceptor = RecordReads{}
)

// ExtensionName names the extension for gqlgen.
func (RecordReads) ExtensionName() string { return "RecordReads" }

// Validate has nothing to check.
func (RecordReads) Validate(graphql.ExecutableSchema) error { return nil }

// InterceptOperation records what a query or a subscription's event has shown.
func (r RecordReads) InterceptOperation(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	w, viewer := witnessOf(ctx, r.DB), authz.ViewerFrom(ctx)
	respond := next(ctx)
	return func(ctx context.Context) *graphql.Response {
		response := respond(ctx)
		if response != nil && response.Data != nil && limits.BudgetFrom(ctx).Err() == nil {
			r.DB.Record(viewer, store.Viewed, w.take(&w.sensitive)...)
		}
		return response
	}
}

// InterceptRootField records what a mutation's field has shown, to whoever it was read as.
func (r RecordReads) InterceptRootField(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	if graphql.GetOperationContext(ctx).Operation.Operation != ast.Mutation {
		return next(ctx)
	}
	w := witnessOf(ctx, r.DB)
	w.reader = nil
	reply := next(ctx)
	if shown := w.take(&w.sensitive); reply != graphql.Null {
		r.DB.Record(cmp.Or(w.reader, authz.ViewerFrom(ctx)), store.Viewed, shown...)
	}
	return reply
}
