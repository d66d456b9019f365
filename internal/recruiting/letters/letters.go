// Package letters writes recruiting's mail. Package hiring posts each letter with a write, and a writer here runs when
// it is about to be sent. What a mail says comes from the draft's Reader, which is the recipient's own repository.
package letters

import (
	"context"
	"strings"

	"hiregate/authz"
	"hiregate/gateway"
	"hiregate/internal/recruiting/ats"
	"hiregate/internal/recruiting/hiring"
	"hiregate/store"
)

// Writers holds the writer of each kind of letter.
var Writers = map[string]gateway.LetterWriter{
	hiring.LetterNotification:     notification,
	hiring.LetterInvitation:       invitation,
	hiring.LetterInterview:        interview,
	hiring.LetterOffer:            offer,
	hiring.LetterRejection:        rejection,
	hiring.LetterReceipt:          receipt,
	hiring.LetterInquiryRejection: inquiryRejection,
}

// toApplicant addresses a draft to the person behind an application, and reports whether there is anyone.
// Without an account they read as they would with one: as a seeker with that profile, and with no row of their own.
func toApplicant(ctx context.Context, d *gateway.Draft, applicationID string) (bool, error) {
	candidate, err := hiring.Applicant(ctx, d.System, applicationID)
	switch {
	case candidate == nil:
		return false, err
	case candidate.UserID != nil:
		return d.ToUser(ctx, *candidate.UserID)
	case candidate.Email == nil:
		return false, nil
	}
	if candidate.EmployerID != nil {
		// Anyone can register an employer and add any address, so only one that the platform has verified may write to it.
		employer, err := store.Get[ats.Employer](ctx, store.Only(d.System, ats.EmployerField.Status), *candidate.EmployerID)
		if employer == nil || employer.Status != ats.EmployerStatusVerified {
			return false, err
		}
	}
	d.ToAddress(*candidate.Email, (&authz.Viewer{UserID: candidate.ID}).With(ats.RoleSeeker, candidate.ID))
	return true, nil
}

// hasNoAccount tells the viewer that toApplicant makes from a real one.
func hasNoAccount(reader *store.Repo) bool {
	return reader.Viewer().UserID == reader.Viewer().Attribute(ats.RoleSeeker)
}

// position says "Welder at Harborline", or as much of it as the reader can read.
func position(ctx context.Context, reader *store.Repo, jobID string) (string, error) {
	job, err := store.Get[ats.Job](ctx, store.Only(reader, ats.JobField.Title, ats.JobField.Employer), jobID)
	if job == nil {
		return "a job", err
	}
	employer, err := store.Get[ats.Employer](ctx, store.Only(reader, ats.EmployerField.Name), job.EmployerID)
	if employer == nil {
		return job.Title, err
	}
	return job.Title + " at " + employer.Name, err
}

// subject is an application as one reader sees it.
type subject struct {
	*ats.Application
	position string
	// own says that the reader is the applicant.
	own bool
	// added says that they are someone whom the employer added, whose application no account can follow.
	added bool
}

// readApplication returns nil if the reader cannot read it.
func readApplication(ctx context.Context, reader *store.Repo, id string) (*subject, error) {
	application, err := store.Get[ats.Application](ctx, reader, id)
	if application == nil {
		return nil, err
	}
	s := &subject{Application: application, own: application.CandidateID == reader.Viewer().Attribute(ats.RoleSeeker)}
	if hasNoAccount(reader) {
		// This only decides whether there is a link.
		profile, err := store.Get[ats.Candidate](ctx, store.Only(reader.System(), ats.CandidateField.Employer), application.CandidateID)
		if err != nil {
			return nil, err
		}
		s.added = profile != nil && profile.EmployerID != nil
	}
	s.position, err = position(ctx, reader, application.JobID)
	return s, err
}

// link leads the reader to the application, or says how they can get there.
func (s *subject) link(m *gateway.Message, reader *store.Repo) *gateway.Message {
	switch {
	case s.added:
	case hasNoAccount(reader):
		return suggestAccount(m)
	case s.own:
		m.Action, m.Path = "Open your application", "/applications?only="+s.ID
	default:
		m.Action, m.Path = "Open the application", "/employers/"+s.EmployerID+"/pipeline?application="+s.ID
	}
	return m
}

func suggestAccount(m *gateway.Message) *gateway.Message {
	m.Action, m.Path = "Follow your application", "/applications"
	m.Note = "To follow it there, sign in or make an account with this address, and confirm the address."
	return m
}

func headline(sentence string) string { return strings.TrimSuffix(sentence, ".") }
