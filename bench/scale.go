package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"hiregate/seed"
)

const deepPage = 200

// listFields is what a screen shows of each list.
var listFields = map[string]string{
	"employers":    "id name city",
	"jobs":         "id title city employer { id name }",
	"candidates":   "id fullName currentTitle city",
	"applications": "id stage appliedAt job { id title } candidate { id fullName }",
	"interviews":   "id round scheduledAt",
	"offers":       "id status salary",
}

const staffLists = "jobs candidates applications interviews offers"

// viewerKind is a kind of viewer, and the lists that it is measured on.
type viewerKind struct {
	name, lists string
	// deep are those of the lists that are also measured at page 200, if they reach it.
	deep string
	// email returns who it is, or "" for a guest.
	email func(seed.Scale) string
}

var viewerKinds = []viewerKind{
	{"guest", "employers jobs", "jobs", func(seed.Scale) string { return "" }},
	// The demo's seeker has rows in every list, and the same ones at every size.
	{"seeker", "jobs applications interviews offers", "", func(seed.Scale) string { return "candidate02@mail.example" }},
	{"smallest", staffLists, "", func(s seed.Scale) string { return s.Admin(s.Employers) }},
	{"largest", staffLists, "candidates applications interviews", func(s seed.Scale) string { return s.Admin(1) }},
	{"several-roles", staffLists, "applications", seed.Scale.SeveralRoles},
	{"platform", staffLists, "applications", func(seed.Scale) string { return platformAdmin }},
}

// page is a request for one page of a list, and the server to send it to.
type page struct {
	server        *server
	header, query string
	after         variables
}

func (p page) request() request { return post(p.header, p.query, p.after) }

// turn returns the next page, and whether there is one.
func (p page) turn(ctx context.Context) (page, bool, error) {
	replies, err := p.server.ask(ctx, p.request())
	if err != nil {
		return p, false, err
	}
	if err := requireRows(replies[0]); err != nil {
		return p, false, err
	}
	var data struct {
		List struct {
			PageInfo struct {
				HasNextPage bool
				EndCursor   string
			}
		}
	}
	err = json.Unmarshal(replies[0], &data)
	p.after = variables{"after": data.List.PageInfo.EndCursor}
	return p, data.List.PageInfo.HasNextPage, err
}

func firstPage(ctx context.Context, s *server, d *dataset, email, list string) (page, error) {
	p := page{server: s, query: fmt.Sprintf(
		"query ($after: String) { list: %s(first: 25, after: $after) { nodes { %s } pageInfo { hasNextPage endCursor } } }", list, listFields[list])}
	if email != "" {
		tokens, err := d.signIn(ctx, email)
		if err != nil {
			return p, err
		}
		p.header = bearer(tokens[0])
	}
	_, _, err := p.turn(ctx)
	return p, err
}

const scaleFormat = "%-27s %-22s %-22s %-20s %-22s %-20s %s\n"

// scale measures first pages at a tenth of the size and at the whole, and deep pages at the whole.
func (r *rig) scale(ctx context.Context) error {
	wanted := func(kind viewerKind) bool {
		return slices.ContainsFunc(strings.Fields(kind.lists), func(list string) bool { return r.wanted(kind.name + "/" + list) })
	}
	if !slices.ContainsFunc(viewerKinds, wanted) {
		return nil
	}
	tenth, err := r.openDataset(ctx, r.Applications/10)
	if err != nil {
		return err
	}
	tenthServer, err := r.startHiregate(ctx, "hiregate at a tenth", tenth, "")
	if err != nil {
		return err
	}
	fmt.Fprintf(r.out, "\n== Pages of 25 at one connection, p50 in ms\n"+scaleFormat, "viewer/list",
		fmt.Sprint("at ", r.Applications/10), fmt.Sprint("at ", r.Applications), "growth", fmt.Sprint("page ", deepPage), "over page 1", "buffers of each")
	for _, kind := range viewerKinds {
		for list := range strings.FieldsSeq(kind.lists) {
			name := kind.name + "/" + list
			err := r.attempt(ctx, name, func() error {
				small, err := firstPage(ctx, tenthServer, tenth, kind.email(tenth.scale), list)
				if err != nil {
					return err
				}
				large, err := firstPage(ctx, r.hiregate, r.data, kind.email(r.data.scale), list)
				if err != nil {
					return err
				}
				return r.measurePages(ctx, name, small, large, strings.Contains(kind.deep, list))
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *rig) measurePages(ctx context.Context, name string, small, large page, goDeep bool) (err error) {
	pages, deep := []page{small, large}, large
	for number := 1; goDeep && number < deepPage; number++ {
		if deep, goDeep, err = deep.turn(ctx); err != nil {
			return err
		}
	}
	if goDeep {
		pages = append(pages, deep)
	}
	measure := func(i int) (result, error) {
		return pages[i].server.load(ctx, []visit{{pages[i].request()}}, 1, r.round()/8)
	}
	if _, err := interleave(1, len(pages), measure); err != nil { // To warm up.
		return err
	}
	var buffers []string
	for i, p := range pages {
		c, err := r.count(ctx, name+[]string{"", "", " deep"}[i], p.server, []visit{{p.request()}})
		if err != nil {
			return err
		}
		buffers = append(buffers, series{c.buffers}.show(0))
	}
	all, err := interleave(r.Rounds, len(pages), measure)
	if err != nil {
		return err
	}
	var deepP50 series
	if goDeep {
		deepP50 = all[2].p50()
	}
	first := all[1].p50()
	fmt.Fprintf(r.out, scaleFormat, name, all[0].p50().show(2), first.show(2), first.over(all[0].p50()).show(2),
		deepP50.show(2), deepP50.over(first).show(2), strings.Join(buffers, ", "))
	return nil
}
