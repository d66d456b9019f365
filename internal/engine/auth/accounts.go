package auth

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/store"
)

// The methods here take the repository of a transaction that has not run a statement yet. They hash first,
// so that no connection is held meanwhile.

// Session is a session that was just opened.
type Session struct {
	Token     string
	ExpiresAt time.Time
	Viewer    *authz.Viewer
}

func passwordsOff() error {
	return fault.New(fault.Forbidden, "passwords are turned off on this server; use single sign-on")
}

// SignIn opens a session. An unknown address and a wrong password get the same answer, in the same time.
func (s *Service) SignIn(ctx context.Context, repo *store.Repo, email, password string) (*Session, error) {
	if !s.opts.PasswordSignIn {
		return nil, passwordsOff()
	}
	var named string
	userID, err := s.verify(ctx, repo, password, func(secrets store.Secrets) (_ string, err error) {
		named, _, err = secrets.UserAt(ctx, "email", email)
		return named, err
	})
	if err != nil {
		return nil, err
	}
	if userID == "" {
		// The field's transaction is undone, and gives its connection back before the record takes one.
		repo.Tx().Rollback(ctx)
		s.noteApart(ctx, repo.Viewer().TraceID, func(system *store.Repo) error { return s.noteAttempt(ctx, system, named, false) })
		return nil, fault.New(fault.Unauthenticated, "the e-mail address or the password is wrong")
	}
	return s.open(ctx, repo, userID)
}

// verify returns the id of the user whom find names, if the password is theirs, and "" otherwise.
func (s *Service) verify(ctx context.Context, repo *store.Repo, password string, find func(store.Secrets) (string, error)) (string, error) {
	var userID, hash string
	err := s.db.Read().Do(ctx, repo.Viewer().AsSystem(), func(system *store.Repo) (err error) {
		if userID, err = find(system.Secrets()); userID == "" {
			return err
		}
		hash, err = system.Secrets().PasswordHash(ctx, userID)
		return err
	})
	if err != nil {
		return "", err
	}
	if matches, err := s.hasher.check(ctx, hash, password); !matches {
		return "", err
	}
	if current, err := repo.Secrets().HoldPassword(ctx, userID, hash); !current {
		return "", err
	}
	return userID, nil
}

// ConfirmPassword refuses unless password, which the caller sent as field, is the viewer's own.
func (s *Service) ConfirmPassword(ctx context.Context, repo *store.Repo, field, password string) error {
	if err := RequireUser(repo.Viewer()); err != nil {
		return err
	}
	userID, err := s.verify(ctx, repo, password, func(store.Secrets) (string, error) { return repo.Viewer().UserID, nil })
	if err == nil && userID == "" {
		return fault.Input(field, "is wrong")
	}
	return err
}

// ConfirmOwner is ConfirmPassword for an account that can sign in with a password. For any other, the token has to do.
func (s *Service) ConfirmOwner(ctx context.Context, repo *store.Repo, field string, password *string) error {
	if err := RequireUser(repo.Viewer()); err != nil || !s.opts.PasswordSignIn {
		return err
	}
	var hash string
	err := s.db.Read().Do(ctx, repo.Viewer(), func(reader *store.Repo) (err error) {
		hash, err = reader.Secrets().PasswordHash(ctx, repo.Viewer().UserID)
		return err
	})
	switch {
	case err != nil || hash == "":
		return err
	case password == nil:
		return fault.Input(field, "is needed")
	}
	return s.ConfirmPassword(ctx, repo, field, *password)
}

func (s *Service) open(ctx context.Context, repo *store.Repo, userID string) (*Session, error) {
	token, hash := store.NewToken()
	session := &Session{Token: token, ExpiresAt: time.Now().Add(s.opts.SessionLifetime).Truncate(time.Second)}
	if err := repo.Secrets().OpenSession(ctx, hash, userID, session.ExpiresAt); err != nil {
		return nil, err
	}
	err := s.noteAttempt(ctx, repo, userID, true)
	if err != nil {
		return nil, err
	}
	session.Viewer, err = Refresh(ctx, repo.Tx(), &authz.Viewer{UserID: userID, Session: hash, TraceID: repo.Viewer().TraceID})
	return session, err
}

// SignUp creates an account without any role, and opens a session. Its address is not verified, even by an
// invitation's token: the admin who made the invitation knows that too.
func (s *Service) SignUp(ctx context.Context, repo *store.Repo, name, email, password string, invitationToken *string) (*Session, error) {
	if !s.opts.PasswordSignIn {
		return nil, passwordsOff()
	}
	if !s.opts.SignUp {
		if err := s.requireInvitation(ctx, repo, email, invitationToken); err != nil {
			return nil, err
		}
	}
	userID, err := s.create(ctx, repo, Account{name, email}, password)
	if err == nil && repo.SendsMail() {
		err = requestVerification(ctx, repo, userID)
	}
	if err != nil {
		return nil, err
	}
	return s.open(ctx, repo, userID)
}

