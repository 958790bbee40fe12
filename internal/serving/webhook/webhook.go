// Package webhook tells other systems of a tenant's events, in order and at least once.
//
// An endpoint is a cursor on its tenant's feed. While it is behind, one instance holds its lease and runs
// a sender for it, which stores the cursor only after the receiver has answered. So a crash repeats
// a few events and skips none. The agenda wakes the senders, so an endpoint that has caught up costs nothing.
package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/feed"
)

// OldestCursor stands for the place before the oldest event kept, as [app.LatestCursor] does for the feed's end.
const OldestCursor = "oldest"

// Config is what a [Service] works with.
type Config struct {
	Store   *commit.Store
	Agenda  *chore.Agenda // the one that this instance's commits go through, so that they start senders at once
	Keys    *apikey.Ring  // nil if the service has no keys
	Guard   *Guard
	Format  Format
	Timeout time.Duration // of one request to the API, or one exchange with the store
}

// A Service is the use cases of webhooks. It is safe for concurrent use, and its errors are like those of package app.
type Service struct {
	Config
	author Author
}

// New returns a service. Call [Service.Run] too, or nothing is sent.
func New(config Config) *Service { return &Service{Config: config, author: nobody} }

// now is the store's time, on which all instances agree.
func (s *Service) now() time.Time { return s.Agenda.Now().UTC().Truncate(time.Millisecond) }

// A Report is an endpoint as its owner sees it.
type Report struct {
	Endpoint
	FeedCursor string // its place, as a cursor of the tenant's feed
	Behind     uint64 // the events that it has not passed, whether it wants them or not
}

func (t tenantState) report(e Endpoint) Report {
	return Report{
		Endpoint:   e,
		FeedCursor: feed.Cursors.Seal(t.tenant, e.Cursor.position()),
		Behind:     t.newest - min(e.Cursor.Seq, t.newest),
	}
}

// List returns the tenant's endpoints, oldest first.
func (s *Service) List(ctx context.Context, tenant domain.Tenant) ([]Report, error) {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	state, err := s.loadTenant(ctx, tenant)
	if err != nil {
		return nil, err
	}
	var reports []Report
	for _, e := range state.endpoints {
		reports = append(reports, state.report(e))
	}
	return reports, nil
}

// Get returns one endpoint.
func (s *Service) Get(ctx context.Context, tenant domain.Tenant, id string) (Report, error) {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	state, e, err := s.loadEndpoint(ctx, tenant, id)
	if err != nil {
		return Report{}, err
	}
	return state.report(e), nil
}

