package authz

import (
	"fmt"
	"slices"
	"strings"
)

// SettingName is the transaction-local setting from which the database's policies read the viewer.
// One setting rather than several makes one statement to send, and no way to set half a viewer.
const SettingName = "hiregate.viewer"

// The parts of the setting, which | separates. Lists within a part are separated by commas.
const (
	partRoles = iota + 1
	partVerifiedRoles
	// partAttributes is followed by one part for each further attribute, then by each tenant role's tenants.
	partAttributes
	partTenants = partAttributes + int(viewerConfinement) + 1
)

// Setting returns the viewer as the value of SettingName.
func (v *Viewer) Setting() string {
	var verified []Role
	tenants := make([]string, len(tenantRoles))
	for _, m := range v.Memberships {
		tenants[slices.Index(tenantRoles, m.Role)] += m.Tenant + ","
		if m.Verified && !slices.Contains(verified, m.Role) {
			verified = append(verified, m.Role)
		}
	}
	parts := []string{roleList(v.Roles()), roleList(verified), v.UserID, v.CandidateID, v.Confinement}
	return strings.Join(append(parts, tenants...), "|")
}

func roleList(roles []Role) string {
	names := make([]string, len(roles))
	for i, r := range roles {
		names[i] = string(r)
	}
	return strings.Join(names, ",")
}

// setting reads the viewer in a policy. Each read is a subquery, so that it runs once and not for each row.
// The setting is null before its first use and empty after a commit; either way it matches nothing.
type setting struct{}

func part(n int) string {
	return fmt.Sprintf("split_part(current_setting('%s', true), '|', %d)", SettingName, n)
}

func (setting) attribute(a attribute) string {
	return "(SELECT nullif(" + part(partAttributes+int(a)) + ", '')::uuid)"
}

func (s setting) about(e Expr, tenant string) string {
	switch e := e.(type) {
	case holds:
		list := part(partRoles)
		if e.verified {
			list = part(partVerifiedRoles)
		}
		return "(SELECT string_to_array(" + list + ", ',') && '{" + roleList(e.roles.list()) + "}')"
	case heldAt:
		var lists []string
		for _, role := range e.roles.list() {
			lists = append(lists, part(partTenants+slices.Index(tenantRoles, role)))
		}
		return tenant + " = ANY((SELECT string_to_array(rtrim(" + strings.Join(lists, " || ") + ", ','), ',')::uuid[])::uuid[])"
	case confined:
		unconfined := "true"
		if !e.tenant.field.Required {
			unconfined = "(SELECT " + part(partAttributes+int(viewerConfinement)) + " = '')"
		}
		return "coalesce(" + tenant + " = " + s.attribute(viewerConfinement) + ", " + unconfined + ")"
	}
	panic(fmt.Sprintf("authz: %T was specialized to one viewer", e))
}
