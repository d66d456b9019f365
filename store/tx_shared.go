package store

import "context"

type sharedKey struct{}

// Share starts a Read for all who get the returned context, so that loading an operation's viewer and answering
// its query are one transaction. The caller must call end.
func (db *DB) Share(ctx context.Context) (_ context.Context, end func()) {
	tx := db.Read()
	return context.WithValue(ctx, sharedKey{}, tx), func() { tx.Rollback(ctx) }
}

// Shared returns the context's shared transaction, or else a new Read. The caller must call done, which ends only a new one.
func (db *DB) Shared(ctx context.Context) (tx *Tx, done func()) {
	if tx, ok := ctx.Value(sharedKey{}).(*Tx); ok {
		return tx, func() {}
	}
	tx = db.readAfterViewer()
	return tx, func() { tx.Rollback(ctx) }
}
