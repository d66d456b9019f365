package graph_test

import (
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"

	"hiregate/graph"
)

func TestEveryTypeFieldAndArgumentHasADescription(t *testing.T) {
	t.Parallel()
	sources, err := graph.Sources()
	if err != nil {
		t.Fatal(err)
	}
	schema, err := gqlparser.LoadSchema(sources...)
	if err != nil {
		t.Fatal(err)
	}
	for name, def := range schema.Types {
		if def.BuiltIn {
			continue
		}
		if def.Description == "" {
			t.Errorf("%s has no description", name)
		}
		for _, field := range def.Fields {
			if strings.HasPrefix(field.Name, "__") {
				continue
			}
			if field.Description == "" {
				t.Errorf("%s.%s has no description", name, field.Name)
			}
			for _, arg := range field.Arguments {
				if arg.Description == "" {
					t.Errorf("%s.%s(%s:) has no description", name, field.Name, arg.Name)
				}
			}
		}
	}
}
