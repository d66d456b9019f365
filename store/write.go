package store

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"hiregate/authz"
	"hiregate/fault"
)

// Write is one row's create, update, move or delete.
type Write struct {
	Op   authz.Operation
	Type *authz.Type
	// ID names the row of an update, a move or a delete.
	ID string
	// Input holds the fields of a create or an update. Path is its place among the caller's arguments.
	Input *Input
	Path  string
	// IfUpdatedAt and From, if set, must still be the row's.
	IfUpdatedAt *time.Time
	From        string
	// To is a move's new state.
	To     string
	Reason *string

	// edit stands in for Input in the server's own code, which may also set what is the server's.
	edit func(Record)
}

// Write is the one way in which a governed row changes:
//
//  1. The viewer needs a grant for the operation and for each field of the input.
//  2. The previous row is locked and loaded, and a grant must hold for it. A hidden row is NOT_FOUND.
//  3. References are checked, and stamps are copied from the rows that they lead to. A file must be the caller's upload.
//  4. The before hooks run, and every changed value is validated. What has to wait for review is held back.
//  5. A grant must hold for the row as it will be stored.
//  6. The row is written under the viewer's row security, and the after hooks run.
//
// It returns the stored row without masks: show a caller only what their own repository reads back.
// After an error the transaction can no longer commit.
func (r *Repo) Write(ctx context.Context, w Write) (Record, error) {
	call := Call{Operation: strings.ToLower(string(w.Op)), Type: w.Type.Name, Keys: 1}
	row, err := observe(ctx, r.tx.db, call, func(ctx context.Context) (Record, error) {
		p := &pipeline{Repo: r.Projecting(nil), Write: w, t: r.table(w.Type)}
		p.system = p.System()
		for _, step := range []func(context.Context) error{
			p.admit, p.noteWriter, p.load, p.prepare, p.attach, p.refine, p.guardApproval, p.noteRoleChange, p.store, p.createNested, p.follow, p.settleRevision,
		} {
			if err := step(ctx); err != nil {
				return nil, err
			}
		}
		return p.row, nil
	})
	if err != nil {
		r.tx.fail(err)
	}
	return row, err
}

