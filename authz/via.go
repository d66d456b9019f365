package authz

import "slices"

// Via returns the view of rows that are reached along a relation from rows that the viewer reads.
// That saves lookups: a tenant's members read a person who has a row at their tenant, and the row they came from is one.
func (v *View) Via(f *Field) *View { return &View{Viewer: v.Viewer, shape: v.shape, via: f} }

// assumingOrigin simplifies a specialized condition on t by what the row it was reached from proves.
func (v *View) assumingOrigin(t *Type, e Expr) Expr {
	if _, known := e.(constant); known || v.via == nil || v.via.Target != t {
		return e
	}
	type key struct {
		via *Field
		Expr
	}
	return v.shape.memo(key{v.via, e}, func() Expr { return simplifyByOrigin(e, v.via, v.shape.readable(v.via.Owner)) })
}

// simplifyByOrigin rewrites e, a condition on the target of via, given that origin holds for the row at its other end.
func simplifyByOrigin(e Expr, via *Field, origin Expr) Expr {
	switch e := e.(type) {
	case related:
		if e.up == 0 && e.via == via.Inverse && via.Link == nil && implies(origin, e.where) {
			return Always
		}
	case *junction:
		// Where the origin took its stamp from the target, the term on that stamp is the one that holds. It is
		// kept and tested all the same, so that a wrong stamp hides the target rather than reveals it.
		if i := slices.IndexFunc(e.terms, func(term Expr) bool { return sharesStamp(term, via, origin) }); e.any && i >= 0 {
			return e.terms[i]
		}
		return e.mapped(func(term Expr) Expr { return simplifyByOrigin(term, via, origin) })
	}
	return e
}

func sharesStamp(e Expr, via *Field, origin Expr) bool {
	m, ok := e.(memberAt)
	stamp := via.Owner.Tenant
	return ok && stamp != nil && stamp.CopiedFrom == via && m.tenant == column{field: stamp.CopyOf} &&
		implies(origin, memberAt{column{field: stamp}, m.memberships})
}
