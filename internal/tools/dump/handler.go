package dump

import (
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// Path is where a service's admin listener serves its dump.
const Path = "/dump"

const tenantParameter = "tenant"

// maxStall is how long either end waits for the other.
// A snapshot keeps a store from freeing room, so it cannot be held for ever.
const maxStall = time.Minute

// Handler serves a dump of the store, to one client at a time. It asks for no
// key, so it belongs on a listener that only this machine can reach.
func Handler(store ports.Store) http.Handler {
	var busy sync.Mutex
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		only := domain.Tenant(query.Get(tenantParameter))
		if err := only.Check(); err != nil && query.Has(tenantParameter) {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if !busy.TryLock() {
			http.Error(w, "another dump is running: try again when it has ended", http.StatusServiceUnavailable)
			return
		}
		defer busy.Unlock()
		w.Header().Set("Content-Type", "application/jsonl")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Trailer", failureTrailer)
		body := &response{w: w}
		if _, err := WriteTenant(r.Context(), store, only, body, io.Discard); err != nil {
			slog.WarnContext(r.Context(), "a dump failed", "error", err)
			body.fail(err)
		}
	})
}

// failureTrailer carries the cause of a failure that came after the status was sent.
const failureTrailer = "Orderd-Dump-Failure"

type response struct {
	w       http.ResponseWriter
	started bool
}

func (r *response) Write(p []byte) (int, error) {
	r.started = true
	if err := http.NewResponseController(r.w).SetWriteDeadline(time.Now().Add(maxStall)); err != nil {
		return 0, err
	}
	return r.w.Write(p)
}

func (r *response) fail(err error) {
	if r.started {
		r.w.Header().Set(failureTrailer, err.Error())
	} else {
		http.Error(r.w, err.Error(), http.StatusServiceUnavailable)
	}
}
