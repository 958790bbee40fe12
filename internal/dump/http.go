package dump

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/orderd/orderd/internal/progress"
	"github.com/orderd/orderd/ports"
)

// Path is where a service's admin listener serves its dump.
const Path = "/dump"

// maxStall is how long either end waits for the other. A snapshot keeps a store from freeing room, so it cannot be held for ever.
const maxStall = time.Minute

// Handler serves a dump of the store, to one client at a time. It asks for no
// key, so it belongs on a listener that only this machine can reach.
func Handler(store ports.Archive) http.Handler {
	var busy sync.Mutex
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !busy.TryLock() {
			http.Error(w, "another dump is running: try again when it has ended", http.StatusServiceUnavailable)
			return
		}
		defer busy.Unlock()
		w.Header().Set("Content-Type", "application/jsonl")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Trailer", failureTrailer)
		body := &response{w: w}
		if _, err := Write(r.Context(), store, body, io.Discard); err != nil {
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

// Fetch copies the dump of a running service to out, and checks it on the way as a restore would.
func Fetch(ctx context.Context, adminURL string, out, display io.Writer) (Counts, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(maxStall, func() { cancel(fmt.Errorf("nothing arrived for %v", maxStall)) })
	defer stall.Stop()

	answer, err := request(ctx, adminURL)
	if err != nil {
		return Counts{}, err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return Counts{}, refusal(answer)
	}
	meter := progress.Start(display, "dump", progress.Unknown, "records")
	defer meter.Stop()
	r, err := Open(io.TeeReader(answer.Body, out))
	if err != nil {
		return Counts{}, err
	}
	counts, err := r.each(func(*line) error {
		stall.Reset(maxStall)
		meter.Add(1)
		return nil
	})
	if cause := answer.Trailer.Get(failureTrailer); cause != "" {
		return Counts{}, fmt.Errorf("the service could not finish the dump: %s", cause)
	}
	return counts, err
}

func request(ctx context.Context, adminURL string) (*http.Response, error) {
	base, err := url.Parse(adminURL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("--admin-url must be a URL such as http://127.0.0.1:8081, with the address of the service's --admin-listen")
	}
	get, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath(Path).String(), nil)
	if err != nil {
		return nil, err
	}
	answer, err := http.DefaultClient.Do(get)
	if err != nil {
		return nil, fmt.Errorf("%w: check that orderd serve is running with --admin-listen", err)
	}
	return answer, nil
}

func refusal(answer *http.Response) error {
	if answer.StatusCode == http.StatusNotFound {
		return errors.New("that address serves no dump: give the address of the service's --admin-listen, not of its --listen")
	}
	// The status says enough if the text cannot be read.
	text, _ := io.ReadAll(io.LimitReader(answer.Body, 1024))
	return fmt.Errorf("the service answered %s: %s", answer.Status, strings.Join(strings.Fields(string(text)), " "))
}
