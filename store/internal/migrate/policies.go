package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"

	"hiregate/authz"
	"hiregate/store/internal/changes"
	"hiregate/store/internal/textindex"
)

// PolicySQL returns the statements that make the database layer for a runtime role, on tables that have none.
func PolicySQL(policy *authz.Policy, runtimeRole string) ([]string, error) {
	role := pq.QuoteIdentifier(runtimeRole)
	statements := []string{
		"CREATE SCHEMA IF NOT EXISTS " + authz.FunctionSchema,
		"GRANT USAGE ON SCHEMA public, " + authz.FunctionSchema + " TO " + role,
		"GRANT SELECT ON " + VersionsTable + " TO " + role,
	}
	statements = append(statements, policy.DDL(role, controlPlane(policy))...)
	statements = append(statements, policy.ProofDDL(role)...)
	statements = append(statements, "COMMENT ON FUNCTION "+authz.ViewerFunction+" IS "+pq.QuoteLiteral(layoutOf(policy)))
	for _, t := range policy.Types {
		searched, err := textindex.Of(t)
		if err != nil {
			return nil, err
		}
		if len(searched) > 0 {
			statements = append(statements, textindex.DDL(t, searched, role)...)
		}
	}
	statements = append(statements, changes.NewLog(policy).DDL()...)
	for _, name := range policy.ControlPlane.Functions {
		statements = append(statements, "GRANT EXECUTE ON FUNCTION "+name+" TO "+role)
	}
	return append(statements, stampCounterDDL(stampColumns(policy), role)...), nil
}

// replaceLayer installs the policies, their functions and the grants afresh, and returns them as the catalog shows them.
func (m *migration) replaceLayer(ctx context.Context) (catalog, error) {
	statements, err := PolicySQL(m.policy, m.role)
	if err != nil {
		return nil, err
	}
	if err := m.clearLayer(ctx); err != nil {
		return nil, err
	}
	if err := m.exec(ctx, statements...); err != nil {
		return nil, fmt.Errorf("installing the policies: %w", err)
	}
	layer, err := m.layer(ctx)
	if err != nil {
		return nil, err
	}
	// The owner's default privileges may have shared the new functions with other roles.
	isStray := func(o catalogObject) bool {
		return o.Kind == "grant" && !strings.HasSuffix(o.Name, " TO "+runtimeGrantee) && !strings.HasSuffix(o.Name, " TO PUBLIC")
	}
	for _, stray := range layer.where(isStray) {
		if err := m.exec(ctx, m.revoke(stray)); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(layer, isStray), nil
}

// layer reads the policies and grants of the product's own tables and functions, those that this release drops included.
func (m *migration) layer(ctx context.Context) (catalog, error) {
	actual, err := readCatalog(ctx, m.tx, "public", m.role)
	tables := m.tables()
	return actual.where(func(o catalogObject) bool {
		if name, ok := strings.CutPrefix(o.Name, "ROUTINE "); ok && !strings.HasPrefix(name, authz.FunctionSchema+".") {
			name, _, _ = strings.Cut(name, " TO ")
			_, ours := m.structure.find(catalogObject{Kind: "function", Name: name})
			return ours
		}
		return o.kind().layer && (o.Table == "" || slices.Contains(tables, o.Table) || m.recorded.hasTable(o.Table))
	}), err
}

func (m *migration) revoke(grant catalogObject) string {
	target, grantee, _ := strings.Cut(grant.Name, " TO ")
	if grantee == runtimeGrantee {
		grantee = pq.QuoteIdentifier(m.role)
	}
	return "REVOKE ALL ON " + target + " FROM " + grantee + " CASCADE"
}

// clearLayer leaves the tables bare. Nobody sees them so, since the locks last until the new layer is committed.
func (m *migration) clearLayer(ctx context.Context) error {
	if err := m.lockTables(ctx); err != nil {
		return err
	}
	layer, err := m.layer(ctx)
	if err != nil {
		return err
	}
	var statements, functions []string
	for _, o := range layer {
		switch o.Kind {
		case "policy":
			statements = append(statements, o.sql("DROP POLICY %[2]s ON %[1]s"))
		case "trigger":
			statements = append(statements, o.sql(o.kind().drop))
		case "row-security":
			statements = append(statements, o.sql("ALTER TABLE %[1]s DISABLE ROW LEVEL SECURITY, NO FORCE ROW LEVEL SECURITY"))
		case "policy-function":
			functions = append(functions, o.sql("DROP ROUTINE %[4]s"))
		case "grant":
			statements = append(statements, m.revoke(o))
		}
	}
	return m.exec(ctx, append(statements, functions...)...)
}

// lockTables takes every table at once. Requests lock tables in no fixed order and queue behind a waiting lock,
// so one long wait would stall them or deadlock with them. It tries briefly and lets go instead. No try
// outlasts PostgreSQL's default deadlock_timeout, after which a request could be the one to fail.
func (m *migration) lockTables(ctx context.Context) error {
	// Users come first: a request that waits there, to load its viewer, holds nothing yet.
	var tables string
	err := m.tx.GetContext(ctx, &tables, `SELECT coalesce(string_agg(to_regclass(t)::text, ', ' ORDER BY t <> 'users'), '') FROM unnest($1::text[]) t`,
		pq.Array(m.tables()))
	if err != nil || tables == "" {
		return err
	}
	deadline := time.Now().Add(m.lockTimeout)
	lock := func(mode string, patience time.Duration) (busy bool, err error) {
		limit := fmt.Sprintf("SET LOCAL statement_timeout = %d", max(min(patience, time.Until(deadline)).Milliseconds(), 1))
		err = attempt(ctx, m.tx, func() error {
			return m.exec(ctx, limit, "LOCK "+tables+" IN "+mode+" MODE", "SET LOCAL statement_timeout = 0")
		})
		return pq.As(err, pqerror.QueryCanceled, pqerror.LockNotAvailable, pqerror.TRDeadlockDetected) != nil && ctx.Err() == nil, err
	}
	// Autovacuum gives way only to a long wait. No request waits for a lock of this mode.
	if busy, err := lock("SHARE UPDATE EXCLUSIVE", m.lockTimeout); busy {
		return errTablesBusy
	} else if err != nil {
		return err
	}
	for try := 0; ; try++ {
		if busy, err := lock("ACCESS EXCLUSIVE", 50*time.Millisecond<<(try%5)); !busy {
			return err
		}
		if time.Now().After(deadline) {
			return errTablesBusy
		}
		select {
		case <-ctx.Done():
		case <-time.After(100 * time.Millisecond): // The requests that queued get their turn.
		}
	}
}
