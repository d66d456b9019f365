package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// version is set by the Makefile through the linker.
var version string

func describeBuild() string {
	name := version
	details := []string{runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		name = cmp.Or(name, strings.Trim(info.Main.Version, "()"))
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				details = append(details, fmt.Sprintf("commit %.12s", setting.Value))
			}
		}
	}
	return fmt.Sprintf("hiregate %s (%s)", cmp.Or(name, "devel"), strings.Join(details, ", "))
}
