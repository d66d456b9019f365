package resolvers

import (
	"context"
	"time"

	"hiregate/graph/generated"
	"hiregate/internal/recruiting/ats"
	"hiregate/internal/recruiting/hiring"
	"hiregate/loaders"
	"hiregate/store"
)

type retentionPreviewResolver struct{ *Resolver }

// RetentionPreview resolves the fields of that type.
func (r *Resolver) RetentionPreview() generated.RetentionPreviewResolver {
	return retentionPreviewResolver{r}
}

func (queryResolver) RetentionPreview(_ context.Context, employerID string, months int) (*hiring.Retention, error) {
	return hiring.NewRetention(employerID, months, time.Now())
}

func (retentionPreviewResolver) Applications(ctx context.Context, r *hiring.Retention, first *int, after *string) (*store.Connection[ats.Application], error) {
	return loaders.List[ats.Application](ctx, store.Query{Filter: r.DueApplications().Filter(), First: first, After: after})
}

func (retentionPreviewResolver) Inquiries(ctx context.Context, r *hiring.Retention, first *int, after *string) (*store.Connection[ats.Inquiry], error) {
	return loaders.List[ats.Inquiry](ctx, store.Query{Filter: r.DueInquiries().Filter(), First: first, After: after})
}
