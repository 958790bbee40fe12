package httpapi

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/fair"
	"github.com/orderd/orderd/internal/serving/operator"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/ports"
)

// openRoutes are all that need no key. A route that is added to them must tell nothing of any tenant.
var openRoutes = []string{"GET /healthz", "GET /readyz"}

// A twoShops is a handler with keys for the tenants owner and other, and an admin key.
type twoShops struct {
	*testing.T
	store                       ports.Store
	loads                       atomic.Int64
	handler                     http.Handler
	owner, other, reader, admin string
	public                      string // the owner's
}

type countedStore struct {
	ports.Store
	loads *atomic.Int64
}

func (s countedStore) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	s.loads.Add(1)
	return s.Store.Load(ctx, tenant, keys)
}

func newTwoShops(t *testing.T, backend ports.Store) *twoShops {
	s := &twoShops{T: t, store: backend}
	file := filepath.Join(t.TempDir(), "keys.yaml")
	add := func(grant apikey.Grant) string {
		secret, err := apikey.Add(file, grant)
		s.must(err)
		return secret
	}
	s.owner, s.other = add(apikey.Grant{Tenant: "owner"}), add(apikey.Grant{Tenant: "other"})
	s.reader, s.admin = add(apikey.Grant{Tenant: "owner", ReadOnly: true}), add(apikey.Grant{Admin: true})
	s.public = add(apikey.Grant{Tenant: "owner", Public: true})
	store := commit.On(countedStore{backend, &s.loads})
	keys, err := apikey.Open(file)
	s.must(err)
	s.must(keys.Attach(t.Context(), store))
	service, err := app.New(t.Context(), store, app.Options{Timeout: time.Minute})
	s.must(err)
	t.Cleanup(service.Close)
	guard, err := webhook.NewGuard([]string{"127.0.0.1"})
	s.must(err)
	s.handler = New(service, Options{
		Keys: keys, Operator: operator.New(operator.Config{Store: store, Keys: keys, Timeout: time.Minute}),
		Webhooks: webhook.New(webhook.Config{Store: store, Agenda: service.Agenda(), Guard: guard, Timeout: time.Minute}),
	})
	return s
}

func (s *twoShops) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *twoShops) send(secret, method, path, body string) *httptest.ResponseRecorder {
	return exchangeAs(secret, s.handler, method, path, fmt.Sprint(len(body)), body)
}

// own sends the owner's request, which must succeed, and returns a field of its answer.
func (s *twoShops) own(method, path, body, field string) string {
	s.Helper()
	got := s.send(s.owner, method, path, body)
	if got.Code >= http.StatusMultipleChoices {
		s.Fatalf("%s %s got %d: %s", method, path, got.Code, got.Body)
	}
	return fieldOf(got, field)
}

func fieldOf(answer *httptest.ResponseRecorder, name string) string {
	var fields map[string]any
	_ = json.Unmarshal(answer.Body.Bytes(), &fields)
	text, _ := fields[name].(string)
	return text
}

var pathParameter = regexp.MustCompile(`\{\w+\}`)

func TestEveryRouteIsClosedToTheWrongKeys(t *testing.T) {
	s := newTwoShops(t, memory.New())
	s.loads.Store(0)
	for _, r := range allRoutes() {
		if slices.Contains(openRoutes, r.pattern()) || r.access == publicKey {
			continue
		}
		refusals := map[string]int{"": http.StatusUnauthorized, "orderd_WRONG": http.StatusUnauthorized, s.admin: http.StatusForbidden}
		refusals[s.public] = http.StatusForbidden
		if strings.HasPrefix(r.path, "/admin/") {
			delete(refusals, s.admin)
			refusals[s.owner] = http.StatusForbidden
		}
		if r.writes() {
			refusals[s.reader] = http.StatusForbidden
		}
		for secret, want := range refusals {
			if got := s.send(secret, r.method, pathParameter.ReplaceAllString(r.path, "owner"), "{}"); got.Code != want {
				t.Errorf("%s got %d, want %d: %s", r.pattern(), got.Code, want, got.Body)
			}
		}
	}
	if loads := s.loads.Load(); loads != 0 {
		t.Errorf("refused keys cost the store %d reads", loads)
	}
}

// secretName is the owner's SKU, location, customer and every reference, so that any filter and any path can name it.
const secretName = "SECRET"

// Another tenant sends each route of the table the owner's IDs, names, filters and cursors. It must
// get what it got before the owner had anything, and the owner's records must stay as they were.
func TestNoRouteCrossesTenants(t *testing.T) {
	s, deserted := newTwoShops(t, memory.New()), newTwoShops(t, memory.New())
	names := append(s.fillOwner(), secretName)
	before := s.ownersRecords()
	for _, r := range allRoutes() {
		if r.access != tenantKey || r.path == "/v1/me" {
			continue
		}
		for _, path := range s.probes(r, names) {
			body := exampleBody(r)
			got, want := s.send(s.other, r.method, path, body), deserted.send(deserted.other, r.method, path, body)
			if a, b := repeatablePart(got), repeatablePart(want); a != b {
				t.Errorf("%s %s answers\n%s\nbeside the owner, and without it\n%s", r.method, path, a, b)
			}
		}
	}
	if after := s.ownersRecords(); len(before) < 2 || !slices.Equal(after, before) {
		t.Errorf("another tenant changed the owner's records from\n%+v\nto\n%+v", before, after)
	}
}

