package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lib/pq"

	"hiregate/authz"
)

// Row holds what every stored type has. A type's struct embeds it.
type Row struct {
	ID          string
	CreatedAt   time.Time
	UpdatedAt   time.Time
	CreatedByID *string
	UpdatedByID *string
}

// Base returns the row itself, so that every struct that embeds it is a Record.
func (r *Row) Base() *Row { return r }

// Record is a pointer to the struct of a stored type. The struct has a field for each column and each list of
// links, named as in an input: subject is Subject, author is AuthorID, tags is TagIDs.
// A field that is optional or masked is a pointer.
type Record interface{ Base() *Row }

// table is a stored type bound to its struct.
type table struct {
	*authz.Type
	*Listing
	goType  reflect.Type
	columns []*slot
	// generated are the columns that PostgreSQL computes. They are read, and never written.
	generated []*slot
	// readable is the columns and then the generated ones.
	readable []*slot
	links    []*slot
	slots    map[*authz.Field]*slot
	inputs   map[string]*slot
	// revised is set on a master whose edits wait for review, and revises on the type that they wait in.
	revised, revises *revising
	approvals        []approval
	// unconsulted is Policy.Unconsulted.
	unconsulted bool
}

// slot is the place in a struct of a column or a list of links.
type slot struct {
	*authz.Field
	index []int
	limits
	generated bool
}

// InputName is the name of a field in inputs and filters.
func InputName(f *authz.Field) string {
	switch f.Kind {
	case authz.ToOne, authz.File:
		return f.Name + "Id"
	case authz.Links:
		return strings.TrimSuffix(f.Name, "s") + "Ids"
	default:
		return f.Name
	}
}

func (db *DB) bind() error {
	db.tables, db.structs = map[*authz.Type]*table{}, map[reflect.Type]*table{}
	var errs []error
	for _, t := range db.config.Policy.Types {
		i := slices.IndexFunc(db.config.Records, func(r Record) bool { return reflect.TypeOf(r).Elem().Name() == t.Name })
		if i < 0 {
			errs = append(errs, fmt.Errorf("the type %s has no struct; add one and run `make generate`", t.Name))
			continue
		}
		bound, err := bindTable(t, reflect.TypeOf(db.config.Records[i]).Elem())
		if err != nil {
			errs = append(errs, err)
			continue
		}
		bound.unconsulted = db.config.Policy.Unconsulted(t)
		db.tables[t], db.structs[bound.goType] = bound, bound
	}
	if len(errs) > 0 {
		return errors.Join(errs...)
	}
	return db.bindRevisions()
}

func bindTable(t *authz.Type, goType reflect.Type) (*table, error) {
	listing, err := ListingOf(t)
	if err != nil {
		return nil, err
	}
	bound := &table{Type: t, Listing: listing, goType: goType, slots: map[*authz.Field]*slot{}, inputs: map[string]*slot{}}
	bound.approvals = approvalsOf(t)
	for _, f := range t.Fields {
		if f.Column == "" && f.Kind != authz.Links {
			continue
		}
		name := InputName(f)
		field, ok := goType.FieldByNameFunc(func(n string) bool { return strings.EqualFold(n, name) })
		if !ok || !fits(f, field.Type) {
			return nil, fmt.Errorf("the struct %s needs an exported field for %s that can hold %s (a pointer if it is optional or masked)",
				goType, name, f)
		}
		s := &slot{Field: f, index: field.Index, limits: limitsOf(f)}
		bound.slots[f], bound.inputs[name] = s, s
		switch {
		case f.Kind == authz.Links:
			bound.links = append(bound.links, s)
		case f.Directive("generated").Present():
			if !f.ServerSet {
				return nil, fmt.Errorf("%s: a @generated field must be @serverSet", f)
			}
			s.generated = true
			bound.generated = append(bound.generated, s)
		default:
			bound.columns = append(bound.columns, s)
		}
	}
	bound.readable = slices.Concat(bound.columns, bound.generated)
	return bound, nil
}

