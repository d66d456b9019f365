//go:build ops

package releasetest

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hiregate/internal/tests/opstest"
)

var (
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z-]+(?: [a-z-]+)?) {2,}[A-Z]`)
	// promisedInHelp matches the usage line with what is required, a flag with whether it takes a value, and a variable.
	promisedInHelp = regexp.MustCompile(`(?m)^Usage: .*|^ {2,6}(-\w, )?--(\[no-\])?[a-z-]+=?|\$HIREGATE_\w+`)

	declaredCode  = regexp.MustCompile(`(?:Code|Reason) += ("[A-Z_]+")`)
	declaredRoute = regexp.MustCompile(`(?:mux\.Handle(?:Func)?\(|URL\.Path == )("[^"]+")`)
)

func help(t *testing.T, binary, command string) string {
	t.Helper()
	cmd := exec.Command(binary, append(strings.Fields(command), "--help")...)
	cmd.Env = []string{"COLUMNS=1000"}
	out, _ := cmd.Output() // A command that is gone prints no help, which the caller reports.
	return strings.Replace(string(out), " [flags]", "", 1)
}

func TestCommandsFlagsAndVariablesRemain(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		var breaks []string
		checked := 0
		for _, command := range commandInHelp.FindAllStringSubmatch(help(t, r.binary(), ""), -1) {
			kept := promisedInHelp.FindAllString(help(t, opstest.Binary(t), command[1]), -1)
			for _, promised := range promisedInHelp.FindAllString(help(t, r.binary(), command[1]), -1) {
				if checked++; !slices.Contains(kept, cmp.Or(r.usages[promised], promised)) {
					breaks = append(breaks, "hiregate "+command[1]+" --help lacks "+strings.TrimSpace(promised))
				}
			}
		}
		if wantNone(t, breaks); checked < 200 {
			t.Errorf("only %d things were found in the release's help", checked)
		}
	})
}

// productSource returns the Go of a checkout, without its tests, its benchmark and what is generated.
func productSource(t *testing.T, root string) string {
	t.Helper()
	var source strings.Builder
	opstest.Must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (slices.Contains([]string{".git", "node_modules", "bench", "generated"}, entry.Name()) || strings.HasSuffix(path, "test")):
			return filepath.SkipDir
		case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			text, err := os.ReadFile(path)
			source.Write(text)
			return err
		}
		return nil
	}))
	return source.String()
}

// Some codes and routes need a fault or a built app to show themselves, so this reads the source. The upgrade's test
// asks a running server for the rest.
func TestErrorCodesAndRoutesAreStillDeclared(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		old, now := productSource(t, r.dir), productSource(t, opstest.Root(t))
		for _, pattern := range []*regexp.Regexp{declaredCode, declaredRoute} {
			var breaks []string
			declared := pattern.FindAllStringSubmatch(old, -1)
			for _, match := range declared {
				if !strings.Contains(now, match[1]) {
					breaks = append(breaks, match[1]+" is gone")
				}
			}
			if wantNone(t, breaks); len(declared) < 10 {
				t.Errorf("only %d matches of %s were found in the release", len(declared), pattern)
			}
		}
	})
}
