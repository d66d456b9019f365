// Package erasure removes a person from the database, and keeps the ids and counts of what they did.
// Every row changes through the write pipeline as SYSTEM, so hooks, audit events and subscriptions follow as usual.
package erasure

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"hiregate/authz"
	"hiregate/internal/ats"
	"hiregate/internal/fault"
	"hiregate/store"
)

// What stands in a field that must have a value.
const (
	erasedName = "Erased person"
	erasedText = "Erased"
)

// Receipt says what an erasure changed. It holds ids only.
type Receipt struct {
	// Rows holds ids by the name of their type, files included.
	Rows map[string][]string
	// Unattended are the employers that are left without an active admin.
	Unattended []string
}

// Keys returns the ids from which the rest is found again, so that an erasure can be repeated without keeping the address.
func (r *Receipt) Keys() []string {
	return slices.Concat(r.Rows["User"], r.Rows["Candidate"], r.Rows["Inquiry"], r.Rows["Invitation"])
}

// Erase erases a person in the repository's transaction. Its caller has decided that it may be done.
func Erase(ctx context.Context, repo *store.Repo, person store.Person) (*Receipt, error) {
	e := &eraser{system: repo.System()}
	var err error
	if e.Rows, err = e.system.Traces(ctx, person); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context, *eraser) error{
		blank(func(a *ats.Application) { a.CoverLetter, a.ResumeID = nil, nil }, withdraw),
		blank(func(i *ats.Interview) { i.Feedback, i.LocationOrLink = nil, nil }),
		blank(func(o *ats.Offer) { o.Notes = nil }),
		blank(func(c *ats.Candidate) {
			*c = ats.Candidate{
				Row: c.Row, UserID: c.UserID, FullName: new(erasedName),
				SeekingStatus: ats.SeekingStatusNotLooking, ProfileVisibility: ats.ProfileVisibilityHidden,
			}
		}),
		blank(func(c *ats.CandidateCredential) {
			*c = ats.CandidateCredential{Row: c.Row, CandidateID: c.CandidateID, CredentialTypeID: c.CredentialTypeID, Status: c.Status}
		}),
		blank(func(i *ats.Inquiry) {
			i.FullName, i.Email, i.Phone, i.CoverLetter, i.ResumeID = erasedName, erasedAddress(), nil, nil, nil
		}),
		blank(func(r *ats.Report) { r.Subject, r.Description, r.Resolution = erasedText, nil, nil }),
		dropInvitations,
		unseat,
		blank(func(u *ats.User) { *u = ats.User{Row: u.Row, Name: erasedName, Email: erasedAddress()} },
			func(ctx context.Context, system *store.Repo, u *ats.User) error {
				return system.Secrets().EraseCredentials(ctx, u.ID)
			}),
	} {
		if err := step(ctx, e); err != nil {
			return nil, err
		}
	}
	dropped, err := e.system.DropFiles(ctx, e.files, e.Rows["User"])
	if len(dropped) > 0 {
		e.Rows["File"] = dropped
	}
	return &e.Receipt, err
}

type eraser struct {
	Receipt
	system *store.Repo
	// files are those that the blanked rows held.
	files []string
}

// erasedAddress is random, so that nobody can take it beforehand and so block an erasure.
func erasedAddress() *string { return new(uuid.NewString() + store.ErasedDomain) }

// blank returns the step that edits each of the person's rows of the struct T, and then does what follows from it.
func blank[T any](edit func(*T), then ...func(context.Context, *store.Repo, *T) error) func(context.Context, *eraser) error {
	return func(ctx context.Context, e *eraser) error {
		t := store.TypeOf[T](e.system)
		for _, id := range e.Rows[t.Name] {
			row, err := store.Update(ctx, e.system, id, func(row *T) {
				e.noteFiles(t, any(row).(store.Record))
				edit(row)
			})
			for i := 0; err == nil && i < len(then); i++ {
				err = then[i](ctx, e.system, row)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func (e *eraser) noteFiles(t *authz.Type, row store.Record) {
	for _, f := range t.Fields {
		if f.Kind == authz.File && e.system.Reference(row, f) != "" {
			e.files = append(e.files, e.system.Reference(row, f))
		}
	}
}

func withdraw(ctx context.Context, system *store.Repo, a *ats.Application) error {
	if a.Stage.Final() {
		return nil
	}
	return store.MoveTo[ats.Application](ctx, system, a.ID, ats.StageWithdrawn)
}

// dropInvitations deletes, since an invitation's address never changes and little else is in it.
func dropInvitations(ctx context.Context, e *eraser) error {
	for _, id := range e.Rows["Invitation"] {
		if err := store.Delete[ats.Invitation](ctx, e.system, id); err != nil {
			return err
		}
	}
	return nil
}

// unseat deactivates the person's seats. Each write locks its employer, so the admins that are counted after it stay.
func unseat(ctx context.Context, e *eraser) error {
	for _, id := range e.Rows["EmployerMember"] {
		wasAdmin := false
		seat, err := store.Update(ctx, e.system, id, func(m *ats.EmployerMember) {
			wasAdmin, m.IsActive = m.IsActive && m.AccessLevel == ats.AccessLevelAdmin, false
		})
		if err != nil {
			return err
		}
		admins, err := store.All[ats.EmployerMember](ctx, e.system, activeAt(seat.EmployerID).And(store.Where("accessLevel", ats.AccessLevelAdmin)))
		if err != nil {
			return err
		}
		if wasAdmin && len(admins) == 0 {
			e.Unattended = append(e.Unattended, seat.EmployerID)
		}
	}
	return nil
}

func activeAt(employer string) *store.Input {
	return store.Where("employerId", employer).And(store.Where("isActive", "true"))
}

// Self erases the viewer. Their address leads to more rows only if it is verified: otherwise it may be someone else's.
// The last admin of a team must hand over first. One who is alone has nobody to hand over to, and may go.
func Self(ctx context.Context, repo *store.Repo) (*Receipt, error) {
	userID := repo.Viewer().UserID
	email, err := repo.Secrets().VerifiedAddress(ctx, userID)
	if err != nil {
		return nil, err
	}
	receipt, err := Erase(ctx, repo, store.Person{Email: email, IDs: []string{userID}})
	if err != nil {
		return nil, err
	}
	for _, employer := range receipt.Unattended {
		team, err := store.All[ats.EmployerMember](ctx, repo.System(), activeAt(employer))
		if err != nil {
			return nil, err
		}
		if len(team) > 0 {
			return nil, fault.Conflicting(fault.LastAdmin,
				"you are the last active admin of an employer that has other members; make one of them an admin first")
		}
	}
	return receipt, nil
}
