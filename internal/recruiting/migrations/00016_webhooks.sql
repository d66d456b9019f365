-- Webhooks. The engine adds the tables of their secrets and deliveries.

-- +goose Up
CREATE TABLE webhooks (
  id uuid PRIMARY KEY,
  api_key_id uuid NOT NULL,
  employer_id uuid NOT NULL,
  url text NOT NULL,
  types text[] NOT NULL,
  is_active boolean NOT NULL,
  rotated_at timestamptz,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  created_by_id uuid REFERENCES users,
  updated_by_id uuid REFERENCES users,
  CONSTRAINT webhooks_stamp FOREIGN KEY (api_key_id, employer_id) REFERENCES api_keys (id, employer_id) ON DELETE CASCADE
);
CREATE INDEX ON webhooks (api_key_id, created_at, id);
CREATE INDEX ON webhooks (employer_id, created_at, id);
CREATE INDEX ON webhooks (created_at, id);
