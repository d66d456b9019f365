package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"hiregate/authz"
	"hiregate/store"
)

// namedHolder is a holder with what the API gives through their row.
type namedHolder struct {
	*store.Holder
	Type string `json:"type"`
	// Name is a person's address, or a program's name.
	Name string `json:"name"`
}

type holdersAnswer struct {
	Nodes     []namedHolder     `json:"nodes"`
	Audiences []*store.Audience `json:"audiences"`
}

func (cmd *explainCommand) listHolders(ctx context.Context, c *Console, system *store.Repo) error {
	if cmd.ID == "" {
		return errors.New("--who needs the ID of a row")
	}
	answer, request := holdersAnswer{Nodes: []namedHolder{}}, store.HoldersRequest{Type: cmd.Type, ID: cmd.ID}
	for more := true; more; {
		page, err := system.WhoCan(ctx, request)
		if err != nil {
			return err
		}
		for _, h := range page.Nodes {
			rows, err := system.ByID(ctx, h.Of, []string{h.ID}, nil)
			if err != nil {
				return err
			}
			name := system.Reference(rows[h.ID], cmp.Or(h.Of.Field("email"), h.Of.Field("name"), h.Of.Field("id")))
			answer.Nodes = append(answer.Nodes, namedHolder{h, h.Of.Name, name})
		}
		answer.Audiences, more, request.After = page.Audiences, page.PageInfo.HasNextPage, page.PageInfo.EndCursor
	}
	if cmd.JSON {
		return c.printJSON(answer)
	}
	_, err := fmt.Fprint(c.Out, answer.text())
	return err
}

func (a holdersAnswer) text() string {
	var b strings.Builder
	list := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&b, "  %-8s %s\n", title, strings.Join(items, ", "))
		}
	}
	rules := func(rules []*authz.GrantingRule) {
		for _, r := range rules {
			list("by", []string{fmt.Sprintf("%s  %s:%d  %s", r.Type, r.File, r.Line, r.Text)})
		}
	}
	fmt.Fprintf(&b, "It can be read by %s and %s.\n", counted(len(a.Nodes), "listed viewer"), counted(len(a.Audiences), "wider audience"))
	for _, audience := range a.Audiences {
		fmt.Fprintf(&b, "\n%s\n", audience.Name)
		rules(audience.Rules)
		list("masked", audience.MaskedFields)
	}
	for _, h := range a.Nodes {
		// The name is a user's text, and must not reach the terminal as a control sequence.
		fmt.Fprintf(&b, "\n%s %s (%s)\n", h.Type, strconv.QuoteToGraphic(h.Name), h.ID)
		rules(h.Rules)
		list("masked", h.MaskedFields)
		list("changes", h.UpdatableFields)
		list("moves to", h.Moves)
		if h.CanDelete {
			list("deletes", []string{"the row"})
		}
	}
	return b.String()
}
