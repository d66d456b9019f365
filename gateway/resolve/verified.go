package resolve

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"

	"hiregate/fault"
	"hiregate/internal/engine/auth"
)

// EmailVerified reports whether the viewer's address is known to be theirs.
func EmailVerified(ctx context.Context) (bool, error) {
	repo := Repo(ctx)
	_, verified, err := repo.Secrets().AddressOf(ctx, repo.Viewer().UserID)
	return verified, err
}

// PendingEmail returns the address that the viewer has asked to change to, or nil.
func PendingEmail(ctx context.Context) (*string, error) { return auth.PendingAddress(ctx, Repo(ctx)) }

// VerifiedOnly is the gqlgen extension that refuses a person's mutations until their address is verified,
// but for those about the account itself. It goes after Scope.
type VerifiedOnly struct{}

var _ graphql.RootFieldInterceptor = VerifiedOnly{}

var openToUnverified = []string{
	"__typename", "signIn", "signUp", "signOut", "changePassword", "deleteAccount", "exportMyData",
	"requestPasswordReset", "resetPassword", "requestEmailVerification", "verifyEmail", "changeEmail",
}

// ExtensionName names the extension for gqlgen.
func (VerifiedOnly) ExtensionName() string { return "VerifiedOnly" }

// Validate has nothing to check.
func (VerifiedOnly) Validate(graphql.ExecutableSchema) error { return nil }

// InterceptRootField makes the check, in the field's transaction.
func (VerifiedOnly) InterceptRootField(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	if ctx.Value(mutationKey{}) == nil || Repo(ctx).Viewer().UserID == "" || slices.Contains(openToUnverified, graphql.GetRootFieldContext(ctx).Field.Name) {
		return next(ctx)
	}
	verified, err := EmailVerified(ctx)
	if verified {
		return next(ctx)
	}
	if err == nil {
		err = fault.New(fault.Forbidden, "confirm your e-mail address first, with the link that was mailed to it")
	}
	return failField(ctx, err)
}
