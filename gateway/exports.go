package gateway

import (
	"net/http"

	"hiregate/internal/engine/export"
)

type (
	// ExportOptions are the limits on exports. The zero value serves none.
	ExportOptions = export.Options
	// ExportLayout gives a list's export the columns that people expect, in place of one for each field.
	ExportLayout = export.Layout
	// ExportColumn is a header, and the path to its values, such as "requester.name".
	ExportColumn = export.Column
)

func (g *Gateway) routeExports(mux *http.ServeMux, config Config) error {
	exports, err := export.New(g.DB, config.Exports, config.HTTP, config.Product.Exports, config.Log)
	if err == nil {
		exports.Route(mux, g.api)
	}
	return err
}
