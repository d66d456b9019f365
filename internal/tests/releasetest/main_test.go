//go:build ops

package releasetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"hiregate/internal/testkit/pgtest"
	"hiregate/internal/tests/opstest"
)

// unoptimized halves the time to compile a release, most of which goes on its generated code.
var unoptimized = []string{"-trimpath", "-buildvcs=false", "-gcflags=hiregate/...=-N -l -dwarf=false"}

// release is a commit that programs and databases may depend on.
type release struct {
	commit string
	// narrowed lists what the release showed in error. docs/operating.md must tell of each.
	narrowed []narrowing
	// opened lists the bundle's queries that the release refused to someone, and that are answered now.
	opened []string
	// usages gives the present usage line for each of the release's that has gained an alternative.
	usages map[string]string

	once sync.Once
	dir  string
	err  error
}

// narrowing lets some people read less of a type than the release showed them: fewer rows, and nulls. Never more.
type narrowing struct {
	typeName string
	people   []string
}

func TestMain(m *testing.M) {
	code := pgtest.Run(m)
	opstest.RemoveBinary()
	for _, r := range releases {
		_ = os.RemoveAll(r.dir)
	}
	os.Exit(code)
}

// eachRelease runs a check for every release, once that is unpacked in r.dir and built.
func eachRelease(t *testing.T, check func(t *testing.T, r *release)) {
	t.Helper()
	t.Parallel()
	root := opstest.Root(t)
	for _, r := range releases {
		t.Run(r.commit[:7], func(t *testing.T) {
			r.once.Do(func() { r.err = r.build(root) })
			opstest.Must(t, r.err)
			check(t, r)
		})
	}
}

func (r *release) binary() string { return filepath.Join(r.dir, "hiregate") }

func (r *release) build(root string) (err error) {
	if err := runIn(root, "git", "cat-file", "-e", r.commit+"^{commit}"); err != nil {
		return fmt.Errorf("the released commit %s is not in this checkout's history, as in a shallow clone or an archive. "+
			"Run `git fetch --unshallow`, or clone in full: %w", r.commit, err)
	}
	if r.dir, err = os.MkdirTemp("", "hiregate-release-"); err != nil {
		return err
	}
	archive := filepath.Join(r.dir, "source.tar")
	if err := runIn(root, "git", "archive", "--output", archive, r.commit); err != nil {
		return err
	}
	if err := runIn(r.dir, "tar", "-xf", archive); err != nil {
		return err
	}
	return runIn(r.dir, "go", append(append([]string{"build"}, unoptimized...), "-ldflags=-s -w", "-o", r.binary(), ".")...)
}

func runIn(dir, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}

func wantNone(t *testing.T, breaks []string) {
	t.Helper()
	if len(breaks) > 0 {
		t.Errorf("this breaks what the release promised; add and deprecate instead:\n  %s", strings.Join(breaks, "\n  "))
	}
}
