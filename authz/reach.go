package authz

// Reaches holds for the rows from which the relation f could lead to a row that the viewer reads. Elsewhere the
// relation is empty whatever is stored. Only the row itself is asked, so the answer says nothing of hidden rows.
func (v *View) Reaches(f *Field) Expr {
	if f.Target == nil || f.Def == nil && f.Inverse == nil {
		return Always
	}
	type key struct{ reached *Field }
	return v.shape.memo(key{f}, func() Expr {
		far := v.shape.readable(f.Target)
		if f.Def == nil {
			far = and(far, v.shape.unmasked(f.Inverse))
		}
		return possible(far, f)
	})
}

// possible turns a condition on the target of via into one on its owner, by taking as true whatever the owner cannot tell.
func possible(e Expr, via *Field) Expr {
	switch e := e.(type) {
	case constant:
		return e
	case *junction:
		return e.mapped(func(term Expr) Expr { return possible(term, via) })
	case memberAt:
		if near := sameValue(e.tenant.field, via); near != nil {
			e.tenant.field = near
			return e
		}
	case seatedAt:
		if near := sameValue(e.place.field, via); near != nil {
			e.place.field = near
			return e
		}
	case related:
		// The way back leads to the owner itself.
		if e.up == 0 && e.via == via.Inverse && via.Kind == Referrers {
			return OnRowAlone(e.where)
		}
	case negation:
		if c, ok := e.term.(comparison); ok {
			left, isColumn := c.left.(column)
			if _, isLiteral := c.right.(literal); isColumn && isLiteral && left.field.CopiedFrom == via.Inverse && via.Kind == Referrers {
				c.left = column{field: left.field.CopyOf}
				return not(c)
			}
		}
	case comparison:
		left, isColumn := e.left.(column)
		if _, ofViewer := e.right.(attribute); isColumn && ofViewer && sameValue(left.field, via) != nil {
			e.left = column{field: sameValue(left.field, via)}
			return e
		}
	}
	return Always
}

// sameValue returns the field of via's owner that equals the field far of each of its targets, if there is one.
func sameValue(far, via *Field) *Field {
	switch {
	case via.Kind == ToOne && far.Name == "id":
		return via
	case via.Kind == Referrers && far == via.Inverse:
		return via.Owner.Field("id")
	case via.Kind == Referrers && far.CopiedFrom == via.Inverse:
		return far.CopyOf
	case far == via.Target.Tenant:
		// A relation between two stamped rows stays within one tenant.
		return via.Owner.Tenant
	}
	return nil
}
