package ports_test

import (
	"testing"

	"github.com/orderd/orderd/ports"
	"github.com/orderd/orderd/test/contract"
)

// The example is there to be copied, so it passes the suite like any adapter.
func TestContract(t *testing.T) {
	contract.Run(t, func(*testing.T) func() (ports.Store, error) {
		store := newMapStore()
		return func() (ports.Store, error) { return store, nil }
	})
}
