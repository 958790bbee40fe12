package commit

import (
	"strconv"
	"testing"

	"github.com/orderd/orderd/domain"
)

func TestTheCacheKeepsToItsOneBound(t *testing.T) {
	const limit = 1 << 20
	for _, tenants := range []int{1, 10, 5000} {
		c := newCache(limit)
		var last domain.Tenant
		for i := range 20_000 {
			last = domain.Tenant(strconv.Itoa(i % tenants))
			k := c.take(last)
			k.noteItem(&domain.Item{SKU: strconv.Itoa(i)})
			k.noteOrder(&domain.Order{ID: domain.OrderIDForRef(last, strconv.Itoa(i)), Status: domain.Created})
			c.put(last, k)
		}
		kept := 0
		for _, k := range c.tenants.Values() {
			kept += k.size()
		}
		if kept != c.size || kept > limit || !c.take(last).items.has("19999") {
			t.Errorf("with %d tenants it keeps %d bytes and counts %d, or has lost the latest item", tenants, kept, c.size)
		}
	}
}
