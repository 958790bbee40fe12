package contract

import (
	"context"
	"errors"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

var purgeChecks = []check{
	{"APurgeLeavesNothingAndSparesTheNeighbours", aPurgeLeavesNothingAndSparesTheNeighbours},
	{"APurgeThatIsNotAllowedOrIsOvertakenRemovesNothing", aPurgeThatIsNotAllowedOrIsOvertakenRemovesNothing},
}

var lastToGo = document(probe, "e", "").DocumentKey

func allowed(context.Context) error { return nil }

func aPurgeLeavesNothingAndSparesTheNeighbours(s *scene) {
	tenants := similarTenants(s.tenant)[:3]
	for _, tenant := range tenants {
		s.as(tenant).commit(format2Change())
	}
	purged := s.as(tenants[0])
	for range 2 {
		must(s, "Purge", s.stores[0].Purge(s.ctx, purged.tenant, lastToGo, allowed))
	}
	purged.view().expectNoneOf(format2Change())
	purged.view().expectDocuments(nil)
	equal(s, "the purged tenant's version", purged.version(), ports.Version{})
	equal(s, "the purged tenant is listed", slices.Contains(s.view().tenants(), purged.tenant), false)
	for _, tenant := range tenants[1:] {
		s.as(tenant).view().expect(format2Change())
	}

	purged.commit(plainChange(1))
	purged.view().expect(plainChange(1))
	equal(s, "the name's next owner is listed", slices.Contains(s.view().tenants(), purged.tenant), true)
}

func aPurgeThatIsNotAllowedOrIsOvertakenRemovesNothing(s *scene) {
	stored := format2Change()
	s.commit(stored)
	refuse := func(context.Context) error { return errEnough }
	overtake := func(ctx context.Context) error {
		return s.stores[1].Update(ctx, s.tenant, deciding(domain.Change{Feed: stored.Feed}))
	}
	for want, allow := range map[error]func(context.Context) error{errEnough: refuse, ports.ErrChanged: overtake} {
		if err := s.stores[0].Purge(s.ctx, s.tenant, lastToGo, allow); !errors.Is(err, want) {
			s.Fatalf("Purge returned %v, want %v", err, want)
		}
		s.view().expect(stored)
	}
}
