package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

// read runs one query of a tenant under the request's deadline.
func read[T any](ctx context.Context, s *Service, tenant domain.Tenant, query func(context.Context) (T, error)) (T, error) {
	var none T
	if err := tenant.Check(); err != nil {
		return none, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	result, err := query(ctx)
	if err != nil {
		return none, unavailable(err)
	}
	return result, nil
}

func (s *Service) load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	return read(ctx, s, tenant, func(ctx context.Context) (domain.Records, error) {
		return s.store.Load(ctx, tenant, keys)
	})
}

func (s *Service) loader(ctx context.Context, tenant domain.Tenant) func(domain.Keys) (domain.Records, error) {
	return func(keys domain.Keys) (domain.Records, error) { return s.store.Load(ctx, tenant, keys) }
}

func (s *Service) loadWithIndexes(
	ctx context.Context, tenant domain.Tenant, keys domain.Keys,
) (domain.Records, index.State, error) {
	keys.Documents = append(slices.Clip(keys.Documents), index.StateKey)
	found, err := s.load(ctx, tenant, keys)
	if err != nil {
		return found, index.State{}, err
	}
	indexes, err := index.StateIn(found)
	if err != nil {
		return found, indexes, unavailable(err)
	}
	return found, indexes, nil
}

// readBelow returns a term's newest entries between two numbers, and a number from which on none is left out.
func readBelow(
	ctx context.Context, store ports.Reader, tenant domain.Tenant,
	list *index.Index, term string, before, unindexed uint64, limit int,
) (entries []index.Entry, next uint64, err error) {
	found, err := store.Load(ctx, tenant, domain.Keys{Ranges: []domain.Range{list.Below(term, before, limit)}})
	if err != nil {
		return nil, 0, err
	}
	entries, err = list.Newest(found.Listings[0], before)
	entries = slices.DeleteFunc(entries, func(e index.Entry) bool { return e.Seq <= unindexed })
	if len(entries) < limit {
		return entries, unindexed + 1, err
	}
	return entries, entries[limit-1].Seq, err
}

// eventsIn returns the events with numbers above after, up to last.
func (s *Service) eventsIn(ctx context.Context, tenant domain.Tenant, after, last uint64) ([]domain.Event, error) {
	events, err := read(ctx, s, tenant, func(ctx context.Context) ([]domain.Event, error) {
		return s.store.Events(ctx, tenant, after, int(last-after))
	})
	return slices.DeleteFunc(events, func(e domain.Event) bool { return e.Seq > last }), err
}

// eventsNumbered returns those of the events that are kept, oldest first.
func (s *Service) eventsNumbered(ctx context.Context, tenant domain.Tenant, numbers []uint64) ([]domain.Event, error) {
	if len(numbers) == 0 {
		return nil, nil
	}
	found, err := s.load(ctx, tenant, domain.Keys{Events: numbers})
	slices.SortFunc(found.Events, func(a, b domain.Event) int { return cmp.Compare(a.Seq, b.Seq) })
	return found.Events, err
}

func numbersOf(entries []index.Entry) []uint64 {
	numbers := make([]uint64, len(entries))
	for i, e := range entries {
		numbers[i] = e.Seq
	}
	return numbers
}

func ordersOf(entries []index.Entry) []domain.OrderID {
	ids := make([]domain.OrderID, len(entries))
	for i, e := range entries {
		ids[i] = e.OrderID
	}
	return ids
}
