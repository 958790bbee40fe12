package formats_test

import (
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/tools/dump"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/ports"
)

func TestDump(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		fixture, store := f.dump(t), f.restored(t)
		// Other programs read dumps too, so what is written is pinned as well.
		if got, want := records(dumped(t, store)), records(sending.ReplaceAllString(fixture, "")); got != want {
			t.Errorf("today's dump has the records:\n%s\nwant:\n%s", got, want)
		}
		f.expectWhole(t, store)
		f.carryOn(t, store)

		newer := strings.Replace(fixture, `"format":`+strconv.Itoa(f.number), `"format":`+newerFormat, 1)
		if _, err := dump.Open(strings.NewReader(newer)); err == nil || !strings.Contains(err.Error(), "upgrade orderd") {
			t.Errorf("opening a newer format gave %v", err)
		}
	})
}

// sending matches a webhook's schedule of retries and its lease, which a restore drops.
var sending = regexp.MustCompile(`,"(retry|lease)":\{[^}]*\}`)

func (f format) dump(t *testing.T) string {
	t.Helper()
	if f.toWrite("dump.jsonl") {
		f.write(t, "dump.jsonl", dumped(t, f.history(t)))
	}
	return f.read(t, "dump.jsonl")
}

// restored returns a store in memory that holds the whole dump.
func (f format) restored(t *testing.T) ports.Store {
	t.Helper()
	store := memory.New()
	must(t, f.restoreTenant(t, store, ""))
	return store
}

// restoreTenant takes the empty name for all of them.
func (f format) restoreTenant(t *testing.T, store ports.Store, tenant domain.Tenant) error {
	t.Helper()
	r, err := dump.Open(strings.NewReader(f.dump(t)))
	must(t, err)
	r.Tenant, r.ResumeWebhooks = tenant, true
	_, err = r.Restore(t.Context(), store, io.Discard, progress.Unknown)
	return err
}

func dumped(t *testing.T, store ports.Store) string {
	t.Helper()
	var text strings.Builder
	_, err := dump.Write(t.Context(), store, &text, io.Discard)
	must(t, err)
	return text.String()
}

// records leaves out the header and the trailer, which depend on when the dump was taken,
// and a price of 0, which format 1 does not write.
func records(text string) string {
	all := lines(strings.ReplaceAll(text, `,"unit_price":0`, ""))
	return strings.Join(all[1:len(all)-1], "\n")
}
