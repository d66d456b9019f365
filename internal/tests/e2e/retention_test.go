package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/recruiting/hiring"
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

const retentionPreview = `query($employer: ID!, $months: Int!) { retentionPreview(employerId: $employer, months: $months) {
	applications(first: 100) { totalCount nodes { id } } inquiries { nodes { id } } } }`

// rowsBeside is a digest of each row of the stored types that does not belong to the employer.
func rowsBeside(s *apitest.Server, employer string) (digests []string) {
	for _, t := range apitest.Policy().Types {
		if t.Tenant != nil {
			digests = append(digests, s.Column("SELECT '"+t.Name+" ' || md5(t::text) FROM "+t.Table+" t WHERE "+t.Tenant.In("t")+" <> $1", employer)...)
		}
	}
	return append(digests, s.Column("SELECT 'User ' || md5(t::text) FROM users t UNION ALL SELECT 'Candidate ' || md5(t::text) FROM candidates t WHERE user_id IS NOT NULL")...)
}

// ties lists the rows of any type that name both one of the subjects and one of the person's ids.
func ties(s *apitest.Server, subjects, person []string) (found []string) {
	for _, t := range apitest.Policy().Types {
		found = append(found, s.Column("SELECT '"+t.Name+" ' || t::text FROM "+t.Table+" t WHERE t::text ~ $1 AND t::text ~ $2",
			strings.Join(subjects, "|"), strings.Join(person, "|"))...)
	}
	return found
}

func TestRetentionAnonymizesWhatItsPreviewShowedAndNothingElse(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin, me := s.As(quillAdmin), s.As(hiddenSeeker)
	run := func() {
		t.Helper()
		if err := hiring.AnonymizeEnded(t.Context(), s.DB, time.Now()); err != nil {
			t.Fatal(err)
		}
	}
	person := s.Column("SELECT unnest(ARRAY[u.id, c.id]) FROM users u JOIN candidates c ON c.user_id = u.id WHERE u.email = $1", hiddenSeeker)
	mine := s.Value("SELECT id FROM applications WHERE candidate_id = $1 AND employer_id = $2 AND id IN (SELECT application_id FROM interviews)", person[1], quillstone)
	note := admin.Write(apitest.Create("Note", `applicationId: %q, text: "Knows Dana"`, mine))
	me.MoveThrough("Application", mine, "WITHDRAWN")
	open := s.Value("SELECT id FROM jobs WHERE employer_id = $1 AND status = 'PUBLISHED' AND id NOT IN (SELECT job_id FROM screening_questions)", quillstone)
	inquire := func(c *apitest.Client, email, to string) string {
		id := c.Write(apitest.Create("Inquiry", `jobId: %q, fullName: "Quentin Guest", email: %q`, open, email))
		admin.MoveThrough("Inquiry", id, to)
		return id
	}
	converted, spam := inquire(s.Guest(), "quentin@guest.example", "CONVERTED"), inquire(me, "other@guest.example", "SPAM")
	admin.MoveThrough("Application", s.Value("SELECT application_id FROM inquiries WHERE id = $1", converted), "REJECTED")
	s.Exec("UPDATE applications SET last_activity_at = now() - interval '7 months'")
	s.Exec("UPDATE inquiries SET updated_at = now() - interval '7 months'")
	recent := s.Value("SELECT id FROM applications WHERE employer_id = $1 AND stage = 'REJECTED' AND id NOT IN (SELECT application_id FROM inquiries WHERE application_id IS NOT NULL)", quillstone)
	s.Exec("UPDATE applications SET last_activity_at = now() - interval '5 months' WHERE id = $1", recent)
	due := s.Column("SELECT id FROM applications WHERE employer_id = $1 AND stage IN ('REJECTED', 'WITHDRAWN') AND id <> $2", quillstone, recent)
	anonymized := func() []string { return s.Column("SELECT id FROM applications WHERE anonymized_at IS NOT NULL") }

	preview := admin.Do(retentionPreview, apitest.Vars{"employer": quillstone, "months": 6}).Get("retentionPreview")
	apitest.SameSet(t, "the preview", due, preview.Get("applications.nodes").Each("id"))
	apitest.Equal(t, "the preview has the spam", slices.Contains(preview.Get("inquiries.nodes").Each("id"), spam), true)
	apitest.Equal(t, "another's preview", s.As(harborAdmin).Do(retentionPreview, apitest.Vars{"employer": quillstone, "months": 6}).Get("retentionPreview.applications.totalCount").Int(), 0)
	admin.Refused(fault.BadUserInput, retentionPreview, apitest.Vars{"employer": quillstone, "months": 0})
	run()
	apitest.Equal(t, "while it is off", len(anonymized()), 0)

	s.As(quillRecruiter).Refused(fault.Forbidden, apitest.Update("Employer", quillstone, "retentionMonths: 6"))
	admin.Refused(fault.BadUserInput, apitest.Update("Employer", quillstone, "retentionMonths: 0"))
	admin.Write(apitest.Update("Employer", quillstone, "retentionMonths: 6"))
	subjects := append(s.Column("SELECT id FROM interviews WHERE application_id = $1", mine), mine, note, spam)
	others, stages := rowsBeside(s, quillstone), s.Column("SELECT id || stage FROM applications ORDER BY 1")
	apitest.Equal(t, "there are ties to cut", len(ties(s, subjects, person)) > 3, true)
	run()
	run()
	apitest.SameSet(t, "what is anonymized", due, anonymized())
	apitest.SameSet(t, "others' rows", others, rowsBeside(s, quillstone))
	apitest.Equal(t, "the stages", s.Column("SELECT id || stage FROM applications ORDER BY 1"), stages)
	apitest.Equal(t, "what still ties the applicant to it", strings.Join(ties(s, subjects, person), "\n"), "")
	apitest.Equal(t, "what is left of the guest", strings.Join(ties(s, []string{"."}, []string{"Quentin", `guest\.example`, "Knows Dana"}), "\n"), "")
	apitest.Equal(t, "as the employer reads it", admin.Row("application", mine, "coverLetter resume { id } candidate { fullName email }").String(),
		`{"candidate":{"email":null,"fullName":"Erased person"},"coverLetter":null,"resume":null}`)
	apitest.Equal(t, "as the applicant does", me.Row("application", mine, "id").IsNull(), true)
	admin.Refused(fault.Conflict, apitest.Move("Application", s.Value("SELECT id FROM applications WHERE anonymized_at IS NOT NULL AND stage = 'REJECTED'"), "SCREENING"))

	// The functions are no way around the rules for a row that is not due.
	err := s.DB.Write().Do(t.Context(), new(authz.Viewer).AsSystem(), func(system *store.Repo) error {
		return system.Secrets().Call(t.Context(), "detach_applicant", recent, s.Value("SELECT candidate_id FROM applications WHERE id = $1", mine))
	})
	apitest.Equal(t, "detaching a recent one fails", err != nil, true)
}

