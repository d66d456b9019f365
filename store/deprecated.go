package store

import (
	"context"
	"io/fs"
	"time"

	"hiregate/authz"
	"hiregate/internal/recruiting/migrations"
)

// This file keeps what the first release knew of recruiting working. Nothing else in the package knows any product.

// Watch is Subscribe with the first release's two filters.
//
// Deprecated: Use Subscribe.
func (r *Repo) Watch(t *authz.Type, employerID, jobID *string) (*Feed, error) {
	return r.Subscribe(t, map[string]*string{"employerId": employerID, "jobId": jobID})
}

func (n *Notice) fillReleasedFields(facts map[string]string) {
	n.ApplicationID, n.EmployerID, n.JobID, n.CandidateID, n.UserID = facts["application"], facts["employer"], facts["job"], facts["candidate"], facts["user"]
}

func (r ExplainRequest) tenant() *string {
	if r.TenantID != nil {
		return r.TenantID
	}
	return r.EmployerID
}

// orReleased serves a program that names no migrations.
func orReleased(files fs.FS) fs.FS {
	if files == nil {
		return migrations.Files
	}
	return files
}

func (r *Repo) applicationField(name string) *authz.Field {
	return r.Policy().Type("Application").Field(name)
}

func (r *Repo) stageHistory() History {
	entries := r.applicationField("stageChanges")
	return History{entries, entries.Target.Field("to")}
}

// ApplicationsByStage counts the readable applications that pass the filter, for each stage that has any.
//
// Deprecated: Use CountBy.
func (r *Repo) ApplicationsByStage(ctx context.Context, filter *Input) ([]Tally, error) {
	return r.CountBy(ctx, r.applicationField("stage"), filter)
}

// ApplicationsPerWeek counts them by the Monday, in UTC, of the week in which they were made.
//
// Deprecated: Use CountByWeek.
func (r *Repo) ApplicationsPerWeek(ctx context.Context, filter *Input) ([]Tally, error) {
	return r.CountByWeek(ctx, r.applicationField("appliedAt"), time.UTC, filter)
}

// ApplicationsThatReached counts them for each stage that their history shows.
//
// Deprecated: Use CountReached.
func (r *Repo) ApplicationsThatReached(ctx context.Context, filter *Input) ([]Tally, error) {
	return r.CountReached(ctx, r.stageHistory(), filter)
}

// MedianTimeTo returns the median time from applying to first reaching the stage, or nil if none has.
//
// Deprecated: Use MedianTime.
func (r *Repo) MedianTimeTo(ctx context.Context, stage string, filter *Input) (*time.Duration, error) {
	return r.MedianTime(ctx, r.applicationField("appliedAt"), r.stageHistory(), stage, filter)
}

// KeepInvitationToken stores the token that accepts an invitation.
//
// Deprecated: Use TokensOf.
func (s Secrets) KeepInvitationToken(ctx context.Context, token []byte, invitationID string) error {
	return s.tokens(s.system.Policy().Type("Invitation")).Keep(ctx, token, invitationID)
}

// SpendInvitationToken deletes a token and returns its invitation's id, or "" if there is none.
//
// Deprecated: Use TokensOf.
func (s Secrets) SpendInvitationToken(ctx context.Context, token []byte) (id string, err error) {
	return s.tokens(s.system.Policy().Type("Invitation")).Spend(ctx, token)
}

// Invited reports whether a verified employer has an open invitation to the address, with this token if one is given.
//
// Deprecated: A product says who is invited, in gateway.Product.
func (s Secrets) Invited(ctx context.Context, email string, token []byte) (invited bool, err error) {
	err = s.system.scan(ctx, `SELECT true FROM invitations i JOIN employers e ON e.id = i.employer_id JOIN invitation_tokens t ON t.invitation_id = i.id
		WHERE i.email = $1 AND i.accepted_at IS NULL AND (i.expires_at IS NULL OR i.expires_at > now()) AND e.status = 'VERIFIED'
		AND ($2::boolean OR t.token_hash = $3::bytea) LIMIT 1`, []any{email, token == nil, token}, &invited)
	return invited, err
}
