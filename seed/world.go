package seed

import (
	"database/sql/driver"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// world is the plan of a data set. It holds what rows must agree on; the rest is
// made up as each table is written.
type world struct {
	now          time.Time
	passwordHash string
	admin, ops   *user

	users        []*user
	employers    []*employer
	jobs         []*job
	candidates   []*candidate
	applications []*application
	inquiries    []inquiry
	// demo is the applications that notifications and the audit trail speak of.
	demo []*application
}

type user struct {
	id, name, email, platformRole string
	created                       time.Time
}

// Value makes a nil user a NULL.
func (u *user) Value() (driver.Value, error) {
	if u == nil {
		return nil, nil
	}
	return u.id, nil
}

type employer struct {
	id, key, name, status, size string
	industry                    *industry
	city                        *city
	created                     time.Time
	// members starts with an admin. All are active.
	members []member
	jobs    []*job
	// invites says that an invitation is pending.
	invites bool
}

type member struct {
	*user
	level string
}

func (e *employer) admin() *user { return e.members[0].user }

// hirer returns who does the daily work: a recruiter if there is one.
func (e *employer) hirer() *user {
	for _, m := range e.members {
		if m.level == "RECRUITER" {
			return m.user
		}
	}
	return e.admin()
}

type job struct {
	id, key, status string
	employer        *employer
	trade           *trade
	position        position
	created         time.Time
	hasTeam         bool
	confidential    bool
}

func (j *job) wasPublished() bool {
	return j.status == "PUBLISHED" || j.status == "PAUSED" || j.status == "CLOSED"
}

func (j *job) published() time.Time { return j.created.Add(20 * time.Hour) }

type candidate struct {
	id, key, name, email, visibility string
	// user is nil for a candidate who was made from an inquiry.
	user    *user
	trade   *trade
	created time.Time
	// credential is the status of the one that they hold, if any.
	credential string
	// addedBy is the employer whose own the profile is, if any.
	addedBy *employer
}

type inquiry struct {
	job         *job
	status      string
	application *application
}

func (w *world) ago(d time.Duration) time.Time { return w.now.Add(-d) }

func (w *world) addUser(email, name string, created time.Time) *user {
	u := &user{id: ID("user", email), name: name, email: email, created: created}
	w.users = append(w.users, u)
	return u
}

// addEmployer adds an employer with its first admin, admin@KEY.example.
func (w *world) addEmployer(e *employer) *employer {
	e.id = ID("employer", e.key)
	w.employers = append(w.employers, e)
	w.addStaff(e, "admin", "ADMIN")
	return e
}

func (w *world) addStaff(e *employer, mailbox, level string) {
	email := mailbox + "@" + e.key + ".example"
	e.members = append(e.members, member{w.addUser(email, personName(len(w.users)+staffNames), e.created), level})
}

func (w *world) addJob(e *employer, status string, oldest time.Duration) {
	n := len(e.jobs)
	j := &job{key: e.key + "/" + strconv.Itoa(n+1), status: status, employer: e}
	j.id = ID("job", j.key)
	j.trade, j.position = e.industry.opening(n)
	d := diceFor(j.key)
	if j.wasPublished() {
		j.created = w.ago(d.span(5*7*day, oldest))
	} else {
		j.created = w.ago(d.span(day, 6*day))
	}
	e.jobs = append(e.jobs, j)
	j.confidential = j.hidden()
	j.hasTeam = j.confidential || j.worked()
	w.jobs = append(w.jobs, j)
}

func candidateKey(number int) string { return fmt.Sprintf("candidate%02d", number) }

func (w *world) addCandidate(visibility string, hasAccount bool) *candidate {
	n := len(w.candidates)
	c := &candidate{key: candidateKey(n + 1), name: personName(n), visibility: visibility}
	c.id, c.email = ID("candidate", c.key), c.key+"@mail.example"
	c.created = w.ago(diceFor(c.key).span(2*day, 180*day))
	if hasAccount {
		c.user = w.addUser(c.email, c.name, c.created)
	}
	w.candidates = append(w.candidates, c)
	return c
}

// addApplications dates the applications and adds them oldest first, the order
// in which a real table would hold them.
func (w *world) addApplications(planned []*application) {
	for _, a := range planned {
		a.date(w.now)
		switch c := a.candidate; {
		case c.user == nil:
			c.created = a.applied
		case c.created.After(a.applied):
			c.created = a.applied.Add(-time.Hour)
			if c.user.created.After(c.created) {
				c.user.created = c.created
			}
		}
	}
	slices.SortStableFunc(planned, func(a, b *application) int { return a.applied.Compare(b.applied) })
	w.applications = append(w.applications, planned...)
}
