-- Who was given whose details.

-- +goose Up
-- It has no foreign keys. A record outlasts what it names, and storing a batch must neither lock those rows nor fail for one.
CREATE TABLE read_events (
  id uuid PRIMARY KEY,
  employer_id uuid,
  reader_id uuid,
  api_key_id uuid,
  api_key_name text,
  person_id uuid,
  kind text NOT NULL CHECK (kind IN ('VIEW', 'DOWNLOAD', 'EXPORT')),
  subject_type text NOT NULL,
  subject_id uuid,
  shown_fields text[] NOT NULL,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  created_by_id uuid,
  updated_by_id uuid
);
CREATE INDEX ON read_events (employer_id, created_at, id);
CREATE INDEX ON read_events (person_id, created_at, id) WHERE person_id IS NOT NULL;
CREATE INDEX ON read_events (subject_id);
CREATE INDEX ON read_events (created_at, id);

-- Having signed in must not keep an account from being deleted. Having written still does, by created_by_id.
ALTER TABLE audit_events
  DROP CONSTRAINT audit_events_actor_id_fkey,
  ADD CONSTRAINT audit_events_actor_id_fkey FOREIGN KEY (actor_id) REFERENCES users ON DELETE SET NULL;
