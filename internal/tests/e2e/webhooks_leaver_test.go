package e2e

import (
	"testing"

	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
)

func TestAFormerAdminsWebhookOnAnothersKeyIsPaused(t *testing.T) {
	t.Parallel()
	s := quietDemo(t)
	leaver, admin := seatAt(s, quillstone, "leaver", "ADMIN"), s.As(quillAdmin)
	making := apitest.Create("Webhook", `apiKeyId: %q, url: "https://receiver.example/in"`, seed.ID("apiKey", "quillstone/sync"))
	theirs, kept := s.As(leaver).Write(making), admin.Write(making)
	admin.Do(apitest.Update("EmployerMember", seatOf(s, quillstone, leaver), "accessLevel: RECRUITER"))
	wantRow(t, admin, "webhook", theirs, "isActive", "false")
	wantRow(t, admin, "webhook", kept, "isActive", "true")
}
