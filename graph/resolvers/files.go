package resolvers

import (
	"context"

	"hiregate/graph/generated"
	"hiregate/store"
)

type fileResolver struct{}

// File resolves the fields of that type.
func (*Resolver) File() generated.FileResolver { return fileResolver{} }

func (fileResolver) URL(_ context.Context, f *store.File) (string, error) {
	return "/files/" + f.ID, nil
}
