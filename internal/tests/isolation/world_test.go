package isolation

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"hiregate/seed"
)

// row is a stored row. Only what bears on access is chosen here; insert fills the rest.
type row struct {
	kind, name, id string
	values         map[string]string
	// refs holds every relation that is set, with one row unless it is a list.
	refs map[string][]*row
}

func (r *row) is(field string, values ...string) bool {
	return slices.Contains(values, r.values[field])
}

func (r *row) ref(field string) *row {
	if len(r.refs[field]) == 0 {
		return nil
	}
	return r.refs[field][0]
}

func (r *row) set(field, value string) *row {
	r.values[field] = value
	return r
}

// to points the field at the targets that are not nil.
func (r *row) to(field string, targets ...*row) *row {
	for _, target := range targets {
		if target != nil && !slices.Contains(r.refs[field], target) {
			r.refs[field] = append(r.refs[field], target)
		}
	}
	return r
}

type world struct {
	// kinds are in an order in which they can be inserted.
	kinds   []string
	rows    map[string][]*row
	byID    map[string]*row
	viewers []viewer

	hasFullRound bool
	dice         *rand.Rand
	decks        map[string][]string
}

// viewer is a guest if it has neither a user nor a key, unless it is the system.
type viewer struct {
	user, key, confinedTo *row
	system                bool
}

func (v viewer) String() string {
	name := "a guest"
	if who := cmp.Or(v.user, v.key); who != nil {
		name = who.name
	} else if v.system {
		name = "SYSTEM"
	}
	if v.confinedTo != nil {
		name += " confined to " + v.confinedTo.name
	}
	return name
}

// email is what explain knows the viewer by.
func (v viewer) email() string {
	if v.key != nil {
		return v.key.id
	}
	if v.user == nil {
		return ""
	}
	return v.user.values["email"]
}

func (w *world) add(kind string) *row {
	if w.rows[kind] == nil {
		w.kinds = append(w.kinds, kind)
	}
	name := fmt.Sprintf("%s%d", kind, len(w.rows[kind])+1)
	r := &row{kind: kind, name: name, id: seed.ID("world", name), values: map[string]string{}, refs: map[string][]*row{}}
	w.rows[kind], w.byID[r.id] = append(w.rows[kind], r), r
	return r.to("createdBy", w.any("User")).to("updatedBy", w.any("User"))
}

func (w *world) any(kind string) *row { return w.rows[kind][w.dice.IntN(len(w.rows[kind]))] }

// sometimes returns r three times in four, and otherwise nil.
func (w *world) sometimes(r *row) *row {
	if w.dice.IntN(4) == 0 {
		return nil
	}
	return r
}

// deal draws from a shuffled deck, so that even a small world has every value.
func (w *world) deal(cards string) string {
	deck := w.decks[cards]
	if len(deck) == 0 {
		deck = strings.Split(cards, " ")
		w.dice.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	}
	w.decks[cards] = deck[1:]
	return deck[0]
}

// where lists the rows of a kind whose field points at target.
func (w *world) where(kind, field string, target *row) []*row {
	return slices.DeleteFunc(slices.Clone(w.rows[kind]), func(r *row) bool { return !slices.Contains(r.refs[field], target) })
}

// pair draws two rows that no row of the kind joins yet.
func (w *world) pair(kind, field, of, otherField, otherOf string) *row {
	for {
		a, b := w.any(of), w.any(otherOf)
		if !slices.ContainsFunc(w.where(kind, field, a), func(r *row) bool { return r.ref(otherField) == b }) {
			return w.add(kind).to(field, a).to(otherField, b)
		}
	}
}

// newWorld draws seats, profiles and platform roles from the same few people, so that they overlap.
// A world with an odd seed has a full hiring round too, whose five colleagues count among its people.
func newWorld(from uint64, people int) *world {
	w := &world{rows: map[string][]*row{}, byID: map[string]*row{}, dice: rand.New(rand.NewPCG(from, 0)), decks: map[string][]string{}}
	if w.hasFullRound = from%2 == 1; w.hasFullRound {
		people = max(people-5, 4)
	}
	for i := range people {
		user := w.add("User")
		user.set("email", strings.ToLower(user.name)+"@world.example")
		if i < 2 {
			user.set("platformRole", w.deal("ADMIN OPS"))
		}
	}
	for range 2 {
		w.add("Skill")
		w.add("CredentialType")
	}
	w.addEmployers(people)
	w.addCandidates(people)
	w.addApplications(people)
	for range people / 2 {
		w.add("Report").to("reporter", w.sometimes(w.any("User"))).to("handledBy", w.any("User"))
		w.add("Notification").to("user", w.any("User"))
		w.add("AuditEvent").to("employer", w.sometimes(w.any("Employer"))).to("actor", w.any("User"))
	}
	w.addAuthors()
	w.addRounds()
	w.addViewers()
	w.addReviewed()
	w.addKeys()
	w.addReads()
	return w
}

// addReviewed gives every employer and job a revision, and every candidate a credential that has been decided.
func (w *world) addReviewed() {
	const states = "DRAFT PENDING APPROVED REJECTED WITHDRAWN REPLACED"
	for _, employer := range w.rows["Employer"] {
		w.add("EmployerRevision").to("employer", employer).set("status", w.deal(states))
	}
	for _, job := range w.rows["Job"] {
		w.add("JobRevision").to("job", job).to("employer", job.ref("employer")).set("status", w.deal(states)).
			to("requiredSkills", w.any("Skill")).to("requiredCredentials", w.any("CredentialType"))
	}
	for _, candidate := range w.rows["Candidate"] {
		status, expires, _ := strings.Cut(w.deal("VERIFIED VERIFIED,"+farAhead+" VERIFIED,"+someTime+" REJECTED"), ",")
		w.add("CandidateCredential").to("candidate", candidate).to("credentialType", w.any("CredentialType")).
			set("status", status).set("expiresAt", expires)
	}
}

