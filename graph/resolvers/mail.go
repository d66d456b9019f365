package resolvers

import (
	"context"
	"slices"
	"time"

	"hiregate/gateway/resolve"
	"hiregate/graph/generated"
	"hiregate/internal/engine/auth"
	"hiregate/internal/recruiting/ats"
	"hiregate/internal/recruiting/hiring"
	"hiregate/loaders"
	"hiregate/store"
)

func (viewerResolver) MailPreferences(ctx context.Context, _ *generated.Viewer) ([]*generated.MailPreference, error) {
	return mailPreferences(ctx, resolve.Repo(ctx))
}

func (mutationResolver) SetMailPreference(ctx context.Context, kind ats.NotificationKind, byMail bool) ([]*generated.MailPreference, error) {
	repo := resolve.Repo(ctx)
	if err := auth.RequireUser(repo.Viewer()); err != nil {
		return nil, err
	}
	if err := repo.Secrets().Account(repo.Viewer().UserID).Choose(ctx, string(kind), byMail); err != nil {
		return nil, err
	}
	return mailPreferences(ctx, repo)
}

func mailPreferences(ctx context.Context, repo *store.Repo) (preferences []*generated.MailPreference, err error) {
	unwanted, err := repo.Secrets().Account(repo.Viewer().UserID).OptOuts(ctx)
	for _, kind := range ats.NotificationField.Kind.In(repo).Enum {
		preferences = append(preferences, &generated.MailPreference{Kind: ats.NotificationKind(kind), ByMail: !slices.Contains(unwanted, kind)})
	}
	return preferences, err
}

func (mutationResolver) RejectApplication(
	ctx context.Context, id string, from *ats.Stage, reason *ats.RejectionReason, message *string, sendMail bool, ifUpdatedAt *time.Time,
) (*ats.Application, error) {
	ctx, err := hiring.Rejecting(ctx, message, sendMail)
	if err != nil {
		return nil, err
	}
	return resolve.Move[ats.Application](ctx, id, resolve.MoveOf(ats.StageRejected, from, reason), ifUpdatedAt)
}

func (mutationResolver) RejectInquiry(
	ctx context.Context, id string, from *ats.InquiryStatus, reason, message *string, sendMail bool, ifUpdatedAt *time.Time,
) (*ats.Inquiry, error) {
	ctx, err := hiring.Rejecting(ctx, message, sendMail)
	if err != nil {
		return nil, err
	}
	return resolve.Move[ats.Inquiry](ctx, id, resolve.MoveOf(ats.InquiryStatusRejected, from, reason), ifUpdatedAt)
}

func (viewerResolver) ClaimableInquiries(ctx context.Context, v *generated.Viewer) ([]*generated.ClaimableInquiry, error) {
	inquiries, err := hiring.Claimable(ctx, resolve.Repo(ctx).System(), v.ID)
	if err != nil {
		return nil, err
	}
	var jobIDs []string
	for _, inquiry := range inquiries {
		jobIDs = append(jobIDs, inquiry.JobID)
	}
	jobs, err := loaders.FindAll[ats.Job](ctx, slices.Compact(slices.Sorted(slices.Values(jobIDs))))
	claimable, readable := make([]*generated.ClaimableInquiry, len(inquiries)), store.IDs(jobs)
	for i, inquiry := range inquiries {
		claimable[i] = &generated.ClaimableInquiry{ID: inquiry.ID, SentAt: inquiry.CreatedAt}
		if at := slices.Index(readable, inquiry.JobID); at >= 0 {
			claimable[i].Job = jobs[at]
		}
	}
	return claimable, err
}

func (mutationResolver) ClaimInquiry(ctx context.Context, id string) (*bool, error) {
	repo := resolve.Repo(ctx)
	if err := auth.RequireUser(repo.Viewer()); err != nil {
		return nil, err
	}
	return new(true), hiring.Claim(ctx, repo, id)
}
