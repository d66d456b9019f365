package protocol

import (
	"testing"

	"hiregate/fault"
	"hiregate/internal/testkit/apitest"
)

const resumedInterviews = `subscription($after: String) { e: interviewChanged(after: $after) { kind id cursor node { id } } }`

func TestASubscriptionResumesAfterACursor(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin, harbor, application := s.As(quillAdmin), s.As(harborAdmin), applicationAt(s, quillstone)
	first := admin.Subscribe(resumedInterviews)
	booked := book(admin, application)
	cursor := first.Event().Get("e.cursor").String()
	_ = first.Conn.CloseNow()

	missed := book(admin, application)
	book(harbor, applicationAt(s, harborline))
	admin.Do(apitest.Delete("Interview", booked))
	s.Exec("UPDATE interviews SET round = 2 WHERE id = $1", missed)

	// Another server has never seen these writes go by.
	resumed := apitest.Start(t, s.Database).As(quillAdmin).Subscribe(resumedInterviews, vars{"after": cursor})
	live := book(admin, application)
	hears(t, resumed, "CREATED", missed)
	hears(t, resumed, "REMOVED", booked)
	hears(t, resumed, "UPDATED", missed)
	hears(t, resumed, "CREATED", live)

	feed := admin.Do(`query($after: String) { changes(after: $after, types: ["Interview"]) { nodes { id } } }`, vars{"after": cursor})
	apitest.Equal(t, "the feed after an event's cursor", feed.Get("changes.nodes").Each("id"), []string{missed, booked, missed, live})
	equal(t, "another's cursor", harbor.Subscribe(resumedInterviews, vars{"after": cursor}).Next().Code(), fault.BadUserInput)
}

func TestResumingTellsNothingOfWhatWentBeforeASeat(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	newcomer, harbor, application := s.As(quillRecruiter), s.As(harborAdmin), applicationAt(s, harborline)
	cursor := newcomer.Do(`{ changeCursor }`).Get("changeCursor").String()
	harbor.Do(apitest.Delete("Interview", book(harbor, application)))
	join(s, harbor, harborline, quillRecruiter)
	marker := book(harbor, application)
	hears(t, newcomer.Subscribe(resumedInterviews, vars{"after": cursor}), "CREATED", marker)
}

func TestASubscriberHearsOfASeatAndAWriteThatWereMadeInSQL(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	socket, application := s.As(quillRecruiter).Subscribe(applicationEvents), applicationAt(s, harborline)
	s.Exec(`INSERT INTO employer_members (id, employer_id, user_id, access_level, is_active, created_at, updated_at)
		SELECT gen_random_uuid(), $1, id, 'VIEWER', true, now(), now() FROM users WHERE email = $2`, harborline, quillRecruiter)
	s.Exec("UPDATE applications SET rating = 5 WHERE id = $1", application)
	equal(t, "rating", hears(t, socket, "UPDATED", application).Get("rating").Int(), 5)
}
