package memory

import (
	"testing"

	"github.com/tidwall/btree"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/ports"
	"github.com/orderd/orderd/test/contract"
)

func TestContract(t *testing.T) {
	backend := func(*testing.T) func() (ports.Store, error) {
		store := New()
		return func() (ports.Store, error) { return store, nil }
	}
	contract.Run(t, backend)
}

// Writers on one handle take turns, and never meet the guard. These handles share only the tree.
func TestContractWithRacingHandles(t *testing.T) {
	contract.RunAgain(t, func(*testing.T) func() (ports.Store, error) {
		shared := &space{tree: new(btree.Map[string, []byte])}
		return func() (ports.Store, error) { return kv.New(kv.Flat(shared)), nil }
	})
}
