-- Spreadsheets on their way in. The file itself is never stored.

CREATE TABLE imports (
  id uuid PRIMARY KEY,
  kind text NOT NULL,
  tenant_id uuid NOT NULL,
  -- A user, or a viewer that is no person. An import whose owner is gone fails at its next batch.
  owner_id uuid NOT NULL,
  by_program boolean NOT NULL,
  state text NOT NULL CHECK (state IN ('READY', 'CHECKING', 'CHECKED', 'IMPORTING', 'DONE', 'FAILED', 'CANCELLED')),
  outline jsonb NOT NULL,
  settings jsonb NOT NULL,
  progress jsonb NOT NULL,
  failure text NOT NULL DEFAULT '',
  -- The cells, which may be personal data. They go when the import ends.
  cells bytea,
  examples jsonb,
  CHECK (state NOT IN ('DONE', 'FAILED', 'CANCELLED') OR cells IS NULL AND examples IS NULL),
  -- Whoever works on it, until when, and how many have taken it up since it last got on.
  worker uuid,
  leased_until timestamptz NOT NULL DEFAULT '-infinity',
  attempts integer NOT NULL DEFAULT 0,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  updated_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON imports (owner_id, created_at);
CREATE INDEX ON imports (tenant_id) WHERE state IN ('CHECKING', 'IMPORTING');

CREATE TABLE import_problems (
  import_id uuid NOT NULL REFERENCES imports ON DELETE CASCADE,
  line integer NOT NULL,
  field text NOT NULL,
  -- The cell at fault, until the import ends. The cause repeats nothing of it.
  value text NOT NULL,
  cause text NOT NULL,
  setting text NOT NULL,
  PRIMARY KEY (import_id, line)
);

-- Each batch counts its tenant's row up. So batches take turns, and an import notices when another has written.
CREATE TABLE import_turns (
  tenant_id uuid PRIMARY KEY,
  turn bigint NOT NULL
);
