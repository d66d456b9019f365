package httpapi

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"hash/maphash"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/limits"
)

const (
	// costPerRequest is how much of an operation's cost counts as one more request.
	costPerRequest = 20_000
	knownTokens    = 100_000
)

// Credentials are what a request says about who is asking.
type Credentials struct{ Token, TenantID, TraceID string }

// caller is the sender of a request, or the other end of a socket.
type caller struct {
	token, tenantID string
	// malformed is set when credentials were sent but could not be read. Such a caller is no guest.
	malformed error
	address   string
}

func (h *Handler) callerOf(r *http.Request) caller {
	c := caller{address: h.proxies.ClientAddress(r)}
	c.read(r.Header.Values, h.cfg.Tenant)
	return c
}

// read takes the credentials from headers, or from what stands for them on a socket.
func (c *caller) read(values func(header string) []string, named Tenant) {
	authorization, tenant := values("Authorization"), values(named.Header)
	if len(tenant) > 0 {
		// Ignoring a blank or repeated value would show more than the client asked to be confined to.
		if c.tenantID = strings.TrimSpace(tenant[0]); c.tenantID == "" || len(tenant) > 1 {
			c.malformed = fault.Input(named.Header, "must be the id of one %s, or be left out", named.Name)
		}
	}
	// Apollo's own recipe sends an empty header while nobody is signed in.
	if len(authorization) > 1 || len(authorization) == 1 && strings.TrimSpace(authorization[0]) != "" {
		scheme, token, _ := strings.Cut(strings.TrimSpace(authorization[0]), " ")
		c.token = strings.TrimSpace(token)
		if !strings.EqualFold(scheme, "Bearer") || c.token == "" || len(authorization) > 1 {
			c.malformed = fault.New(fault.Unauthenticated, `Authorization must be "Bearer TOKEN"; a guest leaves it out`)
		}
	}
}

// visit is the state of one operation, or of one event of a subscription.
type visit struct {
	credentials Credentials
	address     string
	userID      string
	// parties are whose shares the viewer's work counts against.
	parties   []string
	operation string
	retryKey  string
	logged    atomic.Int32
}

type visitKey struct{}

func visitFrom(ctx context.Context) *visit {
	if v, ok := ctx.Value(visitKey{}).(*visit); ok {
		return v
	}
	return &visit{credentials: Credentials{TraceID: traceIDFrom(ctx)}}
}

func (v *visit) key() string {
	if v.userID != "" {
		return v.userID
	}
	return v.address
}

func newTraceID() string {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], rand.Uint64())  //nolint:gosec // an id for logs, not a secret
	binary.BigEndian.PutUint64(id[8:], rand.Uint64()) //nolint:gosec // likewise
	return hex.EncodeToString(id[:])
}

// gate authenticates callers and holds them to their rates.
type gate struct {
	rates        Rates
	authenticate func(context.Context, Credentials) (*authz.Viewer, error)
	requests     *limits.Limiter
	failures     *limits.Limiter
	fields       map[string]fieldRate

	// known maps the hashes of tokens that worked lately to their users. It never authenticates.
	// It spares the database a user who is over their rate, and spares a good token the refusals
	// that someone else at its address has earned.
	known *lru.Cache[uint64, string]
	seed  maphash.Seed
}

// fieldRate is a tight rate on a root field. Those open to guests count by address even for a user,
// or each account would be a fresh allowance.
type fieldRate struct {
	*limits.Limiter
	byAddress bool
}

