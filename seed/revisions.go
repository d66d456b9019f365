package seed

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

// revisionsQuery proposes one change to an employer and one to a job. A revision repeats its master's text,
// so it is copied from the loaded rows.
const revisionsQuery = `WITH
renamed AS (
	INSERT INTO employer_revisions (id, employer_id, name, short_name, website, changed_fields, status` + stamped + `)
	SELECT $1, id, name || ' Group', short_name, replace(website, '.example', '-group.example'), '{name,website}', 'PENDING',
		$5, $5, created_by_id, created_by_id
	FROM employers WHERE id = $2),
reworded AS (
	INSERT INTO job_revisions (id, job_id, employer_id, title, department, description, requirements, employment_type, work_mode, city,
		salary_min, salary_max, currency, salary_period, experience_min_years, education_min, changed_fields, status` + stamped + `)
	SELECT $3, id, employer_id, title, department, description || ' We pay for your training.', requirements, employment_type, work_mode, city,
		salary_min, salary_max, currency, salary_period, experience_min_years, education_min, '{description}', 'PENDING',
		$5, $5, created_by_id, created_by_id
	FROM jobs WHERE id = $4),
skills AS (INSERT INTO job_revision_required_skills SELECT $3, skill_id FROM job_required_skills WHERE job_id = $4)
INSERT INTO job_revision_required_credentials SELECT $3, credential_type_id FROM job_required_credentials WHERE job_id = $4`

func addRevisions(ctx context.Context, tx *sql.Tx, w *world) error {
	const employer, job = "fernwick", "harborline/2"
	_, err := tx.ExecContext(ctx, revisionsQuery,
		ID("employerRevision", employer), ID("employer", employer), ID("jobRevision", job), ID("job", job), w.ago(2*time.Hour))
	if err != nil {
		return fmt.Errorf("add revisions: %w", err)
	}
	return finishRounds(ctx, tx, w)
}
