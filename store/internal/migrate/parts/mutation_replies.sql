-- What each field of a mutation answered, for a retry that comes with the same Idempotency-Key.
CREATE TABLE mutation_replies (
  -- A hash of the viewer and the key.
  key_hash bytea NOT NULL,
  position integer NOT NULL,
  request_hash bytea NOT NULL,
  -- Encrypted with the key and the request, neither of which is stored. Null if it was too large, or is erased.
  sealed bytea,
  -- The rows that it shows, by which an erasure finds it.
  row_ids uuid[] NOT NULL,
  expires_at timestamptz NOT NULL,
  PRIMARY KEY (key_hash, position)
);
CREATE INDEX ON mutation_replies (expires_at);
