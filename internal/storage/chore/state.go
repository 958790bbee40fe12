package chore

import (
	"context"
	"errors"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/commit"
)

// errAbsent stops the commit that would bring a deleted tenant back.
var errAbsent = errors.New("the tenant does not exist")

// updateState commits what edit makes of the tenant's state, after writing the entries that edit returns.
// It commits even if nothing differs, because that defeats the attempts that are under way.
func (a *Agenda) updateState(
	ctx context.Context, tenant domain.Tenant, edit func(context.Context, *agenda.State) ([]agenda.Entry, error),
) error {
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	return a.store.Maintain(ctx, tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, agenda.StateKeys())
		if err != nil {
			return domain.Change{}, err
		}
		state := agenda.StateIn(found)
		entries, err := edit(ctx, &state)
		if err != nil {
			return domain.Change{}, err
		}
		change := domain.Change{Feed: found.Feed, Documents: []domain.Document{state.Document()}}
		return change, a.store.AddEntries(ctx, entries)
	})
}

// EndEpoch begins a new epoch, and defeats the commits that are under way. It brings no tenant into being.
func (a *Agenda) EndEpoch(ctx context.Context, tenant domain.Tenant) error {
	err := a.updateState(ctx, tenant, func(_ context.Context, state *agenda.State) ([]agenda.Entry, error) {
		if state.Absent {
			return nil, errAbsent
		}
		state.Epoch = agenda.NewEpoch()
		return nil, nil
	})
	if errors.Is(err, errAbsent) {
		return nil
	}
	return err
}

func (a *Agenda) remove(ctx context.Context, entries []agenda.Entry) error {
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	return a.store.RemoveEntries(ctx, entries)
}
