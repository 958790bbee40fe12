package contract

import (
	"context"
	"errors"
	"runtime"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

var oneWriteChecks = []check{
	{"AnErrorWritesNothing", anErrorWritesNothing},
	{"APanicWritesNothingAndLetsGo", aPanicWritesNothingAndLetsGo},
	{"ACommitIsSeenWhole", aCommitIsSeenWhole},
}

func anErrorWritesNothing(s *scene) {
	refusal := errors.New("the callback says no")
	err := s.stores[0].Update(s.ctx, s.tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		change, err := deciding(richChange(0))(ctx, load)
		return change, errors.Join(err, refusal)
	})
	if !errors.Is(err, refusal) || errors.Is(err, ports.ErrUnknownOutcome) {
		s.Fatalf("Update returned %v, want the callback's error", err)
	}
	s.view().expectNoneOf(richChange(0))
	s.everyHandleCanWrite()
}

func aPanicWritesNothingAndLetsGo(s *scene) {
	s.everyHandleCanWrite() // After a lost race, a store may take a lock that it otherwise does without.
	err := func() (err error) {
		defer func() {
			if recover() != nil {
				err = errors.New("panicked")
			}
		}()
		return s.stores[0].Update(s.ctx, s.tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
			if _, err := load(ctx, domain.Keys{SKUs: []string{"A"}}); err != nil {
				return domain.Change{}, err
			}
			panic("the callback has a bug")
		})
	}()
	if err == nil {
		s.Fatal("Update reported success after its callback panicked")
	}
	s.everyHandleCanWrite()
}

func (s *scene) everyHandleCanWrite() {
	s.Helper()
	before := s.view().onHand("probe")
	must(s, "Update", promptly(s, "a write through each handle", func() error {
		return errors.Join(atOnce(instances, func(i int) error { return s.stores[i].Update(s.ctx, s.tenant, adding(1, "probe")) })...)
	}))
	equal(s, "writes applied", s.view().onHand("probe")-before, instances)
}

// aCommitIsSeenWhole reads while commits go on, each of which adds one record of every kind.
// Each commit waits for a round of reads to start, or a quick writer could finish unobserved.
func aCommitIsSeenWhole(s *scene) {
	const commits = 25
	all := plainChange(commits)
	written, reading := make(chan error, 1), make(chan struct{}, 1)
	go func() {
		var err error
		for i := 0; i < commits && err == nil; i++ {
			<-reading
			err = s.stores[0].Update(s.ctx, s.tenant, deciding(part(all, i, i+1)))
		}
		written <- err
	}()
	defer func() { must(s, "Update", <-written) }()
	defer close(reading)

	for v, round := s.view(), 0; len(written) == 0; round++ {
		select {
		case reading <- struct{}{}:
		default:
		}
		// What any list has shown, a later load must show whole.
		listed := []func() int{
			func() int { return len(v.allEvents()) },
			func() int { return len(v.allOrders()) },
			func() int { return len(v.allItems()) },
			func() int { return len(v.allHolds()) },
			func() int { return len(s.receipts(s.stores[2]).lookup(keysOf(all).Receipts...)) },
		}[round%5]()
		found := v.load(keysOf(all))
		equalRecords(s, found, part(all, 0, max(listed, int(found.Feed.Last))))
		if events := v.allEvents(); len(events) < int(found.Feed.Last) {
			s.Fatalf("%d events are listed after a load showed commit %d", len(events), found.Feed.Last)
		}
		runtime.Gosched()
	}
}

// part returns a stretch of a [plainChange].
func part(c domain.Change, from, to int) domain.Change {
	return domain.Change{
		Feed:      domain.Feed{Last: uint64(to)},
		NewOrders: c.NewOrders[from:to], Items: c.Items[from:to], Tallies: c.Tallies[from:to], Receipts: c.Receipts[from:to], Events: c.Events[from:to],
	}
}
