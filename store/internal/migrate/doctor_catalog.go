package migrate

import (
	"cmp"
	"context"
	_ "embed" // For the catalog's query.
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"hiregate/authz"
)

//go:embed doctor_catalog.sql
var catalogQuery string

// runtimeGrantee stands for the runtime role in the name of a grant.
const runtimeGrantee = "<runtime>"

// catalogObject is one row of catalogQuery. It is stored as JSON, which other releases read.
type catalogObject struct {
	Kind       string `json:"kind"`
	Table      string `json:"table,omitempty"`
	Name       string `json:"name"`
	Definition string `json:"definition"`
}

// objectKind says what drift of one kind of object means, and how it is undone.
type objectKind struct {
	noun string
	// layer marks what the policy compiles to. It is replaced as a whole. The rest comes from the migrations.
	layer bool
	// The harmless drifts can neither leak nor hide a row.
	harmlessAdded, harmlessLost bool
	// drop and create are formats of the quoted table, the quoted name, the definition and the bare name.
	// Without create, Migrate cannot bring the object back.
	drop, create string
}

const (
	dropConstraint = "ALTER TABLE %[1]s DROP CONSTRAINT IF EXISTS %[2]s"
	addConstraint  = "ALTER TABLE %[1]s ADD CONSTRAINT %[2]s %[3]s"
)

var objectKinds = map[string]objectKind{
	"table":  {noun: "table", drop: "ALTER %[3]s %[2]s SET SCHEMA another_schema"},
	"column": {noun: "column", harmlessAdded: true, drop: "ALTER TABLE %[1]s DROP COLUMN %[2]s"},
	"not-null": {
		noun: "NOT NULL of column", harmlessAdded: true,
		drop: "ALTER TABLE %[1]s ALTER %[2]s DROP NOT NULL", create: "ALTER TABLE %[1]s ALTER %[2]s SET NOT NULL",
	},
	"key":             {noun: "unique key", harmlessAdded: true, drop: dropConstraint, create: addConstraint},
	"foreign-key":     {noun: "foreign key", harmlessAdded: true, drop: dropConstraint, create: addConstraint},
	"check":           {noun: "check", harmlessAdded: true, harmlessLost: true, drop: dropConstraint, create: addConstraint},
	"unique-index":    {noun: "unique index", harmlessAdded: true, drop: "DROP INDEX %[2]s", create: "%[3]s"},
	"trigger":         {noun: "trigger", drop: "DROP TRIGGER %[2]s ON %[1]s", create: "%[3]s"},
	"rule":            {noun: "rule", drop: "DROP RULE %[2]s ON %[1]s", create: "%[3]s"},
	"inheritance":     {noun: "inheritance of table", drop: "ALTER TABLE %[4]s NO INHERIT %[3]s"},
	"view":            {noun: "view", drop: "DROP %[3]s %[4]s"},
	"function":        {noun: "function", drop: "DROP ROUTINE %[4]s", create: "%[3]s"},
	"policy-function": {noun: "function", layer: true},
	"row-security":    {noun: "row security", layer: true},
	"policy":          {noun: "policy", layer: true},
	"grant":           {noun: "grant on", layer: true},
}

// kind counts the change log's triggers with the policy, from which they are made. They have no kind of their own
// in the record, since an earlier release would then take them for strays.
func (o catalogObject) kind() objectKind {
	kind := objectKinds[o.Kind]
	kind.layer = kind.layer || o.Kind == "trigger" && strings.Contains(o.Definition, " EXECUTE FUNCTION "+authz.FunctionSchema+".")
	return kind
}

func (o catalogObject) sql(format string) string {
	return fmt.Sprintf(format, pq.QuoteIdentifier(o.Table), pq.QuoteIdentifier(o.Name), o.Definition, o.Name)
}

func (o catalogObject) String() string {
	switch {
	case o.Kind == "table":
		return strings.ToLower(o.Definition) + " " + o.Name
	case o.Kind == "row-security":
		return "row security on " + o.Table
	case o.Kind == "grant" || o.Table == "":
		return o.kind().noun + " " + strings.Replace(o.Name, runtimeGrantee, "the runtime role", 1)
	}
	return o.kind().noun + " " + o.Name + " on " + o.Table
}

