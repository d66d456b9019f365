package resolvers

import (
	"context"

	"hiregate/graph/generated"
	"hiregate/store"
)

type fileResolver struct{ *Resolver }

// File resolves the fields of that type.
func (r *Resolver) File() generated.FileResolver { return fileResolver{r} }

func (r fileResolver) URL(ctx context.Context, f *store.File) (string, error) {
	return r.Files.Link(repoOf(ctx).Viewer(), f.ID), nil
}
