package loaders

import (
	"context"
	"time"

	"github.com/graph-gophers/dataloader/v7"
)

// batch is a dataloader by id, with a way to run its batch function at once instead of after its window.
type batch[V any] struct {
	loader *dataloader.Loader[string, V]
	cache  *dataloader.InMemoryCache[string, V]
}

// fetcher loads a batch. An id that it leaves out has the zero value.
type fetcher[V any] func(ctx context.Context, ids []string) (map[string]V, error)

func newBatch[V any](window time.Duration, fetch fetcher[V]) *batch[V] {
	load := func(ctx context.Context, ids []string) []*dataloader.Result[V] {
		found, err := fetch(ctx, ids)
		results := make([]*dataloader.Result[V], len(ids))
		for i, id := range ids {
			results[i] = &dataloader.Result[V]{Data: found[id], Error: err}
		}
		return results
	}
	cache := dataloader.NewCache[string, V]()
	return &batch[V]{dataloader.NewBatchedLoader(load, dataloader.WithCache[string, V](cache), dataloader.WithWait[string, V](window)), cache}
}

func (b *batch[V]) load(ctx context.Context, id string) (V, error) { return b.loader.Load(ctx, id)() }

// prime fetches those of ids that the loader does not have, and returns the values of all, once for each id.
func (b *batch[V]) prime(ctx context.Context, ids []string, fetch fetcher[V]) ([]V, error) {
	var distinct, missing []string
	seen := make(map[string]bool, len(ids))
	for _, id := range ids {
		if id == "" || seen[id] {
			continue
		}
		seen[id], distinct = true, append(distinct, id)
		if _, ok := b.cache.Get(ctx, id); !ok {
			missing = append(missing, id)
		}
	}
	if len(missing) > 0 {
		found, err := fetch(ctx, missing)
		if err != nil {
			return nil, err
		}
		for _, id := range missing {
			b.loader.Prime(ctx, id, found[id])
		}
	}
	values := make([]V, len(distinct))
	for i, id := range distinct {
		thunk, _ := b.cache.Get(ctx, id)
		var err error
		if values[i], err = thunk(); err != nil {
			return nil, err
		}
	}
	return values, nil
}
