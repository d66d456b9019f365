package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hiregate/authz"
	"hiregate/internal/apitest"
	"hiregate/internal/fault"
)

func lookupField(typeName string) string { return strings.ToLower(typeName[:1]) + typeName[1:] }
func listField(typeName string) string   { return lookupField(authz.Plural(typeName)) }

// pageThrough returns the ids of a root list in its order. args are further arguments, or "".
func pageThrough(t *testing.T, c *apitest.Client, list, args string, size int, backward bool) []string {
	t.Helper()
	paging, more, cursor := "first: %d, after: $cursor", "hasNextPage", "endCursor"
	if backward {
		paging, more, cursor = "last: %d, before: $cursor", "hasPreviousPage", "startCursor"
	}
	query := fmt.Sprintf(`query($cursor: String) { page: %s(%s `+paging+`) { nodes { id } pageInfo { more: %s cursor: %s } } }`,
		list, args, size, more, cursor)
	ids, vars := []string{}, apitest.Vars{}
	for range 1000 {
		page := c.Do(query, vars).Get("page")
		if found := page.Get("nodes").Each("id"); backward {
			ids = append(found, ids...)
		} else {
			ids = append(ids, found...)
		}
		if !page.Get("pageInfo.more").Bool() {
			return ids
		}
		vars["cursor"] = page.Get("pageInfo.cursor").String()
	}
	t.Fatalf("%s never ends", list)
	return nil
}

// lookUp returns those of ids that a lookup finds.
func lookUp(c *apitest.Client, typeName string, ids []string) []string {
	found := []string{}
	for chunk := range slices.Chunk(ids, 40) {
		var fields strings.Builder
		for i, id := range chunk {
			fmt.Fprintf(&fields, "r%d: %s(id: %q) { id } ", i, lookupField(typeName), id)
		}
		data := c.Do("{" + fields.String() + "}")
		for i := range chunk {
			if row := data.Get(fmt.Sprint("r", i)); !row.IsNull() {
				found = append(found, row.Get("id").String())
			}
		}
	}
	return found
}

func sameSet(t *testing.T, what string, want, got []string) {
	t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestEveryPersonaReadsItsRowsByCountByPageAndByID(t *testing.T) {
	t.Parallel()
	const denied = -1
	types := []string{"Employer", "EmployerMember", "Job", "Candidate", "Application", "Interview", "Offer"}
	table := []struct {
		email, confinedTo string
		counts            []int
	}{
		{platformAdmin, "", []int{12, 30, 40, 80, 200, 40, 14}},
		{platformOps, "", []int{12, 30, 40, 80, 200, 40, 14}},
		{platformOps, quillstone, []int{1, 3, 5, 80, 27, 10, 2}},
		{quillAdmin, "", []int{9, 3, 24, 70, 27, 10, 2}},
		{quillRecruiter, "", []int{9, 3, 24, 70, 27, 10, 2}},
		{quillAdmin, quillstone, []int{1, 3, 5, 70, 27, 10, 2}},
		{quillRecruiter, quillstone, []int{1, 3, 5, 70, 27, 10, 2}},
		{harborAdmin, "", []int{9, 3, 24, 69, 31, 6, 2}},
		{seeker, "", []int{9, denied, 22, 1, 1, 0, 0}},
		{hiddenSeeker, "", []int{9, denied, 22, 1, 2, 2, 1}},
		{guest, "", []int{9, denied, 22, denied, denied, denied, denied}},
	}
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		for _, row := range table {
			c := s.As(row.email).At(row.confinedTo)
			for i, name := range types {
				cell := fmt.Sprintf("%s of %q at %q", name, row.email, row.confinedTo)
				all := s.Column("SELECT id FROM " + apitest.Policy().Type(name).Table)
				count := "{ list: " + listField(name) + " { totalCount } }"
				if row.counts[i] == denied {
					code := fault.Forbidden
					if row.email == guest {
						code = fault.Unauthenticated
					}
					if reply := c.Refused(code, count); !reply.Data.Get("list").IsNull() {
						t.Errorf("%s: a denied list must be null: %s", cell, reply.Body)
					}
					c.Refused(code, fmt.Sprintf("{ %s(id: %q) { id } }", lookupField(name), all[0]))
					continue
				}
				paged := pageThrough(t, c, listField(name), "", 17, false)
				if counted := c.Do(count).Get("list.totalCount").Int(); counted != row.counts[i] || len(paged) != row.counts[i] {
					t.Errorf("%s: counted %d and paged %d, want %d", cell, counted, len(paged), row.counts[i])
				}
				sameSet(t, cell+" by id", paged, lookUp(c, name, all))
			}
		}
	})
}
