package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"hiregate/fault"
)

// exactDigits is how many digits survive a float64, which is what the parser makes of a literal such as 1.5.
const exactDigits = 15

// Input is a GraphQL input object as the caller sent it: a filter, an order or the fields of a write.
// Every derived input type binds to it, so that one piece of code checks them all against the schema
// and tells an omitted field from a null one.
type Input struct {
	values map[string]value
	// also holds the conditions of a filter whose names are taken in values.
	also *Input
	// nested holds the details that are created with a row, by the name of their list.
	nested map[string][]*Input
}

// value is a scalar or a list of them, in text.
type value struct {
	null  bool
	items []string
}

func single(text string) value { return value{items: []string{text}} }

func (v value) text() string {
	if len(v.items) == 0 {
		return ""
	}
	return v.items[0]
}

func (v value) equal(w value) bool { return v.null == w.null && slices.Equal(v.items, w.items) }

// Where starts a filter, with the names of the type's GraphQL filter. Several values mean any of them.
// It is for names that are known only at run time. A Condition is checked by the compiler.
func Where[S ~string](name string, values ...S) *Input {
	items := make([]string, len(values))
	for i, v := range values {
		items[i] = string(v)
	}
	return &Input{values: map[string]value{name: {items: items}}}
}

// WhereTime is Where for a time. Without one it is no condition.
func WhereTime(name string, at *time.Time) *Input {
	if at == nil {
		return nil
	}
	return Where(name, at.Format(time.RFC3339Nano))
}

// And returns an input with the entries of both. Where both filters have a name, a row must meet both conditions.
func (in *Input) And(other *Input) *Input {
	both := &Input{values: map[string]value{}}
	for _, from := range []*Input{in, other} {
		for ; from != nil; from = from.also {
			for name, v := range from.values {
				both.put(name, v)
			}
		}
	}
	return both
}

func (in *Input) put(name string, v value) {
	if _, taken := in.values[name]; !taken {
		in.values[name] = v
		return
	}
	if in.also == nil {
		in.also = &Input{values: map[string]value{}}
	}
	in.also.put(name, v)
}

func (in *Input) entries() map[string]value {
	if in == nil {
		return nil
	}
	return in.values
}

// names are sorted, so that the same input makes the same statement and the same first error.
func (in *Input) names() []string { return slices.Sorted(maps.Keys(in.entries())) }

// String is the same for inputs that are equal, and differs otherwise.
func (in *Input) String() string {
	if in == nil {
		return ""
	}
	var b strings.Builder
	for _, name := range in.names() {
		fmt.Fprintf(&b, "%s:%t%q", name, in.values[name].null, in.values[name].items)
	}
	return b.String() + in.also.String()
}

// UnmarshalGQL takes the object as gqlgen hands it over. Values are checked later, when their fields are known.
func (in *Input) UnmarshalGQL(raw any) error {
	object, ok := raw.(map[string]any)
	if !ok {
		return fault.New(fault.BadUserInput, "must be an input object")
	}
	in.values = make(map[string]value, len(object))
	for name, entry := range object {
		v := value{null: entry == nil}
		items := []any{entry}
		if list := reflect.ValueOf(entry); list.Kind() == reflect.Slice {
			items = make([]any, list.Len())
			for i := range items {
				items[i] = list.Index(i).Interface()
			}
		} else if v.null {
			items = nil
		}
		if len(items) > 0 && reflect.ValueOf(items[0]).Kind() == reflect.Map {
			if err := in.nest(name, items); err != nil {
				return err
			}
			continue
		}
		for _, item := range items {
			text, err := textOf(item)
			if err != nil {
				return fault.Input(name, "%v", err)
			}
			v.items = append(v.items, text)
		}
		in.values[name] = v
	}
	return nil
}

// MarshalGQL exists because gqlgen asks for both halves. An input is never sent back.
func (Input) MarshalGQL(w io.Writer) { _, _ = io.WriteString(w, "null") }

func textOf(raw any) (string, error) {
	switch v := raw.(type) {
	case string:
		return v, nil
	case json.Number:
		return v.String(), nil
	case bool, int, int32, int64:
		return fmt.Sprint(v), nil
	case float64:
		text := strconv.FormatFloat(v, 'f', -1, 64)
		if len(strings.Trim(text, "-0.")) > exactDigits {
			return "", errors.New("has too many digits to stay exact as a number; send it as a string")
		}
		return text, nil
	}
	return "", errors.New("must be a string, a number or a boolean")
}
