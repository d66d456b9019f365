package changes

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"hiregate/authz"
	"hiregate/fault"
)

// feedBacklog is how many changes may wait for one subscriber. It is well above what one bulk write makes.
const feedBacklog = 2000

var (
	errListenerDown = fault.New(fault.Unavailable,
		"live updates were interrupted, and events may have been missed: subscribe again and refetch, or resume after the last cursor")
	errFellBehind = fault.New(fault.Unavailable,
		"the subscriber fell too far behind, and events were dropped: subscribe again and refetch, or resume after the last cursor")
	errNotListening = fault.New(fault.Unavailable, "subscriptions are turned off on this server")
)

// Everyone is the audience of the feeds that are offered every change of their type.
const Everyone = "*"

// Feed is the changes that may concern one subscriber. They are not yet authorized.
type Feed struct {
	hub      *Hub
	typeName string
	viewerID string
	filter   map[string]string
	audience authz.Audience
	ready    chan struct{}
	// The hub offers what follows the step joined. What lies between at and there is replayed from the log first.
	joined   int64
	at       Place
	replayed []*Notice

	// Guarded by hub.mu.
	backlog []*Notice
	ended   error
}

type route struct{ typeName, audience string }

// Hub offers each change to the feeds of those whose ids its row names, and of those who read rows that do not name them.
// That spares a check for every other subscriber, and grants nothing: the read rule decides what is sent.
type Hub struct {
	mu sync.Mutex
	// down is why no feed can be opened now.
	down   error
	routes map[route]map[*Feed]struct{}
	// gains holds the latest RoleGained notices, for a feed whose viewer was loaded just before one.
	gains []*Notice

	read func(ctx context.Context, from int64) (*Tail, error)
	// step is the last that was offered. While there is no feed, the log is not read and it stays behind.
	step   int64
	logged chan struct{}
	// replays has a place for each feed that may read the log by itself at one time.
	replays chan struct{}
}

const (
	keptGains   = 256
	mostReplays = 2
)

// NewHub returns a hub that refuses feeds until a Listener has started. read orders the log, and reads it from a step on.
func NewHub(read func(ctx context.Context, from int64) (*Tail, error)) *Hub {
	return &Hub{
		down: errNotListening, routes: map[route]map[*Feed]struct{}{},
		read: read, logged: make(chan struct{}, 1), replays: make(chan struct{}, mostReplays),
	}
}

// byUser is the route along which a user's feeds, of any type, are found.
func byUser(id string) route { return route{audience: id} }

// Open starts a feed of one type for the viewer whose id is given. Only notices with the filter's facts reach it.
// It has what follows at, of a log that has just been seen to end at head.
func (h *Hub) Open(typeName, viewerID string, audience authz.Audience, filter map[string]string, at Place, head *Head) (*Feed, error) {
	f := &Feed{hub: h, typeName: typeName, viewerID: viewerID, audience: audience, filter: filter, ready: make(chan struct{}, 1)}
	if audience.All {
		f.audience.IDs = []string{Everyone}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.down != nil {
		return nil, h.down
	}
	if len(h.routes) == 0 {
		h.step = head.Step
		h.wake()
	}
	f.joined, f.at = max(h.step, head.Step), at
	h.link(f)
	for _, gain := range h.gains {
		h.widenFeed(f, gain)
	}
	return f, nil
}

func (f *Feed) matches(n *Notice) bool {
	for key, id := range f.filter {
		if n.Facts[key] != id {
			return false
		}
	}
	return true
}

func (f *Feed) routes() []route {
	routes := []route{byUser(f.viewerID)}
	for _, audience := range f.audience.IDs {
		routes = append(routes, route{f.typeName, audience})
	}
	return routes
}

func (h *Hub) link(f *Feed) {
	for _, r := range f.routes() {
		if h.routes[r] == nil {
			h.routes[r] = map[*Feed]struct{}{}
		}
		h.routes[r][f] = struct{}{}
	}
}

func (h *Hub) unlink(f *Feed) {
	for _, r := range f.routes() {
		if delete(h.routes[r], f); len(h.routes[r]) == 0 {
			delete(h.routes, r)
		}
	}
}

func (h *Hub) wake() {
	select {
	case h.logged <- struct{}{}:
	default:
	}
}

// follow reads the log each time that it has grown, until ctx ends. If it cannot, the feeds end.
func (h *Hub) follow(ctx context.Context, log *slog.Logger) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-h.logged:
		}
		h.mu.Lock()
		from, idle := h.step+1, len(h.routes) == 0
		h.mu.Unlock()
		if idle {
			continue
		}
		tail, err := h.read(ctx, from)
		if err != nil && ctx.Err() == nil {
			log.Warn("cannot read the change log; subscriptions were ended", "error", err)
		}
		h.offer(from, tail, err)
	}
}

