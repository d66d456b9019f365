package store

import (
	"slices"
	"strings"

	"hiregate/authz"
	"hiregate/fault"
)

// TypesNamed returns the stored types that a caller has named in the argument at path. Letter case and plurals do not matter.
func TypesNamed(policy *authz.Policy, path string, names []string) (types []*authz.Type, _ error) {
	for _, name := range names {
		t := typeMeant(policy, name)
		if t == nil {
			return nil, fault.Input(path, "has %.60q, which is none of %s", name, typeNames(policy))
		}
		if !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	return types, nil
}

func typeNamed(policy *authz.Policy, name string) (*authz.Type, error) {
	if t := typeMeant(policy, name); t != nil {
		return t, nil
	}
	return nil, fault.Input("type", "must be one of %s", typeNames(policy))
}

func typeMeant(policy *authz.Policy, name string) *authz.Type {
	plain := strings.NewReplacer("_", "", "-", "", " ", "").Replace(name)
	for _, t := range policy.Types {
		if strings.EqualFold(plain, t.Name) || strings.EqualFold(plain, authz.Plural(t.Name)) {
			return t
		}
	}
	return nil
}

func typeNames(policy *authz.Policy) string {
	var names []string
	for _, t := range policy.Types {
		names = append(names, t.Name)
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}
