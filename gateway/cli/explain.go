package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/gateway"
	"hiregate/store"
)

// explainTimeout is generous, since row security is asked about a whole table with no index to lead it.
const explainTimeout = 10 * time.Minute

type explainCommand struct {
	Type string `arg:"" help:"The type, such as User. Letter case and plurals do not matter."`
	ID   string `arg:"" optional:"" help:"The row. Without it, the list is explained."`

	As          string `required:"" xor:"whose" placeholder:"EMAIL" help:"Whose access to explain: an address, the id of a program such as an API key, or guest."`
	Who         bool   `required:"" xor:"whose,confined" help:"Instead of --as: list everyone who can read the row."`
	Tenant      string `xor:"confined" placeholder:"ID" help:"The ${header} that they send."`
	JSON        bool   `name:"json" help:"Print JSON for scripts."`
	DatabaseURL string `name:"database-url" required:"" placeholder:"URL" help:"PostgreSQL URL of the runtime role."`
}

func (cmd *explainCommand) Run(ctx context.Context, c *Console) error {
	// The command line has its own name for each argument of explainAccess.
	tenant := c.policy.TenantName()
	explainArguments := map[string]string{"email": "--as", tenant + "Id": "--" + strings.ToLower(tenant), "type": "TYPE", "id": "ID"}
	err := c.withPatientStore(ctx, cmd.DatabaseURL, func(db *store.DB) error {
		return db.Read().Do(ctx, new(authz.Viewer).AsSystem(), func(system *store.Repo) error {
			if cmd.Who {
				return cmd.listHolders(ctx, c, system)
			}
			return cmd.explain(ctx, c, system)
		})
	})
	if bad, ok := errors.AsType[*fault.Error](err); ok && bad.Code == fault.BadUserInput && explainArguments[bad.Field] != "" {
		return errors.New(explainArguments[bad.Field] + strings.TrimPrefix(bad.Message, bad.Field))
	}
	return err
}

// withPatientStore is withStore for long statements. It checks nothing at start-up: a damaged database is when answers are needed most.
func (c *Console) withPatientStore(ctx context.Context, databaseURL string, use func(*store.DB) error) error {
	if err := reach(ctx, "--database-url", databaseURL); err != nil {
		return err
	}
	config := c.config(databaseURL)
	// Each statement runs once, so none is prepared, and a pooler does no harm.
	config.Store.StatementTimeout, config.Store.StatementCache = explainTimeout, 0
	db, err := gateway.OpenStore(ctx, config)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	return use(db)
}

func (cmd *explainCommand) explain(ctx context.Context, c *Console, system *store.Repo) error {
	request := store.ExplainRequest{Type: cmd.Type}
	if !strings.EqualFold(cmd.As, "guest") {
		request.Email = cmd.As
	}
	if cmd.ID != "" {
		request.ID = &cmd.ID
	}
	if cmd.Tenant != "" {
		request.TenantID = &cmd.Tenant
	}
	explanation, err := system.Explain(ctx, request)
	if err != nil {
		return err
	}
	if cmd.JSON {
		return c.printJSON(explanation)
	}
	_, err = fmt.Fprint(c.Out, explanation.Text())
	return err
}
