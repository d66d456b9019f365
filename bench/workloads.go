package main

import (
	"math/rand/v2"
	"time"
)

// sample is who asks, and about which application.
type sample struct {
	tenant      *tenant
	application string
}

// samples goes round the tenants in a fixed, shuffled order, so that a short
// round still meets employers of every size.
func (d *dataset) samples() []sample {
	order := rand.New(rand.NewPCG(1, 1)).Perm(len(d.tenants)) //nolint:gosec // Repeatable on purpose.
	var all []sample
	for n := range sampledApplications {
		for _, i := range order {
			t := &d.tenants[i]
			all = append(all, sample{t, t.applications[n%len(t.applications)]})
		}
	}
	return all
}

// workload is one question in the three languages. Aliases give the replies one
// shape. Hiregate is not told the employer: it has to find that from the session.
type workload struct {
	name           string
	hiregate, peer string
	// floor is an expression over s, a row of floor.samples.
	floor string
}

const (
	applicationFields = `id stage appliedAt rating job { id title city } candidate { id fullName currentTitle }`
	peerFields        = `id: rowId stage appliedAt rating
		job: jobByJobIdAndEmployerIdAndIsConfidential { id: rowId title city } candidate: candidateByCandidateId { id: rowId fullName currentTitle }`
	floorFields = `'id', a.id, 'stage', a.stage, 'appliedAt', a.applied_at, 'rating', a.rating,
		'job', (SELECT json_build_object('id', id, 'title', title, 'city', city) FROM jobs WHERE id = a.job_id),
		'candidate', (SELECT json_build_object('id', id, 'fullName', full_name, 'currentTitle', current_title) FROM candidates WHERE id = a.candidate_id)`

	interviewFields = `round scheduledAt mode status`
	floorInterviews = `coalesce(json_agg(json_build_object('id', i.id, 'round', i.round, 'scheduledAt', i.scheduled_at, 'mode', i.mode, 'status', i.status)), '[]')`
)

var shared = []workload{
	{
		name:     "application",
		hiregate: `query ($id: ID!) { application(id: $id) { ` + applicationFields + ` } }`,
		peer:     `query ($id: UUID!) { application: applicationByRowId(rowId: $id) { ` + peerFields + ` } }`,
		floor:    `json_build_object('application', (SELECT json_build_object(` + floorFields + `) FROM applications a WHERE a.id = s.application))`,
	},
	{
		name: "pipeline",
		hiregate: `{ applications(first: 50, orderBy: {field: APPLIED_AT, direction: DESC}) {
			nodes { ` + applicationFields + ` interviews { nodes { id ` + interviewFields + ` } } } } }`,
		peer: `query ($employer: UUID!) {
			applications: allApplications(first: 50, condition: {employerId: $employer}, orderBy: [APPLIED_AT_DESC, ROW_ID_DESC]) {
				nodes { ` + peerFields + `
					interviews: interviewsByApplicationIdAndEmployerIdAndIsConfidential(first: 25, orderBy: [SCHEDULED_AT_ASC, ROW_ID_ASC]) {
						nodes { id: rowId ` + interviewFields + ` } } } } }`,
		floor: `json_build_object('applications', json_build_object('nodes', (
			SELECT json_agg(json_build_object(` + floorFields + `, 'interviews', json_build_object('nodes', (
				SELECT ` + floorInterviews + ` FROM (SELECT * FROM interviews WHERE application_id = a.id ORDER BY scheduled_at, id LIMIT 25) i))))
			FROM (SELECT * FROM applications WHERE employer_id = s.employer ORDER BY applied_at DESC, id DESC LIMIT 50) a)))`,
	},
	{
		name: "calendar",
		hiregate: `query ($now: DateTime!) { interviews(first: 50, filter: {scheduledAfter: $now}, orderBy: {field: SCHEDULED_AT, direction: ASC}) {
			totalCount nodes { id ` + interviewFields + ` } } }`,
		peer: `query ($employer: UUID!, $now: Datetime!) {
			interviews: allInterviews(first: 50, condition: {employerId: $employer, scheduledAfter: $now}, orderBy: [SCHEDULED_AT_ASC, ROW_ID_ASC]) {
				totalCount nodes { id: rowId ` + interviewFields + ` } } }`,
		floor: `json_build_object('interviews', json_build_object(
			'totalCount', (SELECT count(*) FROM interviews WHERE employer_id = s.employer AND scheduled_at > s.now),
			'nodes', (SELECT ` + floorInterviews + ` FROM (
				SELECT * FROM interviews WHERE employer_id = s.employer AND scheduled_at > s.now ORDER BY scheduled_at, id LIMIT 50) i)))`,
	},
}

// visits asks the workload's question once for each sample.
func (w workload) visits(d *dataset, ofPeer bool) []visit {
	var all []visit
	for _, s := range d.samples() {
		header, query := bearer(s.tenant.token), w.hiregate
		if ofPeer {
			header, query = "X-Employer-Id: "+s.tenant.id, w.peer
		}
		vars := variables{"id": s.application, "employer": s.tenant.id, "now": d.seeded.UTC().Format(time.RFC3339)}
		all = append(all, visit{post(header, query, vars.usedBy(query))})
	}
	return all
}
