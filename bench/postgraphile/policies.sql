-- The peer's best case: policies written by hand for the one role that it is measured as, an admin of one
-- verified employer, with no field masks. They replace Hiregate's in the peer's copy of the database.
DO $$
DECLARE policy record;
BEGIN
  FOR policy IN SELECT policyname, tablename FROM pg_policies WHERE schemaname = 'public' LOOP
    EXECUTE format('DROP POLICY %I ON %I', policy.policyname, policy.tablename);
  END LOOP;
END
$$;

GRANT USAGE ON SCHEMA public TO bench_peer;
GRANT SELECT ON jobs, candidates, applications, interviews TO bench_peer;

CREATE POLICY peer ON applications FOR SELECT TO bench_peer
  USING (employer_id = (SELECT current_setting('peer.employer')::uuid));

CREATE POLICY peer ON interviews FOR SELECT TO bench_peer
  USING (employer_id = (SELECT current_setting('peer.employer')::uuid));

CREATE POLICY peer ON jobs FOR SELECT TO bench_peer
  USING (employer_id = (SELECT current_setting('peer.employer')::uuid) OR status = 'PUBLISHED');

-- OFFSET 0 keeps the planner from hashing all of the employer's applications.
CREATE POLICY peer ON candidates FOR SELECT TO bench_peer
  USING (profile_visibility <> 'HIDDEN' OR EXISTS (SELECT FROM applications a WHERE a.candidate_id = candidates.id OFFSET 0));
