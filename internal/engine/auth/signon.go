package auth

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/store"
)

// CheckProvider asks the provider, if there is one, about itself. An error other than UNAVAILABLE is a wrong setting.
func (s *Service) CheckProvider(ctx context.Context) (err error) {
	if s.provider != nil {
		_, err = s.provider.keySet(ctx)
	}
	return err
}

// identify says whose a token is. A JWT has dots, a program's token an underscore, and a session's neither.
func (s *Service) identify(ctx context.Context, token, traceID string) (who store.Identity, err error) {
	switch {
	case s.provider != nil && strings.Contains(token, "."):
		who.UserID, err = s.signOn(ctx, token, traceID)
	case s.product.Program != nil && strings.Contains(token, "_"):
		tx, done := s.db.Shared(ctx)
		defer done()
		who.ProgramID, err = s.product.Program(ctx, tx.As(new(authz.Viewer).AsSystem()), token)
	case s.opts.PasswordSignIn:
		who.Session = store.HashToken(token)
	default:
		err = fault.New(fault.Unauthenticated, "this server takes only the tokens of its sign-on provider")
	}
	return who, err
}

// signOn returns the user behind a provider's token. Nothing in the token gives a role.
func (s *Service) signOn(ctx context.Context, raw, traceID string) (userID string, err error) {
	token, login, err := s.provider.verify(ctx, raw, traceID)
	if err != nil {
		return "", err
	}
	defer func() {
		if err == nil {
			s.noteSignOn(ctx, userID, token, traceID)
		}
	}()
	system := (&authz.Viewer{TraceID: traceID}).AsSystem()
	err = s.db.Read().Do(ctx, system, func(system *store.Repo) error {
		userID, err = system.Secrets().UserOf(ctx, login)
		return err
	})
	if err != nil || userID != "" {
		return userID, err
	}
	err = s.db.Write().Do(ctx, system, func(system *store.Repo) error {
		// A page's first requests arrive together.
		if err := system.Lock(ctx, "login "+login.Subject); err != nil {
			return err
		}
		if userID, err = system.Secrets().UserOf(ctx, login); err == nil && userID == "" {
			userID, err = s.firstSignOn(ctx, system, login, token)
		}
		return err
	})
	return userID, err
}

// firstSignOn finds or makes the account of a login that has none.
func (s *Service) firstSignOn(ctx context.Context, system *store.Repo, login store.Login, token *oidc.IDToken) (string, error) {
	secrets := system.Secrets()
	if erased, err := secrets.ErasedSince(ctx, login, token.IssuedAt); erased || err != nil {
		return "", cmp.Or[error](err, fault.New(fault.Unauthenticated, "the token's account has been erased"))
	}
	p, err := s.provider.profileOf(token)
	if err != nil {
		return "", err
	}
	page, err := system.List(ctx, system.Policy().People, store.Query{Filter: store.Where("email", p.Email)}, nil)
	if err != nil {
		return "", err
	}
	var userID string
	if len(page.Rows) == 0 {
		userID, err = s.enrol(ctx, system, p)
	} else {
		userID = page.Rows[0].Base().ID
		err = mayAttach(ctx, secrets, userID, p)
	}
	if err != nil {
		return "", err
	}
	if linked, err := secrets.Link(ctx, login, userID); !linked {
		return "", cmp.Or(err, addressTaken(p))
	}
	return userID, nil
}

// mayAttach wants both sides to have verified the address. Otherwise a careless provider would open anyone's account,
// or whoever signed up with an address first would keep a password to the account that its owner goes on to use.
func mayAttach(ctx context.Context, secrets store.Secrets, userID string, p profile) error {
	verified, err := secrets.VerifiedAddress(ctx, userID)
	if err == nil && (!p.verified || verified != p.Email) {
		return addressTaken(p)
	}
	return err
}

// addressTaken gives the person what the operator needs in order to let them in.
func addressTaken(p profile) error {
	reason := ""
	if !p.verified {
		reason = ", since the provider does not vouch for the address"
	}
	return fault.New(fault.Forbidden, "an account with your address exists, and this login cannot be attached to it%s; "+
		"ask the operator to link it, with the subject %q", reason, p.subject)
}

// enrol makes an account, if sign-up is open or the person is invited.
func (s *Service) enrol(ctx context.Context, system *store.Repo, p profile) (string, error) {
	if !s.opts.SignUp {
		if invited, err := s.invited(ctx, system, p.Email, nil); !invited || !p.verified {
			return "", cmp.Or(err, signUpClosed())
		}
	}
	id, err := Account{p.displayName(), p.Email}.insert(ctx, system)
	if err == nil && p.verified {
		err = system.Secrets().VerifyAddress(ctx, id)
	}
	return id, err
}

func signUpClosed() error {
	return fault.New(fault.Forbidden, "sign-up is closed; you need an open invitation, or an account from the operator")
}

// CreateSignOnUser is CreateUser for a person who will come through the provider, and needs no password.
func (s *Service) CreateSignOnUser(ctx context.Context, repo *store.Repo, account Account) (string, error) {
	id, err := account.insert(ctx, repo)
	if err != nil {
		return "", err
	}
	return id, repo.Secrets().VerifyAddress(ctx, id)
}

// AwaitSignOn hands an account, for an operator, to the next login whose provider has verified the account's address.
// Whoever held the account until now may not own that address, so their password, sessions and login go.
func (s *Service) AwaitSignOn(ctx context.Context, repo *store.Repo, userID string) error {
	if err := repo.Secrets().DropCredentials(ctx, userID); err != nil {
		return err
	}
	return repo.Secrets().VerifyAddress(ctx, userID)
}

// LinkLogin hands an account, for an operator, to one login, whatever its tokens say about their address.
// As with AwaitSignOn, the account's password, sessions and earlier login go.
func (s *Service) LinkLogin(ctx context.Context, repo *store.Repo, userID, issuer, subjectClaim, subject string) error {
	if err := checkIssuer(issuer); err != nil {
		return err
	}
	if err := s.AwaitSignOn(ctx, repo, userID); err != nil {
		return err
	}
	linked, err := repo.Secrets().Link(ctx, newLogin(issuer, subjectClaim, subject), userID)
	if err == nil && !linked {
		return errors.New("that login already has another account, so nothing was changed")
	}
	return err
}
