package dump_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/tools/dump"
	"github.com/orderd/orderd/ports"
)

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestAFetchedDumpCanBeRestored(t *testing.T) {
	source, target := bulky(t), memory.New()
	var text strings.Builder
	counts, err := dump.FetchTenant(t.Context(), serve(t, dump.Handler(source)), "", &text, io.Discard)
	must(t, err)
	if want := (dump.Counts{Tenants: 3, Items: 113, Orders: 1109, Tallies: 1104, Receipts: 1104, Events: 1234, Documents: 3}); counts != want {
		t.Errorf("got %v, want %v", counts, want)
	}
	must(t, restore(t, target, text.String()))
	archivetest.Expect(t, target, archivetest.Contents(t, source))
}

func TestAFailedFetchSaysWhyAndHasNoTrailer(t *testing.T) {
	half := dumped(t, filled(t))[:3000]
	for want, url := range map[string]string{
		"503 Service Unavailable: the store changed":   serve(t, dump.Handler(restless{filled(t)})),
		"could not finish the dump: the store changed": serve(t, dump.Handler(restless{bulky(t)})),
		"not of its --listen":                          serve(t, http.NotFoundHandler()),
		"--admin-url: the address must begin with":     strings.TrimPrefix(serve(t, http.NotFoundHandler()), "http://"),
		"cut short": serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, half)
		})),
	} {
		var text strings.Builder
		_, err := dump.FetchTenant(t.Context(), url, "", &text, io.Discard)
		expectError(t, err, want)
		if strings.Contains(text.String(), `{"end"`) {
			t.Errorf("the dump that failed with %q has a trailer", want)
		}
	}
}

func TestAFetchThatCannotBeSavedFails(t *testing.T) {
	reader, out := io.Pipe()
	must(t, reader.CloseWithError(errors.New("no space left")))
	_, err := dump.FetchTenant(t.Context(), serve(t, dump.Handler(filled(t))), "", out, io.Discard)
	expectError(t, err, "stopped at line 1 of the dump: no space left")
}

// A nested store runs something in the middle of each snapshot.
type nested struct {
	ports.Store
	meanwhile func()
}

func (n *nested) Snapshot(ctx context.Context, only domain.Tenant, read func(ports.Snapshot) error) error {
	n.meanwhile()
	return n.Store.Snapshot(ctx, only, read)
}

func TestOneDumpIsServedAtATime(t *testing.T) {
	store := &nested{Store: filled(t)}
	var url string
	store.meanwhile = func() {
		_, err := dump.FetchTenant(t.Context(), url, "", io.Discard, io.Discard)
		expectError(t, err, "another dump is running")
	}
	url = serve(t, dump.Handler(store))
	for range 2 {
		_, err := dump.FetchTenant(t.Context(), url, "", io.Discard, io.Discard)
		must(t, err)
	}
}
