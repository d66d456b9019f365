package sheets

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/imports"
	"hiregate/internal/engine/sheet"
	"hiregate/internal/recruiting/ats"
	"hiregate/internal/recruiting/hiring"
	"hiregate/store"
)

// Applicants imports people into jobs. A person is known again on a job by their address, or without one by their name and phone number.
var Applicants = &imports.Kind{
	Name: "applicants",
	Note: "Nobody is notified or mailed. Whoever is on a job already stays as they are.",
	Fields: []imports.Field{
		{
			Name: "Name", Input: "fullName", Needed: true, Unless: "First name",
			Also: "full name,candidate name,applicant name,candidate full name,candidate,applicant,nom,nombre completo,nombre",
		},
		{Name: "First name", Also: "given name,forename,first,candidate first name,vorname,prenom"},
		{Name: "Middle name", Also: "middle,middle names"},
		{Name: "Last name", Also: "surname,family name,last,candidate last name,nachname,nom de famille,apellido,apellidos"},
		{Name: "Email", Input: "email", Also: "email address,candidate email,applicant email,primary email,personal email,contact email,mail,email adresse,courriel,correo,correo electronico"},
		{Name: "Phone", Input: "phone", Also: "phone number,phone no,phone #,candidate phone,primary phone,telephone,telephone number,tel,mobile,mobile phone,mobile number,cell,cell phone,contact number,telefon,telefono"},
		{
			Name: "Job", Input: "jobId", Needed: true, Unless: "Job ID",
			Also: "job name,position applied for,applied for,position,role,job title,posting,posting title,vacancy,requisition,opening,stelle,poste,puesto",
		},
		{Name: "Stage", Also: "current stage,pipeline stage,application stage,status,application status,phase,etape,etapa"},
		{Name: "Outcome", Also: "status,application status"},
		{
			Name: "Applied", Input: "appliedAt", Kind: sheet.Time,
			Also: "applied at,applied on,applied date,date applied,application date,date of application,submitted,submitted at,created,created at,date added,date,bewerbungsdatum,datum,fecha",
		},
		{Name: "Last activity", Input: "lastActivityAt", Kind: sheet.Time, Also: "last activity at,last activity date,stage date,last stage change,last updated,updated,updated at"},
		{Name: "Source", Also: "application source,origin,quelle"},
		{Name: "Rating", Input: "rating", Also: "stars"},
		{Name: "Rejection reason", Also: "reason for rejection,disqualification reason"},
		{Name: "Cover letter", Input: "coverLetter"},
		{Name: "Job ID"},
		{Name: "Application ID", Also: "id"},
	},
	// As for addApplicant, that is whoever may edit a job there. Which jobs, each row's write decides.
	Allowed: func(ctx context.Context, repo *store.Repo, employerID string) (bool, error) {
		title := ats.JobField.Title.In(repo)
		if !slices.ContainsFunc(repo.View().Rules(title.Owner, authz.Update), func(rule *authz.Rule) bool { return rule.Sets(authz.Update, title) }) {
			return false, nil
		}
		return repo.MayConfineTo(ctx, employerID)
	},
	Prepare: prepareApplicants,
}

// person is a row of the file, or an application as the importer reads it.
type person struct{ name, email, phone string }

func (p person) byName() string {
	return sheet.Fold(p.name) + "|" + strings.TrimPrefix(sheet.Fold(p.phone), "+")
}
func (p person) key() string { return cmp.Or(p.email, p.byName()) }

// applied holds who is on one job, by their applications' ids and by their keys.
type applied map[string]*person

type applicantPlanner struct {
	jobs *jobIndex
	// onJob is filled when a row first names the job, so a small file costs little at a large employer.
	onJob   map[string]applied
	stages  imports.Choices[ats.Stage]
	sources imports.Choices[ats.ApplicationSource]
	reasons imports.Choices[ats.RejectionReason]
}

func prepareApplicants(ctx context.Context, repo *store.Repo, employerID string) (imports.Planner, error) {
	jobs, err := indexJobs(ctx, repo, employerID)
	if err != nil {
		return nil, err
	}
	field := ats.ApplicationField
	p := &applicantPlanner{
		jobs: jobs, onJob: map[string]applied{},
		stages: imports.NewChoices(field.Stage.In(repo).Enum, map[ats.Stage]string{
			ats.StageApplied:   "new,new applicant,application,application review,received,sourced,lead,new lead",
			ats.StageScreening: "screen,screened,phone screen,phone screening,recruiter screen,in review,under review,shortlist,shortlisted",
			ats.StageInterview: "interviews,interviewing,interviewed,phone interview,first interview,second interview,final interview,onsite,onsite interview",
			ats.StageOffer:     "offered,offer made,offer sent,offer extended",
			ats.StageHired:     "hire,offer accepted",
			ats.StageRejected:  "reject,disqualified,not selected,unsuccessful",
			ats.StageWithdrawn: "withdrew,withdraw,candidate withdrew,offer declined",
		}),
		sources: imports.NewChoices(field.Source.In(repo).Enum, map[ats.ApplicationSource]string{ats.ApplicationSourceReferral: "referred,employee referral"}),
		reasons: imports.NewChoices[ats.RejectionReason](field.RejectionReason.In(repo).Enum, nil),
	}
	return p.plan, nil
}

