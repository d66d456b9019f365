package hiring

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// notifier writes notifications about one row. A text may hold a job's title, an employer's name and a state,
// which all its readers could read, and nothing else of any row: no person's name, no amount, no reason.
type notifier struct {
	system      *store.Repo
	subjectType string
	subjectID   string
	// jobID is the job that the row belongs to. Without it, the database looks that up for an interview or an offer.
	jobID string
	// write is what it tells of. A reminder has none.
	write *store.Event
}

func about(e *store.Event) notifier {
	n := notifier{system: e.System, subjectType: e.Type.Name, subjectID: e.Row.Base().ID, write: e}
	if job := e.Type.Field(ats.ApplicationField.Job.String()); job != nil {
		n.jobID = e.System.Reference(e.Row, job)
	}
	return n
}

// The kinds of letter, which package letters writes.
const (
	LetterNotification     = "notification"
	LetterInvitation       = "invitation"
	LetterInterview        = "interview"
	LetterOffer            = "offer"
	LetterRejection        = "rejection"
	LetterReceipt          = "receipt"
	LetterInquiryRejection = "inquiry-rejection"
)

// tell notifies the audience, in the app and by mail.
func (n notifier) tell(ctx context.Context, to audience, kind ats.NotificationKind, format string, args ...any) error {
	written, err := n.notify(ctx, to, kind, fmt.Sprintf(format, args...))
	for i := 0; i < len(written) && err == nil; i++ {
		err = n.system.Post(ctx, store.Letter{Kind: LetterNotification, To: written[i].UserID, About: written[i].ID, Topic: string(kind)})
	}
	return err
}

// notify writes a notification for each user of the audience once, but never for the one who acted.
func (n notifier) notify(ctx context.Context, to audience, kind ats.NotificationKind, text string) (written []*ats.Notification, err error) {
	if _, importing := pastIn(ctx); importing {
		return nil, nil
	}
	users, err := to(ctx, n.system)
	if err != nil {
		return nil, err
	}
	for _, user := range distinct(users) {
		if user == n.system.Viewer().Actor() {
			continue
		}
		row, err := store.Create(ctx, n.system, &ats.Notification{
			UserID: user, Kind: kind, Text: text, SubjectType: &n.subjectType, SubjectID: &n.subjectID, JobID: optional(n.jobID),
		})
		if err != nil {
			return nil, err
		}
		written = append(written, row)
	}
	return written, nil
}

func distinct(ids []string) []string { return slices.Compact(slices.Sorted(slices.Values(ids))) }

// inWords writes a state for a sentence.
func inWords[S ~string](state S) string {
	return strings.ToLower(strings.ReplaceAll(string(state), "_", " "))
}

// audience finds the ids of the users to notify.
type audience func(ctx context.Context, system *store.Repo) ([]string, error)

func people(ids ...string) audience {
	return func(context.Context, *store.Repo) ([]string, error) { return ids, nil }
}

func (a audience) where(keep func(user string) bool) audience {
	return func(ctx context.Context, system *store.Repo) ([]string, error) {
		users, err := a(ctx, system)
		return slices.DeleteFunc(slices.Clone(users), func(user string) bool { return !keep(user) }), err
	}
}

func (a audience) without(ids ...string) audience {
	return a.where(func(user string) bool { return !slices.Contains(ids, user) })
}

// among asks the database only if there is anyone to find.
func (a audience) among(ids []string) audience {
	if len(ids) == 0 {
		return people()
	}
	return a.where(func(user string) bool { return slices.Contains(ids, user) })
}

// owner is the person behind a profile, or nobody if it has no account.
func owner(candidate *ats.Candidate) []string {
	if candidate == nil || candidate.UserID == nil {
		return nil
	}
	return []string{*candidate.UserID}
}

var (
	reviewers      = platform(ats.PlatformRoleAdmin, ats.PlatformRoleOps)
	platformAdmins = platform(ats.PlatformRoleAdmin)
)

func platform(roles ...ats.PlatformRole) audience {
	return func(ctx context.Context, system *store.Repo) ([]string, error) {
		users, err := store.Find(ctx, store.Only[ats.User](system), ats.UserWhere.PlatformRole(roles...))
		return store.IDs(users), err
	}
}

func admins(employerID string) audience { return seated(employerID, ats.AccessLevelAdmin) }

func staff(employerID string) audience {
	return seated(employerID, ats.AccessLevelAdmin, ats.AccessLevelRecruiter, ats.AccessLevelViewer)
}

func seated(employerID string, levels ...ats.AccessLevel) audience {
	return func(ctx context.Context, system *store.Repo) ([]string, error) {
		members, err := store.Find(ctx, system, activeAs(levels...), ats.EmployerMemberWhere.EmployerID(employerID))
		users := make([]string, len(members))
		for i, member := range members {
			users[i] = member.UserID
		}
		return users, err
	}
}

func activeAs(levels ...ats.AccessLevel) store.Condition[ats.EmployerMember] {
	return ats.EmployerMemberWhere.IsActive(true).And(ats.EmployerMemberWhere.AccessLevel(levels...))
}

// applicant is what a notification needs to know of an application.
type applicant struct {
	posting
	jobTitle string
	// seeker holds the applicant's user, if they have an account.
	seeker []string
}

// applicant is applicantOf for the application that the row is under, looked up once for all of a write's hooks.
func (n notifier) applicant(ctx context.Context, applicationID string) (applicant, error) {
	lookUp := func() (applicant, error) { return applicantOf(ctx, n.system, applicationID) }
	if n.write == nil {
		return lookUp()
	}
	return store.Once(n.write, lookUp)
}

// applicantOf takes one statement.
func applicantOf(ctx context.Context, system *store.Repo, applicationID string) (a applicant, err error) {
	t := store.TypeOf[ats.Application](system)
	job, candidate := ats.ApplicationField.Job.In(system), ats.ApplicationField.Candidate.In(system)
	projection := store.Projection{
		ats.JobField.Title.In(system): true, ats.JobField.Employer.In(system): true,
		ats.JobField.IsConfidential.In(system): true, ats.CandidateField.User.In(system): true,
	}
	_, err = system.Projecting(projection).ByID(ctx, t, []string{applicationID}, []store.Join{
		{Field: job, Found: func(_ string, row store.Record) {
			if row != nil {
				a.posting, a.jobTitle = postingOf(store.As[ats.Job](row)), store.As[ats.Job](row).Title
			}
		}},
		{Field: candidate, Found: func(_ string, row store.Record) { a.seeker = owner(store.As[ats.Candidate](row)) }},
	})
	return a, err
}