func compareObjects(a, b catalogObject) int {
	return cmp.Or(cmp.Compare(a.Table, b.Table), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
}

// catalog is sorted by compareObjects.
type catalog []catalogObject

// readCatalog needs schema to be first on the search path, since names outside the path are printed qualified.
func readCatalog(ctx context.Context, tx *sqlx.Tx, schema, role string) (catalog, error) {
	rows, err := tx.QueryContext(ctx, catalogQuery, schema, authz.FunctionSchema, role)
	if err != nil {
		return nil, fmt.Errorf("reading the catalog: %w", err)
	}
	defer func() { _ = rows.Close() }()
	var c catalog
	for rows.Next() {
		var o catalogObject
		if err := rows.Scan(&o.Kind, &o.Table, &o.Name, &o.Definition); err != nil {
			return nil, err
		}
		// The shape of this table is goose's business. Who may reach it is ours.
		if o.Table != migrationsTable || o.Kind == "table" || o.Kind == "grant" {
			c = append(c, o)
		}
	}
	slices.SortFunc(c, compareObjects)
	return c, rows.Err()
}

func (c catalog) find(o catalogObject) (catalogObject, bool) {
	if i, ok := slices.BinarySearchFunc(c, o, compareObjects); ok {
		return c[i], true
	}
	return catalogObject{}, false
}

func (c catalog) hasTable(name string) bool {
	_, ok := c.find(catalogObject{Kind: "table", Table: name, Name: name})
	return ok
}

func (c catalog) where(keep func(catalogObject) bool) catalog {
	return slices.DeleteFunc(slices.Clone(c), func(o catalogObject) bool { return !keep(o) })
}

// drift is an object that is "missing", "added" or "changed". It is the expected one, unless it was added.
type drift struct {
	catalogObject
	how, now string
}

// driftTo compares the expected catalog with the actual one. A table that only one has counts once, not with all its parts.
func (c catalog) driftTo(actual catalog) []drift {
	var drifts []drift
	for _, want := range c {
		switch got, ok := actual.find(want); {
		case !ok && (want.Table == "" || want.Kind == "table" || actual.hasTable(want.Table)):
			drifts = append(drifts, drift{want, "missing", ""})
		case ok && got.Definition != want.Definition:
			drifts = append(drifts, drift{want, "changed", got.Definition})
		}
	}
	for _, got := range actual {
		if _, ok := c.find(got); !ok && (got.Table == "" || got.Kind == "table" || c.hasTable(got.Table)) {
			drifts = append(drifts, drift{got, "added", got.Definition})
		}
	}
	return drifts
}

func (d drift) finding() Finding {
	kind := d.kind()
	f := Finding{Kind: d.Kind + "-" + d.how, Table: d.Table, Object: d.Name, StopsServe: !kind.harmlessLost, Cure: cureByMigrate}
	switch d.how {
	case "missing":
		f.Problem = d.String() + " is missing"
	case "changed":
		f.Problem, f.Expected, f.Found = d.String()+" has changed", d.Definition, d.now
	case "added":
		f.Problem, f.Found, f.StopsServe = d.String()+" was added", d.now, !kind.harmlessAdded
	}
	switch {
	case f.Kind == "row-security-missing":
		f.Kind, f.Problem = "row-security-off", d.String()+" is turned off"
	case f.Kind == "table-added":
		f.Kind, f.Problem, f.Found = "table-ungoverned", d.String()+" is neither governed by a schema type nor declared control plane", ""
		f.Cure = "Drop it, or move it away: " + d.sql(kind.drop) + ". If it is the product's, give it a type in graph/schema.graphqls."
	case kind.layer:
	case d.how == "added":
		f.Cure = "As the owner: " + d.sql(kind.drop) + "."
	case kind.create == "":
		f.Cure = "Undo the change by hand, or restore a backup. `hiregate migrate` does not remake what holds data."
	}
	return f
}
