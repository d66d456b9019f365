// Package web holds the demo app and the playground, and serves them.
package web

import (
	"embed"
	"io/fs"
)

// Manifest is the app's persisted queries. It is committed, so it is there even when the app is not built.
//
//go:embed persisted-query-manifest.json
var Manifest []byte

//go:embed all:dist
var dist embed.FS

// Site returns the files that `make web` built. It holds none if the binary was made without them.
func Site() fs.FS {
	site, err := fs.Sub(dist, "dist/site")
	if err != nil {
		panic(err) // the path above is malformed
	}
	return site
}
