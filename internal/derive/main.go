// Command derive writes what follows from the stored types of graph/schema.graphqls: their connections,
// filters, inputs, queries and mutations, the resolvers of those, the access matrix, and then gqlgen's executor.
package main

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"text/template"

	"github.com/99designs/gqlgen/api"
	"github.com/99designs/gqlgen/codegen"
	"github.com/99designs/gqlgen/codegen/config"
	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
	"hiregate/graph"
)

const (
	derivedSchema = "graph/derived.graphqls"
	policyPage    = "docs/policy.md"
)

//go:embed *.tmpl
var templates embed.FS

var outputs = map[string]string{
	"schema.tmpl":    derivedSchema,
	"ats.tmpl":       "internal/ats/derived.go",
	"resolvers.tmpl": "graph/resolvers/derived.go",
	"shortcuts.tmpl": "graph/generated/shortcuts.go",
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "derive:", err)
		os.Exit(1)
	}
}

func run() error {
	// go generate runs in graph/.
	if err := os.Chdir(".."); err != nil {
		return err
	}
	sources, err := graph.Sources()
	if err != nil {
		return err
	}
	sources = slices.DeleteFunc(sources, func(s *ast.Source) bool { return s.Name == derivedSchema })
	policy, err := authz.Compile(sources...)
	if err != nil {
		return err
	}
	schema, err := describe(policy, sources)
	if err != nil {
		return err
	}
	for name, path := range outputs {
		if err := render(name, path, schema); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := os.WriteFile(policyPage, []byte(policy.Matrix()), 0o644); err != nil { //nolint:gosec // It is a page of the manual.
		return err
	}
	return generateExecutor(schema)
}

func render(name, path string, data *schema) error {
	t, err := template.New(name).Funcs(helpers).ParseFS(templates, name)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if err := t.Execute(&out, data); err != nil {
		return err
	}
	text := out.Bytes()
	if filepath.Ext(path) == ".go" {
		if text, err = format.Source(text); err != nil {
			return err
		}
	}
	return writeSource(path, text)
}

func writeSource(path string, text []byte) error {
	return os.WriteFile(path, text, 0o644) //nolint:gosec // Source files are for everyone to read.
}

func generateExecutor(s *schema) error {
	cfg, err := config.LoadConfig("gqlgen.yml")
	if err != nil {
		return err
	}
	// The directives are compiled, so gqlgen has nothing to run for them.
	for _, name := range s.Directives {
		cfg.Directives[name] = config.DirectiveConfig{SkipRuntime: true}
	}
	for _, t := range s.Types {
		for _, input := range []string{"%sFilter", "%sOrder", "Create%sInput", "Update%sInput"} {
			cfg.Models.Add(fmt.Sprintf(input, t.Name), "hiregate/store.Input")
		}
		cfg.Models.Add(t.Name+"OrderField", "github.com/99designs/gqlgen/graphql.String")
	}
	log.SetOutput(io.Discard) // gqlgen logs each resolver that it asks for; the compiler names any that is missing.
	if err := api.Generate(cfg, api.AddPlugin(adjust{s})); err != nil {
		return err
	}
	return streamline(cfg.Exec.DirName)
}

// adjust changes two of gqlgen's choices before it writes the executor.
type adjust struct{ *schema }

func (adjust) Name() string { return "adjust" }

func (p adjust) GenerateCode(data *codegen.Data) error {
	// An input that unmarshals itself needs no resolver for each field that its struct lacks.
	data.Inputs = slices.DeleteFunc(data.Inputs, (*codegen.Object).HasUnmarshal)
	// Looking ahead has loaded a stored type's fields by the time they resolve, so a goroutine for each would only cost.
	for _, object := range data.Objects {
		if slices.ContainsFunc(p.Types, func(t *storedType) bool { return t.Name == object.Name }) {
			object.DisableConcurrency = true
		}
	}
	return nil
}
