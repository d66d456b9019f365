package seed

import (
	"slices"
	"strings"
	"time"
)

// demoEmployer fixes one employer's share of the demo's counts.
type demoEmployer struct {
	key, name, industry, size, status string
	// staff are the mailboxes beside admin@.
	staff, jobs string
	// stages counts applications, from APPLIED to REJECTED.
	stages     [rejected + 1]int
	interviews int
	// offers has a status for each application at OFFER.
	offers string
	// hidden numbers its HIDDEN applicants, beside those of demoStories.
	hidden []int
}

var demoEmployers = []demoEmployer{
	{
		"quillstone", "Quillstone Software", "TECHNOLOGY", "MEDIUM", "VERIFIED", "talent1 viewer",
		"PUBLISHED PUBLISHED PUBLISHED PENDING_REVIEW DRAFT",
		[...]int{10, 6, 6, 2, 1, 2},
		10, "PENDING_APPROVAL SENT",
		[]int{69},
	},
	{
		"harborline", "Harborline Logistics", "LOGISTICS", "LARGE", "VERIFIED", "talent1 viewer",
		"PUBLISHED PUBLISHED PUBLISHED PAUSED PENDING_REVIEW",
		[...]int{14, 7, 4, 2, 1, 3},
		6, "DRAFT SENT",
		[]int{70, 71},
	},
	{
		"brightwell", "Brightwell Capital", "FINANCE", "MEDIUM", "VERIFIED", "talent1 consultant",
		"PUBLISHED PUBLISHED PUBLISHED PENDING_REVIEW DRAFT",
		[...]int{11, 6, 3, 3, 1, 2},
		5, "SENT PENDING_APPROVAL DECLINED",
		[]int{72},
	},
	{
		"ironvale", "Ironvale Manufacturing", "MANUFACTURING", "LARGE", "VERIFIED", "talent1 consultant",
		"PUBLISHED PUBLISHED PUBLISHED PAUSED REJECTED",
		[...]int{11, 6, 3, 2, 1, 1},
		4, "APPROVED SENT",
		[]int{73},
	},
	{
		"larkmoor", "Larkmoor Health", "HEALTHCARE", "LARGE", "VERIFIED", "talent1 viewer",
		"PUBLISHED PUBLISHED CLOSED PENDING_REVIEW",
		[...]int{9, 5, 3, 1, 1, 2},
		4, "APPROVED",
		[]int{74},
	},
	{
		"fernwick", "Fernwick Markets", "RETAIL", "MEDIUM", "VERIFIED", "talent1 viewer",
		"PUBLISHED PUBLISHED PENDING_REVIEW",
		[...]int{9, 4, 3, 1, 1, 1},
		4, "SENT",
		[]int{75},
	},
	{
		"aldergate", "Aldergate Academy", "EDUCATION", "SMALL", "VERIFIED", "talent1 viewer",
		"PUBLISHED PUBLISHED PENDING_REVIEW REJECTED",
		[...]int{8, 4, 2, 1, 1, 1},
		3, "PENDING_APPROVAL",
		[]int{76},
	},
	{
		"saltmere", "Saltmere Hotels", "HOSPITALITY", "MEDIUM", "VERIFIED", "talent1 viewer",
		"PUBLISHED PUBLISHED CLOSED",
		[...]int{7, 4, 2, 1, 1, 1},
		2, "APPROVED",
		[]int{77},
	},
	{
		"stonebrae", "Stonebrae Builders", "CONSTRUCTION", "SMALL", "VERIFIED", "talent1 talent2",
		"PUBLISHED PUBLISHED",
		[...]int{7, 3, 2, 1, 0, 1},
		2, "DRAFT", nil,
	},
	{key: "nimbuswire", name: "Nimbuswire Labs", industry: "TECHNOLOGY", size: "MICRO", status: "PENDING", jobs: "DRAFT"},
	{key: "willowmere", name: "Willowmere Care", industry: "HEALTHCARE", size: "SMALL", status: "PENDING", jobs: "DRAFT"},
	{"redkite", "Redkite Couriers", "LOGISTICS", "SMALL", "SUSPENDED", "", "PAUSED CLOSED", [...]int{2, 1, 0, 0, 1, 1}, 0, "", nil},
}

// demoStories are the applications of the seeker personas and of the two
// candidates who were made from inquiries. These people have no others.
var demoStories = []struct {
	candidate int
	employer  string
	stage     stage
}{
	{1, "quillstone", applied},
	{2, "quillstone", interviewing},
	{2, "brightwell", offered},
	{79, "quillstone", screening},
	{80, "brightwell", applied},
}

const (
	demoCandidates = 80
	// Of the HIDDEN candidates, number 78 has applied nowhere.
	firstHidden, lastWithAccount = 69, 78
)

func demoWorld(now time.Time) *world {
	w := &world{now: now}
	w.admin = w.addUser("admin@platform.example", "Morgan Achterberg", w.ago(500*day))
	w.ops = w.addUser("ops@platform.example", "Priya Ramanathan", w.ago(490*day))
	w.admin.platformRole, w.ops.platformRole = "ADMIN", "OPS"
	w.addDemoEmployers()
	w.addDemoCandidates()
	added := slices.IndexFunc(w.candidates, func(c *candidate) bool { return c.key == addedCandidate })
	w.candidates[added].addedBy = w.employers[slices.IndexFunc(w.employers, func(e *employer) bool { return e.key == roundsEmployer })]

	var open []*application
	for i, plan := range demoEmployers {
		open = append(open, plan.vacantApplications(w.employers[i])...)
	}
	w.demo = slices.Clone(open)
	w.castApplicants(open)
	w.addApplications(w.demo)
	w.addDemoInquiries()
	return w
}