// nameIn also mends a column "Name" that holds only what the column beside it lacks, as with Vorname and Name.
func nameIn(r *imports.Record) string {
	whole, first, last := r.Value("Name"), r.Value("First name"), r.Value("Last name")
	switch {
	case whole == "":
	case first != "" && last == "" && !strings.Contains(whole, first):
		last = whole
	case last != "" && first == "" && !strings.Contains(whole, last):
		first = whole
	default:
		return whole
	}
	return strings.Join(strings.Fields(first+" "+r.Value("Middle name")+" "+last), " ")
}

// jobIn says the same of a job that is hidden as of one that is missing, since the index has neither.
func (x *jobIndex) jobIn(r *imports.Record) string {
	title := r.Line("Job")
	titled := x.byTitle[sheet.Fold(title)]
	if j, known := x.byID[strings.ToLower(cmp.Or(r.Value("Job ID"), title))]; known {
		if len(titled) > 0 && !slices.Contains(titled, j) {
			r.Refuse("Job", "is not the job that Job ID names; clear one of the two")
		}
		return j.id
	}
	if exact := slices.DeleteFunc(slices.Clone(titled), func(j job) bool { return j.title != title }); len(exact) > 0 {
		titled = exact
	}
	switch {
	case title == "" && r.Value("Job ID") != "":
		r.Refuse("Job ID", "is none of your jobs")
	case title == "":
		r.Refuse("Job", "is empty")
	case len(titled) == 0:
		r.Refuse("Job", "is none of your jobs; add or import the job first")
	case len(titled) > 1:
		r.Refuse("Job", "is the title of %d jobs; give the job's id, here or under Job ID", len(titled))
	default:
		return titled[0].id
	}
	return ""
}

func (p *applicantPlanner) appliedTo(ctx context.Context, repo *store.Repo, jobID string) (applied, error) {
	if known := p.onJob[jobID]; known != nil {
		return known, nil
	}
	known := applied{}
	err := each(ctx, repo, ats.ApplicationWhere.JobID(jobID), []string{"candidate.fullName", "candidate.email", "candidate.phone"}, func(id string, cells []string) {
		who := &person{cells[0], cells[1], cells[2]}
		known[id], known[who.key()], known[who.byName()] = who, who, who
	})
	if err == nil {
		p.onJob[jobID] = known
	}
	return known, err
}

func (p *applicantPlanner) pastIn(r *imports.Record) hiring.Past {
	was := hiring.Past{Stage: p.stages.Of(r, "Stage"), AppliedAt: past(r, "Applied"), LastActivityAt: past(r, "Last activity")}
	// Some systems keep the last stage that was reached in one column, and how it ended in another.
	if outcome := p.stages.Or(r, "Outcome", ""); outcome.Final() {
		if outcome == ats.StageRejected && !was.Stage.Final() {
			was.RejectedFrom = optional(was.Stage)
		}
		was.Stage = outcome
	}
	if was.LastActivityAt.Before(was.AppliedAt) {
		was.LastActivityAt = was.AppliedAt
	}
	if was.AppliedAt.IsZero() {
		was.AppliedAt = was.LastActivityAt
	}
	if was.Stage == ats.StageRejected {
		was.RejectionReason = optional(p.reasons.Or(r, "Rejection reason", ats.RejectionReasonOther))
	}
	was.Rating, was.CoverLetter = r.Int("Rating"), optional(r.Text("Cover letter"))
	return was
}

func (p *applicantPlanner) plan(ctx context.Context, repo *store.Repo, r *imports.Record) (entry imports.Entry, err error) {
	who := person{nameIn(r), r.Email("Email"), r.Digits("Phone")}
	if who.name == "" {
		r.Refuse("Name", "is empty")
	}
	jobID, was := p.jobs.jobIn(r), p.pastIn(r)
	source := cmp.Or(p.sources.Or(r, "Source", ""), ats.ApplicationSourceImport)
	if r.Refused() {
		return entry, nil
	}
	known, err := p.appliedTo(ctx, repo, jobID)
	if err != nil {
		return entry, err
	}
	// An old export must not bring back someone who has been erased since.
	if there := known[strings.ToLower(r.Value("Application ID"))]; there != nil {
		if there.name != ats.ErasedName && sheet.Fold(there.name) != sheet.Fold(who.name) && there.key() != who.key() {
			r.Refuse("Application ID", "is that of someone else's application; clear it to add a new one")
		}
		return entry, nil
	}
	if who.name == ats.ErasedName {
		r.Refuse("Name", "stands for someone who has been erased")
	}
	if entry.Key = jobID + who.key(); known[who.key()] != nil {
		return entry, nil
	}
	entry.Write = func(ctx context.Context, repo *store.Repo) (bool, error) {
		_, err := hiring.AddApplicant(hiring.Importing(ctx, was), repo, hiring.NewApplicant{
			JobID: jobID, FullName: who.name, Email: optional(who.email), Phone: optional(who.phone), Source: &source,
		})
		// Someone has added them by hand meanwhile.
		if refusal := fault.From(err); refusal.Reason == fault.Duplicate && refusal.Field == "email" {
			return false, nil
		}
		return true, err
	}
	return entry, nil
}
