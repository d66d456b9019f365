package seed

import (
	"slices"
	"strings"
)

// trade is a line of work. Jobs and candidates of one trade share their titles,
// skills and credentials, so that applications make sense.
type trade struct {
	department string
	positions  []position
	// duties complete "You will ..." and "I ...".
	duties      []string
	skills      []skill
	credentials []credentialType
	hourly      bool
	desk        bool
}

type position struct {
	title string
	// pay is in thousands of US dollars a year.
	pay, years int
}

type skill struct{ name, category, aliases string }

type credentialType struct {
	name, issuer string
	months       int
	hasLevels    bool
}

var (
	software = &trade{
		department: "Engineering", desk: true,
		positions: []position{{"Senior Backend Engineer", 150, 5}, {"Frontend Engineer", 118, 2}, {"Site Reliability Engineer", 140, 4}, {"Engineering Manager", 175, 8}},
		duties:    []string{"design and run the services that customers depend on", "take features from first sketch to production", "review code and mentor other engineers", "keep releases small, frequent and uneventful"},
		skills: []skill{
			{"Go", "TECHNICAL", "Golang"},
			{"TypeScript", "TECHNICAL", "TS"},
			{"React", "TECHNICAL", "React.js"},
			{"PostgreSQL", "TOOL", "Postgres"},
			{"Kubernetes", "TOOL", "K8s"},
			{"GraphQL", "TECHNICAL", ""},
		},
		credentials: []credentialType{{"Cloud Architect Certificate", "Open Cloud Council", 36, true}, {"Secure Software Practitioner", "Software Assurance Guild", 36, false}},
	}
	data = &trade{
		department: "Data", desk: true,
		positions: []position{{"Data Analyst", 84, 1}, {"Data Engineer", 128, 3}, {"Senior Data Scientist", 148, 5}},
		duties:    []string{"turn open questions into measures that teams trust", "build and watch the pipelines behind daily reporting", "design experiments and explain their results", "forecast demand with the planning team"},
		skills: []skill{
			{"SQL", "TECHNICAL", ""},
			{"Python", "TECHNICAL", ""},
			{"Statistics", "DOMAIN", ""},
			{"Data Modelling", "TECHNICAL", "Data Modeling"},
			{"Machine Learning", "TECHNICAL", "ML"},
			{"Data Visualization", "TOOL", "Dashboards,BI"},
		},
		credentials: []credentialType{{"Certified Data Practitioner", "Applied Analytics Society", 24, true}},
	}
	logistics = &trade{
		department: "Operations",
		positions:  []position{{"Supply Chain Planner", 74, 2}, {"Warehouse Shift Lead", 56, 3}, {"Customs Specialist", 66, 2}, {"Fleet Manager", 86, 6}},
		duties:     []string{"plan inbound and outbound freight across several sites", "keep stock accurate and orders on time", "negotiate rates and service levels with carriers", "lead safe, well-staffed shifts"},
		skills: []skill{
			{"Inventory Control", "DOMAIN", "Stock Control"},
			{"Route Planning", "DOMAIN", ""},
			{"Customs Clearance", "DOMAIN", ""},
			{"Warehouse Systems", "TOOL", "WMS"},
			{"Negotiation", "SOFT", ""},
			{"Mandarin", "LANGUAGE", "Chinese"},
		},
		credentials: []credentialType{{"Forklift Operator Licence", "Materials Handling Board", 36, false}, {"Dangerous Goods Certificate", "Freight Safety Bureau", 24, true}},
	}
	finance = &trade{
		department: "Finance", desk: true,
		positions: []position{{"Financial Analyst", 88, 2}, {"Senior Accountant", 92, 5}, {"Compliance Officer", 104, 4}},
		duties:    []string{"close the books each month without surprises", "build the forecasts behind investment decisions", "prepare audits and regulatory filings", "explain the numbers to people outside finance"},
		skills: []skill{
			{"Financial Modelling", "DOMAIN", "Financial Modeling"},
			{"Accounting", "DOMAIN", "Bookkeeping"},
			{"Risk Management", "DOMAIN", ""},
			{"Auditing", "DOMAIN", ""},
			{"Spreadsheets", "TOOL", "Excel"},
			{"Attention to Detail", "SOFT", ""},
		},
		credentials: []credentialType{{"Chartered Accounting Diploma", "College of Public Accounts", 0, false}, {"Anti-Money-Laundering Certificate", "Financial Conduct Academy", 24, false}},
	}
	production = &trade{
		department: "Production",
		positions:  []position{{"Process Engineer", 92, 3}, {"Quality Inspector", 54, 1}, {"CNC Machinist", 60, 2}},
		duties:     []string{"bring new parts from drawing to steady production", "trace defects to their cause", "cut changeover time and scrap", "keep machines calibrated and records complete"},
		skills: []skill{
			{"Lean Manufacturing", "DOMAIN", "Lean"},
			{"CNC Programming", "TECHNICAL", "G-code"},
			{"CAD", "TOOL", "Computer-Aided Design"},
			{"Quality Control", "DOMAIN", "QC"},
			{"Problem Solving", "SOFT", ""},
			{"German", "LANGUAGE", "Deutsch"},
		},
		credentials: []credentialType{{"Process Improvement Belt", "Lean Practice Institute", 0, true}},
	}
	care = &trade{
		department: "Patient Care",
		positions:  []position{{"Registered Nurse", 86, 2}, {"Clinical Care Coordinator", 72, 3}, {"Nurse Practitioner", 118, 5}},
		duties:     []string{"assess patients and plan their care", "coordinate discharges with families and physicians", "keep clear, timely clinical records", "coach newly qualified colleagues"},
		skills: []skill{
			{"Patient Assessment", "DOMAIN", "Triage"},
			{"Medication Administration", "DOMAIN", ""},
			{"Care Planning", "DOMAIN", ""},
			{"Health Records", "TOOL", "EHR,EMR"},
			{"Empathy", "SOFT", ""},
			{"Spanish", "LANGUAGE", "Español"},
		},
		credentials: []credentialType{{"Nursing Licence", "Regional Nursing Registry", 24, false}, {"Life Support Certificate", "Resuscitation Training Trust", 24, true}},
	}
	sales = &trade{
		department: "Sales",
		positions:  []position{{"Account Manager", 78, 3}, {"Store Manager", 64, 4}, {"Category Buyer", 72, 2}},
		duties:     []string{"grow long relationships with customers", "plan promotions and measure what they earn", "coach a team toward its targets", "bring what customers say back to the business"},
		skills: []skill{
			{"Account Management", "DOMAIN", ""},
			{"Merchandising", "DOMAIN", ""},
			{"Sales Forecasting", "DOMAIN", ""},
			{"CRM Systems", "TOOL", "CRM"},
			{"Customer Service", "SOFT", ""},
			{"Team Leadership", "SOFT", "People Management"},
		},
		credentials: []credentialType{{"Professional Sales Certificate", "Commercial Skills Alliance", 36, true}},
	}
	teaching = &trade{
		department: "Teaching",
		positions:  []position{{"Mathematics Teacher", 62, 2}, {"Learning Support Specialist", 56, 1}, {"Curriculum Lead", 80, 7}},
		duties:     []string{"plan lessons that reach every student", "track progress and share it with families", "develop the curriculum with other teachers", "run small groups for students who need more time"},
		skills: []skill{
			{"Lesson Planning", "DOMAIN", ""},
			{"Classroom Management", "DOMAIN", ""},
			{"Student Assessment", "DOMAIN", ""},
			{"Learning Platforms", "TOOL", "LMS"},
			{"Public Speaking", "SOFT", "Presenting"},
			{"Mentoring", "SOFT", "Coaching"},
		},
		credentials: []credentialType{{"Teaching Licence", "Council of Educators", 60, false}},
	}
	hosting = &trade{
		department: "Guest Services", hourly: true,
		positions: []position{{"Front Desk Supervisor", 46, 2}, {"Sous Chef", 56, 4}, {"Events Coordinator", 50, 1}},
		duties:    []string{"make guests feel expected", "run busy services calmly", "plan events from first call to last table", "train seasonal staff"},
		skills: []skill{
			{"Guest Relations", "DOMAIN", ""},
			{"Event Planning", "DOMAIN", ""},
			{"Food Preparation", "DOMAIN", "Cooking"},
			{"Reservation Systems", "TOOL", "PMS"},
			{"Conflict Resolution", "SOFT", ""},
			{"French", "LANGUAGE", "Français"},
		},
		credentials: []credentialType{{"Food Hygiene Certificate", "Safe Kitchens Association", 36, true}},
	}
	building = &trade{
		department: "Projects",
		positions:  []position{{"Site Manager", 98, 6}, {"Cost Estimator", 80, 3}, {"Electrician", 68, 3}},
		duties:     []string{"keep subcontractors, deliveries and inspections in step", "price work from drawings and site visits", "hold every crew to the safety plan", "hand buildings over on time"},
		skills: []skill{
			{"Project Scheduling", "DOMAIN", ""},
			{"Cost Estimation", "DOMAIN", "Quantity Surveying"},
			{"Site Safety", "DOMAIN", ""},
			{"Blueprint Reading", "TECHNICAL", ""},
			{"Electrical Installation", "TECHNICAL", "Wiring"},
			{"Building Information Modelling", "TOOL", "BIM"},
		},
		credentials: []credentialType{{"Site Safety Card", "Construction Training Board", 60, true}, {"Electrical Trade Licence", "Skilled Trades Registry", 36, false}},
	}

	trades = []*trade{software, data, logistics, finance, production, care, sales, teaching, hosting, building}
)