func (w *world) addDemoEmployers() {
	consultant := w.addUser("consultant@agency.example", "Dana Whitlock", w.ago(480*day))
	consultantLevels := []string{"ADMIN", "VIEWER"}
	for i, plan := range demoEmployers {
		e := &employer{
			key: plan.key, name: plan.name, status: plan.status, size: plan.size, invites: i < 2,
			industry: industryNamed(plan.industry), city: &cities[i%len(cities)], created: w.ago(diceFor(plan.key).span(200*day, 400*day)),
		}
		if plan.status == "PENDING" {
			e.created = w.ago(time.Duration(i) * day)
		}
		w.addEmployer(e)
		for mailbox := range strings.FieldsSeq(plan.staff) {
			switch mailbox {
			case "consultant":
				e.members = append(e.members, member{consultant, consultantLevels[0]})
				consultantLevels = consultantLevels[1:]
			case "viewer":
				w.addStaff(e, mailbox, "VIEWER")
			default:
				w.addStaff(e, mailbox, "RECRUITER")
			}
		}
		for status := range strings.FieldsSeq(plan.jobs) {
			w.addJob(e, status, 7*7*day)
		}
	}
}

func (w *world) addDemoCandidates() {
	for n := 1; n <= demoCandidates; n++ {
		visibility := "LIMITED"
		if n == 2 || n >= firstHidden {
			visibility = "HIDDEN"
		} else if n%4 == 1 || n == 4 || n == 8 {
			visibility = "PUBLIC"
		}
		c := w.addCandidate(visibility, n <= lastWithAccount)
		switch {
		case n > 2 && (n%5 > 1 || n > 71):
		case n%20 == 5 || n%20 == 6:
			c.credential = "PENDING"
		case n == 30:
			c.credential = "REJECTED"
		default:
			c.credential = "VERIFIED"
		}
	}
}

// vacantApplications returns the employer's applications without their applicants.
func (plan demoEmployer) vacantApplications(e *employer) []*application {
	once := slices.DeleteFunc(slices.Clone(e.jobs), func(j *job) bool { return !j.wasPublished() })
	offers, secondRounds := strings.Fields(plan.offers), plan.interviews-plan.stages[interviewing]
	var all []*application
	var soon int8
	for s := applied; s <= rejected; s++ {
		for n := range plan.stages[s] {
			a := &application{job: once[n%len(once)], stage: s, fresh: true}
			switch {
			case s == hired:
				a.job = once[len(once)-1]
			case s == offered:
				a.offer = offers[n]
			case s == interviewing && n < secondRounds:
				a.rounds = 2
			case s == interviewing:
				a.rounds = 1
			}
			if s == interviewing && n%2 == 1 {
				soon++
				a.soon = soon
			}
			all = append(all, a)
		}
	}
	return all
}

// castApplicants gives every application a candidate: first those that the plan
// names, then the one from the talent pool who suits it best.
func (w *world) castApplicants(open []*application) {
	cast := func(number int, employer string, s stage) {
		i := slices.IndexFunc(open, func(a *application) bool { return a.job.employer.key == employer && a.stage == s })
		open[i].candidate = w.candidates[number-1]
		open[i].candidate.trade = open[i].job.trade
		open = slices.Delete(open, i, i+1)
	}
	for _, story := range demoStories {
		cast(story.candidate, story.employer, story.stage)
	}
	for _, plan := range demoEmployers {
		for i, number := range plan.hidden {
			cast(number, plan.key, []stage{applied, screening}[i])
		}
	}
	w.candidates[lastWithAccount-1].trade = software

	// Each trade gets candidates in proportion to the applications that it needs.
	pool := w.candidates[2 : firstHidden-1]
	byTrade := slices.Clone(open)
	slices.SortStableFunc(byTrade, func(a, b *application) int { return strings.Compare(a.job.trade.department, b.job.trade.department) })
	for i, n := range diceFor("pool").Perm(len(pool)) {
		pool[n].trade = byTrade[i*len(byTrade)/len(pool)].job.trade
	}
	earlier := map[*candidate][]*application{}
	for _, a := range open {
		a.candidate = slices.MinFunc(pool, func(x, y *candidate) int { return misfit(a, x, earlier[x]) - misfit(a, y, earlier[y]) })
		earlier[a.candidate] = append(earlier[a.candidate], a)
	}
}

// misfit scores how odd it would look if the candidate made this application too.
func misfit(a *application, c *candidate, earlier []*application) int {
	score := len(earlier)
	if c.trade != a.job.trade {
		score += 8
	}
	for _, other := range earlier {
		switch {
		case other.job == a.job:
			score += 1000
		case other.stage.isLate() && a.stage.isLate():
			score += 10
		case other.job.employer == a.job.employer:
			score += 2
		}
	}
	return score
}

func (s stage) isLate() bool { return s == offered || s == hired }

func (w *world) addDemoInquiries() {
	for _, a := range w.demo {
		if a.candidate.user == nil {
			w.inquiries = append(w.inquiries, inquiry{a.job, "CONVERTED", a})
		}
	}
	for i, status := range []string{"NEW", "NEW", "NEW", "NEW", "SPAM", "REJECTED"} {
		w.inquiries = append(w.inquiries, inquiry{job: w.employers[i%4].jobs[i%3], status: status})
	}
}
