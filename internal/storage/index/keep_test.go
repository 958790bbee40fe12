package index_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

// A shop commits random changes to orders, and remembers which orders there are.
type shop struct {
	*testing.T
	random *rand.Rand
	store  ports.Store
	last   uint64
	orders []domain.Order
}

var skus = []string{"A", "AA", "B"}

func (s *shop) lines() (lines []domain.Line) {
	for _, i := range s.random.Perm(len(skus))[:1+s.random.IntN(2)] {
		lines = append(lines, domain.Line{SKU: skus[i], Quantity: 1})
	}
	return lines
}

// change amends and removes some orders, which takes entries into and out of blocks, and places up to 80.
func (s *shop) change() domain.Change {
	var c domain.Change
	var kept []domain.Order
	for _, o := range s.orders {
		switch s.random.IntN(8) {
		case 0:
			c.RemovedOrders = append(c.RemovedOrders, o)
			continue
		case 1:
			before := o
			o.Lines = s.lines()
			c.RevisedOrders = append(c.RevisedOrders, domain.Revision{Before: before, After: o})
		}
		kept = append(kept, o)
	}
	for range s.random.IntN(80) {
		s.last++
		o := domain.Order{ID: domain.OrderIDForRef("shop", fmt.Sprint(s.last)), Seq: s.last, Status: domain.Created, Lines: s.lines()}
		c.NewOrders = append(c.NewOrders, o)
		c.Events = append(c.Events, domain.Event{Position: domain.Position{Seq: o.Seq}, OrderID: o.ID, OrderVersion: 1})
	}
	s.orders, c.Feed.Last = slices.Concat(kept, c.NewOrders), s.last
	return c
}

func (s *shop) commit(change domain.Change) {
	if err := commit.On(s.store).Maintain(s.Context(), "shop", func(ctx context.Context, load commit.Load) (domain.Change, error) {
		_, err := load(ctx, domain.Keys{})
		return change, err
	}); err != nil {
		s.Fatal(err)
	}
}

// listed pages through a SKU's entries with a random limit, so that pages begin inside blocks.
func (s *shop) listed(sku string) (numbers []uint64) {
	for before, limit := s.last+1, 1+s.random.IntN(40); ; before = numbers[len(numbers)-1] {
		found, err := s.store.Load(s.Context(), "shop", domain.Keys{Ranges: []domain.Range{index.BySKU.Below(sku, before, limit)}})
		if err != nil {
			s.Fatal(err)
		}
		entries, err := index.BySKU.Newest(found.Listings[0], before)
		if err != nil {
			s.Fatal(err)
		}
		for _, e := range entries {
			numbers = append(numbers, e.Seq)
		}
		if len(entries) < limit {
			return numbers
		}
	}
}

func TestBlocksListExactlyTheOrdersThroughAnyEdits(t *testing.T) {
	for seed := range uint64(10) {
		s := &shop{T: t, random: rand.New(rand.NewPCG(seed, 0)), store: memory.New()}
		for round := range 20 {
			s.commit(s.change())
			for _, sku := range skus {
				var want []uint64
				for _, o := range slices.Backward(s.orders) {
					if slices.ContainsFunc(o.Lines, func(l domain.Line) bool { return l.SKU == sku }) {
						want = append(want, o.Seq)
					}
				}
				if got := s.listed(sku); !slices.Equal(got, want) {
					t.Fatalf("seed %d, round %d: %s lists %v, want %v", seed, round, sku, got, want)
				}
			}
		}
	}
}

func TestTheOrdersOfOneCommitShareDocuments(t *testing.T) {
	s := &shop{T: t, random: rand.New(rand.NewPCG(1, 0)), store: memory.New()}
	for len(s.orders) < 64 {
		s.orders, s.last = nil, 0
		if change := s.change(); len(s.orders) >= 64 {
			s.commit(change)
		}
	}
	documents := 0
	err := archive.EachDocument(t.Context(), s.store, "shop", index.All.Kind, func(domain.Document) error { documents++; return nil })
	if want := (len(s.orders) + 31) / 32; err != nil || documents != want {
		t.Errorf("%d orders are listed in %d documents, want %d; error %v", len(s.orders), documents, want, err)
	}
}