// Create makes an endpoint that gets the events after the cursor, or without one, those from now on.
func (s *Service) Create(ctx context.Context, tenant domain.Tenant, settings Settings, cursor string) (Report, error) {
	if settings.URL == nil {
		return Report{}, domain.Invalid("url is missing: send the http or https URL of the receiver")
	}
	if err := settings.check(s.Guard); err != nil {
		return Report{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	state, err := s.loadTenant(ctx, tenant)
	if err != nil {
		return Report{}, err
	}
	start, err := s.findPlace(ctx, tenant, cmp.Or(cursor, app.LatestCursor))
	if err != nil {
		return Report{}, err
	}
	by := Creator{ID: s.author.Key.ID, Name: s.author.Key.Name}
	e := Endpoint{ID: newID(), Secrets: []Secret{newSecret()}, CreatedAt: s.now(), CreatedBy: by, Cursor: placeOf(start)}
	e.Types = settings.Types // The first types are no change.
	e.apply(settings)
	e.Ties = &Ties{Maker: s.author.tie()}
	err = s.Agenda.SummonAfter(ctx, tenant, agenda.Webhooks, func(ctx context.Context) error {
		return s.editable(tenant).add(ctx, &e)
	})
	if err != nil {
		return Report{}, classify(err)
	}
	return state.report(e), nil
}

func newID() string {
	var id [12]byte
	rand.Read(id[:])
	return hex.EncodeToString(id[:])
}

// Change applies the settings, and keeps the cursor and the secret.
func (s *Service) Change(ctx context.Context, tenant domain.Tenant, id string, settings Settings) (Report, error) {
	if err := settings.check(s.Guard); err != nil {
		return Report{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	state, e, err := s.loadEndpoint(ctx, tenant, id)
	if err != nil {
		return Report{}, err
	}
	if settings.enables(&e) {
		if err := s.checkKept(ctx, tenant, e.Cursor.position()); err != nil {
			return Report{}, err
		}
	}
	return s.revise(ctx, state, id, func(e *Endpoint) { e.apply(settings) })
}

// Resume enables the endpoint and tries it now: from the cursor, or without one, from where it stopped.
func (s *Service) Resume(ctx context.Context, tenant domain.Tenant, id, cursor string) (Report, error) {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	state, e, err := s.loadEndpoint(ctx, tenant, id)
	if err != nil {
		return Report{}, err
	}
	if cursor == "" {
		if err := s.checkKept(ctx, tenant, e.Cursor.position()); err != nil {
			return Report{}, err
		}
		return s.revise(ctx, state, id, (*Endpoint).resume)
	}
	place, err := s.findPlace(ctx, tenant, cursor)
	if err != nil {
		return Report{}, err
	}
	return s.revise(ctx, state, id, func(e *Endpoint) {
		e.moveTo(place)
		e.resume()
	})
}

// RotateSecret gives the endpoint a new secret. The one before goes on signing for a day.
func (s *Service) RotateSecret(ctx context.Context, tenant domain.Tenant, id string) (Report, error) {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	state, _, err := s.loadEndpoint(ctx, tenant, id)
	if err != nil {
		return Report{}, err
	}
	return s.revise(ctx, state, id, func(e *Endpoint) { e.rotate(newSecret(), s.now()) })
}

// Delete removes the endpoint. A request that is under way may still arrive.
func (s *Service) Delete(ctx context.Context, tenant domain.Tenant, id string) error {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	if _, _, err := s.loadEndpoint(ctx, tenant, id); err != nil {
		return err
	}
	err := s.Agenda.SummonAfter(ctx, tenant, agenda.Webhooks, func(ctx context.Context) error {
		return s.editable(tenant).remove(ctx, id)
	})
	return classify(err)
}

// loadTenant refuses a malformed tenant.
func (s *Service) loadTenant(ctx context.Context, tenant domain.Tenant) (tenantState, error) {
	if err := tenant.Check(); err != nil {
		return tenantState{}, err
	}
	state, err := readTenant(ctx, s.Store, tenant)
	if err != nil {
		return tenantState{}, classify(err)
	}
	return state, nil
}

func (s *Service) loadEndpoint(ctx context.Context, tenant domain.Tenant, id string) (tenantState, Endpoint, error) {
	state, err := s.loadTenant(ctx, tenant)
	if err != nil {
		return tenantState{}, Endpoint{}, err
	}
	for _, e := range state.endpoints {
		if e.ID == id {
			return state, e, nil
		}
	}
	return tenantState{}, Endpoint{}, errNotFound
}

// revise commits an owner's change, and has the agenda look at what that leaves to send.
func (s *Service) revise(ctx context.Context, state tenantState, id string, edit func(*Endpoint)) (Report, error) {
	var revised Endpoint
	err := s.Agenda.SummonAfter(ctx, state.tenant, agenda.Webhooks, func(ctx context.Context) (err error) {
		revised, err = s.editable(state.tenant).update(ctx, id, func(e *Endpoint) error {
			before := *e
			edit(e)
			e.tieChange(&before, s.author)
			e.Revision++
			return nil
		})
		return err
	})
	if err != nil {
		return Report{}, classify(err)
	}
	return state.report(revised), nil
}

func (s *Service) findPlace(ctx context.Context, tenant domain.Tenant, cursor string) (domain.Position, error) {
	switch cursor {
	case app.LatestCursor:
		end, err := feed.End(ctx, feed.PastDamage(s.Store), tenant)
		return end, classify(err)
	case OldestCursor:
		bounds, err := feed.Bounds(ctx, s.Store, tenant)
		return bounds.Trimmed, classify(err)
	}
	place, err := feed.Cursors.Open(tenant, cursor)
	if err != nil {
		return place, domain.Invalid("cursor is not one of this tenant's feed: " +
			"send a next_cursor of /v1/events, latest or oldest")
	}
	return place, s.checkKept(ctx, tenant, place)
}

const cursorLostAdvice = "the events at the cursor were trimmed or lost: read the orders and stock that you follow again, " +
	"then use the cursor oldest or latest"

func (s *Service) checkKept(ctx context.Context, tenant domain.Tenant, place domain.Position) error {
	_, intact, err := feed.After(ctx, feed.PastDamage(s.Store), tenant, place, 0)
	if err == nil && !intact {
		return &domain.Refusal{Code: domain.CursorExpired, Detail: cursorLostAdvice}
	}
	return classify(err)
}

// classify marks any error but a refusal as the store's.
func classify(err error) error {
	if err == nil || isRefusal(err) {
		return err
	}
	return fmt.Errorf("%w: %w", app.ErrUnavailable, err)
}
