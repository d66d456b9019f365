package letters

import (
	"context"
	"slices"
	"time"

	"hiregate/authz"
	"hiregate/gateway"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// notification mails a notification's text, unless its row is gone or its recipient can no longer read that.
func notification(ctx context.Context, d *gateway.Draft) (*gateway.Message, error) {
	n, err := store.Get[ats.Notification](ctx, d.Reader, d.About)
	if n == nil {
		return nil, err
	}
	t := d.Reader.Policy().Type(*n.SubjectType)
	rows, err := d.Reader.ByID(ctx, t, []string{*n.SubjectID}, nil)
	row := rows[*n.SubjectID]
	if row == nil {
		return nil, err
	}
	m, id := &gateway.Message{Subject: headline(n.Text), Lines: []string{n.Text}, Action: "Open it in " + d.Service}, *n.SubjectID
	if queue := queues[n.Kind]; queue != "" {
		if v := d.Reader.Viewer(); !v.Holds(ats.RolePlatformAdmin) && !v.Holds(ats.RolePlatformOps) {
			return nil, nil
		}
		m.Path = "/platform/" + queue + "?only=" + id
		return m, nil
	}
	switch row := row.(type) {
	case *ats.Application:
		return linkApplication(ctx, d, m, id)
	case *ats.Offer:
		return linkApplication(ctx, d, m, row.ApplicationID)
	case *ats.Note:
		return linkApplication(ctx, d, m, row.ApplicationID)
	case *ats.JobInvitation:
		m.Path, m.Ration = "/jobs/"+row.JobID, gateway.Ration{Name: "invitations by " + row.EmployerID, Count: 3, Per: 24 * time.Hour}
		return m, nil
	case *ats.Report:
		m.Path = "/reports?only=" + id
	case *ats.CandidateCredential:
		m.Path = "/credentials?only=" + id
	case *ats.Employer:
		m.Path = "/employers/" + id + "/company"
	case *ats.EmployerMember:
		// Anyone could sign up with someone else's address, seat that account at an employer of their own, and change the seat at will.
		vouched := func(seat authz.Membership) bool { return seat.Tenant == row.EmployerID && seat.Verified }
		if !d.Verified() && !slices.ContainsFunc(d.Reader.Viewer().Memberships, vouched) {
			return nil, nil
		}
		m.Path = "/employers/" + row.EmployerID + "/team"
	case *ats.Inquiry:
		m.Path = "/employers/" + row.EmployerID + "/inquiries?inquiry=" + id
		m.Ration = gateway.Ration{Name: "inquiries at " + row.EmployerID, Count: 30, Per: time.Hour}
	case *ats.Job:
		m.Path = "/employers/" + row.EmployerID + "/jobs?job=" + id
	}
	// Anyone reads a published job or a verified employer, so that does not show that the recipient still has their seat.
	if t.Tenant != nil && !d.Reader.Viewer().SeatedAt(d.Reader.Reference(row, t.Tenant)) {
		return nil, nil
	}
	return m, nil
}

// queues are where reviewers deal with what they are told of.
var queues = map[ats.NotificationKind]string{
	ats.NotificationKindEmployerSubmitted:   "employers",
	ats.NotificationKindEmployerEndorsed:    "employers",
	ats.NotificationKindJobSubmitted:        "jobs",
	ats.NotificationKindCredentialSubmitted: "credentials",
	ats.NotificationKindReportFiled:         "reports",
}

func linkApplication(ctx context.Context, d *gateway.Draft, m *gateway.Message, id string) (*gateway.Message, error) {
	application, err := readApplication(ctx, d.Reader, id)
	if application == nil {
		return nil, err
	}
	return application.link(m, d.Reader), err
}
