package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jmoiron/sqlx"
)

// ImportState says where an import stands.
type ImportState string

// The states. An import waits while it is READY or CHECKED, and has ended in the last three.
const (
	ImportReady     ImportState = "READY"
	ImportChecking  ImportState = "CHECKING"
	ImportChecked   ImportState = "CHECKED"
	ImportImporting ImportState = "IMPORTING"
	ImportDone      ImportState = "DONE"
	ImportFailed    ImportState = "FAILED"
	ImportCancelled ImportState = "CANCELLED"
)

const (
	importRuns  = "state IN ('CHECKING', 'IMPORTING')"
	importWaits = "state IN ('READY', 'CHECKED')"
	// importLease is how soon another server takes over. It covers only the pause between batches: within one, the row is locked.
	importLease = "clock_timestamp() + interval '5 seconds'"
	// An owner keeps so many imports that have not ended. A further one takes the place of the oldest that waits.
	mostOpenImports = 5
	importsListed   = 20
)

// Import is a spreadsheet on its way in. Its JSON is the engine's importer's.
type Import struct {
	ID, Kind, Tenant            string
	Owner                       Identity
	State                       ImportState
	Outline, Settings, Progress []byte
	// Examples is nil once the import has ended.
	Examples []byte
	Failure  string
	// Attempts counts the workers that have taken it up since it last got on.
	Attempts  int
	CreatedAt time.Time
}

// ImportProblem is why a row of a file is refused.
type ImportProblem struct {
	Line int `json:"line"`
	// Field is empty where the whole row is at fault, and Value once the import has ended.
	Field string `json:"field"`
	Value string `json:"value"`
	Cause string `json:"cause"`
	// Setting names the choice that would settle it, if there is one.
	Setting string `json:"setting"`
}

// Imports reaches the imports, which are control plane. Its caller has decided whose they are.
type Imports struct{ system *Repo }

// Imports returns them, in the repository's transaction.
func (r *Repo) Imports() Imports { return Imports{r.System()} }

const importColumns = "id, kind, tenant_id, owner_id, by_program, state, outline, settings, progress, examples, failure, attempts, created_at"

func (s Imports) read(ctx context.Context, sql string, args ...any) (found []*Import, err error) {
	err = s.system.query(ctx, sql, args, func(rows *sqlx.Rows) error {
		var m Import
		var byProgram bool
		err := rows.Scan(&m.ID, &m.Kind, &m.Tenant, &m.Owner.UserID, &byProgram, &m.State, &m.Outline, &m.Settings, &m.Progress,
			&m.Examples, &m.Failure, &m.Attempts, &m.CreatedAt)
		if byProgram {
			m.Owner = Identity{ProgramID: m.Owner.UserID}
		}
		found = append(found, &m)
		return err
	})
	return found, err
}

