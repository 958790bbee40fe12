package webhook

import (
	"reflect"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func TestRetriesBackOffAndEndAfterThreeDays(t *testing.T) {
	var e Endpoint
	at, attempts := noon, 0
	for longest := time.Second; e.Disabled == ""; longest = min(2*longest, 10*time.Minute) {
		e.fail(Failure{At: at, Status: 500}, 0)
		attempts++
		if e.Disabled != "" {
			break
		}
		if wait := e.Retry.At.Sub(at); wait > longest || wait < longest*3/4 || e.Retry.Since != noon {
			t.Fatalf("attempt %d leaves %+v, want a wait of about %v", attempts, e.Retry, longest)
		}
		at = e.Retry.At
	}
	if failedFor := at.Sub(noon); e.Disabled != FailedTooLong || failedFor < 72*time.Hour || failedFor > 73*time.Hour {
		t.Errorf("after %v it is disabled as %q", failedFor, e.Disabled)
	}
}

func TestARetryWaitsAsLongAsItIsAskedWithinAnHour(t *testing.T) {
	for asked, want := range map[time.Duration]time.Duration{time.Minute: time.Minute, 1000 * time.Hour: time.Hour} {
		var e Endpoint
		e.fail(Failure{At: noon, Status: 429}, asked)
		if got := e.Retry.At.Sub(noon); got != want {
			t.Errorf("asked for %v, it waits %v", asked, got)
		}
	}
}

func TestAReplacedSecretSignsForADay(t *testing.T) {
	first, second, third := newSecret(), newSecret(), newSecret()
	e := Endpoint{Secrets: []Secret{first}}
	e.rotate(second, noon)
	e.rotate(third, noon.Add(time.Hour))
	for after, want := range map[time.Duration][]Secret{
		24*time.Hour - time.Second: {third, second, first},
		24 * time.Hour:             {third, second},
		25 * time.Hour:             {third},
	} {
		if got := e.signers(noon.Add(after)); sign(got, "id", "0", nil) != sign(want, "id", "0", nil) {
			t.Errorf("after %v, %d secrets sign, and not the newest %d", after, len(got), len(want))
		}
	}
	for range 2 * maxSecrets {
		e.rotate(newSecret(), noon)
	}
	if len(e.Secrets) != maxSecrets {
		t.Errorf("%d secrets are kept", len(e.Secrets))
	}
}

func TestPatternsMatchATypeOrAFamily(t *testing.T) {
	for pattern, want := range map[string]bool{
		"order.paid": true, "order.*": true, "*": true,
		"order": false, "order.": false, "order.pa*": false, "stock.*": false, "order.paid.*": false, "": false,
	} {
		if got := (&Endpoint{Types: []string{pattern}}).wants(domain.Paid.Event()); got != want {
			t.Errorf("%q gives %v", pattern, got)
		}
	}
}

func TestATenantNeedsAttentionOnlyForWhatCanBeSent(t *testing.T) {
	const newest = 7
	soon := noon.Add(time.Minute)
	caughtUp, failing := Endpoint{Cursor: Place{Seq: newest}}, Endpoint{Retry: Retry{Failures: 1, At: soon}}
	due := agenda.Need{At: agenda.AtOnce, OnEvent: true}
	for name, c := range map[string]struct {
		endpoints []Endpoint
		want      agenda.Need
	}{
		"none":                 {},
		"disabled":             {endpoints: []Endpoint{{Disabled: Gone}}},
		"caught up":            {[]Endpoint{caughtUp}, agenda.Need{OnEvent: true}},
		"behind":               {[]Endpoint{failing, {}}, due},
		"ahead of a lost feed": {[]Endpoint{{Cursor: Place{Seq: newest + 1}}}, due},
		"leased":               {[]Endpoint{{Cursor: caughtUp.Cursor, Lease: Lease{Until: soon}}}, due},
		"failing":              {[]Endpoint{failing}, agenda.Need{At: soon}},
		"failing beside idle":  {[]Endpoint{failing, caughtUp}, agenda.Need{At: soon, OnEvent: true}},
	} {
		if got := (tenantState{newest: newest, endpoints: c.endpoints}).need(noon); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
		if got := (tenantState{newest: newest, endpoints: c.endpoints, closed: agenda.Deleting}).need(noon); got != (agenda.Need{}) {
			t.Errorf("%s, while the tenant is deleted: got %+v", name, got)
		}
	}
}

func TestTheStoredFormIsFixed(t *testing.T) {
	const at = `"2026-03-01T12:00:00Z"`
	const stored = `{"id":"w","url":"https://shop.example/","types":["order.*"],"batch":2,` +
		`"secrets":[{"key":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="},{"key":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=","until":` + at + `}],` +
		`"created_at":` + at + `,"created_by":{"id":"k","name":"till"},` +
		`"ties":{"maker":{"key_id":"k","stored":true},"url":{"key_id":"f","in_file_at":` + at + `}},` +
		`"revision":4,"moves":3,"cursor":{"seq":9,"stamp":"00000000000000ff"},` +
		`"last_delivery_at":` + at + `,"last_error":{"at":` + at + `,"message":"m","status":500},` +
		`"retry":{"since":` + at + `,"failures":1,"at":` + at + `},"disabled":"gone","lease":{"holder":"h","until":` + at + `},` +
		`"batch_end":12,"batch_bytes":4096,"type_changes":1}`
	e := decode(domain.Document{DocumentKey: documentKey("w"), Value: []byte(stored)})
	must(t, e.damage)
	if again := string(e.document().Value); again != stored {
		t.Errorf("it is written as\n%s\nand was read from\n%s", again, stored)
	}
	for field, value := range reflect.ValueOf(e).Fields() {
		if field.IsExported() && value.IsZero() {
			t.Errorf("the fixture lacks %s", field.Name)
		}
	}
}
