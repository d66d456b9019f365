package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/sync/singleflight"

	"hiregate/internal/fault"
)

const providerTimeout = 5 * time.Second

// algorithms are all asymmetric: no secret is shared with the provider.
var algorithms = []string{
	oidc.RS256, oidc.RS384, oidc.RS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.EdDSA,
}

// provider verifies the tokens of one OpenID Connect provider. It finds the keys when they are first needed,
// so a provider that is down does not keep a server from starting.
type provider struct {
	issuer    string
	config    *oidc.Config
	keys      atomic.Pointer[oidc.RemoteKeySet]
	discovery singleflight.Group
}

func newProvider(issuer, audience string) (*provider, error) {
	if issuer == "" || audience == "" {
		return nil, errors.New("--oidc-issuer and --oidc-audience must be given together")
	}
	if !trustworthy(issuer) {
		return nil, errors.New("--oidc-issuer must be an https URL, such as https://login.example.com; http will do only on this machine")
	}
	return &provider{issuer: issuer, config: &oidc.Config{ClientID: audience, SupportedSigningAlgs: algorithms}}, nil
}

// trustworthy reports whether keys from the address cannot be swapped on their way.
func trustworthy(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname()) // A name gives the zero address, which is not loopback.
	return u.Scheme == "https" || u.Scheme == "http" && (ip.IsLoopback() || u.Hostname() == "localhost")
}

func providerDown(cause error) error {
	return &fault.Error{Code: fault.Unavailable, Message: "the sign-on provider cannot be reached; try again shortly", Cause: cause}
}

func (p *provider) keySet(ctx context.Context) (*oidc.RemoteKeySet, error) {
	if keys := p.keys.Load(); keys != nil {
		return keys, nil
	}
	// Other requests wait for the same answer, so this one's end must not cut it off.
	ctx = oidc.ClientContext(context.WithoutCancel(ctx), &http.Client{Timeout: providerTimeout})
	_, err, _ := p.discovery.Do("", func() (any, error) { return nil, p.discover(ctx) })
	return p.keys.Load(), err
}

func (p *provider) discover(ctx context.Context) error {
	found, err := oidc.NewProvider(ctx, p.issuer)
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		return fmt.Errorf("--oidc-issuer is %q, but the provider calls itself %q; give exactly that", p.issuer, mismatch.Discovered)
	}
	var document struct {
		Keys string `json:"jwks_uri"`
	}
	if err == nil {
		err = found.Claims(&document)
	}
	if err != nil {
		return providerDown(err)
	}
	if !trustworthy(document.Keys) {
		return fmt.Errorf("the provider at --oidc-issuer has its keys at %q, which is not an https URL", document.Keys)
	}
	p.keys.Store(oidc.NewRemoteKeySet(ctx, document.Keys))
	return nil
}

// verify checks a token's signature, issuer, audience and times.
func (p *provider) verify(ctx context.Context, raw string) (*oidc.IDToken, error) {
	check := &signatureCheck{provider: p}
	token, err := oidc.NewVerifier(p.issuer, check, p.config).Verify(ctx, raw)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return nil, fault.New(fault.Unauthenticated, "the token has expired; sign in again")
	}
	if check.failure != nil {
		return nil, check.failure
	}
	if err != nil || token.Subject == "" {
		return nil, fault.New(fault.Unauthenticated, "the token is not valid: it must be signed by the sign-on provider, for this audience, and name a subject")
	}
	return token, nil
}

// signatureCheck keeps a failure to get the keys, which the verifier would flatten into the text of "a bad token".
type signatureCheck struct {
	*provider
	failure error
}

func (c *signatureCheck) VerifySignature(ctx context.Context, raw string) ([]byte, error) {
	keys, err := c.keySet(ctx)
	if c.failure = err; err != nil {
		return nil, err
	}
	payload, err := keys.VerifySignature(ctx, raw)
	// The key set wraps the error of a fetch, and nothing in that of a wrong signature.
	if errors.Unwrap(err) != nil {
		c.failure = providerDown(err)
	}
	return payload, err
}
