package seed_test

import (
	"fmt"
	"testing"

	"hiregate/internal/engine/password"
	"hiregate/seed"
)

func TestTheDemoHasItsPublishedCounts(t *testing.T) {
	t.Parallel()
	db := open(t, demo)
	for table, want := range map[string]string{
		"employer_members": "30", "candidate_credentials": "30", "skills": "60", "credential_types": "15",
		"interviews": "40", "inquiries": "8", "reports": "6", "invitations": "2", "candidates WHERE user_id IS NULL AND employer_id IS NULL": "2",
		"interviews WHERE scheduled_at BETWEEN now() AND now() + '14 days'": "40",
	} {
		expect(t, db, want, "SELECT count(*) FROM "+table)
	}
	for _, c := range []struct{ table, column, want string }{
		{"employers", "status", "PENDING 2, SUSPENDED 1, VERIFIED 9"},
		{"jobs", "status", "CLOSED 3, DRAFT 4, PAUSED 3, PENDING_REVIEW 6, PUBLISHED 22, REJECTED 2"},
		{"candidates", "profile_visibility", "HIDDEN 13, LIMITED 48, PUBLIC 19"},
		{"applications", "stage", "APPLIED 88, HIRED 9, INTERVIEW 28, OFFER 14, REJECTED 15, SCREENING 46"},
		{"offers", "status", "APPROVED 3, DECLINED 1, DRAFT 2, PENDING_APPROVAL 3, SENT 5"},
	} {
		expect(t, db, c.want, fmt.Sprintf(`
			SELECT string_agg(value || ' ' || n, ', ' ORDER BY value) FROM (SELECT %s AS value, count(*) n FROM %s GROUP BY 1) t`, c.column, c.table))
	}
}

func TestTheDemoLooksWorkedOn(t *testing.T) {
	t.Parallel()
	db := open(t, demo)
	expect(t, db, "0", "SELECT count(*) FROM applications WHERE stage NOT IN ('HIRED', 'REJECTED') AND last_activity_at < now() - interval '13 days'")
	expect(t, db, seed.ID("candidate", "candidate01"), "SELECT candidate_id FROM applications ORDER BY applied_at DESC LIMIT 1")
	expect(t, db, "9", "SELECT count(DISTINCT employer_id) FROM interviews WHERE scheduled_at < now() + '21 hours'")
}

func TestEachDemoEmployerHasItsShare(t *testing.T) {
	t.Parallel()
	db := open(t, demo)
	for employer, want := range map[string]string{"quillstone": "3 5 24 70 27 10 2", "harborline": "3 5 24 69 31 6 2"} {
		expect(t, db, want, `SELECT concat_ws(' ',
			(SELECT count(*) FROM employer_members WHERE employer_id = $1),
			(SELECT count(*) FROM jobs WHERE employer_id = $1),
			(SELECT count(*) FROM jobs WHERE employer_id = $1 OR status = 'PUBLISHED'),
			(SELECT count(*) FROM candidates WHERE profile_visibility <> 'HIDDEN' OR id IN (SELECT candidate_id FROM applications WHERE employer_id = $1)),
			(SELECT count(*) FROM applications WHERE employer_id = $1),
			(SELECT count(*) FROM interviews WHERE employer_id = $1),
			(SELECT count(*) FROM offers WHERE employer_id = $1))`, seed.ID("employer", employer))
	}
	expect(t, db, "Brightwell ADMIN, Ironvale VIEWER", `
		SELECT string_agg(short_name || ' ' || access_level, ', ' ORDER BY short_name)
		FROM employer_members m JOIN employers e ON e.id = m.employer_id WHERE user_id = $1`, seed.ID("user", "consultant@agency.example"))
}

func TestTheSeekerPersonasHaveTheirStories(t *testing.T) {
	t.Parallel()
	db := open(t, demo)
	for candidate, want := range map[string]string{
		"candidate01": "PUBLIC Quillstone PUBLISHED APPLIED 0",
		"candidate02": "HIDDEN Brightwell PUBLISHED OFFER 0 SENT, HIDDEN Quillstone PUBLISHED INTERVIEW 2",
	} {
		expect(t, db, want, `
			SELECT string_agg(concat_ws(' ', c.profile_visibility, e.short_name, j.status, a.stage,
				(SELECT count(*) FROM interviews WHERE application_id = a.id), (SELECT status FROM offers WHERE application_id = a.id)), ', ' ORDER BY e.name)
			FROM applications a JOIN candidates c ON c.id = a.candidate_id JOIN jobs j ON j.id = a.job_id JOIN employers e ON e.id = a.employer_id
			WHERE c.id = $1`, seed.ID("candidate", candidate))
	}
	expect(t, db, "2", "SELECT round FROM interviews WHERE id = $1", seed.ID("interview", "quillstone/1/candidate02/2"))
	expect(t, db, "SENT", "SELECT status FROM offers WHERE id = $1", seed.ID("offer", "brightwell/1/candidate02"))
}

func TestEveryPersonaCanSignInAndHasNotifications(t *testing.T) {
	t.Parallel()
	db := open(t, demo)
	for _, p := range seed.Personas {
		hash := text(t, db, "SELECT hash FROM passwords JOIN users ON id = user_id WHERE email = $1", p.Email)
		if ok, err := password.Check(hash, seed.Password); !ok || err != nil {
			t.Errorf("%s: Check = %v, %v", p.Email, ok, err)
		}
		expect(t, db, "true", "SELECT count(*) >= 2 FROM notifications WHERE user_id = $1", seed.ID("user", p.Email))
	}
}
