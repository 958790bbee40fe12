package mirror

import (
	"context"
	"errors"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/feed"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/ports"
)

const (
	// followLinger keeps a tenant that commits often from entering the agenda each time.
	followLinger = 2 * time.Second

	// followTime is how long one tenant is followed before the others have their turn.
	followTime = time.Second

	maxCachedBookmarks = 4096
	bookmarkCacheTime  = 2 * followLinger
)

// A cachedBookmark is a bookmark as it was last read. With it, [Mirror.need] asks only the store. That
// call holds up the tenant's commits when the agenda ends a visit, and they must never wait for the mirror.
type cachedBookmark struct {
	mark bookmark
	at   time.Time
}

func (m *Mirror) followDuty() chore.Chore {
	return chore.Chore{
		Topic: agenda.Mirror, Name: "follow the feeds for the mirror", Interval: followInterval, Linger: followLinger,
		Next: m.need, Work: m.follow,
	}
}

func (m *Mirror) need(ctx context.Context, tenant domain.Tenant) (agenda.Need, error) {
	cached, isCached := m.cachedBookmarks.Get(tenant)
	if time.Since(cached.at) > bookmarkCacheTime {
		mark, _, err := m.readBookmark(ctx, tenant)
		if err != nil && !isCached {
			m.behindSince.GetOrMake(tenant, time.Now) // All that is known is that nothing has been applied since.
			return agenda.Need{At: agenda.AtOnce}, nil
		}
		if err == nil {
			cached.mark = mark
		}
	}
	behind, err := m.isBehind(ctx, cached.mark)
	if err == nil && !behind {
		m.behindSince.Delete(tenant)
		return agenda.Need{}, nil
	}
	return agenda.Need{At: agenda.AtOnce}, err
}

func (m *Mirror) isBehind(ctx context.Context, mark bookmark) (bool, error) {
	r := tenantReader{m.store, mark.Tenant}
	found, err := m.store.Load(ctx, mark.Tenant, agenda.StateKeys())
	if err != nil || agenda.ClosureIn(found) != "" {
		return false, err
	}
	absent := found.Feed == domain.Feed{} && len(found.Documents) == 0
	if absent && mark.Seq == 0 {
		return false, nil
	}
	unread, intact, err := r.after(ctx, mark.Position, 1)
	switch {
	case err != nil:
		return false, err
	case len(unread) > 0 && unread[0].Type != feed.Unreadable:
		return true, m.noteLag(ctx, mark.Tenant, unread[0].At)
	case len(unread) > 0, !intact, mark.copying():
		return true, nil
	}
	locations, err := r.locations(ctx)
	if errors.Is(err, ports.ErrDamaged) {
		return false, nil
	}
	return hashOf(locations) != mark.Locations, err
}

func (m *Mirror) noteLag(ctx context.Context, tenant domain.Tenant, oldestUnread time.Time) error {
	now, err := m.store.Now(ctx)
	if err == nil {
		m.behindSince.Set(tenant, time.Now().Add(oldestUnread.Sub(now)))
	}
	return err
}

// follow leaves an outage of MySQL to be logged by the duty that reaches for the tables.
func (m *Mirror) follow(ctx context.Context, tenant domain.Tenant) error {
	err := m.followSlots.Do(ctx, func() error { return m.catchUp(ctx, tenant) })
	if !m.prepared.Load() {
		return pause.For(ctx, followTime)
	}
	return sqldb.Explain(err)
}

func (m *Mirror) catchUp(ctx context.Context, tenant domain.Tenant) error {
	mark, exists, err := m.readBookmark(ctx, tenant)
	if err != nil {
		return err
	}
	if !exists {
		if err := m.addBookmark(ctx, tenant); err != nil {
			return err
		}
	}
	start := time.Now()
	for time.Since(start) < followTime {
		more, err := m.followTenant(ctx, mark)
		if err != nil {
			return err
		}
		// The last round reads it too, so that the cache has it.
		mark, _, err = m.readBookmark(ctx, tenant)
		if err != nil || !more {
			return err
		}
	}
	return nil
}
