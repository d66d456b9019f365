package seed

import "github.com/google/uuid"

// Password opens every seeded account.
const Password = "demo1234"

// Persona is a demo account that shows one way of seeing the data.
type Persona struct {
	Email       string
	Label       string
	Description string
}

// Personas are the accounts to offer someone who tries the demo.
var Personas = []Persona{
	{"admin@platform.example", "Platform admin", "Reads every employer's data and verifies employers"},
	{"ops@platform.example", "Platform ops", "Reviews employers, jobs, credentials and reports"},
	{"admin@quillstone.example", "Quillstone admin", "Runs Quillstone's hiring, its team and its offer approvals"},
	{"talent1@quillstone.example", "Quillstone recruiter", "Works the pipeline; sees contact details from screening on"},
	{"admin@harborline.example", "Harborline admin", "Runs another employer and sees none of Quillstone's hiring"},
	{"consultant@agency.example", "Consultant", "Admin at Brightwell and only a viewer at Ironvale"},
	{"viewer@larkmoor.example", "Larkmoor hiring manager", "Only a viewer, but manages a confidential job and interviews for others"},
	{"talent1@larkmoor.example", "Larkmoor recruiter", "Is outside the confidential job's team, and sees no trace of it"},
	{"candidate01@mail.example", "Job seeker", "Has a public profile and one new application"},
	{"candidate02@mail.example", "Hidden job seeker", "Has a hidden profile, two interviews and an offer to answer"},
}

var namespace = uuid.NewSHA1(uuid.NameSpaceDNS, []byte("seed.hiregate.example"))

// ID returns the id that a seeded row has on every run. Numbers count from 1.
//
//	user            admin@quillstone.example
//	employer        quillstone
//	member          quillstone/admin@quillstone.example
//	invitation      quillstone
//	job             quillstone/1
//	candidate       candidate02
//	credential      candidate02
//	application     quillstone/1/candidate02 (the job, then the candidate)
//	interview       quillstone/1/candidate02/2 (the application, then the round)
//	offer           brightwell/1/candidate02 (the application)
//	inquiry, report 1
//	skill           Go
//	credentialType  Forklift Operator Licence
func ID(kind, key string) string {
	return uuid.NewSHA1(namespace, []byte(kind+":"+key)).String()
}
