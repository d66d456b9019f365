package hiring

import (
	"context"

	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

func registerInquiries(hooks *store.Hooks) {
	store.After(hooks, onCreate, announceInquiry)
	store.Before(hooks, onMove, convert)
}

func announceInquiry(ctx context.Context, c store.Change[ats.Inquiry]) error {
	job, err := store.Get[ats.Job](ctx, store.Only(c.System, ats.JobField.Title), c.Row.JobID)
	if err != nil {
		return err
	}
	if err := c.System.Post(ctx, store.Letter{Kind: LetterReceipt, About: c.Row.ID, Topic: LetterReceipt}); err != nil {
		return err
	}
	return about(c.Event).tell(ctx, posting{c.Row.EmployerID, job.ID, c.Row.IsConfidential}.hirers(), ats.NotificationKindInquiryReceived, "There is a new inquiry for %s.", job.Title)
}

// convert links an inquiry to its application, which it makes unless the same person has one for the job that is not withdrawn.
func convert(ctx context.Context, c store.Change[ats.Inquiry]) error {
	if c.Row.Status != ats.InquiryStatusConverted {
		return nil
	}
	inquiry := c.Row
	if err := lockSender(ctx, c.System, inquiry); err != nil {
		return err
	}
	candidateID, err := candidateFor(ctx, c.System, inquiry)
	if err != nil {
		return err
	}
	existing, err := applicationTo(ctx, c.System, candidateID, inquiry.JobID)
	if err != nil {
		return err
	}
	if len(existing) > 0 {
		inquiry.ApplicationID = &existing[0].ID
		return nil
	}
	application, err := store.Create(ctx, c.System, &ats.Application{
		JobID: inquiry.JobID, CandidateID: candidateID, AppliedAt: inquiry.CreatedAt, CoverLetter: inquiry.CoverLetter, ResumeID: inquiry.ResumeID,
	})
	if err != nil {
		return err
	}
	inquiry.ApplicationID = &application.ID
	return copyAnswers(ctx, c.System, inquiry.ID, application.ID)
}

// lockSender keeps two inquiries from one address, converted or claimed at once, from making two candidates.
func lockSender(ctx context.Context, system *store.Repo, inquiry *ats.Inquiry) error {
	return system.Lock(ctx, "inquiry "+inquiry.EmployerID+" "+*inquiry.Email)
}

// candidateFor takes the profile of the account that sent or claimed the inquiry, if that has verified its address.
// Otherwise it goes by the employer's own converted inquiries, never by candidates' addresses.
// Anyone can type any address, so it must not lead to a profile that someone else made.
func candidateFor(ctx context.Context, system *store.Repo, inquiry *ats.Inquiry) (string, error) {
	if sender := inquiry.CreatedByID; sender != nil {
		email, verified, err := system.Secrets().AddressOf(ctx, *sender)
		if err != nil {
			return "", err
		}
		if verified && email == *inquiry.Email {
			return ensureProfile(ctx, system, *sender)
		}
	}
	earlier, err := store.Find(ctx, store.Only(system, ats.InquiryField.Application),
		ats.InquiryWhere.EmployerID(inquiry.EmployerID), ats.InquiryWhere.Email(*inquiry.Email), ats.InquiryWhere.Status(ats.InquiryStatusConverted))
	if err != nil {
		return "", err
	}
	for _, converted := range earlier {
		if converted.ApplicationID == nil {
			continue
		}
		candidate, err := candidateOf(ctx, system, *converted.ApplicationID)
		if err != nil {
			return "", err
		}
		if candidate.UserID == nil {
			return candidate.ID, nil
		}
	}
	candidate, err := store.Create(ctx, system, &ats.Candidate{
		FullName: &inquiry.FullName, Email: inquiry.Email, Phone: inquiry.Phone, ResumeID: inquiry.ResumeID,
		ProfileVisibility: ats.ProfileVisibilityHidden,
	})
	if err != nil {
		return "", err
	}
	return candidate.ID, nil
}
