package store

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/google/uuid"

	"hiregate/authz"
	"hiregate/fault"
)

// prepare builds the new row from the previous one and the caller's input.
func (p *pipeline) prepare(ctx context.Context) error {
	p.event = &Event{Op: p.Op, Type: p.Type, Previous: p.previous, Caller: p.Repo, System: p.system, Now: p.tx.now(), input: p.Input, path: p.Path}
	p.event.memo = map[reflect.Type]any{}
	if p.row = p.t.newRecord(); p.previous != nil {
		p.row = p.t.clone(p.previous)
	}
	p.event.Row = p.row
	var err error
	switch {
	case p.Op == authz.Delete:
		return nil
	case p.Op == authz.Move:
		err = p.applyMove()
	case p.edit != nil:
		p.edit(p.row)
		p.named = slices.DeleteFunc(p.t.changed(p.previous, p.row), func(s *slot) bool { return !s.Settable(p.Op) })
		err = p.mayName(p.rules)
	default:
		err = p.applyInput()
	}
	if err != nil {
		return err
	}
	if p.Op == authz.Create {
		if err := p.applyDefaults(); err != nil {
			return err
		}
	}
	p.stampAudit()
	return p.resolve(ctx)
}

func (p *pipeline) applyInput() error {
	for _, s := range p.named {
		v, err := s.validate(p.Input.values[InputName(s.Field)])
		if err != nil {
			return fault.Input(p.path(s), "%v", err)
		}
		s.set(p.row, v)
	}
	return nil
}

func (p *pipeline) applyDefaults() error {
	// Version 7 ids grow with time, which keeps inserts at the end of every index that starts with one.
	id, err := uuid.NewV7()
	if err != nil {
		return err
	}
	p.row.Base().ID = id.String()
	for _, s := range p.t.columns {
		if slices.Contains(p.named, s) || !s.in(p.row).IsZero() {
			continue
		}
		text := s.Directive("default").Text("value")
		if id, ofViewer := p.view.Default(s.Field); ofViewer {
			text = id
		} else if text == "now" {
			text = p.event.Now.Format(time.RFC3339Nano)
		}
		if s.Field == p.Type.State {
			text = s.Enum[0]
		}
		if text != "" {
			s.set(p.row, single(text))
		} else if s.Required && !s.ServerSet && p.edit == nil {
			return fault.Input(p.path(s), "must have a value")
		}
	}
	return nil
}

func isAudit(f *authz.Field) bool {
	return f.IsAuthor() || f.Name == "id" || f.Name == "createdAt" || f.Name == "updatedAt"
}

func (p *pipeline) stampAudit() {
	row := p.row.Base()
	row.UpdatedAt, row.UpdatedByID = p.event.Now, nil
	if actor := p.Viewer().Actor(); actor != "" {
		row.UpdatedByID = &actor
	}
	if p.Op == authz.Create {
		row.CreatedAt, row.CreatedByID = cmp.Or(p.event.began, row.UpdatedAt), row.UpdatedByID
	} else if before := p.previous.Base().UpdatedAt; !row.UpdatedAt.After(before) {
		// Another server's clock may be ahead, and ifUpdatedAt must still notice this write.
		row.UpdatedAt = before.Add(time.Microsecond)
	}
}

// changed lists the slots that differ between two rows. A nil row is a blank one.
func (t *table) changed(before, after Record) []*slot {
	if before == nil {
		before = t.newRecord()
	}
	return slices.DeleteFunc(slices.Concat(t.columns, t.links), func(s *slot) bool {
		old, now := s.get(before), s.get(after)
		if s.Kind == authz.Links {
			slices.Sort(old.items)
			slices.Sort(now.items)
		}
		return old.equal(now)
	})
}

// resolve checks that the writer can read each row that they newly refer to, and copies the stamps from them.
// A foreign key would tell a hidden row from a missing one; this does not.
func (p *pipeline) resolve(ctx context.Context) error {
	if p.resolved == nil {
		p.resolved = map[*slot]value{}
	}
	for _, s := range p.t.changed(p.previous, p.row) {
		v := s.get(p.row)
		if s.Target == nil || s.ServerSet || v.equal(p.resolved[s]) {
			continue
		}
		p.resolved[s] = v
		ids := slices.DeleteFunc(slices.Clone(v.items), func(id string) bool {
			return p.previous != nil && slices.Contains(s.get(p.previous).items, id)
		})
		copies := slices.DeleteFunc(slices.Clone(p.t.columns), func(c *slot) bool { return c.CopiedFrom != s.Field })
		if len(ids) == 0 || len(copies) == 0 && p.Viewer().Holds(authz.System) {
			continue
		}
		if _, err := s.parseAll(v); err != nil {
			return fault.Input(p.path(s), "%v", err)
		}
		found, err := p.referred(ctx, s, ids, copies)
		switch {
		case err != nil:
			return err
		case len(found) < len(ids) && s.Kind == authz.Links:
			return fault.Input(p.path(s), "must name only %s that exist", authz.Plural(s.Target.Name))
		case len(found) < len(ids):
			return notFound(s.Target, p.path(s))
		}
		for _, c := range copies {
			p.resolved[c] = p.table(s.Target).slots[c.CopyOf].get(found[ids[0]])
		}
	}
	// Stamps are set last and every time, so that nothing a hook put there survives.
	for _, c := range p.t.columns {
		if c.CopiedFrom != nil && p.Op == authz.Create {
			c.set(p.row, p.resolved[c])
		}
	}
	return nil
}

