package migrate

import (
	"slices"

	"hiregate/authz"
)

// WebhookOwner returns the relation from the schema's type Webhook to the program whose feed it delivers.
// It is nil if there is no such type and relation, and the schema then has no webhooks.
func WebhookOwner(policy *authz.Policy) *authz.Field {
	t := policy.Type("Webhook")
	if t == nil {
		return nil
	}
	for _, f := range t.Fields {
		if f.Kind == authz.ToOne && f.Fixed && slices.ContainsFunc(policy.Roles(), func(r *authz.RoleDefinition) bool { return r.Program && r.AttributeOf == f.Target }) {
			return f
		}
	}
	return nil
}
