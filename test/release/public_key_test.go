package release_test

import (
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// Anyone can read a public key off a page, so a release that does not know of them must let it open nothing.
// The format keeps it from those in a store or a dump.
func TestNoEarlierReleaseTakesAPublicKeyFromTheFile(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, release testbed.Release) {
		keysFile := t.TempDir() + "/keys.yaml"
		today.succeed(t, "", "key new", "--tenant", "acme", "--public", "--keys-file", keysFile)
		_, stderr, code := release.Run(t, "", "serve", "--backend", "memory", "--listen", testbed.FreeAddr(t), "--keys-file", keysFile)
		if code == 0 || !strings.Contains(stderr, "keys file") {
			t.Errorf("serve ended with %d: %s", code, stderr)
		}
	})
}
