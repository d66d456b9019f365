package authz

import "slices"

// Clock is how conditions write `now` in SQL.
const Clock = "now()"

// LoggedTable says what the change log keeps of a table's rows: enough to run every read rule and mask, and to load
// every viewer, as of an earlier moment.
type LoggedTable struct {
	Name string
	// Type is nil for a link table, and Link for any other.
	Type *Type
	Link *LinkTable
	// Keys are the columns by which conditions look rows up, and Facts the others that they read.
	Keys, Facts []string
	// Clocks are the columns that a condition compares with the time.
	Clocks []string
	// Seats is set if viewers are loaded from the table.
	Seats bool
}

// LoggedTables lists the tables of the stored types, and their link tables.
func (p *Policy) LoggedTables() []*LoggedTable {
	var keys, facts, clocks []*Field
	for _, e := range p.readConditions() {
		for _, via := range relationsIn(e) {
			keys = append(keys, via, via.Inverse)
		}
		facts = append(facts, columnsIn(e)...)
		walk(e, func(e Expr) {
			if c, ok := e.(comparison); ok && readsClock(c) {
				clocks = append(clocks, columnsIn(c)...)
			}
		})
	}
	for _, seat := range p.Seats {
		keys = append(keys, seat.Holder, seat.At)
	}
	var tables []*LoggedTable
	for _, t := range p.Types {
		table := &LoggedTable{Name: t.Table, Type: t, Seats: p.loadsViewersFrom(t)}
		tables = append(tables, table)
		for _, f := range t.Fields {
			switch {
			case f.Kind == Links:
				tables = append(tables, &LoggedTable{
					Name: f.Link.Name, Link: f.Link, Keys: []string{f.Link.OwnerColumn, f.Link.TargetColumn},
					Seats: slices.Contains(p.viewerFields, f),
				})
			case f.Column == "":
			case f.Name == "id" || f == t.Tenant || slices.Contains(keys, f) || f.Kind == ToOne && f.Fixed && f.Name != "createdBy":
				table.Keys = append(table.Keys, f.Column)
			case slices.Contains(facts, f):
				table.Facts = append(table.Facts, f.Column)
			}
			if slices.Contains(clocks, f) {
				table.Clocks = append(table.Clocks, f.Column)
			}
		}
	}
	return tables
}

// readConditions lists all that decides who reads what.
func (p *Policy) readConditions() []Expr {
	var all []Expr
	for _, t := range p.Types {
		// Rule by rule, since joining them drops a term that another covers, which one viewer's conditions may keep.
		all = append(all, t.Scope)
		for _, r := range t.RulesFor(Read) {
			all = append(all, r.Rows)
		}
		for _, f := range t.Fields {
			for _, r := range f.Masks {
				all = append(all, r.Rows)
			}
		}
	}
	for _, r := range p.roles {
		if r.relation != nil {
			all = append(all, related{via: r.relation, where: Always})
		}
	}
	return append(all, p.viewerConditions()...)
}

// columnsIn is fieldsIn, with the columns at which a role must be held.
func columnsIn(e Expr) []*Field {
	fields := relationsIn(e)
	walk(e, func(e Expr) {
		for _, c := range ownColumns(e) {
			fields = append(fields, c.field)
		}
	})
	return fields
}

// ownColumns lists the columns that a condition with no other within it reads.
func ownColumns(e Expr) (columns []column) {
	var operands []operand
	switch e := e.(type) {
	case comparison:
		operands = []operand{e.left, e.right}
	case isNull:
		operands = []operand{e.value}
	case heldAt:
		operands = []operand{e.place}
	case seatedAt:
		operands = []operand{e.place}
	case memberAt:
		operands = []operand{e.tenant}
	case confined:
		operands = []operand{e.tenant}
	}
	for _, o := range operands {
		if c, ok := o.(column); ok {
			columns = append(columns, c)
		}
	}
	return columns
}

func readsClock(c comparison) bool { return c.left == literal(Clock) || c.right == literal(Clock) }

