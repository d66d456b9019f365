package authz

// Explanation is what one person may do to a row or a list, and why. It holds no value of the row but its state.
// Its fields are described in the GraphQL schema, and its JSON has the same names.
type Explanation struct {
	Email    string      `json:"email"`
	Program  *string     `json:"program,omitempty"`
	Roles    []*HeldRole `json:"roles"`
	TenantID *string     `json:"-"`
	// Deprecated: Use TenantID.
	EmployerID *string                 `json:"employerId"`
	Type       string                  `json:"type"`
	ID         *string                 `json:"id"`
	StoredRows int                     `json:"storedRows"`
	State      *string                 `json:"state"`
	Summary    string                  `json:"summary"`
	Warnings   []string                `json:"warnings"`
	Operations []*OperationExplanation `json:"operations"`
	Parents    []*ParentExplanation    `json:"parents"`
	Masks      []*MaskExplanation      `json:"masks"`

	// tenantField is Policy.TenantName, and verifies says that the schema tells verified tenants from others.
	tenantField string
	verifies    bool
}

// SetRoles completes an explanation with the person's roles, which only the store can look up.
func (e *Explanation) SetRoles(roles []*HeldRole) {
	e.Roles = roles
	e.fillReleasedFields()
}

// HeldRole is a role of the person's, or with Ignored set, a seat that gives them none.
type HeldRole struct {
	Role       Role    `json:"role"`
	TenantID   *string `json:"-"`
	TenantName *string `json:"-"`
	// At is the row of a seat beneath the tenant.
	At *string `json:"at"`
	// Deprecated: Use TenantID.
	EmployerID *string `json:"employerId"`
	// Deprecated: Use TenantName.
	EmployerName *string `json:"employerName"`
	Verified     bool    `json:"verified"`
	Ignored      *string `json:"ignored"`
}

// OperationExplanation is the verdict on one operation, or on the move to one state.
type OperationExplanation struct {
	Operation   Operation          `json:"operation"`
	To          *string            `json:"to"`
	Allowed     bool               `json:"allowed"`
	Gateway     LayerVerdict       `json:"gateway"`
	Database    LayerVerdict       `json:"database"`
	LayersAgree bool               `json:"layersAgree"`
	Veto        *string            `json:"veto"`
	Rules       []*RuleExplanation `json:"rules"`
}

// LayerVerdict is one layer's own answer. Rows is set for a list.
type LayerVerdict struct {
	Allowed bool    `json:"allowed"`
	Rows    *int    `json:"rows"`
	Note    *string `json:"note"`
}

// RuleExplanation is one rule, and whether it held. Rows is set for a list.
type RuleExplanation struct {
	Text    string      `json:"text"`
	File    string      `json:"file"`
	Line    int         `json:"line"`
	Held    bool        `json:"held"`
	Outcome RuleOutcome `json:"outcome"`
	Reason  string      `json:"reason"`
	Rows    *int        `json:"rows"`
}

// ParentExplanation is a master of the row that is explained.
type ParentExplanation struct {
	Field      string                  `json:"field"`
	Type       string                  `json:"type"`
	ID         *string                 `json:"id"`
	Operations []*OperationExplanation `json:"operations"`
}

// MaskExplanation is the verdict on fields that share a mask. Rows is set for a list.
type MaskExplanation struct {
	Fields  []string           `json:"fields"`
	Visible bool               `json:"visible"`
	Rows    *int               `json:"rows"`
	Rules   []*RuleExplanation `json:"rules"`
}

// RuleOutcome says that a rule held, or names the first thing that failed.
type RuleOutcome string

// The outcomes, with the failures in the order in which they are looked for.
const (
	Held            RuleOutcome = "HELD"
	NoRole          RuleOutcome = "NO_ROLE"
	NoRows          RuleOutcome = "NO_ROWS"
	Confined        RuleOutcome = "CONFINED"
	ParentHidden    RuleOutcome = "PARENT_HIDDEN"
	RoleElsewhere   RuleOutcome = "ROLE_ELSEWHERE"
	ConditionFailed RuleOutcome = "CONDITION_FAILED"
	Restricted      RuleOutcome = "RESTRICTED"
	ParentReadOnly  RuleOutcome = "PARENT_READ_ONLY"
	WrongState      RuleOutcome = "WRONG_STATE"
	RowHidden       RuleOutcome = "ROW_HIDDEN"
)

var reasons = map[RuleOutcome]string{
	Held:            "it holds",
	NoRole:          "they have none of its roles",
	NoRows:          "it matches no row",
	Confined:        "the row belongs to another TENANT than the one they are confined to",
	ParentHidden:    "they cannot read the parent",
	RoleElsewhere:   "they have the role, but not where the rule needs it",
	ConditionFailed: "its where is false",
	ParentReadOnly:  "they cannot update the parent",
	WrongState:      "its while is false",
	RowHidden:       "they cannot read the row",
}

// Question is what an explanation needs to know about one row of a type, or without an ID about all of them.
type Question struct {
	Type *Type
	ID   string
	// Stored are conditions to count the rows by, without the viewer's row security.
	Stored []Expr
	// Fresh are conditions to test likewise on a copy of the row in its first state, as a create would make it.
	Fresh []Expr
}

// Evidence is the answer to a Question.
type Evidence struct {
	// Stored and Fresh count the rows that meet each condition. Stored[Always] counts them all.
	Stored, Fresh map[Expr]int
	// Database counts the rows that the installed policies admit for Read, and with an ID for Create, Update and Delete.
	Database map[Operation]int
	// SameRows says that the two layers read the very same rows, and not only as many.
	SameRows bool
	// Vetoes holds objections by the state that a move reaches, and under "" to a delete.
	Vetoes   map[string]string
	ParentID string
	Warnings []string
}
