package changes

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lib/pq"

	"hiregate/authz"
)

const (
	// searchTime bounds how long one page looks for changes among the writes that are hidden from its viewer.
	searchTime = 2 * time.Second
	// The first round of a page looks at little, since most pages fill at once. Each further one looks at twice as much.
	firstEntries, mostEntries = 500, 16_000
	mostSuspects              = 4000
)

// Change is one row's, as one viewer is told of it.
type Change struct {
	Type  *authz.Type
	ID    string
	Kind  Kind
	Place Place
}

// Page asks for a viewer's changes, in a transaction that has one snapshot.
//
// A change is a difference in how the viewer reads a row, between the moments before and after a step. Both are judged
// by the policy's own conditions, for the viewer as they then were. So nothing is said of a row that they never read,
// and nothing needs to be kept about them.
type Page struct {
	*Log
	Head   *Head
	Viewer *authz.Viewer
	Types  []*authz.Type
	Size   int
	// System reads the log and the past, and As reads under a viewer's row security.
	System Query
	As     func(*authz.Viewer) Query

	now              *authz.View
	ranks            []int
	entries, suspect int
}

// Read returns the changes after a place, and the place to go on from.
func (p *Page) Read(ctx context.Context, at Place) (found []Change, end Place, more bool, err error) {
	done := func() bool { return !at.listing && at.nextStep() > p.Head.Step }
	if done() {
		return nil, at, false, nil
	}
	// The viewer must be that of this snapshot: a change that is left out for what holds now has to be made up for by a later step.
	views, err := p.viewsAt(ctx, p.System, p.Viewer, []moment{{pending, p.Head.now}})
	if err != nil {
		return nil, at, false, err
	}
	p.now, p.entries, p.suspect = views[0], firstEntries, p.Size+1
	for rank, t := range p.policy.Types {
		if len(p.Types) == 0 || slices.Contains(p.Types, t) {
			p.ranks = append(p.ranks, rank)
		}
	}
	for giveUp := time.Now().Add(searchTime); ; {
		var next []Change
		if at.listing {
			next, at, err = p.list(ctx, at)
		} else {
			next, at, err = p.follow(ctx, at)
		}
		switch found = append(found, next...); {
		case err != nil:
			return nil, at, false, err
		case len(found) > p.Size:
			return found[:p.Size], found[p.Size-1].Place, true, nil
		case done() || time.Now().After(giveUp):
			return found, at, !done(), nil
		}
	}
}

// list gives a new copier the rows that there are, as created. What changes meanwhile is in the steps that follow.
func (p *Page) list(ctx context.Context, at Place) (found []Change, _ Place, _ error) {
	for _, rank := range p.ranks {
		t, q := p.policy.Types[rank], p.now.SQL()
		if rank < at.rank || p.now.Readable(t) == authz.Never {
			continue
		}
		ids, err := readIDs(ctx, p.As(p.now.Viewer), readableSQL(q, p.now, t, at.lastOf(rank), p.Size+1), q)
		for _, id := range ids {
			found = append(found, Change{t, id, Created, Place{at.step, rank, id, true}})
		}
		if err != nil || len(found) > p.Size {
			return found, at, err
		}
	}
	return found, Place{step: at.step, rank: pastStep, id: lastID}, nil
}

// stretch is some steps, and the viewer before and after each. Only a stretch of one step has two views.
type stretch struct {
	steps         []step
	before, after *authz.View
}

// follow reads on from a place, as far as one round goes.
func (p *Page) follow(ctx context.Context, at Place) ([]Change, Place, error) {
	s, err := p.stretchFrom(ctx, at.nextStep())
	if err != nil || s == nil {
		return nil, p.Head.End(), err
	}
	var suspects []suspect
	for _, rank := range p.ranks {
		more, err := p.suspectsIn(ctx, s, rank, at)
		if err != nil {
			return nil, at, err
		}
		suspects = append(suspects, more...)
	}
	// Of two that are the same row, the one that knows of its write comes first and stays.
	slices.SortStableFunc(suspects, func(a, b suspect) int { return a.compare(b.Place) })
	suspects = slices.CompactFunc(suspects, func(a, b suspect) bool { return a.Place == b.Place })
	if at = (Place{step: s.steps[len(s.steps)-1].after.step, rank: pastStep, id: lastID}); len(suspects) >= p.suspect {
		suspects = suspects[:p.suspect]
		at, p.suspect = suspects[len(suspects)-1].Place, min(2*p.suspect, mostSuspects)
	} else {
		p.entries = min(2*p.entries, mostEntries)
	}
	var found []Change
	for _, rank := range p.ranks {
		more, err := p.judge(ctx, s, p.policy.Types[rank], slices.DeleteFunc(slices.Clone(suspects), func(s suspect) bool { return s.rank != rank }))
		if err != nil {
			return nil, at, err
		}
		found = append(found, more...)
	}
	slices.SortFunc(found, func(a, b Change) int { return a.Place.compare(b.Place) })
	return found, at, nil
}

