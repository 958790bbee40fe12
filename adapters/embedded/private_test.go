//go:build unix

package embedded

import (
	"os"
	"testing"
)

func TestTheFilesArePrivateInAFolderThatIsNot(t *testing.T) {
	stoppedStore(t)
	must(t, os.WriteFile("data/notes.txt", nil, 0o600))
	for _, name := range matching(t, "*") {
		must(t, os.Chmod(name, 0o644))
	}
	store, err := Open(t.Context(), "data")
	must(t, err)
	must(t, store.SetRestoring(t.Context(), false))
	must(t, store.Close())
	for _, name := range matching(t, "*") {
		info, err := os.Stat(name)
		must(t, err)
		if isPrivate := info.Mode() == ownerOnly; isPrivate == (name == "data/notes.txt") {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}
