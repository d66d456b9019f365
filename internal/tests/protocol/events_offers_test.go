package protocol

import (
	"testing"

	"hiregate/internal/testkit/apitest"
)

func TestASeekerHearsOfAnOfferOnlyOnceItIsSent(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	const events = `subscription { e: offerChanged { kind id node { id status } } }`
	admin, platform := s.As("consultant@agency.example"), s.As(platformAdmin)
	application := applicationOf(s, hiddenSeeker, "a.stage = 'OFFER'")
	sent := s.Value("SELECT id FROM offers WHERE application_id = $1", application)
	staff, owner, outsider := admin.Subscribe(events), s.As(hiddenSeeker).Subscribe(events), s.As(harborAdmin).Subscribe(events)
	remove := func(id string) {
		platform.Do(`mutation($id: ID!) { deleteOffer(id: $id) { deletedId } }`, vars{"id": id})
	}

	admin.Do(`mutation($id: ID!) { moveOffer(id: $id, to: WITHDRAWN) { id } }`, vars{"id": sent})
	hears(t, staff, "UPDATED", sent)
	hears(t, owner, "UPDATED", sent)
	draft := admin.Do(`mutation($a: ID!) { createOffer(input: {applicationId: $a}) { id } }`, vars{"a": application}).Get("createOffer.id").String()
	hears(t, staff, "CREATED", draft)
	remove(draft)
	hears(t, staff, "REMOVED", draft)
	remove(sent)
	hears(t, owner, "REMOVED", sent)

	marker := s.Value("SELECT id FROM offers WHERE employer_id = $1", harborline)
	remove(marker)
	hears(t, outsider, "REMOVED", marker)
}
