package main

import (
	"context"
	"fmt"
	"strings"

	"hiregate/graph"
	"hiregate/store"
)

const largestFormat = "%-58s %5v  %-24s %s\n"

// largest times what grows with an employer's size, for the largest: its searches, its dashboard, and a first page in every order.
func (r *rig) largest(ctx context.Context) error {
	policy, err := graph.Policy()
	if err != nil {
		return err
	}
	admin := bearer(r.data.tenants[0].token)
	var pool []visit
	for _, search := range searches {
		pool = append(pool, visit{post(admin, poolSearch, variables{"search": search})})
	}
	names, visits := []string{"pool-search", "dashboard"}, [][]visit{pool, {{post(admin, dashboard, nil)}}}
	for _, name := range []string{"Job", "Candidate", "Application", "Interview", "Offer"} {
		listing, err := store.ListingOf(policy.Type(name))
		if err != nil {
			return err
		}
		list := strings.ToLower(name) + "s"
		for _, f := range listing.Sorts {
			for _, direction := range []string{"ASC", "DESC"} {
				query := fmt.Sprintf("{ %s(orderBy: {field: %s, direction: %s}) { nodes { %s } } }", list, store.SortName(f), direction, listFields[list])
				names, visits = append(names, list+"/"+f.Name+"/"+direction), append(visits, []visit{{post(admin, query, nil)}})
			}
		}
	}
	return r.timeEach(ctx, "largest", "The largest employer", names, visits)
}

// timeEach prints how long each named request takes, at each number of connections.
func (r *rig) timeEach(ctx context.Context, section, title string, names []string, visits [][]visit) error {
	fmt.Fprintf(r.out, "\n== "+title+"\n"+largestFormat, "request", "conns", "p50 ms", "p99 ms")
	for i, name := range names {
		err := r.attempt(ctx, section+"/"+name, func() error {
			if _, err := r.count(ctx, name, r.hiregate, visits[i]); err != nil {
				return err
			}
			for _, connections := range r.Connections {
				all, err := interleave(r.Rounds, 1, func(int) (result, error) { return r.hiregate.load(ctx, visits[i], connections, r.round()/8) })
				if err != nil {
					return err
				}
				fmt.Fprintf(r.out, largestFormat, name, connections, all[0].p50().show(1), all[0].p99().show(1))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
