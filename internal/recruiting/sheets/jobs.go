package sheets

import (
	"cmp"
	"context"
	"strings"

	"hiregate/authz"
	"hiregate/internal/engine/imports"
	"hiregate/internal/engine/sheet"
	"hiregate/internal/recruiting/ats"
	"hiregate/internal/recruiting/hiring"
	"hiregate/store"
)

// Jobs imports jobs. A job is known again by its id, or else by its title, department and city.
var Jobs = &imports.Kind{
	Name: "jobs",
	Note: "Each job becomes a draft, since only a review can publish it.",
	Fields: []imports.Field{
		{Name: "Title", Input: "title", Needed: true, Also: "job title,job,job name,position,position title,role,posting title,vacancy,name,titel,stelle,poste,puesto"},
		{Name: "Department", Input: "department", Also: "dept,team,division,abteilung,departement,departamento"},
		{Name: "City", Input: "city", Also: "location,job location,office,ort,stadt,standort,ville,ciudad"},
		{Name: "Description", Input: "description", Also: "job description,summary,beschreibung,descripción"},
		{Name: "Requirements", Input: "requirements", Also: "qualifications,anforderungen"},
		{Name: "Employment type", Also: "job type,type,contract,contract type,commitment"},
		{Name: "Work mode", Also: "workplace,workplace type,location type,work type"},
		{Name: "Salary min", Input: "salaryMin", Kind: sheet.Number, Also: "min salary,minimum salary,salary minimum,salary from,pay min,min pay,pay from"},
		{Name: "Salary max", Input: "salaryMax", Kind: sheet.Number, Also: "max salary,maximum salary,salary maximum,salary to,pay max,max pay,pay to"},
		{Name: "Currency", Input: "currency", Also: "salary currency,pay currency,wahrung,devise,moneda"},
		{Name: "Salary period", Input: "salaryPeriod", Also: "pay period,period,per,salary interval"},
		{Name: "Headcount", Input: "headcount", Also: "openings,number of openings,positions,vacancies"},
		{Name: "Experience", Input: "experienceMinYears", Also: "years of experience,experience years,experience min years,minimum experience"},
		{Name: "Education", Also: "education min,minimum education,education level"},
		{Name: "Skills", Input: "requiredSkillIds", Also: "required skills"},
		{Name: "Credentials", Input: "requiredCredentialIds", Also: "required credentials,certifications,licences,licenses"},
		{Name: "Created", Kind: sheet.Time, Also: "created at,date created,opened,open date,date opened,posted,date posted"},
		{Name: "Closes", Input: "expiresAt", Kind: sheet.Time, Also: "closing date,close date,expires,expires at,expiry date,deadline,application deadline"},
		{Name: "Confidential", Input: "isConfidential", Also: "is confidential,private,vertraulich"},
		{Name: "Job ID", Also: "id"},
	},
	Allowed: func(ctx context.Context, repo *store.Repo, employerID string) (bool, error) {
		mayAdd := repo.View().MayAdd(ats.EmployerField.Jobs.In(repo))
		verdicts, err := repo.Check(ctx, store.TypeOf[ats.Employer](repo), []string{employerID}, []authz.Expr{mayAdd})
		return verdicts[employerID][mayAdd], err
	},
	Prepare: prepareJobs,
}

// job is what an import knows of one that is there.
type job struct{ id, title string }

// jobIndex holds the jobs of an employer that the importer reads.
type jobIndex struct {
	byID    map[string]job
	byTitle map[string][]job
	keys    map[string]bool
}

func jobKey(title, department, city string) string {
	return sheet.Fold(title) + "|" + sheet.Fold(department) + "|" + sheet.Fold(city)
}

func indexJobs(ctx context.Context, repo *store.Repo, employerID string) (*jobIndex, error) {
	x := &jobIndex{map[string]job{}, map[string][]job{}, map[string]bool{}}
	return x, each(ctx, repo, ats.JobWhere.EmployerID(employerID), []string{"title", "department", "city"}, func(id string, cells []string) {
		j, title := job{id, cells[0]}, sheet.Fold(cells[0])
		x.byID[id], x.byTitle[title], x.keys[jobKey(cells[0], cells[1], cells[2])] = j, append(x.byTitle[title], j), true
	})
}

// catalogue holds the ids of skills or credentials by their folded names.
type catalogue map[string]string

// learn takes a row's name, and then its aliases. A name wins over another row's alias.
func (c catalogue) learn(id string, cells []string) {
	c[sheet.Fold(cells[0])] = id
	for alias := range strings.SplitSeq(strings.Join(cells[1:], ""), store.ItemSeparator) {
		if folded := sheet.Fold(alias); folded != "" && c[folded] == "" {
			c[folded] = id
		}
	}
}

