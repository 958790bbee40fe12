package app

import (
	"context"
	"errors"
	"testing"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

func TestAWriteWhoseContextHasEndedIsKnownNotToApply(t *testing.T) {
	store := new(riggedStore)
	s := start(t, store, Options{})
	ended, cancel := context.WithCancel(t.Context())
	cancel()

	_, lone := s.PlaceOrder(ended, tenant, oneUnit("1"))
	answers, err := s.PlaceOrders(ended, tenant, []domain.OrderRequest{oneUnit("2")})
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{lone, answers[0].Err} {
		if !errors.Is(err, ErrUnavailable) || errors.Is(err, ports.ErrUnknownOutcome) {
			t.Errorf("got %v, want ErrUnavailable with a known outcome", err)
		}
	}
	if n := store.updates.Load(); n != 0 {
		t.Errorf("the store was asked for %d updates", n)
	}
}
