// Package archivetest fills stores with a known history and reads them back, for
// the tests of whatever handles a whole store.
package archivetest

import (
	"context"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// Epoch is when every [Shop] opens.
var Epoch = time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)

// A Shop commits commands to one tenant, with a clock and stamps that are the same in every run.
type Shop struct {
	T      testing.TB
	Store  ports.Store
	Tenant domain.Tenant

	// Age is the time since the epoch. Each commit adds a little more than a second.
	Age time.Duration
}

// Receipts last for centuries, so that no store drops them by its own clock.
var policy = domain.Policy{ReceiptFloor: 250 * 365 * 24 * time.Hour}

// Try commits the commands together, and returns the last one's answer.
func (s *Shop) Try(commands ...domain.Command) (domain.Result, error) {
	s.T.Helper()
	return s.commit(policy, commands)
}

func (s *Shop) commit(policy domain.Policy, commands []domain.Command) (result domain.Result, refusal error) {
	s.T.Helper()
	s.Age += 1001 * time.Millisecond
	// The multiplier spreads stamps over all 64 bits.
	stamp := uint64(s.Age) * 0x9e3779b97f4a7c15
	s.must(commit.On(s.Store).Maintain(s.T.Context(), s.Tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		ledger := domain.NewLedger(stamp, policy, len(commands))
		for keys := ledger.Missing(commands...); keys.Len() > 0; keys = ledger.Missing(commands...) {
			found, err := load(ctx, keys)
			if err != nil {
				return domain.Change{}, err
			}
			ledger.Fill(found, Epoch.Add(s.Age))
		}
		for _, c := range commands {
			result, refusal = ledger.Apply(c)
		}
		return ledger.Change(), nil
	}))
	return result, refusal
}

// Do commits one command that must not be refused. It takes what a request's Command method returns.
func (s *Shop) Do(c domain.Command, err error) domain.Result {
	s.T.Helper()
	s.must(err)
	result, err := s.Try(c)
	s.must(err)
	return result
}

// Place places an order.
func (s *Shop) Place(r domain.OrderRequest) domain.OrderID {
	s.T.Helper()
	return s.Do(r.Command(s.Tenant)).Order.ID
}

// Advance takes steps that need no details.
func (s *Shop) Advance(id domain.OrderID, steps ...domain.Step) {
	s.T.Helper()
	for _, step := range steps {
		s.Do(domain.StepRequest{OrderID: id, Step: step}.Command())
	}
}

// Stock sets a SKU's units and its limit.
func (s *Shop) Stock(sku string, onHand, limit int64) {
	s.T.Helper()
	s.Do(domain.StockRequest{SKU: sku, OnHand: &onHand, LimitPerCustomer: &limit}.Command())
}

// Retire has retention remove up to n of the oldest events.
func (s *Shop) Retire(n int) {
	s.T.Helper()
	events, err := s.Store.Events(s.T.Context(), s.Tenant, 0, min(n, archive.PageSize))
	s.must(err)
	var commands []domain.Command
	for _, e := range events {
		commands = append(commands, domain.Retire(e))
	}
	if len(commands) > 0 {
		_, err = s.commit(domain.Policy{Retain: time.Millisecond}, commands)
		s.must(err)
	}
}

func (s *Shop) must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatalf("tenant %s: %v", s.Tenant, err)
	}
}
