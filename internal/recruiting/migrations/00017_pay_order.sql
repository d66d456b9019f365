-- An order by expected pay looks up each of an employer's applicants. This index has all that the rules and the order ask of them,
-- so their rows stay unread. One in the order of pay would have a small employer pass over everyone else's applicants.

-- +goose Up
CREATE INDEX IF NOT EXISTS candidates_sharing_pay ON candidates (id)
  INCLUDE (expected_salary_min, yearly_expected_salary_min, share_salary, user_id, profile_visibility) WHERE share_salary;
