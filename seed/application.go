package seed

import "time"

type stage uint8

// The stages up to hired are the steps of the pipeline, in order.
const (
	applied stage = iota
	screening
	interviewing
	offered
	hired
	rejected
	withdrawn
)

func (s stage) String() string {
	return [...]string{"APPLIED", "SCREENING", "INTERVIEW", "OFFER", "HIRED", "REJECTED", "WITHDRAWN"}[s]
}

// application is small because a million of them are in memory at once.
type application struct {
	job       *job
	candidate *candidate
	applied   time.Time
	// pace is the time from one step of its history to the next.
	pace time.Duration
	// offer is the status of its offer, if it has one.
	offer string
	stage stage
	// reached is the furthest step of the pipeline that it got to.
	reached stage
	// rounds counts its interviews, which are still ahead only at that stage.
	rounds int8
	// soon, from 1, is its place among its employer's first rounds that come next.
	soon int8
	// fresh keeps its last activity recent while it is live, as on a board that is being worked.
	fresh bool
}

func (a *application) key() string { return a.job.key + "/" + a.candidate.key }

func (a *application) id() string { return ID("application", a.key()) }

// date decides how far the application got and when, leaving room before now for
// its history and for what follows its last move.
func (a *application) date(now time.Time) {
	d := diceFor(a.key())
	if a.reached = a.stage; a.stage > hired {
		a.reached = pick(d, []stage{applied, applied, screening, screening, interviewing})
	}
	a.pace = d.span(day, 4*day)
	youngest := time.Duration(a.moves())*a.pace + time.Hour
	if a.moves() > 0 {
		youngest += day
	}
	a.applied = now.Add(-d.span(youngest, now.Sub(a.job.published())))
	switch {
	case !a.fresh || a.stage >= hired:
	case a.candidate.key == candidateKey(1):
		// The playground shows a mask on the newest applicant, and this one has no other application to lift it.
		a.applied = now.Add(-youngest)
	case a.stage == applied:
		a.applied = now.Add(-d.span(youngest, 12*day))
	default:
		lastMove := now.Add(-d.span(day+time.Hour, 6*day))
		a.pace = max(a.pace, lastMove.Sub(a.applied)/time.Duration(a.moves()))
	}
}

// moves counts the entries of its history after the first.
func (a *application) moves() int {
	if a.stage > hired {
		return int(a.reached) + 1
	}
	return int(a.reached)
}

// event is an entry of an application's history.
type event struct {
	to stage
	at time.Time
	by *user
}

// history returns entry n, from 0 to moves.
func (a *application) history(n int) event {
	e := event{to: a.stage, at: a.applied.Add(time.Duration(n) * a.pace), by: a.job.employer.hirer()}
	if n < a.moves() {
		e.to = stage(n) //nolint:gosec // There are at most five moves.
	}
	bySeeker := n == 0 || e.to == withdrawn || (e.to == hired && a.offer == "ACCEPTED")
	if bySeeker && a.candidate.user != nil {
		e.by = a.candidate.user
	}
	return e
}

func (a *application) lastMove() event { return a.history(a.moves()) }

// booked is when its interviews were put in the calendar.
func (a *application) booked() time.Time { return a.history(int(interviewing)).at.Add(time.Hour) }

func (a *application) offerDrafted() time.Time { return a.history(int(offered)).at.Add(time.Hour) }

func (a *application) offerSent() (at time.Time, sent bool) {
	if a.offer != "SENT" && a.offer != "ACCEPTED" && a.offer != "DECLINED" {
		return time.Time{}, false
	}
	return a.offerDrafted().Add(5 * time.Hour), true
}

func (a *application) lastActivity() time.Time {
	if a.stage == interviewing && a.rounds > 0 {
		return a.booked()
	}
	if at, sent := a.offerSent(); sent && a.stage == offered {
		return at
	}
	return a.lastMove().at
}
