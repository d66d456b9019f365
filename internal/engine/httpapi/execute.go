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

	"hiregate/fault"
	"hiregate/internal/engine/document"
	"hiregate/internal/engine/limits"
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

// prepare is the one way in for an operation, whatever its transport. The context that it returns carries the viewer,
// and is usable after an error. The caller must call leave, which ends the operation's turn.
func (h *Handler) prepare(ctx context.Context, c caller, req *request, method string) (_ context.Context, p prepared, leave func(), err error) {
	known, err := h.gate.screen(c)
	if err != nil {
		return ctx, p, func() {}, err
	}
	// Loading the viewer takes a connection, which must not wait for a parse. A bad token is still the refusal that is told.
	p, badOperation := h.compile(ctx, c, req, method)
	// Each of a mutation's fields has a transaction of its own, so it has none to share with the viewer.
	writes := p.op != nil && p.op.Operation == ast.Mutation
	ctx, leave, err = h.enter(ctx, entry{
		caller: c, identify: h.gate.entering(known), cost: p.cost, spanned: method != overSocket && h.aroundOperation != nil && !writes,
		mayGuess: h.misguessed != nil && badOperation == nil && p.op.Operation == ast.Query,
	})
	if err = cmp.Or(err, badOperation); err == nil && p.op.Operation == ast.Mutation {
		visitFrom(ctx).retryKey, err = req.retryKey()
	}
	if err != nil {
		return ctx, p, leave, err
	}
	return ctx, p, leave, h.gate.charge(visitFrom(ctx), p)
}

// compile applies the guards that need no viewer.
func (h *Handler) compile(ctx context.Context, c caller, req *request, method string) (p prepared, err error) {
	if req.Query != "" {
		turn, err := h.fair.parsing.Take(ctx, limits.Claim{Parties: []string{h.gate.keyOf(c)}})
		if err != nil {
			return p, err
		}
		defer turn.End()
	}
	if p.doc, err = h.find(req, method); err != nil {
		return p, err
	}
	if p.op, err = p.doc.Operation(req.OperationName); err != nil {
		return p, err
	}
	observationFrom(ctx).is(string(p.op.Operation), p.op)
	switch kind := p.op.Operation; {
	case kind == ast.Subscription && method != overSocket:
		return p, fault.New(badRequest, "a subscription needs a WebSocket with the graphql-transport-ws protocol")
	case kind == ast.Mutation && method == http.MethodGet:
		return p, fault.New(methodNotAllowed, "a mutation must be sent with POST")
	case !h.cfg.Introspection && p.op.RootFields["__schema"]+p.op.RootFields["__type"] > 0:
		return p, fault.New(introspectionDisabled, "introspection is turned off on this server")
	}
	if p.variables, err = p.op.Variables(req.Variables); err != nil {
		return p, err
	}
	p.cost, err = p.op.Cost(p.variables)
	return p, err
}

func (h *Handler) find(req *request, method string) (*document.Document, error) {
	ref, err := req.reference(method == overSocket)
	if err != nil {
		return nil, err
	}
	return h.catalog.Find(ref)
}

// execute runs a query or a mutation. used is the size of the replies before it in its batch.
func (h *Handler) execute(ctx context.Context, p prepared, used int) reply {
	response, err := h.respond(ctx, p, used)
	if err == nil && response == nil {
		err = fmt.Errorf("the executor gave no response: %w", context.Cause(ctx))
	}
	if err != nil {
		return h.refuse(ctx, err)
	}
	return reply{data: response.Data, errors: response.Errors}
}

// respond is engine.run within the budget of a reply. A reply that passes it is refused whole, except for a mutation's,
// whose earlier fields have been committed: there, the field that passed it is undone and has the error.
func (h *Handler) respond(ctx context.Context, p prepared, used int) (*graphql.Response, error) {
	ctx, budget, stop := limits.WithBudget(ctx, "max-reply-bytes", h.cfg.MaxReplyBytes, used)
	defer stop()
	response := h.engine.run(ctx, p)
	if p.op.Operation == ast.Mutation {
		return response, nil
	}
	if response != nil {
		budget.Write(len(response.Data))
	}
	if err := budget.Err(); err != nil {
		return nil, err
	}
	return response, nil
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
	operation := &graphql.OperationContext{
		RawQuery:               p.doc.Text,
		Doc:                    p.doc.AST,
		Operation:              p.op.OperationDefinition,
		OperationName:          p.op.Name,
		Variables:              p.variables,
		RecoverFunc:            recovered,
		ResolverMiddleware:     e.fields,
		RootResolverMiddleware: e.rootFields,
		Stats:                  graphql.Stats{OperationStart: graphql.Now()},
	}
	p.op.Plan.Attach(operation)
	if budget := limits.BudgetFrom(ctx); budget != nil {
		operation.Stats.SetExtension("replyBudget", budget) // where the generated executor looks for it
	}
	responses, ctx := e.executor.DispatchOperation(ctx, operation)
	return responses(ctx)
}

func recovered(_ context.Context, value any) error {
	return &fault.Error{
		Code: fault.Internal, Message: "internal server error", Cause: fmt.Errorf("panic: %v\n%s", value, debug.Stack()),
	}
}
