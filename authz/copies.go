package authz

import "slices"

// onCopies rewrites a condition on the target of via as one on the copies that via's owner has of its columns.
// It reports false if the condition reads anything else of that row. Foreign keys keep the copies equal.
func onCopies(e Expr, via *Field) (_ Expr, copied bool) {
	copied = true
	near := func(c column) column {
		i := slices.IndexFunc(via.Owner.Fields, func(f *Field) bool {
			return f.CopiedFrom == via && f.CopyOf == c.field || f == via && c.field.Name == "id"
		})
		if copied = copied && i >= 0 && c.up == 0; !copied {
			return c
		}
		return column{field: via.Owner.Fields[i]}
	}
	value := func(o operand) operand {
		if c, isColumn := o.(column); isColumn {
			return near(c)
		}
		return o
	}
	var rewrite func(Expr) Expr
	rewrite = func(e Expr) Expr {
		switch e := e.(type) {
		case *junction:
			return e.mapped(rewrite)
		case negation:
			return not(rewrite(e.term))
		case comparison:
			return comparison{e.op, value(e.left), value(e.right)}
		case isNull:
			return isNull{value(e.value)}
		case heldAt:
			return heldAt{near(e.place), e.roles}
		case seatedAt:
			return seatedAt{near(e.place), e.roles}
		case memberAt:
			return memberAt{near(e.tenant), e.memberships}
		case constant, holds:
		default:
			copied = false
		}
		return e
	}
	return rewrite(e), copied
}

// Countable is Readable for rows that are only counted. Where a detail's master is readable by what the detail has copies of,
// such as its tenant, it goes by those, which a composite foreign key ties to the master's, and spares a lookup for each row.
func (v *View) Countable(t *Type) Expr {
	type key struct{ *Type }
	if t.Parent == nil || t.Tenant == nil || t.Tenant.CopiedFrom != t.Parent {
		return v.Readable(t)
	}
	return v.shape.memo(key{t}, func() Expr { return onStamp(v.shape.readable(t), t) })
}

func onStamp(e Expr, t *Type) Expr {
	switch e := e.(type) {
	case *junction:
		return e.mapped(func(term Expr) Expr { return onStamp(term, t) })
	case related:
		if own, copied := onCopies(e.where, t.Parent); copied && e.via == t.Parent {
			return own
		}
		// Most rows pass by their copies, and only the others ask.
		var sure []Expr
		for _, way := range multipliedOut(e.where) {
			if own, copied := onCopies(way, t.Parent); copied && e.via == t.Parent {
				sure = append(sure, own)
			}
		}
		return or(append(sure, e)...)
	}
	return e
}
