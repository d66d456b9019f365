package main

import (
	"bytes"
	"context"
	"fmt"
	"slices"
)

// contacts has a value to record in every row, which the board does not.
const contacts = `{ applications(first: 50) { nodes { id stage candidate { id fullName email phone } } } }`

var recordedWorkloads = []ownWorkload{{"board", boardColumns}, {"contacts", asAdmins(contacts)}}

// reads measures what recording reads costs, on two servers that differ in nothing else.
func (r *rig) reads(ctx context.Context) error {
	if !slices.ContainsFunc(recordedWorkloads, func(w ownWorkload) bool { return r.wanted(w.name) }) {
		return nil
	}
	on, err := r.startHiregate(ctx, "recording", r.data, "")
	if err != nil {
		return err
	}
	off, err := r.startHiregate(ctx, "not recording", r.data, "", "--no-record-reads")
	if err != nil {
		return err
	}
	r.printHeading("With and without the read log")
	var ratios bytes.Buffer
	for _, w := range recordedWorkloads {
		err := r.attempt(ctx, w.name, func() error {
			visits, err := w.visits(ctx, r.data)
			if err != nil {
				return err
			}
			contenders := []contender{r.serverContender(ctx, w.name, on, visits), r.serverContender(ctx, w.name, off, visits)}
			return r.race(w.name, contenders, func(connections int, by map[string]rounds) {
				fmt.Fprintf(&ratios, "%-15s %5d  %s\n", w.name, connections, by[on.name].rate().over(by[off.name].rate()).lost().show(1))
			})
		})
		if err != nil {
			return err
		}
	}
	fmt.Fprintf(r.out, "\n== Throughput lost to recording, round by round\n%-15s %5s  %s\n%s", "workload", "conns", "%", &ratios)
	return nil
}
