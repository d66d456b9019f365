package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/authz"
	"hiregate/fault"
)

const (
	// Each of these gives the columns of authz.ProveFunction, and only the last a proof.
	viewerQuery       = "SELECT *, '' FROM " + authz.ViewerFunction + "($1::bytea, nullif($2::text, '')::uuid)"
	lockedViewerQuery = "SELECT *, '' FROM " + authz.LockedViewerFunction + "($1::text, $2::uuid)"
	provingQuery      = "SELECT * FROM " + authz.ProveFunction + "($1::bytea, $2::uuid, $3::uuid, $4::text)"
	// prepareViewer is run on each connection that keeps statements.
	prepareViewer = "PREPARE viewer AS " + provingQuery
)

// TouchedRoles reports whether the transaction's writes may have changed anyone's viewer.
func (tx *Tx) TouchedRoles() bool { return tx.rolesTouched.Load() }

// Identity says whose viewer to load: a live session's, or else that of a user or a program that is already authenticated.
type Identity struct {
	Session   []byte
	UserID    string
	ProgramID string
}

// IdentityOf returns the identity from which v was loaded.
func IdentityOf(v *authz.Viewer) Identity { return Identity{v.Session, v.UserID, v.ProgramID} }

// LoadViewer is Tx.LoadViewer outside any transaction.
func (db *DB) LoadViewer(ctx context.Context, who Identity) (*authz.Viewer, error) {
	tx := db.readAfterViewer()
	defer tx.Rollback(ctx)
	return tx.LoadViewer(ctx, who)
}

// LoadViewer reads a person's roles as they are now, with the transaction's own writes. It fails with
// UNAUTHENTICATED if the session is unknown or has expired, or the user is gone.
//
// As a transaction's first statement it travels with BEGIN and with the setting that the person last had.
// In a transaction of ShareKept it may send nothing, and return the viewer that they last were.
func (tx *Tx) LoadViewer(ctx context.Context, who Identity) (*authz.Viewer, error) {
	return tx.loadViewer(ctx, who, "")
}

// readAfterViewer is a Read whose snapshot need not be the viewer's, and that often has nothing to read but the viewer.
// That then takes no BEGIN and no ROLLBACK, unless a pooler needs them for the statement's limits.
func (db *DB) readAfterViewer() *Tx {
	tx := db.Read()
	tx.viewerApart = !db.pooler
	return tx
}

func (tx *Tx) loadViewer(ctx context.Context, who Identity, lock string) (*authz.Viewer, error) {
	last, _ := tx.db.kept.Get(who.key())
	if tx.takeGuess(last) {
		return new(*last.viewer), nil
	}
	if err := tx.ProveViewer(ctx); err != nil {
		return nil, err
	}
	var found viewerReading
	err := tx.statement(ctx, viewerQuery, func(ctx context.Context) error {
		ask := func(conn *sqlx.Conn, query string, args ...any) error {
			rows, err := conn.QueryxContext(ctx, query, args...)
			if err == nil {
				defer func() { _ = rows.Close() }()
				found, err = readViewer(rows)
			}
			return err
		}
		askAlone := func(conn *sqlx.Conn) error {
			return ask(conn, viewerQuery, sql.Null[[]byte]{V: who.Session, Valid: who.Session != nil}, who.id())
		}
		switch {
		case lock != "":
			return ask(tx.conn, lockedViewerQuery, lock, who.id())
		case tx.conn != nil:
			return askAlone(tx.conn)
		case tx.viewerApart:
			return tx.db.apart(ctx, askAlone)
		}
		setting := ""
		if last != nil {
			setting = tx.db.config.Policy.View(last.viewer).Setting()
		}
		return tx.begin(ctx, setting, func(conn *sqlx.Conn, opening string) error {
			return ask(conn, opening+"; "+who.query(!tx.db.pooler, viewerReading{}))
		})
	})
	if err != nil {
		return nil, err
	}
	v := tx.db.config.Policy.NewViewer(found.rows)
	if v.IsGuest() {
		tx.db.kept.Remove(who.key())
		return nil, fault.New(fault.Unauthenticated, "the token is not valid, or its session has ended; sign in again")
	}
	// A reading without a proof does not replace an equal one that has it.
	if v.Session = who.Session; tx.readOnly && (found.proof != "" || last == nil || !slices.Equal(found.rows, last.rows)) {
		tx.db.kept.Add(who.key(), &keptViewer{who, found, new(*v)})
	}
	return v, nil
}

func (who Identity) id() string { return cmp.Or(who.UserID, who.ProgramID) }

func (who Identity) key() string { return cmp.Or(string(who.Session), who.id()) }

// viewerReading is one result of a viewer's query. It has no rows for nobody.
type viewerReading struct {
	rows  []authz.ViewerRow
	proof string
}

// query is provingQuery with its values written in, since several statements in one message take no arguments.
func (who Identity) query(prepared bool, last viewerReading) string {
	session, known, kept, proof := "NULL", "NULL", "NULL", pq.QuoteLiteral(last.proof)
	if who.Session != nil {
		session = `E'\\x` + hex.EncodeToString(who.Session) + "'"
	}
	if who.id() != "" {
		known = pq.QuoteLiteral(who.id())
	}
	if last.proof != "" {
		kept = pq.QuoteLiteral(last.rows[0].ID)
	}
	if prepared {
		return "EXECUTE viewer(" + session + ", " + known + ", " + kept + ", " + proof + ")"
	}
	return strings.NewReplacer("$1", session, "$2", known, "$3", kept, "$4", proof).Replace(provingQuery)
}

// readViewer leaves rows open if another result follows.
func readViewer(rows *sqlx.Rows) (found viewerReading, err error) {
	for rows.Next() {
		var r authz.ViewerRow
		if err := rows.Scan(&r.ID, &r.Roles, &r.SeatRoles, &r.At, &r.Tenant, &r.Verified, &found.proof); err != nil {
			return viewerReading{}, err
		}
		found.rows = append(found.rows, r)
	}
	return found, rows.Err()
}

// MayConfineTo reports whether the viewer may narrow a request to the tenant: they have a seat there, or read its row.
func (r *Repo) MayConfineTo(ctx context.Context, tenantID string) (bool, error) {
	if seated := r.Viewer().SeatedAt(tenantID); seated || r.Policy().Tenant == nil {
		return seated, nil
	}
	found, err := r.Check(ctx, r.Policy().Tenant, []string{tenantID}, nil)
	return len(found) > 0, err
}

// decidesRoles reports whether viewers are loaded from the type's rows.
func decidesRoles(policy *authz.Policy, t *authz.Type) bool {
	return slices.ContainsFunc(policy.ViewerFields(), func(f *authz.Field) bool { return f.Owner == t })
}
