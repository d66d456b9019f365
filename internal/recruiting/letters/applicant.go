package letters

import (
	"context"
	"strings"
	"time"

	"hiregate/authz"
	"hiregate/gateway"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// toSender addresses a draft to an inquiry's address, and returns the inquiry and its position as a guest reads that.
// Anyone can type any address, so no mail may hold a word that the sender wrote, not even their name.
func toSender(ctx context.Context, d *gateway.Draft) (*ats.Inquiry, string, error) {
	inquiry, err := store.Get[ats.Inquiry](ctx, d.System, d.About)
	if inquiry == nil {
		return nil, "", err
	}
	d.ToAddress(*inquiry.Email, &authz.Viewer{})
	job, err := position(ctx, d.Reader, inquiry.JobID)
	return inquiry, job, err
}

func receipt(ctx context.Context, d *gateway.Draft) (*gateway.Message, error) {
	inquiry, job, err := toSender(ctx, d)
	if inquiry == nil {
		return nil, err
	}
	sentence := "Your application for " + job + " has arrived."
	return suggestAccount(&gateway.Message{
		Subject: headline(sentence), Lines: []string{sentence, "If you did not apply, someone else typed your address, and you need do nothing."},
		Ration: gateway.Ration{Name: "receipt", Count: 3, Per: 24 * time.Hour},
	}), err
}

// inquiryRejection quotes the one thing that its recipient could not query: the message that was written for them.
func inquiryRejection(ctx context.Context, d *gateway.Draft) (*gateway.Message, error) {
	inquiry, job, err := toSender(ctx, d)
	if inquiry == nil || inquiry.Status != ats.InquiryStatusRejected {
		return nil, err
	}
	m := regret(job, inquiry.RejectionMessage)
	m.Action, m.Path, m.Ration = "See other jobs", "/jobs", gateway.Ration{Name: "rejection by " + inquiry.EmployerID, Count: 3, Per: 24 * time.Hour}
	return m, err
}

// rejection sends nothing if the application has been taken up again meanwhile.
func rejection(ctx context.Context, d *gateway.Draft) (*gateway.Message, error) {
	if there, err := toApplicant(ctx, d, d.About); !there {
		return nil, err
	}
	application, err := readApplication(ctx, d.Reader, d.About)
	if application == nil || application.Stage != ats.StageRejected {
		return nil, err
	}
	return application.link(regret(application.position, application.RejectionMessage), d.Reader), err
}

func regret(position string, message *string) *gateway.Message {
	m := &gateway.Message{Subject: "Your application for " + position, Lines: []string{"Thank you for applying. Your application for " + position + " was not successful."}}
	if message != nil {
		m.Lines, m.Quote = append(m.Lines, "The employer writes:"), *message
	}
	return m
}

// offer is for an applicant who had no account when it was sent or withdrawn. It has the terms, which they have no other way to read.
func offer(ctx context.Context, d *gateway.Draft) (*gateway.Message, error) {
	if there, err := toApplicant(ctx, d, d.Under); !there {
		return nil, err
	}
	application, err := readApplication(ctx, d.Reader, d.Under)
	if application == nil || err != nil {
		return nil, err
	}
	o, err := store.Get[ats.Offer](ctx, d.Reader, d.About)
	var lines []string
	switch received := d.Topic == string(ats.NotificationKindOfferReceived); {
	case o != nil && received && o.Status == ats.OfferStatusSent && o.ReplacesID != nil:
		lines = append([]string{"You have received a revised offer for " + application.position + ".", "It replaces the earlier one."}, termsOf(o)...)
	case o != nil && !received && o.Status == ats.OfferStatusAccepted && o.StartDate != nil:
		lines = []string{"Your first day as " + application.position + " has changed.", "First day: " + string(*o.StartDate)}
	case o != nil && received && o.Status == ats.OfferStatusSent:
		lines = append([]string{"You have received an offer for " + application.position + "."}, termsOf(o)...)
	case o != nil && !received && o.Status == ats.OfferStatusWithdrawn:
		lines = []string{"Your offer for " + application.position + " has been withdrawn."}
	default:
		return nil, err
	}
	return application.link(&gateway.Message{Subject: headline(lines[0]), Lines: lines}, d.Reader), nil
}

func termsOf(o *ats.Offer) (lines []string) {
	if o.Salary != nil && o.Currency != nil && o.SalaryPeriod != nil {
		lines = append(lines, "Pay: "+string(*o.Salary)+" "+*o.Currency+", "+strings.ToLower(string(*o.SalaryPeriod)))
	}
	if o.StartDate != nil {
		lines = append(lines, "First day: "+string(*o.StartDate))
	}
	if o.ExpiresAt != nil {
		lines = append(lines, "Answer by: "+moment(*o.ExpiresAt))
	}
	return append(lines, "Give your answer to the employer, or in your account if you have one.")
}
