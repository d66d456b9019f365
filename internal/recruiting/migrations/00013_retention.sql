-- Retention: of an employer's ended applications, of the audit trail and of notifications.

-- +goose Up
ALTER TABLE employers ADD COLUMN retention_months integer CHECK (retention_months BETWEEN 1 AND 120);
ALTER TABLE applications ADD COLUMN anonymized_at timestamptz;
ALTER TABLE inquiries ADD COLUMN anonymized_at timestamptz;

-- The runtime role can change neither whose an application is, nor who created a row, nor the trail. So these functions
-- run as the owner, and check for themselves that the row is past its employer's retention, with a day to spare for clocks.

-- Moves an ended application onto a profile that has no account, and takes the applicant's account off its history.
-- +goose StatementBegin
CREATE FUNCTION detach_applicant(application uuid, blank uuid) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
  account uuid;
  subjects uuid[];
BEGIN
  SELECT c.user_id INTO STRICT account
  FROM applications a JOIN employers e ON e.id = a.employer_id JOIN candidates c ON c.id = a.candidate_id, candidates b
  WHERE a.id = application AND a.stage IN ('REJECTED', 'WITHDRAWN') AND b.id = blank AND b.user_id IS NULL
    AND a.last_activity_at < now() + interval '1 day' - make_interval(months => e.retention_months);

  -- One statement, since an offer's foreign key holds its application's candidate.
  WITH moved AS (
    UPDATE applications SET candidate_id = blank, created_by_id = nullif(created_by_id, account), updated_by_id = nullif(updated_by_id, account)
    WHERE id = application
  )
  UPDATE offers SET candidate_id = blank, updated_by_id = nullif(updated_by_id, account) WHERE application_id = application;
  IF account IS NULL THEN
    RETURN;
  END IF;
  UPDATE interviews SET updated_by_id = NULL WHERE application_id = application AND updated_by_id = account;
  UPDATE stage_changes SET created_by_id = NULL, updated_by_id = NULL WHERE application_id = application AND created_by_id = account;

  subjects := application || ARRAY(SELECT id FROM interviews WHERE application_id = application UNION ALL SELECT id FROM offers WHERE application_id = application
    UNION ALL SELECT id FROM notes WHERE application_id = application UNION ALL SELECT id FROM screening_answers WHERE application_id = application
    UNION ALL SELECT s.id FROM scorecards s JOIN interviews i ON i.id = s.interview_id WHERE i.application_id = application
    UNION ALL SELECT r.id FROM criterion_ratings r JOIN scorecards s ON s.id = r.scorecard_id JOIN interviews i ON i.id = s.interview_id
      WHERE i.application_id = application);
  PERFORM forget_account_on(subjects, account);
END
$$;
-- +goose StatementEnd

-- Takes the sender's account off an inquiry that was refused, or whose application is being anonymized.
-- +goose StatementBegin
CREATE FUNCTION detach_sender(inquiry uuid) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
  account uuid;
BEGIN
  SELECT i.created_by_id INTO STRICT account
  FROM inquiries i JOIN employers e ON e.id = i.employer_id LEFT JOIN applications a ON a.id = i.application_id
  WHERE i.id = inquiry AND coalesce(a.stage, i.status) IN ('REJECTED', 'WITHDRAWN', 'SPAM')
    AND coalesce(a.last_activity_at, i.updated_at) < now() + interval '1 day' - make_interval(months => e.retention_months);
  UPDATE inquiries SET created_by_id = NULL, updated_by_id = nullif(updated_by_id, account) WHERE id = inquiry;
  PERFORM forget_account_on(inquiry || ARRAY(SELECT id FROM inquiry_answers WHERE inquiry_id = inquiry), account);
END
$$;
-- +goose StatementEnd

-- What the two have in common: no log ties the account to those rows any longer. Only they call it.
-- +goose StatementBegin
CREATE FUNCTION forget_account_on(subjects uuid[], account uuid) RETURNS void
LANGUAGE plpgsql SET search_path = public, pg_temp AS $$
BEGIN
  UPDATE audit_events SET applicant_id = nullif(applicant_id, account), actor_id = nullif(actor_id, account),
    created_by_id = nullif(created_by_id, account), updated_by_id = nullif(updated_by_id, account)
  WHERE subject_id = ANY(subjects) AND account IN (applicant_id, actor_id);
  DELETE FROM notifications WHERE user_id = account AND subject_id = ANY(subjects);
  UPDATE notifications SET created_by_id = NULL, updated_by_id = nullif(updated_by_id, account)
  WHERE job_id = (SELECT job_id FROM applications WHERE id = subjects[1] UNION ALL SELECT job_id FROM inquiries WHERE id = subjects[1])
    AND subject_id = ANY(subjects) AND created_by_id = account;
END
$$;
-- +goose StatementEnd

-- The last 30 days of the trail are out of the runtime role's reach, whatever time it names.
CREATE FUNCTION drop_old_audit_events(before timestamptz) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = public, pg_temp AS $$
  WITH gone AS (DELETE FROM audit_events WHERE id = ANY(ARRAY(
    SELECT id FROM audit_events WHERE created_at < least(before, now() - interval '720 hours') ORDER BY created_at LIMIT 2000)) RETURNING 1)
  SELECT count(*) FROM gone
$$;

-- It runs as its caller, since SYSTEM may delete notifications.
CREATE FUNCTION drop_old_notifications(before timestamptz) RETURNS bigint
LANGUAGE sql SET search_path = public, pg_temp AS $$
  WITH gone AS (DELETE FROM notifications WHERE id = ANY(ARRAY(SELECT id FROM notifications WHERE created_at < before LIMIT 2000)) RETURNING 1)
  SELECT count(*) FROM gone
$$;
REVOKE ALL ON FUNCTION detach_applicant, detach_sender, forget_account_on, drop_old_audit_events, drop_old_notifications FROM PUBLIC;
