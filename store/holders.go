package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/authz"
	"hiregate/fault"
)

// crowd is how many people a row may name in one way before they are an audience, such as an employer's applicants.
const crowd = 1000

// HoldersRequest names a row, and a page of those who can read it.
type HoldersRequest struct {
	// Type is a stored type's name, in any letter case, singular or plural.
	Type, ID string
	// First defaults to MaxPageSize.
	First *int
	After *string
}

// Holders is who can read one row. Its fields are described in the GraphQL schema.
type Holders struct {
	Nodes     []*Holder   `json:"nodes"`
	Audiences []*Audience `json:"audiences"`
	PageInfo  *PageInfo   `json:"-"`
}

// Holder is a person or a program that can read a row.
type Holder struct {
	ID string `json:"id"`
	// Of is the type of their own row.
	Of              *authz.Type           `json:"-"`
	Roles           []authz.Role          `json:"roles"`
	Rules           []*authz.GrantingRule `json:"rules"`
	MaskedFields    []string              `json:"maskedFields"`
	UpdatableFields []string              `json:"updatableFields"`
	CanDelete       bool                  `json:"canDelete"`
	Moves           []string              `json:"moves"`
}

// Audience is readers who are named together, and not listed.
type Audience struct {
	Name         string                `json:"name"`
	Role         authz.Role            `json:"role"`
	Rules        []*authz.GrantingRule `json:"rules"`
	MaskedFields []string              `json:"maskedFields"`
}

// WhoCan lists, in the order of their ids, those who can read a row. The viewer needs the EXPLAIN grant on its type.
// With that grant at a tenant, only colleagues are listed, and a row that is not the tenant's is NOT_FOUND. It only reads.
func (r *Repo) WhoCan(ctx context.Context, request HoldersRequest) (*Holders, error) {
	m, err := r.remitOver(request.Type)
	if err != nil {
		return nil, err
	}
	c := &canvass{remit: m, system: r.System().Projecting(nil)}
	if c.id, err = ParseID("id", request.ID); err != nil {
		return nil, err
	}
	if request.After != nil {
		if c.after, err = ParseID("after", *request.After); err != nil {
			return nil, fault.Input("after", "is not a cursor of this list")
		}
	}
	if c.size, err = pageSize(request.First, 1, MaxPageSize); err != nil {
		return nil, err
	}
	c.found = &Holders{Nodes: []*Holder{}, Audiences: []*Audience{}, PageInfo: &PageInfo{HasPreviousPage: c.after != ""}}
	return observe(ctx, r.tx.db, Call{Operation: "who can", Type: m.Name}, func(ctx context.Context) (*Holders, error) {
		for _, step := range []func(context.Context) error{c.findRow, c.findSuspects, c.askSuspects, c.askVetoes, c.askStrangers} {
			if err := step(ctx); err != nil {
				return nil, err
			}
		}
		return c.found, nil
	})
}

// canvass is the state of one WhoCan.
type canvass struct {
	remit
	system    *Repo
	id, after string
	size      int
	// suspects are the ids of all who might read the row, and crowds the roles by which it names too many.
	suspects []string
	crowds   []*authz.RoleDefinition
	found    *Holders
}

// findRow asks as the asker, so both layers have their say.
func (c *canvass) findRow(ctx context.Context) error {
	q, exists := c.asker.view.SQL(), false
	err := c.asker.scan(ctx, "SELECT true FROM "+c.Table+" t WHERE t.id = "+q.Arg(c.id, "uuid")+" AND "+c.within(q, c.Type), q.Args(), &exists)
	if err == nil && !exists {
		return notFound(c.Type, "id")
	}
	return err
}

