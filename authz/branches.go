package authz

import (
	"slices"
	"unicode/utf8"
)

// maxBranches bounds the size of a statement, for someone who is a member of very many tenants.
const maxBranches = 12

// Branches splits a specialized condition into alternatives that an index can each serve: one for each tenant,
// one for the viewer's own rows, one for what is public. Under OR, PostgreSQL would read every row or sort every
// match. It returns e whole where that is cheaper: when a public alternative has to be read to its end anyway
// (firstRows is false), or would fill a page sooner than a tenant's related rows could be sorted.
func (v *View) Branches(e Expr, firstRows bool) []Expr {
	type key struct {
		Expr
		firstRows bool
	}
	if known, ok := v.shape.known.Load(key{e, firstRows}); ok {
		return known.([]Expr)
	}
	var branches []Expr
	for _, way := range alternatives(e) {
		branches = append(branches, perTenant(way)...)
	}
	public := slices.ContainsFunc(branches, func(b Expr) bool { return !narrow(b, true) })
	if len(branches) > maxBranches || public && (!firstRows || slices.ContainsFunc(branches, throughTenant)) {
		branches = []Expr{e}
	}
	v.shape.known.Store(key{e, firstRows}, branches)
	return branches
}

// throughTenant reports whether only a related row ties e to a tenant.
func throughTenant(e Expr) (found bool) {
	walk(e, func(e Expr) {
		_, ofTenant := e.(memberAt)
		found = found || ofTenant
	})
	return found && !narrow(e, false) && narrow(e, true)
}

// alternatives splits e into conditions of which one must hold. One that names the row's tenant stays whole, since an index serves it.
func alternatives(e Expr) []Expr {
	return split(e, func(term Expr) bool { _, ofTenant := term.(memberAt); return ofTenant })
}

// multipliedOut splits e as far as it goes.
func multipliedOut(e Expr) []Expr { return split(e, func(Expr) bool { return false }) }

func split(e Expr, keepsWhole func(term Expr) bool) []Expr {
	j, ok := e.(*junction)
	if !ok || !j.any && slices.ContainsFunc(j.terms, keepsWhole) {
		return []Expr{e}
	}
	var ways []Expr
	if j.any {
		for _, term := range j.terms {
			ways = append(ways, split(term, keepsWhole)...)
		}
		return ways
	}
	ways = []Expr{Always}
	for _, term := range j.terms {
		var longer []Expr
		for _, last := range split(term, keepsWhole) {
			for _, way := range ways {
				longer = append(longer, and(way, last))
			}
		}
		if ways = longer; len(ways) > maxBranches {
			return []Expr{e}
		}
	}
	return ways
}

func perTenant(e Expr) []Expr {
	for _, term := range termsOf(e, false) {
		if m, ok := term.(memberAt); ok && utf8.RuneCountInString(m.memberships) > 1 {
			var ways []Expr
			for _, seat := range m.memberships {
				ways = append(ways, and(e, memberAt{m.tenant, string(seat)}))
			}
			return ways
		}
	}
	return []Expr{e}
}

// narrow reports whether e ties the row, or with throughRelations a related one, to an id of the viewer's.
func narrow(e Expr, throughRelations bool) bool {
	return slices.ContainsFunc(termsOf(e, false), func(term Expr) bool {
		switch term := term.(type) {
		case memberAt, seatedAt:
			return true
		case comparison:
			_, ofViewer := term.right.(attribute)
			return ofViewer
		case related:
			return throughRelations && narrow(term.where, true)
		}
		return false
	})
}
