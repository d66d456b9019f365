package gateway

import (
	"context"
	"io/fs"
	"time"

	"hiregate/gateway/resolve"
	"hiregate/store"
)

// Product is all that the engine needs to know of one application. Only Schema and Migrations are required.
type Product struct {
	// Schema is resolvers.Schema, which the generator writes.
	Schema resolve.Schema
	// Migrations holds the SQL files that make the stored types' tables, named as in 00001_tables.sql.
	// The engine adds its own tables, the policies and the grants.
	Migrations fs.FS
	// Hooks registers the rules of the workflow, with store.Before, store.After and the like.
	Hooks func(*store.Hooks)
	// Tasks is the product's recurring work.
	Tasks []Task
	// Letters holds the writer of each kind of letter that its hooks post.
	Letters map[string]LetterWriter
	// Exports lays out the lists that people export most. Any other list gets a column for each field.
	Exports []ExportLayout
	// Imports are what it takes in from spreadsheets.
	Imports []*ImportKind

	// Invited says whether an address may get an account although sign-up is closed. token is what the person gave
	// to signUp. It is nil if a sign-on provider has vouched for the address instead. Without Invited, nobody may.
	Invited func(ctx context.Context, system *store.Repo, email string, token *string) (bool, error)
	// Program is asked about each bearer token that has an underscore, which no session's has. It returns the id of the
	// row that is the viewer, of a type that a role names with `is`, or "" if the token is none of theirs.
	Program func(ctx context.Context, system *store.Repo, token string) (id string, err error)
	// Verified follows, in the same transaction, when someone first proves their account's address with a mailed link.
	Verified func(ctx context.Context, system *store.Repo, userID string) error
	// SignIn is told of each attempt to sign in with a password, of each sign-up, and of a provider's sign-in when its first
	// token arrives. userID is empty for an unknown address. After a password, a success shares the session's transaction.
	SignIn func(ctx context.Context, system *store.Repo, userID string, succeeded bool) error
	// SecretFields names the product's mutations that take a secret, so that guessing counts against the sign-in rate.
	SecretFields []string
}

// Task is recurring work. One server queues it, when it takes the lead and then at the interval, and any may run it.
// A run that fails is tried twice more. Runs can overlap, so it must be safe to run from several servers at once.
type Task struct {
	Name  string
	Every time.Duration
	// Run is given the time, so that a test can choose it.
	Run func(ctx context.Context, db *store.DB, now time.Time) error
}
