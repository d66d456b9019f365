package store

import (
	"context"
	"slices"
	"sync"

	"hiregate/authz"
	"hiregate/internal/fault"
)

// feedBacklog is how many changes may wait for one subscriber. It is well above what one bulk write makes.
const feedBacklog = 2000

var (
	errListenerDown = fault.New(fault.Unavailable,
		"live updates were interrupted, and events may have been missed: subscribe again and refetch")
	errFellBehind = fault.New(fault.Unavailable,
		"the subscriber fell too far behind, and events were dropped: subscribe again and refetch")
	errNotListening = fault.New(fault.Unavailable, "subscriptions are turned off on this server")
)

// everyone is the audience of the feeds that are offered every change of their type.
const everyone = "*"

// feedFilter narrows a feed. An empty field matches everything.
type feedFilter struct{ employerID, jobID string }

func (f feedFilter) matches(c *Notice) bool {
	return (f.employerID == "" || f.employerID == c.EmployerID) && (f.jobID == "" || f.jobID == c.JobID)
}

// Feed is the changes that may concern one subscriber. They are not yet authorized.
type Feed struct {
	hub       *hub
	typeName  string
	userID    string
	filter    feedFilter
	audiences []string
	ready     chan struct{}

	// Guarded by hub.mu.
	backlog []*Notice
	ended   error
}

type route struct{ typeName, audience string }

// hub offers each change to the feeds of those whom its row names: its employer's staff, its
// candidate, its user and the platform. That spares a check for every other subscriber, and grants
// nothing: the read rule decides what is sent.
type hub struct {
	mu sync.Mutex
	// down is why no feed can be opened now.
	down   error
	routes map[route]map[*Feed]struct{}
	// gains holds the latest roleGained notices, for a feed whose viewer was loaded just before one.
	gains []*Notice
}

const keptGains = 256

func newHub() *hub { return &hub{down: errNotListening, routes: map[route]map[*Feed]struct{}{}} }

// byUser is the route along which a user's feeds, of any type, are found.
func byUser(id string) route { return route{audience: id} }

func (h *hub) open(typeName string, v *authz.Viewer, filter feedFilter) (*Feed, error) {
	f := &Feed{hub: h, typeName: typeName, userID: v.UserID, filter: filter, ready: make(chan struct{}, 1)}
	f.audiences = audiencesOf(typeName, v)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.down != nil {
		return nil, h.down
	}
	h.link(f)
	for _, gain := range h.gains {
		h.widenFeed(f, gain)
	}
	return f, nil
}

func audiencesOf(typeName string, v *authz.Viewer) []string {
	switch {
	case typeName == notificationType:
		return []string{v.UserID}
	case v.PlatformRole != "":
		return []string{everyone}
	}
	var audiences []string
	for _, m := range v.Memberships {
		audiences = append(audiences, m.Tenant)
	}
	if v.CandidateID != "" {
		audiences = append(audiences, v.CandidateID)
	}
	return audiences
}

func (f *Feed) routes() []route {
	routes := []route{byUser(f.userID)}
	for _, audience := range f.audiences {
		routes = append(routes, route{f.typeName, audience})
	}
	return routes
}

func (h *hub) link(f *Feed) {
	for _, r := range f.routes() {
		if h.routes[r] == nil {
			h.routes[r] = map[*Feed]struct{}{}
		}
		h.routes[r][f] = struct{}{}
	}
}

func (h *hub) unlink(f *Feed) {
	for _, r := range f.routes() {
		if delete(h.routes[r], f); len(h.routes[r]) == 0 {
			delete(h.routes, r)
		}
	}
}

// publish never waits for a subscriber.
func (h *hub) publish(c *Notice) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, audience := range [...]string{everyone, c.EmployerID, c.CandidateID, c.UserID} {
		for f := range h.routes[route{c.Type, audience}] {
			switch n := len(f.backlog); {
			case !f.filter.matches(c):
			case n > 0 && f.backlog[n-1] == c: // a member who has applied to their own employer
			case n == feedBacklog:
				h.end(f, errFellBehind)
			default:
				f.backlog = append(f.backlog, c)
				f.wake()
			}
		}
	}
}

// widen adds an audience to the feeds of a user who has gained a role. It comes in commit order
// with the changes, so none falls in between.
func (h *hub) widen(gain *Notice) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.gains = append(h.gains[max(0, len(h.gains)-keptGains):], gain)
	for f := range h.routes[byUser(gain.UserID)] {
		h.widenFeed(f, gain)
	}
}

func (h *hub) widenFeed(f *Feed, gain *Notice) {
	if f.userID == gain.UserID && f.typeName != notificationType && !slices.Contains(f.audiences, gain.ID) {
		f.audiences = append(f.audiences, gain.ID)
		h.link(f)
	}
}

// setDown ends every feed, unless the reason is nil: PostgreSQL keeps nothing to replay.
func (h *hub) setDown(reason error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.down = reason; reason == nil {
		return
	}
	for _, feeds := range h.routes {
		for f := range feeds {
			h.end(f, reason)
		}
	}
}

func (h *hub) end(f *Feed, reason error) {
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
