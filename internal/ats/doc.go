// Package ats holds a struct for each stored type of the schema. GraphQL binds straight to them.
// A row that a viewer read has nil for what is masked, and zero for what the operation did not select.
package ats
