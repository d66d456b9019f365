package e2e

import (
	"fmt"
	"strings"
	"testing"

	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/internal/testkit/pgtest"
)

func TestAStageMoveTakesAtMostTenStatements(t *testing.T) {
	t.Parallel()
	var tap pgtest.Wiretap
	s := quietDemo(t, func(c *app.Config) {
		c.Store.ListenURL, c.Store.URL, c.Store.PoolSize = "off", tap.Attach(t, c.Store.URL), 1
	})
	recruiter := s.As(quillRecruiter)
	move := func(to string) (sent int, reported []string) {
		tap.Take()
		s.Statements()
		recruiter.Do(fmt.Sprintf("mutation { moveApplication(id: %q, to: %s) { id stage job { title } } }", interviewedSeeker, to))
		for _, message := range tap.Take() {
			sent += 1 + strings.Count(message, "; ")
		}
		return sent, s.Statements()
	}
	// The first round prepares the statements.
	for round := range 2 {
		for _, to := range []string{"SCREENING", "APPLIED", "SCREENING", "INTERVIEW"} {
			// A veto looks into the move to INTERVIEW, which takes SYSTEM's setting and then the caller's again.
			most := map[bool]int{false: 10, true: 13}[to == "INTERVIEW"]
			if sent, reported := move(to); round > 0 && sent > most {
				t.Errorf("to %s: %d statements with BEGIN, SET and COMMIT, want at most %d:\n%s", to, sent, most, strings.Join(reported, "\n"))
			}
		}
	}
	apitest.Equal(t, "the notifications", s.Value("SELECT count(*) FROM notifications"), "8")
}

func TestABulkMoveShowsEachRowItsOwnHistory(t *testing.T) {
	t.Parallel()
	s := quietDemo(t)
	ids := s.Column("SELECT id FROM applications WHERE employer_id = $1 AND stage = 'APPLIED' ORDER BY id LIMIT 3", quillstone)
	moved := s.As(quillRecruiter).Do(`mutation { moved: moveApplications(ids: ["` + strings.Join(ids, `", "`) + `"], to: SCREENING) {
		stageChanges(last: 1) { nodes { to } } } }`)
	const history = `{"stageChanges":{"nodes":[{"to":"SCREENING"}]}}`
	apitest.Equal(t, "the reply", moved.Get("moved").String(), "["+history+","+history+","+history+"]")
}
