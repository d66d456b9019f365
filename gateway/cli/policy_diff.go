package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"

	"hiregate/authz"
	"hiregate/gateway/resolve"
	"hiregate/store"
)

type policyDiffCommand struct {
	Old string `arg:"" help:"The schema as it is: its folder, or the file that declares its roles."`
	New string `arg:"" help:"The schema as it would be."`

	DatabaseURL string `name:"database-url" placeholder:"URL" help:"PostgreSQL URL of the runtime role. With it, the rows that each kind of viewer gains and loses are counted. Nothing is written."`
	Viewers     uint16 `default:"200" help:"How many viewers of each kind to ask. 0 asks all."`
	Examples    uint16 `default:"3" help:"How many ids to give for each count."`
	JSON        bool   `name:"json" help:"Print JSON for scripts."`
}

// policyDiff is the command's answer.
type policyDiff struct {
	*authz.Diff
	Impact *store.Impact `json:"impact,omitempty"`
}

// Run exits as diff does: with 1 for the answer that a gate waits for, and with 2 if it has no answer.
func (cmd *policyDiffCommand) Run(ctx context.Context, c *Console) error {
	answer, err := cmd.compare(ctx, c)
	switch {
	case err == nil && cmd.JSON:
		err = c.printJSON(answer)
	case err == nil:
		_, err = fmt.Fprint(c.Out, answer.text())
	}
	switch {
	case err != nil:
		return usageError{err}
	case len(answer.Widens) > 0:
		return errors.New("access widens")
	}
	return nil
}

func (cmd *policyDiffCommand) compare(ctx context.Context, c *Console) (answer policyDiff, err error) {
	before, err := c.readPolicy(cmd.Old)
	if err != nil {
		return answer, fmt.Errorf("OLD: %w", err)
	}
	after, err := c.readPolicy(cmd.New)
	if err != nil {
		return answer, fmt.Errorf("NEW: %w", err)
	}
	if answer.Diff = authz.Compare(before, after); cmd.DatabaseURL == "" {
		return answer, nil
	}
	err = c.withPatientStore(ctx, cmd.DatabaseURL, func(db *store.DB) (err error) {
		answer.Impact, err = db.Impact(ctx, answer.Diff, store.ImpactOptions{Viewers: int(cmd.Viewers), Examples: int(cmd.Examples)})
		return err
	})
	return answer, err
}

// readPolicy compiles the schema in a folder, or in its graph folder. A file within such a folder stands for all of it.
func (c *Console) readPolicy(path string) (*authz.Policy, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return c.readPolicyFile(path)
	}
	for _, dir := range []string{path, filepath.Join(path, "graph")} {
		if sources, err := readSchemaFolder(dir); err != nil {
			return nil, err
		} else if sources != nil {
			return authz.Compile(sources...)
		}
	}
	return nil, fmt.Errorf("the folder %s has no .graphqls file", path)
}

func readSchemaFolder(dir string) (sources []*ast.Source, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if name := filepath.Join(dir, entry.Name()); filepath.Ext(name) == ".graphqls" {
			text, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			sources = append(sources, &ast.Source{Name: name, Input: string(text)})
		}
	}
	return sources, err
}

// readPolicyFile completes one file. It takes the place of the one that declares the same things, among the files beside it
// if those are a generated schema, and otherwise among the program's own.
func (c *Console) readPolicyFile(path string) (*authz.Policy, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, others := &ast.Source{Name: path, Input: string(text)}, c.ownSchemaFiles()
	doc, err := parser.ParseSchema(file)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(filepath.Dir(path), "derived.graphqls")); err == nil {
		if others, err = readSchemaFolder(filepath.Dir(path)); err != nil {
			return nil, err
		}
	}
	whole, vocabulary := []*ast.Source{file}, &ast.Source{Name: c.program.Name}
	for _, other := range others {
		theirs, err := parser.ParseSchema(other)
		if err != nil {
			return nil, err
		}
		if !declareAlike(doc, theirs) {
			whole = append(whole, other)
		}
		vocabulary.Input += vocabularyOf(theirs, doc)
	}
	if len(whole) > len(others) {
		return nil, fmt.Errorf("%s declares nothing of this schema's: give the file that declares the enum Grantee, or the schema's folder", path)
	}
	policy, err := authz.Compile(whole...)
	if err != nil {
		// The file of an earlier version lacks roles that the other files name. All that it needed of those was their vocabulary.
		if alone, aloneErr := authz.Compile(file, vocabulary); aloneErr == nil {
			fmt.Fprintf(c.Err, "%s does not fit the schema's other files, so it is taken alone. Give its folder to compare them too.\n", path)
			return alone, nil
		}
	}
	return policy, err
}

