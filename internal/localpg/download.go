package localpg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	embedded "github.com/fergusstrange/embedded-postgres"
	"github.com/gofrs/flock"
)

const (
	defaultRepository = "https://repo1.maven.org/maven2"
	downloadedMajor   = 17
)

var downloadable = map[int]embedded.PostgresVersion{15: embedded.V15, 16: embedded.V16, 17: embedded.V17, 18: embedded.V18}

// downloadCache avoids root's home, where PostgreSQL's account could not run
// what was downloaded.
func downloadCache() string {
	dir, err := os.UserCacheDir()
	switch {
	case os.Geteuid() == 0:
		dir = "/var/cache"
	case err != nil:
		return ""
	}
	return filepath.Join(dir, "hiregate")
}

// download returns the folder of a PostgreSQL in cache, fetching it first if needed.
func (f finder) download(ctx context.Context, repository, cache string) (string, error) {
	version, ok := downloadable[cmp.Or(f.major, downloadedMajor)]
	if !ok {
		return "", fmt.Errorf("no build of PostgreSQL %d is known", f.major)
	}
	if cache == "" {
		return "", errors.New("there is no cache folder, since HOME is not set")
	}
	if err := os.MkdirAll(cache, 0o755); err != nil { //nolint:gosec // PostgreSQL's account must reach the programs.
		return "", err
	}
	// Test binaries start side by side, and one download serves them all.
	lock := flock.New(filepath.Join(cache, "download.lock"))
	if _, err := lock.TryLockContext(ctx, 10*pollInterval); err != nil {
		return "", err
	}
	defer lock.Close()

	target := filepath.Join(cache, "postgres-"+string(version))
	if _, err := os.Stat(target); err != nil {
		fmt.Fprintf(f.progress, "No PostgreSQL is installed. Downloading %s to %s\n", version, target)
		done := make(chan error, 1) // The library takes no context.
		go func() { done <- fetch(version, repository, target) }()
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case err := <-done:
			if err != nil {
				return "", err
			}
		}
	}
	bin := filepath.Join(target, "bin")
	return bin, f.check(bin)
}

// fetch uses the library for the download alone: its own server cannot run as
// root, outlives its parent, and deletes data of another version. It has no call
// for just that, so Start is given an encoding that initdb refuses, and success
// is judged by how far it got.
func fetch(version embedded.PostgresVersion, repository, target string) error {
	work := target + ".partial"
	if err := os.RemoveAll(work); err != nil {
		return err
	}
	defer os.RemoveAll(work)
	programs, runtime := filepath.Join(work, "programs"), filepath.Join(work, "runtime")
	startErr := embedded.NewDatabase(embedded.DefaultConfig().
		Version(version).BinaryRepositoryURL(repository).
		CachePath(work).BinariesPath(programs).RuntimePath(runtime).
		Port(0).Encoding("download-only").Logger(io.Discard)).Start()
	// The library makes this folder only after it has unpacked everything.
	if _, err := os.Stat(runtime); err != nil {
		return cmp.Or(startErr, err)
	}
	return os.Rename(programs, target)
}
