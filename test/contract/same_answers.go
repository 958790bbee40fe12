package contract

import (
	"strings"

	"github.com/orderd/orderd/domain"
)

var sameAnswerChecks = []check{
	{"EveryFieldComesBack", everyFieldComesBack},
	{"TextIsComparedByteForByte", textIsComparedByteForByte},
	{"TenantsShareNothing", tenantsShareNothing},
	{"NamesStayApart", inShop(namesStayApart)},
	{"TenantsHaveTheirOwnKeysAndStock", inShop(tenantsHaveTheirOwnKeysAndStock)},
}

func everyFieldComesBack(s *scene) {
	s.commit(richChange(0))
	for _, store := range s.stores {
		s.through(store).expect(richChange(0))
	}
}

// textIsComparedByteForByte stores every other name first, so that a lookup
// which takes one name for another finds a record where there is none.
func textIsComparedByteForByte(s *scene) {
	names := append([]string{"sku ", "sku  "}, awkwardNames...)
	var halves [2]domain.Change
	var whole domain.Change
	for i, name := range names {
		addNamed(&halves[i%2], i+1, name)
		addNamed(&whole, i+1, name)
	}
	// These would collide if a tally's two names were joined by a character that a name may hold.
	for _, joint := range []string{"", "/", ":", " "} {
		for _, key := range []domain.TallyKey{{SKU: "a" + joint + "b", CustomerID: "c"}, {SKU: "a", CustomerID: "b" + joint + "c"}} {
			tally := domain.Tally{TallyKey: key, LimitSince: 1, Units: int64(len(whole.Tallies))}
			halves[1].Tallies, whole.Tallies = append(halves[1].Tallies, tally), append(whole.Tallies, tally)
		}
	}
	s.commit(halves[0])
	equalRecords(s, s.view().load(keysOf(halves[1])), domain.Change{Feed: halves[0].Feed})

	whole.Events = listOf(len(names), func(i int) domain.Event {
		e := plainEvent(i + 1)
		e.Type, e.OrderID, e.OrderVersion = domain.Cancelled.Event(), hashOf(i+1), 2
		e.CustomerID, e.ExternalRef, e.Reason, e.Stock[0].SKU = names[i], names[i], names[i], names[i]
		return e
	})
	whole.Feed.Last = uint64(len(names))
	halves[1].Feed, halves[1].Events = whole.Feed, whole.Events
	s.commit(halves[1])
	s.view().expect(whole)

	s.commit(domain.Change{Feed: whole.Feed, RemovedSKUs: each(halves[0].Items, skuOf)})
	equalList(s, "the items left by a removal", s.view().allItems(), sorted(halves[1].Items, bySKU))
}

// addNamed adds records that have the name wherever a name can be.
func addNamed(c *domain.Change, n int, name string) {
	o := plainOrder(n)
	o.CustomerID, o.ExternalRef, o.PaymentRef, o.Lines[0].SKU, o.Metadata = name, name, name, name, map[string]string{name: name}
	c.NewOrders = append(c.NewOrders, o)
	c.Items = append(c.Items, domain.Item{SKU: name, OnHand: int64(n)})
	c.Receipts = append(c.Receipts, domain.Receipt{Key: hashOf(n), SKU: name})
	c.Tallies = append(c.Tallies,
		domain.Tally{TallyKey: domain.TallyKey{SKU: name, CustomerID: "ann"}, LimitSince: 1, Units: int64(n)},
		domain.Tally{TallyKey: domain.TallyKey{SKU: "A", CustomerID: name}, LimitSince: 1, Units: int64(n)})
}

// similarTenants returns the tenant itself, and others whose names start with its name or differ from it in case.
func similarTenants(tenant domain.Tenant) []domain.Tenant {
	name := string(tenant)
	longest := name + strings.Repeat("z", 64-len(name))
	return each([]string{name, strings.ToUpper(name), name + "0", name + ".", name + "_", name + "-", longest},
		func(name string) domain.Tenant { return domain.Tenant(name) })
}

func tenantsShareNothing(s *scene) {
	tenants := similarTenants(s.tenant)
	for i, tenant := range tenants {
		s.as(tenant).view().expectNoneOf(richChange(0))
		s.as(tenant).commit(richChange(int64(i)))
	}
	first := richChange(0)
	s.commit(domain.Change{
		Feed:          domain.Feed{Trimmed: first.Events[0].Position, Last: first.Feed.Last},
		RevisedOrders: []domain.Revision{{Before: first.NewOrders[1], After: revised(first.NewOrders[1], 2)}},
		RemovedOrders: first.NewOrders[3:],
		RemovedSKUs:   []string{"full"},
		Tallies:       []domain.Tally{{TallyKey: first.Tallies[0].TallyKey}},
		RemovedEvents: []uint64{first.Events[0].Seq},
	})
	for i, tenant := range tenants[1:] {
		s.as(tenant).view().expect(richChange(int64(i + 1)))
	}
}
