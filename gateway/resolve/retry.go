package resolve

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/auth"
	"hiregate/internal/engine/httpapi"
	"hiregate/internal/engine/limits"
	"hiregate/store"
)

// A mutation with an Idempotency-Key keeps each field's answer in that field's own transaction, so a write and its
// answer commit together or not at all. Nothing is claimed beforehand, so a crash leaves nothing to clear up. Two
// requests that arrive together both run: the answers' primary key lets one commit, and the other gives its answer.

// mostKept is how many bytes of answers one request may leave in the database.
const mostKept = 1 << 20

// errAnswered undoes a field that another request with the same key has committed meanwhile.
var errAnswered = fault.Conflicting(fault.Stale, "another request with this %s has just run; send this one again", httpapi.RetryHeader)

// Retries is the gqlgen extension that answers a mutation's fields from what was kept. It goes before Scope, and KeepAnswers after it.
type Retries struct{ DB *store.DB }

// KeepAnswers is the half of Retries that runs in a field's transaction.
type KeepAnswers struct{}

var (
	_ graphql.ResponseInterceptor  = Retries{}
	_ graphql.RootFieldInterceptor = Retries{}
	_ graphql.RootFieldInterceptor = KeepAnswers{}
)

// ExtensionName names the extension for gqlgen.
func (Retries) ExtensionName() string { return "Retries" }

// Validate has nothing to check.
func (Retries) Validate(graphql.ExecutableSchema) error { return nil }

// ExtensionName names the extension for gqlgen.
func (KeepAnswers) ExtensionName() string { return "KeepAnswers" }

// Validate has nothing to check.
func (KeepAnswers) Validate(graphql.ExecutableSchema) error { return nil }

// attempt is one request with a key. Its fields run one after another.
type attempt struct {
	db      *store.DB
	key     string
	seal    *seal
	witness *witness
	// kept is what the database had when it was last asked.
	kept []store.Answer
	// position counts the fields that are done, and keptBytes the size of their answers.
	position, keptBytes int
	// refusals are those of the fields since the last that committed. They are kept with the next that does,
	// since what it changes could let them pass on a retry.
	refusals []answer
	// stopped is why no further field may run.
	stopped error
}

type attemptKey struct{}

// InterceptResponse starts an attempt.
func (r Retries) InterceptResponse(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	key := httpapi.RetryKey(ctx)
	if key == "" || graphql.GetOperationContext(ctx).Operation.Operation != ast.Mutation {
		return next(ctx)
	}
	a := &attempt{db: r.DB, key: key, witness: witnessOf(ctx, r.DB)}
	a.witness.keepsAll = true
	return next(context.WithValue(ctx, attemptKey{}, a))
}

// InterceptRootField runs a field unless it has an answer.
func (Retries) InterceptRootField(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	a, keyed := ctx.Value(attemptKey{}).(*attempt)
	if !keyed {
		return next(ctx)
	}
	defer func() { a.position++ }()
	if a.position == 0 {
		if a.seal, a.stopped = newSeal(ctx, a.key); a.stopped == nil {
			a.stopped = a.load(ctx)
		}
	}
	if a.stopped == nil && a.position >= len(a.kept) {
		// The errors are held back, since a duplicate or a stale state may be the work of this request's twin.
		held := graphql.WithFreshResponseContext(ctx)
		a.witness.take(&a.witness.all)
		reply := next(held)
		refusal := newAnswer(nil, authz.ViewerFrom(ctx), authz.ViewerFrom(ctx), nil)
		if refusal.Errors = graphql.GetErrors(held); len(refusal.Errors) == 0 {
			a.refusals = nil
			return reply
		}
		if a.stopped = a.load(ctx); a.position >= len(a.kept) && !fault.Is(a.stopped, fault.Conflict) {
			a.refusals = append(a.refusals, refusal)
			return refusal.give(ctx)
		}
	}
	if a.stopped != nil {
		return failField(ctx, a.stopped)
	}
	a.refusals, a.keptBytes = nil, a.keptBytes+len(a.kept[a.position].Sealed)
	// The fields that follow must see the roles that this one gave.
	*ctx.Value(mutationKey{}).(*bool) = true
	kept, err := a.replay(ctx, a.kept[a.position])
	if err != nil {
		return failField(ctx, err)
	}
	return kept.give(ctx)
}

func (a *attempt) load(ctx context.Context) error {
	err := a.db.Read().Do(ctx, authz.ViewerFrom(ctx).AsSystem(), func(system *store.Repo) (err error) {
		a.kept, err = system.Secrets().Answers(ctx, a.seal.key)
		return err
	})
	if err == nil && len(a.kept) > 0 && !bytes.Equal(a.kept[0].Request, a.seal.request) {
		return &fault.Error{
			Code: fault.Conflict, Reason: fault.KeyReused, Field: httpapi.RetryHeader,
			Message: "this " + httpapi.RetryHeader + " came with another request in the last day; give each request a new one",
		}
	}
	return err
}

// replay opens an answer for a viewer who could still be given all of it.
func (a *attempt) replay(ctx context.Context, stored store.Answer) (answer, error) {
	withheld := func(code fault.Code, why string) error {
		return &fault.Error{Code: code, Reason: fault.AlreadyDone, Message: "this request has already been carried out, and " + why}
	}
	if stored.Sealed == nil {
		return answer{}, withheld(fault.Conflict, "its answer was too large to keep or has been erased")
	}
	kept, err := a.seal.open(stored.Sealed)
	if err != nil {
		return answer{}, err
	}
	tx := a.db.Read()
	defer tx.Rollback(ctx)
	viewer, err := auth.Refresh(ctx, tx, authz.ViewerFrom(ctx))
	if err != nil {
		return answer{}, err
	}
	if may, err := kept.isFor(ctx, tx, viewer); !may {
		return answer{}, cmp.Or(err, withheld(fault.Forbidden, "you can no longer read its answer"))
	}
	limits.BudgetFrom(ctx).Write(len(kept.Data))
	return kept, nil
}

// InterceptRootField keeps the answer of a field that has succeeded.
func (KeepAnswers) InterceptRootField(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	a, keyed := ctx.Value(attemptKey{}).(*attempt)
	if !keyed {
		return next(ctx)
	}
	writer := Repo(ctx).Viewer()
	reply := next(ctx)
	if len(graphql.GetErrors(ctx)) > 0 {
		return reply
	}
	var text bytes.Buffer
	reply.MarshalGQL(&text)
	given := newAnswer(text.Bytes(), writer, Repo(ctx).Viewer(), a.witness.take(&a.witness.all))
	if err := a.keep(ctx, append(a.refusals, given)); err != nil {
		return failField(ctx, err)
	}
	return graphql.WriterFunc(func(w io.Writer) { _, _ = w.Write(given.Data) })
}

// keep stores the answers of the fields up to the present one.
func (a *attempt) keep(ctx context.Context, answers []answer) error {
	for i, given := range answers {
		stored := store.Answer{Request: a.seal.request, Sealed: a.seal.close(given), RowIDs: given.rowIDs()}
		if a.keptBytes += len(stored.Sealed); a.keptBytes > mostKept {
			stored.Sealed, stored.RowIDs = nil, nil
		}
		kept, err := Repo(ctx).Secrets().KeepAnswer(ctx, a.seal.key, a.position+1-len(answers)+i, stored)
		if err != nil {
			return err
		}
		if !kept {
			return errAnswered
		}
	}
	return nil
}
