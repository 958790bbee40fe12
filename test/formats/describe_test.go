package formats_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/ports"
)

// accesses describes the stored keys and the webhooks, as today's code decodes them.
func accesses(t *testing.T, store ports.Store) (described []string) {
	must(t, apikey.EachStored(t.Context(), store, func(key apikey.Key, damage error) error {
		described = append(described, fmt.Sprintf("%s key %s", key.Tenant, asJSON(t, key.Record())))
		return damage
	}))
	for _, tenant := range tenants(t, store) {
		for _, w := range webhooks(t, store, tenant) {
			w.Retry, w.Lease = webhook.Retry{}, webhook.Lease{} // A restore drops them, so they are bookkeeping.
			described = append(described, fmt.Sprintf("%s webhook %s", tenant, asJSON(t, w.Endpoint)))
		}
	}
	return described
}

// bookkeeping describes what a store keeps, and a dump does not bring back.
func bookkeeping(t *testing.T, store ports.Store) (described []string) {
	add := func(format string, args ...any) { described = append(described, fmt.Sprintf(format, args...)) }
	for _, tenant := range tenants(t, store) {
		found, err := store.Load(t.Context(), tenant, agenda.StateKeys())
		must(t, err)
		state := indexState(t, store, tenant)
		add("%s index stored=%t unindexed=%d skew=%d earliest=%d latest=%d",
			tenant, state.Stored, state.Unindexed, state.Skew, state.Earliest, state.Latest)
		add("%s closed=%q", tenant, agenda.ClosureIn(found))
		for _, w := range webhooks(t, store, tenant) {
			add("%s webhook %s retry=%s lease=%s", tenant, w.ID, asJSON(t, w.Retry), asJSON(t, w.Lease))
		}
	}
	return described
}

func indexState(t *testing.T, store ports.Reader, tenant domain.Tenant) index.State {
	t.Helper()
	found, err := store.Load(t.Context(), tenant, domain.Keys{Documents: []domain.DocumentKey{index.StateKey}})
	must(t, err)
	state, err := index.StateIn(found)
	must(t, err)
	return state
}

func webhooks(t *testing.T, store ports.Store, tenant domain.Tenant) []webhook.Report {
	t.Helper()
	reports, err := webhook.New(webhook.Config{Store: commit.On(store), Timeout: timeout}).List(t.Context(), tenant)
	must(t, err)
	return reports
}

// timeout bounds one exchange with a store.
const timeout = 30 * time.Second

func tenants(t *testing.T, store ports.Reader) []domain.Tenant {
	t.Helper()
	all, err := store.Tenants(t.Context())
	must(t, err)
	return all
}

// documents returns all of a kind, those in the reserved places included.
func documents(t *testing.T, store ports.Reader, kind domain.Kind) (all []domain.Document) {
	t.Helper()
	places := []domain.Tenant{reserved.Agenda, reserved.Keys}
	for _, tenant := range tenants(t, store) {
		places = append(places, tenant, reserved.Annex(tenant))
	}
	for _, place := range places {
		must(t, archive.EachDocument(t.Context(), store, place, kind, func(d domain.Document) error {
			all = append(all, d)
			return nil
		}))
	}
	return all
}

func asJSON(t testing.TB, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	must(t, err)
	return text
}
