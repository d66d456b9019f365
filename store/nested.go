package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"hiregate/authz"
	"hiregate/fault"
)

func (in *Input) nest(name string, objects []any) error {
	if len(objects) > MaxPageSize {
		return fault.Input(name, "must have at most %d entries", MaxPageSize)
	}
	if in.nested == nil {
		in.nested = map[string][]*Input{}
	}
	for _, object := range objects {
		detail := &Input{}
		if err := detail.UnmarshalGQL(object); err != nil {
			return err
		}
		in.nested[name] = append(in.nested[name], detail)
	}
	return nil
}

// isNested reports whether an input's entry is a list of details. An empty or null one arrives among the values.
func isNested(t *authz.Type, op authz.Operation, name string) bool {
	return op == authz.Create && t.Field(name) != nil && t.Field(name).Nested
}

// createNested writes the details that came with a new row. They are part of that write, whose grant covers them, so SYSTEM
// makes them: a guest can send a row that they may never read, and a detail needs a readable master. The row's after hooks find them there.
func (p *pipeline) createNested(ctx context.Context) error {
	e := p.event
	if e.input == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(e.input.nested)) {
		if !isNested(e.Type, e.Op, name) {
			return fault.Input(e.path+"."+name, "cannot be set")
		}
		f := e.Type.Field(name)
		for i, detail := range e.input.nested[name] {
			w := Write{Op: authz.Create, Type: f.Target, Path: fmt.Sprintf("%s.%d", e.Path(name), i)}
			w.Input = &Input{values: maps.Clone(detail.values)}
			w.Input.values[InputName(f.Inverse)] = single(e.Row.Base().ID)
			if err := e.Caller.mayReferTo(ctx, w); err != nil {
				return err
			}
			if _, err := e.System.Write(ctx, w); err != nil {
				return err
			}
		}
	}
	return nil
}

// mayReferTo checks, as the caller, the references of a nested detail, which SYSTEM would take on trust.
func (r *Repo) mayReferTo(ctx context.Context, w Write) error {
	for _, name := range w.Input.names() {
		s, v := r.table(w.Type).inputs[name], w.Input.values[name]
		if s == nil || s.Target == nil || s.Field == w.Type.Parent || v.null {
			continue
		}
		v, err := s.validate(v)
		if err != nil {
			return fault.Input(w.Path+"."+name, "%v", err)
		}
		found, err := r.Check(ctx, s.Target, v.items, nil)
		if err != nil {
			return err
		}
		if len(found) < len(v.items) {
			return notFound(s.Target, w.Path+"."+name)
		}
	}
	return nil
}
