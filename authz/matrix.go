package authz

import (
	"cmp"
	"slices"
	"strings"
)

const (
	matrixWidth = 110

	matrixIntro = `# Access policy

This is the output of the command ` + "`policy`" + `. To change it, edit the schema and run the generator.

Whatever is not listed is denied, and grants add up.
`

	matrixLegend = `
## Overview

R is read, C create, U update, D delete, M move, X explain and E erase. A small letter means only some rows:
those of the role's own seat, under a master that it reaches, or that meet a condition. A column shows the rules
that name the role, so a person also has those of ANYONE and, once signed in, of USER.
`
)

var matrixOperations = []struct {
	Operation
	letter, title string
}{{Read, "R", "Read"}, {Create, "C", "Create"}, {Update, "U", "Update"}, {Delete, "D", "Delete"}, {Move, "M", "Move"}, {Explain, "X", "Explain"}, {Erase, "E", "Erase"}}

// Matrix describes the policy in Markdown that also reads well as plain text. Everything in it is sorted and
// nothing names a line, so that it changes only when access does.
func (p *Policy) Matrix() string {
	types := slices.SortedFunc(slices.Values(p.Types), func(a, b *Type) int { return cmp.Compare(a.Name, b.Name) })
	out := &matrix{policy: p}
	out.WriteString(matrixIntro)
	out.roles()
	out.WriteString(matrixLegend + "\n")
	out.overview(types)
	for _, t := range types {
		out.line(0, "\n## %s\n", t.Name)
		out.wrapped(0, "", t.isolation())
		out.gap()
		for _, op := range matrixOperations {
			if op.Operation != Explain && (op.Operation != Move || t.State != nil) && (op.Operation != Erase || t.RulesFor(Erase) != nil) {
				out.grants(op.title, out.describeRules(t, t.RulesFor(op.Operation), op.Operation))
			}
		}
		out.maskGrants(t)
	}
	return out.String()
}

// matrix is the page that describes a policy.
type matrix struct {
	page
	policy *Policy
}

func (p *matrix) roles() {
	p.line(0, "\n## Roles\n")
	for _, r := range p.policy.roles {
		if r.declared != nil {
			p.wrapped(0, "- ", string(r.Name)+": "+code(strings.Join(r.declared, " ")))
		}
	}
	for _, g := range p.policy.groups {
		p.wrapped(0, "- ", g.name+" stands for "+strings.ReplaceAll(p.policy.roleList(g.roles), ",", ", "))
	}
	for _, seat := range p.policy.Seats {
		p.wrapped(0, "- ", seat.Type.Name+" is a seat: "+code(seat.Type.Directive("seat").String()))
	}
}

// abbreviations shortens to its initial each first word that several roles share, to keep the overview narrow.
func (p *matrix) abbreviations() (pairs []string) {
	seen := map[string]int{}
	for _, r := range p.policy.roles {
		word, _, long := strings.Cut(string(r.Name), "_")
		if seen[word]++; long && word != "" && seen[word] == 2 && !slices.Contains(pairs, word[:1]+".") {
			pairs = append(pairs, word+"_", word[:1]+".")
		}
	}
	return pairs
}

