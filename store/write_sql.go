package store

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"

	"hiregate/authz"
)

// toJSON is the one form in which a row is both checked and written.
func (t *table) toJSON(row Record) string {
	columns := make(map[string]json.RawMessage, len(t.columns))
	for _, s := range t.columns {
		// Strings always marshal.
		switch v := s.get(row); {
		case s.List:
			columns[s.Column], _ = json.Marshal(append([]string{}, v.items...))
		case !v.null:
			columns[s.Column], _ = json.Marshal(v.text())
		}
	}
	encoded, _ := json.Marshal(columns)
	return string(encoded)
}

func columnList(slots []*slot) string {
	var names []string
	for _, s := range slots {
		if s.Column != "" {
			names = append(names, `"`+s.Column+`"`)
		}
	}
	return strings.Join(names, ", ")
}

// store never returns a column, which would apply the read policy to a row that its writer may never read.
func (p *pipeline) store(ctx context.Context) error {
	if decidesRoles(p.Policy(), p.Type) {
		p.tx.rolesTouched.Store(true)
	}
	if p.mayBePutOff() {
		return p.putOff(ctx, p.t.insertFrom("jsonb_populate_recordset(NULL::"+p.Type.Table+", "+lotValues+")")+" RETURNING 1", p.Type.Table, p.json)
	}
	changed := p.t.changed(p.previous, p.row)
	written, err := p.send(ctx, changed)
	if err == nil && written == 0 && len(p.unproved) > 0 {
		// Not all the grants hold for the new row. Those that do may be enough.
		if err := p.judgeRow(ctx, p.json); err != nil {
			return err
		}
		p.unproved = nil
		written, err = p.send(ctx, changed)
	}
	if pq.As(err, pqerror.InsufficientPrivilege) != nil || err == nil && written != 1 {
		refusal := denied(p.Viewer(), "%s this %s", p.verb(), p.Type.Name)
		refusal.Cause = err
		return refusal
	}
	if err != nil || p.Op == authz.Delete {
		return err
	}
	for _, s := range p.t.links {
		if slices.Contains(changed, s) {
			if err := p.storeLinks(ctx, s); err != nil {
				return err
			}
		}
	}
	return nil
}

// mayBePutOff holds for a row that SYSTEM adds in the wake of another write, and that nothing else depends on.
func (p *pipeline) mayBePutOff() bool {
	return p.Op == authz.Create && p.tx.following != nil && p.Viewer().Holds(authz.System) &&
		p.t.unconsulted && len(p.t.links) == 0 && len(p.unproved) == 0
}

func (t *table) insertFrom(source string) string {
	columns := columnList(t.columns)
	return "INSERT INTO " + t.Table + " (" + columns + ") SELECT " + columns + " FROM " + source
}

// send writes the row if all that is unproved holds for it, and returns how many rows it wrote.
func (p *pipeline) send(ctx context.Context, changed []*slot) (int64, error) {
	q, sql := p.view.SQL(), "DELETE FROM "+p.Type.Table
	var tests []string
	if p.Op != authz.Create {
		tests = append(tests, "id = "+q.Arg(p.ID, "uuid"))
	}
	if p.Op != authz.Delete {
		source := p.t.fromJSON(q.Arg(p.json, "jsonb"))
		if sql = p.t.insertFrom(source + " n"); p.Op != authz.Create {
			columns := columnList(changed)
			sql = "UPDATE " + p.Type.Table + " SET (" + columns + ") = (SELECT " + columns + " FROM " + source + ")"
		}
		if len(p.unproved) > 0 {
			held := make([]string, len(p.unproved))
			for i, e := range p.unproved {
				held[i] = q.Test(e, "t")
			}
			tests = append(tests, "EXISTS (SELECT FROM "+source+" t WHERE "+strings.Join(held, " AND ")+" OFFSET 0)")
		}
	}
	if len(tests) > 0 {
		sql += " WHERE " + strings.Join(tests, " AND ")
	}
	if err := p.tx.catchUp(ctx, p.setting, sql, p.Op == authz.Create); err != nil {
		return 0, err
	}
	// SYSTEM is next, for the follow-up work. In a run of writes that may all be put off, so the caller stays.
	then := p.setting
	if p.first {
		then = p.system.setting
	}
	p.tx.mu.Lock()
	defer p.tx.mu.Unlock()
	return p.handOver(ctx, then, []string{sql + " RETURNING 1"}, q.Args())
}

func (p *pipeline) storeLinks(ctx context.Context, s *slot) error {
	link := s.Link
	_, err := p.system.exec(ctx, "WITH dropped AS (DELETE FROM "+link.Name+" WHERE "+link.OwnerColumn+" = $1::uuid AND "+
		link.TargetColumn+" <> ALL($2::uuid[])) INSERT INTO "+link.Name+" ("+link.OwnerColumn+", "+link.TargetColumn+
		") SELECT $1::uuid, unnest($2::uuid[]) ON CONFLICT DO NOTHING", p.row.Base().ID, idArray(s.get(p.row).items))
	return err
}
