package chore

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/ports"
)

var planKey = domain.DocumentKey{Kind: "sweep"}

// A plan says when reading all of a tenant's receipts is worth its cost again:
// once a quarter as many as the last sweep kept have lapsed, or have been written.
// A sweep thus reads a few receipts for each that is written, however many last
// for ever. The plan is stored, so that one instance's sweep serves all.
type plan struct {
	AfterReceipts int64       `cbor:"1,keyasint"` // a value of [index.State.Receipts]
	At            record.Time `cbor:"2,keyasint"` // 0 is never
}

const (
	sweepShare = 4

	// expiryStep bounds the memory that a sweep needs to tell when its survivors lapse.
	expiryStep = 5 * time.Minute
)

// Sweep frees the room that the tenant's lapsed receipts take, if that is worth its cost by now. It reads
// all of them, which costs less than an index of their expiries would, and removes them a page to a commit.
func (a *Agenda) Sweep(ctx context.Context, tenant domain.Tenant) error {
	keys := domain.Keys{Documents: []domain.DocumentKey{index.StateKey, planKey, agenda.StateKey}}
	found, err := a.load(ctx, tenant, keys)
	if err != nil {
		return err
	}
	now := a.now()
	state, err := index.StateIn(found)
	if err != nil || !sweepDue(found, state, now) || agenda.ClosureIn(found) != "" {
		return err
	}
	var read, kept int64
	lapsing := make(map[record.Time]int64)
	err = a.store.Walk(ctx, tenant, ports.UnsweptReceipts, func(page domain.Records) error {
		read += int64(len(page.Receipts))
		for _, r := range page.Receipts {
			if r.Lapsed(now) {
				continue
			}
			kept++
			if !r.ExpiresAt.IsZero() {
				lapsing[record.NewTime(r.ExpiresAt.Truncate(expiryStep))]++
			}
		}
		return a.removeLapsed(ctx, tenant, lapsedKeys(page.Receipts, now), now)
	})
	if err := skipDamage(ctx, tenant, err); err != nil || read == 0 {
		return err
	}
	next := plan{AfterReceipts: state.Receipts + kept/sweepShare, At: whenLapsed(lapsing, kept/sweepShare)}
	return a.store.Maintain(ctx, tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, keys)
		deleted := len(found.Documents) == 0
		if err != nil || deleted || agenda.ClosureIn(found) != "" {
			return domain.Change{}, err
		}
		document := domain.Document{DocumentKey: planKey, Value: record.Encode(&next)}
		return domain.Change{Feed: found.Feed, Documents: []domain.Document{document}}, nil
	})
}

func lapsedKeys(receipts []domain.Receipt, now time.Time) (keys []domain.ReceiptKey) {
	for _, r := range receipts {
		if r.Lapsed(now) {
			keys = append(keys, r.Key)
		}
	}
	return keys
}

// removeLapsed reads the receipts again under the guard, because a commit may have reused a key.
func (a *Agenda) removeLapsed(ctx context.Context, tenant domain.Tenant, keys []domain.ReceiptKey, now time.Time) error {
	if len(keys) == 0 {
		return nil
	}
	return a.store.Maintain(ctx, tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, domain.Keys{Receipts: keys})
		lapsed := lapsedKeys(found.Receipts, now)
		if len(lapsed) == 0 {
			return domain.Change{}, err
		}
		return domain.Change{Feed: found.Feed, RemovedReceipts: lapsed}, err
	})
}

var damageLog = rate.Sometimes{Interval: time.Hour}

// skipDamage reports the damaged receipts that a walk went past, and returns any other failure.
func skipDamage(ctx context.Context, tenant domain.Tenant, err error) error {
	damaged, failure := domain.DamageIn(err)
	if damaged.Len() > 0 {
		metrics.SkippedRecords.Add(ctx, int64(damaged.Len()), metrics.Label("chore", "sweep"))
		damageLog.Do(func() {
			slog.ErrorContext(ctx, "a sweep went past a damaged receipt: run orderd audit", "tenant", tenant, "error", err)
		})
	}
	return failure
}

// sweepDue takes a plan that cannot be read for none.
func sweepDue(found domain.Records, state index.State, now time.Time) bool {
	var p plan
	i := slices.IndexFunc(found.Documents, func(d domain.Document) bool { return d.DocumentKey == planKey })
	if i < 0 || record.Decode(found.Documents[i].Value, &p) != nil {
		return true
	}
	return state.Receipts > p.AfterReceipts || p.At != 0 && !now.Before(p.At.Time())
}

// whenLapsed returns the step in which more than so many receipts will have lapsed, or 0 if they never will.
func whenLapsed(lapsing map[record.Time]int64, count int64) record.Time {
	for _, step := range slices.Sorted(maps.Keys(lapsing)) {
		count -= lapsing[step]
		if count < 0 {
			return step
		}
	}
	return 0
}
