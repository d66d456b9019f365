// Package loaders batches relations for one operation and one viewer. Every relation resolves through a
// dataloader that reads from the viewer's repository, so batching cannot change what is visible.
//
// A root resolver looks ahead: it reads its selection, fetches each relation once for the whole level, and primes
// the loaders. The dataloaders' windows are only the fallback for what that missed.
package loaders

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
	"hiregate/store"
)

// Loaders caches what one viewer has read in one transaction. It is never shared, and never outlives either.
type Loaders struct {
	window     time.Duration
	projection store.Projection

	mu   sync.Mutex
	repo *store.Repo
	// The loaders are made as they are needed.
	rowsByID     map[*authz.Type]*batch[store.Record]
	accessByID   map[*authz.Type]*batch[*store.Access]
	pagesByOwner map[pageKey]*batch[*store.Page]
	filesByID    map[struct{}]*batch[*store.File]
	// pagesBySelection is a shorter way to those of pagesByOwner.
	pagesBySelection map[selectionKey]*batch[*store.Page]
}

// selectionKey is one place in the operation where a relation is selected.
type selectionKey struct {
	field *authz.Field
	first *ast.Selection
}

// pageKey tells apart the same relation under different arguments.
type pageKey struct {
	field           *authz.Field
	filter, orderBy string
	first, last     option[int]
	after, before   option[string]
	skipRows, count bool
}

type option[T comparable] struct {
	value T
	set   bool
}

func optionOf[T comparable](p *T) option[T] {
	if p == nil {
		return option[T]{}
	}
	return option[T]{*p, true}
}

// New returns empty loaders. They load only the projection's fields, and a fallback waits for window.
func New(repo *store.Repo, projection store.Projection, window time.Duration) *Loaders {
	l := &Loaders{window: window, projection: projection}
	l.Reset(repo)
	return l
}

// Reset forgets every row and reads from repo from now on, as is needed after a write or a change of viewer.
func (l *Loaders) Reset(repo *store.Repo) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.repo = repo.Projecting(l.projection)
	l.rowsByID, l.accessByID, l.pagesByOwner, l.filesByID, l.pagesBySelection = nil, nil, nil, nil, nil
}

// Repo returns the viewer's repository, loading whole rows.
func (l *Loaders) Repo() *store.Repo { return l.repo.Projecting(nil) }

type loadersKey struct{}

// With returns a context that carries l.
func With(ctx context.Context, l *Loaders) context.Context {
	return context.WithValue(ctx, loadersKey{}, l)
}

// From returns the context's loaders. It panics without any, so that no resolver can run outside an operation's scope.
func From(ctx context.Context) *Loaders { return ctx.Value(loadersKey{}).(*Loaders) }

// memoized returns the loader under key, which create makes if there is none. create may look up another.
func memoized[K comparable, V any](l *Loaders, batches *map[K]*batch[V], key K, create func() *batch[V]) *batch[V] {
	l.mu.Lock()
	b := (*batches)[key]
	l.mu.Unlock()
	if b != nil {
		return b
	}
	b = create()
	l.mu.Lock()
	defer l.mu.Unlock()
	if *batches == nil {
		*batches = map[K]*batch[V]{}
	}
	(*batches)[key] = cmp.Or((*batches)[key], b)
	return (*batches)[key]
}

func batchFor[K comparable, V any](l *Loaders, batches *map[K]*batch[V], key K, fetch func() fetcher[V]) *batch[V] {
	return memoized(l, batches, key, func() *batch[V] { return newBatch(l.window, fetch()) })
}

func (l *Loaders) rows(t *authz.Type) *batch[store.Record] {
	return batchFor(l, &l.rowsByID, t, func() fetcher[store.Record] { return l.fetchRows(t, nil) })
}

func (l *Loaders) fetchRows(t *authz.Type, joins []store.Join) fetcher[store.Record] {
	return func(ctx context.Context, ids []string) (map[string]store.Record, error) {
		return l.repo.ByID(ctx, t, ids, joins)
	}
}

func (l *Loaders) pages(f *authz.Field, q store.Query) *batch[*store.Page] {
	key := pageKey{
		f, q.Filter.String(), q.OrderBy.String(), optionOf(q.First), optionOf(q.Last), optionOf(q.After), optionOf(q.Before), q.SkipRows, q.Count,
	}
	return batchFor(l, &l.pagesByOwner, key, func() fetcher[*store.Page] { return l.fetchPages(f, q, nil) })
}

func (l *Loaders) fetchPages(f *authz.Field, q store.Query, joins []store.Join) fetcher[*store.Page] {
	return func(ctx context.Context, owners []string) (map[string]*store.Page, error) {
		return l.repo.Related(ctx, f, owners, q, joins)
	}
}

func (l *Loaders) access(t *authz.Type) *batch[*store.Access] {
	return batchFor(l, &l.accessByID, t, func() fetcher[*store.Access] { return l.fetchAccess(t) })
}

func (l *Loaders) fetchAccess(t *authz.Type) fetcher[*store.Access] {
	return func(ctx context.Context, ids []string) (map[string]*store.Access, error) {
		return l.repo.Access(ctx, t, ids)
	}
}

func (l *Loaders) files() *batch[*store.File] {
	return batchFor(l, &l.filesByID, struct{}{}, func() fetcher[*store.File] { return l.repo.Files })
}
