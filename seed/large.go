package seed

import (
	"slices"
	"strconv"
)

// Scale is the size of a large set, and names its generated people. All of them
// sign in with Password.
type Scale struct {
	// Employers, Jobs and Candidates count the rows beyond the demo's.
	Employers, Jobs, Candidates int
}

// ScaleOf returns what Load generates for that many applications.
func ScaleOf(applications int) Scale {
	const demoJobs = 40
	return Scale{
		Employers:  max(applications/1000-len(demoEmployers), 4),
		Jobs:       max(applications/50-demoJobs, 24),
		Candidates: max(applications/5-demoCandidates, 60),
	}
}

// Employer returns a generated employer's key for ID. Rank 1 is the largest and
// rank Employers the smallest.
func (Scale) Employer(rank int) string { return "employer" + strconv.Itoa(rank) }

// Admin returns the address of that employer's admin.
func (s Scale) Admin(rank int) string { return "admin@" + s.Employer(rank) + ".example" }

// Seeker returns the address of a generated seeker, from 1 to Candidates.
// Those just before the last, at most as many as there are employers, have an account and no profile.
func (Scale) Seeker(n int) string { return candidateKey(demoCandidates+n) + "@mail.example" }

// SeveralRoles returns the address of a seeker who is also an admin at the
// smallest employer, a recruiter at the second largest and a viewer at the largest.
func (s Scale) SeveralRoles() string { return s.Seeker(s.Candidates) }

// shares returns each employer's part of the whole. The largest has a tenth and
// the others fall off as 1/rank. With few employers, the largest has to have more.
func (s Scale) shares() []float64 {
	shares, rest := make([]float64, s.Employers), 0.0
	for i := 1; i < len(shares); i++ {
		shares[i] = 1 / float64(i+2)
		rest += shares[i]
	}
	shares[0] = max(rest/9, shares[1]*1.1)
	total := rest + shares[0]
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// apportion splits a total exactly, giving each share at least least.
func apportion(total, least int, shares []float64) []int {
	parts, free, left := make([]int, len(shares)), total-least*len(shares), total
	for i, s := range shares {
		parts[i] = least + int(float64(free)*s)
		left -= parts[i]
	}
	for i := range left {
		parts[i%len(parts)]++
	}
	return parts
}

var (
	jobMix        = []share[string]{{"PUBLISHED", 64}, {"CLOSED", 18}, {"PAUSED", 6}, {"PENDING_REVIEW", 5}, {"DRAFT", 5}, {"REJECTED", 2}}
	visibilityMix = []share[string]{{"LIMITED", 60}, {"PUBLIC", 24}, {"HIDDEN", 16}}
	credentialMix = []share[string]{{"", 70}, {"VERIFIED", 26}, {"PENDING", 3}, {"REJECTED", 1}}
	stageMix      = []share[stage]{{applied, 40}, {screening, 20}, {interviewing, 13}, {offered, 4}, {hired, 3}, {rejected, 17}, {withdrawn, 3}}
	offerMix      = []share[string]{{"SENT", 5}, {"PENDING_APPROVAL", 3}, {"APPROVED", 3}, {"DRAFT", 2}, {"DECLINED", 1}}
)

// grow adds to the demo until it has that many applications. The demo's
// employers and seekers get none of the new ones.
func (w *world) grow(applications int) {
	scale, d := ScaleOf(applications), diceFor("large")
	shares := scale.shares()
	for i, jobs := range apportion(scale.Jobs, 2, shares) {
		w.addGeneratedEmployer(d, scale.Employer(i+1), i, jobs)
	}
	generated := w.employers[len(demoEmployers):]

	planned := make([]*application, 0, applications-DemoApplications)
	adding := generated[:min(len(generated), cap(planned)/20)]
	byTrade, anyone := map[*trade][]*candidate{}, make([]*candidate, 0, scale.Candidates)
	for n := range scale.Candidates {
		if left := scale.Candidates - 1 - n; left > 0 && left <= len(adding) {
			planned = append(planned, w.addReferral(adding[left-1]))
			continue
		}
		c := w.addCandidate(draw(d, visibilityMix), true)
		c.trade, _ = pick(d, industries).opening(d.IntN(12))
		c.credential = draw(d, credentialMix)
		byTrade[c.trade], anyone = append(byTrade[c.trade], c), append(anyone, c)
	}
	several := anyone[len(anyone)-1]
	several.user.created = w.ago(480 * day)
	for i, level := range map[int]string{0: "VIEWER", 1: "RECRUITER", len(generated) - 1: "ADMIN"} {
		generated[i].members = append(generated[i].members, member{several.user, level})
	}

	for i, count := range apportion(cap(planned)-len(planned), 0, shares) {
		planned = append(planned, generateApplications(d, generated[i], count, byTrade, anyone)...)
	}
	w.addApplications(planned)
}

// addReferral makes a profile that is the employer's own, and returns its application to the first job.
func (w *world) addReferral(e *employer) *application {
	c := w.addCandidate("HIDDEN", true)
	c.trade, c.addedBy = e.jobs[0].trade, e
	return &application{job: e.jobs[0], candidate: c, stage: screening}
}

func (w *world) addGeneratedEmployer(d dice, key string, index, jobs int) {
	e := &employer{
		key: key, status: "VERIFIED", size: "SMALL",
		industry: pick(d, industries), city: &cities[d.IntN(len(cities))], created: w.ago(d.span(200*day, 470*day)),
	}
	e.name = companyName(index) + " " + e.industry.suffix
	if jobs > 100 {
		e.size = "LARGE"
	} else if jobs > 20 {
		e.size = "MEDIUM"
	}
	w.addEmployer(e)
	for n := range 1 + jobs/50 {
		w.addStaff(e, "talent"+strconv.Itoa(n+1), "RECRUITER")
	}
	w.addStaff(e, "viewer", "VIEWER")
	for n := range jobs {
		status := "PUBLISHED"
		if n >= 2 {
			status = draw(d, jobMix)
		}
		w.addJob(e, status, 180*day)
	}
}

func generateApplications(d dice, e *employer, count int, byTrade map[*trade][]*candidate, anyone []*candidate) []*application {
	type pair struct {
		job       *job
		candidate *candidate
	}
	once := slices.DeleteFunc(slices.Clone(e.jobs), func(j *job) bool { return !j.wasPublished() })
	taken := make(map[pair]bool, count)
	all := make([]*application, count)
	for i := range all {
		var p pair
		for try := 0; p.job == nil || taken[p]; try++ {
			p.job = pick(d, once)
			// In a small set a trade runs out of people.
			if suited := byTrade[p.job.trade]; try < 4 && len(suited) > 0 {
				p.candidate = pick(d, suited)
			} else {
				p.candidate = pick(d, anyone)
			}
		}
		taken[p] = true
		a := &application{job: p.job, candidate: p.candidate, stage: draw(d, stageMix)}
		switch a.stage {
		case interviewing:
			a.rounds = pick(d, []int8{1, 1, 2})
		case offered:
			a.rounds, a.offer = 1, draw(d, offerMix)
		case hired:
			a.rounds, a.offer = 1, "ACCEPTED"
		default:
		}
		all[i] = a
	}
	return all
}
