package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"

	"hiregate/store/internal/migrate"
)

// The queue of background work is River's.
const (
	// QueueSchema holds its tables.
	QueueSchema = migrate.QueueSchema
	// MailQueue names both the queue of letters and their jobs' kind.
	MailQueue = "mail"
	// mailAttempts last about three days.
	mailAttempts = 150
)

// Letter asks for a mail. It holds ids and no text: the mail is written when it is sent, from what its recipient then reads.
type Letter struct {
	// Kind names the function that writes it.
	Kind string `json:"kind"`
	// To is the id of the recipient's account. Without it, that function finds the address.
	To string `json:"to,omitempty"`
	// About is the id of the row that it tells of, and Under of one that the row belongs to and that may outlast it.
	About string `json:"about,omitempty"`
	Under string `json:"under,omitempty"`
	// Topic, if set, is what the recipient can opt out of.
	Topic string `json:"topic,omitempty"`
}

// SendsMail reports whether Post queues anything.
func (r *Repo) SendsMail() bool { return r.tx.db.config.Mail }

// Post queues a letter in the repository's transaction, so it is sent if and only if that commits.
// On a server that sends no mail it does nothing.
//
// River's own insert needs a sql.Tx, which a Tx is not. Its table's defaults make these four columns a whole job.
func (r *Repo) Post(ctx context.Context, l Letter) error {
	if !r.SendsMail() {
		return nil
	}
	args, _ := json.Marshal(l) // Strings always marshal.
	return r.putOff(ctx, fmt.Sprintf("INSERT INTO %s.river_job (kind, queue, max_attempts, args) SELECT '%[2]s', '%[2]s', %d, jsonb_array_elements(%s) RETURNING 1",
		QueueSchema, MailQueue, mailAttempts, lotValues), "", string(args))
}

// QueueDriver is for the engine's River client, which shares the pool.
func (db *DB) QueueDriver() riverdriver.Driver[*sql.Tx] { return riverdatabasesql.New(db.pool.DB) }

// Backlog describes one queue.
type Backlog struct {
	// Waiting counts the jobs that are not done yet, and Failed those that were given up.
	Waiting, Failed int
	// Oldest is the age of the oldest that waits.
	Oldest time.Duration
}

// Backlogs returns the queues that have such jobs, by name. Like Ping, it does not wait behind requests.
func (db *DB) Backlogs(ctx context.Context) (map[string]Backlog, error) {
	var rows []struct {
		Queue           string
		Waiting, Failed int
		Seconds         float64
	}
	err := sqlx.SelectContext(ctx, db.probe, &rows, `SELECT queue, count(*) FILTER (WHERE finalized_at IS NULL) AS waiting, count(finalized_at) AS failed,
		coalesce(extract(epoch FROM now() - min(created_at) FILTER (WHERE finalized_at IS NULL)), 0)::float8 AS seconds
		FROM `+QueueSchema+`.river_job WHERE state IN ('available', 'running', 'retryable', 'scheduled', 'cancelled', 'discarded') GROUP BY queue`)
	backlogs := map[string]Backlog{}
	for _, row := range rows {
		backlogs[row.Queue] = Backlog{row.Waiting, row.Failed, time.Duration(row.Seconds * float64(time.Second))}
	}
	return backlogs, err
}
