-- API keys, and their place in the audit trail, which takes sign-ins too.

-- +goose Up
CREATE TABLE api_keys (
  id uuid PRIMARY KEY,
  employer_id uuid NOT NULL REFERENCES employers ON DELETE CASCADE,
  name text NOT NULL,
  access_level text NOT NULL CHECK (access_level IN ('ADMIN', 'RECRUITER', 'VIEWER')),
  read_only boolean NOT NULL,
  expires_at timestamptz,
  revoked_at timestamptz,
  last_used_at timestamptz,
  token_end text NOT NULL,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  created_by_id uuid REFERENCES users,
  updated_by_id uuid REFERENCES users,
  UNIQUE (id, employer_id)
);
CREATE INDEX ON api_keys (employer_id, created_at, id);
CREATE INDEX ON api_keys (created_at, id);

CREATE TABLE api_key_tokens (
  token_hash bytea PRIMARY KEY,
  api_key_id uuid NOT NULL UNIQUE REFERENCES api_keys ON DELETE CASCADE
);

-- No foreign key: the trail outlasts the key.
ALTER TABLE audit_events
  ADD COLUMN api_key_id uuid,
  ADD COLUMN api_key_name text,
  DROP CONSTRAINT audit_events_action_check,
  ADD CONSTRAINT audit_events_action_check CHECK (action IN ('CREATE', 'UPDATE', 'MOVE', 'DELETE', 'SIGN_IN', 'SIGN_IN_FAILED'));
CREATE INDEX ON audit_events (api_key_id, created_at, id) WHERE api_key_id IS NOT NULL;
