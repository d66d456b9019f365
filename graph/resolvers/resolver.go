// Package resolvers connects the GraphQL schema to the loaders and the store: arguments in, one call, result out.
// It holds no SQL and makes no access decision. derived.go has the resolvers that every stored type gets.
package resolvers

import (
	"log/slog"

	"hiregate/graph/generated"
	"hiregate/internal/auth"
	"hiregate/internal/files"
)

// Resolver is the root of the resolvers. It holds no way to a row: those come from the operation's Scope.
type Resolver struct {
	Auth  *auth.Service
	Files *files.Service
	Log   *slog.Logger
}

type (
	queryResolver    struct{ *Resolver }
	mutationResolver struct{ *Resolver }
)

// Query resolves the root of reads.
func (r *Resolver) Query() generated.QueryResolver { return queryResolver{r} }

// Mutation resolves the root of writes.
func (r *Resolver) Mutation() generated.MutationResolver { return mutationResolver{r} }
