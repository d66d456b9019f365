package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/authz"
	"hiregate/internal/fault"
)

const (
	viewerQuery = "SELECT * FROM load_viewer($1::bytea, nullif($2::text, '')::uuid)"
	// prepareViewer is run on each connection that keeps statements.
	prepareViewer = "PREPARE viewer AS " + viewerQuery
)

// viewerTables are the governed tables that load_viewer reads.
var viewerTables = []string{"users", "candidates", "employers", "employer_members"}

// TouchedRoles reports whether the transaction's writes may have changed anyone's viewer.
func (tx *Tx) TouchedRoles() bool { return tx.rolesTouched.Load() }

// Identity says whose viewer to load: a live session's, or else that of a user who is already authenticated.
type Identity struct {
	Session []byte
	UserID  string
}

// LoadViewer is Tx.LoadViewer in a transaction of its own.
func (db *DB) LoadViewer(ctx context.Context, who Identity) (*authz.Viewer, error) {
	tx := db.Read()
	defer tx.Rollback(ctx)
	return tx.LoadViewer(ctx, who)
}

// LoadViewer reads a person's roles as they are now, with the transaction's own writes. It fails with
// UNAUTHENTICATED if the session is unknown or has expired, or the user is gone.
//
// As a transaction's first statement it travels with BEGIN and with the setting that the person last had.
// That only saves a round trip when nothing has changed: each later statement still checks the setting.
func (tx *Tx) LoadViewer(ctx context.Context, who Identity) (*authz.Viewer, error) {
	v := &authz.Viewer{Session: who.Session}
	return checkViewer(v, tx.statement(ctx, viewerQuery, func(ctx context.Context) error {
		if tx.conn != nil {
			return readViewer(ctx, tx.conn, viewerQuery, []any{sql.Null[[]byte]{V: who.Session, Valid: who.Session != nil}, who.UserID}, v)
		}
		last, _ := tx.db.lastSettings.Get(who.key())
		return tx.begin(ctx, last, func(conn *sqlx.Conn, opening string) error {
			return readViewer(ctx, conn, opening+"; "+who.query(!tx.db.pooler), nil, v)
		})
	}))
}

func (who Identity) key() string { return cmp.Or(string(who.Session), who.UserID) }

// query is viewerQuery with its values written in, since several statements in one message take no arguments.
func (who Identity) query(prepared bool) string {
	session, user := "NULL", pq.QuoteLiteral(who.UserID)
	if who.Session != nil {
		session = `E'\\x` + hex.EncodeToString(who.Session) + "'"
	}
	if prepared {
		return "EXECUTE viewer(" + session + ", " + user + ")"
	}
	return strings.NewReplacer("$1", session, "$2", user).Replace(viewerQuery)
}

func checkViewer(v *authz.Viewer, err error) (*authz.Viewer, error) {
	if err != nil {
		return nil, err
	}
	if v.UserID == "" {
		return nil, fault.New(fault.Unauthenticated, "the token is not valid, or its session has ended; sign in again")
	}
	return v, nil
}

func readViewer(ctx context.Context, conn *sqlx.Conn, query string, args []any, v *authz.Viewer) error {
	v.Memberships = nil
	return eachRow(ctx, conn, query, args, func(rows *sqlx.Rows) error {
		var platform, candidate, employer, level sql.NullString
		var verified sql.NullBool
		if err := rows.Scan(&v.UserID, &platform, &candidate, &employer, &level, &verified); err != nil {
			return err
		}
		v.CandidateID = candidate.String
		if platform.Valid {
			v.PlatformRole = authz.Role("PLATFORM_" + platform.String)
		}
		if employer.Valid {
			role := authz.Role("EMPLOYER_" + level.String)
			v.Memberships = append(v.Memberships, authz.Membership{Tenant: employer.String, Role: role, Verified: verified.Bool})
		}
		return nil
	})
}
