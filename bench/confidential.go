package main

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/lib/pq"
)

const (
	confidentialSuffix = "_confidential"
	// aTenth chooses the same jobs on every run.
	aTenth = "hashtext(%s::text) %% 10 = 0"
)

// confidential measures the shared workloads on the data as it is, and on a copy in which a tenth of the jobs are confidential.
// Admins read the same rows in both. Recruiters are on no team, and so lose those jobs' rows.
func (r *rig) confidential(ctx context.Context) error {
	hidden, err := r.openNamed(ctx, r.data.Name+confidentialSuffix, r.Applications)
	if err != nil {
		return err
	}
	err = execAll(ctx, hidden.owner, "UPDATE jobs SET is_confidential = true WHERE NOT is_confidential AND "+fmt.Sprintf(aTenth, "id"),
		"VACUUM (ANALYZE, INDEX_CLEANUP ON) jobs, applications, stage_changes, interviews, offers")
	if err != nil {
		return err
	}
	second, err := r.startHiregate(ctx, "confidential", hidden, "")
	if err != nil {
		return err
	}
	r.printHeading("Without confidential jobs, and with a tenth")
	var losses bytes.Buffer
	for _, mailbox := range []string{"admin", "talent1"} {
		open, err := r.data.askedBy(ctx, mailbox)
		if err != nil {
			return err
		}
		flagged, err := hidden.askedBy(ctx, mailbox)
		if err != nil {
			return err
		}
		for _, w := range shared {
			name := mailbox + "/" + w.name
			err := r.attempt(ctx, name, func() error {
				contenders := []contender{r.serverContender(ctx, name, r.hiregate, w.visits(open, false)), r.serverContender(ctx, name, second, w.visits(flagged, false))}
				return r.race(name, contenders, func(connections int, by map[string]rounds) {
					fmt.Fprintf(&losses, "%-22s %5d  %s\n", name, connections, by[second.name].rate().over(by[r.hiregate.name].rate()).lost().show(1))
				})
			})
			if err != nil {
				return err
			}
		}
	}
	fmt.Fprintf(r.out, "\n%-22s %5s  %s\n%s", "workload", "conns", "% lost to confidential jobs", &losses)
	return nil
}

// askedBy returns the dataset with sessions of each employer's member of that mailbox, and with applications to the other nine tenths.
func (d *dataset) askedBy(ctx context.Context, mailbox string) (*dataset, error) {
	asked := *d
	asked.tenants = slices.Clone(d.tenants)
	emails := make([]string, len(d.tenants))
	for i := range emails {
		emails[i] = mailbox + "@" + d.scale.Employer(d.rankOf(i)) + ".example"
	}
	tokens, err := d.signIn(ctx, emails...)
	for i := 0; i < len(emails) && err == nil; i++ {
		t := &asked.tenants[i]
		t.token, t.applications = tokens[i], nil
		err = d.owner.QueryRowContext(ctx, "SELECT ARRAY (SELECT id FROM applications WHERE employer_id = $1 AND NOT is_confidential AND NOT "+fmt.Sprintf(aTenth, "job_id")+
			" ORDER BY applied_at DESC, id LIMIT $2)", t.id, sampledApplications).Scan(pq.Array(&t.applications))
	}
	// A small employer may have no other job.
	asked.tenants = slices.DeleteFunc(asked.tenants, func(t tenant) bool { return len(t.applications) == 0 })
	return &asked, err
}
