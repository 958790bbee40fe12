package formats_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// eraseWhoCanBe rewrites events that an earlier format stored. It must take the customers out of them, and nothing else.
func eraseWhoCanBe(t *testing.T, store ports.Store) {
	t.Helper()
	service := newService(t, store, new(time.Now()))
	defer service.Close()
	must(t, service.FillIndexes(t.Context()))
	erased := 0
	for _, tenant := range tenants(t, store) {
		want, err := store.Events(t.Context(), tenant, 0, 1000)
		must(t, err)
		accepted := map[string]bool{"": false}
		for i := range want {
			e := &want[i]
			if _, asked := accepted[e.CustomerID]; !asked {
				accepted[e.CustomerID] = service.EraseCustomer(t.Context(), tenant, e.CustomerID) == nil
			}
			if accepted[e.CustomerID] {
				e.CustomerID, e.Reason = domain.ErasedCustomer, ""
				erased++
			}
		}
		must(t, service.EraseCustomers(t.Context()))
		got, err := store.Events(t.Context(), tenant, 0, max(1, len(want)))
		must(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("after the erasures, the events of %s differ (-want +got):\n%s", tenant, diff)
		}
	}
	if erased == 0 {
		t.Error("no customer of the fixture could be erased")
	}
}
