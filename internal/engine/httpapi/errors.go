package httpapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"regexp"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"hiregate/fault"
	"hiregate/internal/engine/document"
	"hiregate/internal/engine/limits"
	"hiregate/internal/engine/persisted"
)

// The codes of a request that is wrong before any GraphQL is read.
const (
	badRequest            fault.Code = "BAD_REQUEST"
	methodNotAllowed      fault.Code = "METHOD_NOT_ALLOWED"
	notAcceptable         fault.Code = "NOT_ACCEPTABLE"
	unsupportedMediaType             = fault.UnsupportedMediaType
	requestTooLarge                  = fault.RequestTooLarge
	introspectionDisabled fault.Code = "INTROSPECTION_DISABLED"
)

// statuses are for a request that is refused before it runs. Any other code is a mistake in the
// GraphQL itself, which is 400, or 200 for a client that only knows application/json.
var statuses = map[fault.Code]int{
	badRequest:              http.StatusBadRequest,
	methodNotAllowed:        http.StatusMethodNotAllowed,
	notAcceptable:           http.StatusNotAcceptable,
	unsupportedMediaType:    http.StatusUnsupportedMediaType,
	requestTooLarge:         http.StatusRequestEntityTooLarge,
	fault.Unauthenticated:   http.StatusUnauthorized,
	fault.Forbidden:         http.StatusForbidden,
	fault.NotFound:          http.StatusNotFound,
	fault.Conflict:          http.StatusConflict,
	fault.RateLimited:       http.StatusTooManyRequests,
	fault.Timeout:           http.StatusGatewayTimeout,
	fault.Unavailable:       http.StatusServiceUnavailable,
	fault.Internal:          http.StatusInternalServerError,
	persisted.NotInList:     http.StatusNotFound,
	persisted.NotInSafelist: http.StatusForbidden,
	persisted.IDRequired:    http.StatusBadRequest,
	persisted.HashMismatch:  http.StatusBadRequest,
	persisted.NotFound:      http.StatusOK,
}

// errorOverhead is about what an error takes in a reply besides its message and its path.
const errorOverhead = 200

// logsPerOperation keeps one failure under a list of 100 rows from being logged 100 times.
const logsPerOperation = 3

// refuse is the reply to an operation that did not run.
func (h *Handler) refuse(ctx context.Context, err error) reply {
	if invalid, ok := errors.AsType[*document.InvalidError](err); ok {
		for _, problem := range invalid.Problems {
			problem.Extensions = map[string]any{"code": invalid.Code}
		}
		return reply{errors: invalid.Problems, refusal: &fault.Error{Code: invalid.Code}}
	}
	refusal, shown := h.present(ctx, err)
	return reply{errors: gqlerror.List{shown}, refusal: refusal}
}

// presentFieldError is gqlgen's error presenter.
func (h *Handler) presentFieldError(ctx context.Context, err error) *gqlerror.Error {
	located, ok := errors.AsType[*gqlerror.Error](err)
	if !ok {
		located = &gqlerror.Error{Path: graphql.GetPath(ctx)}
	}
	// One that has its code was presented before, and then held back or kept for a retry.
	if located.Err == nil && located.Extensions["code"] != nil {
		return located
	}
	path := located.Path
	// gqlgen reports an argument that it cannot unmarshal on a path that goes on below its field.
	if field := graphql.GetFieldContext(ctx); field != nil {
		if depth := len(field.Path()); len(path) > depth {
			err = argumentError(dotted(path[depth:]), located)
			path = path[:depth]
		}
	}
	_, shown := h.present(ctx, err)
	shown.Path, shown.Locations = path, located.Locations
	// An error in each row of a list can outgrow the data.
	if budget := limits.BudgetFrom(ctx); budget != nil {
		budget.Write(errorOverhead + len(shown.Message) + len(path.String()))
	}
	return shown
}

// dotted spells a path as extensions.field does everywhere: inputs.1.round.
func dotted(path ast.Path) string {
	steps := make([]string, len(path))
	for i, step := range path {
		steps[i] = fmt.Sprint(step)
	}
	return strings.Join(steps, ".")
}

var fieldName = regexp.MustCompile(`^\w+$`)

func argumentError(argument string, err *gqlerror.Error) error {
	known, ok := errors.AsType[*fault.Error](err)
	switch {
	case !ok:
		return fault.Input(argument, "is not valid: %.200s", err.Message)
	case known.Code == fault.BadUserInput:
		// An unmarshaler does not know the name of its argument, but that of an input object names its own field.
		if fieldName.MatchString(known.Field) {
			argument += "." + known.Field
		}
		return fault.Input(argument, "%s", strings.TrimPrefix(known.Message, cmp.Or(known.Field, "the value")+" "))
	default:
		return known
	}
}

// present decides what a client is told of err, and logs the rest.
func (h *Handler) present(ctx context.Context, err error) (*fault.Error, *gqlerror.Error) {
	known := fault.From(err)
	// Once the context has ended, whatever the driver says is a consequence of that.
	if ended := context.Cause(ctx); ended != nil && (known.Code == fault.Internal || known.Code == fault.Timeout) {
		known = fault.From(ended)
		if errors.Is(ended, context.DeadlineExceeded) {
			known.Limit = "request-timeout"
			known.Message = fmt.Sprintf("the request took longer than %s (request-timeout)", h.cfg.RequestTimeout)
		}
	}
	extensions := map[string]any{"code": known.Code}
	for name, value := range map[string]string{"field": known.Field, "reason": string(known.Reason), "limit": known.Limit} {
		if value != "" {
			extensions[name] = value
		}
	}
	if known.Moves != nil {
		extensions["moves"] = known.Moves
	}
	if known.RetryAfter > 0 {
		extensions["retryAfter"] = retrySeconds(known)
	}
	// A failure with no cause, such as a lost listener, was logged where it happened.
	if !callersFault(known) && known.Cause != nil && !errors.Is(ctx.Err(), context.Canceled) {
		v := visitFrom(ctx)
		extensions["traceId"] = v.credentials.TraceID
		h.logFault(ctx, v, known)
	}
	return known, &gqlerror.Error{Message: known.Message, Extensions: extensions}
}

func (h *Handler) logFault(ctx context.Context, v *visit, known *fault.Error) {
	if v.logged.Add(1) > logsPerOperation {
		return
	}
	level := slog.LevelWarn
	if known.Code == fault.Internal {
		level = slog.LevelError
	}
	h.log.Log(ctx, level, "operation failed", "code", known.Code, "trace_id", v.credentials.TraceID,
		"operation", fmt.Sprintf("%.100s", v.operation), "error", known.Error())
}

func retrySeconds(refusal *fault.Error) int { return int(math.Ceil(refusal.RetryAfter.Seconds())) }