func fits(f *authz.Field, t reflect.Type) bool {
	if f.List {
		return t == reflect.TypeFor[[]string]()
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	} else if !f.Required || len(f.Masks) > 0 {
		return false
	}
	switch f.Scalar {
	case "Int":
		return t.Kind() == reflect.Int
	case "Boolean":
		return t.Kind() == reflect.Bool
	case "DateTime":
		return t == reflect.TypeFor[time.Time]()
	}
	return t.Kind() == reflect.String
}

func (t *table) newRecord() Record { return reflect.New(t.goType).Interface().(Record) }

// clone copies a record, values behind pointers included, so that a hook cannot change the previous row.
func (t *table) clone(from Record) Record {
	to := t.newRecord()
	for _, s := range t.slots {
		s.set(to, s.get(from))
	}
	return to
}

func (s *slot) in(r Record) reflect.Value { return reflect.ValueOf(r).Elem().FieldByIndex(s.index) }

// get returns the slot's value in its canonical text.
func (s *slot) get(r Record) value {
	v := s.in(r)
	if s.List {
		return value{items: slices.Clone(v.Interface().([]string))}
	}
	if v.Kind() == reflect.Pointer {
		if v.IsNil() {
			return value{null: true}
		}
		v = v.Elem()
	}
	switch v.Kind() {
	case reflect.String:
		return single(v.String())
	case reflect.Int:
		return single(strconv.FormatInt(v.Int(), 10))
	case reflect.Bool:
		return single(strconv.FormatBool(v.Bool()))
	default:
		return single(v.Interface().(time.Time).UTC().Format(time.RFC3339Nano))
	}
}

// set stores a value that is canonical, and so parses.
func (s *slot) set(r Record, v value) {
	target := s.in(r)
	switch {
	case v.null:
		target.SetZero()
	case s.List:
		target.Set(reflect.ValueOf(slices.Clone(v.items)))
	case s.Scalar == "Int":
		n, _ := strconv.ParseInt(v.text(), 10, 64)
		allocate(target).SetInt(n)
	case s.Scalar == "Boolean":
		allocate(target).SetBool(v.text() == "true")
	case s.Scalar == "DateTime":
		at, _ := time.Parse(time.RFC3339Nano, v.text())
		allocate(target).Set(reflect.ValueOf(at))
	default:
		allocate(target).SetString(v.text())
	}
}

func allocate(v reflect.Value) reflect.Value {
	if v.Kind() != reflect.Pointer {
		return v
	}
	v.Set(reflect.New(v.Type().Elem()))
	return v.Elem()
}

// cell holds what the driver gave for a column. It is valid until the next row.
type cell struct{ value any }

func (c *cell) Scan(src any) error {
	c.value = src
	return nil
}

func (c *cell) text() string {
	if b, ok := c.value.([]byte); ok {
		return string(b)
	}
	text, _ := c.value.(string)
	return text
}

// decode stores a cell in the struct.
func (s *slot) decode(row reflect.Value, c *cell) error {
	if c.value == nil {
		return nil
	}
	target := allocate(row.FieldByIndex(s.index))
	switch v := c.value.(type) {
	case int64:
		target.SetInt(v)
	case bool:
		target.SetBool(v)
	case time.Time:
		if s.Scalar == "Date" {
			target.SetString(v.Format(time.DateOnly))
		} else {
			*target.Addr().Interface().(*time.Time) = v.UTC()
		}
	default:
		if s.List {
			return (*pq.StringArray)(target.Addr().Interface().(*[]string)).Scan(v)
		}
		text := c.text()
		if s.Scalar == "Decimal" && strings.Contains(text, ".") {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		target.SetString(text)
	}
	return nil
}

// Reference returns the id that a to-one relation or a file field of the record holds, or "" if it is null or masked.
func (r *Repo) Reference(record Record, f *authz.Field) string {
	v := reflect.Indirect(r.table(f.Owner).slots[f].in(record))
	if !v.IsValid() {
		return ""
	}
	return v.String()
}