// ViewerSQL selects the ViewerRows of the viewer as whom v is stored, given the SQL of their id.
// It is empty for one who is not stored, such as a guest.
func (p *Policy) ViewerSQL(v *Viewer, id string) string {
	var query string
	if v.UserID != "" && p.releasedViewerQuery == "" {
		query = p.viewerQuery(p.People, id)
	}
	for _, r := range p.roles {
		if r.Program && v.Attribute(r.Name) != "" {
			query = p.programQuery(r, id)
		}
	}
	return query
}

// Hop leads from the rows of one table to those of the next: Near is a column of the first, and Far of Table.
type Hop struct{ Near, Table, Far string }

// Dependency is a way in which a write to one row can change whether, or how, a viewer reads another.
type Dependency struct {
	// Hops lead from the row that is read to the one that is written.
	Hops []Hop
	// Columns are those of the written row that count, and Only holds for it before or after any write that counts.
	Columns []string
	Only    Expr
}

// Dependencies lists the ways for the viewer and the rows of t. They come from the relations in its read rule and masks.
func (v *View) Dependencies(t *Type) []Dependency {
	conditions := []Expr{v.Readable(t)}
	for _, f := range t.Fields {
		conditions = append(conditions, v.Unmasked(f))
	}
	var found dependencies
	var read []*Field
	for _, e := range conditions {
		found.collect(e, [][]Hop{nil})
		read = append(read, columnsIn(e)...)
	}
	for i, d := range found {
		last := d.Hops[len(d.Hops)-1]
		columns := []string{last.Far}
		for _, f := range read {
			if f.Owner.Table == last.Table && f.Column != "" {
				columns = append(columns, f.Column)
			}
		}
		found[i].Columns = slices.Compact(slices.Sorted(slices.Values(columns)))
	}
	return found
}

type dependencies []Dependency

// collect takes the way to each enclosing row, innermost last.
func (found *dependencies) collect(e Expr, ways [][]Hop) {
	switch e := e.(type) {
	case *junction:
		for _, term := range e.terms {
			found.collect(term, ways)
		}
	case negation:
		found.collect(e.term, ways)
	case outer:
		found.collect(e.where, ways[:len(ways)-e.up])
	case related:
		way := slices.Concat(ways[len(ways)-1-e.up], hopsOf(e.via))
		if e.via.Kind == Links || e.via.Kind == Linkers {
			found.add(way[:len(way)-1], Always)
		}
		found.add(way, OnRowAlone(e.where))
		found.collect(e.where, append(slices.Clip(ways), way))
	}
}

func (found *dependencies) add(way []Hop, only Expr) {
	i := slices.IndexFunc(*found, func(d Dependency) bool { return slices.Equal(d.Hops, way) })
	if i < 0 {
		*found = append(*found, Dependency{Hops: way, Only: only})
		return
	}
	(*found)[i].Only = or((*found)[i].Only, only)
}

func hopsOf(f *Field) []Hop {
	switch far := f.Target.Table; f.Kind {
	case Referrers:
		return []Hop{{"id", far, f.Inverse.Column}}
	case Links:
		return []Hop{{"id", f.Link.Name, f.Link.OwnerColumn}, {f.Link.TargetColumn, far, "id"}}
	case Linkers:
		link := f.Inverse.Link
		return []Hop{{"id", link.Name, link.TargetColumn}, {link.OwnerColumn, far, "id"}}
	default:
		return []Hop{{f.Column, far, "id"}}
	}
}

// OnRowAlone returns a condition that holds wherever e does, and that reads no other row and no clock.
func OnRowAlone(e Expr) Expr {
	if j, ok := e.(*junction); ok {
		return j.mapped(OnRowAlone)
	}
	alone := true
	walk(e, func(e Expr) {
		switch e := e.(type) {
		case related, outer:
			alone = false
		case comparison:
			alone = alone && !readsClock(e)
		}
		alone = alone && !slices.ContainsFunc(ownColumns(e), func(c column) bool { return c.up > 0 })
	})
	if !alone {
		return Always
	}
	return e
}
