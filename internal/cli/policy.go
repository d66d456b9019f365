package cli

import (
	"fmt"
	"strings"

	"hiregate/graph"
	"hiregate/store"
)

type policyCommand struct {
	SQL         bool   `name:"sql" help:"Print the row security policies and grants that migrate installs instead."`
	RuntimeRole string `default:"hiregate_runtime" placeholder:"NAME" help:"The role that --sql grants to."`
}

func (cmd *policyCommand) Run(c *console) error {
	policy, err := graph.Policy()
	if err != nil {
		return err
	}
	if !cmd.SQL {
		_, err = fmt.Fprint(c.out, policy.Matrix())
		return err
	}
	statements, err := store.PolicySQL(policy, cmd.RuntimeRole)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.out, strings.Join(statements, ";\n\n")+";")
	return err
}
