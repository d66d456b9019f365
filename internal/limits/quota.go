package limits

import (
	"fmt"
	"sync"

	"hiregate/internal/fault"
)

// Quota bounds how many of a thing each caller holds at once.
type Quota struct {
	name string
	most int

	mu   sync.Mutex
	held map[string]int
}

// NewQuota returns a quota whose refusals carry name, which is that of its flag.
func NewQuota(name string, most int) *Quota {
	return &Quota{name: name, most: most, held: map[string]int{}}
}

// Acquire takes one for the caller, or returns RATE_LIMITED. Release may be called more than once.
func (q *Quota) Acquire(caller string) (release func(), err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.held[caller] >= q.most {
		return nil, &fault.Error{
			Code:    fault.RateLimited,
			Message: fmt.Sprintf("too many are open: %s is %d; close one first", q.name, q.most),
			Limit:   q.name,
		}
	}
	q.held[caller]++
	return sync.OnceFunc(func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if q.held[caller]--; q.held[caller] == 0 {
			delete(q.held, caller)
		}
	}), nil
}
