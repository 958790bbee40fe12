package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/ports"
)

// holdsPerPart fills a commit or two. Orders go on meanwhile, because a batch
// enters its lane one commit's worth at a time.
const holdsPerPart = domain.MaxBatch

// ReleaseHolds expires the orders of all tenants whose holds or waits have lapsed. It
// reads only the holds that are due. Every instance may do this at once: the
// commit decides which of them releases a hold. After about a second it returns,
// and leaves what remains of a backlog to the next call.
//
// A hold that meets a damaged record or a panic is logged, counted and tried
// again later. It is no error, and keeps no other hold from being released.
func (s *Service) ReleaseHolds(ctx context.Context) error {
	err := s.agenda.DoNow(ctx, chore.Chore{Work: inParts(expiryInterval, s.beginExpiry)})
	return cmp.Or(err, s.recordExpiryLag(ctx))
}

// A tenantExpiry is what one tenant's passes hand on to the next.
type tenantExpiry struct {
	stuck stuckHolds
	lag   expiryLag
}

func (s *Service) expiryOf(tenant domain.Tenant) *tenantExpiry {
	return s.expiries.GetOrMake(tenant, func() *tenantExpiry { return new(tenantExpiry) })
}

func (s *Service) expiryChore() chore.Chore {
	return chore.Chore{
		Topic: agenda.Holds, Name: "release lapsed holds", Interval: expiryInterval,
		Next: s.nextDue, Work: inParts(expiryInterval, s.beginDueWork), Linger: dueLinger,
		Listed: func(succeeded bool) { s.unlistedLag.update(s.Now(), nil, succeeded) },
	}
}

// dueLinger spares a line that is being served a new entry on the agenda for each unit that is freed.
const dueLinger = 2 * time.Second

func (s *Service) nextDue(ctx context.Context, tenant domain.Tenant) (agenda.Need, error) {
	need, err := s.nextDeadline(ctx, tenant)
	if err != nil {
		return need, err
	}
	review, err := s.nextReview(ctx, tenant)
	if !review.IsZero() && (need.At.IsZero() || review.Before(need.At)) {
		need.At = review
	}
	return need, err
}

// beginDueWork releases holds and reviews items in turn, so that a backlog of one does not hold up the other.
func (s *Service) beginDueWork(tenant domain.Tenant) chorePart {
	expire, review := s.beginExpiry(tenant), s.beginReviews(tenant)
	return func(ctx context.Context) (more bool, err error) {
		moreHolds, expiryErr := expire(ctx)
		moreReviews, reviewErr := review(ctx)
		return moreHolds || moreReviews, cmp.Or(expiryErr, reviewErr)
	}
}

// beyondAllHolds is further off than any deadline.
const beyondAllHolds = 10 * 365 * 24 * time.Hour

func (s *Service) nextDeadline(ctx context.Context, tenant domain.Tenant) (agenda.Need, error) {
	now := s.Now()
	holds, err := s.store.Holds(ctx, tenant, ports.Hold{}, now.Add(beyondAllHolds), 1)
	if err != nil {
		s.expiryOf(tenant).lag.update(now, nil, false)
		return agenda.Need{}, err
	}
	if len(holds) == 0 || holds[0].ExpiresAt.After(now) {
		s.expiries.Delete(tenant)
	}
	if len(holds) == 0 {
		return agenda.Need{}, nil
	}
	return agenda.Need{At: holds[0].ExpiresAt}, nil
}

func (s *Service) beginExpiry(tenant domain.Tenant) chorePart {
	state := s.expiryOf(tenant)
	var after ports.Hold
	return func(ctx context.Context) (more bool, err error) {
		now := s.Now()
		holds, err := read(ctx, s, tenant, func(ctx context.Context) ([]ports.Hold, error) {
			return s.store.Holds(ctx, tenant, after, now, holdsPerPart)
		})
		if after == (ports.Hold{}) {
			state.lag.update(now, holds, err == nil)
			if err == nil && len(holds) == 0 {
				s.expiries.Delete(tenant)
			}
		}
		if err != nil {
			return false, err
		}
		more = len(holds) == holdsPerPart
		if len(holds) > 0 {
			after = holds[len(holds)-1]
		}
		return more, s.expire(ctx, tenant, &state.stuck, holds)
	}
}

// expire gives each hold that was stuck a commit apart from the other holds, and lets those go first.
func (s *Service) expire(ctx context.Context, tenant domain.Tenant, stuck *stuckHolds, holds []ports.Hold) error {
	fresh, retries := stuck.split(holds)
	if err := s.expireTogether(ctx, tenant, stuck, fresh); err != nil {
		return err
	}
	for _, id := range retries {
		if err := s.expireTogether(ctx, tenant, stuck, []domain.OrderID{id}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) expireTogether(ctx context.Context, tenant domain.Tenant, stuck *stuckHolds, ids []domain.OrderID) error {
	answers, err := s.writeAll(ctx, tenant, len(ids), urgent, func(i int) (domain.Command, error) {
		return domain.Expire(ids[i]), nil
	})
	var newlyStuck []int
	for i, answer := range answers {
		switch {
		case errors.Is(answer.Err, ports.ErrDamaged) || errors.Is(answer.Err, background.ErrPanic):
			if stuck.add(ids[i]) {
				newlyStuck = append(newlyStuck, i)
			}
		case isTenantClosed(answer.Err):
		case answer.Err != nil:
			err = cmp.Or(err, answer.Err)
		default:
			stuck.remove(ids[i])
		}
	}
	if len(newlyStuck) > 0 {
		first := newlyStuck[0]
		metrics.SkippedRecords.Add(ctx, int64(len(newlyStuck)), metrics.Label("chore", "expiry"))
		slog.ErrorContext(ctx, "lapsed holds cannot be released, and keep their stock: run orderd audit",
			"tenant", tenant, "holds", len(newlyStuck), "first_order", ids[first].String(), "error", answers[first].Err)
	}
	return err
}
