package hiring

import (
	"context"
	"slices"
	"time"

	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// Claimable returns the latest inquiries that bear the user's verified address and are not yet theirs. It goes by no
// inquiry's status, which is the employer's business. Show the user no more of one than its id, its time and its job.
func Claimable(ctx context.Context, system *store.Repo, userID string) ([]*ats.Inquiry, error) {
	email, verified, err := system.Secrets().AddressOf(ctx, userID)
	if !verified {
		return nil, err
	}
	fields, query := ats.InquiryField, store.Query{Filter: ats.InquiryWhere.Email(email).Filter(), First: new(store.MaxPageSize)}
	page, err := store.Only(system, fields.Job, fields.Application, fields.CreatedBy, fields.CreatedAt).List(ctx, store.TypeOf[ats.Inquiry](system), query, nil)
	if err != nil {
		return nil, err
	}
	var claimable []*ats.Inquiry
	for _, inquiry := range store.Typed[ats.Inquiry](page.Rows) {
		open := inquiry.CreatedByID == nil
		if !open && *inquiry.CreatedByID == userID {
			// They sent it while signed in, and it was converted before their address was verified.
			guest, err := movableGuest(ctx, system, inquiry, userID)
			if open = guest != nil; err != nil {
				return nil, err
			}
		}
		if open {
			claimable = append(claimable, inquiry)
		}
	}
	return claimable, nil
}

// movableGuest returns the candidate without an account whom the inquiry was converted to.
// It is nil if there is none, or if the user has an application of their own to that job.
func movableGuest(ctx context.Context, system *store.Repo, inquiry *ats.Inquiry, userID string) (*ats.Candidate, error) {
	if inquiry.ApplicationID == nil {
		return nil, nil
	}
	guest, err := candidateOf(ctx, system, *inquiry.ApplicationID)
	if err != nil || guest.UserID != nil {
		return nil, err
	}
	own, err := profileOf(ctx, system, userID)
	if own == "" {
		return guest, err
	}
	twins, err := store.Find(ctx, store.Only[ats.Application](system), ats.ApplicationWhere.CandidateID(own), ats.ApplicationWhere.JobID(inquiry.JobID))
	if len(twins) > 0 {
		return nil, nil
	}
	return guest, err
}

// ClaimOnVerifying claims everything for an account that has no profile yet. With a profile, the person claims each
// inquiry themselves: an employer could otherwise type their address into its own form, and so be shown a hidden profile.
func ClaimOnVerifying(ctx context.Context, system *store.Repo, userID string) error {
	if own, err := profileOf(ctx, system, userID); own != "" || err != nil {
		return err
	}
	inquiries, err := Claimable(ctx, system, userID)
	for i := 0; i < len(inquiries) && err == nil; i++ {
		err = claim(ctx, system, inquiries[i].ID, userID)
	}
	return err
}

// Claim makes an inquiry the viewer's. One that is not theirs to claim gets the same answer as one that does not exist.
func Claim(ctx context.Context, repo *store.Repo, id string) error {
	id, err := store.ParseID("id", id)
	if err != nil {
		return err
	}
	inquiries, err := Claimable(ctx, repo.System(), repo.Viewer().UserID)
	if err != nil {
		return err
	}
	if !slices.Contains(store.IDs(inquiries), id) {
		return &fault.Error{Code: fault.NotFound, Field: "id", Message: "there is no such inquiry from your verified address to claim"}
	}
	return claim(ctx, repo.System(), id, repo.Viewer().UserID)
}

func claim(ctx context.Context, system *store.Repo, inquiryID, userID string) error {
	inquiry, err := store.Hold[ats.Inquiry](ctx, system, inquiryID)
	if inquiry == nil || err != nil {
		return err
	}
	if err := lockSender(ctx, system, inquiry); err != nil {
		return err
	}
	guest, err := movableGuest(ctx, system, inquiry, userID)
	if guest != nil && err == nil {
		_, err = ensureProfile(ctx, system, userID)
	}
	if err == nil {
		err = system.Secrets().Call(ctx, "claim_inquiry", inquiryID, userID)
	}
	if guest == nil || err != nil {
		return err
	}
	// This write is what the audit trail and open screens learn of the move from.
	if err := noteActivity(ctx, system, *inquiry.ApplicationID, time.Now()); err != nil {
		return err
	}
	left, err := store.Find(ctx, store.Only[ats.Application](system), ats.ApplicationWhere.CandidateID(guest.ID))
	if len(left) > 0 || err != nil {
		return err
	}
	return store.Delete[ats.Candidate](ctx, system, guest.ID)
}

// profileOf returns the id of the user's profile, or "".
func profileOf(ctx context.Context, system *store.Repo, userID string) (string, error) {
	viewer, err := system.Tx().LoadViewer(ctx, store.Identity{UserID: userID})
	if err != nil {
		return "", err
	}
	return viewer.Attribute(ats.RoleSeeker), nil
}

// ensureProfile takes nothing from an inquiry, which someone else may have written, and which one employer alone was sent.
func ensureProfile(ctx context.Context, system *store.Repo, userID string) (string, error) {
	if err := system.Lock(ctx, "profile "+userID); err != nil {
		return "", err
	}
	if own, err := profileOf(ctx, system, userID); own != "" || err != nil {
		return own, err
	}
	user, err := store.Get[ats.User](ctx, system, userID)
	if err != nil {
		return "", err
	}
	profile, err := store.Create(ctx, system, &ats.Candidate{UserID: &userID, FullName: &user.Name, Email: user.Email, ProfileVisibility: ats.ProfileVisibilityHidden})
	if err != nil {
		return "", err
	}
	return profile.ID, nil
}

func candidateOf(ctx context.Context, system *store.Repo, applicationID string) (*ats.Candidate, error) {
	application, err := store.Get[ats.Application](ctx, store.Only(system, ats.ApplicationField.Candidate), applicationID)
	if application == nil {
		return nil, err
	}
	return store.Get[ats.Candidate](ctx, store.Only(system, ats.CandidateField.User, ats.CandidateField.Email, ats.CandidateField.Employer), application.CandidateID)
}

// Applicant returns the profile behind an application, with its account and address, or nil if either is gone or erased.
func Applicant(ctx context.Context, system *store.Repo, applicationID string) (*ats.Candidate, error) {
	if erased, err := isErasedApplication(ctx, system, applicationID); erased || err != nil {
		return nil, err
	}
	return candidateOf(ctx, system, applicationID)
}