func (p *matrix) overview(types []*Type) {
	rows, abbreviations := [][]string{{"Type"}, {"---"}}, p.abbreviations()
	for _, role := range p.policy.roles {
		rows[0], rows[1] = append(rows[0], strings.NewReplacer(abbreviations...).Replace(string(role.Name))), append(rows[1], "---")
	}
	for _, t := range types {
		row := []string{t.Name}
		for _, role := range p.policy.roles {
			row = append(row, t.letters(role))
		}
		rows = append(rows, row)
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	for _, row := range rows {
		for i, cell := range row {
			p.WriteString("| " + cell + strings.Repeat(either(cell == "---", "-", " "), widths[i]-len(cell)) + " ")
		}
		p.WriteString("|\n")
	}
	var legend []string
	for pair := range slices.Chunk(abbreviations, 2) {
		legend = append(legend, pair[1]+" stands for "+pair[0]+".")
	}
	if legend != nil {
		p.line(0, "\n%s", strings.Join(legend, " "))
	}
}

func (t *Type) letters(role *RoleDefinition) string {
	var letters string
	for _, op := range matrixOperations {
		rules := slices.DeleteFunc(t.RulesFor(op.Operation), func(r *Rule) bool { return !r.roles.has(role.index) })
		underMaster := t.Parent != nil && !implies(holds{roles: role.set()}, readsAll(t.Parent.Target))
		if role.HeldAt == nil && !underMaster && slices.ContainsFunc(rules, func(r *Rule) bool { return r.Where+r.While == "" }) {
			letters += op.letter
		} else if len(rules) > 0 {
			letters += strings.ToLower(op.letter)
		}
	}
	return letters
}

func (t *Type) isolation() string {
	var parts []string
	switch stamp := t.Tenant; {
	case stamp == nil:
		parts = append(parts, "Has no tenant.")
	case stamp.Target == nil:
		parts = append(parts, "Is the tenant. A seat's role holds only on its own row.")
	case stamp.CopiedFrom != nil:
		parts = append(parts, "Belongs to the "+code(stamp.Name)+" of its "+code(stamp.CopiedFrom.Name)+". A seat's role holds only there.")
	default:
		parts = append(parts, "Belongs to its "+code(stamp.Name)+". A seat's role holds only there.")
	}
	if t.Parent != nil {
		parts = append(parts, "A detail of "+t.Parent.Target.Name+": every rule also needs a readable "+code(t.Parent.Name)+".")
	}
	if r := t.Restriction; r != nil && r.Owner == t {
		parts = append(parts, "Every rule, here and beneath, yields to "+code(r.Text)+".")
	} else if r != nil {
		parts = append(parts, "Every rule yields to the restriction of its "+r.Owner.Name+".")
	}
	return strings.Join(parts, " ")
}

func (p *matrix) describeRules(t *Type, rules []*Rule, op Operation) []string {
	var lines []string
	for _, r := range rules {
		text := p.policy.groupRoles(r.roles)
		if op == Move {
			text = t.states(r.From) + " -> " + t.states(r.To) + ": " + text
		}
		for _, clause := range [][2]string{{" at ", r.At}, {" where ", r.Where}, {" while ", r.While}} {
			if clause[1] != "" {
				text += clause[0] + code(clause[1])
			}
		}
		if r.needsMasterUpdate {
			text += ", if they may update the " + code(t.Parent.Name)
		}
		// The server's own code may set any field.
		if (op == Create || op == Update) && r.roles != systemOnly {
			text += "; sets " + fieldNames(slices.DeleteFunc(slices.Clone(t.Fields), func(f *Field) bool { return !r.Sets(op, f) }))
		}
		if r.Reason != nil {
			text += either(r.NeedsReason, "; needs a reason, kept in ", "; may give a reason, kept in ") + r.Reason.Name
		}
		lines = append(lines, text)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func (t *Type) states(states []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(t.State.Enum), func(s string) bool { return !slices.Contains(states, s) }), ", ")
}

func (p *matrix) maskGrants(t *Type) {
	groups := t.maskGroups()
	slices.SortFunc(groups, func(a, b []*Field) int { return cmp.Compare(fieldNames(a), fieldNames(b)) })
	for _, group := range groups {
		p.grants("See "+fieldNames(group), p.describeRules(t, group[0].Masks, Read))
	}
}

func (p *page) grants(title string, lines []string) {
	p.wrapped(0, "- ", title+either(len(lines) == 0, ": nobody", ":"))
	for _, line := range lines {
		p.wrapped(2, "- ", line)
	}
}

// wrapped never starts a line with an operator, which Markdown could take for a list or a quotation.
func (p *page) wrapped(indent int, bullet, text string) {
	words := strings.Fields(text)
	line := bullet + words[0]
	for _, word := range words[1:] {
		if indent+len(line)+1+len(word) > matrixWidth && !strings.ContainsAny(word[:1], "->=") {
			p.line(indent, "%s", line)
			line = strings.Repeat(" ", len(bullet)) + word
		} else {
			line += " " + word
		}
	}
	p.line(indent, "%s", line)
}

func code(text string) string { return "`" + text + "`" }

func fieldNames(fields []*Field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(names, ", "), "no field")
}

// groupRoles names roles as shortly as the schema could.
func (p *Policy) groupRoles(left roleSet) string {
	var names []string
	for _, g := range p.groups {
		if g.roles != noRoles && g.roles.within(left) {
			names, left = append(names, g.name), left.without(g.roles)
		}
	}
	for _, role := range p.names(left) {
		names = append(names, string(role))
	}
	return strings.Join(names, ", ")
}
