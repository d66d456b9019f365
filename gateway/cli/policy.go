package cli

import (
	"fmt"
	"strings"

	"hiregate/store"
)

type policyCommand struct {
	SQL         bool   `name:"sql" help:"Print the row security policies and grants that migrate installs instead."`
	RuntimeRole string `default:"hiregate_runtime" placeholder:"NAME" help:"The role that --sql grants to."`

	Print policyPrintCommand `cmd:"" default:"1" hidden:""`
	Diff  policyDiffCommand  `cmd:"" help:"Say which grants widen or narrow between two versions of the schema. Exits with 1 if any widens."`
}

// policyPrintCommand is what policy does by itself.
type policyPrintCommand struct{}

func (policyPrintCommand) Run(c *Console, cmd *policyCommand) error {
	if !cmd.SQL {
		_, err := fmt.Fprint(c.Out, c.policy.Matrix())
		return err
	}
	statements, err := store.PolicySQL(c.policy, cmd.RuntimeRole)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.Out, strings.Join(statements, ";\n\n")+";")
	return err
}
