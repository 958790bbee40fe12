// Package formats_test pins each format of every durable store, the mirror, the dump and the keys file.
//
// Each folder in testdata holds one history in each store's raw form, and its
// contents.txt states what that is. Whatever orderd once wrote, it must go on
// reading, so a failure here calls for a migration and a folder for the new
// format beside the old ones. Put a keys.yaml there, and add the format to
// formats. This then writes the newest format's other files from its history,
// and never replaces one:
//
//	go test ./test/formats -update
package formats_test

import (
	"context"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/audittest"
	"github.com/orderd/orderd/ports"
)

var update = flag.Bool("update", false, "write the newest format's missing fixtures, with today's code")

var newerFormat = strconv.Itoa(domain.Format + 1)

// A format is one folder of fixtures, and what must work with them.
type format struct {
	number int

	// history returns the store from which the dump is written. Only the newest format needs one.
	history func(*testing.T) ports.Store

	// fileKeys are the secrets of the keys file.
	fileKeys map[string]apikey.Grant

	// resume checks what a store keeps and a dump leaves out. It is nil if there is nothing.
	resume func(*testing.T, format, ports.Store)

	// use does what the clients of its time would.
	use func(*testing.T, format, ports.Store)

	mirror mirrored
}

// formats are oldest first.
var formats = []format{format1, format2, format3}

func newest() format { return formats[len(formats)-1] }

func eachFormat(t *testing.T, test func(*testing.T, format)) { eachFormatSince(t, 1, test) }

func eachFormatSince(t *testing.T, first int, test func(*testing.T, format)) {
	for _, f := range formats[first-1:] {
		t.Run("format "+strconv.Itoa(f.number), func(t *testing.T) { test(t, f) })
	}
}

// A rawStore is a place for one store, reached both around orderd and through it.
type rawStore struct {
	load    func(fixture string) // puts a fixture into the empty place
	save    func() string        // returns what is in the place, as a fixture
	advance func()               // marks the place as being in newerFormat
	open    func() (ports.Store, error)

	unused []domain.Kind // the kinds of document that this store does without
}

// pin takes a function that returns a new, empty place.
func pin(t *testing.T, fixture string, newPlace func(*testing.T) rawStore) {
	pinSince(t, 1, fixture, newPlace)
}

// pinSince is pin for a store that the earlier formats did not have.
func pinSince(t *testing.T, first int, fixture string, newPlace func(*testing.T) rawStore) {
	eachFormatSince(t, first, func(t *testing.T, f format) {
		if f.toWrite(fixture) {
			f.writeStore(t, fixture, newPlace(t))
		}
		place := newPlace(t)
		place.load(f.read(t, fixture))
		f.checkStore(t, place)

		place.advance()
		if _, err := place.open(); !errors.Is(err, ports.ErrNewerFormat) || !strings.Contains(err.Error(), "upgrade orderd") {
			t.Errorf("opening a newer format gave %v", err)
		}
	})
}

func (f format) checkStore(t *testing.T, place rawStore) {
	store := opened(t, place)
	defer func() { must(t, store.Close()) }()
	f.expectWhole(t, store)
	if f.number == domain.Format {
		expectEveryKind(t, store, place.unused)
	}
	if f.resume != nil {
		f.resume(t, f, store)
	}
	f.carryOn(t, store)
	if f.number > 1 { // The clients of format 1 leave no order open.
		countOpenOrders(t, store)
	}
}

func opened(t *testing.T, place rawStore) ports.Store {
	t.Helper()
	store, err := place.open()
	must(t, err)
	return store
}

// expectWhole reads all of a loaded fixture.
func (f format) expectWhole(t *testing.T, store ports.Store) {
	t.Helper()
	f.expectLines(t, "contents.txt", slices.Concat(archivetest.Contents(t, store), accesses(t, store)))
	must(t, audittest.Verify(t.Context(), store))
}

func (f format) carryOn(t *testing.T, store ports.Store) {
	f.use(t, f, store)
	must(t, audittest.Verify(t.Context(), store))
	eraseWhoCanBe(t, store)
	must(t, audittest.Verify(t.Context(), store))
}

func (f format) expectLines(t *testing.T, name string, got []string) {
	t.Helper()
	if f.toWrite(name) {
		f.write(t, name, strings.Join(got, "\n")+"\n")
	}
	if diff := cmp.Diff(lines(f.read(t, name)), got); diff != "" {
		t.Fatalf("%s does not match (-pinned +read):\n%s", f.path(name), diff)
	}
}

// newService returns a service whose clock shows whatever now points to.
func newService(t testing.TB, store ports.Store, now *time.Time) *app.Service {
	t.Helper()
	service, err := app.New(t.Context(), store, app.Options{Now: func() time.Time { return *now }})
	must(t, err)
	return service
}

// inBackground runs work until stop is called, or the test ends.
func inBackground(t *testing.T, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func expectEvents(t *testing.T, service *app.Service, tenant domain.Tenant, cursor string, want ...domain.EventType) {
	t.Helper()
	page, err := service.Events(t.Context(), tenant, app.PageRequest{Cursor: cursor}, 0)
	if err != nil || !slices.EqualFunc(page.Items, want, func(e domain.Event, kind domain.EventType) bool { return e.Type == kind }) {
		t.Errorf("the saved cursor of %s gave %+v, %v; want %v", tenant, page.Items, err, want)
	}
}

func expectRefusal(t *testing.T, err error, code domain.Code) {
	t.Helper()
	if refusal, ok := errors.AsType[*domain.Refusal](err); !ok || refusal.Code != code {
		t.Errorf("got %v, want %s", err, code)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f format) path(name string) string {
	return filepath.Join("testdata", strconv.Itoa(f.number), name)
}

// toWrite never asks for a fixture that exists, because a release may have stored what it holds.
func (f format) toWrite(name string) bool {
	_, err := os.Stat(f.path(name))
	return *update && f.number == domain.Format && errors.Is(err, fs.ErrNotExist)
}

func (f format) read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(f.path(name))
	must(t, err)
	return string(text)
}

func (f format) write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.WriteFile(f.path(name), []byte(text), 0o644))
}

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }
