package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"runtime/debug"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/internal/document"
	"hiregate/internal/fault"
)

// prepared is an operation that has passed every guard.
type prepared struct {
	doc       *document.Document
	op        *document.Operation
	variables map[string]any
	cost      int
}

// overSocket stands where an operation's HTTP method would.
const overSocket = ""

// prepare is the one way in for an operation, whatever its transport. The context that it returns
// carries the viewer, and is usable after an error.
func (h *Handler) prepare(ctx context.Context, c caller, req *request, method string) (_ context.Context, p prepared, err error) {
	known, err := h.gate.screen(c)
	if err != nil {
		return ctx, p, err
	}
	// Loading the viewer takes a connection, which must not wait for a parse. A bad token is still the refusal that is told.
	doc, badDocument := h.find(req, method)
	ctx, err = h.gate.enter(ctx, c, known)
	if err = cmp.Or(err, badDocument); err != nil {
		return ctx, p, err
	}
	p.doc = doc
	if p.op, err = p.doc.Operation(req.OperationName); err != nil {
		return ctx, p, err
	}
	observationFrom(ctx).is(string(p.op.Operation), p.op)
	switch kind := p.op.Operation; {
	case kind == ast.Subscription && method != overSocket:
		return ctx, p, fault.New(badRequest, "a subscription needs a WebSocket with the graphql-transport-ws protocol")
	case kind == ast.Mutation && method == http.MethodGet:
		return ctx, p, fault.New(methodNotAllowed, "a mutation must be sent with POST")
	case !h.cfg.Introspection && p.op.RootFields["__schema"]+p.op.RootFields["__type"] > 0:
		return ctx, p, fault.New(introspectionDisabled, "introspection is turned off on this server")
	}
	if p.variables, err = p.op.Variables(req.Variables); err != nil {
		return ctx, p, err
	}
	if p.cost, err = p.op.Cost(p.variables); err != nil {
		return ctx, p, err
	}
	return ctx, p, h.gate.charge(visitFrom(ctx), p)
}

func (h *Handler) find(req *request, method string) (*document.Document, error) {
	ref, err := req.reference(method == overSocket)
	if err != nil {
		return nil, err
	}
	return h.catalog.Find(ref)
}

// execute runs a query or a mutation.
func (h *Handler) execute(ctx context.Context, p prepared) reply {
	response := h.engine.run(ctx, p)
	if response == nil {
		return h.refuse(ctx, fmt.Errorf("the executor gave no response: %w", context.Cause(ctx)))
	}
	return reply{data: response.Data, errors: response.Errors}
}

// engine is gqlgen's executor, less its parsing and coercion, which package document has done.
type engine struct {
	executor   *executor.Executor
	fields     graphql.FieldMiddleware
	rootFields graphql.RootFieldMiddleware
}

func newEngine(b Backend, present graphql.ErrorPresenterFunc) (*engine, error) {
	e := executor.New(b.Schema)
	e.SetErrorPresenter(present)
	e.SetRecoverFunc(recovered)
	for _, extension := range b.Extensions {
		switch extension.(type) {
		case graphql.OperationParameterMutator, graphql.OperationContextMutator:
			return nil, fmt.Errorf("extension %s would never run: use an interceptor, not a mutator", extension.ExtensionName())
		}
		e.Use(extension)
	}
	// The executor shows its chained middleware only on a context that it has made, valid or not.
	blank, _ := e.CreateOperationContext(graphql.StartOperationTrace(context.Background()), &graphql.RawParams{})
	return &engine{executor: e, fields: blank.ResolverMiddleware, rootFields: blank.RootResolverMiddleware}, nil
}

// run returns the operation's one response. It is nil if ctx has ended, or if a subscription has nothing to send.
func (e *engine) run(ctx context.Context, p prepared) *graphql.Response {
	visitFrom(ctx).operation = p.op.Name
	responses, ctx := e.executor.DispatchOperation(ctx, &graphql.OperationContext{
		RawQuery:               p.doc.Text,
		Doc:                    p.doc.AST,
		Operation:              p.op.OperationDefinition,
		OperationName:          p.op.Name,
		Variables:              p.variables,
		RecoverFunc:            recovered,
		ResolverMiddleware:     e.fields,
		RootResolverMiddleware: e.rootFields,
		Stats:                  graphql.Stats{OperationStart: graphql.Now()},
	})
	return responses(ctx)
}

func recovered(_ context.Context, value any) error {
	return &fault.Error{
		Code: fault.Internal, Message: "internal server error", Cause: fmt.Errorf("panic: %v\n%s", value, debug.Stack()),
	}
}
