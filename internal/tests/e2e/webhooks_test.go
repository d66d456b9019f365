package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/hooktest"
	"hiregate/seed"
)

// hookRig is a server on the demo data whose background work runs, with Quillstone's admin.
type hookRig struct {
	*apitest.Server
	t     *testing.T
	admin *apitest.Client
}

func sendingTo(networks ...string) apitest.Option {
	return func(c *app.Config) {
		c.Webhooks.AllowNetworks, c.Work.PollInterval, c.Product.Tasks = networks, 50*time.Millisecond, nil
	}
}

func keepWorking(t *testing.T, s *apitest.Server) {
	var working sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	working.Go(func() { s.Run(ctx) })
	t.Cleanup(func() { stop(); working.Wait() })
}

func newHookRig(t *testing.T, networks ...string) hookRig {
	s := apitest.Demo(t, sendingTo(networks...))
	keepWorking(t, s)
	return hookRig{s, t, s.As(quillAdmin)}
}

type hook struct{ id, secret, key string }

func (r hookRig) hook(level, url string, types ...string) hook {
	r.t.Helper()
	key := r.admin.Write(apitest.Create("ApiKey", `employerId: %q, name: "Sync", accessLevel: %s, readOnly: true`, quillstone, level))
	made := r.admin.Do(`mutation($key: ID!, $url: String!, $types: [String!]) {
		createWebhook(input: {apiKeyId: $key, url: $url, types: $types}) { id secret } }`, apitest.Vars{"key": key, "url": url, "types": append([]string{}, types...)})
	return hook{made.Get("createWebhook.id").String(), made.Get("createWebhook.secret").String(), key}
}

func (r hookRig) test(h hook) string {
	return r.admin.Write(fmt.Sprintf(`mutation { row: testWebhook(id: %q) { id } }`, h.id))
}

// tried waits until a delivery has been tried so often, and returns it from the log.
func (r hookRig) tried(h hook, id string, attempts int) apitest.JSON {
	r.t.Helper()
	for range 3000 {
		for _, d := range r.admin.Do(`query($id: ID!) { webhookDeliveries(webhookId: $id) { nodes { id status attempts responseStatus problem nextAttemptAt } } }`,
			apitest.Vars{"id": h.id}).Get("webhookDeliveries.nodes").List() {
			if d.Get("id").String() == id && d.Get("attempts").Int() >= attempts {
				return d
			}
		}
		time.Sleep(20 * time.Millisecond)
	}
	r.t.Fatalf("%s was not tried %d times", id, attempts)
	return apitest.JSON{}
}

func (r hookRig) draft() string {
	return r.admin.Write(apitest.Create("Job", `employerId: %q, title: "Draft"`, quillstone))
}

func (r hookRig) wantPost(receiver *hooktest.Receiver, h hook, event, id string) hooktest.Post {
	r.t.Helper()
	post := receiver.Next()
	if post.Type != event || post.Data.ID != id || !post.SignedWith(h.secret) {
		r.t.Fatalf("want a signed %s of %s, got %s %+v (signed: %t)", event, id, post.Type, post.Data, post.SignedWith(h.secret))
	}
	return post
}

func TestAWebhookDeliversItsKeysFeedOnceWhileAnotherReceiverHangs(t *testing.T) {
	t.Parallel()
	r, receiver, slow := newHookRig(t, hooktest.Network), hooktest.Start(t), hooktest.Start(t)
	keepWorking(t, apitest.Start(t, r.Database, sendingTo(hooktest.Network)))
	slow.Answer(hooktest.Hang)
	for range 8 { // More than the pool has connections.
		r.test(r.hook("ADMIN", slow.URL, "Report"))
		slow.Next()
	}
	r.draft()
	h := r.hook("VIEWER", receiver.URL, "jobs", "Offer")
	apitest.Equal(t, "stored", r.admin.Row("webhook", h.id, "types secret").String(), `{"secret":null,"types":["Job","Offer"]}`)

	// A viewer reads no offer, and nobody here reads another employer's draft.
	r.Exec("UPDATE offers SET notes = 'Changed'")
	r.As(harborAdmin).Do(apitest.Create("Job", `employerId: %q, title: "Theirs"`, harborline))
	job := r.draft()
	post := r.wantPost(receiver, h, "job.created", job)
	apitest.Equal(t, "data", post.Data.Type+" "+post.Data.Kind, "Job CREATED")
	apitest.Equal(t, "status", r.tried(h, post.ID(), 1).Get("status").String(), "SUCCEEDED")
	r.admin.Do(apitest.Delete("Job", job))
	r.wantPost(receiver, h, "job.removed", job)

	r.admin.Do(apitest.Update("Webhook", h.id, "isActive: false"))
	r.admin.Want("CONFLICT INVALID_MOVE", fmt.Sprintf(`mutation { testWebhook(id: %q) { id } }`, h.id))
	job = r.draft()
	r.admin.Do(apitest.Update("Webhook", h.id, "isActive: true"))
	r.wantPost(receiver, h, "job.created", job)

	r.Exec("TRUNCATE notifications")
	r.wantPost(receiver, h, "feed.reset", h.id)
	r.admin.Do(apitest.Delete("ApiKey", h.key))
	apitest.Equal(t, "left of it", r.Value("SELECT count(*) FROM webhook_endpoints WHERE webhook_id = $1", h.id), "0")
}

