package store

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"slices"

	"hiregate/authz"
	"hiregate/store/internal/changes"
)

// ChangeKind says what happened to a row.
type ChangeKind string

// The kinds of change.
const (
	Created ChangeKind = "CREATED"
	Updated ChangeKind = "UPDATED"
	Removed ChangeKind = "REMOVED"
)

// Listen feeds subscriptions until stop is called. It calls recheck when a user's session has ended,
// and with an empty id when it may have missed that.
func (db *DB) Listen(ctx context.Context, log *slog.Logger, recheck func(userID string)) (stop func(), err error) {
	if db.listenURL == "off" {
		return func() {}, nil
	}
	send := func(ctx context.Context, n *changes.Notice) error {
		return db.Write().Do(ctx, &authz.Viewer{}, func(r *Repo) error { return r.notify(ctx, n) })
	}
	return (&changes.Listener{Hub: db.hub, URL: db.listenURL, Log: log, Recheck: recheck, Send: send}).Start(ctx)
}

func masterOf(t *authz.Type) *authz.Type {
	if t.Parent == nil {
		return nil
	}
	return t.Parent.Target
}

func (r *Repo) notify(ctx context.Context, n *changes.Notice) error {
	payload, _ := json.Marshal(n.Encode()) // Strings always marshal.
	return r.putOff(ctx, "SELECT 1 FROM jsonb_array_elements_text("+lotValues+") payload, pg_notify('"+changes.Channel+"', payload)", "", string(payload))
}

// notifyServers tells every server of a change to one user's roles or sessions.
func (r *Repo) notifyServers(ctx context.Context, kind changes.Kind, userID, id string) error {
	return r.notify(ctx, &changes.Notice{Kind: kind, ID: id, Facts: map[string]string{changes.UserKey: userID}})
}

// withNotices returns h with the hooks that announce writes. They come first, so that a write is
// announced ahead of what follows from it.
func (h Hooks) withNotices() *Hooks {
	first := On{Priority: math.MinInt}
	h.hooks = append([]hook{
		{On: first, after: true, run: announceGains},
		{On: first, after: true, run: func(ctx context.Context, e *Event) error { return e.System.announce(ctx, e.Op, e.Type, e.Row) }},
		{On: On{Ops: []authz.Operation{authz.Delete}, Priority: math.MinInt}, run: func(ctx context.Context, e *Event) error {
			return e.System.announceDetails(ctx, e.Type, e.Row)
		}},
	}, h.hooks...)
	return &h
}

func announceGains(ctx context.Context, e *Event) error {
	if e.Op == authz.Delete {
		return nil
	}
	for _, gain := range e.System.Policy().Gains(e.Type) {
		holder, id := e.System.Reference(e.Row, gain.Holder), changes.Everyone
		if gain.ID != nil {
			id = e.System.Reference(e.Row, gain.ID)
		}
		if holder != "" && id != "" && e.changesAny(gain.On) {
			if err := e.System.notifyServers(ctx, changes.RoleGained, holder, id); err != nil {
				return err
			}
		}
	}
	return nil
}

// announce is for the subscribers of a server of an earlier release, which does not read the log. It runs as SYSTEM.
func (r *Repo) announce(ctx context.Context, op authz.Operation, t *authz.Type, row Record) error {
	if t.Watch == nil || !slices.Contains(t.Watch.Operations, op) {
		return nil
	}
	n := &changes.Notice{Kind: changes.Updated, Type: t.Name, ID: row.Base().ID, Facts: map[string]string{}}
	switch op {
	case authz.Create:
		n.Kind = changes.Created
	case authz.Delete:
		n.Kind = changes.Removed
	}
	wanted := Projection{}
	for f := range t.Watch.Facts {
		wanted[f] = true
	}
	rows := map[*authz.Type]Record{t: row}
	for _, via := range t.Watch.Above {
		id := r.Reference(rows[via.Owner], via)
		found, err := r.Projecting(wanted).ByID(ctx, via.Target, []string{id}, nil)
		if err != nil {
			return err
		}
		if rows[via.Target] = found[id]; found[id] == nil {
			return fmt.Errorf("SYSTEM cannot read the %s of %s %s", via.Name, t.Name, n.ID)
		}
	}
	for f, key := range t.Watch.Facts {
		n.Facts[key] = r.table(f.Owner).slots[f].get(rows[f.Owner]).text()
	}
	return r.notify(ctx, n)
}

// announceDetails runs before a master's delete, which takes its details with no event of their own.
func (r *Repo) announceDetails(ctx context.Context, master *authz.Type, row Record) error {
	for _, t := range r.Policy().Types {
		if masterOf(t) != master || !r.watchedAtOrBelow(t) {
			continue
		}
		details, err := r.all(ctx, t, Where(InputName(t.Parent), row.Base().ID))
		for i := 0; err == nil && i < len(details); i++ {
			if err = r.announceDetails(ctx, t, details[i]); err == nil {
				err = r.announce(ctx, authz.Delete, t, details[i])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Repo) watchedAtOrBelow(t *authz.Type) bool {
	return t.Watch != nil || slices.ContainsFunc(r.Policy().Types, func(detail *authz.Type) bool {
		return masterOf(detail) == t && r.watchedAtOrBelow(detail)
	})
}
