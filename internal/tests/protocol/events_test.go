package protocol

import (
	"slices"
	"strings"
	"testing"

	"hiregate/fault"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/pgtest"
)

const (
	applicationEvents = `subscription($employer: ID, $job: ID) {
		e: applicationChanged(employerId: $employer, jobId: $job) { kind id node { id rating job { title } } } }`
	interviewEvents = `subscription($job: ID) { e: interviewChanged(jobId: $job) { kind id node { id feedback } } }`
)

func applicationAt(s *apitest.Server, employer string) string {
	return s.Value(`SELECT id FROM applications a WHERE employer_id = $1 AND stage = 'APPLIED'
		AND NOT EXISTS (SELECT FROM candidates c WHERE c.id = a.candidate_id AND c.email IN ($2, $3)) ORDER BY id`,
		employer, seeker, hiddenSeeker)
}

func applicationOf(s *apitest.Server, email, where string) string {
	return s.Value(`SELECT a.id FROM applications a JOIN candidates c ON c.id = a.candidate_id JOIN users u ON u.id = c.user_id
		WHERE u.email = $1 AND `+where, email)
}

// touch changes an application's rating, and returns the new one.
func touch(c *apitest.Client, id string) int {
	rating := c.Do(`query($id: ID!) { application(id: $id) { rating } }`, vars{"id": id}).Get("application.rating").Int()%5 + 1
	c.Do(`mutation($id: ID!, $r: Int!) { updateApplication(id: $id, input: {rating: $r}) { id } }`, vars{"id": id, "r": rating})
	return rating
}

func book(c *apitest.Client, application string) string {
	return c.Do(`mutation($a: ID!) { createInterview(input: {applicationId: $a, scheduledAt: "2099-01-01T10:00:00Z"}) { id } }`,
		vars{"a": application}).Get("createInterview.id").String()
}

// hears asserts what comes next. Events keep their order, so it also shows that nothing came before.
func hears(t *testing.T, socket *apitest.Socket, kind, id string) apitest.JSON {
	t.Helper()
	event := socket.Event().Get("e")
	if event.Get("kind").String() != kind || event.Get("id").String() != id || event.Get("node").IsNull() != (kind == "REMOVED") {
		t.Fatalf("want %s %s, got %s", kind, id, event)
	}
	return event.Get("node")
}

func TestEachEventIsLoadedAndAuthorizedAfresh(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		admin, application := s.As(quillAdmin), applicationAt(s, quillstone)
		// The recruiter has a second seat, whose event shows that the third was passed over and is not late.
		s.Exec(`INSERT INTO employer_members (id, employer_id, user_id, access_level, is_active, created_at, updated_at)
			SELECT gen_random_uuid(), $1, id, 'VIEWER', true, now(), now() FROM users WHERE email = $2`, harborline, quillRecruiter)
		socket := s.As(quillRecruiter).Subscribe(applicationEvents)

		rating := touch(admin, application)
		equal(t, "rating", hears(t, socket, "UPDATED", application).Get("rating").Int(), rating)

		s.Exec("UPDATE jobs SET title = 'Renamed' WHERE id = (SELECT job_id FROM applications WHERE id = $1)", application)
		touch(admin, application)
		equal(t, "title", hears(t, socket, "UPDATED", application).Get("job.title").String(), "Renamed")

		member := s.Value("SELECT m.id FROM employer_members m JOIN users u ON u.id = user_id WHERE email = $1 AND employer_id = $2",
			quillRecruiter, quillstone)
		admin.Do(`mutation($id: ID!) { updateEmployerMember(id: $id, input: {isActive: false}) { id } }`, vars{"id": member})
		touch(admin, application)
		other := applicationAt(s, harborline)
		touch(s.As(harborAdmin), other)
		hears(t, socket, "UPDATED", other)
	})
}

func TestEventsReachExactlyTheReadersOfTheRow(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	platform := s.As(platformAdmin)
	readers := map[string]*apitest.Client{"platform at Harborline": platform.At(harborline)}
	for _, email := range []string{platformAdmin, quillAdmin, harborAdmin, "consultant@agency.example", seeker, hiddenSeeker} {
		readers[email] = s.As(email)
	}
	sockets := map[string]*apitest.Socket{}
	for name, reader := range readers {
		sockets[name] = reader.Subscribe(applicationEvents)
	}
	// One application of each employer, and all of the seekers'. The second round bounds the first.
	written := s.Column(`SELECT min(id::text) FROM applications GROUP BY employer_id UNION
		SELECT a.id::text FROM applications a JOIN candidates c ON c.id = a.candidate_id JOIN users u ON u.id = c.user_id
		WHERE u.email IN ($1, $2)`, seeker, hiddenSeeker)
	written = append(written, written...)
	for _, id := range written {
		touch(platform, id)
	}
	for name, reader := range readers {
		heard := 0
		for _, id := range written {
			row := reader.Do(`query($id: ID!) { application(id: $id) { rating } }`, vars{"id": id}).Get("application")
			if !row.IsNull() {
				heard++
				equal(t, name+": rating is masked", hears(t, sockets[name], "UPDATED", id).Get("rating").IsNull(), row.Get("rating").IsNull())
			}
		}
		if heard == 0 || (heard == len(written)) != (name == platformAdmin) {
			t.Errorf("%s heard %d of %d", name, heard, len(written))
		}
	}
}

