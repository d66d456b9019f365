package store

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"

	"hiregate/authz"
)

// ReadKind is the way in which a viewer was given something.
type ReadKind string

// The kinds of read.
const (
	// Viewed is a sensitive field's value in a reply.
	Viewed     ReadKind = "VIEW"
	Downloaded ReadKind = "DOWNLOAD"
	Exported   ReadKind = "EXPORT"
)

// Read says that a viewer was given a row's fields. It never has their values. For an export as a whole, its ID is empty.
type Read struct {
	Shown
	Kind   ReadKind
	Viewer *authz.Viewer
	At     time.Time
	// Tenant is the one whose seat showed it to the viewer, or empty if none did. If several did, each has a Read.
	Tenant string
}

// readKeeper is what KeepReads has registered.
type readKeeper struct {
	of       reflect.Type
	describe func(ctx context.Context, system *Repo, reads []Read) ([]Record, error)
}

// KeepReads makes the struct T the log of reads. describe turns a batch of them into rows, and may leave some out.
// The rows get their ids and are stored in one statement, outside the write pipeline, so no hook sees them.
func KeepReads[T any](h *Hooks, describe func(ctx context.Context, system *Repo, reads []Read) ([]*T, error)) {
	h.reads = &readKeeper{reflect.TypeFor[T](), func(ctx context.Context, system *Repo, reads []Read) ([]Record, error) {
		described, err := describe(ctx, system, reads)
		rows := make([]Record, len(described))
		for i, row := range described {
			rows[i] = any(row).(Record)
		}
		return rows, err
	}}
}

// Sensitive returns the fields of a type that @sensitive names.
func (db *DB) Sensitive(t *authz.Type) []*authz.Field { return db.reads.sensitive[t] }

func newReadQueue(opts Options, policy *authz.Policy) (*readQueue, error) {
	if opts.ReadRetention < 0 {
		return nil, errors.New("--read-retention cannot be negative")
	}
	q := &readQueue{on: opts.RecordReads, retention: opts.ReadRetention, sensitive: map[*authz.Type][]*authz.Field{}}
	for _, t := range policy.Types {
		for _, use := range t.Def.Directives.ForNames("sensitive") {
			for _, name := range (authz.Directive{Directive: use}).List("fields") {
				if f := t.Field(name); f == nil || f.Kind != authz.Value && f.Kind != authz.File {
					return nil, fmt.Errorf("@sensitive on %s names %q, which is no field of it that holds a value or a file", t.Name, name)
				} else if !slices.Contains(q.sensitive[t], f) {
					q.sensitive[t] = append(q.sensitive[t], f)
				}
			}
		}
	}
	return q, nil
}

// CheckReadLog fails if the schema marks a field as sensitive, and nothing keeps its reads.
func (db *DB) CheckReadLog() error {
	if db.config.Hooks.reads == nil && len(db.reads.sensitive) > 0 {
		return errors.New("the schema has @sensitive, so a hook must say with store.KeepReads where reads are recorded")
	}
	return nil
}

func (db *DB) keepReads(ctx context.Context, reads []Read) error {
	return db.Write().asSystem(ctx, func(system *Repo) error {
		reads, err := system.attribute(ctx, reads)
		if err != nil {
			return err
		}
		rows, err := db.config.Hooks.reads.describe(ctx, system, reads)
		if len(rows) == 0 || err != nil {
			return err
		}
		t, encoded := db.structs[db.config.Hooks.reads.of], make([]string, len(rows))
		for i, row := range rows {
			id, err := uuid.NewV7()
			if err != nil {
				return err
			}
			row.Base().ID = id.String()
			encoded[i] = t.toJSON(row)
		}
		_, err = system.exec(ctx, t.insertFrom("jsonb_populate_recordset(NULL::"+t.Table+", $1::jsonb)"), "["+strings.Join(encoded, ",")+"]")
		return err
	})
}

// DropOldReads deletes the records that are older than the retention, a batch to a transaction.
func (db *DB) DropOldReads(ctx context.Context, now time.Time) (err error) {
	if db.config.Hooks.reads == nil || db.reads.retention == 0 {
		return nil
	}
	table := db.structs[db.config.Hooks.reads.of].Table
	for dropped := int64(readBatch); dropped == readBatch && err == nil; {
		err = db.Write().asSystem(ctx, func(system *Repo) (err error) {
			dropped, err = system.exec(ctx, "DELETE FROM "+table+" WHERE id = ANY(ARRAY(SELECT id FROM "+table+
				" WHERE created_at < $1 ORDER BY created_at LIMIT $2))", now.Add(-db.reads.retention), readBatch)
			return err
		})
	}
	return err
}

// FileHolders returns the fields in which the viewer sees a file, other than pictures, which pages draw unasked.
func (r *Repo) FileHolders(ctx context.Context, id string) (holders []Shown, err error) {
	q, selects := r.view.SQL(), []string{}
	var fields []*authz.Field
	for _, t := range r.Policy().Types {
		for _, f := range t.Fields {
			if f.Kind == authz.File && !f.Directive("valid").Flag("image") && r.view.Showing(f) != authz.Never {
				selects = append(selects, "SELECT "+strconv.Itoa(len(fields))+", t.id FROM "+t.Table+" t WHERE "+f.In("t")+" = "+q.Arg(id, "uuid")+
					" AND "+q.Test(r.view.Showing(f), "t"))
				fields = append(fields, f)
			}
		}
	}
	if fields == nil {
		return nil, nil
	}
	err = r.query(ctx, strings.Join(selects, " UNION ALL "), q.Args(), func(rows *sqlx.Rows) error {
		var i int
		var holder string
		err := rows.Scan(&i, &holder)
		holders = append(holders, Shown{fields[i].Owner, holder, fields[i : i+1]})
		return err
	})
	return holders, err
}
