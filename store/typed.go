package store

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"hiregate/authz"
)

// Field names a field of the struct T, so that a misspelt name, or one of another type, does not compile.
// The generator writes one for each field, as in model.TicketField.Subject.
type Field[T any] struct{ name string }

// NewField is for generated code.
func NewField[T any](name string) Field[T] { return Field[T]{name} }

// String is the field's name in the schema.
func (f Field[T]) String() string { return f.name }

// In returns the field as the repository's policy has it.
func (f Field[T]) In(r *Repo) *authz.Field { return TypeOf[T](r).Field(f.name) }

// Condition is a condition on rows of the struct T, such as model.TicketWhere.Status(model.TicketStatusOpen).
// The generator writes a method for each field of the type's GraphQL filter. The zero value always holds.
type Condition[T any] struct{ input *Input }

// NewCondition is for generated code.
func NewCondition[T any, V ~string | int | bool | time.Time](name string, values ...V) Condition[T] {
	items := make([]string, len(values))
	for i, v := range values {
		if at, isTime := any(v).(time.Time); isTime {
			items[i] = at.Format(time.RFC3339Nano)
		} else {
			items[i] = fmt.Sprint(v)
		}
	}
	return Condition[T]{Where(name, items...)}
}

// If makes a condition from an optional value. Without the value, the condition always holds.
func If[T, V any](value *V, condition func(V) Condition[T]) Condition[T] {
	if value == nil {
		return Condition[T]{}
	}
	return condition(*value)
}

// And returns the condition that all hold.
func (c Condition[T]) And(others ...Condition[T]) Condition[T] {
	for _, other := range others {
		c.input = c.input.And(other.input)
	}
	return c
}

// Filter returns the condition as a Query takes it.
func (c Condition[T]) Filter() *Input { return c.input }

// Find returns every readable row that meets the conditions, in the type's default order.
// It is for the server's own work, on lists that it knows to be short.
func Find[T any](ctx context.Context, r *Repo, conditions ...Condition[T]) ([]*T, error) {
	return All[T](ctx, r, Condition[T]{}.And(conditions...).input)
}

// Only returns a repository that loads just these fields of T, and leaves long texts in the database.
func Only[T any](r *Repo, fields ...Field[T]) *Repo {
	projection := Projection{}
	for _, f := range fields {
		projection[f.In(r)] = true
	}
	return r.Projecting(projection)
}

// Alters reports whether the write changes any of the fields. A create changes those that it sets.
func (c Change[T]) Alters(fields ...Field[T]) bool {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return c.Changes(names...)
}

// Names reports whether the caller's input names the field, if only as null.
func (c Change[T]) Names(field Field[T]) bool { return c.Given(field.name) }

// Refuse returns the error that refuses the value of a field. The message continues the field's name: "must be later".
func (c Change[T]) Refuse(field Field[T], format string, args ...any) error {
	return c.Invalid(field.name, format, args...)
}

// LockUnder is LockFirst with a relation that the compiler checks.
func LockUnder[T any](h *Hooks, relation Field[T]) { LockFirst[T](h, relation.name) }

// VetoMoveBetween lets object stop one move of a row of the struct T. Other moves to the same state are spared its lookups.
func VetoMoveBetween[T any, S ~string](h *Hooks, object Objector, from, to S) {
	h.vetoes = append(h.vetoes, veto{of: reflect.TypeFor[T](), from: string(from), to: []string{string(to)}, object: object})
}

// VetoMoveTo is VetoMove with the states as the enum's constants.
func VetoMoveTo[T any, S ~string](h *Hooks, object Objector, states ...S) {
	to := make([]string, len(states))
	for i, state := range states {
		to[i] = string(state)
	}
	VetoMove[T](h, to, object)
}
