// Package changes is the change log: the triggers that write it, the feed that a viewer reads from it, and the hub that
// offers its entries to the subscribers whom they may concern. It has no rule of its own. The feed runs the policy's
// conditions on the past, and whoever takes a notice from a hub's Feed checks it against the read rule.
package changes

import (
	"encoding/json"
	"maps"
)

// Channel carries every notice of a database. PostgreSQL delivers them on commit, and in commit order.
const Channel = "hiregate"

// Kind says what happened to a row.
type Kind string

// The kinds of change.
const (
	Created Kind = "CREATED"
	Updated Kind = "UPDATED"
	Removed Kind = "REMOVED"
)

// The notices that are for the server and not for a subscriber.
const (
	// RoleGained says that a user may now read the rows that name the notice's id, or with Everyone any row.
	RoleGained   Kind = "ROLE_GAINED"
	SessionEnded Kind = "SESSION_ENDED"
	probed       Kind = "PROBED"
	// logged says that the log has a new entry for a type that is watched.
	logged Kind = "LOGGED"
)

// Notice is what servers tell each other of a write. It holds no text: it passes no row security, and PostgreSQL
// refuses a payload of 8,000 bytes. On the wire it is one flat object, which servers of other releases read too.
type Notice struct {
	Kind     Kind
	Type, ID string
	// Facts are those of authz.Watch, by their keys. A notice for the server has its user under UserKey.
	Facts map[string]string
	// Place is set on one that was read from the log.
	Place Place
}

// UserKey is the fact that says whose role or session a notice is about.
const UserKey = "user"

// Encode returns the payload.
func (n *Notice) Encode() string {
	flat := map[string]string{"kind": string(n.Kind), "type": n.Type, "id": n.ID}
	maps.Copy(flat, n.Facts)
	maps.DeleteFunc(flat, func(_, value string) bool { return value == "" })
	payload, _ := json.Marshal(flat) // Strings always marshal.
	return string(payload)
}

func decode(payload string) (*Notice, error) {
	var flat map[string]string
	err := json.Unmarshal([]byte(payload), &flat)
	n := &Notice{Kind: Kind(flat["kind"]), Type: flat["type"], ID: flat["id"], Facts: flat}
	for _, key := range []string{"kind", "type", "id"} {
		delete(flat, key)
	}
	return n, err
}