func TestFiltersNarrowASubscription(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	platform, wanted := s.As(platformAdmin), applicationAt(s, harborline)
	job := s.Value("SELECT job_id FROM applications WHERE id = $1", wanted)
	sibling := s.Value("SELECT id FROM applications WHERE employer_id = $1 AND job_id <> $2 AND stage = 'APPLIED'", harborline, job)
	byEmployer := platform.Subscribe(applicationEvents, vars{"employer": strings.ToUpper(harborline)})
	byJob := platform.Subscribe(applicationEvents, vars{"job": job})
	interviewsByJob := platform.Subscribe(interviewEvents, vars{"job": job})

	for _, id := range []string{applicationAt(s, quillstone), sibling, wanted} {
		touch(platform, id)
	}
	hears(t, byEmployer, "UPDATED", sibling)
	hears(t, byEmployer, "UPDATED", wanted)
	hears(t, byJob, "UPDATED", wanted)
	book(platform, sibling)
	hears(t, interviewsByJob, "CREATED", book(platform, wanted))

	equal(t, "a bad id", platform.Subscribe(applicationEvents, vars{"job": "7"}).Next().Errors[0].Extensions.Field, "jobId")
	equal(t, "a guest", s.Guest().Subscribe(applicationEvents).Next().Code(), fault.Unauthenticated)
}

func TestARemovalReachesOnlyThoseWhoCouldReadTheRow(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin, platform, harbor := s.As(quillAdmin), s.As(platformAdmin), s.As(harborAdmin)
	application := applicationOf(s, hiddenSeeker, "a.stage = 'INTERVIEW'")
	rounds := s.Column("SELECT id FROM interviews WHERE application_id = $1 ORDER BY id", application)
	staff, owner := admin.Subscribe(interviewEvents), s.As(hiddenSeeker).Subscribe(interviewEvents)
	applications := s.As(hiddenSeeker).Subscribe(applicationEvents)
	// The notice is routed to the last two, and only the read rule keeps it from them.
	outsiders := []*apitest.Socket{harbor.Subscribe(interviewEvents), platform.At(harborline).Subscribe(interviewEvents)}
	outsiders = append(outsiders, s.As(quillRecruiter).Subscribe(interviewEvents))
	s.Exec("UPDATE employer_members SET is_active = false WHERE user_id = (SELECT id FROM users WHERE email = $1)", quillRecruiter)
	join(s, harbor, harborline, quillRecruiter)

	admin.Do(`mutation($id: ID!) { deleteInterview(id: $id) { deletedId } }`, vars{"id": rounds[0]})
	platform.Do(`mutation($id: ID!) { deleteApplication(id: $id) { deletedId } }`, vars{"id": application})
	for _, socket := range []*apitest.Socket{staff, owner} {
		hears(t, socket, "REMOVED", rounds[0])
		hears(t, socket, "REMOVED", rounds[1])
	}
	hears(t, applications, "REMOVED", application)
	marker := book(harbor, applicationAt(s, harborline))
	for _, socket := range outsiders {
		hears(t, socket, "CREATED", marker)
	}
}

// join seats a user at an employer through the API, so that servers hear of it.
func join(s *apitest.Server, admin *apitest.Client, employer, email string) {
	token := admin.Do(`mutation($e: ID!, $to: String!) { createInvitation(input: {employerId: $e, email: $to, accessLevel: VIEWER}) { token } }`,
		vars{"e": employer, "to": email}).Get("createInvitation.token").String()
	s.As(email).Do(`mutation($t: String!) { acceptInvitation(token: $t) { id } }`, vars{"t": token})
}

func TestALongNoteArrivesOnAnotherServer(t *testing.T) {
	t.Parallel()
	writing := apitest.Demo(t)
	listening := apitest.Start(t, writing.Database)
	interview := writing.Value("SELECT id FROM interviews WHERE employer_id = $1", quillstone)
	socket := listening.As(quillRecruiter).Subscribe(interviewEvents)

	note := strings.Repeat("A thorough note. ", 1300) + "End."
	writing.As(quillAdmin).Do(`mutation($id: ID!, $note: String) { updateInterview(id: $id, input: {feedback: $note}) { id } }`,
		vars{"id": interview, "note": note})
	equal(t, "the note is whole", hears(t, socket, "UPDATED", interview).Get("feedback").String() == note, true)
}

