// Package codegen generates everything that follows from a schema's stored types: their structs, connections, filters,
// inputs, queries, mutations and subscriptions, the resolvers of those, and gqlgen's executor.
//
// A product keeps its schema in graph/*.graphqls. The generator adds:
//
//	graph/engine.graphqls, graph/derived.graphqls  the rest of the GraphQL schema
//	graph/derived.go                               Sources and Policy
//	graph/generated/                               gqlgen's executor
//	graph/resolvers/engine.go, derived.go          the resolvers, and Schema for a gateway.Product
//	model/derived.go                               the structs, enums, roles, and typed names for hooks
//
// Commit the output. Fields that the product adds to the schema itself get resolvers in further files of graph/resolvers.
// A gqlgen.yml beside graph/ is optional, and can add bindings.
package codegen

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/vektah/gqlparser/v2/ast"
	"golang.org/x/mod/modfile"
	"golang.org/x/tools/imports"

	"hiregate/authz"
)

// Config says where a product's files are. The zero value suits a product that follows the usual layout.
type Config struct {
	// Dir holds graph/, and lies within a Go module. It defaults to the working directory.
	Dir string
	// Model is the folder within Dir for the structs. It defaults to "model".
	Model string
	// PolicyPage, if set, is a Markdown file within Dir that gets the access matrix, so that a change of access shows in a diff.
	PolicyPage string
}

const (
	engineSchema  = "graph/engine.graphqls"
	derivedSchema = "graph/derived.graphqls"
)

//go:embed *.tmpl
var templates embed.FS

// Generate writes the files. A wrong declaration stops it before any is written, with the file, the line and the cause.
// gqlgen goes by the working directory, so Generate changes it while it runs, and is not safe for concurrent use.
func Generate(config Config) (err error) {
	previous, err := os.Getwd()
	if err != nil {
		return err
	}
	if err := os.Chdir(cmp.Or(config.Dir, ".")); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.Chdir(previous)) }()

	s, err := readSchema()
	if err != nil {
		return err
	}
	if s.Module, err = importPath(); err != nil {
		return err
	}
	model := filepath.ToSlash(filepath.Clean(cmp.Or(config.Model, "model")))
	s.ModelPath = s.Module + "/" + model
	for names, file := range map[string]string{
		"engine.tmpl audit.tmpl": engineSchema, "schema.tmpl": derivedSchema, "graph.tmpl": "graph/derived.go", "model.tmpl": model + "/derived.go",
		"root.tmpl audit_resolvers.tmpl": "graph/resolvers/engine.go", "resolvers.tmpl": "graph/resolvers/derived.go", "shortcuts.tmpl": "graph/generated/shortcuts.go",
	} {
		if err := render(strings.Fields(names), file, s); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	if config.PolicyPage != "" {
		if err := writeSource(config.PolicyPage, []byte(s.Policy.Matrix())); err != nil {
			return err
		}
	}
	return generateExecutor(s)
}

// readSchema compiles the product's own files.
func readSchema() (*schema, error) {
	names, _ := filepath.Glob("graph/*.graphqls") // Only a malformed pattern fails.
	var sources []*ast.Source
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if name = filepath.ToSlash(name); !slices.Contains([]string{engineSchema, derivedSchema}, name) {
			sources = append(sources, &ast.Source{Name: name, Input: string(text)})
		}
	}
	if len(sources) == 0 {
		return nil, errors.New("there is no schema: write it to graph/schema.graphqls")
	}
	policy, err := authz.Compile(sources...)
	if err != nil {
		return nil, err
	}
	return describe(policy, sources)
}

// importPath is that of the working directory.
func importPath() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for within := ""; ; dir, within = filepath.Dir(dir), path.Join(filepath.Base(dir), within) {
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			return path.Join(modfile.ModulePath(text), within), nil
		}
		if dir == filepath.Dir(dir) {
			return "", errors.New(`the folder is in no Go module: run "go mod init" there`)
		}
	}
}

// render writes the templates to the file, one after the other.
func render(names []string, file string, s *schema) error {
	t, err := template.New("").Funcs(helpers).Funcs(template.FuncMap{"model": func() string { return path.Base(s.ModelPath) }}).ParseFS(templates, names...)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	for _, name := range names {
		if err := t.ExecuteTemplate(&out, name, s); err != nil {
			return err
		}
	}
	text := out.Bytes()
	if filepath.Ext(file) == ".go" {
		// This also drops the imports that a small schema has no use for.
		if text, err = imports.Process(file, text, nil); err != nil {
			return err
		}
	}
	return writeSource(file, text)
}

//nolint:gosec // Source files are for everyone to read.
func writeSource(file string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o644)
}