func (s *twoShops) ownersRecords() []string {
	records := slices.DeleteFunc(archivetest.Contents(s, s.store), func(line string) bool { return !strings.HasPrefix(line, "owner ") })
	return append(records, s.send(s.owner, http.MethodGet, "/v1/webhooks", "").Body.String())
}

// fillOwner returns the IDs of what it made.
func (s *twoShops) fillOwner() (ids []string) {
	named := strings.NewReplacer("NAME", secretName)
	s.own(http.MethodPut, "/v1/locations/"+secretName, `{}`, "")
	s.own(http.MethodPut, "/v1/stock/"+secretName, `{"on_hand": 5}`, "")
	s.own(http.MethodPut, "/v1/stock/"+secretName, `{"on_hand": 50}`, "")
	s.own(http.MethodPut, "/v1/stock/"+secretName+"2", `{"on_hand": 5}`, "")
	for _, ref := range []string{"NAME", "NAME-unpaid"} {
		order := named.Replace(`{"customer_id": "NAME", "external_ref": "` + ref + `", "lines": [{"sku": "NAME", "quantity": 2}]}`)
		ids = append(ids, s.own(http.MethodPost, "/v1/orders", order, "id"))
	}
	s.own(http.MethodPost, "/v1/orders/"+ids[0]+"/pay", named.Replace(`{"payment_ref": "NAME"}`), "")
	return append(ids, s.own(http.MethodPost, "/v1/webhooks", `{"url": "http://127.0.0.1/`+secretName+`"}`, "id"))
}

func (s *twoShops) probes(r *route, names []string) (probes []string) {
	for _, name := range names {
		path := pathParameter.ReplaceAllString(r.path, name)
		if slices.Contains(probes, path) {
			break
		}
		probes = append(probes, path)
		for _, filter := range r.query {
			for _, value := range []string{secretName, "paid", "2000-01-01T00:00:00Z", "2200-01-01T00:00:00Z"} {
				probes = append(probes, path+"?"+filter+"="+value)
			}
		}
		if !slices.Contains(r.query, "cursor") {
			continue
		}
		if cursor := fieldOf(s.send(s.owner, r.method, path+"?limit=1", ""), "next_cursor"); cursor != "" {
			probes = append(probes, path+"?cursor="+cursor)
		}
	}
	return probes
}

// exampleBody fills the required fields of the route's request, so that it gets past the decoder.
func exampleBody(r *route) string {
	if r.request == nil {
		return ""
	}
	return exampleOf(reflect.TypeOf(r.request))
}

func exampleOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return exampleOf(t.Elem())
	case reflect.String:
		return `"` + secretName + `"`
	case reflect.Bool:
		return "true"
	case reflect.Slice:
		return "[" + exampleOf(t.Elem()) + "]"
	case reflect.Struct:
		var fields []string
		for _, f := range reflect.VisibleFields(t) {
			name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
			if name != "" && options == "" && f.Tag.Get("required") != "false" || f.Tag.Get("required") == "true" {
				fields = append(fields, fmt.Sprintf("%q: %s", name, exampleOf(f.Type)))
			}
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return "1"
}

// unrepeatable matches what differs between two services by chance: times, the IDs of events and keys, and cursors.
var unrepeatable = regexp.MustCompile(`"(\w*at|id|now|next_cursor|secret)":"[^"]*"`)

func repeatablePart(answer *httptest.ResponseRecorder) string {
	return fmt.Sprint(answer.Code, " ", unrepeatable.ReplaceAllString(answer.Body.String(), "$1"))
}

func TestLongPollsLeaveRoomForOtherTenantsAndForOrders(t *testing.T) {
	s := newTwoShops(t, memory.New())
	s.handler.(*api).shares.longPolls = fair.NewPool(4)
	answers := make(chan int, 3)
	var polling sync.WaitGroup
	defer polling.Wait()
	for range cap(answers) {
		polling.Go(func() { answers <- s.send(s.owner, http.MethodGet, "/v1/events?wait=30", "").Code })
	}
	refused := <-answers
	other := s.send(s.other, http.MethodGet, "/v1/events?wait=1", "").Code
	s.own(http.MethodPut, "/v1/stock/A", `{"on_hand": 1}`, "")
	if got := []int{refused, other, <-answers, <-answers}; !slices.Equal(got, []int{503, 200, 200, 200}) {
		t.Errorf("the third poll, another tenant's, and the first two got %v", got)
	}
}
