package e2e_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestAnInstanceWithoutTheMirrorRemovesNothingThatItNeeds(t *testing.T) {
	t.Parallel()
	store := newEmbeddedStore(t)
	stop := func(server service) {
		server.Signal(syscall.SIGTERM)
		server.Wait()
	}
	server := serve(t, onStore(store, "--mirror-dsn", "root@tcp("+testbed.FreeAddr(t)+")/orderd")...)
	s := shop{server.caller}
	s.stock("A=5")
	unmirrored := s.paid("A=1")
	unmirrored.parcel("p", "A=1").want(200)
	stop(server)

	server = serve(t, onStore(store, "--retain", "1s")...)
	testbed.Until(t, "retention says why it waits", func() bool { return strings.Contains(server.Log(), "--forget-mirror") })
	server.get(unmirrored.path).want(200)
	stop(server)

	server = serve(t, onStore(store, "--retain", "1s", "--forget-mirror")...)
	testbed.Until(t, "retention removes the order", func() bool { return server.get(unmirrored.path).status == 404 })
}
