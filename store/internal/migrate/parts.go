package migrate

import (
	"embed"
	"slices"
	"strings"

	"hiregate/authz"
)

//go:embed parts/*.sql
var partFiles embed.FS

// The tables in which Migrate keeps its own state. Only the owner writes them.
const (
	migrationsTable = "schema_migrations"
	// VersionsTable is the one that the runtime role may read.
	VersionsTable = "policy_versions"
	repairsTable  = "stamp_repairs"
)

// A part is a migration of the engine's own, which every product gets without naming it. Like any other,
// it is never edited once it is released. The list of applied migrations has it under its negated number.
type part struct {
	number int64
	name   string
	// first puts it before the product's migrations, which need it. The others need the table users.
	first bool
	// forFiles leaves it out unless some field holds a file.
	forFiles bool
	// forWebhooks leaves it out unless the schema has them.
	forWebhooks bool
	// tables are those that only SYSTEM reaches.
	tables []string
	// unless names a table. A product whose migrations are older than the part makes that table, and the rest, itself.
	unless string
}

var parts = []part{
	{number: 1, name: "text", first: true},
	{number: 2, name: "files", first: true, forFiles: true, unless: authz.FileTable},
	{number: 3, name: "state", unless: VersionsTable},
	{number: 4, name: "accounts", unless: "passwords", tables: []string{
		"passwords", authz.SessionTable, "identities", "verified_addresses", "erased_identities", "reminders",
	}},
	{number: 5, name: "file_bytes", forFiles: true, unless: "file_chunks", tables: []string{"file_chunks", "signing_keys"}},
	{number: 6, name: "address_keys"},
	{number: 7, name: "sightings", tables: []string{"sightings"}},
	{number: 8, name: "mail", tables: []string{
		"account_requests", "account_request_tokens", "mail_opt_outs", "unsubscribe_tokens", "mail_marks", "calendar_entries",
	}},
	{number: 9, name: "mutation_replies", tables: []string{"mutation_replies"}},
	{number: 12, name: "changes", tables: []string{"change_log", "change_head"}},
	{number: 20, name: "viewer_changes", tables: []string{authz.ViewerChanges}},
	{number: 13, name: "webhooks", forWebhooks: true, tables: []string{"webhook_endpoints", "webhook_deliveries"}},
	{number: 14, name: "imports", tables: []string{"imports", "import_problems", "import_turns"}},
}

func partsFor(policy *authz.Policy) []part {
	return slices.DeleteFunc(slices.Clone(parts), func(p part) bool {
		return p.forFiles && !policy.HasFiles() || p.forWebhooks && WebhookOwner(policy) == nil
	})
}

// controlPlane lists the tables that no schema type governs. Only SYSTEM reaches them.
func controlPlane(policy *authz.Policy) (tables []string) {
	for _, p := range partsFor(policy) {
		tables = append(tables, p.tables...)
	}
	return append(tables, policy.ControlPlane.Tables...)
}

// addParts puts the engine's steps around the product's, and returns their names.
func (r *releasePlan) addParts() (names []string) {
	var before, after []migrationStep
	for _, p := range partsFor(r.policy) {
		if p.unless != "" && slices.ContainsFunc(r.steps, func(s migrationStep) bool { return strings.Contains(s.sql, "CREATE TABLE "+p.unless+" (") }) {
			continue
		}
		text, _ := partFiles.ReadFile("parts/" + p.name + ".sql") // A test reads each.
		step := migrationStep{-p.number, "engine/" + p.name + ".sql", string(text)}
		if names = append(names, step.name); p.first {
			before = append(before, step)
		} else {
			after = append(after, step)
		}
	}
	r.steps = slices.Concat(before, r.steps, after)
	return names
}
