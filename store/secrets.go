package store

import (
	"context"
	"time"

	"github.com/lib/pq"

	"hiregate/authz"
	"hiregate/store/internal/changes"
)

// Secrets reaches the control plane: password hashes, sessions, the tokens of rows and reminder marks.
// Tokens come hashed. Its caller has decided whose they are.
type Secrets struct{ system *Repo }

// Secrets returns the control plane, in the repository's transaction.
func (r *Repo) Secrets() Secrets { return Secrets{r.System()} }

func (s Secrets) exec(ctx context.Context, sql string, args ...any) error {
	_, err := s.system.exec(ctx, sql, args...)
	return err
}

// PasswordHash returns "" for a user who has no password.
func (s Secrets) PasswordHash(ctx context.Context, userID string) (hash string, err error) {
	err = s.system.scan(ctx, "SELECT hash FROM passwords WHERE user_id = $1", []any{userID}, &hash)
	return hash, err
}

// HoldPassword reports whether hash is still the user's, and keeps it so until the transaction ends.
// Checking a password is slow, and a session must not be opened with one that was changed meanwhile.
func (s Secrets) HoldPassword(ctx context.Context, userID, hash string) (current bool, err error) {
	err = s.system.scan(ctx, "SELECT hash = $2 FROM passwords WHERE user_id = $1 FOR UPDATE", []any{userID, hash}, &current)
	return current, err
}

// SetPassword stores a hash, and ends every session of the user but the one to keep, which may be nil.
func (s Secrets) SetPassword(ctx context.Context, userID, hash string, keep []byte) error {
	err := s.exec(ctx, "INSERT INTO passwords (user_id, hash) VALUES ($1, $2) ON CONFLICT (user_id) DO UPDATE SET hash = excluded.hash", userID, hash)
	if err != nil {
		return err
	}
	return s.endSessions(ctx, "user_id = $1 AND token_hash IS DISTINCT FROM $2", userID, keep)
}

// ReplacePassword is SetPassword for an account that was in use, and runs the AfterPasswordChange hooks for the caller.
func (r *Repo) ReplacePassword(ctx context.Context, userID, hash string, keep []byte) error {
	err := r.Secrets().SetPassword(ctx, userID, hash, keep)
	for _, hook := range r.tx.db.config.Hooks.passwords {
		if err == nil {
			err = hook(ctx, r, userID)
		}
	}
	return err
}

// OpenSession stores a session.
func (s Secrets) OpenSession(ctx context.Context, token []byte, userID string, expires time.Time) error {
	return s.exec(ctx, "INSERT INTO sessions (token_hash, user_id, expires_at) VALUES ($1, $2, $3)", token, userID, expires)
}

// EndSession deletes a session.
func (s Secrets) EndSession(ctx context.Context, token []byte) error {
	return s.endSessions(ctx, "token_hash = $1", token)
}

// endSessions deletes one user's sessions, and tells every server to close their sockets.
func (s Secrets) endSessions(ctx context.Context, where string, args ...any) error {
	var userID string
	if err := s.system.scan(ctx, "DELETE FROM sessions WHERE "+where+" RETURNING user_id", args, &userID); err != nil || userID == "" {
		return err
	}
	return s.system.notifyServers(ctx, changes.SessionEnded, userID, "")
}

// DropExpired deletes the sessions that no longer work, the reminder marks that hold nothing back, and the answers that no retry gets.
// It also empties the notes by which kept viewers are proved, so that each is read once more.
func (s Secrets) DropExpired(ctx context.Context, now time.Time) error {
	return s.exec(ctx, `WITH marks AS (DELETE FROM reminders WHERE lapses_at < $1), old AS (DELETE FROM mutation_replies WHERE expires_at < $1),
		notes AS (DELETE FROM `+authz.ViewerChanges+`), void AS (`+authz.VoidProofs+`)
		DELETE FROM sessions WHERE expires_at < $1`, now)
}

// Unreminded leaves those of the rows that have no mark which holds at now.
func (s Secrets) Unreminded(ctx context.Context, subjectIDs []string, now time.Time) ([]string, error) {
	var left pq.StringArray
	err := s.system.scan(ctx, `SELECT ARRAY(SELECT id FROM unnest($1::uuid[]) id
		WHERE NOT EXISTS (SELECT FROM reminders WHERE subject_id = id AND lapses_at > $2))`, []any{idArray(subjectIDs), now}, &left)
	return left, err
}

// ClaimReminder marks a row as reminded of until lapses, unless a mark still holds at now.
// Of several servers that claim at once, one gets true.
func (s Secrets) ClaimReminder(ctx context.Context, subjectID string, now, lapses time.Time) (bool, error) {
	n, err := s.system.exec(ctx, `INSERT INTO reminders (subject_id, lapses_at) VALUES ($1, $3)
		ON CONFLICT (subject_id) DO UPDATE SET lapses_at = $3 WHERE reminders.lapses_at <= $2`, subjectID, now, lapses)
	return n == 1, err
}

// ForgetReminder drops a row's mark, so that it is reminded of again.
func (s Secrets) ForgetReminder(ctx context.Context, subjectID string) error {
	return s.exec(ctx, "DELETE FROM reminders WHERE subject_id = $1", subjectID)
}
