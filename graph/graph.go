// Package graph holds the GraphQL schema. schema.graphqls is the policy; derived.graphqls is generated from it.
package graph

import (
	"embed"
	"io/fs"

	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
)

//go:generate go run ../internal/derive

//go:embed *.graphqls
var files embed.FS

// Sources returns the schema's files.
func Sources() ([]*ast.Source, error) {
	names, err := fs.Glob(files, "*.graphqls")
	if err != nil {
		return nil, err
	}
	sources := make([]*ast.Source, len(names))
	for i, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		sources[i] = &ast.Source{Name: "graph/" + name, Input: string(text)}
	}
	return sources, nil
}

// Policy compiles the schema's access rules.
func Policy() (*authz.Policy, error) {
	sources, err := Sources()
	if err != nil {
		return nil, err
	}
	return authz.Compile(sources...)
}