func TestAFailedDeliveryIsTriedForThreeDaysAndCanBeSentAgain(t *testing.T) {
	t.Parallel()
	r, receiver := newHookRig(t, hooktest.Network), hooktest.Start(t)
	receiver.Answer(hooktest.Status(http.StatusServiceUnavailable))
	h := r.hook("VIEWER", receiver.URL, "Report")
	id := r.test(h)
	first := r.tried(h, id, 1)
	apitest.Equal(t, "after one", first.Get("status").String()+first.Get("responseStatus").String(), "PENDING503")

	r.Exec("UPDATE webhook_deliveries SET next_attempt_at = now(), failing_since = now() - interval '71 hours' WHERE id = $1", id)
	apitest.Equal(t, "on the third day", r.tried(h, id, 2).Get("status").String(), "PENDING")
	r.Exec("UPDATE webhook_deliveries SET next_attempt_at = now(), failing_since = now() - interval '72 hours' WHERE id = $1", id)
	apitest.Equal(t, "after it", r.tried(h, id, 3).Get("status").String(), "FAILED")

	receiver.Answer(nil)
	r.admin.Do(fmt.Sprintf(`mutation { redeliverWebhookDelivery(id: %q) { id } }`, id))
	last := r.tried(h, id, 4)
	apitest.Equal(t, "redelivered", last.Get("status").String()+last.Get("problem").String(), "SUCCEEDEDnull")
	for range 4 {
		apitest.Equal(t, "webhook-id", r.wantPost(receiver, h, "webhook.test", h.id).ID(), id)
	}

	receiver.Answer(hooktest.Status(http.StatusGone))
	r.tried(h, r.test(h), 1)
	apitest.Equal(t, "active after 410", r.admin.Row("webhook", h.id, "isActive").Get("isActive").Bool(), false)
}

func TestARotatedSecretSignsBesideTheOldOneUnlessThatIsDropped(t *testing.T) {
	t.Parallel()
	r, receiver := newHookRig(t, hooktest.Network), hooktest.Start(t)
	h := r.hook("VIEWER", receiver.URL, "Report")
	rotate := func(immediately bool) string {
		return r.admin.Do(fmt.Sprintf(`mutation { w: rotateWebhookSecret(id: %q, immediately: %t) { secret } }`, h.id, immediately)).Get("w.secret").String()
	}
	signers := func(secrets ...string) (signs []bool) {
		r.test(h)
		post := receiver.Next()
		for _, secret := range secrets {
			signs = append(signs, post.SignedWith(secret))
		}
		return signs
	}
	second := rotate(false)
	apitest.Equal(t, "within a day", signers(h.secret, second), []bool{true, true})
	r.Exec("UPDATE webhook_endpoints SET former_until = former_until - interval '1 day'")
	apitest.Equal(t, "after it", signers(h.secret, second), []bool{false, true})
	apitest.Equal(t, "at once", signers(second, rotate(true)), []bool{false, true})
}

