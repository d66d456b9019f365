package resolvers

import (
	"context"
	"errors"
	"strings"
	"time"

	"hiregate/fault"
	"hiregate/gateway/resolve"
	"hiregate/graph/generated"
	"hiregate/internal/recruiting/ats"
	"hiregate/internal/recruiting/hiring"
	"hiregate/store"
)

func (mutationResolver) AddApplicant(ctx context.Context, input generated.AddApplicantInput) (*ats.Application, error) {
	application, err := hiring.AddApplicant(ctx, resolve.Repo(ctx), hiring.NewApplicant(input))
	if err != nil {
		if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Field != "" {
			refusal.Message = strings.Replace(refusal.Message, refusal.Field+" must", "input."+refusal.Field+" must", 1)
			refusal.Field = "input." + refusal.Field
		}
		return nil, err
	}
	return resolve.ReadBackOne[ats.Application](ctx, application)
}

func (mutationResolver) ReviseOffer(ctx context.Context, id string, input store.Input) (*ats.Offer, error) {
	repo := resolve.Repo(ctx)
	if err := repo.MayRead(store.TypeOf[ats.Offer](repo)); err != nil {
		return nil, err
	}
	sent, err := store.Get[ats.Offer](ctx, store.Only(repo, ats.OfferField.Application), id)
	if err != nil {
		return nil, err
	}
	if sent == nil {
		return nil, &fault.Error{Code: fault.NotFound, Field: "id", Message: "there is no such Offer"}
	}
	return resolve.Create[ats.Offer](ctx, *input.And(ats.OfferWhere.ReplacesID(sent.ID).And(ats.OfferWhere.ApplicationID(sent.ApplicationID)).Filter()))
}

func (mutationResolver) CloseJob(
	ctx context.Context, id string, rejectRemaining bool, reason, message *string, sendMail bool, ifUpdatedAt *time.Time,
) (*ats.Job, error) {
	ctx, err := hiring.Rejecting(ctx, message, sendMail)
	if err != nil {
		return nil, err
	}
	if rejectRemaining {
		ctx = hiring.RejectingRemaining(ctx)
	}
	return resolve.Move[ats.Job](ctx, id, resolve.MoveOf(ats.JobStatusClosed, nil, reason), ifUpdatedAt)
}
