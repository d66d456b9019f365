package store

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"hiregate/authz"
)

// mostLater bounds what a long transaction, such as an import's, holds back.
const mostLater = 500

// later is what a transaction has still to write, as SYSTEM and in one statement: follow-up rows, letters and notices.
// It goes out before any statement that could tell, and before the commit.
type later struct {
	system *Repo
	lots   []*lot
	items  int
}

// lot is one command, and the JSON values that it is to be run for.
type lot struct {
	// command gives a row for each of the values, which it has as an array in the place of lotValues.
	command string
	// table is where a reader would find them, if anywhere.
	table  string
	values []string
}

const lotValues = "$values"

// putOff adds a JSON value to the lot of a command. An error in it fails whichever statement takes it along.
func (r *Repo) putOff(ctx context.Context, command, table, value string) error {
	tx := r.tx
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if tx.readOnly && tx.failed == nil {
		tx.failed = errors.New("a transaction that only reads was asked to write")
	}
	if tx.failed != nil {
		return tx.failed
	}
	if tx.later == nil {
		tx.later = &later{system: r.System()}
	}
	l := tx.later
	i := slices.IndexFunc(l.lots, func(o *lot) bool { return o.command == command })
	if i < 0 {
		i, l.lots = len(l.lots), append(l.lots, &lot{command: command, table: table})
	}
	l.lots[i].values = append(l.lots[i].values, value)
	if l.items++; l.items < mostLater {
		return nil
	}
	return tx.sendLater(ctx, l.system.setting)
}

// catchUp sends what was put off, ahead of a statement that runs with the setting. A plain one, which reaches
// no tables but those that it names and those that rules look at, may go first. It does not if SYSTEM is about
// to give way to another viewer, since sending then takes the place of the switch.
func (tx *Tx) catchUp(ctx context.Context, setting, sql string, plain bool) error {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	l := tx.later
	if l == nil {
		return nil
	}
	named := slices.ContainsFunc(l.lots, func(o *lot) bool { return o.table != "" && strings.Contains(sql, o.table) })
	if givesWay := tx.setting == l.system.setting && setting != tx.setting; plain && !named && !givesWay {
		return nil
	}
	return tx.sendLater(ctx, setting)
}

// sendLater needs tx.mu. It leaves the transaction with the setting then.
func (tx *Tx) sendLater(ctx context.Context, then string) error {
	l := tx.later
	tx.later = nil
	commands, args := make([]string, len(l.lots)), make([]any, len(l.lots))
	for i, o := range l.lots {
		commands[i] = strings.Replace(o.command, lotValues, "$"+strconv.Itoa(i+1)+"::jsonb", 1)
		args[i] = "[" + strings.Join(o.values, ",") + "]"
	}
	_, err := l.system.handOver(ctx, then, commands, args)
	return err
}

// handOver runs commands in one statement, and returns how many rows they gave. It needs tx.mu.
//
// The statement ends by changing the viewer's setting to then, which spares a round trip. It cannot do so
// early, since it does so with the count in hand. Only a trigger that runs after the statement sees the new viewer.
func (r *Repo) handOver(ctx context.Context, then string, commands []string, args []any) (count int64, err error) {
	named, tables := make([]string, len(commands)), make([]string, len(commands))
	for i, command := range commands {
		name := "step_" + strconv.Itoa(i)
		named[i], tables[i] = name+" AS ("+command+")", "TABLE "+name
	}
	sql := "WITH " + strings.Join(named, ", ") + " SELECT count(*), set_config('" + authz.SettingName + "', $" + strconv.Itoa(len(args)+1) +
		"::text, true) FROM (" + strings.Join(tables, " UNION ALL ") + ") done"
	err = r.tx.send(ctx, sql, r.querying(sql, append(slices.Clip(args), then), func(rows *sqlx.Rows) error {
		return rows.Scan(&count, &r.tx.setting)
	}))
	return count, err
}
