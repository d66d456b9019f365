// Package model holds the GraphQL types that are not stored, and that gqlgen cannot generate.
package model

import (
	"io"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"hiregate/store"
)

// Dashboard is the scope of a dashboard. Its figures are counted as they are asked for.
type Dashboard struct {
	EmployerID, JobID *string
	From, To          *time.Time
}

// ReviewQueues is the same scope, for the queues.
type ReviewQueues Dashboard

// MarshalDateTime writes a time in UTC.
func MarshalDateTime(t time.Time) graphql.Marshaler {
	return graphql.WriterFunc(func(w io.Writer) {
		text := t.UTC().AppendFormat(append(make([]byte, 0, len(time.RFC3339Nano)+2), '"'), time.RFC3339Nano)
		_, _ = w.Write(append(text, '"'))
	})
}

// UnmarshalDateTime is stricter than gqlgen's own, which reads "" as the zero time.
func UnmarshalDateTime(raw any) (time.Time, error) { return store.ParseTime("the value", raw) }
