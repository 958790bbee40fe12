package app

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/domain"
)

const crowdReadTime = 100 * time.Millisecond

// A slowShelf knows every name but "unknown", and counts how often it is asked for each.
type slowShelf struct {
	mu    sync.Mutex
	reads map[string]int
	err   error
}

func (s *slowShelf) read(ctx context.Context, tenant domain.Tenant, names []string) (map[string]string, error) {
	time.Sleep(crowdReadTime)
	s.mu.Lock()
	defer s.mu.Unlock()
	found := map[string]string{}
	for _, name := range names {
		s.reads[name]++
		found[name] = string(tenant) + "/" + name
	}
	delete(found, "unknown")
	return found, cmp.Or(ctx.Err(), s.err)
}

func withCrowdCache(t *testing.T, test func(*testing.T, *slowShelf, *crowdCache[string])) {
	synctest.Test(t, func(t *testing.T) {
		shelf := &slowShelf{reads: map[string]int{}}
		test(t, shelf, newCrowdCache(shelf.read, crowdReadTime*3/2))
	})
}

func TestACrowdCostsOneReadASecondForEachName(t *testing.T) {
	for _, failure := range []error{nil, ErrUnavailable} {
		withCrowdCache(t, func(t *testing.T, shelf *slowShelf, cache *crowdCache[string]) {
			shelf.err = failure
			hungUp, hangUp := context.WithCancel(t.Context())
			hangUp()
			var crowd sync.WaitGroup
			for i := range 300 {
				other := []string{"B", "C"}[i%2]
				crowd.Go(func() {
					got, err := cache.get(hungUp, "shop", []string{"A", "unknown", other})
					if !errors.Is(err, failure) || err == nil && !slices.Equal(got, []string{"shop/A", "shop/" + other}) {
						t.Errorf("got %v, %v", got, err)
					}
				})
				time.Sleep(10 * time.Millisecond)
			}
			crowd.Wait()
			if want := map[string]int{"A": 3, "B": 3, "C": 3, "unknown": 3}; !maps.Equal(shelf.reads, want) {
				t.Errorf("three seconds took the reads %v", shelf.reads)
			}
		})
	}
}

func TestMadeUpNamesPushOutNoPopularOneAndFillNoMemory(t *testing.T) {
	var popularReads int
	synctest.Test(t, func(t *testing.T) {
		cache := newCrowdCache(func(_ context.Context, _ domain.Tenant, names []string) (map[string]int, error) {
			if names[0] == "popular" {
				popularReads++
			}
			return nil, nil
		}, time.Second)
		for i := range 2 * crowdCacheSize / MaxNamedSKUs {
			names := make([]string, MaxNamedSKUs)
			for j := range names {
				names[j] = strconv.Itoa(j)
			}
			_, _ = cache.get(t.Context(), domain.Tenant(strconv.Itoa(i)), names)
			_, _ = cache.get(t.Context(), "shop", []string{"popular"})
		}
		if size := cache.entries.Len(); size != crowdCacheSize || popularReads != 1 {
			t.Errorf("the cache has %d entries, and read the popular one %d times", size, popularReads)
		}
	})
}

func TestOneTenantsCrowdMakesFewReadsAtOnce(t *testing.T) {
	withCrowdCache(t, func(t *testing.T, _ *slowShelf, cache *crowdCache[string]) {
		var crowd sync.WaitGroup
		var refused atomic.Int64
		for i := range 3 * crowdReaders {
			crowd.Go(func() {
				if _, err := cache.get(t.Context(), "busy", []string{strconv.Itoa(i)}); errors.Is(err, ErrOverloaded) {
					refused.Add(1)
				}
			})
		}
		synctest.Wait()
		if got, err := cache.get(t.Context(), "quiet", []string{"0"}); !slices.Equal(got, []string{"quiet/0"}) {
			t.Errorf("another tenant got %v, %v", got, err)
		}
		crowd.Wait()
		if refused.Load() != crowdReaders {
			t.Errorf("with patience for two turns out of three, %d were refused", refused.Load())
		}
	})
}
