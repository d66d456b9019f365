package httpapi

import (
	"context"
	"strconv"
	"strings"

	"hiregate/fault"
)

const (
	// RetryHeader names a mutation, so that it takes effect once however often it is sent.
	RetryHeader = "Idempotency-Key"
	maxRetryKey = 255
)

// RetryKey returns what tells a mutation from its sender's others, or "" if it came without a key.
func RetryKey(ctx context.Context) string { return visitFrom(ctx).retryKey }

// retryKey takes the operation's own key, or else the header's with the operation's place in its batch.
// A key that is blank or repeated is refused, since its sender would believe that a retry is safe.
func (r *request) retryKey() (string, error) {
	keys, position := r.retryHeader, r.position
	if own := r.Extensions.IdempotencyKey; own != nil {
		keys, position = []string{*own}, 0
	}
	if len(keys) == 0 {
		return "", nil
	}
	// The header's specification has it in quotes, and most clients leave them out.
	key := strings.Trim(keys[0], `" `)
	if key == "" || len(key) > maxRetryKey || len(keys) > 1 {
		refusal := fault.New(badRequest, "%s must be one text of 1 to %d bytes, such as a random UUID", RetryHeader, maxRetryKey)
		refusal.Field = RetryHeader
		return "", refusal
	}
	return strconv.Itoa(position) + " " + key, nil
}
