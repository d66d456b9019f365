// Package fault is the one error type that may reach a client: a code, and a
// message that is safe to show. Any other error is reported as internal.
package fault

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Code is the value of extensions.code in a GraphQL error.
type Code string

// The codes of the API. The transport adds the protocol's own.
const (
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	NotFound        Code = "NOT_FOUND"
	BadUserInput    Code = "BAD_USER_INPUT"
	Conflict        Code = "CONFLICT"
	RateLimited     Code = "RATE_LIMITED"
	QueryTooComplex Code = "QUERY_TOO_COMPLEX"
	Timeout         Code = "TIMEOUT"
	Unavailable     Code = "UNAVAILABLE"
	Internal        Code = "INTERNAL_SERVER_ERROR"

	RequestTooLarge      Code = "REQUEST_TOO_LARGE"
	UnsupportedMediaType Code = "UNSUPPORTED_MEDIA_TYPE"
)

// Reason tells the kinds of Conflict apart, and marks a few other errors that a program may want to handle.
type Reason string

// The values of extensions.reason.
const (
	Stale       Reason = "STALE"
	Duplicate   Reason = "DUPLICATE"
	InUse       Reason = "IN_USE"
	LastAdmin   Reason = "LAST_ADMIN"
	InvalidMove Reason = "INVALID_MOVE"
	// KeyReused says that an Idempotency-Key came with another request before.
	KeyReused Reason = "KEY_REUSED"
	// AlreadyDone goes with Conflict or Forbidden: a retried mutation has run before, and its answer is not given again.
	AlreadyDone Reason = "ALREADY_DONE"
	// CursorExpired goes with BadUserInput: the change log no longer has all that follows the cursor.
	CursorExpired Reason = "CURSOR_EXPIRED"
)

// Error is a refusal or a failure as a client may see it.
type Error struct {
	Code    Code
	Message string
	// Field is the path of the argument at fault, such as "input.salaryMin".
	Field  string
	Reason Reason
	// Moves lists the states that the caller could move to. It is nil unless a move was refused.
	Moves []string
	// Limit names the limit that was passed, and RetryAfter says when to try again.
	Limit      string
	RetryAfter time.Duration
	// Cause is for the server's log. It never reaches a client.
	Cause error
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Message + ": " + e.Cause.Error()
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

// New returns an error with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Input reports a bad argument. The message continues the field's name: "must not be empty".
func Input(field, format string, args ...any) *Error {
	return &Error{Code: BadUserInput, Field: field, Message: field + " " + fmt.Sprintf(format, args...)}
}

// Conflicting reports a write that the current state of the data does not allow.
func Conflicting(reason Reason, format string, args ...any) *Error {
	return &Error{Code: Conflict, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// From returns what a client may be told about err.
func From(err error) *Error {
	var known *Error
	switch {
	case errors.As(err, &known):
		return known
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Code: Timeout, Message: "the request took too long", Cause: err}
	case errors.Is(err, context.Canceled):
		return &Error{Code: Timeout, Message: "the request was abandoned", Cause: err}
	default:
		return &Error{Code: Internal, Message: "internal server error", Cause: err}
	}
}

// Is reports whether err is a fault with the given code.
func Is(err error, code Code) bool {
	var known *Error
	return errors.As(err, &known) && known.Code == code
}
