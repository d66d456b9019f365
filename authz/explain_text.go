package authz

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Text is the explanation for a terminal: what is wrong first, then the answer, then the reasons.
func (e *Explanation) Text() string {
	p := &page{}
	for _, warning := range e.Warnings {
		p.line(0, "WARNING: %s", warning)
	}
	p.gap()
	p.line(0, "%s", e.Summary)
	p.gap()
	if e.ID != nil && e.StoredRows > 0 {
		p.line(0, "Row    %s %s%s", e.Type, *e.ID, prefixed(", at ", e.State))
	}
	e.writeRoles(p)
	for _, o := range e.Operations {
		p.gap()
		p.operation(0, o)
		if o.Operation != Read {
			continue
		}
		for _, parent := range e.Parents {
			p.gap()
			p.parent(parent)
		}
		for _, mask := range e.Masks {
			p.gap()
			p.mask(mask)
		}
	}
	return p.String()
}

func (e *Explanation) who() string { return cmp.Or(e.Email, prefixed("", e.Program), "A guest") }

func (e *Explanation) writeRoles(p *page) {
	var global []string
	for _, r := range e.Roles {
		if r.TenantID == nil {
			global = append(global, string(r.Role))
		}
	}
	p.line(0, "Roles  %s", strings.Join(global, ", "))
	for _, r := range e.Roles {
		if r.TenantID != nil {
			// The name is a user's text, and must not reach the terminal as a control sequence.
			name := strconv.QuoteToGraphic(*r.TenantName)
			verified := either(e.verifies, either(r.Verified, "verified, ", "not verified, "), "")
			p.line(7, "%s at %s (%s%s)%s%s", r.Role, name, verified, *r.TenantID, prefixed(", on ", r.At), prefixed(": IGNORED, ", r.Ignored))
		}
	}
	if e.TenantID != nil {
		p.line(7, "confined to %s", *e.TenantID)
	}
}

type page struct{ strings.Builder }

func (p *page) line(indent int, format string, args ...any) {
	p.WriteString(strings.Repeat(" ", indent) + fmt.Sprintf(format, args...) + "\n")
}

func (p *page) gap() {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
}

func (p *page) operation(indent int, o *OperationExplanation) {
	title := string(o.Operation) + prefixed(" to ", o.To)
	if o.Operation == Create {
		title += " one like it"
	}
	if o.Gateway.Rows == nil {
		title += ": " + either(o.Allowed, "allowed", "refused")
	}
	p.line(indent, "%s (%s)%s", title, o.layers(), either(o.LayersAgree, "", "  THE LAYERS DISAGREE"))
	if o.Database.Note != nil && o.askedDatabase() {
		p.line(indent+2, "database: %s", *o.Database.Note)
	}
	if o.Veto != nil {
		p.line(indent+2, "vetoed: %s", *o.Veto)
	}
	p.rules(indent+2, o.Rules, o.Operation == Read)
}

func (o *OperationExplanation) layers() string {
	return "gateway " + o.Gateway.answer() + either(o.askedDatabase(), ", database "+o.Database.answer(), "")
}

func (v LayerVerdict) answer() string {
	if v.Rows != nil {
		return countRows(*v.Rows)
	}
	return either(v.Allowed, "yes", "no")
}

// rules prints those that are for other roles last. Unless all are asked for, it shortens them to their roles.
func (p *page) rules(indent int, rules []*RuleExplanation, all bool) {
	var others []string
	for _, r := range rules {
		if r.Outcome != NoRole {
			p.rule(indent, r)
		}
	}
	for _, r := range rules {
		if r.Outcome == NoRole && all {
			p.rule(indent, r)
		} else if r.Outcome == NoRole {
			others = append(others, fmt.Sprintf("%s (line %d)", rolesIn(r.Text), r.Line))
		}
	}
	if len(others) > 0 {
		p.line(indent, "-    for other roles: %s", strings.Join(others, "; "))
	}
	if len(rules) == 0 {
		p.line(indent, "no rule grants it to anyone")
	}
}

func (p *page) rule(indent int, r *RuleExplanation) {
	mark, detail := "no", r.Reason
	switch {
	case r.Outcome == NoRole:
		mark, detail = "-", ""
	case r.Held && r.Rows != nil:
		mark, detail = "yes", countRows(*r.Rows)
	case r.Held:
		mark, detail = "yes", ""
	}
	p.line(indent, "%-4s %s  %s", mark, Position{r.File, r.Line}, r.Text)
	if detail != "" {
		p.line(indent+5, "-> %s", detail)
	}
}

func rolesIn(directive string) string {
	_, rest, _ := strings.Cut(directive, "roles: ")
	roles, _, _ := strings.Cut(rest, "]")
	return strings.TrimPrefix(roles, "[")
}

func (p *page) parent(parent *ParentExplanation) {
	p.line(0, "PARENT %s -> %s%s", parent.Field, parent.Type, prefixed(" ", parent.ID))
	for _, o := range parent.Operations {
		p.operation(2, o)
	}
	if len(parent.Operations) == 0 {
		p.line(2, "there is no such row")
	}
}

func (p *page) mask(m *MaskExplanation) {
	verdict := either(m.Visible, "visible", "MASKED")
	if m.Rows != nil && m.Visible {
		verdict += " on " + countRows(*m.Rows)
	}
	p.line(0, "%s %s: %s", either(len(m.Fields) == 1, "FIELD", "FIELDS"), strings.Join(m.Fields, ", "), verdict)
	p.rules(2, m.Rules, false)
}

func countRows(n int) string { return strconv.Itoa(n) + either(n == 1, " row", " rows") }

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func prefixed(prefix string, text *string) string {
	if text == nil {
		return ""
	}
	return prefix + *text
}
