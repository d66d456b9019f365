-- Sourcing, hiring teams, notes, scorecards, screening questions, revised offers, and applying again.

-- +goose Up
ALTER TABLE employers ADD COLUMN restricts_offer_pay boolean NOT NULL DEFAULT false;
ALTER TABLE jobs ADD COLUMN scorecard_criteria text[] NOT NULL DEFAULT '{}';

ALTER TABLE candidates ADD COLUMN employer_id uuid REFERENCES employers,
  ADD CONSTRAINT candidates_added_stay_private CHECK (employer_id IS NULL OR user_id IS NULL AND profile_visibility = 'HIDDEN');
CREATE INDEX ON candidates (employer_id, email) WHERE employer_id IS NOT NULL;

ALTER TABLE applications ADD COLUMN rejected_from text CHECK (rejected_from IN ('APPLIED', 'SCREENING', 'INTERVIEW', 'OFFER'));
UPDATE applications a SET rejected_from = (
  SELECT "from" FROM stage_changes WHERE application_id = a.id AND "to" = 'REJECTED' ORDER BY created_at DESC LIMIT 1)
WHERE stage = 'REJECTED';

-- A withdrawn application gives up the key, so that the person can apply again.
ALTER TABLE applications DROP CONSTRAINT applications_candidate_id_job_id_employer_id_key;
CREATE UNIQUE INDEX applications_candidate_id_job_id_employer_id_key
  ON applications (candidate_id, job_id, (CASE stage WHEN 'WITHDRAWN' THEN id ELSE job_id END)) INCLUDE (employer_id, is_confidential);

ALTER TABLE offers ADD COLUMN replaces_id uuid REFERENCES offers, DROP CONSTRAINT offers_status_check,
  ADD CHECK (status IN ('DRAFT', 'PENDING_APPROVAL', 'APPROVED', 'SENT', 'ACCEPTED', 'DECLINED', 'WITHDRAWN', 'REPLACED'));
CREATE INDEX ON offers (replaces_id) WHERE replaces_id IS NOT NULL;
-- One live offer, and beside it one revision that has not been sent.
DROP INDEX offers_one_live;
CREATE UNIQUE INDEX offers_one_live ON offers (application_id, (replaces_id IS NOT NULL AND status <> 'SENT'))
  WHERE status IN ('DRAFT', 'PENDING_APPROVAL', 'APPROVED', 'SENT');

-- A closed job can be reopened, but not by its employer if the platform closed it. The trail tells which those are.
UPDATE jobs j SET taken_down_at = (
  SELECT max(e.created_at) FROM audit_events e JOIN users u ON u.id = e.actor_id
  WHERE e.subject_id = j.id AND e."to" IN ('PAUSED', 'CLOSED') AND u.platform_role IS NOT NULL AND NOT EXISTS (
    SELECT FROM audit_events later WHERE later.subject_id = j.id AND later."to" = 'PUBLISHED' AND later.created_at > e.created_at))
WHERE status = 'CLOSED' AND taken_down_at IS NULL;

ALTER TABLE interviews ADD UNIQUE (id, employer_id);
ALTER TABLE inquiries ADD UNIQUE (id, employer_id);

CREATE TABLE job_members (
  id uuid PRIMARY KEY,
  job_id uuid NOT NULL,
  employer_id uuid NOT NULL,
  user_id uuid NOT NULL REFERENCES users,
  role text NOT NULL CHECK (role IN ('HIRING_MANAGER', 'RECRUITER', 'INTERVIEWER')),
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  created_by_id uuid REFERENCES users,
  updated_by_id uuid REFERENCES users,
  UNIQUE (job_id, user_id),
  FOREIGN KEY (employer_id, user_id) REFERENCES employer_members (employer_id, user_id) ON DELETE CASCADE,
  CONSTRAINT job_members_stamp FOREIGN KEY (job_id, employer_id) REFERENCES jobs (id, employer_id) ON DELETE CASCADE
);
CREATE INDEX ON job_members (employer_id, created_at, id);
CREATE INDEX ON job_members (created_at, id);
CREATE INDEX ON job_members (user_id);

CREATE TABLE job_invitations (
  id uuid PRIMARY KEY,
  job_id uuid NOT NULL,
  employer_id uuid NOT NULL,
  candidate_id uuid NOT NULL REFERENCES candidates,
  message text,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  created_by_id uuid REFERENCES users,
  updated_by_id uuid REFERENCES users,
  UNIQUE (job_id, candidate_id),
  CONSTRAINT job_invitations_stamp FOREIGN KEY (job_id, employer_id) REFERENCES jobs (id, employer_id) ON DELETE CASCADE
);
CREATE INDEX ON job_invitations (employer_id, created_at, id);
CREATE INDEX ON job_invitations (created_at, id);
CREATE INDEX ON job_invitations (candidate_id);

CREATE TABLE notes (
  id uuid PRIMARY KEY,
  application_id uuid NOT NULL,
  employer_id uuid NOT NULL,
  text text NOT NULL,
  is_private boolean NOT NULL,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  created_by_id uuid REFERENCES users,
  updated_by_id uuid REFERENCES users,
  CONSTRAINT notes_stamp FOREIGN KEY (application_id, employer_id) REFERENCES applications (id, employer_id) ON DELETE CASCADE
);
CREATE INDEX ON notes (application_id, created_at, id);
CREATE INDEX ON notes (employer_id, created_at, id);
CREATE INDEX ON notes (created_at, id);

