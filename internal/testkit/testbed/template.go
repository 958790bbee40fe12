package testbed

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// copyTemplate fills a server's data folder. Initialising one takes seconds, so that is
// done once for each recipe, which names the server's version, by whoever comes first.
func copyTemplate(t TB, into, recipe string, initialise func(dir string)) {
	t.Helper()
	must(t, os.CopyFS(into, os.DirFS(template(t, recipe, initialise))))
}

func template(t TB, recipe string, initialise func(dir string)) string {
	t.Helper()
	digest := sha256.Sum256([]byte(recipe))
	dir := filepath.Join(cacheDir(t), fmt.Sprintf("template-%x", digest[:8]))

	lock, err := os.Create(dir + ".lock")
	must(t, err)
	defer lock.Close()
	must(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
	if _, err := os.Stat(dir); err == nil {
		return dir
	}

	draft := dir + ".draft"
	must(t, os.RemoveAll(draft))
	initialise(draft)
	must(t, os.Rename(draft, dir))
	return dir
}
