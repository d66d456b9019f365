package resolvers

import (
	"context"

	"hiregate/graph/generated"
	"hiregate/internal/ats"
	"hiregate/loaders"
	"hiregate/store"
)

type viewerResolver struct{}

// Viewer resolves the fields of that type.
func (*Resolver) Viewer() generated.ViewerResolver { return viewerResolver{} }

func (queryResolver) Viewer(ctx context.Context) (*generated.Viewer, error) {
	return viewerOf(ctx), nil
}

func viewerOf(ctx context.Context) *generated.Viewer {
	repo := repoOf(ctx)
	if repo.Viewer().IsGuest() {
		return nil
	}
	viewer := &generated.Viewer{ID: repo.Viewer().UserID, Roles: repo.Viewer().Roles()}
	for _, t := range repo.Policy().Types {
		if repo.MayRead(t) == nil {
			viewer.ReadableTypes = append(viewer.ReadableTypes, t.Name)
		}
	}
	return viewer
}

func (viewerResolver) User(ctx context.Context, v *generated.Viewer) (*ats.User, error) {
	return loaders.Find[ats.User](ctx, v.ID)
}

func (viewerResolver) Candidate(ctx context.Context, _ *generated.Viewer) (*ats.Candidate, error) {
	return loaders.Find[ats.Candidate](ctx, repoOf(ctx).Viewer().CandidateID)
}

func (viewerResolver) Memberships(ctx context.Context, v *generated.Viewer) ([]*ats.EmployerMember, error) {
	seats, err := store.All[ats.EmployerMember](ctx, repoOf(ctx), store.Where("userId", v.ID).And(store.Where("isActive", "true")))
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(seats))
	for i, seat := range seats {
		ids[i] = seat.ID
	}
	return loaders.FindAll[ats.EmployerMember](ctx, ids)
}
