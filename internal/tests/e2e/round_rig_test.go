package e2e

import (
	"fmt"
	"testing"
	"time"

	"hiregate/internal/testkit/apitest"
)

// round is Quillstone's admin, recruiter and viewer, and a job of theirs that is not published.
type round struct {
	*apitest.Server
	admin, recruiter, viewer *apitest.Client
	job                      string
}

func newRound(s *apitest.Server) *round {
	r := &round{Server: s, admin: s.As(quillAdmin), recruiter: s.As(quillRecruiter), viewer: s.As(quillViewer)}
	r.job = r.admin.Write(apitest.Create("Job", `employerId: %q, title: "Zebra keeper"`, quillstone))
	return r
}

func adding(job, name, more string) string {
	return fmt.Sprintf(`mutation { row: addApplicant(input: {jobId: %q, fullName: %q, %s}) { id candidate { id } } }`, job, name, more)
}

// add returns the application and the profile.
func add(c *apitest.Client, job, name, more string) (application, candidate string) {
	row := c.Do(adding(job, name, more)).Get("row")
	return row.Get("id").String(), row.Get("candidate.id").String()
}

func (r *round) seating(job, email, role string) string {
	return apitest.Create("JobMember", "jobId: %q, userId: %q, role: %s", job, userOf(r.Server, email), role)
}

func (r *round) seat(job, email, role string) string {
	return r.admin.Write(r.seating(job, email, role))
}

func (r *round) booking(application string, in time.Duration, interviewers ...string) string {
	ids := ""
	for _, email := range interviewers {
		ids += fmt.Sprintf("%q ", userOf(r.Server, email))
	}
	return apitest.Create("Interview", "applicationId: %q, scheduledAt: %q, interviewerIds: [%s]", application, fromNow(in), ids)
}

func (r *round) setConfidential(job string, on bool) {
	r.admin.Do(apitest.Update("Job", job, "isConfidential: %t", on))
}

// sendOffer takes an application at OFFER through approval.
func (r *round) sendOffer(application, terms string) string {
	offer := r.admin.Write(apitest.Create("Offer", "applicationId: %q, %s", application, terms))
	r.admin.MoveThrough("Offer", offer, "PENDING_APPROVAL", "APPROVED", "SENT")
	return offer
}

// wantListed compares the ids of a list under a row, and its count.
func wantListed(t *testing.T, c *apitest.Client, lookup, id, list string, want ...string) {
	t.Helper()
	page := c.Row(lookup, id, list+" { totalCount nodes { id } }").Get(list)
	sameSet(t, list, append([]string{}, want...), append([]string{}, page.Get("nodes").Each("id")...))
	apitest.Equal(t, "the count of "+list, page.Get("totalCount").Int(), len(want))
}

const pay = `salary: "90000", currency: "EUR", salaryPeriod: YEARLY`
