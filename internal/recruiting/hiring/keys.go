package hiring

import (
	"context"
	"strings"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

const (
	// keyPrefix starts every key's token, so that a secret scanner can match it.
	keyPrefix = "hgk_"
	// maxKeys bounds an employer's keys, since each has a rate of its own.
	maxKeys = 100
)

func registerKeys(hooks *store.Hooks) {
	registerWebhooks(hooks)
	// Seats lock their employer too, so no key is made while its maker is being removed.
	store.LockUnder(hooks, ats.ApiKeyField.Employer)
	store.Before(hooks, onCreate, draftKey)
	store.After(hooks, onCreate, func(ctx context.Context, c store.Change[ats.ApiKey]) error {
		return store.TokensOf[ats.ApiKey](c.System).Keep(ctx, store.HashToken(*c.Row.Token), c.Row.ID)
	})
	store.After(hooks, on(authz.Update, authz.Delete), func(ctx context.Context, c store.Change[ats.ApiKey]) error {
		return c.System.RecheckSockets(ctx, c.Row.ID)
	})
	store.After(hooks, on(authz.Update, authz.Delete), func(ctx context.Context, c store.Change[ats.EmployerMember]) error {
		if !administers(c.Previous) || c.Op == authz.Update && administers(c.Row) {
			return nil
		}
		if err := pauseWebhooks(ctx, c.Event, c.Row.UserID, c.Row.EmployerID); err != nil {
			return err
		}
		return revokeKeys(ctx, c.Event, c.Row.UserID, c.Row.EmployerID)
	})
}

func draftKey(ctx context.Context, c store.Change[ats.ApiKey]) error {
	if c.Row.ExpiresAt != nil && !c.Row.ExpiresAt.After(c.Now) {
		return c.Refuse(ats.ApiKeyField.ExpiresAt, "must be in the future")
	}
	keys, err := store.Find(ctx, c.System, ats.ApiKeyWhere.EmployerID(c.Row.EmployerID))
	if len(keys) >= maxKeys {
		return fault.Input(c.Path("employer"), "has %d API keys, which is the most; delete one first", maxKeys)
	}
	secret, _ := store.NewToken()
	c.Row.Token, c.Row.TokenEnd = new(keyPrefix+secret), secret[len(secret)-4:]
	return err
}

// revokeKeys ends the keys of someone who is no longer an admin, since they have seen the tokens. The role API_KEY
// stops those keys by itself. This keeps them from working again when the person is seated again, and says so.
func revokeKeys(ctx context.Context, e *store.Event, maker, employerID string) error {
	keys, err := store.Find(ctx, e.System, ats.ApiKeyWhere.EmployerID(employerID))
	if err != nil {
		return err
	}
	revoked := false
	for _, key := range keys {
		if key.RevokedAt == nil && key.CreatedByID != nil && *key.CreatedByID == maker {
			if _, err := store.Update(ctx, e.System, key.ID, func(k *ats.ApiKey) { k.RevokedAt = &e.Now }); err != nil {
				return err
			}
			revoked = true
		}
	}
	if !revoked {
		return nil
	}
	return about(e).tell(ctx, admins(employerID), ats.NotificationKindMembershipChanged,
		"The API keys that a former admin made have stopped working. Replace those that are in use.")
}

// KeyOf returns the id of the API key that has the token, or "" if none does.
func KeyOf(ctx context.Context, system *store.Repo, token string) (string, error) {
	if !strings.HasPrefix(token, keyPrefix) {
		return "", nil
	}
	return store.TokensOf[ats.ApiKey](system).Use(ctx, store.HashToken(token), ats.ApiKeyField.LastUsedAt.In(system))
}

// nameKey says in an entry of the trail which key wrote. Another employer's trail takes a key for a guest.
func nameKey(ctx context.Context, system *store.Repo, entry *ats.AuditEvent) error {
	id := system.Viewer().ActingProgram()
	if id == "" {
		return nil
	}
	key, err := store.Get[ats.ApiKey](ctx, system, id)
	if key != nil && (entry.EmployerID == nil || *entry.EmployerID == key.EmployerID) {
		entry.APIKeyID, entry.APIKeyName = &key.ID, &key.Name
	}
	return err
}