func TestAWriteThatIsUndoneIsNotAnnounced(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin, mine := s.As(quillAdmin), applicationAt(s, quillstone)
	socket := admin.Subscribe(interviewEvents)
	admin.Refused(fault.NotFound, `mutation($mine: ID!, $theirs: ID!) { createInterviews(inputs: [
		{applicationId: $mine, scheduledAt: "2099-01-01T10:00:00Z"}, {applicationId: $theirs, scheduledAt: "2099-01-01T10:00:00Z"}]) { id } }`,
		vars{"mine": mine, "theirs": applicationAt(s, harborline)})
	hears(t, socket, "CREATED", book(admin, mine))
}

func TestANotificationReachesItsUserAlone(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	const added = `subscription { notificationAdded { user { email } } }`
	emails := []string{seeker, hiddenSeeker}
	sockets := []*apitest.Socket{s.As(seeker).Subscribe(added), s.As(hiddenSeeker).Subscribe(added)}
	platform := s.As(platformAdmin)
	for _, email := range slices.Concat(emails, emails) {
		book(platform, applicationOf(s, email, "a.stage IN ('APPLIED', 'SCREENING', 'INTERVIEW', 'OFFER')"))
	}
	for i, socket := range slices.Concat(sockets, sockets) {
		equal(t, "user", socket.Event().Get("notificationAdded.user.email").String(), emails[i%2])
	}
}

func TestLosingTheListenerEndsSubscriptions(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, func(c *app.Config) { c.Store.ListenURL = c.Store.URL + "&application_name=listener" })
	admin, application := s.As(quillAdmin), applicationAt(s, quillstone)
	socket := admin.Subscribe(applicationEvents)
	killListener(t, s)
	touch(admin, application)
	equal(t, "code", socket.Next().Code(), fault.Unavailable)

	// The socket stays open. A new subscription is refused until the listener is back, and then works.
	for {
		socket.Start(vars{"query": applicationEvents})
		touch(admin, application)
		if reply := socket.Next(); reply.Code() != fault.Unavailable {
			equal(t, "id", reply.Data.Get("e.id").String(), application)
			return
		}
	}
}

func TestAThousandSubscribersGetOnlyTheirOwnEvents(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	platform := s.As(platformAdmin)
	// Members with one seat and no profile, as "email application".
	members := s.Column(`SELECT u.email || ' ' || (SELECT min(a.id::text) FROM applications a WHERE a.employer_id = m.employer_id)
		FROM employer_members m JOIN users u ON u.id = m.user_id
		WHERE m.is_active AND m.employer_id IN (SELECT employer_id FROM applications)
		AND (SELECT count(*) FROM employer_members WHERE user_id = u.id) = 1`)
	clients, listeners := map[string]*apitest.Client{}, map[string][]*apitest.Socket{}
	for i := range 1000 {
		email, application, _ := strings.Cut(members[i%len(members)], " ")
		if clients[email] == nil {
			clients[email] = s.As(email)
		}
		listeners[application] = append(listeners[application], clients[email].Subscribe(`subscription { e: applicationChanged { kind id node { id } } }`))
	}
	if len(listeners) < 8 {
		t.Fatalf("only %d employers", len(listeners))
	}
	s.Statements()
	// Each hears its own twice running, so nobody else's came before or between.
	for range 2 {
		for application := range listeners {
			touch(platform, application)
		}
	}
	for application, sockets := range listeners {
		for _, socket := range sockets {
			hears(t, socket, "UPDATED", application)
			hears(t, socket, "UPDATED", application)
		}
	}
	// A delivery loads the viewer and the row. A subscriber at another employer costs nothing.
	const deliveries, perWrite = 2 * 1000, 20
	if got, most := len(s.Statements()), 2*deliveries+2*len(listeners)*perWrite; got > most {
		t.Errorf("%d statements, want at most %d", got, most)
	}
}

func killListener(t *testing.T, s *apitest.Server) {
	t.Helper()
	var killed int
	err := pgtest.Open(t, s.Database.RuntimeURL).QueryRow(`SELECT count(pg_terminate_backend(pid, 60000)) FROM pg_stat_activity
		WHERE datname = current_database() AND application_name = 'listener'`).Scan(&killed)
	if err != nil || killed != 1 {
		t.Fatalf("ended %d listeners: %v", killed, err)
	}
}
