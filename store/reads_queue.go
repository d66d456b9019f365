package store

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"hiregate/authz"
	"hiregate/fault"
)

const (
	// readDelay is how long a read waits for others to be stored with.
	readDelay = time.Second
	readBatch = 2000
	// readWindow is how long a read stands for the same one again, since a screen asks anew after each change.
	readWindow = time.Minute
	// mostReads bounds the queue's memory, at 16 bytes each. A group takes about as much as groupWeight more of them.
	mostReads   = 4_000_000
	groupWeight = 16
	// batchTimeout bounds the storing of one batch, and lastFlushTimeout that of all that waits when the database is closed.
	batchTimeout, lastFlushTimeout = 30 * time.Second, 10 * time.Second
)

// readGroup is reads that differ only in their rows.
type readGroup struct {
	Read
	ids []uuid.UUID
}

func (l readGroup) weight() int { return groupWeight + len(l.ids) }

// readQueue holds reads until they are stored.
type readQueue struct {
	on        bool
	retention time.Duration
	sensitive map[*authz.Type][]*authz.Field
	// flushing lets one batch be stored at a time.
	flushing sync.Mutex

	mu           sync.Mutex
	groups       []readGroup
	weight, lost int
	// recent holds hashes of the reads since the window began.
	recent      map[uint64]struct{}
	windowBegan time.Time
	seed        maphash.Seed
	// timer is set while a flush is due, and stop ends one that is running.
	timer  *time.Timer
	stop   context.CancelFunc
	closed bool
}

// RecordsReads reports whether Record does anything.
func (db *DB) RecordsReads() bool { return db.reads.on && db.config.Hooks.reads != nil }

// Record queues the fact that v was given the rows' fields, and returns at once. A row without an ID stands for its
// type's list. What is queued is stored within about a second, and is lost if the process is killed before that.
func (db *DB) Record(v *authz.Viewer, kind ReadKind, rows ...Shown) {
	if len(rows) == 0 || !db.RecordsReads() || v.IsGuest() {
		return
	}
	q, now := db.reads, db.config.Now()
	q.mu.Lock()
	defer q.mu.Unlock()
	var groups []readGroup
	for _, row := range rows {
		if kind != Exported && q.repeats(v, kind, row, now) {
			continue
		}
		i := slices.IndexFunc(groups, func(l readGroup) bool {
			return l.Type == row.Type && len(l.ids) < readBatch && slices.Equal(l.Fields, row.Fields)
		})
		if i < 0 {
			i, groups = len(groups), append(groups, readGroup{Read: Read{Shown: Shown{Type: row.Type, Fields: row.Fields}, Kind: kind, Viewer: v, At: now}})
		}
		id, _ := uuid.Parse(row.ID) // That of a list is the nil id.
		groups[i].ids = append(groups[i].ids, id)
	}
	for _, l := range groups {
		if q.weight+l.weight() > mostReads {
			q.lost += len(l.ids)
		} else {
			q.groups, q.weight = append(q.groups, l), q.weight+l.weight()
		}
	}
	db.flushLater()
}

func (q *readQueue) repeats(v *authz.Viewer, kind ReadKind, row Shown, now time.Time) bool {
	if now.Sub(q.windowBegan) >= readWindow || len(q.recent) >= mostReads/groupWeight {
		q.recent, q.windowBegan, q.seed = map[uint64]struct{}{}, now, maphash.MakeSeed()
	}
	key := maphash.Comparable(q.seed, [...]string{v.ID(), v.Confinement, string(kind), row.ID})
	for _, f := range row.Fields {
		key += maphash.Comparable(q.seed, f)
	}
	_, known := q.recent[key]
	q.recent[key] = struct{}{}
	return known
}

// mayRecord refuses an export of n rows while so much waits that its records could crowd out others.
func (db *DB) mayRecord(n int) error {
	db.reads.mu.Lock()
	defer db.reads.mu.Unlock()
	if db.reads.weight > 0 && db.reads.weight+n > mostReads/4 {
		return &fault.Error{Code: fault.Unavailable, RetryAfter: time.Minute, Message: "earlier exports are still being recorded; try again in a minute"}
	}
	return nil
}

// flushLater needs the queue's lock.
func (db *DB) flushLater() {
	q := db.reads
	if q.timer != nil || q.closed || len(q.groups) == 0 {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	q.stop, q.timer = stop, time.AfterFunc(readDelay, func() {
		defer stop()
		err := db.FlushReads(ctx)
		q.mu.Lock()
		defer q.mu.Unlock()
		if err != nil && !q.closed {
			db.config.Log.Warn("could not record reads; trying again", "error", err.Error())
		}
		if q.lost > 0 && !q.closed {
			db.config.Log.Error("reads were not recorded, since too many were waiting", "lost", q.lost)
		}
		q.timer, q.lost = nil, 0
		db.flushLater()
	})
}

// FlushReads stores the reads that are queued now. A batch that fails stays in the queue.
func (db *DB) FlushReads(ctx context.Context) error {
	q := db.reads
	q.flushing.Lock()
	defer q.flushing.Unlock()
	q.mu.Lock()
	waiting := q.groups
	q.mu.Unlock()
	for len(waiting) > 0 {
		var reads []Read
		n, weight := 0, 0
		for ; n < len(waiting) && len(reads) < readBatch; n++ {
			reads, weight = waiting[n].expand(reads), weight+waiting[n].weight()
		}
		batchCtx, cancel := context.WithTimeout(unobserved(ctx), batchTimeout)
		err := db.keepReads(batchCtx, reads)
		if cancel(); err != nil {
			return err
		}
		q.mu.Lock()
		if waiting, q.groups, q.weight = waiting[n:], q.groups[n:], q.weight-weight; len(q.groups) == 0 {
			q.groups = nil
		}
		q.mu.Unlock()
	}
	return nil
}

func (l readGroup) expand(reads []Read) []Read {
	for _, id := range l.ids {
		if l.ID = ""; id != uuid.Nil {
			l.ID = id.String()
		}
		reads = append(reads, l.Read)
	}
	return reads
}

// closeReads stores what waits, as far as time allows.
func (db *DB) closeReads() {
	q := db.reads
	ctx, cancel := context.WithTimeout(context.Background(), lastFlushTimeout)
	defer cancel()
	q.mu.Lock()
	wasClosed := q.closed
	if q.closed = true; q.timer != nil {
		q.timer.Stop()
		context.AfterFunc(ctx, q.stop)
	}
	q.mu.Unlock()
	if wasClosed {
		return
	}
	if err := db.FlushReads(ctx); err != nil {
		db.config.Log.Error("the last reads were not recorded", "error", err.Error())
	}
}