func TestAWebhookReachesNoAddressThatIsNotAllowedAndFollowsNoRedirect(t *testing.T) {
	t.Parallel()
	closed, behind := newHookRig(t), hooktest.Start(t)
	for _, url := range []string{behind.URL, strings.Replace(behind.URL, "127.0.0.1", "localhost", 1)} {
		h := closed.hook("VIEWER", url, "Report")
		apitest.Equal(t, url, closed.tried(h, closed.test(h), 1).Get("problem").String(), "The address is not public, so it was not dialled.")
	}

	open, redirecting := newHookRig(t, hooktest.Network), hooktest.Start(t)
	redirecting.Answer(http.RedirectHandler(behind.URL, http.StatusTemporaryRedirect).ServeHTTP)
	h := open.hook("VIEWER", redirecting.URL, "Report")
	d := open.tried(h, open.test(h), 1)
	apitest.Equal(t, "a redirect", d.Get("status").String()+d.Get("responseStatus").String(), "PENDING307")

	unknown := hooktest.StartTLS(t)
	secure := open.hook("VIEWER", unknown.URL, "Report")
	apitest.Equal(t, "HTTPS", open.tried(secure, open.test(secure), 1).Get("problem").String(), "The receiver's certificate is not trusted.")

	// Nor does what is queued go out for a key that has stopped working.
	open.admin.Do(apitest.Update("Webhook", h.id, "url: %q", behind.URL))
	open.Exec("UPDATE api_keys SET revoked_at = now() WHERE id = $1", h.key)
	open.Exec("UPDATE webhook_deliveries SET next_attempt_at = now() WHERE webhook_id = $1", h.id)
	apitest.Equal(t, "a revoked key", open.tried(h, d.Get("id").String(), 2).Get("status").String(), "FAILED")
	apitest.Equal(t, "posts", behind.Unread()+unknown.Unread(), 0)
}

func TestOnlyAnAdminOfTheEmployerReachesAWebhook(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		admin, url := s.As(quillAdmin), hooktest.Start(t).URL
		webhook, delivery, key := seed.ID("webhook", "quillstone"), seed.ID("delivery", "quillstone/first"), seed.ID("apiKey", "quillstone/sync")
		list := fmt.Sprintf(`query($after: String) { d: webhookDeliveries(webhookId: %q, first: 1, after: $after) { nodes { status } pageInfo { endCursor } } }`, webhook)
		page := admin.Do(list).Get("d")
		next := admin.Do(list, apitest.Vars{"after": page.Get("pageInfo.endCursor").String()}).Get("d")
		apitest.Equal(t, "newest first", append(page.Get("nodes").Each("status"), next.Get("nodes").Each("status")...), []string{"FAILED", "SUCCEEDED"})
		apitest.Equal(t, "another's log", s.As(harborAdmin).Do(list).Get("d.nodes").String(), "[]")
		s.As(quillRecruiter).Want("FORBIDDEN", list)

		made := admin.Do(fmt.Sprintf(`mutation { k: createApiKey(input: {employerId: %q, name: "All", accessLevel: ADMIN}) { id token } }`,
			quillstone))
		program := s.WithToken(made.Get("k.token").String())
		program.Want("OK", apitest.Create("Webhook", "apiKeyId: %q, url: %q", made.Get("k.id").String(), url))
		for _, write := range []string{
			apitest.Create("Webhook", "apiKeyId: %q, url: %q", key, url),
			fmt.Sprintf(`mutation { rotateWebhookSecret(id: %q) { secret } }`, webhook),
			fmt.Sprintf(`mutation { testWebhook(id: %q) { id } }`, webhook),
			fmt.Sprintf(`mutation { redeliverWebhookDelivery(id: %q) { id } }`, delivery),
		} {
			s.As(harborAdmin).Want("NOT_FOUND", write)
			s.As(quillRecruiter).Want("FORBIDDEN", write)
			s.As(platformOps).Want("FORBIDDEN", write)
			// Without the gateway's conditions, only row security stands in the way, and that guards only the row.
			if !strings.HasSuffix(t.Name(), "database_only") || strings.Contains(write, "createWebhook") {
				program.Want("FORBIDDEN", write)
			}
		}
		admin.Want("NOT_FOUND", fmt.Sprintf(`mutation { redeliverWebhookDelivery(id: %q) { id } }`, noSuchID))
		admin.Want("BAD_USER_INPUT input.types", apitest.Create("Webhook", `apiKeyId: %q, url: %q, types: ["Hire"]`, key, url))
		admin.Want("BAD_USER_INPUT input.url", apitest.Create("Webhook", `apiKeyId: %q, url: "not an address"`, key))
	})
}
