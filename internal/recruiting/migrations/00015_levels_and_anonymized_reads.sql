-- +goose Up
ALTER TABLE audit_events ADD COLUMN access_level text;

-- The read log ties an account to an application too.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION forget_account_on(subjects uuid[], account uuid) RETURNS void
LANGUAGE plpgsql SET search_path = public, pg_temp AS $$
BEGIN
  UPDATE audit_events SET applicant_id = nullif(applicant_id, account), actor_id = nullif(actor_id, account),
    created_by_id = nullif(created_by_id, account), updated_by_id = nullif(updated_by_id, account)
  WHERE subject_id = ANY(subjects) AND account IN (applicant_id, actor_id);
  UPDATE read_events SET person_id = NULL WHERE subject_id = ANY(subjects) AND person_id = account;
  DELETE FROM notifications WHERE user_id = account AND subject_id = ANY(subjects);
  UPDATE notifications SET created_by_id = NULL, updated_by_id = nullif(updated_by_id, account)
  WHERE job_id = (SELECT job_id FROM applications WHERE id = subjects[1] UNION ALL SELECT job_id FROM inquiries WHERE id = subjects[1])
    AND subject_id = ANY(subjects) AND created_by_id = account;
END
$$;
-- +goose StatementEnd
