package hiring

import (
	"context"
	"slices"

	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

func registerOffers(hooks *store.Hooks) {
	// An application's move reaches its offer and an offer's move its application. Both lock the application first.
	store.LockUnder(hooks, ats.OfferField.Application)
	store.Before(hooks, onCreate, checkOfferIsDue)
	// Ahead of the checks on pay, which must see the terms that a revision inherits.
	store.Before(hooks, store.On{Ops: onCreate.Ops, Priority: -1}, inheritTerms)
	store.Before(hooks, onMove, stampOffer)
	store.Before(hooks, onMove, retireEarlier)
	store.VetoMoveTo[ats.Offer](hooks, ownOffers, ats.OfferStatusApproved)
	store.After(hooks, onUpdate, announceStartDate)
	store.After(hooks, onMove, announceOffer)
	store.After(hooks, onMove, func(ctx context.Context, c store.Change[ats.Offer]) error {
		switch c.Row.Status {
		case ats.OfferStatusSent:
			return noteActivity(ctx, c.System, c.Row.ApplicationID, c.Now)
		case ats.OfferStatusAccepted:
			return store.MoveTo[ats.Application](ctx, c.System, c.Row.ApplicationID, ats.StageHired)
		default:
			return nil
		}
	})
}

// liveOffers returns the ids of the live offers of each application that has any: one, and perhaps its revision.
func liveOffers(ctx context.Context, system *store.Repo, applicationIDs ...string) (map[string][]string, error) {
	relation := ats.ApplicationField.Offers.In(system)
	query := store.Query{Filter: ats.OfferWhere.Status(ats.LiveOfferStatuses...).Filter(), First: new(2)}
	pages, err := store.Only[ats.Offer](system).Related(ctx, relation, applicationIDs, query, nil)
	offers := map[string][]string{}
	for application, page := range pages {
		for _, offer := range page.Rows {
			offers[application] = append(offers[application], offer.Base().ID)
		}
	}
	return offers, err
}

// checkOfferIsDue asks for the stage again because a platform admin's grant does not, and accepting an offer
// must not carry an application past its state machine.
func checkOfferIsDue(ctx context.Context, c store.Change[ats.Offer]) error {
	application, err := store.Get[ats.Application](ctx, store.Only(c.System, ats.ApplicationField.Stage), c.Row.ApplicationID)
	if err != nil {
		return err
	}
	if application == nil || application.Stage != ats.StageOffer {
		return fault.New(fault.Forbidden, "you may create this Offer only while the application is at the offer stage")
	}
	offers, err := liveOffers(ctx, c.System, application.ID)
	switch live := offers[application.ID]; {
	case c.Row.ReplacesID != nil && len(live) > 1:
		return fault.Conflicting(fault.Duplicate, "this offer has a revision already; change or withdraw that one")
	case c.Row.ReplacesID == nil && len(live) > 0:
		return fault.Conflicting(fault.Duplicate, "this application has a live offer already; withdraw that one first")
	}
	return err
}

// ownOffers objects to approving what the rule on the move cannot tell to be one's own: an offer to a profile
// without an account that bears the approver's address, or one to the maker of the key that approves.
func ownOffers(ctx context.Context, system *store.Repo, ids []string) (map[string]error, error) {
	approverID := optional(system.Viewer().Actor())
	if keyID := system.Viewer().ActingProgram(); keyID != "" {
		key, err := store.Get[ats.ApiKey](ctx, system, keyID)
		if key == nil {
			return nil, err
		}
		approverID = key.CreatedByID
	}
	if approverID == nil {
		return nil, nil
	}
	approver, err := store.Get[ats.User](ctx, store.Only(system, ats.UserField.Email), *approverID)
	if approver == nil {
		return nil, err
	}
	own := map[string]bool{}
	offers, err := store.Only(system, ats.CandidateField.User, ats.CandidateField.Email).ByID(ctx, store.TypeOf[ats.Offer](system), ids, []store.Join{{
		Field: ats.OfferField.Candidate.In(system), Found: func(id string, row store.Record) {
			c := store.As[ats.Candidate](row)
			own[id] = slices.Contains(owner(c), approver.ID) || c.UserID == nil && c.Email != nil && *c.Email == *approver.Email
		},
	}})
	objections := map[string]error{}
	for id, offer := range offers {
		if own[store.As[ats.Offer](offer).CandidateID] {
			objections[id] = fault.New(fault.Forbidden, "nobody approves an offer to themselves; ask another admin")
		}
	}
	return objections, err
}

func announceStartDate(ctx context.Context, c store.Change[ats.Offer]) error {
	if c.Row.Status != ats.OfferStatusAccepted || !c.Alters(ats.OfferField.StartDate) {
		return nil
	}
	n, kind := about(c.Event), ats.NotificationKindOfferStatusChanged
	a, err := n.applicant(ctx, c.Row.ApplicationID)
	switch {
	case err != nil:
		return err
	case len(a.seeker) == 0:
		return mailOffer(ctx, c, kind)
	}
	return n.tell(ctx, people(a.seeker...), kind, "Your first day as %s has changed.", a.jobTitle)
}

// mailOffer is for an applicant without an account, who gets no notification.
func mailOffer(ctx context.Context, c store.Change[ats.Offer], topic ats.NotificationKind) error {
	return c.System.Post(ctx, store.Letter{Kind: LetterOffer, About: c.Row.ID, Under: c.Row.ApplicationID, Topic: string(topic)})
}

func stampOffer(_ context.Context, c store.Change[ats.Offer]) error {
	switch c.Row.Status {
	case ats.OfferStatusApproved:
		c.Row.ApprovedByID = actorOf(c.Event)
	case ats.OfferStatusDraft:
		c.Row.ApprovedByID = nil
	case ats.OfferStatusSent:
		c.Row.SentAt = &c.Now
	default:
	}
	return nil
}

// announceOffer tells the seeker nothing of an offer that was never sent.
func announceOffer(ctx context.Context, c store.Change[ats.Offer]) error {
	n, kind := about(c.Event), ats.NotificationKindOfferStatusChanged
	a, err := n.applicant(ctx, c.Row.ApplicationID)
	if err != nil {
		return err
	}
	switch status := c.Row.Status; {
	case status == ats.OfferStatusPendingApproval:
		return n.tell(ctx, admins(c.Row.EmployerID).without(a.seeker...), ats.NotificationKindOfferApprovalRequested, "An offer for %s is waiting for your approval.", a.jobTitle)
	case status == ats.OfferStatusSent && len(a.seeker) == 0:
		return mailOffer(ctx, c, ats.NotificationKindOfferReceived)
	case status == ats.OfferStatusWithdrawn && c.Row.SentAt != nil && len(a.seeker) == 0:
		return mailOffer(ctx, c, kind)
	case status == ats.OfferStatusSent && c.Row.ReplacesID != nil:
		return n.tell(ctx, people(a.seeker...), ats.NotificationKindOfferReceived, "You have received a revised offer for %s.", a.jobTitle)
	case status == ats.OfferStatusSent:
		return n.tell(ctx, people(a.seeker...), ats.NotificationKindOfferReceived, "You have received an offer for %s.", a.jobTitle)
	case status == ats.OfferStatusWithdrawn && c.Row.SentAt != nil:
		return n.tell(ctx, people(a.seeker...), kind, "Your offer for %s has been withdrawn.", a.jobTitle)
	case status == ats.OfferStatusWithdrawn, status == ats.OfferStatusReplaced:
		return nil
	case status == ats.OfferStatusDraft:
		return n.tell(ctx, a.hirers(), kind, "An offer for %s has been returned to draft.", a.jobTitle)
	}
	return n.tell(ctx, a.hirers(), kind, "An offer for %s has been %s.", a.jobTitle, inWords(c.Row.Status))
}
