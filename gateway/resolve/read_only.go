package resolve

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
)

// ReadOnly is the gqlgen extension that refuses every mutation to a viewer who only reads. The policy refuses their
// own writes, but a resolver may leave its writing to SYSTEM. It goes after Scope.
type ReadOnly struct{}

var _ graphql.RootFieldInterceptor = ReadOnly{}

// ExtensionName names the extension for gqlgen.
func (ReadOnly) ExtensionName() string { return "ReadOnly" }

// Validate has nothing to check.
func (ReadOnly) Validate(graphql.ExecutableSchema) error { return nil }

// InterceptRootField makes the check.
func (ReadOnly) InterceptRootField(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	if ctx.Value(mutationKey{}) != nil {
		if err := Repo(ctx).MayWrite(); err != nil {
			return failField(ctx, err)
		}
	}
	return next(ctx)
}
