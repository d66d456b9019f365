package imports

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/sheet"
	"hiregate/store"
)

const (
	// How long an import is kept that nobody finishes, and the report of one that has ended.
	unfinishedLifetime = 24 * time.Hour
	reportLifetime     = 7 * 24 * time.Hour
	examplesKept       = 3
)

// Kinds are all that a product imports.
type Kinds []*Kind

// Named returns nil if there is no such kind.
func (ks Kinds) Named(name string) *Kind {
	if i := slices.IndexFunc(ks, func(k *Kind) bool { return k.Name == name }); i >= 0 {
		return ks[i]
	}
	return nil
}

// Outline is what is known of a file apart from its rows.
type Outline struct {
	FileName, Sheet string
	Headers, Notes  []string
	Rows            int
}

// Import is a file that has been uploaded. Only its owner reaches it, and only while they may import there.
type Import struct {
	ID, Tenant string
	Kind       *Kind
	State      store.ImportState
	Failure    string
	CreatedAt  time.Time
	Outline    Outline
	// Examples holds the first values of each column, until the import ends.
	Examples [][]string
	Settings Settings
	Progress Progress
}

func (ks Kinds) open(stored *store.Import) (*Import, error) {
	m := &Import{ID: stored.ID, Tenant: stored.Tenant, Kind: ks.Named(stored.Kind), State: stored.State, Failure: stored.Failure, CreatedAt: stored.CreatedAt}
	err := errors.Join(json.Unmarshal(stored.Outline, &m.Outline), json.Unmarshal(stored.Settings, &m.Settings), json.Unmarshal(stored.Progress, &m.Progress))
	if stored.Examples != nil {
		err = errors.Join(err, json.Unmarshal(stored.Examples, &m.Examples))
	}
	if m.Kind == nil {
		err = errors.New("this release imports no " + stored.Kind)
	}
	return m, err
}

// encode is for this package's structs of strings and numbers, which always marshal.
func encode(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

// add stores a table for the viewer, with the columns that its headers suggest.
func add(ctx context.Context, repo *store.Repo, k *Kind, tenant, fileName string, t *sheet.Table, cells []byte) (string, error) {
	outline := Outline{FileName: excerpt(fileName), Sheet: t.Sheet, Notes: t.Notes, Rows: len(t.Rows)}
	examples := make([][]string, len(t.Header.Cells))
	for column, header := range t.Header.Cells {
		outline.Headers = append(outline.Headers, excerpt(header))
		for _, row := range t.Rows[:min(len(t.Rows), batchWrites)] {
			if value := excerpt(row.Cell(column)); value != "" && len(examples[column]) < examplesKept && !slices.Contains(examples[column], value) {
				examples[column] = append(examples[column], value)
			}
		}
	}
	v := repo.Viewer()
	m := &store.Import{
		ID: uuid.NewString(), Kind: k.Name, Tenant: tenant, Owner: store.Identity{UserID: v.UserID, ProgramID: v.ProgramID},
		Outline: encode(outline), Settings: encode(Settings{Columns: k.Match(t.Header.Cells)}), Examples: encode(examples),
	}
	added, err := repo.Imports().Add(ctx, m, cells)
	if err == nil && !added {
		err = fault.New(fault.RateLimited, "too many of your imports are running; wait for one to end")
	}
	return m.ID, err
}

func pack(t *sheet.Table) ([]byte, error) {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // The level is valid.
	err := errors.Join(json.NewEncoder(w).Encode(t), w.Close())
	return packed.Bytes(), err
}

func unpack(cells []byte) (t *sheet.Table, err error) {
	r, err := gzip.NewReader(bytes.NewReader(cells))
	if err == nil {
		err = json.NewDecoder(r).Decode(&t)
	}
	return t, err
}

// Find returns the viewer's import, or nil.
func (ks Kinds) Find(ctx context.Context, repo *store.Repo, id string) (*Import, error) {
	id, err := store.ParseID("id", id)
	if err != nil {
		return nil, err
	}
	if repo.Viewer().IsGuest() {
		return nil, errGuest
	}
	stored, err := repo.Imports().Owned(ctx, repo.Viewer().ID(), id)
	if stored == nil {
		return nil, err
	}
	found, err := ks.permitted(ctx, repo, stored)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

var errGuest = fault.New(fault.Unauthenticated, "sign in first")

// Latest returns the viewer's newest imports into a tenant.
func (ks Kinds) Latest(ctx context.Context, repo *store.Repo, tenant string) ([]*Import, error) {
	if repo.Viewer().IsGuest() {
		return nil, errGuest
	}
	stored, err := repo.Imports().Latest(ctx, repo.Viewer().ID(), tenant)
	if err != nil {
		return nil, err
	}
	return ks.permitted(ctx, repo, stored...)
}

// permitted takes imports into one tenant.
func (ks Kinds) permitted(ctx context.Context, repo *store.Repo, all ...*store.Import) ([]*Import, error) {
	found, refusals := []*Import{}, map[*Kind]error{}
	for _, stored := range all {
		m, err := ks.open(stored)
		if err != nil {
			return nil, err
		}
		if _, asked := refusals[m.Kind]; !asked {
			refusals[m.Kind] = m.Kind.permit(ctx, repo, m.Tenant)
		}
		if err := refusals[m.Kind]; err == nil {
			found = append(found, m)
		} else if !fault.Is(err, fault.Forbidden) {
			return nil, err
		}
	}
	return found, nil
}

// Start queues an import that Find gave, with its Settings as they now are.
func (m *Import) Start(ctx context.Context, repo *store.Repo, dryRun bool) error {
	if err := m.Kind.Check(m.Settings, m.Outline.Headers); err != nil {
		return err
	}
	state := store.ImportImporting
	if dryRun {
		state = store.ImportChecking
	}
	started, err := repo.Imports().Start(ctx, m.ID, state, encode(m.Settings))
	if err == nil && !started {
		return fault.Conflicting(fault.InvalidMove, "this import is running or has ended")
	}
	return err
}

// Expire deletes the imports that nobody has finished, and old reports.
func Expire(ctx context.Context, db *store.DB, now time.Time) error {
	return asSystem(ctx, db, func(imports store.Imports) error {
		return imports.Expire(ctx, now.Add(-unfinishedLifetime), now.Add(-reportLifetime))
	})
}

func asSystem(ctx context.Context, db *store.DB, work func(store.Imports) error) error {
	return db.Write().Do(ctx, new(authz.Viewer).AsSystem(), func(system *store.Repo) error { return work(system.Imports()) })
}
