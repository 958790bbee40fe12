package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/fifo"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

const (
	erasureInterval = time.Second

	// erasuresPerPass share one walk over the tenant's tallies.
	erasuresPerPass = 100

	// stepsPerBatch is few enough to be committed within a request's deadline, also behind a busy shop's orders.
	stepsPerBatch = 32
)

// EraseCustomers carries out the erasures that all tenants have asked for. Every instance may do this at once.
func (s *Service) EraseCustomers(ctx context.Context) error {
	return s.agenda.DoNow(ctx, s.erasureChore())
}

func (s *Service) erasureChore() chore.Chore {
	slots := fifo.NewSlots(tenantsAtOnce, erasureInterval)
	return chore.Chore{
		Topic: agenda.Erasures, Name: "erase customers", Interval: erasureInterval, Next: s.nextErasure,
		Work: func(ctx context.Context, tenant domain.Tenant) error {
			return slots.Do(ctx, func() error { return eraser{s, tenant}.pass(ctx) })
		},
	}
}

func erasureKeys(limit int) domain.Keys {
	keys := agenda.StateKeys()
	keys.Ranges = []domain.Range{{Kind: domain.ErasureKind, Limit: limit}}
	return keys
}

func (s *Service) nextErasure(ctx context.Context, tenant domain.Tenant) (agenda.Need, error) {
	found, err := s.store.Load(ctx, tenant, erasureKeys(1))
	if err != nil || len(found.Listings[0].Documents) == 0 || agenda.ClosureIn(found) != "" {
		return agenda.Need{}, err
	}
	return agenda.Need{At: agenda.AtOnce}, nil
}

// An eraser works on one tenant. It stores no progress: what is left to do is whatever still names the customer.
type eraser struct {
	*Service
	tenant domain.Tenant
}

// pass goes on past an erasure that fails, which stays for the next pass.
func (e eraser) pass(ctx context.Context) error {
	found, indexes, err := e.loadWithIndexes(ctx, e.tenant, erasureKeys(erasuresPerPass))
	if err != nil || indexes.Unindexed > found.Feed.Trimmed.Seq { // Only the index tells who had an order before.
		return err
	}
	pending, err := domain.ErasuresIn(found.Listings[0])
	if err != nil {
		return err
	}
	var failure error
	pending = slices.DeleteFunc(pending, func(x domain.Erasure) bool {
		err := e.eraseOrders(ctx, x)
		if err == nil {
			err = e.eraseFromFormerOrders(ctx, x)
		}
		failure = cmp.Or(failure, err)
		return err != nil
	})
	if len(pending) == 0 {
		return failure
	}
	return cmp.Or(failure, e.finish(ctx, pending))
}

func (e eraser) eraseOrders(ctx context.Context, x domain.Erasure) error {
	query := ports.OrderQuery{CustomerID: x.CustomerID, Before: x.Before}
	for {
		orders, more, err := e.nextOrders(ctx, e.tenant, &query)
		if err != nil {
			return err
		}
		var erasures []domain.Command
		for i := range orders {
			if !x.Covers(&orders[i]) {
				continue
			}
			if err := e.redactEvents(ctx, orders[i].ID, domain.Redact); err != nil {
				return err
			}
			erasures = append(erasures, domain.EraseOrder(&orders[i]))
		}
		if err := e.commitSteps(ctx, erasures); err != nil || !more {
			return err
		}
	}
}

// eraseFromFormerOrders redacts the events by which it finds the orders last of all.
func (e eraser) eraseFromFormerOrders(ctx context.Context, x domain.Erasure) error {
	for before := x.Before; before > 1; {
		entries, err := read(ctx, e.Service, e.tenant, func(ctx context.Context) (entries []index.Entry, err error) {
			entries, before, err = readBelow(ctx, e.store, e.tenant, index.Handovers, x.CustomerID, before, 0, stepsPerBatch)
			return entries, err
		})
		if err != nil {
			return err
		}
		handovers, err := e.eventsNumbered(ctx, e.tenant, numbersOf(entries))
		if err != nil {
			return err
		}
		for i := range handovers {
			if err := e.eraseFromFormerOrder(ctx, x, &handovers[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e eraser) eraseFromFormerOrder(ctx context.Context, x domain.Erasure, handover *domain.Event) error {
	err := e.redactEvents(ctx, handover.OrderID, func(event *domain.Event) domain.Command {
		if event.FormerCustomer() == x.CustomerID {
			return nil
		}
		return x.RedactID(event)
	})
	if err != nil {
		return err
	}
	return e.commitSteps(ctx, []domain.Command{x.RedactID(handover)})
}

// redactEvents takes an order that retention has just removed for done.
func (e eraser) redactEvents(ctx context.Context, id domain.OrderID, redact func(*domain.Event) domain.Command) error {
	for request := (PageRequest{Limit: stepsPerBatch}); ; {
		page, err := e.OrderEvents(ctx, e.tenant, id, request)
		if isRefusedAs(err, domain.NotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		steps := make([]domain.Command, len(page.Items))
		for i := range page.Items {
			steps[i] = redact(&page.Items[i])
		}
		if err := e.commitSteps(ctx, steps); err != nil || page.NextCursor == "" {
			return err
		}
		request.Cursor = page.NextCursor
	}
}

// finish removes what the customers' orders do not lead to, and then the erasures themselves.
func (e eraser) finish(ctx context.Context, erasures []domain.Erasure) error {
	if err := e.eraseTallies(ctx, erasures); err != nil {
		return err
	}
	ends := make([]domain.Command, len(erasures))
	for i, x := range erasures {
		if e.options.EraseCopies != nil {
			if err := e.options.EraseCopies(ctx, e.tenant, x); err != nil {
				return err
			}
		}
		ends[i] = x.Finish()
	}
	return e.commitSteps(ctx, ends)
}

// eraseTallies reads them all, since they are kept by SKU, and outlive both their limits and their orders.
func (e eraser) eraseTallies(ctx context.Context, erasures []domain.Erasure) error {
	erased := make(map[string]bool, len(erasures))
	for _, x := range erasures {
		erased[x.CustomerID] = true
	}
	ctx, cancel := context.WithTimeout(ctx, sweepInterval)
	defer cancel()
	return e.store.Walk(ctx, e.tenant, ports.Tallies, func(page domain.Records) error {
		var steps []domain.Command
		for _, tally := range page.Tallies {
			if !erased[tally.CustomerID] {
				continue
			}
			orders, err := e.store.Orders(ctx, e.tenant, ports.OrderQuery{CustomerID: tally.CustomerID}, 1)
			if err != nil {
				return err
			}
			steps = append(steps, domain.EraseTally(tally, len(orders) > 0))
		}
		return e.commitSteps(ctx, steps)
	})
}

// commitSteps passes over those that are nil, and fails unless all others were carried out.
func (e eraser) commitSteps(ctx context.Context, steps []domain.Command) error {
	steps = slices.DeleteFunc(steps, func(step domain.Command) bool { return step == nil })
	for batch := range slices.Chunk(steps, stepsPerBatch) {
		answers, err := e.writeAll(ctx, e.tenant, len(batch), ordinary, func(i int) (domain.Command, error) { return batch[i], nil })
		for i := range answers {
			err = cmp.Or(err, answers[i].Err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