func (c *canvass) findSuspects(ctx context.Context) error {
	policy := c.system.Policy()
	if c.limited() {
		return c.system.scan(ctx, "SELECT ARRAY("+policy.ColleaguesSQL()+")", []any{idArray(c.tenants)}, (*pq.StringArray)(&c.suspects))
	}
	ties := policy.Ties(c.Type)
	// The first column gives $1 a place where no tie does.
	lists, columns, dest := make([]pq.StringArray, len(ties)), []string{"$1::uuid"}, []any{new(string)}
	for i, tie := range ties {
		if tie.Named != nil {
			tie.SQL += " LIMIT " + strconv.Itoa(crowd+1)
		}
		columns, dest = append(columns, "ARRAY("+tie.SQL+")"), append(dest, &lists[i])
	}
	err := c.system.scan(ctx, "SELECT "+strings.Join(columns, ", "), []any{c.id}, dest...)
	for i, ids := range lists {
		if ties[i].Named != nil && len(ids) > crowd {
			c.crowds = append(c.crowds, ties[i].Named)
		} else {
			c.suspects = append(c.suspects, ids...)
		}
	}
	return err
}

func (c *canvass) askSuspects(ctx context.Context) error {
	slices.Sort(c.suspects)
	c.suspects = slices.DeleteFunc(slices.Compact(c.suspects), func(id string) bool { return id <= c.after })
	page := c.found.PageInfo
	for ids := range slices.Chunk(c.suspects, c.size+1) {
		viewers, err := c.system.viewers(ctx, c.system.Policy(), "SELECT v.* FROM unnest($1::uuid[]) id, "+authz.ViewerFunction+"(NULL, id) v", idArray(ids))
		if err != nil {
			return err
		}
		for _, v := range viewers {
			holder, err := c.ask(ctx, c.subject(v), c.seen)
			switch {
			case err != nil:
				return err
			case holder == nil:
			case len(c.found.Nodes) == c.size:
				page.HasNextPage = true
				return nil
			default:
				c.found.Nodes = append(c.found.Nodes, holder)
				page.StartCursor, page.EndCursor = &c.found.Nodes[0].ID, &holder.ID
			}
		}
	}
	return nil
}

// viewers runs a query whose rows are authz.ViewerRows, and returns the viewers of a policy in the order of their ids.
func (r *Repo) viewers(ctx context.Context, policy *authz.Policy, sql string, args ...any) ([]*authz.Viewer, error) {
	byID := map[string][]authz.ViewerRow{}
	err := r.query(ctx, sql, args, func(rows *sqlx.Rows) error {
		var row authz.ViewerRow
		err := rows.Scan(&row.ID, &row.Roles, &row.SeatRoles, &row.At, &row.Tenant, &row.Verified)
		byID[row.ID] = append(byID[row.ID], row)
		return err
	})
	var viewers []*authz.Viewer
	for _, rows := range byID {
		if v := policy.NewViewer(rows); !v.IsGuest() {
			viewers = append(viewers, v)
		}
	}
	slices.SortFunc(viewers, func(a, b *authz.Viewer) int { return strings.Compare(a.ID(), b.ID()) })
	return viewers, err
}

// ask tests someone's own conditions on the row, each as adapt has it. It returns nil if they cannot read the row.
func (c *canvass) ask(ctx context.Context, v *authz.Viewer, adapt func(authz.Expr) authz.Expr) (*Holder, error) {
	t, person := c.Type, c.system.tx.As(v)
	view := person.view
	if view.Readable(t) == authz.Never {
		return nil, nil
	}
	updates, deletes, moves := view.Rules(t, authz.Update), view.Rules(t, authz.Delete), view.Rules(t, authz.Move)
	conditions := append(person.conditions(t, slices.Concat(updates, deletes, moves)), view.Readable(t))
	for _, f := range t.Fields {
		conditions = append(conditions, view.Unmasked(f))
	}
	for _, grant := range view.Grants(t) {
		conditions = append(conditions, grant.Holds)
	}
	q := view.SQL()
	holds, err := c.system.adaptedVerdicts(ctx, q, t.Table+" t WHERE t.id = "+q.Arg(c.id, "uuid"), c.id, conditions, adapt)
	if !holds[view.Readable(t)] {
		return nil, err
	}
	h := &Holder{
		ID: v.ID(), Of: person.Policy().TypeOfViewer(v), Roles: v.Roles(), Rules: []*authz.GrantingRule{},
		MaskedFields: []string{}, UpdatableFields: []string{}, CanDelete: len(person.holding(t, deletes, holds)) > 0, Moves: []string{},
	}
	updates = person.holding(t, updates, holds)
	for _, f := range t.Fields {
		if !holds[view.Unmasked(f)] {
			h.MaskedFields = append(h.MaskedFields, f.Name)
		}
		if sets(updates, authz.Update, f) {
			h.UpdatableFields = append(h.UpdatableFields, f.Name)
		}
	}
	for _, move := range movesOf(t, person.holding(t, moves, holds)) {
		h.Moves = append(h.Moves, move.To)
	}
	for _, grant := range view.Grants(t) {
		if holds[grant.Holds] {
			h.Rules = append(h.Rules, grant.Rule)
		}
	}
	return h, nil
}

