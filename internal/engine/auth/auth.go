// Package auth turns credentials into a viewer, and keeps passwords, sessions, the links that recover an account, and the logins of single sign-on.
package auth

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/google/uuid"
	lru "github.com/hashicorp/golang-lru/v2"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/store"
)

// Options are the settings of signing in.
type Options struct {
	SessionLifetime time.Duration `name:"session-lifetime" default:"336h" help:"How long a token works after signing in."`
	HashConcurrency int           `name:"hash-concurrency" default:"4" help:"Most passwords hashed at once; each takes 19 MiB."`

	PasswordSignIn bool   `name:"password-sign-in" default:"true" negatable:"" help:"Accept passwords, and the sessions that they opened."`
	SignUp         bool   `name:"sign-up" default:"true" negatable:"" help:"Let anyone make an account. Without it, only people who have been invited can."`
	OIDCIssuer     string `name:"oidc-issuer" placeholder:"URL" help:"Accept this OpenID Connect provider's JWTs as bearer tokens."`
	OIDCAudience   string `name:"oidc-audience" placeholder:"AUDIENCE" help:"The aud claim that those tokens must have, usually the client's id."`

	RequireVerified bool `name:"require-verified-address" help:"Let nobody write, or be mailed notifications, until they have verified their address. Needs --smtp-url."`

	OIDCSubjectClaim   string   `name:"oidc-subject-claim" default:"sub" placeholder:"CLAIM" help:"The claim that identifies a person for good. Okta's access tokens need uid, since their sub is a username."`
	OIDCTrustedDomains []string `name:"oidc-trusted-domains" placeholder:"DOMAIN" help:"Take addresses at these domains as verified when a token does not say. Only for a provider whose people cannot choose their own address."`

	// OIDCTransport carries the requests to the provider. It defaults to http.DefaultTransport.
	OIDCTransport http.RoundTripper `kong:"-"`
	// Log is told why a provider's token was refused. It defaults to slog.Default().
	Log *slog.Logger `kong:"-"`
}

// Product is what a product decides about who gets in. gateway.Product describes the functions, which may be nil.
type Product struct {
	Invited  func(ctx context.Context, system *store.Repo, email string, token *string) (bool, error)
	Program  func(ctx context.Context, system *store.Repo, token string) (id string, err error)
	Verified func(ctx context.Context, system *store.Repo, userID string) error
	SignIn   func(ctx context.Context, system *store.Repo, userID string, succeeded bool) error
}

// DefaultOptions returns the options that the command line defaults to.
func DefaultOptions() Options {
	return Options{SessionLifetime: 14 * 24 * time.Hour, HashConcurrency: 4, PasswordSignIn: true, SignUp: true, OIDCSubjectClaim: standardSubject}
}

// Service authenticates requests and manages accounts.
type Service struct {
	db      *store.DB
	opts    Options
	hasher  *hasher
	product Product
	// provider is nil without single sign-on.
	provider *provider
	// signOns holds the provider's sign-ins that have been noted.
	signOns *lru.Cache[uuid.UUID, struct{}]
}

// New returns a service on db.
func New(db *store.DB, opts Options, product Product) (*Service, error) {
	if opts.SessionLifetime <= 0 || opts.HashConcurrency < 1 {
		return nil, errors.New("--session-lifetime must be positive and --hash-concurrency at least 1")
	}
	s := &Service{db: db, opts: opts, product: product, hasher: newHasher(opts.HashConcurrency)}
	s.signOns, _ = lru.New[uuid.UUID, struct{}](signOnsKept) // Only a size below 1 fails.
	var err error
	if opts.OIDCIssuer != "" || opts.OIDCAudience != "" {
		s.provider, err = newProvider(opts)
	} else if !opts.PasswordSignIn {
		err = errors.New("--no-password-sign-in needs --oidc-issuer, or nobody could sign in")
	}
	return s, err
}

// Authenticate reads the viewer afresh. No token makes a guest, and a bad one is an error, never a guest.
// A tenant's id, if given, confines the viewer, and must be one that they can read.
func (s *Service) Authenticate(ctx context.Context, token, tenantID, traceID string) (*authz.Viewer, error) {
	tx, done := s.db.Shared(ctx)
	defer done()
	v := &authz.Viewer{}
	if token != "" {
		who, err := s.identify(ctx, token, traceID)
		if err != nil {
			return nil, err
		}
		if v, err = tx.LoadViewer(ctx, who); who.Session == nil && who.UserID == "" && fault.Is(err, fault.Unauthenticated) {
			return nil, fault.New(fault.Unauthenticated, "the token is unknown, has expired or has been revoked")
		} else if err != nil {
			return nil, err
		}
	}
	if v.TraceID = traceID; tenantID == "" {
		return v, nil
	}
	return confine(ctx, tx, v, tenantID)
}

func confine(ctx context.Context, tx *store.Tx, v *authz.Viewer, tenantID string) (*authz.Viewer, error) {
	repo := tx.As(v)
	header := repo.Policy().TenantHeader()
	id, err := store.ParseID(header, tenantID)
	if err != nil {
		return nil, err
	}
	allowed, err := repo.MayConfineTo(ctx, id)
	if err != nil {
		return nil, err
	}
	if !allowed {
		return nil, &fault.Error{Code: fault.Forbidden, Field: header, Message: header + " names no " + repo.Policy().TenantName() + " that you can read"}
	}
	return v.ConfinedTo(id), nil
}

// ViewerSource is a store.DB, or a store.Tx whose own writes should count.
type ViewerSource interface {
	LoadViewer(context.Context, store.Identity) (*authz.Viewer, error)
}

// Refresh reads v's roles again, and keeps its confinement and trace.
func Refresh(ctx context.Context, from ViewerSource, v *authz.Viewer) (*authz.Viewer, error) {
	if v.IsGuest() {
		return v, nil
	}
	fresh, err := from.LoadViewer(ctx, store.IdentityOf(v))
	if err != nil {
		return nil, err
	}
	if fresh.TraceID = v.TraceID; v.Confinement != "" {
		return fresh.ConfinedTo(v.Confinement), nil
	}
	return fresh, nil
}

// RequireUser refuses a guest, and a viewer that is no person.
func RequireUser(v *authz.Viewer) error {
	if v.IsGuest() {
		return fault.New(fault.Unauthenticated, "sign in first")
	}
	if v.ProgramID != "" {
		return fault.New(fault.Forbidden, "only a person can do this, and the token is a program's")
	}
	return nil
}
