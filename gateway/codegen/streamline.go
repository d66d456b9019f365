package codegen

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/tools/imports"
)

// A shortcut rewrites one construct of gqlgen's output. On a list of 50 rows those below are over half of
// the server's work, and gqlgen has no setting for them. shortcuts.tmpl has what they call.
type shortcut struct {
	name    string
	pattern *regexp.Regexp
	with    string
	// unless spares a match that holds this text.
	unless string
}

func (s shortcut) apply(text []byte) []byte {
	return s.pattern.ReplaceAllFunc(text, func(match []byte) []byte {
		if s.unless != "" && bytes.Contains(match, []byte(s.unless)) {
			return match
		}
		return s.pattern.ReplaceAll(match, []byte(s.with))
	})
}

var (
	scalarField = regexp.MustCompile(`return graphql\.ResolveField\(\s+ctx,\s+ec\.OperationContext,\s+field,` +
		`\s+func\([^\n]+\n[^\n]+\s+},\s+func\(ctx context\.Context\) \(any, error\) {\s+return (obj\.\w+), nil\s+},\s+nil,` +
		`\s+func\(ctx context\.Context, selections ast\.SelectionSet, v \*?(?:string|int|bool|time\.Time|store\.Date|store\.Decimal|\w+\.\w+)\) graphql\.Marshaler {` +
		`\s+return (ec\.marshal[^(]+)\(ctx, selections, v\)\s+},\s+\w+,\s+\w+,\s+\)`)
	concurrentList = regexp.MustCompile(`graphql\.MarshalSliceConcurrently\(ctx, len\(v\), 0, false,`)
	wholeObject    = regexp.MustCompile(`(?s)out := graphql\.NewFieldSet\(fields\)\n[^\n]+\n(.*?)\tout\.Dispatch\(ctx\)\n(.*?)` +
		`\tif n := len\(deferred\.Defers\)[^}]+}\s+return out`)
	arguments      = regexp.MustCompile(`(ec\.field_\w+_args)\(ctx, field\.ArgumentMap\(ec\.Variables\)\)`)
	collection     = regexp.MustCompile(`graphql\.CollectFields\(ec\.OperationContext, sel, `)
	contextType    = regexp.MustCompile(`type executionContext struct {`)
	queryReply     = regexp.MustCompile(`var buf bytes\.Buffer\s+data\.MarshalGQL\(&buf\)\s+response\.Data = buf\.Bytes\(\)`)
	objectResolved = regexp.MustCompile(`(?s)(func \(ec \*executionContext\) _(\w+)\(ctx context\.Context, sel ast\.SelectionSet, obj \*.*?)(\tif n := len\(deferred\.Defers\))`)
	objectEnd      = regexp.MustCompile(`(ec\.ProcessDeferredGroup\(deferred\))\s+}\s+return out`)
)

var shortcuts = []shortcut{
	// A scalar that a struct holds can neither fail nor block, so it needs no field context and no recovery.
	// It still goes through gqlgen's marshaller and null check. Field middleware does not see it.
	{"a struct's scalar field", scalarField, "return $2(ctx, field.Selections, $1)", ""},
	// Looking ahead has loaded what a list's rows need, so a goroutine for each row would only grow a stack.
	// Each row is written at once, which is where a reply is held to its budget.
	{"a list", concurrentList, "ec.marshalInOrder(ctx, len(v),", ""},
	// No field middleware sees a struct's scalars, so each object says what it holds.
	{"a resolved object", objectResolved, "${1}ec.show(\"$2\", obj, fields, out.Values)\n$3", ""},
	// An object whose fields resolve in turn has nothing to dispatch or to defer.
	{"an object in turn", wholeObject, "out := ec.newObject(fields)\n$1$2\nreturn out", "Concurrently("},
	{"any other object", objectEnd, "$1\nreturn out\n}\n\nreturn &object{fields: fields, Values: out.Values, memo: ec.supplied()}", ""},
	// Every row of a list has the same fields and arguments.
	{"the execution context", contextType, "$0\nmemo memo", ""},
	{"collecting fields", collection, "ec.collectFields(sel, ", ""},
	{"a field's arguments", arguments, "ec.arguments(ctx, fc, $1)", ""},
	// A buffer that grows from nothing is a sixth of all that a list allocates.
	{"a query's reply", queryReply, "response.Data = encode(data)", ""},
}

// streamline applies the shortcuts, and fails if a new gqlgen no longer writes what they look for.
func streamline(dir string) error {
	paths, err := filepath.Glob(filepath.Join(dir, "*.generated.go"))
	if err != nil {
		return err
	}
	used := map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for _, s := range shortcuts {
			shorter := s.apply(text)
			used[s.name], text = used[s.name] || !bytes.Equal(shorter, text), shorter
		}
		if text, err = imports.Process(path, text, nil); err != nil {
			return err
		}
		if err := writeSource(path, text); err != nil {
			return err
		}
	}
	for _, s := range shortcuts {
		if !used[s.name] {
			return fmt.Errorf("gqlgen's code for %s has changed; update or drop its shortcut", s.name)
		}
	}
	return nil
}