func TestAMonthOfRetentionIsNeverShort(t *testing.T) {
	t.Parallel()
	retention, _ := hiring.NewRetention(quillstone, 1, time.Date(2027, 3, 31, 9, 0, 0, 0, time.UTC))
	apitest.Equal(t, "a month before 31 March", retention.EndedBefore.Format(time.DateTime), "2027-02-28 09:00:00")
}

func TestTheTrailAndNotificationsAreKeptUnlessGivenARetention(t *testing.T) {
	t.Parallel()
	var year app.Retention
	apitest.Equal(t, "a retention of a day is refused", year.UnmarshalText([]byte("24h")) != nil, true)
	if err := year.UnmarshalText([]byte("8760h")); err != nil {
		t.Fatal(err)
	}
	for _, retention := range []app.Retention{0, year} {
		s := apitest.Demo(t, func(c *app.Config) {
			settings := app.DefaultSettings()
			settings.AuditRetention, settings.NotificationRetention = retention, retention
			settings.Apply(c, false)
		})
		const old = "SELECT id FROM audit_events WHERE created_at < now() - interval '1 year' UNION ALL SELECT id FROM notifications WHERE created_at < now() - interval '1 year'"
		const all = "SELECT id FROM audit_events UNION ALL SELECT id FROM notifications"
		for _, table := range []string{"audit_events", "notifications"} {
			s.Exec("UPDATE " + table + " SET created_at = now() - CASE WHEN id::text < '8' THEN interval '13 months' ELSE interval '11 months' END")
		}
		want, gone := s.Column(all), s.Column(old)
		if retention != 0 {
			want = slices.DeleteFunc(want, func(id string) bool { return slices.Contains(gone, id) })
		}
		for _, task := range s.Tasks() {
			if strings.HasPrefix(task.Name, "old ") {
				apitest.Equal(t, task.Name, task.Run(t.Context(), s.DB, time.Now()), nil)
			}
		}
		apitest.Equal(t, "some are old and some are not", len(gone) > 0 && len(want) > 0, true)
		apitest.SameSet(t, "what is kept", want, s.Column(all))

		s.Exec("UPDATE audit_events SET created_at = now() - interval '29 days'")
		before := s.Value("SELECT count(*) FROM audit_events")
		apitest.Equal(t, "sweeping up to now", s.DB.Sweep(t.Context(), "drop_old_audit_events", time.Now()), nil)
		apitest.Equal(t, "the last 30 days", s.Value("SELECT count(*) FROM audit_events"), before)
	}
}
