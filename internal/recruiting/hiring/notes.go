package hiring

import (
	"context"

	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

func registerNotes(hooks *store.Hooks) { store.After(hooks, onEdit, announceMentions) }

// announceMentions refuses a mention that would go unheard. One of the applicant passes in silence,
// since a refusal would tell whose account that colleague's is.
func announceMentions(ctx context.Context, c store.Change[ats.Note]) error {
	added := c.Row.MentionIDs
	if c.Previous != nil {
		added = except(added, c.Previous.MentionIDs)
	}
	if len(added) == 0 {
		return nil
	}
	n := about(c.Event)
	a, err := n.applicant(ctx, c.Row.ApplicationID)
	if err != nil {
		return err
	}
	readers, refusal := a.staff(), "must name only colleagues who can see this job"
	if c.Row.IsPrivate {
		readers, refusal = a.hirers(), "must name only hirers of this job, since the note is private"
	}
	mentioned, err := readers.among(added)(ctx, c.System)
	if err != nil {
		return err
	}
	if len(mentioned) < len(added) {
		return c.Refuse(ats.NoteField.Mentions, "%s", refusal)
	}
	n.jobID = a.jobID
	return n.tell(ctx, people(mentioned...).without(a.seeker...), ats.NotificationKindNoteMention,
		"You have been mentioned in a note on an application for %s.", a.jobTitle)
}