// adaptedVerdicts tests each condition on one row as adapt has it, and keys the verdicts by the conditions as they were.
func (r *Repo) adaptedVerdicts(ctx context.Context, q *authz.SQL, from, id string, conditions []authz.Expr, adapt func(authz.Expr) authz.Expr) (Verdicts, error) {
	conditions = open(conditions)
	adapted := make([]authz.Expr, len(conditions))
	for i, e := range conditions {
		adapted[i] = adapt(e)
	}
	found, err := r.verdicts(ctx, q, from, adapted)
	holds := Verdicts{authz.Always: found[id] != nil}
	for i, e := range conditions {
		holds[e] = found[id][adapted[i]]
	}
	return holds, err
}

// askVetoes asks once for everyone, since a veto goes by the row alone.
func (c *canvass) askVetoes(ctx context.Context) error {
	left := &Access{}
	for _, h := range c.found.Nodes {
		left.CanDelete = left.CanDelete || h.CanDelete
		for _, to := range h.Moves {
			left.Moves = append(left.Moves, &Move{To: to})
		}
	}
	var states []authz.Expr
	for _, v := range c.system.vetoes(c.system.table(c.Type)) {
		states = append(states, v.concerns(c.Type))
	}
	verdicts, err := c.system.Check(ctx, c.Type, []string{c.id}, states)
	if err == nil {
		err = c.system.applyVetoes(ctx, c.system.table(c.Type), map[string]*Access{c.id: left}, verdicts)
	}
	for _, h := range c.found.Nodes {
		h.CanDelete = h.CanDelete && left.CanDelete
		h.Moves = slices.DeleteFunc(h.Moves, func(to string) bool {
			return !slices.ContainsFunc(left.Moves, func(m *Move) bool { return m.To == to })
		})
	}
	return err
}

// askStrangers names the readers who are not listed. It does not say what they may write: a veto could tell of hidden rows.
func (c *canvass) askStrangers(ctx context.Context) error {
	policy := c.system.Policy()
	name := func(s authz.Stranger, named bool, adapt func(authz.Expr) authz.Expr) error {
		h, err := c.ask(ctx, s.Viewer, adapt)
		if h != nil && !slices.ContainsFunc(c.found.Audiences, func(wider *Audience) bool {
			includes := wider.Role == authz.Anyone || s.Holds(wider.Role) && !named || wider.Role == s.Role.Name
			return includes && slices.Equal(wider.MaskedFields, h.MaskedFields)
		}) {
			c.found.Audiences = append(c.found.Audiences, &Audience{policy.Audience(s, named), s.Role.Name, h.Rules, h.MaskedFields})
		}
		return err
	}
	strangers := policy.Strangers()
	for _, s := range strangers {
		if c.limited() || !s.Role.Operator {
			if err := name(s, false, func(e authz.Expr) authz.Expr { return e }); err != nil {
				return err
			}
		}
	}
	for _, s := range strangers {
		if c.limited() && s.Role.Attribute != "" || slices.Contains(c.crowds, s.Role) {
			if err := name(s, true, func(e authz.Expr) authz.Expr { return c.asker.view.AsIfNamed(s.Role, e) }); err != nil {
				return err
			}
		}
	}
	return nil
}
