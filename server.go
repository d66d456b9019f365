// Hiregate is a GraphQL gateway for a recruiting marketplace.
package main

import (
	"context"
	"os"

	"hiregate/internal/cli"
)

func main() {
	os.Exit(cli.Main(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}
