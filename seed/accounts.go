package seed

import (
	"strings"

	"github.com/lib/pq"
)

var users = table{"users", "id, name, email, platform_role" + stamped, func(w *world, out *sink) {
	for _, u := range w.users {
		out.row(once(u.created, u), u.id, u.name, u.email, when(u.platformRole != "", u.platformRole))
	}
}}

// Every account shares one hash: a hash each would take an hour for a large set.
var passwords = table{"passwords", "user_id, hash", func(w *world, out *sink) {
	for _, u := range w.users {
		out.put(u.id, w.passwordHash)
	}
}}

var skills = table{"skills", "id, name, category, aliases, description" + stamped, func(w *world, out *sink) {
	for _, t := range trades {
		for _, s := range t.skills {
			out.row(once(w.ops.created, w.ops), ID("skill", s.name), s.name, s.category, pq.Array(s.aliasList()),
				"Often asked for in "+strings.ToLower(t.department)+" roles.")
		}
	}
}}

var credentialTypes = table{"credential_types", "id, name, issuer, description, has_levels, validity_months" + stamped, func(w *world, out *sink) {
	for _, t := range trades {
		for _, c := range t.credentials {
			out.row(once(w.ops.created, w.ops), ID("credentialType", c.name), c.name, c.issuer,
				"Awarded by examination, for work in "+strings.ToLower(t.department)+".", c.hasLevels, when(c.months > 0, c.months))
		}
	}
}}