CREATE TABLE note_mentions (
  note_id uuid NOT NULL REFERENCES notes ON DELETE CASCADE,
  user_id uuid NOT NULL REFERENCES users,
  PRIMARY KEY (note_id, user_id)
);
CREATE INDEX ON note_mentions (user_id, note_id);

CREATE TABLE scorecards (
  id uuid PRIMARY KEY,
  interview_id uuid NOT NULL,
  employer_id uuid NOT NULL,
  author_id uuid NOT NULL REFERENCES users,
  rating integer NOT NULL CHECK (rating BETWEEN 1 AND 5),
  feedback text,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  created_by_id uuid REFERENCES users,
  updated_by_id uuid REFERENCES users,
  UNIQUE (interview_id, author_id),
  UNIQUE (id, employer_id),
  CONSTRAINT scorecards_stamp FOREIGN KEY (interview_id, employer_id) REFERENCES interviews (id, employer_id) ON DELETE CASCADE
);
CREATE INDEX ON scorecards (employer_id, created_at, id);
CREATE INDEX ON scorecards (created_at, id);
CREATE INDEX ON scorecards (author_id);

CREATE TABLE interview_scored_by (
  interview_id uuid NOT NULL REFERENCES interviews ON DELETE CASCADE,
  user_id uuid NOT NULL REFERENCES users,
  PRIMARY KEY (interview_id, user_id)
);
CREATE INDEX ON interview_scored_by (user_id, interview_id);

CREATE TABLE criterion_ratings (
  id uuid PRIMARY KEY,
  scorecard_id uuid NOT NULL,
  employer_id uuid NOT NULL,
  criterion text NOT NULL,
  rating integer NOT NULL CHECK (rating BETWEEN 1 AND 5),
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  created_by_id uuid REFERENCES users,
  updated_by_id uuid REFERENCES users,
  UNIQUE (scorecard_id, criterion),
  CONSTRAINT criterion_ratings_stamp FOREIGN KEY (scorecard_id, employer_id) REFERENCES scorecards (id, employer_id) ON DELETE CASCADE
);
CREATE INDEX ON criterion_ratings (employer_id, created_at, id);
CREATE INDEX ON criterion_ratings (created_at, id);

CREATE TABLE screening_questions (
  id uuid PRIMARY KEY,
  job_id uuid NOT NULL,
  employer_id uuid NOT NULL,
  text text NOT NULL,
  kind text NOT NULL CHECK (kind IN ('TEXT', 'YES_NO', 'CHOICE')),
  choices text[] NOT NULL,
  is_required boolean NOT NULL,
  position integer NOT NULL,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  created_by_id uuid REFERENCES users,
  updated_by_id uuid REFERENCES users,
  CONSTRAINT screening_questions_stamp FOREIGN KEY (job_id, employer_id) REFERENCES jobs (id, employer_id) ON DELETE CASCADE
);
CREATE INDEX ON screening_questions (job_id, position, id);
CREATE INDEX ON screening_questions (employer_id, position, id);
CREATE INDEX ON screening_questions (position, id);

CREATE TABLE screening_answers (
  id uuid PRIMARY KEY,
  application_id uuid NOT NULL,
  employer_id uuid NOT NULL,
  question_id uuid REFERENCES screening_questions ON DELETE SET NULL,
  question_text text NOT NULL,
  kind text NOT NULL CHECK (kind IN ('TEXT', 'YES_NO', 'CHOICE')),
  choices text[] NOT NULL,
  text text NOT NULL,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  created_by_id uuid REFERENCES users,
  updated_by_id uuid REFERENCES users,
  UNIQUE (application_id, question_id),
  CONSTRAINT screening_answers_stamp FOREIGN KEY (application_id, employer_id) REFERENCES applications (id, employer_id) ON DELETE CASCADE
);
CREATE INDEX ON screening_answers (employer_id, created_at, id);
CREATE INDEX ON screening_answers (created_at, id);
CREATE INDEX ON screening_answers (question_id);

CREATE TABLE inquiry_answers (
  id uuid PRIMARY KEY,
  inquiry_id uuid NOT NULL,
  employer_id uuid NOT NULL,
  question_id uuid REFERENCES screening_questions ON DELETE SET NULL,
  question_text text NOT NULL,
  kind text NOT NULL CHECK (kind IN ('TEXT', 'YES_NO', 'CHOICE')),
  choices text[] NOT NULL,
  text text NOT NULL,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  created_by_id uuid REFERENCES users,
  updated_by_id uuid REFERENCES users,
  UNIQUE (inquiry_id, question_id),
  CONSTRAINT inquiry_answers_stamp FOREIGN KEY (inquiry_id, employer_id) REFERENCES inquiries (id, employer_id) ON DELETE CASCADE
);
CREATE INDEX ON inquiry_answers (employer_id, created_at, id);
CREATE INDEX ON inquiry_answers (created_at, id);
CREATE INDEX ON inquiry_answers (question_id);
