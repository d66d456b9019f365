package store

import (
	"context"
	"maps"
	"slices"

	"github.com/jmoiron/sqlx"
)

// Answer is what one field of a mutation answered, as it is kept for a day.
type Answer struct {
	// Request is a hash of the whole request.
	Request []byte
	// Sealed is nil if only the fact of the write is kept.
	Sealed []byte
	// RowIDs are the rows that the answer shows. It goes when one of them is erased.
	RowIDs []string
}

// Answers returns those that are kept under a key, in the order of their fields, and without RowIDs.
func (s Secrets) Answers(ctx context.Context, key []byte) (answers []Answer, err error) {
	sql := "SELECT request_hash, sealed FROM mutation_replies WHERE key_hash = $1 AND expires_at > now() ORDER BY position"
	err = s.system.query(ctx, sql, []any{key}, func(rows *sqlx.Rows) error {
		var a Answer
		err := rows.Scan(&a.Request, &a.Sealed)
		answers = append(answers, a)
		return err
	})
	return answers, err
}

// KeepAnswer stores the answer of the field at a position, unless another transaction does or has.
// It then waits for that one to commit, and returns false. All answers under a key expire with the first.
func (s Secrets) KeepAnswer(ctx context.Context, key []byte, position int, a Answer) (kept bool, err error) {
	n, err := s.system.exec(ctx, `INSERT INTO mutation_replies (key_hash, position, request_hash, sealed, row_ids, expires_at)
		VALUES ($1, $2, $3, nullif($4::bytea, ''), $5::uuid[],
			coalesce((SELECT expires_at FROM mutation_replies WHERE key_hash = $1 AND position = 0 AND $2 > 0), now() + interval '1 day'))
		ON CONFLICT (key_hash, position) DO UPDATE SET (request_hash, sealed, row_ids, expires_at) =
			(excluded.request_hash, excluded.sealed, excluded.row_ids, excluded.expires_at) WHERE mutation_replies.expires_at <= now()`,
		key, position, a.Request, a.Sealed, idArray(a.RowIDs))
	return n == 1, err
}

// dropAnswers keeps of the answers that show an erased row only that their writes took effect.
func (e *Erasure) dropAnswers(ctx context.Context) error {
	ids := slices.Concat(slices.Collect(maps.Values(e.Rows))...)
	return e.System.Secrets().exec(ctx, "UPDATE mutation_replies SET sealed = NULL, row_ids = '{}' WHERE row_ids && $1::uuid[]", idArray(ids))
}