func (s *Service) requireInvitation(ctx context.Context, repo *store.Repo, email string, token *string) error {
	if token == nil {
		return signUpClosed()
	}
	email, err := store.CleanEmail("email", email)
	if err != nil {
		return err
	}
	return s.db.Read().Do(ctx, repo.Viewer(), func(reader *store.Repo) error {
		invited, err := s.invited(ctx, reader.System(), email, token)
		if err == nil && !invited {
			return signUpClosed()
		}
		return err
	})
}

func (s *Service) invited(ctx context.Context, system *store.Repo, email string, token *string) (bool, error) {
	if s.product.Invited == nil {
		return false, nil
	}
	return s.product.Invited(ctx, system, email, token)
}

// Account is what every product's new account has.
type Account struct{ Name, Email string }

// insert returns the new account's id.
func (a Account) insert(ctx context.Context, repo *store.Repo) (string, error) {
	input := store.Where("name", a.Name).And(store.Where("email", a.Email))
	row, err := repo.System().Write(ctx, store.Write{Op: authz.Create, Type: repo.Policy().People, Input: input})
	if err != nil {
		return "", err
	}
	return row.Base().ID, nil
}

// CreateUser stores an account with its password for an operator, who so vouches for its address. It returns the account's id.
func (s *Service) CreateUser(ctx context.Context, repo *store.Repo, account Account, password string) (string, error) {
	id, err := s.create(ctx, repo, account, password)
	if err != nil {
		return "", err
	}
	return id, repo.Secrets().VerifyAddress(ctx, id)
}

func (s *Service) create(ctx context.Context, repo *store.Repo, account Account, password string) (string, error) {
	hash, err := s.hasher.hash(ctx, "password", password)
	if err != nil {
		return "", err
	}
	// The unique key cannot see that an account from before addresses were cleaned has this one.
	if twin, _, err := repo.Secrets().UserAt(ctx, "email", account.Email); err != nil {
		return "", err
	} else if twin != "" {
		return "", fault.Conflicting(fault.Duplicate, "another User has the same email")
	}
	id, err := account.insert(ctx, repo)
	if err != nil {
		return "", err
	}
	return id, repo.Secrets().SetPassword(ctx, id, hash, nil)
}

// DeleteAccount erases the viewer. Their address leads to more rows only if it is verified: otherwise it may be someone else's.
func (s *Service) DeleteAccount(ctx context.Context, repo *store.Repo, password *string) error {
	if err := s.ConfirmOwner(ctx, repo, "password", password); err != nil {
		return err
	}
	userID := repo.Viewer().UserID
	email, err := repo.Secrets().VerifiedAddress(ctx, userID)
	if err != nil {
		return err
	}
	erased, err := repo.Erase(ctx, store.Person{Email: email, IDs: []string{userID}})
	if err != nil {
		return err
	}
	// A restore undoes the erasure and all record of it alike, so only the log can say what to repeat.
	cmp.Or(s.opts.Log, slog.Default()).WarnContext(ctx, "erasing an account",
		"trace_id", repo.Viewer().TraceID, "ids", strings.Join(erased.Keys, ","), "warnings", erased.Warnings)
	return nil
}

// SignOut ends the viewer's session.
func (s *Service) SignOut(ctx context.Context, repo *store.Repo) error {
	if err := RequireUser(repo.Viewer()); err != nil {
		return err
	}
	if repo.Viewer().Session == nil {
		return fault.New(fault.Forbidden, "a provider's token works until it expires; drop it, and sign out at the provider")
	}
	return repo.Secrets().EndSession(ctx, repo.Viewer().Session)
}

// ChangePassword sets the viewer's password, and ends their other sessions.
func (s *Service) ChangePassword(ctx context.Context, repo *store.Repo, current, replacement string) error {
	if err := RequireUser(repo.Viewer()); err != nil {
		return err
	}
	if !s.opts.PasswordSignIn {
		return passwordsOff()
	}
	hash, err := s.hasher.hash(ctx, "newPassword", replacement)
	if err != nil {
		return err
	}
	if err := s.ConfirmPassword(ctx, repo, "currentPassword", current); err != nil {
		return err
	}
	return repo.ReplacePassword(ctx, repo.Viewer().UserID, hash, repo.Viewer().Session)
}

// ResetPassword sets a user's password for an operator, and ends all their sessions.
func (s *Service) ResetPassword(ctx context.Context, repo *store.Repo, userID, password string) error {
	hash, err := s.hasher.hash(ctx, "password", password)
	if err != nil {
		return err
	}
	return repo.ReplacePassword(ctx, userID, hash, nil)
}
