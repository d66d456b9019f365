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
	// partAttributes is followed by one part for each further attribute, then by an array for each of tenantLists.
	partAttributes
	partTenants = partAttributes + int(viewerConfinement) + 1
)

// tenantLists are the sets of roles whose tenants the setting has ready. PostgreSQL sets up every function of a
// policy for each statement, so it pays to spare it the joining of lists.
var tenantLists = []roleSet{
	setOf(tenantRoles...), setOf(roleGroups["HIRER"]...), setOf(EmployerAdmin), setOf(EmployerRecruiter), setOf(EmployerViewer),
}

// Setting returns the viewer as the value of SettingName.
func (v *Viewer) Setting() string {
	var verified []Role
	for _, m := range v.Memberships {
		if m.Verified && !slices.Contains(verified, m.Role) {
			verified = append(verified, m.Role)
		}
	}
	parts := []string{roleList(v.Roles()), roleList(verified), v.UserID, v.CandidateID, v.Confinement}
	for _, roles := range tenantLists {
		var tenants []string
		for _, m := range v.Memberships {
			if roles&setOf(m.Role) != 0 {
				tenants = append(tenants, m.Tenant)
			}
		}
		parts = append(parts, "{"+strings.Join(tenants, ",")+"}")
	}
	return strings.Join(parts, "|")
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
		left := e.roles
		for i, roles := range tenantLists {
			if roles&^left == 0 {
				left &^= roles
				lists = append(lists, "nullif("+part(partTenants+i)+", '')::uuid[]")
			}
		}
		return tenant + " = ANY((SELECT " + strings.Join(lists, " || ") + ")::uuid[])"
	case confined:
		unconfined := "true"
		if !e.tenant.field.Required {
			unconfined = "(SELECT " + part(partAttributes+int(viewerConfinement)) + " = '')"
		}
		return "coalesce(" + tenant + " = " + s.attribute(viewerConfinement) + ", " + unconfined + ")"
	}
	panic(fmt.Sprintf("authz: %T was specialized to one viewer", e))
}
