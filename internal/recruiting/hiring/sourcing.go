package hiring

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

func registerSourcing(hooks *store.Hooks) {
	store.Before(hooks, onUpdate, checkCorrection)
	store.Before(hooks, onCreate, checkInvitee)
	store.After(hooks, onCreate, announceInvitation)
}

// NewApplicant is someone whom an employer adds to a job.
type NewApplicant struct {
	JobID, FullName        string
	Email, Phone, ResumeID *string
	Source                 *ats.ApplicationSource
}

// AddApplicant gives a person an application, and a profile that belongs to the employer unless the caller reads one with that address.
// An error names a field as NewApplicant's GraphQL input does. A closed job takes someone only from an import.
//
// Nobody reads a profile before it has an application, so SYSTEM writes the two, once the caller's right to the job is known.
func AddApplicant(ctx context.Context, repo *store.Repo, person NewApplicant) (*ats.Application, error) {
	job, err := jobToAddTo(ctx, repo, person.JobID)
	if err != nil {
		return nil, err
	}
	profile, err := profileToAdd(ctx, repo, job, person)
	if err != nil {
		return nil, err
	}
	system := repo.System()
	application, err := store.Create(ctx, system, &ats.Application{
		JobID: job.ID, CandidateID: profile.ID, Source: *cmp.Or(person.Source, new(ats.ApplicationSourceReferral)),
	})
	if err != nil || person.ResumeID == nil {
		return application, err
	}
	// The caller's own write is what proves the upload to be theirs.
	if err := repo.Set(ctx, ats.CandidateField.Resume.In(repo), profile.ID, person.ResumeID); err != nil {
		return nil, err
	}
	return store.Update(ctx, system, application.ID, func(a *ats.Application) { a.ResumeID = new(strings.ToLower(*person.ResumeID)) })
}

// jobToAddTo asks the policy whether the caller may edit the job, in whatever state.
func jobToAddTo(ctx context.Context, repo *store.Repo, id string) (*ats.Job, error) {
	t, title := store.TypeOf[ats.Job](repo), ats.JobField.Title.In(repo)
	var grants []authz.Expr
	for _, rule := range repo.View().Rules(t, authz.Update) {
		if rule.Sets(authz.Update, title) {
			grants = append(grants, repo.View().Covers(t, rule))
		}
	}
	if repo.Viewer().IsGuest() {
		return nil, fault.New(fault.Unauthenticated, "sign in to add applicants")
	}
	if len(grants) == 0 {
		return nil, fault.New(fault.Forbidden, "you may not add applicants")
	}
	id, err := store.ParseID("jobId", id)
	if err != nil {
		return nil, err
	}
	verdicts, err := repo.Check(ctx, t, []string{id}, grants)
	switch {
	case err != nil:
		return nil, err
	case verdicts[id] == nil:
		return nil, &fault.Error{Code: fault.NotFound, Field: "jobId", Message: "there is no such Job"}
	case !slices.ContainsFunc(grants, func(grant authz.Expr) bool { return verdicts[id][grant] }):
		return nil, fault.New(fault.Forbidden, "you may not add applicants to this Job")
	}
	repo.Tx().RelyOnRoles()
	job, err := store.Get[ats.Job](ctx, store.Only(repo.System(), ats.JobField.Employer, ats.JobField.Status), id)
	if _, importing := pastIn(ctx); err == nil && job.Status == ats.JobStatusClosed && !importing {
		return nil, fault.New(fault.Forbidden, "you may add applicants only while the job is not closed")
	}
	return job, err
}

func profileToAdd(ctx context.Context, repo *store.Repo, job *ats.Job, person NewApplicant) (*ats.Candidate, error) {
	profile := &ats.Candidate{EmployerID: &job.EmployerID, FullName: &person.FullName, Phone: unlessBlank(person.Phone)}
	typed := unlessBlank(person.Email)
	if typed == nil {
		return store.Create(ctx, repo.System(), profile)
	}
	email, err := store.CleanEmail("email", *typed)
	if err != nil {
		return nil, err
	}
	known, err := addedWith(ctx, repo, job.EmployerID, email)
	if err != nil {
		return nil, err
	}
	if profile.Email = &email; len(known) == 0 {
		return store.Create(ctx, repo.System(), profile)
	}
	for _, candidate := range known {
		if applied, err := hasApplied(ctx, repo.System(), candidate.ID, job.ID); applied || err != nil {
			refusal := fault.Conflicting(fault.Duplicate, "someone with this address has been added to this job already")
			refusal.Field = "email"
			return nil, cmp.Or(err, error(refusal))
		}
	}
	if known[0].Phone != nil || profile.Phone == nil {
		return known[0], nil
	}
	return store.Update(ctx, repo.System(), known[0].ID, func(c *ats.Candidate) { c.Phone = profile.Phone })
}

