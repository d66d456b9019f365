//go:build unix

package localpg

import (
	"archive/zip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

// fakeInstallation returns a bin folder whose programs only tell their version.
func fakeInstallation(t *testing.T, version string) string {
	t.Helper()
	root := t.TempDir()
	must(t, os.Chmod(root, 0o755))
	must(t, os.Chmod(filepath.Dir(root), 0o755))
	bin := filepath.Join(root, "bin")
	must(t, os.Mkdir(bin, 0o755))
	script := "#!/bin/sh\n[ \"$1\" = --version ] && echo 'postgres (PostgreSQL) " + version + "'\n"
	// A fork in another test would inherit the open file, and running it would
	// then fail with "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for _, program := range []string{"postgres", "initdb"} {
		must(t, os.WriteFile(filepath.Join(bin, program), []byte(script), 0o755))
	}
	return bin
}

func TestUnusableBinDirSaysWhatToInstall(t *testing.T) {
	t.Parallel()
	for cause, dir := range map[string]string{
		"has no postgres program": t.TempDir(),
		"has PostgreSQL 14":       fakeInstallation(t, "14.9"),
	} {
		_, err := Start(t.Context(), Options{BinDir: dir})
		wantError(t, err, "PostgreSQL 15 or later was not found", cause, "apt-get install postgresql", "HIREGATE_PG_BIN")
	}
}

func TestPathComesBeforeTheUsualLocations(t *testing.T) {
	bin := fakeInstallation(t, "18beta1")
	t.Setenv(binDirVariable, "")
	t.Setenv("PATH", fakeInstallation(t, "12.1")+":"+bin)
	got, err := finder{account: &account{}}.find(t.Context(), "")
	if want, _ := filepath.EvalSymlinks(bin); err != nil || got != want {
		t.Fatalf("got %q, %v; want %q", got, err, want)
	}
}

// The repository is a local stand-in with the real one's layout: a jar that
// holds a compressed tar.
func TestDownloadIsKeptOnlyWhenComplete(t *testing.T) {
	archive, err := exec.Command("tar", "-C", filepath.Dir(fakeInstallation(t, "17.5")), "-cJf", "-", "bin").Output()
	if err != nil {
		t.Fatalf("this test needs tar and xz: %v", err)
	}
	var requests atomic.Int32
	repository := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, ".jar") {
			http.NotFound(w, r)
			return
		}
		body := archive
		if requests.Add(1) == 1 {
			body = archive[:len(archive)/2]
		}
		jar := zip.NewWriter(w)
		entry, _ := jar.Create("postgres.txz")
		_, _ = entry.Write(body)
		_ = jar.Close()
	}))
	defer repository.Close()

	f, cache := finder{account: &account{}, progress: io.Discard}, t.TempDir()
	_, err = f.download(t.Context(), repository.URL, cache)
	wantError(t, err, "extract")
	for range 2 {
		_, err = f.download(t.Context(), repository.URL, cache)
		must(t, err)
	}
	if got := requests.Load(); got != 2 {
		t.Fatalf("%d downloads, want the broken one and one more", got)
	}
}
