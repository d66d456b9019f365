package resolve

import (
	"context"
	"slices"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"hiregate/authz"
	"hiregate/store"
)

// witnessName is where the generated executor looks for the operation's witness.
const witnessName = "witness"

// witness collects what a reply really holds. What was loaded for it is more: a row beyond the page, and for every
// row of a type the columns that any part of the operation selects.
type witness struct {
	db *store.DB

	// keepsAll asks for every row, and not only for those with a sensitive value.
	keepsAll bool
	// reader is set while a mutation's field is read as someone who has just signed in.
	reader *authz.Viewer

	mu             sync.Mutex
	all, sensitive []store.Shown
}

// witnessOf returns the operation's witness. The first call must come before any of its fields is resolved.
func witnessOf(ctx context.Context, db *store.DB) *witness {
	stats := &graphql.GetOperationContext(ctx).Stats
	w, known := stats.GetExtension(witnessName).(*witness)
	if !known {
		w = &witness{db: db}
		stats.SetExtension(witnessName, w)
	}
	return w
}

// Saw notes a stored row: in all with its masked fields that have a value, and in sensitive with its sensitive ones.
func (w *witness) Saw(typeName string, object any, fields []graphql.CollectedField, values []graphql.Marshaler) {
	t := w.db.Policy().Type(typeName)
	if t == nil {
		return
	}
	shown := func(among []*authz.Field) store.Shown {
		row := store.Shown{Type: t, ID: object.(store.Record).Base().ID}
		for _, f := range among {
			for i := range fields {
				if fields[i].Name == f.Name && hasValue(values[i]) {
					row.Fields = append(row.Fields, f)
					break
				}
			}
		}
		return row
	}
	read := shown(w.db.Sensitive(t))
	if read.Fields == nil && !w.keepsAll {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if read.Fields != nil {
		w.sensitive = append(w.sensitive, read)
	}
	if w.keepsAll {
		w.all = append(w.all, shown(slices.DeleteFunc(slices.Clone(t.Fields), func(f *authz.Field) bool { return f.Masks == nil })))
	}
}

// hasValue is false for what a mask leaves: null, or an empty list.
func hasValue(value graphql.Marshaler) bool {
	if list, isList := value.(graphql.Array); isList {
		return len(list) > 0
	}
	return value != graphql.Null
}

// take returns one of the witness's lists, and empties it.
func (w *witness) take(list *[]store.Shown) []store.Shown {
	w.mu.Lock()
	defer w.mu.Unlock()
	shown := *list
	*list = nil
	return shown
}