type industry struct {
	name, suffix string
	// business completes "The company ...".
	business string
	// hires is the trade of each of an employer's jobs, in turn.
	hires []*trade
}

var industries = []*industry{
	{"TECHNOLOGY", "Software", "builds planning software for teams that work across time zones", []*trade{software, software, data}},
	{"LOGISTICS", "Freight", "moves freight between ports, warehouses and shop doors", []*trade{logistics, logistics, data}},
	{"FINANCE", "Capital", "lends to small businesses and looks after their savings", []*trade{software, finance, finance}},
	{"MANUFACTURING", "Works", "machines precision parts for rail and wind power", []*trade{production, production, logistics}},
	{"HEALTHCARE", "Health", "runs community clinics and cares for people at home", []*trade{care}},
	{"RETAIL", "Markets", "runs neighbourhood grocery stores stocked by local growers", []*trade{sales, sales, sales, logistics}},
	{"EDUCATION", "Academy", "teaches students from eleven to eighteen in small classes", []*trade{teaching, teaching, teaching, finance}},
	{"HOSPITALITY", "Hotels", "runs small hotels known for their kitchens", []*trade{hosting, hosting, hosting, sales}},
	{"CONSTRUCTION", "Builders", "builds and restores schools, clinics and homes", []*trade{building, building, building, finance}},
}

func industryNamed(name string) *industry {
	return industries[slices.IndexFunc(industries, func(in *industry) bool { return in.name == name })]
}

// opening returns an employer's job number n. Titles repeat only when a trade
// has run out of them.
func (in *industry) opening(n int) (*trade, position) {
	t, earlier := in.hires[n%len(in.hires)], 0
	for i := range n {
		if in.hires[i%len(in.hires)] == t {
			earlier++
		}
	}
	return t, t.positions[earlier%len(t.positions)]
}

func (s skill) aliasList() []string {
	return append([]string{}, strings.FieldsFunc(s.aliases, func(r rune) bool { return r == ',' })...)
}
