package hiring

import (
	"context"

	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// registerRevisions only tells people. The notifications are about the employer or the job, where the revision is shown.
func registerRevisions(hooks *store.Hooks) {
	store.After(hooks, onMove, announceEmployerRevision)
	store.After(hooks, onMove, announceJobRevision)
}

// isDecision leaves out the server's approval of a draft, which the job's own publication tells of.
func isDecision(from, to ats.RevisionStatus) bool {
	return from == ats.RevisionStatusPending && (to == ats.RevisionStatusApproved || to == ats.RevisionStatusRejected)
}

func announceEmployerRevision(ctx context.Context, c store.Change[ats.EmployerRevision]) error {
	n := notifier{system: c.System, subjectType: "Employer", subjectID: c.Row.EmployerID}
	switch {
	case c.Row.Status == ats.RevisionStatusPending:
		return n.tell(ctx, platformAdmins, ats.NotificationKindEmployerSubmitted, "A change to an employer's name or site is waiting for review.")
	case isDecision(c.Previous.Status, c.Row.Status):
		return n.tell(ctx, admins(c.Row.EmployerID), ats.NotificationKindEmployerStatusChanged,
			"The change to your company's name or site has been %s.", inWords(c.Row.Status))
	}
	return nil
}

func announceJobRevision(ctx context.Context, c store.Change[ats.JobRevision]) error {
	n := notifier{system: c.System, subjectType: "Job", subjectID: c.Row.JobID}
	switch {
	case c.Row.Status == ats.RevisionStatusPending:
		return n.tell(ctx, reviewers, ats.NotificationKindJobSubmitted, "A change to a job is waiting for review.")
	case isDecision(c.Previous.Status, c.Row.Status):
		job, err := store.Get[ats.Job](ctx, store.Only(c.System, ats.JobField.Employer, ats.JobField.IsConfidential), c.Row.JobID)
		if err != nil {
			return err
		}
		return n.tell(ctx, postingOf(job).hirers(), ats.NotificationKindJobStatusChanged,
			"The change to the job %s has been %s.", c.Row.Title, inWords(c.Row.Status))
	}
	return nil
}
