package isolation

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"hiregate/authz"
)

// mutant is the schema with one directive removed or widened.
type mutant struct {
	// name says where and what, without a line, so that it outlasts edits elsewhere.
	name string
	// on is the type that was changed, or "" for a rule on the schema.
	on string
	// texts are the schema files to try. The first that compiles is the mutant.
	texts []string
	// source is the file that they stand in for.
	source *ast.Source
}

// site is one directive in the schema's text.
type site struct {
	authz.Directive
	on, subject   string
	before, after string
}

var directiveText = regexp.MustCompile(`^@\w+\((?s:""".*?"""|"[^"]*"|[^")])*\)`)

func mutantsOf(source *ast.Source) ([]mutant, error) {
	doc, err := parser.ParseSchema(source)
	if err != nil {
		return nil, err
	}
	var mutants []mutant
	visit := func(directives ast.DirectiveList, on, subject string) {
		for _, d := range directives {
			start := strings.LastIndex(string([]rune(source.Input)[:d.Position.End]), "@")
			end := start + len(directiveText.FindString(source.Input[start:]))
			mutants = append(mutants, site{authz.Directive{Directive: d}, on, subject, source.Input[:start], source.Input[end:]}.mutants()...)
		}
	}
	for _, schema := range doc.SchemaExtension {
		visit(schema.Directives, "", "schema")
	}
	for _, def := range slices.Concat(doc.Definitions, doc.Extensions) {
		visit(def.Directives, def.Name, def.Name)
		for _, f := range def.Fields {
			visit(f.Directives, def.Name, def.Name+"."+f.Name)
		}
	}
	for i := range mutants {
		mutants[i].source = source
	}
	return mutants, nil
}

func (s site) mutants() []mutant {
	switch s.Name {
	case "tenantScoped", "maskedAs":
		return []mutant{{name: s.subject + " without @" + s.Name, on: s.on, texts: []string{s.before + s.after}}}
	case "restrict":
		text := func(roles, unless string) []string {
			return []string{fmt.Sprintf("%s@restrict(roles: [%s], where: %q, unless: [%s], because: %q)%s", s.before, roles, s.Text("where"), unless, s.Text("because"), s.after)}
		}
		roles := s.List("roles")
		mutants := []mutant{{name: s.subject + " without @restrict", on: s.on, texts: []string{s.before + s.after}}, {name: s.subject + " restricted for its team too", on: s.on, texts: text(strings.Join(roles, ", "), "")}}
		for _, role := range roles {
			mutants = append(mutants, mutant{name: s.subject + " restricted only for " + role, on: s.on, texts: text(role, strings.Join(s.List("unless"), ", "))})
		}
		return mutants
	case "controlledByParent":
		// Only a master may be non-null, so the relation has to lose its "!" as well.
		relation := regexp.MustCompile(`\n  ` + s.Text("field") + `: \w+!`).FindString(s.after)
		after := strings.Replace(s.after, relation, strings.TrimSuffix(relation, "!")+" @required", 1)
		return []mutant{{name: s.subject + " without @" + s.Name, on: s.on, texts: []string{s.before + after}}}
	case "rls":
		if slices.Contains(s.List("allow"), "READ") {
			return s.readMutants()
		}
	}
	return nil
}

// nextRole is the nearest role that each does not include.
var nextRole = map[string]string{
	"SYSTEM": "PLATFORM_OPS", "PLATFORM": "USER", "EMPLOYER_ADMIN": "EMPLOYER_RECRUITER", "EMPLOYER_RECRUITER": "EMPLOYER_VIEWER",
	"HIRER": "EMPLOYER_VIEWER", "STAFF": "USER", "JOB_HIRER": "JOB_INTERVIEWER", "JOB_INTERVIEWER": "EMPLOYER_VIEWER",
	"HIRER, JOB_HIRER": "JOB_INTERVIEWER", "HIRER, JOB_HIRER, PLATFORM": "JOB_INTERVIEWER", "EMPLOYER_ADMIN, JOB_HIRER": "EMPLOYER_RECRUITER",
}

var stageFilter = regexp.MustCompile(`\.filter\(.*\)`)

func (s site) readMutants() []mutant {
	roles, at, where := strings.Join(s.List("roles"), ", "), oneLine(s.Text("at")), oneLine(s.Text("where"))
	rule := func(roles, at, where string, except []string) string {
		text := "@rls(allow: [READ], roles: [" + roles + "]"
		for name, value := range map[string]string{"at": at, "where": where} {
			if value != "" {
				text += fmt.Sprintf(", %s: %q", name, value)
			}
		}
		if except != nil {
			text += `, except: ["` + strings.Join(except, `", "`) + `"]`
		}
		return s.before + text + ")" + s.after
	}
	var mutants []mutant
	add := func(change string, texts ...string) {
		mutants = append(mutants, mutant{name: s.subject + " " + roles + " " + change, on: s.on, texts: texts})
	}
	except := s.List("except")
	// A type's or a mask's last rule cannot go, but a rule for SYSTEM grants nothing new.
	add("removed", s.before+s.after, rule("SYSTEM", "", "", nil))
	if next := nextRole[roles]; next != "" {
		add("with "+next, rule(roles+", "+next, at, where, except))
	}
	if except != nil {
		add("without except", rule(roles, at, where, nil))
	}
	if stageFilter.MatchString(at) {
		add("without its filter", rule(roles, stageFilter.ReplaceAllString(at, ""), where, except))
	}
	if at != "" {
		add("for every user", rule("USER", "", where, except))
	}
	if where != "" {
		terms := conjuncts(where)
		for i, term := range terms {
			add("without "+term, rule(roles, at, strings.Join(slices.Delete(slices.Clone(terms), i, i+1), " && "), except))
		}
	}
	return mutants
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// conjuncts splits a condition at each && that stands outside parentheses.
func conjuncts(condition string) (terms []string) {
	for part := range strings.SplitSeq(condition, " && ") {
		if last := len(terms) - 1; last >= 0 && strings.Count(terms[last], "(") > strings.Count(terms[last], ")") {
			terms[last] += " && " + part
		} else {
			terms = append(terms, part)
		}
	}
	return terms
}