// WriteAll passes each write through the pipeline by itself. Rows are locked in the order of their ids (for a create,
// of the row that it locks first), so that two bulk writes do not deadlock. They are returned in the order of the writes.
func (r *Repo) WriteAll(ctx context.Context, writes []Write) ([]Record, error) {
	order, locks := make([]int, len(writes)), make([]string, len(writes))
	for i, w := range writes {
		order[i], locks[i] = i, strings.ToLower(w.ID)
		if first := r.lockedFirst(w.Type); first != nil && w.Op == authz.Create {
			locks[i] = strings.ToLower(w.Input.entries()[InputName(first)].text())
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(locks[a], locks[b]) })
	rows := make([]Record, len(writes))
	for _, i := range order {
		var err error
		if rows[i], err = r.Write(ctx, writes[i]); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Create stores a new row with the values of the given one. A field left zero takes its default.
func Create[T any](ctx context.Context, r *Repo, row *T) (*T, error) {
	stored, err := r.Insert(ctx, any(row).(Record))
	return As[T](stored), err
}

// Insert is Create for a struct whose type is known only at run time.
func (r *Repo) Insert(ctx context.Context, given Record) (Record, error) {
	t := r.tx.db.structs[reflect.TypeOf(given).Elem()]
	return r.Write(ctx, Write{Op: authz.Create, Type: t.Type, edit: func(blank Record) {
		for _, s := range t.changed(nil, given) {
			s.set(blank, s.get(given))
		}
	}})
}

// Set changes one field of a row to the value that text spells, or to null. It is Update for names that are known only at run time.
func (r *Repo) Set(ctx context.Context, f *authz.Field, id string, text *string) error {
	v := value{null: true}
	if text != nil {
		v = single(*text)
	}
	_, err := r.Write(ctx, Write{Op: authz.Update, Type: f.Owner, ID: id, Input: &Input{values: map[string]value{InputName(f): v}}})
	return err
}

// Update changes a row as edit does.
func Update[T any](ctx context.Context, r *Repo, id string, edit func(*T)) (*T, error) {
	stored, err := r.Write(ctx, Write{Op: authz.Update, Type: TypeOf[T](r), ID: id, edit: func(row Record) { edit(As[T](row)) }})
	return As[T](stored), err
}

// MoveTo moves a row to another state.
func MoveTo[T any, S ~string](ctx context.Context, r *Repo, id string, to S) error {
	_, err := r.Write(ctx, Write{Op: authz.Move, Type: TypeOf[T](r), ID: id, To: string(to)})
	return err
}

// Delete removes a row, and its details with it.
func Delete[T any](ctx context.Context, r *Repo, id string) error {
	_, err := r.Write(ctx, Write{Op: authz.Delete, Type: TypeOf[T](r), ID: id})
	return err
}

// pipeline is the state of one Write.
type pipeline struct {
	*Repo
	Write
	system *Repo
	t      *table
	// rules are the viewer's grants that still stand; each step can only drop some.
	rules []*authz.Rule
	// named are the fields that the caller sets.
	named         []*slot
	previous, row Record
	// stored is the verdict on the previous row.
	stored Verdicts
	// resolved holds the references that have been looked up.
	resolved map[*slot]value
	event    *Event
	// revision is the row's open one, where the write bears on it. proposed is the row as a held edit would have it.
	revision, proposed Record
	// first marks the transaction's first write, and account is the lock on its writer while that is still to take.
	first   bool
	account string
	// json is the row as it will be stored. The statement that stores it also tests what is unproved of it.
	json     string
	unproved []authz.Expr
}

// admit refuses by roles alone, so its answer is the same for every id.
func (p *pipeline) admit(context.Context) (err error) {
	if p.rules = p.view.Rules(p.Type, p.Op); len(p.rules) == 0 {
		return denied(p.Viewer(), "%s %s", p.verb(), authz.Plural(p.Type.Name))
	}
	for _, name := range p.Input.names() {
		if isNested(p.Type, p.Op, name) {
			continue
		}
		s := p.t.inputs[name]
		if s == nil || !s.Settable(p.Op) {
			return fault.Input(p.Path+"."+name, "cannot be set")
		}
		p.named = append(p.named, s)
	}
	if err := p.mayName(p.rules); err != nil || p.Op == authz.Create {
		return err
	}
	p.ID, err = ParseID(p.idPath(), p.ID)
	return err
}

func (p *pipeline) verb() string { return strings.ToLower(string(p.Op)) }

// idPath is where the row's id stands among the arguments: a bulk move gives it as the Path.
func (p *pipeline) idPath() string {
	if p.Op == authz.Move && p.Path != "" {
		return p.Path
	}
	return "id"
}

func (p *pipeline) path(s *slot) string { return fieldPath(p.Path, s.Field) }

func fieldPath(input string, f *authz.Field) string {
	return strings.TrimPrefix(input+"."+InputName(f), ".")
}

func (p *pipeline) mayName(rules []*authz.Rule) error {
	for _, s := range p.named {
		if !sets(rules, p.Op, s.Field) {
			err := denied(p.Viewer(), "set %s", s.Field)
			err.Field = p.path(s)
			return err
		}
	}
	return nil
}

// keep narrows the rules to those that hold by the verdict, and refuses the write unless they suffice.
func (p *pipeline) keep(v Verdicts, inState bool) error {
	covering := p.covering(p.Type, p.rules, v)
	if p.rules = covering; inState {
		p.rules = p.holding(p.Type, covering, v)
	}
	switch {
	case len(covering) == 0:
		return denied(p.Viewer(), "%s this %s", p.verb(), p.Type.Name)
	case len(p.rules) == 0:
		return fault.New(fault.Forbidden, "you may %s this %s only while %s", p.verb(), p.Type.Name, covering[0].InWords)
	}
	return p.mayName(p.rules)
}

// load finds, locks and judges the previous row.
func (p *pipeline) load(ctx context.Context) (err error) {
	if p.Op == authz.Create {
		return p.takeAccount(ctx, p.Repo)
	}
	if err := p.lockAndJudge(ctx); err != nil {
		return err
	}
	if p.stored == nil || p.previous == nil {
		return notFound(p.Type, p.idPath())
	}
	if p.Op == authz.Move {
		err = p.judgeMove(ctx)
	} else if err = p.keep(p.stored, true); err == nil {
		err = p.unchanged()
	}
	if err != nil {
		return err
	}
	return p.askVetoes(ctx)
}

func (p *pipeline) unchanged() error {
	if p.IfUpdatedAt != nil && !p.IfUpdatedAt.Equal(p.previous.Base().UpdatedAt) {
		return fault.Conflicting(fault.Stale, "this %s has changed since it was read", p.Type.Name)
	}
	return nil
}

func (p *pipeline) askVetoes(ctx context.Context) error {
	for _, v := range p.vetoes(p.t) {
		if v.to == nil && p.Op == authz.Delete || p.Op == authz.Move && v.stops(p.t.stateOf(p.previous), p.To) {
			objections, err := v.object(ctx, p.system, []string{p.ID})
			if err != nil {
				return err
			}
			if objection := objections[p.ID]; objection != nil {
				return p.withOpenMoves(ctx, fault.From(objection))
			}
		}
	}
	return nil
}

func (p *pipeline) follow(ctx context.Context) error {
	defer func(outer *pipeline) { p.tx.following = outer }(p.tx.following)
	p.tx.following = p
	return p.tx.db.config.Hooks.run(ctx, true, p.t, p.event)
}