// referred returns those of the rows that the writer reads, with the fields that are copied from them.
func (p *pipeline) referred(ctx context.Context, s *slot, ids []string, copies []*slot) (map[string]Record, error) {
	// Follow-up work mostly refers to the row that it follows, which is at hand and is locked.
	if cause := p.tx.following; cause != nil && cause.Op != authz.Delete && cause.Type == s.Target && slices.Equal(ids, []string{cause.row.Base().ID}) &&
		p.Viewer().Holds(authz.System) && p.view.Readable(s.Target) == authz.Always &&
		!slices.ContainsFunc(copies, func(c *slot) bool { return !c.CopyOf.Fixed }) {
		return map[string]Record{ids[0]: cause.row}, nil
	}
	if err := p.lockUnder(ctx, s, ids[0]); err != nil {
		return nil, err
	}
	wanted := Projection{}
	for _, c := range copies {
		wanted[c.CopyOf] = true
	}
	return p.Projecting(wanted).ByID(ctx, s.Target, ids, nil)
}

// refine runs the before hooks between two checks. The first keeps a hook from telling anything
// to a caller who has no right to write; the second is of the row as it will be stored, and is left to the statement that stores it.
func (p *pipeline) refine(ctx context.Context) error {
	hooks := p.tx.db.config.Hooks
	if p.Op == authz.Delete {
		return hooks.run(ctx, false, p.t, p.event)
	}
	var checked string
	if p.Op == authz.Create {
		checked = p.t.toJSON(p.row)
		if err := p.judgeRow(ctx, checked); err != nil {
			return err
		}
	}
	id := p.row.Base().ID
	if err := p.resumeRevision(ctx); err != nil {
		return err
	}
	if err := hooks.run(ctx, false, p.t, p.event); err != nil {
		return err
	}
	p.row.Base().ID = id
	p.stampAudit()
	if err := p.resolve(ctx); err != nil {
		return err
	}
	if err := p.validate(); err != nil {
		return err
	}
	p.holdBack()
	if p.json = p.t.toJSON(p.row); p.json != checked {
		p.unproved = open(p.rowConditions())
	}
	return nil
}

// rowConditions are what the grants that still stand ask of the new row.
func (p *pipeline) rowConditions() []authz.Expr {
	if p.Op == authz.Create {
		return p.conditions(p.Type, p.rules)
	}
	var conditions []authz.Expr
	for _, rule := range p.rules {
		conditions = append(conditions, p.view.Covers(p.Type, rule))
	}
	return conditions
}

func (p *pipeline) judgeRow(ctx context.Context, row string) error {
	verdicts, err := p.checkUnstored(ctx, p.t, p.row.Base().ID, row, p.rowConditions())
	if err != nil {
		return err
	}
	return p.keep(verdicts, p.Op == authz.Create)
}

// validate leaves alone the values that do not change, so that a limit tightened since does not freeze a row.
func (p *pipeline) validate() error {
	slots := slices.Concat(p.t.columns, p.t.links)
	if p.Op != authz.Create {
		slots = p.t.changed(p.previous, p.row)
	}
	for _, s := range slots {
		v, err := s.validate(s.get(p.row))
		if err != nil {
			return fault.Input(p.path(s), "%v", err)
		}
		if s.Fixed && p.Op != authz.Create {
			return fmt.Errorf("the server's own code changed %s, which never changes", s.Field)
		}
		s.set(p.row, v)
	}
	if p.Type.State == nil {
		return nil
	}
	state, want := p.t.slots[p.Type.State], p.To
	switch p.Op {
	case authz.Create:
		want = cmp.Or(p.event.start, state.Enum[0])
	case authz.Update:
		want = state.get(p.previous).text()
	default:
	}
	if state.get(p.row).text() != want {
		return fmt.Errorf("the server's own code set %s without a move", state.Field)
	}
	return nil
}
