package seed

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// table renders one table's rows from a world.
type table struct {
	name    string
	columns string
	rows    func(*world, *sink)
}

// tables is ordered so that each refers only to those before it.
var tables = []table{
	users, passwords, skills, credentialTypes,
	employers, members, invitations, apiKeys, webhooks, webhookEndpoints, webhookDeliveries,
	jobs, jobSkills, jobCredentials,
	candidates, candidateSkills, credentials,
	applications, stageChanges, interviews, interviewers, offers,
	inquiries, reports, notifications, reminders, auditEvents, readEvents,
	jobMembers, jobInvitations, questions, answers, inquiryAnswers, notes, mentions, scorecards, scoredBy, criterionRatings,
}

// stamped ends the columns of a table whose rows go through sink.row.
const stamped = ", created_at, updated_at, created_by_id, updated_by_id"

// stamp says when and by whom a row was created and last changed.
type stamp struct {
	created, updated time.Time
	creator, updater *user
}

// once is the stamp of a row that never changed.
func once(at time.Time, by *user) stamp { return stamp{at, at, by, by} }

// sink streams rows to COPY. It keeps the first error, so that a table's code
// need not check after each row.
type sink struct {
	send func(values []any) error
	err  error
}

func (s *sink) put(values ...any) {
	if s.err == nil {
		s.err = s.send(values)
	}
}

func (s *sink) row(st stamp, values ...any) {
	s.put(append(values, st.created, st.updated, st.creator, st.updater)...)
}

// when returns the value, or NULL if the condition is false.
func when(condition bool, value any) any {
	if condition {
		return value
	}
	return nil
}

func (t table) copy(ctx context.Context, tx *sql.Tx, w *world, options string) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("copy %s: %w", t.name, err)
		}
	}()
	statement, err := tx.PrepareContext(ctx, fmt.Sprintf("COPY %s (%s) FROM STDIN %s", t.name, t.columns, options))
	if err != nil {
		return err
	}
	out := sink{send: func(values []any) error {
		_, err := statement.ExecContext(ctx, values...)
		return err
	}}
	t.rows(w, &out)
	out.put() // No values end the stream.
	return errors.Join(out.err, statement.Close())
}
