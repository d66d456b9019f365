package store

import (
	"context"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/store/internal/changes"
)

// Use is Find for the token of a program that is making a request. If the program is a viewer, it keeps the time in
// lastUsed, to the minute. That is no write of the row's: no hook runs, updatedAt stays, and it waits for no lock.
//
// It takes a transaction of its own, so call it before the repository's has sent a statement, as Product.Program is.
func (t Tokens) Use(ctx context.Context, hash []byte, lastUsed *authz.Field) (id string, err error) {
	table, column := lastUsed.Owner.Table, lastUsed.In("t")
	err = t.system.tx.db.Write().Do(ctx, t.system.Viewer(), func(system *Repo) error {
		return system.scan(ctx, `WITH found AS (SELECT `+t.column+` AS id FROM `+t.table+` WHERE token_hash = $1),
			used AS (UPDATE `+table+` SET `+lastUsed.Column+` = now() WHERE id = (
				SELECT t.id FROM `+table+` t WHERE t.id = (SELECT id FROM found)
					AND CASE WHEN `+column+` > now() - interval '1 minute' THEN false ELSE EXISTS (SELECT FROM `+authz.ViewerFunction+`(NULL, t.id)) END
				FOR NO KEY UPDATE SKIP LOCKED))
			SELECT id FROM found`, []any{hash}, &id)
	})
	return id, err
}

// RecheckSockets has every server look again at the tokens of a viewer's sockets, and close those that no longer work.
func (r *Repo) RecheckSockets(ctx context.Context, viewerID string) error {
	return r.System().notifyServers(ctx, changes.SessionEnded, viewerID, "")
}

// MayWrite refuses a viewer who has a role that takes every write away.
func (r *Repo) MayWrite() error {
	if r.view.OnlyReads() {
		return fault.New(fault.Forbidden, "this token is read-only")
	}
	return nil
}
