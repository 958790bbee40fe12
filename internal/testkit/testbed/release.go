package testbed

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// A Release is the commit of an earlier release, whose real binary tests can run.
type Release string

// The releases so far.
const (
	Release1 Release = "bf244bc0f6d7572a3fc44489b43307ae97790752"
	Release2 Release = "c7421bd53581875ef9ed22023925de75e77de068"
)

// Orderd is [Orderd] with the release's binary.
func (r Release) Orderd(t TB, args ...string) *OrderdServer {
	t.Helper()
	return serve(t, r.Binary(t), nil, args)
}

// Run is [Run] with the release's binary.
func (r Release) Run(t TB, stdin string, args ...string) (stdout, stderr string, exitCode int) {
	t.Helper()
	return run(t, r.Binary(t), nil, stdin, args)
}

var buildingRelease sync.Mutex

// Binary builds the release once for the checkout, and renames it into place, because other tests may be doing the same.
func (r Release) Binary(t TB) string {
	t.Helper()
	buildingRelease.Lock()
	defer buildingRelease.Unlock()
	path := filepath.Join(cacheDir(t), "orderd-"+string(r[:7]))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	scratch, err := os.MkdirTemp(cacheDir(t), "release-")
	must(t, err)
	defer os.RemoveAll(scratch)
	if gitErr := r.buildFromGit(scratch); gitErr != nil {
		if err := r.installFromProxy(scratch); err != nil {
			t.Fatalf("cannot build %s: fetch this checkout's history, or let Go download modules:\n%v", r, errors.Join(gitErr, err))
		}
	}
	must(t, os.Rename(filepath.Join(scratch, "orderd"), path))
	return path
}

func (r Release) buildFromGit(dir string) error {
	tarball := filepath.Join(dir, "source.tar")
	for _, cmd := range []*exec.Cmd{
		exec.Command("git", "-C", checkout, "archive", "--output", tarball, string(r)),
		exec.Command("tar", "-C", dir, "-xf", tarball),
		GoCommand("-C", dir, "build", "-buildvcs=false", "-o", "orderd", "./cmd/orderd"),
	} {
		if _, err := output(cmd); err != nil {
			return err
		}
	}
	return nil
}

// installFromProxy serves a checkout without history, such as a shallow clone.
func (r Release) installFromProxy(dir string) error {
	cmd := GoCommand("install", "github.com/orderd/orderd/cmd/orderd@"+string(r))
	cmd.Env = append(cmd.Env, "GOBIN="+dir)
	_, err := output(cmd)
	return err
}
