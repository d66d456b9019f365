package store

import (
	"context"
	"fmt"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/authz"
)

// PolicySQL returns the statements that make the database layer for a runtime role, on tables that have none.
func PolicySQL(policy *authz.Policy, runtimeRole string) ([]string, error) {
	role := pq.QuoteIdentifier(runtimeRole)
	statements := []string{
		"CREATE SCHEMA " + authz.FunctionSchema,
		"GRANT USAGE ON SCHEMA public, " + authz.FunctionSchema + " TO " + role,
	}
	statements = append(statements, policy.DDL(role, controlPlane)...)
	for _, t := range policy.Types {
		listing, err := ListingOf(t)
		if err != nil {
			return nil, err
		}
		if len(listing.Searched) > 0 {
			statements = append(statements, searchDDL(t, role)...)
		}
	}
	for _, name := range runtimeFunctions {
		statements = append(statements, "GRANT EXECUTE ON FUNCTION "+name+" TO "+role)
	}
	return statements, nil
}

// installPolicies replaces the whole layer in one transaction, so that no request meets half of it.
func installPolicies(ctx context.Context, conn *sqlx.Conn, policy *authz.Policy, runtimeRole string) error {
	install, err := PolicySQL(policy, runtimeRole)
	if err != nil {
		return err
	}
	tx, err := conn.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()

	var statements []string
	err = tx.SelectContext(ctx, &statements,
		"SELECT format('DROP POLICY %I ON %I', policyname, tablename) FROM pg_policies WHERE schemaname = 'public'")
	if err != nil {
		return err
	}
	statements = append([]string{"SET LOCAL lock_timeout = '10s'"}, statements...)
	statements = append(statements,
		"DROP SCHEMA IF EXISTS "+authz.FunctionSchema+" CASCADE",
		"REVOKE ALL ON ALL TABLES IN SCHEMA public FROM PUBLIC, "+pq.QuoteIdentifier(runtimeRole))
	for _, statement := range append(statements, install...) {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("installing the policies: %w\nin: %s", err, statement)
		}
	}
	return tx.Commit()
}
