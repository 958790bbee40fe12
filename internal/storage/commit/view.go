package commit

import (
	"context"
	"errors"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

// errWrongGuess ends an attempt that relied on what this process remembered or assumed, and was mistaken.
// It is no sign of a race, so the next attempt follows at once, on real reads.
var errWrongGuess = errors.New("the records are not as they were remembered")

// headKeys name what every commit must know of its tenant, beside its feed.
var headKeys = []domain.DocumentKey{index.StateKey, agenda.StateKey}

// A view makes the loads of one attempt, which must all be of one version.
//
// If no rival has been seen lately, it answers from what is known, and leaves it to the commit's guard to find
// out whether that is still true. If new keys have been the rule, it also guesses that the orders and receipts
// which it does not know do not exist. So a busy shop's commits need no read at all.
type view struct {
	session ports.Session
	known   *known

	remembers  bool // whether it began by trusting what was known
	read       bool // whether the store has shown the version in this attempt
	failure    error
	loadedHead *head

	guesses       domain.Keys // taken not to exist, and not looked up
	foundExisting bool        // whether a guess would have been wrong
}

func newView(session ports.Session, k *known) *view {
	return &view{session: session, known: k, remembers: k.current}
}

func (v *view) load(ctx context.Context, keys domain.Keys) (domain.Records, error) {
	if v.failure != nil {
		return domain.Records{}, v.failure
	}
	if !v.remembers && !v.read {
		return v.loadStored(ctx, keys)
	}
	found, rest := v.known.lookUp(keys)
	if rest.Len() == 0 {
		return found, nil
	}
	if !v.read && v.known.guessing && rest.Len() == len(rest.Orders)+len(rest.Receipts) {
		v.guesses.Orders = append(v.guesses.Orders, rest.Orders...)
		v.guesses.Receipts = append(v.guesses.Receipts, rest.Receipts...)
		return found, nil
	}
	stored, err := v.loadStored(ctx, rest)
	stored.Orders = append(stored.Orders, found.Orders...)
	stored.Items = append(stored.Items, found.Items...)
	stored.Documents = append(stored.Documents, found.Documents...)
	return stored, err
}

// loadStored also loads the head, unless that is sure to be known or to go unused.
func (v *view) loadStored(ctx context.Context, keys domain.Keys) (domain.Records, error) {
	first := !v.remembers && !v.read
	asked := keys.Documents
	isUnasked := func(key domain.DocumentKey) bool {
		return slices.Contains(headKeys, key) && !slices.Contains(asked, key)
	}
	for _, key := range headKeys {
		if first && isUnasked(key) {
			keys.Documents = append(slices.Clip(keys.Documents), key)
		}
	}
	found, version, err := v.session.Load(ctx, keys)
	if _, v.failure = domain.DamageIn(err); v.failure == nil && !first && version != v.known.version {
		v.failure = ports.ErrLostRace
	}
	if v.failure != nil {
		v.failure = v.explain(v.failure)
		return domain.Records{}, v.failure
	}
	if first {
		v.known.noteVersion(version, found.Feed)
	}
	v.read = true
	v.foundExisting = v.foundExisting || len(found.Receipts) > 0 || v.known.lacksAny(found.Orders) || err != nil
	v.known.noteLoad(keys, found)
	found.Documents = slices.DeleteFunc(found.Documents, func(d domain.Document) bool { return isUnasked(d.DocumentKey) })
	return found, err
}

// A head is what every commit must know of its tenant.
type head struct {
	records domain.Records
	state   agenda.State
}

// head costs a read only if nothing else has been loaded, or remembered.
func (v *view) head(ctx context.Context) (*head, error) {
	if v.loadedHead == nil {
		found, err := v.load(ctx, domain.Keys{Documents: headKeys})
		if err != nil {
			return nil, err
		}
		v.loadedHead = &head{records: found, state: agenda.StateIn(found)}
	}
	return v.loadedHead, v.failure
}

// loadInEpoch is the [Load] of a decision.
func (v *view) loadInEpoch(ctx context.Context, keys domain.Keys) (domain.Records, error) {
	found, loadErr := v.load(ctx, keys)
	head, err := v.head(ctx)
	if err != nil {
		return domain.Records{}, err
	}
	found.Epoch = head.state.Epoch
	return found, loadErr
}

// explain tells a race that was lost from a mistake about what is stored.
func (v *view) explain(err error) error {
	leaned := v.remembers && !v.read || v.guesses.Len() > 0
	if leaned && errors.Is(err, ports.ErrLostRace) && !errors.Is(err, ports.ErrUnknownOutcome) {
		return errWrongGuess
	}
	return err
}

// confirm stands in for the guard where nothing is committed. It proves that all that was loaded was true at one moment.
func (v *view) confirm(ctx context.Context) error {
	if v.failure != nil {
		return v.failure
	}
	if !v.read || v.guesses.Len() > 0 {
		if err := v.checkAbsent(ctx, v.guesses); err != nil {
			return err
		}
	}
	v.learn()
	return v.session.Confirm(ctx)
}

// checkGuesses reports whether the commit must check that its new records are new. That proves a guess
// right only if the change creates the record. A refusal could have been a repeat, so the others are looked up.
func (v *view) checkGuesses(ctx context.Context, change *domain.Change) (guessed bool, err error) {
	if v.guesses.Len() == 0 {
		return false, nil
	}
	unproven := domain.Keys{
		Orders:   notAmong(v.guesses.Orders, change.NewOrders, func(o *domain.Order) domain.OrderID { return o.ID }),
		Receipts: notAmong(v.guesses.Receipts, change.Receipts, func(r *domain.Receipt) domain.ReceiptKey { return r.Key }),
	}
	if unproven.Len() > 0 {
		err = v.checkAbsent(ctx, unproven)
	}
	return unproven.Len() < v.guesses.Len(), err
}

func (v *view) checkAbsent(ctx context.Context, guesses domain.Keys) error {
	found, err := v.loadStored(ctx, guesses)
	damaged, err := domain.DamageIn(err)
	if len(found.Orders)+len(found.Receipts)+damaged.Len() > 0 {
		return errWrongGuess
	}
	return err
}

// notAmong returns the keys that no record has. Records mostly come in the order in which their keys were asked for.
func notAmong[K comparable, R any](keys []K, records []R, keyOf func(*R) K) []K {
	for len(keys) > 0 && len(records) > 0 && keys[0] == keyOf(&records[0]) {
		keys, records = keys[1:], records[1:]
	}
	if len(keys) == 0 || len(records) == 0 {
		return keys
	}
	written := make(map[K]bool, len(records))
	for i := range records {
		written[keyOf(&records[i])] = true
	}
	return slices.DeleteFunc(slices.Clone(keys), func(key K) bool { return written[key] })
}

// learn takes an attempt that has succeeded as a sign of what the next will meet.
func (v *view) learn() { v.known.guessing = !v.foundExisting }
