package httpapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"strings"

	"hiregate/fault"
	"hiregate/internal/engine/persisted"
)

// request is one GraphQL request, as every transport spells it.
type request struct {
	Query         string         `json:"query"`
	DocumentID    string         `json:"documentId"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
	Extensions    extensions     `json:"extensions"`

	// retryHeader is the HTTP request's Idempotency-Key, and position the operation's place in its batch.
	retryHeader []string
	position    int
}

type extensions struct {
	PersistedQuery *struct {
		Version int    `json:"version"`
		Hash    string `json:"sha256Hash"`
	} `json:"persistedQuery"`
	// IdempotencyKey stands for the header where an operation has none of its own: on a socket, or in a batch.
	IdempotencyKey *string `json:"idempotencyKey"`
}

func (r *request) reference(socket bool) (persisted.Reference, error) {
	ref := persisted.Reference{Text: r.Query, DocumentID: r.DocumentID, Socket: socket}
	if query := r.Extensions.PersistedQuery; query != nil {
		if query.Version != 1 || query.Hash == "" {
			return ref, fault.New(badRequest, "extensions.persistedQuery needs version 1 and a sha256Hash")
		}
		ref.Hash = query.Hash
	}
	if ref.Text == "" && ref.Hash == "" && ref.DocumentID == "" {
		return ref, fault.New(badRequest, "the request needs a query, a documentId or extensions.persistedQuery")
	}
	return ref, nil
}

// decodeBody reads one request, or the array of them that BatchHttpLink posts.
func decodeBody(body []byte, maxBatch int) (requests []request, batched bool, err error) {
	body = bytes.TrimLeft(bytes.TrimPrefix(body, []byte("\xef\xbb\xbf")), " \t\r\n")
	if len(body) == 0 || body[0] != '[' {
		requests = make([]request, 1)
		return requests, false, decodeJSON("the body", body, &requests[0])
	}
	// Entry by entry, so that an oversized batch is refused before it is built.
	decoder := json.NewDecoder(bytes.NewReader(body))
	if !json.Valid(body) {
		return nil, true, fault.New(badRequest, "the body is not valid JSON")
	}
	decoder.UseNumber()
	_, _ = decoder.Token() // the aroundOperation
	for decoder.More() {
		if len(requests) == maxBatch {
			refusal := fault.New(requestTooLarge, "the batch has more than %d operations (max-batch)", maxBatch)
			refusal.Limit = "max-batch"
			return nil, true, refusal
		}
		var next request
		if err := decoder.Decode(&next); err != nil {
			return nil, true, undecodable("an entry of the batch", err)
		}
		requests = append(requests, next)
	}
	if len(requests) == 0 {
		return nil, true, fault.New(badRequest, "the batch is empty")
	}
	return requests, true, nil
}

func decodeQueryString(raw string) (request, error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return request{}, fault.New(badRequest, "the query string is not correctly encoded")
	}
	req := request{Query: values.Get("query"), DocumentID: values.Get("documentId"), OperationName: values.Get("operationName")}
	if text := values.Get("variables"); text != "" {
		if err := decodeJSON("variables", []byte(text), &req.Variables); err != nil {
			return request{}, err
		}
	}
	if text := values.Get("extensions"); text != "" {
		if err := decodeJSON("extensions", []byte(text), &req.Extensions); err != nil {
			return request{}, err
		}
	}
	return req, nil
}

// decodeJSON keeps numbers as they were written: money must not pass through a float.
func decodeJSON(what string, data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return undecodable(what, err)
	}
	if len(bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n")) > 0 {
		return fault.New(badRequest, "%s goes on after its JSON value", what)
	}
	return nil
}

// undecodable never quotes the input, which may hold a password.
func undecodable(what string, err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field != "" {
			what = mismatch.Field
		}
		kind, _, _ := strings.Cut(mismatch.Value, " ")
		return fault.New(badRequest, "%s cannot be a JSON %s", what, kind)
	}
	if errors.Is(err, io.EOF) {
		return fault.New(badRequest, "%s is empty", what)
	}
	return fault.New(badRequest, "%s is not valid JSON", what)
}
