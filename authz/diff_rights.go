package authz

import (
	"slices"
	"strings"
)

// Right is something that a viewer has on some stored rows of a type: to read them, to see some fields, or to write them.
type Right struct {
	Type      string    `json:"type"`
	Table     string    `json:"-"`
	Operation Operation `json:"operation"`
	// Fields, with Read, are those that show. To is the state that a Move reaches.
	Fields []string `json:"fields,omitempty"`
	To     string   `json:"to,omitempty"`
}

// String is the right as a verb and what follows it.
func (r Right) String() string {
	switch {
	case r.Fields != nil:
		return "see " + strings.Join(r.Fields, ", ") + " on"
	case r.To != "":
		return "move to " + r.To
	}
	return strings.ToLower(string(r.Operation))
}

// IsRow reports whether the right is that to read the row at all. Each of the others is counted on rows that stay readable.
func (r Right) IsRow() bool { return r.Operation == Read && r.Fields == nil }

// granted is the right's condition in a policy, besides that the row is readable.
func (r Right) granted(p *Policy) Expr {
	t := p.Type(r.Type)
	switch {
	case t == nil || r.Fields != nil && t.Field(r.Fields[0]) == nil:
		return Never
	case r.Fields != nil:
		return t.Field(r.Fields[0]).unmasked()
	case r.IsRow():
		return t.readable()
	}
	return granted(slices.DeleteFunc(t.RulesFor(r.Operation), func(rule *Rule) bool { return r.To != "" && !slices.Contains(rule.To, r.To) }), true)
}

// Has returns the rows of the right's type that the viewer reads, and the condition on which they have the right there.
func (v *View) Has(r Right) (readable, holds Expr) {
	t := v.shape.policy.Type(r.Type)
	if t == nil {
		return Never, Never
	}
	type key struct{ right string }
	return v.Readable(t), v.shape.memo(key{r.Type + r.String()}, func() Expr { return v.shape.bind(r.granted(v.shape.policy)) })
}

// Rights lists those that may differ for someone. Where the holders of a role change, that is all of them.
func (d *Diff) Rights() []Right {
	old, now := translation{claims: d.claims, policy: d.Before}, translation{claims: d.claims, policy: d.After}
	every := slices.ContainsFunc(slices.Concat(d.Widens, d.Narrows), func(c *Change) bool {
		return slices.Contains([]string{gained.role, gained.verified, lost.role, lost.verified}, c.Words)
	})
	var rights []Right
	var pairs [][2]*claim
	for _, t := range slices.Concat(d.After.Types, d.Before.Types) {
		for _, r := range t.rights() {
			pair := [2]*claim{old.of(r.granted(d.Before)), now.of(r.granted(d.After))}
			sameType := func(other Right) bool {
				return other.Type == r.Type && other.Operation == r.Operation && other.To == r.To
			}
			known := slices.ContainsFunc(rights, func(other Right) bool {
				return sameType(other) && (r.Fields == nil && other.Fields == nil || r.Fields != nil && slices.Contains(other.Fields, r.Fields[0]))
			})
			if known || pair[0] == pair[1] && !every {
				continue
			}
			// Fields that share a mask in each policy are counted together.
			shared := -1
			for i, other := range rights {
				if r.Fields != nil && other.Fields != nil && sameType(other) && pairs[i] == pair {
					shared = i
				}
			}
			if shared >= 0 {
				rights[shared].Fields = append(rights[shared].Fields, r.Fields...)
			} else {
				rights, pairs = append(rights, r), append(pairs, pair)
			}
		}
	}
	return rights
}

func (t *Type) rights() []Right {
	rights := []Right{{Operation: Read}}
	for _, f := range t.Fields {
		if f.Def != nil {
			rights = append(rights, Right{Operation: Read, Fields: []string{f.Name}})
		}
	}
	rights = append(rights, Right{Operation: Update}, Right{Operation: Delete})
	if t.State != nil {
		for _, state := range t.State.Enum {
			rights = append(rights, Right{Operation: Move, To: state})
		}
	}
	for i := range rights {
		rights[i].Type, rights[i].Table = t.Name, t.Table
	}
	return rights
}

// ViewersSQL is a query for the ViewerRows of every person and program, by this policy's own declarations of the roles.
// It is for SYSTEM to run, and is empty for a schema of the first release, which has none.
func (p *Policy) ViewersSQL() string {
	if p.isReleased() {
		return ""
	}
	queries := []string{p.viewerQuery(p.People, "v.id AND "+p.People.Field("email").In("v")+" NOT LIKE '%"+ErasedDomain+"'")}
	for _, r := range p.roles {
		if r.Program {
			queries = append(queries, p.programQuery(r, "v.id"))
		}
	}
	return "(" + strings.Join(queries, ") UNION ALL (") + ")"
}
