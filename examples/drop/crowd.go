package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/orderd/orderd/domain"
)

// simulateCrowd starts visitors who join and wait for their turn. Of every ten, two then pay, one
// lets the hold lapse, and seven leave. So the line keeps moving, and at the default sizes a unit is left for you.
func (s *shop) simulateCrowd(ctx context.Context, size int) {
	for i := range size {
		go func() {
			if err := s.simulateVisitor(ctx, i); err != nil {
				log.Printf("simulated visitor %d: %v", i, err)
			}
		}()
	}
}

func (s *shop) simulateVisitor(ctx context.Context, number int) error {
	customer := fmt.Sprintf("simulated-%d", number)
	order, err := s.join(ctx, customer)
	if err != nil {
		return err
	}
	status := order.Status
	for status == domain.Waiting {
		time.Sleep(time.Second)
		progress, err := s.orderd.Progress(ctx, s.publicKey, order.ID, order.Token)
		if err != nil {
			return err
		}
		status = progress.Status
	}
	time.Sleep(time.Second + rand.N(3*time.Second))
	switch {
	case status != domain.Created, number%10 == 9:
	case number%5 == 0:
		_, err = s.pay(ctx, customer)
	default:
		_, err = s.leave(ctx, customer)
	}
	return err
}