func newGate(rates Rates, secretFields []string, authenticate func(context.Context, Credentials) (*authz.Viewer, error)) *gate {
	known, _ := lru.New[uint64, string](knownTokens) // fails only on a size below 1
	secrets := limits.NewLimiter("sign-in-rate", rates.SignInRate)
	links := limits.NewLimiter("link-rate", rates.LinkRate)
	g := &gate{
		rates:        rates,
		authenticate: authenticate,
		requests:     limits.NewLimiter("request-rate", rates.RequestRate),
		failures:     limits.NewLimiter("auth-failure-rate", rates.AuthFailureRate),
		fields: map[string]fieldRate{
			"signIn":                   {secrets, true},
			"changePassword":           {secrets, false},
			"deleteAccount":            {secrets, false},
			"resetPassword":            {secrets, true},
			"verifyEmail":              {secrets, false},
			"changeEmail":              {secrets, false},
			"requestPasswordReset":     {links, true},
			"requestEmailVerification": {links, true},
			"signUp":                   {limits.NewLimiter("sign-up-rate", rates.SignUpRate), true},
		},
		known: known,
		seed:  maphash.MakeSeed(),
	}
	for _, name := range secretFields {
		g.fields[name] = fieldRate{secrets, false}
	}
	for name, own := range rates.Fields {
		g.fields[name] = fieldRate{limits.NewLimiter(own.Name, own.Rate), true}
	}
	return g
}

// identify returns ctx with a fresh viewer, and counts against no rate. The context is usable after an error.
func (g *gate) identify(ctx context.Context, c caller) (context.Context, error) {
	v := &visit{credentials: Credentials{Token: c.token, TenantID: c.tenantID, TraceID: traceIDFrom(ctx)}, address: c.address}
	ctx = context.WithValue(ctx, visitKey{}, v)
	if c.malformed != nil {
		return ctx, c.malformed
	}
	viewer, err := g.authenticate(ctx, v.credentials)
	if err != nil {
		return ctx, err
	}
	v.userID = viewer.ID()
	v.parties = partiesOf(v.key(), viewer)
	observationFrom(ctx).identified(v.userID)
	return authz.WithViewer(ctx, viewer), nil
}

// screen is the half of admitting a request that needs no database. It counts the request if it knows whose it is.
func (g *gate) screen(c caller) (known bool, err error) {
	if c.token == "" {
		return true, g.requests.Take(c.address, 1)
	}
	if userID, known := g.known.Get(maphash.String(g.seed, c.token)); known {
		return true, g.requests.Take(userID, 1)
	}
	return false, g.failures.Check(c.address)
}

// keyOf names the caller before it is authenticated. Unknown tokens are kept apart from the guests at their address.
func (g *gate) keyOf(c caller) string {
	if c.token == "" {
		return c.address
	}
	if userID, known := g.known.Peek(maphash.String(g.seed, c.token)); known {
		return userID
	}
	return "tokens from " + c.address
}

// entering returns the other half, and takes screen's answer.
func (g *gate) entering(known bool) func(context.Context, caller) (context.Context, error) {
	return func(ctx context.Context, c caller) (context.Context, error) { return g.enter(ctx, c, known) }
}

func (g *gate) enter(ctx context.Context, c caller, known bool) (context.Context, error) {
	token := maphash.String(g.seed, c.token)
	ctx, err := g.identify(ctx, c)
	switch {
	case err == nil && !known:
		key := visitFrom(ctx).key()
		g.known.Add(token, key)
		err = g.requests.Take(key, 1)
	case fault.Is(err, fault.Unauthenticated):
		g.known.Remove(token)
		_ = g.failures.Take(c.address, 1) // the next attempt is the one refused
	case err != nil && !known && callersFault(err):
		_ = g.failures.Take(c.address, 1)
	}
	return ctx, err
}

func callersFault(err error) bool {
	code := fault.From(err).Code
	return code != fault.Internal && code != fault.Unavailable && code != fault.Timeout
}

// charge counts what an operation uses beyond its one request. An event pays only this.
func (g *gate) charge(v *visit, p prepared) error {
	for name, times := range p.op.RootFields {
		rate, tight := g.fields[name]
		if !tight {
			continue
		}
		key := v.key()
		if rate.byAddress {
			key = v.address
		}
		if err := rate.Take(key, times); err != nil {
			return err
		}
	}
	// Capped, so that an operation within the cost limit can always run in the end.
	return g.requests.Take(v.key(), min(p.cost/costPerRequest, g.rates.RequestRate.Count/2))
}
