package store

import "time"

// StartIn lets a before hook of a create start the row in another state than the first. It is for a row whose earlier moves
// happened in another system. No move is judged and no move's hook runs, so never let it stand in for a review.
func (e *Event) StartIn(state string) {
	e.start = state
	e.Caller.table(e.Type).slots[e.Type.State].set(e.Row, single(state))
}

// Backdate lets a before hook of a create give the row an earlier createdAt. Its updatedAt stays the time of the write.
func (e *Event) Backdate(to time.Time) {
	if to.Before(e.Now) {
		e.began = to.UTC().Truncate(time.Microsecond)
	}
}
