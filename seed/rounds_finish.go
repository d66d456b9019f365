package seed

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/lib/pq"
)

// finishRounds changes a few loaded rows as their employers would have. The foreign keys carry the flag to all beneath its job.
func finishRounds(ctx context.Context, tx *sql.Tx, w *world) error {
	var confidential, added, employers, recruiters []string
	for _, j := range w.jobs {
		if j.confidential {
			confidential = append(confidential, j.id)
		}
	}
	for _, c := range w.candidates {
		if e := c.addedBy; e != nil {
			added, employers, recruiters = append(added, c.id), append(employers, e.id), append(recruiters, e.hirer().id)
		}
	}
	for _, step := range []struct {
		sql  string
		args []any
	}{
		{"UPDATE jobs SET scorecard_criteria = $1 WHERE id IN (SELECT job_id FROM job_members)", []any{pq.Array(criteria)}},
		{"UPDATE jobs SET is_confidential = true WHERE id = ANY($1)", []any{pq.Array(confidential)}},
		{"UPDATE employers SET restricts_offer_pay = true WHERE id = $1", []any{ID("employer", roundsEmployer)}},
		// The account with the same address stays, and the profile is none of its business.
		{
			`WITH own AS (SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[]) own(candidate, employer, recruiter)),
			profile AS (UPDATE candidates SET employer_id = employer, user_id = NULL, share_salary = false, created_by_id = recruiter, updated_by_id = recruiter
				FROM own WHERE id = candidate),
			added AS (UPDATE applications SET source = 'REFERRAL', cover_letter = NULL, created_by_id = recruiter, updated_by_id = recruiter
				FROM own WHERE candidate_id = candidate RETURNING id, recruiter)
			UPDATE stage_changes SET created_by_id = recruiter, updated_by_id = recruiter FROM added WHERE application_id = added.id`,
			[]any{pq.Array(added), pq.Array(employers), pq.Array(recruiters)},
		},
		{`UPDATE offers revision SET replaces_id = sent.id, application_id = sent.application_id, candidate_id = sent.candidate_id,
				salary = round(sent.salary * 1.04), currency = sent.currency, salary_period = sent.salary_period, notes = 'Meets the counter-offer halfway.',
				created_at = sent.sent_at + '1 hour', updated_at = sent.sent_at + '2 hours'
			FROM offers sent WHERE (revision.employer_id, revision.status, sent.employer_id, sent.status) = ($1, 'APPROVED', $1, 'SENT')`, []any{ID("employer", "ironvale")}},
	} {
		if _, err := tx.ExecContext(ctx, step.sql, step.args...); err != nil {
			return fmt.Errorf("finish the hiring rounds: %w", err)
		}
	}
	return nil
}
