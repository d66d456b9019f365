package resolve

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/store"
)

// answer is a field's data or its errors, with what a viewer needs in order to be given it again.
type answer struct {
	Data   []byte        `json:"data,omitempty"`
	Errors gqlerror.List `json:"errors,omitempty"`

	// Roles, Memberships and Seats are those that the writer had.
	Roles       []authz.Role       `json:"roles,omitempty"`
	Memberships []authz.Membership `json:"memberships,omitempty"`
	Seats       []authz.Seat       `json:"seats,omitempty"`
	// Session is set if the field opened one, and its reply was read as that person.
	Session []byte    `json:"session,omitempty"`
	Rows    []keptRow `json:"rows,omitempty"`
}

// keptRow is a store.Shown by its names.
type keptRow struct {
	Type   string   `json:"type"`
	ID     string   `json:"id"`
	Fields []string `json:"fields,omitempty"`
}

func newAnswer(data []byte, writer, reader *authz.Viewer, shown []store.Shown) answer {
	a := answer{Data: data, Roles: writer.Roles(), Memberships: writer.Memberships, Seats: writer.Seats}
	if !bytes.Equal(reader.Session, writer.Session) {
		a.Session = reader.Session
	}
	for _, row := range shown {
		a.Rows = append(a.Rows, keptRow{row.Type.Name, row.ID, store.FieldNames(row.Fields)})
	}
	return a
}

func (a answer) rowIDs() []string {
	ids := make([]string, len(a.Rows))
	for i, row := range a.Rows {
		ids[i] = row.ID
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// isFor reports whether v has lost no role since the answer was given, and still sees each row and masked field in it.
func (a answer) isFor(ctx context.Context, tx *store.Tx, v *authz.Viewer) (_ bool, err error) {
	if v.HasLost(a.Roles, a.Memberships, a.Seats) {
		return false, nil
	}
	if a.Session != nil {
		if v, err = tx.LoadViewer(ctx, store.Identity{Session: a.Session}); fault.Is(err, fault.Unauthenticated) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	rows := make([]store.Shown, len(a.Rows))
	for i, row := range a.Rows {
		// A newer release may have given the answer, with names that this one lacks.
		if rows[i] = (store.Shown{Type: tx.DB().Policy().Type(row.Type), ID: row.ID}); rows[i].Type == nil {
			return false, nil
		}
		for _, name := range row.Fields {
			rows[i].Fields = append(rows[i].Fields, rows[i].Type.Field(name))
		}
		if slices.Contains(rows[i].Fields, nil) {
			return false, nil
		}
	}
	visible, err := tx.As(v).Visible(ctx, rows)
	return err == nil && slices.EqualFunc(rows, visible, func(then, now store.Shown) bool { return len(then.Fields) == len(now.Fields) }), err
}

func (a answer) give(ctx context.Context) graphql.Marshaler {
	for _, err := range a.Errors {
		graphql.AddError(ctx, err)
	}
	if a.Data == nil {
		return graphql.Null
	}
	return graphql.WriterFunc(func(w io.Writer) { _, _ = w.Write(a.Data) })
}

// passwordRounds makes a guess at a password as slow against a request's hash as it should be against the password's own.
const passwordRounds = 600_000

// seal is all that is derived from a viewer, their key and their request. An answer can hold a token and personal data,
// so it is encrypted with what only its client has.
type seal struct {
	// key and request are the hashes that are stored.
	key, request []byte
	cipher       cipher.AEAD
}

func newSeal(ctx context.Context, key string) (*seal, error) {
	operation, viewer := graphql.GetOperationContext(ctx), authz.ViewerFrom(ctx)
	request, err := json.Marshal([]any{key, operation.RawQuery, operation.OperationName, operation.Variables, viewer.Confinement})
	if err != nil {
		return nil, err
	}
	s, rounds := &seal{key: store.HashToken(viewer.ID() + " " + key)}, 1
	if slices.ContainsFunc(graphql.CollectFields(operation, operation.Operation.SelectionSet, []string{"Mutation"}), takesPassword) {
		rounds = passwordRounds
	}
	secret, err := pbkdf2.Key(sha256.New, string(request), s.key, rounds, sha256.Size)
	if err != nil {
		return nil, err
	}
	s.request = store.HashToken(string(secret))
	block, err := aes.NewCipher(secret)
	if err == nil {
		s.cipher, err = cipher.NewGCMWithRandomNonce(block)
	}
	return s, err
}

func takesPassword(field graphql.CollectedField) bool {
	return slices.ContainsFunc(field.Arguments, func(a *ast.Argument) bool { return strings.Contains(strings.ToLower(a.Name), "password") })
}

func (s *seal) close(a answer) []byte {
	plain, _ := json.Marshal(a) // An error's extensions are strings, numbers and lists of them.
	return s.cipher.Seal(nil, nil, plain, nil)
}

func (s *seal) open(sealed []byte) (a answer, err error) {
	plain, err := s.cipher.Open(nil, nil, sealed, nil)
	if err == nil {
		err = json.Unmarshal(plain, &a)
	}
	return a, err
}
