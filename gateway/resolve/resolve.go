// Package resolve is what resolvers call, those that are generated and those that a product writes. With package
// loaders it is their only way to a row, so a resolver cannot step around the viewer's policy.
//
// A resolver that writes uses the viewer's repository, and then reads its reply back:
//
//	func (mutationResolver) ClaimTicket(ctx context.Context, id string) (*model.Ticket, error) {
//		repo := resolve.Repo(ctx)
//		ticket, err := store.Update(ctx, repo, id, func(t *model.Ticket) { t.AssigneeID = &repo.Viewer().UserID })
//		if err != nil {
//			return nil, err
//		}
//		return resolve.ReadBackOne[model.Ticket](ctx, ticket)
//	}
package resolve

import (
	"context"
	"log/slog"

	"github.com/99designs/gqlgen/graphql"

	"hiregate/authz"
	"hiregate/internal/engine/auth"
	"hiregate/internal/engine/files"
	"hiregate/internal/engine/stream"
	"hiregate/loaders"
	"hiregate/store"
)

// Schema is a schema with all that was generated from it. The generator writes one, as resolvers.Schema.
type Schema struct {
	Policy     func() (*authz.Policy, error)
	Records    func() []store.Record
	Executable func(Services) graphql.ExecutableSchema
}

// Services are what the gateway gives to resolvers.
type Services struct {
	Auth *auth.Service
	// Files is nil if no field holds a file.
	Files *files.Service
	Log   *slog.Logger
}

// Session is a session that was just opened.
type Session = auth.Session

// ReadAs has the rest of the field's reply read as v, who has just signed in.
func ReadAs(ctx context.Context, v *authz.Viewer) {
	tx := Repo(ctx).Tx()
	loaders.From(ctx).Reset(tx.As(v))
	witnessOf(ctx, tx.DB()).reader = v
}

// ReadableTypes names the types whose lists the viewer may ask for.
func ReadableTypes(ctx context.Context) (names []string) {
	repo := Repo(ctx)
	for _, t := range repo.Policy().Types {
		if repo.MayRead(t) == nil {
			names = append(names, t.Name)
		}
	}
	return names
}

// Added resolves a subscription to the new rows of the struct T that the viewer reads. only is as for Repo.SubscribeAfter,
// and the field's argument after, if it has one, is the cursor.
func Added[T any](ctx context.Context, only map[string]*string) (<-chan *T, error) {
	return stream.Resolve(ctx, subscribe[T](ctx, only), func(n *store.Notice) (*T, error) { return loaders.Find[T](ctx, n.ID) })
}

// Changed resolves a subscription that yields an event E for each change to a row of the struct T that the viewer sees.
func Changed[T, E any](ctx context.Context, only map[string]*string, event func(*store.Notice) *E) (<-chan *E, error) {
	return stream.Resolve(ctx, subscribe[T](ctx, only), func(n *store.Notice) (*E, error) {
		if sees, err := loaders.Sees[T](ctx, n); !sees {
			return nil, err
		}
		return event(n), nil
	})
}

func subscribe[T any](ctx context.Context, only map[string]*string) func() (stream.Source[*store.Notice], error) {
	return func() (stream.Source[*store.Notice], error) {
		repo := Repo(ctx)
		after, _ := graphql.GetFieldContext(ctx).Args["after"].(*string)
		return repo.SubscribeAfter(ctx, store.TypeOf[T](repo), only, after)
	}
}