func (s Imports) readOne(ctx context.Context, sql string, args ...any) (*Import, error) {
	found, err := s.read(ctx, sql, args...)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// Add stores an import as READY, with its cells. It returns false if its owner has too many running.
func (s Imports) Add(ctx context.Context, m *Import, cells []byte) (bool, error) {
	owner := m.Owner.id()
	if err := s.system.Lock(ctx, "imports "+owner); err != nil {
		return false, err
	}
	_, err := s.system.exec(ctx, `DELETE FROM imports WHERE `+importWaits+` AND id IN (SELECT id FROM imports WHERE owner_id = $1 AND cells IS NOT NULL
		ORDER BY `+importRuns+` DESC, created_at DESC OFFSET $2)`, owner, mostOpenImports-1)
	if err != nil {
		return false, err
	}
	added, err := s.system.exec(ctx, `INSERT INTO imports (id, kind, tenant_id, owner_id, by_program, state, outline, settings, progress, examples, cells)
		SELECT $1::uuid, $2::text, $3::uuid, $4::uuid, $5::boolean, 'READY', $6::text::jsonb, $7::text::jsonb, '{}', $8::text::jsonb, $9::bytea
		WHERE (SELECT count(*) FROM imports WHERE owner_id = $4::uuid AND cells IS NOT NULL) < $10::integer`,
		m.ID, m.Kind, m.Tenant, owner, m.Owner.ProgramID != "", string(m.Outline), string(m.Settings), string(m.Examples), cells, mostOpenImports)
	return added == 1, err
}

// Owned returns an import if it is that owner's, and otherwise nil.
func (s Imports) Owned(ctx context.Context, owner, id string) (*Import, error) {
	return s.readOne(ctx, "SELECT "+importColumns+" FROM imports WHERE id = $1 AND owner_id = $2", id, owner)
}

// Latest returns an owner's newest imports into a tenant.
func (s Imports) Latest(ctx context.Context, owner, tenant string) ([]*Import, error) {
	return s.read(ctx, "SELECT "+importColumns+" FROM imports WHERE owner_id = $1 AND tenant_id = $2 ORDER BY created_at DESC LIMIT $3",
		owner, tenant, importsListed)
}

// Cells returns nil once the import has ended.
func (s Imports) Cells(ctx context.Context, id string) (cells []byte, err error) {
	err = s.system.scan(ctx, "SELECT cells FROM imports WHERE id = $1", []any{id}, &cells)
	return cells, err
}

// Start queues an import that waits, from its first row. It returns false for one that does not wait.
func (s Imports) Start(ctx context.Context, id string, state ImportState, settings []byte) (bool, error) {
	started, err := s.system.exec(ctx, `UPDATE imports SET state = $2, settings = $3::text::jsonb, progress = '{}', worker = NULL,
		leased_until = '-infinity', attempts = 0, updated_at = clock_timestamp() WHERE id = $1 AND `+importWaits, id, state, string(settings))
	if started == 1 {
		_, err = s.system.exec(ctx, "DELETE FROM import_problems WHERE import_id = $1", id)
	}
	return started == 1, err
}

// Claim gives a worker the queued import that has waited longest, or nil. A tenant has one worked on at a time.
func (s Imports) Claim(ctx context.Context, worker string) (*Import, error) {
	return s.readOne(ctx, `UPDATE imports SET worker = $1, leased_until = `+importLease+`, attempts = attempts + 1
		WHERE id = (SELECT id FROM imports m WHERE `+importRuns+` AND leased_until < clock_timestamp()
			AND NOT EXISTS (SELECT FROM imports WHERE tenant_id = m.tenant_id AND `+importRuns+` AND leased_until >= clock_timestamp())
			ORDER BY updated_at LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING `+importColumns, worker)
}

// Hold locks an import until the transaction ends. It returns false if that has been cancelled, or another worker has it.
func (s Imports) Hold(ctx context.Context, id, worker string) (held bool, err error) {
	err = s.system.scan(ctx, "SELECT true FROM imports WHERE id = $1 AND worker = $2 AND "+importRuns+" FOR NO KEY UPDATE", []any{id, worker}, &held)
	return held, err
}

// Record keeps how far a held import has got, and renews its lease.
func (s Imports) Record(ctx context.Context, id string, state ImportState, progress []byte, problems []ImportProblem) error {
	encoded, _ := json.Marshal(append([]ImportProblem{}, problems...)) // Strings and numbers always marshal.
	_, err := s.system.exec(ctx, `WITH noted AS (INSERT INTO import_problems SELECT $1::uuid, line, field, value, cause, setting
			FROM jsonb_populate_recordset(NULL::import_problems, $4::text::jsonb))
		UPDATE imports SET state = $2, progress = $3::text::jsonb, leased_until = `+importLease+`, attempts = 0, updated_at = clock_timestamp()
		WHERE id = $1::uuid`, id, state, string(progress), string(encoded))
	return err
}

// End deletes all that an import holds of its file's rows. It leaves one alone that has ended already.
func (s Imports) End(ctx context.Context, id string, state ImportState, failure string) error {
	_, err := s.system.exec(ctx, `UPDATE imports SET state = $2, failure = $3, cells = NULL, examples = NULL, updated_at = clock_timestamp()
		WHERE id = $1 AND cells IS NOT NULL`, id, state, failure)
	if err == nil {
		_, err = s.system.exec(ctx, "UPDATE import_problems SET value = '' WHERE import_id = $1 AND value <> ''", id)
	}
	return err
}

// Problems returns an import's first refused rows after a line.
func (s Imports) Problems(ctx context.Context, id string, afterLine, first int) (problems []*ImportProblem, err error) {
	sql := "SELECT line, field, value, cause, setting FROM import_problems WHERE import_id = $1 AND line > $2 ORDER BY line LIMIT $3"
	err = s.system.query(ctx, sql, []any{id, afterLine, first}, func(rows *sqlx.Rows) error {
		var p ImportProblem
		problems = append(problems, &p)
		return rows.Scan(&p.Line, &p.Field, &p.Value, &p.Cause, &p.Setting)
	})
	return problems, err
}

// TakeTurn waits for any other import's batch in the tenant, and returns this batch's number there.
func (s Imports) TakeTurn(ctx context.Context, tenant string) (turn int64, err error) {
	err = s.system.scan(ctx, `INSERT INTO import_turns VALUES ($1, 1) ON CONFLICT (tenant_id) DO UPDATE SET turn = import_turns.turn + 1
		RETURNING turn`, []any{tenant}, &turn)
	return turn, err
}

// Expire deletes the imports that have lain unfinished since one time, and those that ended before another.
func (s Imports) Expire(ctx context.Context, unfinished, ended time.Time) error {
	_, err := s.system.exec(ctx, "DELETE FROM imports WHERE cells IS NOT NULL AND updated_at < $1 OR updated_at < $2", unfinished, ended)
	return err
}
