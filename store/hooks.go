package store

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"hiregate/authz"
	"hiregate/fault"
)

// Event is one row's write, as a hook sees it. Its rows are whole, without masks, and hold their links.
type Event struct {
	Op   authz.Operation
	Type *authz.Type
	// Row is the row as it will be stored, which a before hook may change. For a delete it is the row that goes.
	Row Record
	// Previous is nil for a create.
	Previous Record
	// Caller is the writer's repository. System is for follow-up work in the same transaction.
	Caller, System *Repo
	// Now is the time that the row is stamped with.
	Now time.Time
	// memo holds what Once has looked up, by its type.
	memo map[reflect.Type]any

	input *Input
	path  string
	// start and began are what StartIn and Backdate have asked for.
	start string
	began time.Time
}

// Once looks a value up for the first of a write's hooks that asks for its type, and hands the others the same.
func Once[T any](e *Event, lookUp func() (T, error)) (T, error) {
	if value, known := e.memo[reflect.TypeFor[T]()].(T); known {
		return value, nil
	}
	value, err := lookUp()
	if err == nil {
		e.memo[reflect.TypeFor[T]()] = value
	}
	return value, err
}

// Given reports whether the caller's input names the field, if only as null.
func (e *Event) Given(field string) bool {
	_, given := e.input.entries()[InputName(e.Type.Field(field))]
	return given
}

// Changed names the fields whose values the write changes, but for the audit columns. A create changes those that it sets.
func (e *Event) Changed() []string {
	var names []string
	for _, s := range e.Caller.table(e.Type).changed(e.Previous, e.Row) {
		if !isAudit(s.Field) {
			names = append(names, s.Name)
		}
	}
	return names
}

// Changes reports whether the write changes any of the fields.
func (e *Event) Changes(fields ...string) bool {
	return slices.ContainsFunc(e.Changed(), func(name string) bool { return slices.Contains(fields, name) })
}

func (e *Event) changesAny(fields []*authz.Field) bool {
	return slices.ContainsFunc(e.Caller.table(e.Type).changed(e.Previous, e.Row), func(s *slot) bool { return slices.Contains(fields, s.Field) })
}

// States returns the state that a move leaves and the one that it reaches.
func (e *Event) States() (from, to string) {
	state := e.Caller.table(e.Type).slots[e.Type.State]
	return state.get(e.Previous).text(), state.get(e.Row).text()
}

// Tenant returns the row's stamp, or "" if it has none.
func (e *Event) Tenant() string {
	if e.Type.Tenant == nil {
		return ""
	}
	return e.Caller.Reference(e.Row, e.Type.Tenant)
}

// Path returns a field's place in the caller's input.
func (e *Event) Path(field string) string { return fieldPath(e.path, e.Type.Field(field)) }

// Invalid refuses the value of a field.
func (e *Event) Invalid(field, format string, args ...any) error {
	return fault.Input(e.Path(field), format, args...)
}

// Change is an Event with its rows as the struct T.
type Change[T any] struct {
	*Event
	Row, Previous *T
}

// Hooks holds the rules of a workflow. None can widen access: a row is checked again after the before hooks,
// and follow-up work passes the pipeline as SYSTEM. Register them all before Open.
type Hooks struct {
	hooks     []hook
	vetoes    []veto
	locks     map[reflect.Type]string
	erasures  []func(context.Context, *Erasure) error
	passwords []func(ctx context.Context, caller *Repo, userID string) error
	reads     *readKeeper
}

// On says when a hook runs.
type On struct {
	// Ops are the kinds of write. None means all four.
	Ops []authz.Operation
	// Priority orders hooks: the lower runs first, and equal ones run as they were registered.
	Priority int
}

type hook struct {
	On
	after bool
	// of is nil for every type.
	of  reflect.Type
	run func(context.Context, *Event) error
}

// Before registers a hook that may change or refuse a row of the struct T before it is stored.
func Before[T any](h *Hooks, on On, run func(context.Context, Change[T]) error) {
	h.add(hook{On: on, of: reflect.TypeFor[T](), run: typedHook(run)})
}

// After registers follow-up work on a row of the struct T. If it fails, the write is undone.
func After[T any](h *Hooks, on On, run func(context.Context, Change[T]) error) {
	h.add(hook{On: on, after: true, of: reflect.TypeFor[T](), run: typedHook(run)})
}

// AfterAny registers follow-up work on rows of every type. Details that go with their master have no event of their own.
func (h *Hooks) AfterAny(on On, run func(context.Context, *Event) error) {
	h.add(hook{On: on, after: true, run: run})
}

func typedHook[T any](run func(context.Context, Change[T]) error) func(context.Context, *Event) error {
	return func(ctx context.Context, e *Event) error {
		return run(ctx, Change[T]{e, As[T](e.Row), As[T](e.Previous)})
	}
}

func (h *Hooks) add(added hook) {
	h.hooks = append(h.hooks, added)
	slices.SortStableFunc(h.hooks, func(a, b hook) int { return cmp.Compare(a.Priority, b.Priority) })
}

func (h *Hooks) run(ctx context.Context, after bool, t *table, e *Event) error {
	for _, hook := range h.hooks {
		if hook.after == after && (hook.of == nil || hook.of == t.goType) && (hook.Ops == nil || slices.Contains(hook.Ops, e.Op)) {
			if err := hook.run(ctx, e); err != nil {
				return err
			}
		}
	}
	return nil
}

// Objector is given rows' ids and SYSTEM's repository, and returns the refusal for each row that it objects to.
// It works on a batch and only reads, so that `access` can ask it too and offer only what will work.
type Objector func(ctx context.Context, system *Repo, ids []string) (map[string]error, error)

type veto struct {
	of reflect.Type
	// to holds the states of the moves that are vetoed. Without it, deletes are.
	to []string
	// from, if set, narrows that to the moves out of one state.
	from   string
	object Objector
}

func (v veto) stops(from, to string) bool {
	return slices.Contains(v.to, to) && (v.from == "" || v.from == from)
}

// VetoDelete lets object stop the delete of a row of the struct T.
func VetoDelete[T any](h *Hooks, object Objector) {
	h.vetoes = append(h.vetoes, veto{of: reflect.TypeFor[T](), object: object})
}

// VetoMove lets object stop a row of the struct T from moving to any of the states.
func VetoMove[T any](h *Hooks, to []string, object Objector) {
	h.vetoes = append(h.vetoes, veto{of: reflect.TypeFor[T](), to: to, object: object})
}

// LockFirst makes every write to a row of the struct T first lock the row at the end of a relation that never changes.
// Writes under one such row then take turns, so a hook can rely on what it reads of their siblings.
func LockFirst[T any](h *Hooks, relation string) {
	if h.locks == nil {
		h.locks = map[reflect.Type]string{}
	}
	h.locks[reflect.TypeFor[T]()] = relation
}

// AfterErasure registers follow-up work on the rows of the struct T that an erasure has changed or deleted.
// run gets them as they were before, once all else is done, and can still undo the erasure by failing.
func AfterErasure[T any](h *Hooks, run func(ctx context.Context, e *Erasure, before []*T) error) {
	h.erasures = append(h.erasures, func(ctx context.Context, e *Erasure) error {
		return run(ctx, e, Typed[T](e.before[TypeOf[T](e.System)]))
	})
}

// AfterPasswordChange registers follow-up work on a password that is replaced. Passwords are no governed rows, so no other hook sees it.
func (h *Hooks) AfterPasswordChange(run func(ctx context.Context, caller *Repo, userID string) error) {
	h.passwords = append(h.passwords, run)
}
