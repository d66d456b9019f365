package plan_test

import (
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/internal/engine/plan"
)

var schema = gqlparser.MustLoadSchema(&ast.Source{Input: "type Query { a(n: Int): Int, b: Int }"})

// requests returns a function that collects the root fields of one request after another, under one plan.
func requests(t *testing.T, text string, room int) func(variables map[string]any) []graphql.CollectedField {
	t.Helper()
	doc, errs := gqlparser.LoadQueryWithRules(schema, text, nil)
	if errs != nil {
		t.Fatal(errs)
	}
	shared := plan.New(doc.Operations[0], room)
	return func(variables map[string]any) []graphql.CollectedField {
		request := &graphql.OperationContext{Doc: doc, Operation: doc.Operations[0], Variables: variables}
		shared.Attach(request)
		return plan.Of(request).Collect(request, request.Operation.SelectionSet, []string{"Query"})
	}
}

func TestFieldsAreKeptBetweenRequestsWhileThereIsRoom(t *testing.T) {
	t.Parallel()
	for room, kept := range map[int]bool{10: true, 2: false} {
		collect := requests(t, "query ($n: Int) { a(n: $n) ... { b } }", room)
		first, second := collect(nil), collect(nil)
		if len(first) != 2 || len(second) != 2 || (&first[0] == &second[0]) != kept {
			t.Errorf("with room for %d: got %d and %d fields, and want 2 that are kept: %v", room, len(first), len(second), kept)
		}
	}
}

func TestOneRequestsVariablesDoNotChooseAnothersFields(t *testing.T) {
	t.Parallel()
	collect := requests(t, "query ($both: Boolean!) { a ...F } fragment F on Query { b @include(if: $both) }", 10)
	for _, want := range []int{1, 2, 1} {
		if got := len(collect(map[string]any{"both": want == 2})); got != want {
			t.Errorf("got %d fields, want %d", got, want)
		}
	}
}
