package e2e

import (
	"testing"
	"time"

	"hiregate/internal/testkit/apitest"
)

func TestAKeptKeyEndsWhenItsTimeComes(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	key, id := keyFrom(s, quillAdmin, "accessLevel: VIEWER")
	const query = "{ applications { totalCount } }"
	key.Do(query)
	end := time.Now().Add(2 * time.Second)
	s.Exec("UPDATE api_keys SET expires_at = $2 WHERE id = $1", id, end)
	// These leave the key's viewer kept, with a proof that no write will void.
	key.Try(query)
	key.Try(query)
	time.Sleep(time.Until(end))
	key.Want("UNAUTHENTICATED", query)
}
