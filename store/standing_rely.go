package store

// RelyOnRoles is for work that SYSTEM does on the strength of a right that the writer was found to have.
// The transaction then commits only if the writer still has their roles, as it does after a write of their own.
func (tx *Tx) RelyOnRoles() { tx.standing.usedRoles = true }
