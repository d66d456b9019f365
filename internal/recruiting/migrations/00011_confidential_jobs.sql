-- Confidential jobs. Each row that staff read beneath a job has a copy of its flag, so that no rule needs a lookup.
-- The stamps' foreign keys take the flag in and cascade it, so it changes everywhere in one statement and no insert can miss it.

-- +goose Up
ALTER TABLE jobs ADD COLUMN is_confidential boolean NOT NULL DEFAULT false;
ALTER TABLE applications ADD COLUMN is_confidential boolean NOT NULL DEFAULT false;
ALTER TABLE inquiries ADD COLUMN is_confidential boolean NOT NULL DEFAULT false;
ALTER TABLE interviews ADD COLUMN is_confidential boolean NOT NULL DEFAULT false;
ALTER TABLE stage_changes ADD COLUMN is_confidential boolean NOT NULL DEFAULT false;
ALTER TABLE offers ADD COLUMN is_confidential boolean NOT NULL DEFAULT false;

ALTER TABLE jobs ADD UNIQUE (id, employer_id, is_confidential), ADD UNIQUE (id, is_confidential);
-- As with applications_tenant_key, whose place it takes as the newest: it holds all that the read rules ask about.
ALTER TABLE applications ADD CONSTRAINT applications_tenant_key_with_flag UNIQUE (employer_id, id, is_confidential) INCLUDE (candidate_id, job_id);

ALTER TABLE applications DROP CONSTRAINT applications_stamp, ADD CONSTRAINT applications_stamp FOREIGN KEY (job_id, employer_id, is_confidential)
  REFERENCES jobs (id, employer_id, is_confidential) ON UPDATE CASCADE;
ALTER TABLE inquiries DROP CONSTRAINT inquiries_stamp, ADD CONSTRAINT inquiries_stamp FOREIGN KEY (job_id, employer_id, is_confidential)
  REFERENCES jobs (id, employer_id, is_confidential) ON UPDATE CASCADE;
ALTER TABLE interviews DROP CONSTRAINT interviews_stamp, ADD CONSTRAINT interviews_stamp FOREIGN KEY (application_id, employer_id, is_confidential)
  REFERENCES applications (id, employer_id, is_confidential) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE stage_changes DROP CONSTRAINT stage_changes_stamp, ADD CONSTRAINT stage_changes_stamp FOREIGN KEY (application_id, employer_id, is_confidential)
  REFERENCES applications (id, employer_id, is_confidential) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE offers DROP CONSTRAINT offers_stamp, ADD CONSTRAINT offers_stamp FOREIGN KEY (application_id, employer_id, is_confidential)
  REFERENCES applications (id, employer_id, is_confidential) ON UPDATE CASCADE;

-- With the flag in them, these still answer a recruiter's counts without a visit to the table.
CREATE INDEX applications_by_stage ON applications (employer_id, stage, applied_at, id) INCLUDE (candidate_id, job_id, is_confidential);
DROP INDEX applications_employer_id_stage_applied_at_id_candidate_id_idx;
CREATE INDEX interviews_by_time ON interviews (employer_id, scheduled_at, id) INCLUDE (application_id, is_confidential);
DROP INDEX interviews_employer_id_scheduled_at_id_application_id_idx;
CREATE INDEX stage_changes_by_step ON stage_changes (employer_id, "to", application_id) INCLUDE (created_at, is_confidential);
DROP INDEX stage_changes_reached;

-- A notification's text names its job, so it is hidden with the job.
ALTER TABLE notifications ADD COLUMN job_id uuid, ADD COLUMN is_confidential boolean NOT NULL DEFAULT false;

-- +goose StatementBegin
CREATE FUNCTION notifications_find_job() RETURNS trigger LANGUAGE plpgsql SET search_path = public, pg_temp AS $$
DECLARE
  job uuid := NEW.job_id;
  application uuid;
BEGIN
  CASE (CASE WHEN job IS NULL THEN NEW.subject_type END)
    WHEN 'Job' THEN job := NEW.subject_id;
    WHEN 'Inquiry' THEN SELECT job_id INTO job FROM inquiries WHERE id = NEW.subject_id;
    WHEN 'Application' THEN application := NEW.subject_id;
    WHEN 'Interview' THEN SELECT application_id INTO application FROM interviews WHERE id = NEW.subject_id;
    WHEN 'Offer' THEN SELECT application_id INTO application FROM offers WHERE id = NEW.subject_id;
    ELSE NULL;
  END CASE;
  IF application IS NOT NULL THEN
    SELECT job_id INTO job FROM applications WHERE id = application;
  END IF;
  IF job IS NOT NULL THEN
    SELECT id, is_confidential INTO NEW.job_id, NEW.is_confidential FROM jobs WHERE id = job FOR KEY SHARE;
    NEW.is_confidential := coalesce(NEW.is_confidential, false);
  END IF;
  RETURN NEW;
END
$$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION notifications_find_job FROM PUBLIC;
-- It takes the flag under a lock, and finds the job where the writer named none, as a server of an earlier release does.
CREATE TRIGGER notifications_find_job BEFORE INSERT ON notifications FOR EACH ROW EXECUTE FUNCTION notifications_find_job();

UPDATE notifications n SET job_id = CASE subject_type
    WHEN 'Job' THEN (SELECT id FROM jobs WHERE id = n.subject_id)
    WHEN 'Inquiry' THEN (SELECT job_id FROM inquiries WHERE id = n.subject_id)
    WHEN 'Application' THEN (SELECT job_id FROM applications WHERE id = n.subject_id)
    WHEN 'Interview' THEN (SELECT a.job_id FROM interviews i JOIN applications a ON a.id = i.application_id WHERE i.id = n.subject_id)
    WHEN 'Offer' THEN (SELECT a.job_id FROM offers o JOIN applications a ON a.id = o.application_id WHERE o.id = n.subject_id)
  END
WHERE subject_type IN ('Job', 'Inquiry', 'Application', 'Interview', 'Offer');
CREATE INDEX ON notifications (job_id) WHERE job_id IS NOT NULL;
-- The notifications of a confidential job that is deleted keep the flag, and stay hidden.
ALTER TABLE notifications ADD CONSTRAINT notifications_job_stamp FOREIGN KEY (job_id, is_confidential)
  REFERENCES jobs (id, is_confidential) ON UPDATE CASCADE ON DELETE SET NULL (job_id);

-- Locks the rows to which a change of the flag will cascade. Whoever holds one of them may still need the job's key.
-- +goose StatementBegin
CREATE FUNCTION hold_rows_beneath(job uuid) RETURNS void LANGUAGE plpgsql SET search_path = public, pg_temp AS $$
BEGIN
  PERFORM FROM inquiries WHERE job_id = job ORDER BY id FOR NO KEY UPDATE;
  PERFORM FROM applications WHERE job_id = job ORDER BY id FOR NO KEY UPDATE;
END
$$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION hold_rows_beneath FROM PUBLIC;