// ownSchemaFiles returns the files that the program was generated from.
func (c *Console) ownSchemaFiles() []*ast.Source {
	schema, files := c.program.Product.Schema.Executable(resolve.Services{}).Schema(), map[string]string{}
	note := func(at *ast.Position, uses ast.DirectiveList) {
		if at != nil && !at.Src.BuiltIn {
			files[at.Src.Name] = at.Src.Input
		}
		for _, use := range uses {
			files[use.Position.Src.Name] = use.Position.Src.Input
		}
	}
	note(nil, schema.SchemaDirectives)
	for _, def := range schema.Types {
		if !def.BuiltIn {
			note(def.Position, def.Directives)
			for _, f := range def.Fields {
				note(f.Position, nil)
			}
		}
	}
	var sources []*ast.Source
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sources = append(sources, &ast.Source{Name: "graph/" + filepath.Base(name), Input: files[name]})
	}
	return sources
}

func declareAlike(a, b *ast.SchemaDocument) bool {
	return slices.ContainsFunc(a.Definitions, func(def *ast.Definition) bool { return b.Definitions.ForName(def.Name) != nil })
}

// vocabularyOf returns what the file lacks of doc's enums, and of the type Viewer, from which the first release took a viewer's attributes.
func vocabularyOf(doc, file *ast.SchemaDocument) string {
	var text strings.Builder
	formatter.NewFormatter(&text).FormatSchemaDocument(&ast.SchemaDocument{
		Definitions: slices.DeleteFunc(doc.Definitions, func(def *ast.Definition) bool {
			return def.Kind != ast.Enum && def.Name != "Viewer" || file.Definitions.ForName(def.Name) != nil
		}),
	})
	return text.String()
}

func (d policyDiff) text() string {
	var b strings.Builder
	list := func(title string, changes []*authz.Change) {
		if len(changes) > 0 {
			fmt.Fprintf(&b, "%s\n", title)
			for _, change := range changes {
				fmt.Fprintf(&b, "  %s: %s\n      %s\n", strings.Join(change.Subjects, ", "), change.Words, change.Cause)
			}
			b.WriteString("\n")
		}
	}
	list("Widens", d.Widens)
	list("Narrows", d.Narrows)
	if d.Impact != nil {
		writeImpact(&b, d.Impact)
	}
	if len(d.Widens)+len(d.Narrows) == 0 {
		return b.String() + "Access is the same.\n"
	}
	return b.String() + fmt.Sprintf("Access widens in %s and narrows in %s.\n", counted(len(d.Widens), "way"), counted(len(d.Narrows), "way"))
}

func writeImpact(b *strings.Builder, impact *store.Impact) {
	b.WriteString("In this database\n")
	for _, kind := range impact.Kinds {
		if len(kind.Shifts) == 0 && kind.Asked == kind.Viewers {
			continue
		}
		if fmt.Fprintf(b, "  %s (%s", kind.Kind, counted(kind.Viewers, "viewer")); kind.Asked < kind.Viewers {
			fmt.Fprintf(b, ", of whom only %d were asked", kind.Asked)
		}
		b.WriteString(")\n")
		for _, s := range kind.Shifts {
			verb := "lose"
			if s.Gained {
				verb = "gain"
			}
			fmt.Fprintf(b, "    %s  %s %s, for %s\n", verb, s.Right, counted(s.Rows, s.Type), counted(s.Viewers, "viewer"))
			if len(s.Examples) > 0 {
				fmt.Fprintf(b, "          %s\n", strings.Join(s.Examples, " "))
			}
		}
	}
	if !slices.ContainsFunc(impact.Kinds, func(kind *store.KindImpact) bool { return len(kind.Shifts) > 0 }) {
		b.WriteString("  Nobody who was asked gains or loses a row or a field.\n")
	}
	for _, note := range impact.Uncounted {
		fmt.Fprintf(b, "  Not counted. %s\n", note)
	}
	b.WriteString("\n")
}

func counted(n int, noun string) string {
	if n != 1 {
		noun = authz.Plural(noun)
	}
	return fmt.Sprintf("%d %s", n, noun)
}
