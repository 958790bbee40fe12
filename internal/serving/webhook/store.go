package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/ports"
)

// Kind is that of an endpoint's document, which is named by its ID and kept in its tenant's [reserved.Annex].
const Kind domain.Kind = "webhook"

var everyEndpoint = domain.Keys{Ranges: []domain.Range{{Kind: Kind, Limit: MaxEndpoints}}}

func documentKey(id string) domain.DocumentKey { return domain.DocumentKey{Kind: Kind, Name: id} }

func (e *Endpoint) document() domain.Document {
	value, _ := json.Marshal(e) // An endpoint holds nothing that JSON cannot.
	return domain.Document{DocumentKey: documentKey(e.ID), Value: value}
}

// decode returns a disabled stand-in for a record that is damaged, so that its owner can see and delete it.
func decode(d domain.Document) Endpoint {
	var e Endpoint
	// The decoder's error is dropped, because it may quote a secret.
	err := json.Unmarshal(d.Value, &e, json.RejectUnknownMembers(true))
	if err == nil && e.ID == d.Name && e.isWellFormed() {
		return e
	}
	return Endpoint{
		ID: d.Name, Disabled: CursorLost, damage: fmt.Errorf("%w: the webhook %.64q", ports.ErrDamaged, d.Name),
		LastError: Failure{Message: "its stored record is damaged: delete this webhook, and make another"},
	}
}

func (e *Endpoint) isWellFormed() bool {
	_, urlErr := parseURL(e.URL)
	settingsValid := urlErr == nil && checkTypes(e.Types) == nil && isBatchSize(int64(e.Batch))
	hasCurrentSecret := len(e.Secrets) > 0 && e.Secrets[0].Until.IsZero()
	hasBadSecret := slices.ContainsFunc(e.Secrets, func(s Secret) bool { return len(s.Key) != secretBytes })
	reasonKnown := e.Disabled == "" || slices.Contains(Reasons(), e.Disabled)
	return settingsValid && hasCurrentSecret && !hasBadSecret && reasonKnown && e.Retry.Failures >= 0 && e.BatchBytes >= 0
}

// A tenantState is what the webhooks need to know of one tenant.
type tenantState struct {
	tenant    domain.Tenant
	closed    agenda.Closure
	newest    uint64     // the number of its newest event
	endpoints []Endpoint // oldest first
}

func readTenant(ctx context.Context, store ports.Reader, tenant domain.Tenant) (tenantState, error) {
	found, err := store.Load(ctx, tenant, agenda.StateKeys())
	if err != nil {
		return tenantState{}, err
	}
	state := tenantState{tenant: tenant, closed: agenda.ClosureIn(found), newest: found.Feed.Last}
	annex, err := store.Load(ctx, reserved.Annex(tenant), everyEndpoint)
	if err != nil {
		return tenantState{}, err
	}
	for _, d := range annex.Listings[0].Documents {
		state.endpoints = append(state.endpoints, decode(d))
	}
	slices.SortStableFunc(state.endpoints, func(a, b Endpoint) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return state, nil
}

var errNotFound = &domain.Refusal{Code: domain.NotFound, Detail: "there is no webhook with this ID: list them"}

// An endpointStore is where one tenant's endpoints are stored.
type endpointStore struct {
	store *commit.Store
	annex domain.Tenant               // the reserved tenant that has their documents
	allow func(context.Context) error // is asked inside each commit
}

func endpointsOf(store *commit.Store, tenant domain.Tenant) endpointStore {
	return endpointStore{store: store, annex: reserved.Annex(tenant), allow: nobody.Confirm}
}

func endpointKeys(id string) domain.Keys {
	return domain.Keys{Documents: []domain.DocumentKey{documentKey(id)}}
}

func endpointIn(found domain.Records) (Endpoint, error) {
	if len(found.Documents) == 0 {
		return Endpoint{}, errNotFound
	}
	e := decode(found.Documents[0])
	return e, e.damage
}

func (s endpointStore) get(ctx context.Context, id string) (Endpoint, error) {
	found, err := s.store.Load(ctx, s.annex, endpointKeys(id))
	if err != nil {
		return Endpoint{}, err
	}
	return endpointIn(found)
}

func (s endpointStore) add(ctx context.Context, e *Endpoint) error {
	return s.commit(ctx, everyEndpoint, func(found domain.Records) (domain.Change, error) {
		if len(found.Listings[0].Documents) >= MaxEndpoints {
			return domain.Change{}, domain.Invalid("a tenant has at most %d webhooks: delete one first", MaxEndpoints)
		}
		return domain.Change{Documents: []domain.Document{e.document()}}, nil
	})
}

// update commits what edit makes of an endpoint, and returns that. After a lost race edit runs again.
func (s endpointStore) update(ctx context.Context, id string, edit func(*Endpoint) error) (e Endpoint, err error) {
	err = s.commit(ctx, endpointKeys(id), func(found domain.Records) (_ domain.Change, err error) {
		if e, err = endpointIn(found); err != nil {
			return domain.Change{}, err
		}
		err = edit(&e)
		return domain.Change{Documents: []domain.Document{e.document()}}, err
	})
	return e, err
}

func (s endpointStore) remove(ctx context.Context, id string) error {
	return s.commit(ctx, endpointKeys(id), func(found domain.Records) (domain.Change, error) {
		if len(found.Documents) == 0 {
			return domain.Change{}, errNotFound
		}
		return domain.Change{RemovedDocuments: []domain.DocumentKey{documentKey(id)}}, nil
	})
}

// commit keeps decide's error from the store, against which it would count.
func (s endpointStore) commit(
	ctx context.Context, keys domain.Keys, decide func(domain.Records) (domain.Change, error),
) error {
	var refused error
	err := s.store.Maintain(ctx, s.annex, func(ctx context.Context, load commit.Load) (change domain.Change, _ error) {
		found, err := load(ctx, keys)
		if err != nil {
			return domain.Change{}, err
		}
		if refused = s.allow(ctx); refused == nil {
			change, refused = decide(found)
		}
		if refused != nil {
			return domain.Change{}, nil
		}
		return change, nil
	})
	return cmp.Or(err, refused)
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*domain.Refusal](err)
	return refused
}
