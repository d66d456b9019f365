// Package hiring holds the rules of the hiring workflow, as hooks on the store's write pipeline:
// what must be true of a row, and what follows a change. Who may do what is the schema's business.
package hiring

import "hiregate/store"

// Register adds the workflow's hooks.
func Register(hooks *store.Hooks) {
	registerInvitations(hooks)
}
