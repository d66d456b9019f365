package store

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"hiregate/authz"
)

// ErasedDomain ends the address of whoever is erased. Such an account is no viewer.
const ErasedDomain = authz.ErasedDomain

// Erasure says what erasing a person has changed.
type Erasure struct {
	// Rows holds ids by the name of their type, files included.
	Rows map[string][]string
	// Keys are the ids from which the rest is found again, so that an erasure can be repeated without keeping the address.
	Keys []string
	// Warnings are what hooks want the operator to know. They are logged, so they hold ids and nothing personal.
	Warnings []string
	// ByOwner says that the person asked for it themselves.
	ByOwner bool
	// System is for a hook's follow-up work in the same transaction.
	System *Repo

	before map[*authz.Type][]Record
	files  []string
}

// Erase does to a person's rows what the schema's @erase directives say. Its caller has decided that it may be done.
// Every row changes through the write pipeline as SYSTEM, so hooks and subscriptions follow as usual.
//
// Types go in the order of their declaration, and the account last. Its new address blocks every write that refers
// to it, and such a write may hold one of the other rows. A second round then finds what others added meanwhile.
func (r *Repo) Erase(ctx context.Context, person Person) (*Erasure, error) {
	policy := r.Policy()
	e := &Erasure{Rows: map[string][]string{}, System: r.System(), before: map[*authz.Type][]Record{}}
	e.ByOwner = slices.Contains(person.IDs, r.Viewer().UserID)
	others := slices.DeleteFunc(slices.Clone(policy.Types), func(t *authz.Type) bool { return t == policy.People || !erases(t) })
	for _, types := range [][]*authz.Type{append(slices.Clone(others), policy.People), others} {
		found, err := e.System.Traces(ctx, Person{Email: person.Email, IDs: slices.Concat(person.IDs, e.Keys)})
		for _, t := range types {
			for i := 0; i < len(found[t.Name]) && err == nil; i++ {
				err = e.eraseRow(ctx, t, found[t.Name][i])
			}
		}
		if err != nil {
			return nil, err
		}
	}
	for _, hook := range r.tx.db.config.Hooks.erasures {
		if err := hook(ctx, e); err != nil {
			return nil, err
		}
	}
	if err := e.dropAnswers(ctx); err != nil {
		return nil, err
	}
	if !policy.HasFiles() {
		return e, nil
	}
	dropped, err := e.System.DropFiles(ctx, e.files, e.Rows[policy.People.Name])
	if len(dropped) > 0 {
		e.Rows["File"] = dropped
	}
	return e, err
}

func erases(t *authz.Type) bool {
	return t.Erasure != nil && (t.Erasure.Delete || t.Erasure.Fields != nil || t.Erasure.State != "")
}

// eraseRow passes over a row that an earlier round has dealt with, and one that has been deleted meanwhile.
func (e *Erasure) eraseRow(ctx context.Context, t *authz.Type, id string) error {
	if slices.Contains(e.Rows[t.Name], id) {
		return nil
	}
	system, bound := e.System, e.System.table(t)
	row, err := system.hold(ctx, t, id)
	if row == nil || err != nil {
		return err
	}
	e.note(t, row)
	if t.Erasure.Delete {
		_, err = system.Write(ctx, Write{Op: authz.Delete, Type: t, ID: id})
		return err
	}
	_, err = system.Write(ctx, Write{Op: authz.Update, Type: t, ID: id, edit: func(row Record) {
		for _, f := range t.Erasure.Fields {
			bound.slots[f].set(row, erasedValue(f))
		}
	}})
	switch {
	case err != nil:
	case t == system.Policy().People:
		err = system.Secrets().EraseCredentials(ctx, id)
	case t.Erasure.State != "" && slices.ContainsFunc(leadingTo(system.view.Rules(t, authz.Move), t.Erasure.State),
		func(rule *authz.Rule) bool { return slices.Contains(rule.From, bound.stateOf(row)) }):
		_, err = system.Write(ctx, Write{Op: authz.Move, Type: t, ID: id, To: t.Erasure.State})
	}
	return err
}

func (e *Erasure) note(t *authz.Type, row Record) {
	id := row.Base().ID
	e.Rows[t.Name], e.before[t] = append(e.Rows[t.Name], id), append(e.before[t], row)
	if t == e.System.Policy().People {
		e.Keys = slices.Insert(e.Keys, 0, id)
	} else if isKey(e.System.Policy(), t) {
		e.Keys = append(e.Keys, id)
	}
	for _, f := range t.Fields {
		if f.Kind == authz.File && e.System.Reference(row, f) != "" {
			e.files = append(e.files, e.System.Reference(row, f))
		}
	}
}

func erasedValue(f *authz.Field) value {
	text, given := f.ErasedValue()
	switch {
	case given:
		return single(text)
	case f.List:
		return value{}
	case f.Required:
		// The address is random, so that nobody can take it beforehand and so block an erasure.
		return single(uuid.NewString() + ErasedDomain)
	}
	return value{null: true}
}