func unlessBlank(text *string) *string {
	if text == nil {
		return nil
	}
	return optional(strings.TrimSpace(*text))
}

// addedWith returns the employer's own profiles with the address that the caller reads, oldest first, and keeps others from adding one meanwhile.
// One that is known only through a confidential job is left out: to recognize it would give that job away.
func addedWith(ctx context.Context, repo *store.Repo, employerID, email string) ([]*ats.Candidate, error) {
	system := repo.System()
	if err := system.Lock(ctx, "added "+employerID+" "+email); err != nil {
		return nil, err
	}
	found, err := store.Find(ctx, store.Only(system, ats.CandidateField.Phone), ats.CandidateWhere.EmployerID(employerID), ats.CandidateWhere.Email(email))
	if err != nil || len(found) == 0 {
		return nil, err
	}
	readable, err := repo.Check(ctx, store.TypeOf[ats.Candidate](repo), store.IDs(found), nil)
	slices.Reverse(found)
	return slices.DeleteFunc(found, func(c *ats.Candidate) bool { return readable[c.ID] == nil }), err
}

// standing are the stages at which an application keeps its person from making another to the same job.
var standing = append(slices.Clone(ats.FunnelStages), ats.StageRejected)

func applicationTo(ctx context.Context, system *store.Repo, candidateID, jobID string) ([]*ats.Application, error) {
	where := ats.ApplicationWhere
	return store.Find(ctx, store.Only[ats.Application](system), where.CandidateID(candidateID), where.JobID(jobID), where.Stage(standing...))
}

func hasApplied(ctx context.Context, system *store.Repo, candidateID, jobID string) (bool, error) {
	found, err := applicationTo(ctx, system, candidateID, jobID)
	return len(found) > 0, err
}

// checkCorrection keeps an added profile private, and a correction from making it the twin of another.
func checkCorrection(ctx context.Context, c store.Change[ats.Candidate]) error {
	switch {
	case c.Row.EmployerID == nil || c.Caller.Viewer().Holds(authz.System):
		return nil
	case c.Row.ProfileVisibility != ats.ProfileVisibilityHidden:
		return c.Refuse(ats.CandidateField.ProfileVisibility, "must stay HIDDEN, since the profile belongs to an employer")
	case c.Row.Email == nil || !c.Alters(ats.CandidateField.Email):
		return nil
	}
	twins, err := addedWith(ctx, c.Caller, *c.Row.EmployerID, *c.Row.Email)
	if len(twins) == 0 {
		return err
	}
	refusal := fault.Conflicting(fault.Duplicate, "you have added someone else with this address")
	refusal.Field = c.Path(ats.CandidateField.Email.String())
	return refusal
}

func checkInvitee(ctx context.Context, c store.Change[ats.JobInvitation]) error {
	applied, err := hasApplied(ctx, c.System, c.Row.CandidateID, c.Row.JobID)
	if applied {
		return fault.Conflicting(fault.Duplicate, "this person has applied to the job already")
	}
	return err
}

func announceInvitation(ctx context.Context, c store.Change[ats.JobInvitation]) error {
	job, err := store.Get[ats.Job](ctx, store.Only(c.System, ats.JobField.Title), c.Row.JobID)
	if err != nil {
		return err
	}
	invitee, err := store.Get[ats.Candidate](ctx, store.Only(c.System, ats.CandidateField.User), c.Row.CandidateID)
	if err != nil {
		return err
	}
	return about(c.Event).tell(ctx, people(owner(invitee)...), ats.NotificationKindInvitedToApply, "You have been invited to apply for %s.", job.Title)
}
