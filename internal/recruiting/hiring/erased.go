package hiring

import (
	"context"
	"slices"
	"strings"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// afterAudit runs a hook once the audit event's foreign keys hold the accounts that the write is about.
// An erasure of one of them has then either ended, or will find this write.
var afterAudit = store.On{Ops: []authz.Operation{authz.Create, authz.Update, authz.Move}, Priority: auditPriority + 1}

// registerErased keeps anyone, platform admins too, from bringing an erased person back or writing about them anew.
func registerErased(hooks *store.Hooks) {
	store.LockUnder(hooks, ats.CandidateCredentialField.Candidate)
	store.After(hooks, afterAudit, refuseErasedMember)
	// Erasure withdraws the applications that are open, which leaves two ways back.
	store.VetoMoveBetween[ats.Application](hooks, objectToErased(erasedApplications), ats.StageRejected, ats.StageScreening)
	store.VetoMoveBetween[ats.Application](hooks, objectToErased(erasedApplications), ats.StageHired, ats.StageOffer)
	store.VetoMoveTo[ats.Inquiry](hooks, objectToErased(erasedInquiries), ats.InquiryStatusNew, ats.InquiryStatusConverted)

	keepErased(hooks, everyField, func(_ context.Context, c store.Change[ats.User]) (bool, error) {
		return c.Previous != nil && isErasedAddress(c.Previous.Email), nil
	})
	keepErased(hooks, everyField, func(ctx context.Context, c store.Change[ats.Candidate]) (bool, error) {
		if c.Row.UserID != nil {
			return isErased(ctx, c.System, *c.Row.UserID)
		}
		return c.Previous != nil && isBlanked(c.Previous), nil
	})
	keepErased(hooks, everyField, func(ctx context.Context, c store.Change[ats.CandidateCredential]) (bool, error) {
		return isErasedCandidate(ctx, c.System, c.Row.CandidateID)
	})
	keepErased(hooks, clearedFields, func(ctx context.Context, c store.Change[ats.Application]) (bool, error) {
		return isErasedApplication(ctx, c.System, c.Row.ID)
	})
	keepErased(hooks, clearedFields, func(ctx context.Context, c store.Change[ats.Interview]) (bool, error) {
		return isErasedApplication(ctx, c.System, c.Row.ApplicationID)
	})
	keepErased(hooks, clearedFields, func(ctx context.Context, c store.Change[ats.Offer]) (bool, error) {
		return isErasedApplication(ctx, c.System, c.Row.ApplicationID)
	})
	keepErased(hooks, everyField, func(ctx context.Context, c store.Change[ats.Note]) (bool, error) {
		return isErasedApplication(ctx, c.System, c.Row.ApplicationID)
	})
	keepErased(hooks, clearedFields, func(ctx context.Context, c store.Change[ats.Scorecard]) (bool, error) {
		applicationID, err := applicationOfInterview(ctx, c.System, c.Row.InterviewID)
		if err != nil {
			return false, err
		}
		return isErasedApplication(ctx, c.System, applicationID)
	})
	keepErased(hooks, clearedFields, func(_ context.Context, c store.Change[ats.Inquiry]) (bool, error) {
		return c.Previous != nil && isErasedAddress(c.Previous.Email), nil
	})
}

// What keepErased guards.
const (
	everyField    = true
	clearedFields = false
)

// keepErased refuses a new row about an erased person, and a change to one: any, or only to the fields that have @erase.
func keepErased[T any](hooks *store.Hooks, whole bool, erased func(context.Context, store.Change[T]) (bool, error)) {
	store.After(hooks, afterAudit, func(ctx context.Context, c store.Change[T]) error {
		rewrites := whole || c.Op == authz.Create || slices.ContainsFunc(c.Type.Erasure.Fields, func(f *authz.Field) bool { return c.Changes(f.Name) })
		if c.Caller.Viewer().Holds(authz.System) || !rewrites {
			return nil
		}
		if gone, err := erased(ctx, c); !gone {
			return err
		}
		if writer := c.Caller.Viewer().UserID; writer != "" {
			if own, _ := isErased(ctx, c.System, writer); own {
				return fault.New(fault.Unauthenticated, "your account has been erased")
			}
		}
		return fault.New(fault.Forbidden, "you may not write this %s, since the person has been erased", c.Type.Name)
	})
}

func objectToErased(find func(context.Context, *store.Repo, []string) ([]string, error)) store.Objector {
	return func(ctx context.Context, system *store.Repo, ids []string) (map[string]error, error) {
		erased, err := find(ctx, system, ids)
		objections := map[string]error{}
		for _, id := range erased {
			objections[id] = fault.Conflicting(fault.InvalidMove, "this cannot be taken up again, since the person has been erased")
		}
		return objections, err
	}
}

func isErasedAddress(email *string) bool {
	return email != nil && strings.HasSuffix(*email, store.ErasedDomain)
}

func isErased(ctx context.Context, system *store.Repo, userID string) (bool, error) {
	user, err := store.Get[ats.User](ctx, store.Only(system, ats.UserField.Email), userID)
	return user != nil && isErasedAddress(user.Email), err
}

// isBlanked tells an erased candidate who has no account. One that was made from an inquiry has an address until then.
func isBlanked(c *ats.Candidate) bool {
	return c.UserID == nil && c.Email == nil && *c.FullName == ats.ErasedName
}

func isErasedCandidate(ctx context.Context, system *store.Repo, id string) (bool, error) {
	candidate, err := store.Get[ats.Candidate](ctx, store.Only(system, ats.CandidateField.User, ats.CandidateField.Email, ats.CandidateField.FullName), id)
	switch {
	case candidate == nil:
		return false, err
	case candidate.UserID != nil:
		return isErased(ctx, system, *candidate.UserID)
	}
	return isBlanked(candidate), nil
}

func isErasedApplication(ctx context.Context, system *store.Repo, id string) (bool, error) {
	erased, err := erasedApplications(ctx, system, []string{id})
	return len(erased) > 0, err
}

// erasedApplications takes one statement, and another only for candidates without an account: such a candidate's
// application is erased by itself if all the inquiries that it was converted from are.
func erasedApplications(ctx context.Context, system *store.Repo, ids []string) (erased []string, err error) {
	t := store.TypeOf[ats.Application](system)
	candidate, user := ats.ApplicationField.Candidate.In(system), ats.CandidateField.User.In(system)
	projection := store.Projection{ats.CandidateField.Email.In(system): true, ats.CandidateField.FullName.In(system): true, ats.UserField.Email.In(system): true}
	candidates, users := map[string]*ats.Candidate{}, map[string]*ats.User{}
	applications, err := system.Projecting(projection).ByID(ctx, t, ids, []store.Join{{
		Field: candidate, Found: func(id string, row store.Record) { candidates[id] = store.As[ats.Candidate](row) },
		Joins: []store.Join{{Field: user, Found: func(id string, row store.Record) { users[id] = store.As[ats.User](row) }}},
	}})
	if err != nil {
		return nil, err
	}
	var converted []string
	for id, row := range applications {
		switch c := candidates[store.As[ats.Application](row).CandidateID]; {
		case isBlanked(c), c.UserID != nil && isErasedAddress(users[*c.UserID].Email):
			erased = append(erased, id)
		case c.UserID == nil:
			converted = append(converted, id)
		}
	}
	if len(converted) == 0 {
		return erased, nil
	}
	pages, err := store.Only(system, ats.InquiryField.Email).Related(ctx, ats.ApplicationField.Inquiries.In(system), converted, store.Query{First: new(store.MaxPageSize)}, nil)
	for id, page := range pages {
		inquiries := store.Typed[ats.Inquiry](page.Rows)
		if len(inquiries) > 0 && !slices.ContainsFunc(inquiries, func(i *ats.Inquiry) bool { return !isErasedAddress(i.Email) }) {
			erased = append(erased, id)
		}
	}
	return erased, err
}

func erasedInquiries(ctx context.Context, system *store.Repo, ids []string) (erased []string, err error) {
	inquiries, err := store.Only(system, ats.InquiryField.Email).ByID(ctx, store.TypeOf[ats.Inquiry](system), ids, nil)
	for id, row := range inquiries {
		if isErasedAddress(store.As[ats.Inquiry](row).Email) {
			erased = append(erased, id)
		}
	}
	return erased, err
}

// refuseErasedMember keeps an account that nobody can sign in to from counting as an admin or an interviewer.
func refuseErasedMember(ctx context.Context, c store.Change[ats.EmployerMember]) error {
	if !c.Row.IsActive || !c.Alters(ats.EmployerMemberField.IsActive) {
		return nil
	}
	erased, err := isErased(ctx, c.System, c.Row.UserID)
	if erased {
		return c.Refuse(ats.EmployerMemberField.IsActive, "must be false, since the account has been erased")
	}
	return err
}
