package store

import (
	"context"
	"database/sql"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
	"hiregate/internal/fault"
)

const viewerQuery = "SELECT * FROM load_viewer($1::bytea, nullif($2::text, '')::uuid)"

// viewerTables are the governed tables that load_viewer reads.
var viewerTables = []string{"users", "candidates", "employers", "employer_members"}

// TouchedRoles reports whether the transaction's writes may have changed anyone's viewer.
func (tx *Tx) TouchedRoles() bool { return tx.rolesTouched.Load() }

// Identity says whose viewer to load: a live session's, or else that of a user who is already authenticated.
type Identity struct {
	Session []byte
	UserID  string
}

// LoadViewer reads a person's roles as they are now. It fails with UNAUTHENTICATED if the session
// is unknown or has expired, or the user is gone.
func (db *DB) LoadViewer(ctx context.Context, who Identity) (*authz.Viewer, error) {
	v := &authz.Viewer{Session: who.Session}
	err := through(ctx, db.config.Middleware, Call{Operation: Statement, SQL: viewerQuery}, func(ctx context.Context) error {
		conn, err := connect(ctx, db.pool, func(conn *sqlx.Conn) error { return readViewer(ctx, conn, who, v) })
		if err == nil {
			release(conn, ctx.Err() != nil)
		}
		return db.classify(ctx, err)
	})
	return checkViewer(v, err)
}

// LoadViewer is DB.LoadViewer within the transaction, so that it sees the transaction's own writes.
func (tx *Tx) LoadViewer(ctx context.Context, who Identity) (*authz.Viewer, error) {
	v := &authz.Viewer{Session: who.Session}
	return checkViewer(v, tx.run(ctx, "", viewerQuery, func(ctx context.Context, conn *sqlx.Conn) error {
		return readViewer(ctx, conn, who, v)
	}))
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

func readViewer(ctx context.Context, conn *sqlx.Conn, who Identity, v *authz.Viewer) error {
	v.Memberships = nil
	session := sql.Null[[]byte]{V: who.Session, Valid: who.Session != nil}
	return eachRow(ctx, conn, viewerQuery, []any{session, who.UserID}, func(rows *sqlx.Rows) error {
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
