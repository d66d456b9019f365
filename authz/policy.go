// Package authz compiles the access directives of a GraphQL schema into two layers that each suffice alone:
// SQL predicates specialized to one viewer (View), and PostgreSQL policies and grants (Policy.DDL).
package authz

import (
	"fmt"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// Operation is something that can be done to a row.
type Operation string

// The operations that a rule can grant. Move is granted by @move, the others by @rls.
const (
	Read   Operation = "READ"
	Create Operation = "CREATE"
	Update Operation = "UPDATE"
	Delete Operation = "DELETE"
	Move   Operation = "MOVE"
	// Explain is asking what someone else may do to a type's rows, and why.
	Explain Operation = "EXPLAIN"
	// Erase is erasing the person whom a row is about, on their behalf.
	Erase Operation = "ERASE"
)

// Policy is a compiled schema. It is safe for concurrent use, and is not changed once a View was taken.
type Policy struct {
	// Types are the stored types, in the order of their declaration.
	Types []*Type
	// Tenant is the type that is scoped by its own id. It is nil in a schema without tenants.
	Tenant *Type
	// People is the type whose rows sign in.
	People *Type
	// Seats are the types whose rows give roles.
	Seats []*SeatType
	// ControlPlane is what the product's migrations make besides the types' tables.
	ControlPlane ControlPlane

	byName      map[string]*Type
	roles       []*RoleDefinition
	rolesByName map[Role]*RoleDefinition
	groups      []group
	// layout is the setting's parts after the roles.
	layout       []settingPart
	viewerFields []*Field
	// releasedViewerQuery stands in for the generated query where the schema declares no roles.
	releasedViewerQuery string
	shapes              *lru.Cache[string, *shape]
	texts               *lru.Cache[textKey, *keptText]
}

// shapesKept bounds the cache of specialized rules. Viewers with the same roles share an entry.
const shapesKept = 512

func newPolicy() *Policy {
	shapes, _ := lru.New[string, *shape](shapesKept) // Only a size below 1 fails.
	texts, _ := lru.New[textKey, *keptText](textsKept)
	return &Policy{byName: map[string]*Type{}, rolesByName: map[Role]*RoleDefinition{}, shapes: shapes, texts: texts}
}

// TenantName is the tenant's type as a field would be named, for arguments and messages. Without tenants it is "tenant".
func (p *Policy) TenantName() string {
	if p.Tenant == nil {
		return "tenant"
	}
	return lowerFirst(p.Tenant.Name)
}

// TenantHeader is the HTTP header that confines a request to one tenant, such as X-Organization-Id.
func (p *Policy) TenantHeader() string {
	name := p.TenantName()
	return "X-" + strings.ToUpper(name[:1]) + strings.ToLower(name[1:]) + "-Id"
}

// Type returns the stored type of that name, or nil.
func (p *Policy) Type(name string) *Type { return p.byName[name] }

// Type is a GraphQL object type that a table stores.
type Type struct {
	Name   string
	Table  string
	Def    *ast.Definition
	Fields []*Field
	// Tenant holds the row's stamp, and is nil on a global type. On the tenant type it is the id, and on a
	// detail it is a column that the API does not show.
	Tenant *Field
	// Parent leads to a detail's master.
	Parent *Field
	// State is the field that moves change.
	State *Field
	// Scope is what every operation needs besides a rule: the request's confinement, and a readable master.
	Scope Expr
	// Restriction is nil unless the type, or one that it lies beneath, has one. Its rules have taken it in.
	Restriction *Restriction
	// Watch is nil unless changes to the rows are announced.
	Watch *Watch
	// Erasure is nil unless a row can be a person's.
	Erasure *Erasure
	// Rules are the type's own grants and moves, after those of the schema.
	Rules []*Rule

	byName map[string]*Field
}

// Field returns the field of that name, or nil.
func (t *Type) Field(name string) *Field { return t.byName[name] }

// RulesFor lists the rules that grant op.
func (t *Type) RulesFor(op Operation) []*Rule {
	var rules []*Rule
	for _, r := range t.Rules {
		if slices.Contains(r.Operations, op) {
			rules = append(rules, r)
		}
	}
	return rules
}

// Kind says how a field is stored.
type Kind int

// The kinds of field.
const (
	// Value is a column that holds a scalar, an enum or a list of them.
	Value Kind = iota
	// ToOne is a column that holds the id of a row.
	ToOne
	// File is a column that holds the id of a file.
	File
	// Links is a list of rows, kept in a link table.
	Links
	// Referrers is the way back along a ToOne.
	Referrers
	// Linkers is the way back along Links.
	Linkers
	// Computed is not stored.
	Computed
)

// Field is a field of a stored type.
type Field struct {
	Name  string
	Owner *Type
	Kind  Kind
	// Def is nil where the compiler made the field: an inverse relation, or a detail's stamp.
	Def *ast.FieldDefinition
	// Column is empty unless Kind is Value, ToOne or File.
	Column string
	// Scalar names the GraphQL type of a column's value, and is "ID" for ToOne and File.
	Scalar string
	Enum   []string
	List   bool

	Target *Type
	// Inverse is the same relation, seen from its other end.
	Inverse *Field
	Link    *LinkTable
	// Single marks Referrers of which there is at most one.
	Single bool
	// Nested marks Referrers that are details, and can be given in the input that creates their master.
	Nested bool

	Required  bool
	Fixed     bool
	ServerSet bool
	// CopiedFrom is the relation whose row gives this field its value, and CopyOf that row's field.
	CopiedFrom, CopyOf *Field

	// Masks are the rules of which one must hold to see the value. Without any, it shows wherever the row does.
	Masks []*Rule
}

// Settable reports whether a caller's input for op may ever name the field.
func (f *Field) Settable(op Operation) bool {
	stored := f.Column != "" || f.Kind == Links
	return stored && !f.ServerSet && (op == Create || op == Update && !f.Fixed)
}

// viewerDefault returns the attribute that the field defaults to, if it is one of the viewer's.
func (f *Field) viewerDefault() (attribute string, ok bool) {
	return strings.CutPrefix(f.Directive("default").Text("value"), "viewer.")
}

func (f *Field) String() string { return f.Owner.Name + "." + f.Name }

// LinkTable holds the rows of a Links field.
type LinkTable struct {
	Name         string
	OwnerColumn  string
	TargetColumn string
}

// Rule is one @rls or @move directive, as it applies to one type.
type Rule struct {
	Operations []Operation
	Roles      []Role
	// At, Where and While are the conditions as written, and Text is the whole directive.
	At, Where, While string
	Text             string
	Position         Position
	// InWords is While for a person: the words that follow "only while" in a refusal.
	InWords string
	// Fields limits what a write may set. Nil means every settable field.
	Fields []*Field

	// From and To are a move's states. Reason is the field that keeps its reason.
	From, To    []string
	Reason      *Field
	NeedsReason bool

	// Who holds for a viewer who has one of the roles anywhere, and Rows for the rows that the rule covers.
	// State is While, and for a move its From too.
	Who, Rows, State Expr
	roles            roleSet
	// wall and where are the parts of Rows, so that an explanation can name the one that failed.
	wall, where Expr
	// restricted is the wall after the type's Restriction.
	restricted Expr
	// needsMasterUpdate is set where Rows asks for the right to update the master.
	needsMasterUpdate bool
}

// Sets reports whether the rule lets a write of kind op set f.
func (r *Rule) Sets(op Operation, f *Field) bool {
	return f.Settable(op) && (r.Fields == nil || slices.Contains(r.Fields, f))
}

// Position is a line of a schema file.
type Position struct {
	File string
	Line int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

func positionOf(p *ast.Position) Position { return Position{File: p.Src.Name, Line: p.Line} }

// granted holds where one of the rules does.
func granted(rules []*Rule, withState bool) Expr {
	terms := make([]Expr, len(rules))
	for i, r := range rules {
		terms[i] = and(r.Who, r.Rows)
		if withState {
			terms[i] = and(terms[i], r.State)
		}
	}
	return or(terms...)
}

func (t *Type) readable() Expr { return and(t.Scope, granted(t.RulesFor(Read), false)) }

func (f *Field) unmasked() Expr {
	if len(f.Masks) == 0 {
		return Always
	}
	return granted(f.Masks, false)
}
