package resolvers

import (
	"context"

	"hiregate/graph/generated"
	"hiregate/internal/ats"
	"hiregate/loaders"
)

// Subscription resolves the root of live updates.
func (*Resolver) Subscription() generated.SubscriptionResolver { return nil }

type (
	applicationEventResolver struct{}
	interviewEventResolver   struct{}
)

// ApplicationEvent resolves the fields of that type.
func (*Resolver) ApplicationEvent() generated.ApplicationEventResolver {
	return applicationEventResolver{}
}

// InterviewEvent resolves the fields of that type.
func (*Resolver) InterviewEvent() generated.InterviewEventResolver { return interviewEventResolver{} }

func (applicationEventResolver) Node(ctx context.Context, e *generated.ApplicationEvent) (*ats.Application, error) {
	return loaders.Find[ats.Application](ctx, e.ID)
}

func (interviewEventResolver) Node(ctx context.Context, e *generated.InterviewEvent) (*ats.Interview, error) {
	return loaders.Find[ats.Interview](ctx, e.ID)
}