// addAuthors has applicants write some rows, and a platform admin be notified, which chance alone seldom does.
func (w *world) addAuthors() {
	for _, kind := range []string{"Application", "Interview", "StageChange", "Offer", "Inquiry"} {
		for i, r := range w.rows[kind] {
			applicant := r.ref("createdBy")
			if kind != "Inquiry" {
				applicant = cmp.Or(r.ref("application"), r).ref("candidate").ref("user")
			}
			if applicant != nil && i%2 == 0 {
				r.refs["createdBy"], r.refs["updatedBy"] = []*row{applicant}, []*row{applicant}
			}
		}
	}
	for _, seat := range w.rows["EmployerMember"] {
		if seat.is("accessLevel", "ADMIN") {
			other := w.any("User")
			for _, applicant := range []*row{seat.ref("user"), other} {
				w.add("AuditEvent").to("employer", seat.ref("employer")).to("actor", other).to("applicant", applicant)
			}
		}
	}
	w.add("Notification").to("user", w.rows["User"][0])
}

func (w *world) addEmployers(people int) {
	for i := range 2 + people/4 {
		status := "VERIFIED"
		if i == 1 {
			status = "SUSPENDED"
		} else if i%2 == 1 {
			status = w.deal("PENDING ENDORSED REJECTED DRAFT")
		}
		employer := w.add("Employer").set("status", status)
		w.add("Invitation").to("employer", employer)
	}
	for range people + people/4 {
		w.pair("EmployerMember", "employer", "Employer", "user", "User").
			set("accessLevel", w.deal("ADMIN RECRUITER VIEWER")).set("isActive", w.deal("true true true false"))
	}
	for range people {
		w.add("Job").to("employer", w.any("Employer")).to("requiredSkills", w.any("Skill")).to("requiredCredentials", w.any("CredentialType")).
			set("status", w.deal("PUBLISHED PUBLISHED PUBLISHED DRAFT PENDING_REVIEW PAUSED CLOSED REJECTED"))
	}
}

func (w *world) addCandidates(people int) {
	for _, i := range w.dice.Perm(people)[:people*3/4] {
		w.add("Candidate").to("user", w.sometimes(w.rows["User"][i])).to("skills", w.any("Skill"), w.any("Skill")).
			set("profileVisibility", w.deal("HIDDEN LIMITED PUBLIC")).set("shareSalary", w.deal("true false"))
	}
	for _, candidate := range w.rows["Candidate"] {
		w.add("CandidateCredential").to("candidate", candidate).to("credentialType", w.any("CredentialType"))
	}
}

func (w *world) addApplications(people int) {
	hasInsider := false
	for range people + people/2 {
		a := w.pair("Application", "job", "Job", "candidate", "Candidate")
		employer := a.ref("job").ref("employer")
		a.to("employer", employer).set("stage", w.deal("APPLIED SCREENING INTERVIEW OFFER HIRED REJECTED WITHDRAWN"))
		// Chance alone seldom makes an applicant who also hires there, and has an interview and an offer.
		insider := !hasInsider && w.seat(a.ref("candidate").ref("user"), employer)
		hasInsider = hasInsider || insider
		under := func(kind string) *row { return w.add(kind).to("application", a).to("employer", employer) }
		if w.deal("interview interview none") == "interview" || insider {
			interview := under("Interview")
			for _, seat := range w.where("EmployerMember", "employer", employer) {
				interview.to("interviewers", w.sometimes(seat.ref("user")))
			}
		}
		if w.deal("history none") == "history" {
			under("StageChange")
		}
		if w.deal("offer offer none") == "offer" || insider {
			offer := under("Offer").to("candidate", a.ref("candidate")).to("approvedBy", w.any("User"))
			status, sent, _ := strings.Cut(w.deal("DRAFT PENDING_APPROVAL APPROVED WITHDRAWN WITHDRAWN,sent SENT,sent ACCEPTED,sent DECLINED,sent"), ",")
			if offer.set("status", status).set("sentAt", ""); sent != "" {
				offer.set("sentAt", someTime)
			}
		}
		if w.deal("inquiry none none") == "inquiry" {
			w.add("Inquiry").to("job", a.ref("job")).to("employer", employer).to("application", w.sometimes(a))
		}
	}
}

// seat makes the user a recruiter at the employer, unless there is no user or they have a seat there already.
func (w *world) seat(user, employer *row) bool {
	if user == nil || slices.ContainsFunc(w.where("EmployerMember", "user", user), func(m *row) bool { return m.ref("employer") == employer }) {
		return false
	}
	w.add("EmployerMember").to("employer", employer).to("user", user).set("accessLevel", "RECRUITER").set("isActive", "true")
	return true
}

// addViewers takes everyone as they are, and half of them also confined to an employer that they can read.
func (w *world) addViewers() {
	for _, user := range append([]*row{nil}, w.rows["User"]...) {
		v := viewer{user: user}
		w.viewers = append(w.viewers, v)
		if readable := w.oracle(v).list("Employer"); w.deal("confined free") == "confined" || user != nil && user.is("platformRole", "ADMIN") {
			v.confinedTo = readable[w.dice.IntN(len(readable))]
			w.viewers = append(w.viewers, v)
		}
	}
}
