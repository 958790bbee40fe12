package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/orderd/orderd/internal/storage/agenda"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/ports"
)

// reviewsPerPart is also how many items one step of the review of all items looks at.
const reviewsPerPart = domain.MaxBatch

// Ahead returns how many orders stand before an order in its SKU's line: exactly up to 100,
// and beyond that within 10%. It returns nil unless the order is waiting and has a place.
func (s *Service) Ahead(ctx context.Context, tenant domain.Tenant, o *domain.Order) (*int64, error) {
	if o.Status != domain.Waiting {
		return nil, nil
	}
	return read(ctx, s, tenant, func(ctx context.Context) (*int64, error) {
		return domain.Ahead(o, s.Now(), s.loader(ctx, tenant))
	})
}

// ServeClaims fills the backorders and admits the waiting orders of all tenants that are due, and ends the
// waits whose sale has ended. Every instance may do this at once. It leaves what remains of a backlog to the next call.
func (s *Service) ServeClaims(ctx context.Context) error {
	return s.agenda.DoNow(ctx, chore.Chore{Work: inParts(expiryInterval, s.beginReviews)})
}

// attendIfDue spares the units that a commit has freed the wait for the next reading of the agenda.
func (s *Service) attendIfDue(tenant domain.Tenant, change *domain.Change) {
	if slices.ContainsFunc(change.Documents, func(d domain.Document) bool { return d.Kind == domain.ReviewKind }) {
		s.agenda.Visit(agenda.Holds, tenant)
	}
}

// nextReview returns the zero time if there is none.
func (s *Service) nextReview(ctx context.Context, tenant domain.Tenant) (time.Time, error) {
	found, err := s.store.Load(ctx, tenant, domain.Keys{Ranges: []domain.Range{domain.Reviews("", 1)}})
	if err != nil || len(found.Listings[0].Documents) == 0 {
		return time.Time{}, err
	}
	first, _ := domain.ReadReview(found.Listings[0].Documents[0]) // A damaged one is due at once, and is reported then.
	return first.Due(), nil
}

// beginReviews returns a part that starts again from the first review once it has come to the last that is due.
func (s *Service) beginReviews(tenant domain.Tenant) chorePart {
	after := ""
	return func(ctx context.Context) (more bool, err error) {
		found, err := s.load(ctx, tenant, domain.Keys{Ranges: []domain.Range{domain.Reviews(after, reviewsPerPart)}})
		if err != nil {
			return false, err
		}
		page, now := found.Listings[0].Documents, s.Now()
		after = ""
		var due []domain.Review
		for i, d := range page {
			review, err := domain.ReadReview(d)
			if review.Due().After(now) {
				break
			}
			if err == nil {
				due = append(due, review)
			}
			s.noteReviewFailure(ctx, tenant, d.Name, err)
			if i+1 == reviewsPerPart {
				after = d.Name
			}
		}
		more, err = s.review(ctx, tenant, due)
		return more || after != "", err
	}
}

// review reports whether it has left more to do at once.
func (s *Service) review(ctx context.Context, tenant domain.Tenant, due []domain.Review) (more bool, _ error) {
	answers, err := s.writeAll(ctx, tenant, len(due), urgent, func(i int) (domain.Command, error) {
		if due[i].SKU != "" {
			return due[i].Command(), nil
		}
		more = true
		return s.advanceReview(ctx, tenant, due[i])
	})
	for i, answer := range answers {
		switch {
		case errors.Is(answer.Err, ErrOverloaded):
			more = true
		case isTenantClosed(answer.Err):
			return false, nil
		case !s.noteReviewFailure(ctx, tenant, due[i].SKU, answer.Err):
			err = cmp.Or(err, answer.Err)
		}
	}
	return more, err
}

func (s *Service) advanceReview(ctx context.Context, tenant domain.Tenant, all domain.Review) (domain.Command, error) {
	return read(ctx, s, tenant, func(ctx context.Context) (domain.Command, error) {
		items, err := s.store.Items(ctx, tenant, all.After, reviewsPerPart)
		_, err = domain.DamageIn(err) // A damaged item is served by whoever wants its units, once it is mended.
		return all.Advance(items), err
	})
}

// noteReviewFailure reports whether the error is damage, which it logs once. That keeps no other item from being served.
func (s *Service) noteReviewFailure(ctx context.Context, tenant domain.Tenant, name string, err error) bool {
	if !errors.Is(err, ports.ErrDamaged) {
		return false
	}
	if s.isNewDamage(ctx, "claims", damagedRecord{tenant, "review " + name}) {
		slog.ErrorContext(ctx, "the claims on an item cannot be served, and nobody gets its units: run orderd audit",
			"tenant", tenant, "sku", name, "error", err)
	}
	return true
}
