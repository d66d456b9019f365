package hiring

import (
	"context"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

func registerApplications(hooks *store.Hooks) {
	store.Before(hooks, onCreate, attachResume)
	store.Before(hooks, onMove, func(_ context.Context, c store.Change[ats.Application]) error {
		c.Row.LastActivityAt = c.Now
		return nil
	})
	// An offer is made only at OFFER, so the step back to INTERVIEW is the only one that could leave it behind.
	store.VetoMoveTo[ats.Application](hooks, withLiveOffer, ats.StageInterview)
	store.After(hooks, onCreateOrMove, recordStage)
	store.After(hooks, onCreateOrMove, announceStage)
	store.After(hooks, onMove, undoHire)
	store.After(hooks, onMove, windUp)
}

// attachResume keeps the résumé as it is now: a later one on the profile is another file. A null sends none.
func attachResume(ctx context.Context, c store.Change[ats.Application]) error {
	if c.Row.ResumeID != nil || c.Names(ats.ApplicationField.Resume) {
		return nil
	}
	candidate, err := store.Get[ats.Candidate](ctx, store.Only(c.System, ats.CandidateField.Resume), c.Row.CandidateID)
	if candidate != nil {
		c.Row.ResumeID = candidate.ResumeID
	}
	return err
}

func withLiveOffer(ctx context.Context, system *store.Repo, ids []string) (map[string]error, error) {
	offers, err := liveOffers(ctx, system, ids...)
	objections := map[string]error{}
	for application := range offers {
		objections[application] = fault.Conflicting(fault.InvalidMove, "this Application cannot step back while an offer is live; withdraw the offer first")
	}
	return objections, err
}

func recordStage(ctx context.Context, c store.Change[ats.Application]) error {
	change := &ats.StageChange{ApplicationID: c.Row.ID, To: c.Row.Stage}
	if c.Previous != nil {
		change.From = &c.Previous.Stage
	}
	_, err := store.Create(ctx, c.System, change)
	return err
}

func announceStage(ctx context.Context, c store.Change[ats.Application]) error {
	n := about(c.Event)
	a, err := n.applicant(ctx, c.Row.ID)
	if err != nil {
		return err
	}
	seeker, kind := people(a.seeker...), ats.NotificationKindApplicationStageChanged
	switch {
	case c.Op == authz.Create:
		return n.tell(ctx, a.hirers(), ats.NotificationKindApplicationReceived, "There is a new application for %s.", a.jobTitle)
	case c.Row.Stage == ats.StageWithdrawn:
		return n.tell(ctx, a.hirers(), kind, "An application for %s has been withdrawn.", a.jobTitle)
	case c.Row.Stage == ats.StageRejected:
		return announceRejection(ctx, n, a)
	case c.Previous.Stage == ats.StageHired:
		return n.tell(ctx, seeker, kind, "Your hire as %s has been undone, and your application is back at the offer stage.", a.jobTitle)
	case c.Row.Stage == ats.StageHired:
		return n.tell(ctx, seeker, kind, "You have been hired as %s.", a.jobTitle)
	}
	return n.tell(ctx, seeker, kind, "Your application for %s has moved to the %s stage.", a.jobTitle, inWords(c.Row.Stage))
}

func undoHire(ctx context.Context, c store.Change[ats.Application]) error {
	if c.Previous.Stage != ats.StageHired {
		return nil
	}
	return withdrawOffers(ctx, c.System, c.Row.ID, ats.OfferStatusAccepted)
}

func withdrawOffers(ctx context.Context, system *store.Repo, applicationID string, statuses ...ats.OfferStatus) error {
	offers, err := store.Find(ctx, store.Only[ats.Offer](system), ats.OfferWhere.ApplicationID(applicationID), ats.OfferWhere.Status(statuses...))
	for i := 0; i < len(offers) && err == nil; i++ {
		err = store.MoveTo[ats.Offer](ctx, system, offers[i].ID, ats.OfferStatusWithdrawn)
	}
	return err
}

// windUp ends what is still open under an application that has come to an end.
func windUp(ctx context.Context, c store.Change[ats.Application]) error {
	if !c.Row.Stage.Final() {
		return nil
	}
	if err := withdrawOffers(ctx, c.System, c.Row.ID, ats.LiveOfferStatuses...); err != nil {
		return err
	}
	interviews, err := store.Find(ctx, store.Only[ats.Interview](c.System), upcoming(c.Now), ats.InterviewWhere.ApplicationID(c.Row.ID))
	if err != nil {
		return err
	}
	for _, interview := range interviews {
		if err := store.MoveTo[ats.Interview](ctx, c.System, interview.ID, ats.InterviewStatusCancelled); err != nil {
			return err
		}
	}
	return nil
}

func noteActivity(ctx context.Context, system *store.Repo, applicationID string, at time.Time) error {
	_, err := store.Update(ctx, system, applicationID, func(a *ats.Application) { a.LastActivityAt = at })
	return err
}
