package main

import (
	"context"
	"fmt"

	"github.com/lib/pq"
)

const whoCanQuery = `query ($type: String!, $id: ID!) { whoCanAccess(type: $type, id: $id) {
	nodes { user { id name } rules { text } maskedFields updatableFields canDelete moves } audiences { name } } }`

// whoCanRows finds, for the employer $1, the rows of each type that are tied to the most people.
var whoCanRows = [][2]string{
	{"Application", "SELECT id FROM applications WHERE employer_id = $1 ORDER BY applied_at DESC, id"},
	{"Interview", "SELECT id FROM interviews WHERE employer_id = $1 ORDER BY scheduled_at DESC, id"},
	{"Candidate", `SELECT candidate_id FROM applications WHERE candidate_id IN (SELECT candidate_id FROM applications WHERE employer_id = $1)
		GROUP BY 1 ORDER BY count(*) DESC, 1`},
	{"Job", "SELECT job_id FROM applications WHERE employer_id = $1 GROUP BY 1 ORDER BY count(*) DESC, 1"},
	{"Employer", "SELECT $1::uuid"},
}

// whoCan times whoCanAccess on the largest employer's rows, as its admin and as the platform's.
func (r *rig) whoCan(ctx context.Context) error {
	largest := r.data.tenants[0]
	platform, err := r.data.signIn(ctx, "admin@platform.example")
	if err != nil {
		return err
	}
	var names []string
	var visits [][]visit
	for _, rows := range whoCanRows {
		var ids pq.StringArray
		if err := r.data.owner.QueryRowContext(ctx, fmt.Sprintf("SELECT ARRAY(%s LIMIT %d)", rows[1], sampledApplications), largest.id).Scan(&ids); err != nil {
			return err
		}
		for _, asker := range [][2]string{{"employer", largest.token}, {"platform", platform[0]}} {
			var each []visit
			for _, id := range ids {
				each = append(each, visit{post(bearer(asker[1]), whoCanQuery, variables{"type": rows[0], "id": id})})
			}
			names, visits = append(names, rows[0]+"/"+asker[0]), append(visits, each)
		}
	}
	return r.timeEach(ctx, "who-can", "Who can read a row of the largest employer", names, visits)
}
