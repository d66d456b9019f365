// Helpdesk is a small product on the Hiregate engine. README.md builds it step by step.
package main

//go:generate go run hiregate/gateway/codegen/hiregate-gen

import (
	"context"
	"embed"
	"helpdesk/graph/resolvers"
	"helpdesk/model"

	"hiregate/authz"
	"hiregate/gateway"
	"hiregate/gateway/cli"
	"hiregate/store"
)

//go:embed *.sql
var migrations embed.FS

var product = gateway.Product{
	Schema:     resolvers.Schema,
	Migrations: migrations,
	Hooks: func(hooks *store.Hooks) {
		store.After(hooks, store.On{Ops: []authz.Operation{authz.Create}}, reopenOnAnswer)
	},
}

// reopenOnAnswer opens a waiting ticket again when its requester writes. It holds the ticket, so that
// an agent who solves it at the same moment comes before or after.
func reopenOnAnswer(ctx context.Context, c store.Change[model.Comment]) error {
	ticket, err := store.Hold[model.Ticket](ctx, c.System, c.Row.TicketID)
	if err != nil || ticket.Status != model.TicketStatusWaiting || ticket.RequesterID != c.Caller.Viewer().UserID {
		return err
	}
	return store.MoveTo[model.Ticket](ctx, c.System, ticket.ID, model.TicketStatusOpen)
}

func main() {
	cli.Program{Name: "helpdesk", Description: "A help desk for many organizations.", Product: product, Demo: demo}.Main()
}