// idsOf takes a comma for a separator too, unless it is part of a name.
func (c catalogue) idsOf(r *imports.Record, field string) (ids []string) {
	for _, item := range r.Items(field) {
		names := []string{item}
		if c[sheet.Fold(item)] == "" {
			names = strings.FieldsFunc(item, func(r rune) bool { return r == ',' })
		}
		for _, name := range names {
			if ids = append(ids, c[sheet.Fold(name)]); c[sheet.Fold(name)] == "" {
				r.Refuse(field, "has an item, number %d, that is not in the platform's catalogue; remove it, or leave the column out", len(ids))
			}
		}
	}
	return ids
}

func prepareJobs(ctx context.Context, repo *store.Repo, employerID string) (imports.Planner, error) {
	known, err := indexJobs(ctx, repo, employerID)
	skills, credentials := catalogue{}, catalogue{}
	if err == nil {
		err = each(ctx, repo, store.Condition[ats.Skill]{}, []string{"name", "aliases"}, skills.learn)
	}
	if err == nil {
		err = each(ctx, repo, store.Condition[ats.CredentialType]{}, []string{"name"}, credentials.learn)
	}
	if err != nil {
		return nil, err
	}
	types := imports.NewChoices(ats.JobField.EmploymentType.In(repo).Enum, map[ats.EmploymentType]string{
		ats.EmploymentTypeFullTime: "ft,permanent,vollzeit", ats.EmploymentTypePartTime: "pt,teilzeit",
		ats.EmploymentTypeContract: "contractor,freelance", ats.EmploymentTypeInternship: "intern,praktikum", ats.EmploymentTypeTemporary: "temp,fixed term,seasonal",
	})
	modes := imports.NewChoices(ats.JobField.WorkMode.In(repo).Enum, map[ats.WorkMode]string{ats.WorkModeOnsite: "office,in office,in person"})
	periods := imports.NewChoices(ats.JobField.SalaryPeriod.In(repo).Enum, map[ats.SalaryPeriod]string{
		ats.SalaryPeriodYearly: "year,per year,a year,annual,annually,per annum,pa", ats.SalaryPeriodMonthly: "month,per month,a month", ats.SalaryPeriodHourly: "hour,per hour,an hour",
	})
	educations := imports.NewChoices(ats.JobField.EducationMin.In(repo).Enum, map[ats.Education]string{
		ats.EducationAssociate: "associates,associate degree", ats.EducationBachelor: "bachelors,bachelors degree,ba,bs,bsc",
		ats.EducationMaster: "masters,masters degree,ma,ms,msc,mba", ats.EducationDoctorate: "phd",
	})

	return func(_ context.Context, _ *store.Repo, r *imports.Record) (imports.Entry, error) {
		title, department, city := r.Line("Title"), r.Value("Department"), r.Value("City")
		if title == "" {
			r.Refuse("Title", "is empty")
		}
		if same, there := known.byID[strings.ToLower(r.Value("Job ID"))]; there {
			if sheet.Fold(same.title) != sheet.Fold(title) {
				r.Refuse("Job ID", "is that of a job with another title, and an import changes no job; clear it to add a new one")
			}
			return imports.Entry{}, nil
		}
		currency := strings.ToUpper(sheet.Fold(r.Value("Currency")))
		row := &ats.Job{
			EmployerID: employerID, Title: title, Department: optional(department), City: optional(city),
			Description: optional(r.Text("Description")), Requirements: optional(r.Text("Requirements")),
			EmploymentType: types.Of(r, "Employment type"), WorkMode: modes.Of(r, "Work mode"),
			SalaryMin: r.Amount("Salary min", currency), SalaryMax: r.Amount("Salary max", currency),
			Currency: optional(cmp.Or(currency, r.Value("Currency"))), SalaryPeriod: optional(periods.Of(r, "Salary period")),
			Headcount: *cmp.Or(r.Int("Headcount"), new(1)), ExperienceMinYears: r.Int("Experience"), EducationMin: optional(educations.Of(r, "Education")),
			RequiredSkillIDs: skills.idsOf(r, "Skills"), RequiredCredentialIDs: credentials.idsOf(r, "Credentials"), ExpiresAt: r.Deadline("Closes"),
			IsConfidential: r.Flag("Confidential"),
		}
		if row.Headcount == 0 {
			r.Refuse("Headcount", "must be at least 1") // A create would take zero for no value.
		}
		entry, created := imports.Entry{Key: jobKey(title, department, city)}, past(r, "Created")
		if !known.keys[entry.Key] {
			entry.Write = func(ctx context.Context, repo *store.Repo) (bool, error) {
				_, err := store.Create(hiring.Importing(ctx, hiring.Past{OpenedAt: created}), repo, row)
				return true, err
			}
		}
		return entry, nil
	}, nil
}
