package loaders

import (
	"context"
	"sync"
	"time"

	"github.com/graph-gophers/dataloader/v7"

	"hiregate/internal/engine/limits"
)

// entrySize is about what a loader keeps for each id, besides the rows that the store counts.
const entrySize = 160

// batch is a dataloader by id, with a way to run its batch function at once instead of after its window.
type batch[V any] struct {
	window time.Duration
	fetch  fetcher[V]

	// primed stands in front of the loader, whose own cache costs a channel and two closures for each hit.
	mu     sync.Mutex
	primed map[string]V
	// loader is made when an id is first asked for that was not primed.
	loader *dataloader.Loader[string, V]
}

// fetcher loads a batch. An id that it leaves out has the zero value.
type fetcher[V any] func(ctx context.Context, ids []string) (map[string]V, error)

func newBatch[V any](window time.Duration, fetch fetcher[V]) *batch[V] {
	return &batch[V]{window: window, fetch: fetch, primed: map[string]V{}}
}

func (b *batch[V]) run(ctx context.Context, ids []string) []*dataloader.Result[V] {
	found, err := b.fetch(ctx, ids)
	results := make([]*dataloader.Result[V], len(ids))
	for i, id := range ids {
		results[i] = &dataloader.Result[V]{Data: found[id], Error: err}
	}
	return results
}

func (b *batch[V]) load(ctx context.Context, id string) (V, error) {
	if value, ok := b.get(id); ok {
		return value, nil
	}
	b.mu.Lock()
	if b.loader == nil {
		b.loader = dataloader.NewBatchedLoader(b.run, dataloader.WithWait[string, V](b.window))
	}
	b.mu.Unlock()
	return b.loader.Load(ctx, id)()
}

func (b *batch[V]) get(id string) (V, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	value, ok := b.primed[id]
	return value, ok
}

func (b *batch[V]) set(id string, value V) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.primed[id] = value
}

// prime fetches those of ids that are not primed yet, and returns the values of all, once for each id.
func (b *batch[V]) prime(ctx context.Context, ids []string, fetch fetcher[V]) ([]V, error) {
	values := make([]V, 0, len(ids))
	places := make(map[string]int, len(ids))
	var missing []string
	for _, id := range ids {
		if _, seen := places[id]; seen || id == "" {
			continue
		}
		value, ok := b.get(id)
		if !ok {
			missing = append(missing, id)
		}
		places[id], values = len(values), append(values, value)
	}
	if len(missing) == 0 {
		return values, nil
	}
	if err := limits.BudgetFrom(ctx).Load(len(missing) * entrySize); err != nil {
		return nil, err
	}
	found, err := fetch(ctx, missing)
	if err != nil {
		return nil, err
	}
	for _, id := range missing {
		values[places[id]] = found[id]
		b.set(id, found[id])
	}
	return values, nil
}