// stretchFrom returns nil at the end of the log.
func (p *Page) stretchFrom(ctx context.Context, from int64) (*stretch, error) {
	steps, err := p.steps(ctx, p.System, from, p.Head.Step, p.entries)
	if err != nil || len(steps) == 0 {
		return nil, err
	}
	moments, indexes := []moment{steps[0].before}, []int{-1}
	for i, s := range steps {
		if slices.ContainsFunc(s.decided, func(name string) bool { return p.byName[name] != nil && p.byName[name].Seats }) {
			moments, indexes = append(moments, s.after), append(indexes, i)
		}
	}
	views, err := p.viewsAt(ctx, p.System, p.Viewer, moments)
	if err != nil {
		return nil, err
	}
	first := views[0].Setting()
	switch n := slices.IndexFunc(views, func(v *authz.View) bool { return v.Setting() != first }); {
	case n < 0:
	case indexes[n] == 0:
		return &stretch{steps[:1], views[0], views[n]}, nil
	default:
		steps = steps[:indexes[n]]
	}
	return &stretch{steps, views[0], views[0]}, nil
}

func (p *Page) suspectsIn(ctx context.Context, s *stretch, rank int, at Place) ([]suspect, error) {
	t, last := p.policy.Types[rank], s.steps[len(s.steps)-1]
	ask := search{view: s.before, rank: rank, after: at, last: last.after.step, most: p.suspect}
	if s.before == s.after || sameRules(s.before, s.after, t) {
		if !touches(s.steps, t, s.before.Dependencies(t)) {
			return nil, nil
		}
		return p.suspects(ctx, p.System, ask)
	}
	// The viewer's rules have changed, so any row may have. What they read before is among what those rules read in the
	// tables of today, and what has changed since. What they have gained matters only if they still read it.
	afterID := firstID
	if at.step == last.after.step {
		afterID = at.lastOf(rank)
	}
	if afterID == lastID {
		return nil, nil
	}
	ask.upTo = pending
	found, err := p.suspects(ctx, p.System, ask)
	for view, clock := range map[*authz.View]time.Time{s.before: last.before.clock, p.now: p.Head.now} {
		if err != nil || view.Readable(t) == authz.Never {
			continue
		}
		q := view.SQL()
		sql := readableSQL(q, view, t, afterID, p.suspect)
		if strings.Contains(sql, authz.Clock) {
			sql = strings.ReplaceAll(sql, authz.Clock, q.Arg(clock, "timestamptz"))
		}
		var ids []string
		ids, err = readIDs(ctx, p.System, sql, q)
		for _, id := range ids {
			found = append(found, suspect{Place: Place{step: last.after.step, rank: rank, id: id}})
		}
	}
	return found, err
}

// judge compares how each suspect was read before its step and after it.
func (p *Page) judge(ctx context.Context, s *stretch, t *authz.Type, suspects []suspect) (found []Change, _ error) {
	if len(suspects) == 0 {
		return nil, nil
	}
	var ids []string
	var befores, afters []moment
	at := 0
	for _, row := range suspects {
		for s.steps[at].after.step != row.step {
			at++
		}
		ids, befores, afters = append(ids, row.id), append(befores, s.steps[at].before), append(afters, s.steps[at].after)
	}
	before, err := p.sights(ctx, p.System, s.before, t, ids, befores)
	if err != nil {
		return nil, err
	}
	after, err := p.sights(ctx, p.System, s.after, t, ids, afters)
	if err != nil {
		return nil, err
	}
	for i, row := range suspects {
		switch {
		case before[i] == after[i] && (after[i] == "" || !row.written):
		case before[i] == "":
			found = append(found, Change{t, row.id, Created, row.Place})
		case after[i] == "":
			found = append(found, Change{t, row.id, Removed, row.Place})
		default:
			found = append(found, Change{t, row.id, Updated, row.Place})
		}
	}
	return p.stillTrue(ctx, t, found)
}

// stillTrue leaves out a removal of what the viewer reads now, and any other change to what they do not. The later step
// that made it so is reported in its turn. This check is under the viewer's row security too.
func (p *Page) stillTrue(ctx context.Context, t *authz.Type, found []Change) ([]Change, error) {
	var readable []string
	if len(found) > 0 && p.now.Readable(t) != authz.Never {
		ids, q := make([]string, len(found)), p.now.SQL()
		for i, c := range found {
			ids[i] = c.ID
		}
		sql := "SELECT t.id FROM " + t.Table + " t WHERE t.id = ANY(" + q.Arg(pq.Array(ids), "uuid[]") + ") AND " + q.Test(p.now.Readable(t), "t")
		var err error
		if readable, err = readIDs(ctx, p.As(p.now.Viewer), sql, q); err != nil {
			return nil, err
		}
		slices.Sort(readable)
	}
	return slices.DeleteFunc(found, func(c Change) bool {
		_, reads := slices.BinarySearch(readable, c.ID)
		return reads == (c.Kind == Removed)
	}), nil
}