func (h *Hub) offer(from int64, tail *Tail, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case from != h.step+1: // All feeds closed meanwhile, and a new one has set the step and woken the hub.
		return
	case err != nil:
		h.endAll(errListenerDown)
		return
	case tail.More:
		h.wake()
	}
	for _, n := range tail.Notices {
		if n.Kind == RoleGained {
			h.widen(n)
		} else {
			h.publish(n)
		}
	}
	h.step = tail.Last
}

// publish never waits for a subscriber.
func (h *Hub) publish(c *Notice) {
	for _, audience := range slices.AppendSeq([]string{Everyone}, maps.Values(c.Facts)) {
		for f := range h.routes[route{c.Type, audience}] {
			switch n := len(f.backlog); {
			case !f.matches(c) || c.Place.step <= f.joined:
			case n > 0 && f.backlog[n-1] == c: // The row names the subscriber twice.
			case n == feedBacklog:
				h.end(f, errFellBehind)
			default:
				f.backlog = append(f.backlog, c)
				f.wake()
			}
		}
	}
}

// remember takes word of a role from the server that gave it, for a time when no feed is open and so the log is not read.
func (h *Hub) remember(gain *Notice) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.widen(gain)
}

// widen adds an audience to the feeds of a user who has gained a role. It comes in the log's order
// with the changes, so none falls in between.
func (h *Hub) widen(gain *Notice) {
	h.gains = append(h.gains[max(0, len(h.gains)-keptGains):], gain)
	for f := range h.routes[byUser(gain.Facts[UserKey])] {
		h.widenFeed(f, gain)
	}
}

func (h *Hub) widenFeed(f *Feed, gain *Notice) {
	id := gain.ID
	if id != Everyone && f.audience.AllWithID {
		id = Everyone
	} else if id == Everyone && !f.audience.AllWithoutID {
		return
	}
	if f.viewerID == gain.Facts[UserKey] && !slices.Contains(f.audience.IDs, id) {
		f.audience.IDs = append(f.audience.IDs, id)
		h.link(f)
	}
}

// setDown ends every feed, unless the reason is nil: nothing would wake the hub for them.
func (h *Hub) setDown(reason error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.down = reason; reason != nil {
		h.endAll(reason)
	}
}

func (h *Hub) endAll(reason error) {
	for _, feeds := range h.routes {
		for f := range feeds {
			h.end(f, reason)
		}
	}
}

func (h *Hub) end(f *Feed, reason error) {
	h.unlink(f)
	f.backlog, f.ended = nil, reason
	f.wake()
}

func (f *Feed) wake() {
	select {
	case f.ready <- struct{}{}:
	default:
	}
}

// Next waits for a change. UNAVAILABLE means that some were lost, and that no more will come.
func (f *Feed) Next(ctx context.Context) (*Notice, error) {
	if change, err := f.replay(ctx); change != nil || err != nil {
		return change, err
	}
	for {
		if change, err := f.take(); change != nil || err != nil {
			return change, err
		}
		select {
		case <-f.ready:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// replay returns the next notice from before the feed joined the hub, or nil once there is none.
func (f *Feed) replay(ctx context.Context) (*Notice, error) {
	for len(f.replayed) == 0 {
		if f.at.nextStep() > f.joined {
			return nil, nil
		}
		select {
		case f.hub.replays <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		tail, err := f.hub.read(ctx, f.at.nextStep())
		if <-f.hub.replays; err != nil {
			return nil, err
		}
		f.replayed = slices.DeleteFunc(tail.Notices, func(n *Notice) bool {
			return n.Type != f.typeName || n.Place.compare(f.at) <= 0 || n.Place.step > f.joined || !f.matches(n) || !f.named(n)
		})
		f.at = Place{step: tail.Last, rank: pastStep, id: lastID}
	}
	change := f.replayed[0]
	f.replayed = f.replayed[1:]
	return change, nil
}

// named reports whether the hub would route the notice to the feed.
func (f *Feed) named(n *Notice) bool {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	return slices.ContainsFunc(slices.AppendSeq([]string{Everyone}, maps.Values(n.Facts)), func(id string) bool { return slices.Contains(f.audience.IDs, id) })
}

func (f *Feed) take() (*Notice, error) {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	if len(f.backlog) == 0 {
		return nil, f.ended
	}
	change := f.backlog[0]
	f.backlog = f.backlog[1:]
	return change, nil
}

// Close stops the feed.
func (f *Feed) Close() {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	f.hub.end(f, context.Canceled)
}
