package gateway

import (
	"net/http"
	"slices"
	"time"

	"hiregate/internal/engine/imports"
	"hiregate/internal/engine/sheet"
)

type (
	// ImportOptions are the limits on a file to import.
	ImportOptions = sheet.Limits
	// ImportKind is something that a product imports from spreadsheets.
	ImportKind = imports.Kind
)

// routeImports adds nothing for a product that imports nothing.
func (g *Gateway) routeImports(mux *http.ServeMux, config Config) (err error) {
	if len(config.Product.Imports) == 0 {
		return nil
	}
	opts := imports.Options{Limits: config.Imports, Timeout: config.Files.TransferTimeout, Poll: config.Work.PollInterval}
	if g.imports, err = imports.New(g.DB, config.Product.Imports, opts, config.HTTP, config.Log); err == nil {
		g.imports.Route(mux, g.api)
		g.tasks = append(slices.Clip(g.tasks), Task{"expired imports", time.Hour, imports.Expire})
	}
	return err
}
