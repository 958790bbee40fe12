package archivetest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/ports"
)

// Contents returns every field of every record in the store, as sorted lines.
func Contents(t testing.TB, store ports.Store) []string {
	t.Helper()
	var lines []string
	err := store.Snapshot(t.Context(), "", func(s ports.Snapshot) error {
		tenants, err := s.Tenants(t.Context())
		for _, tenant := range tenants {
			err = errors.Join(err, describe(t.Context(), s, tenant, func(format string, args ...any) error {
				lines = append(lines, string(tenant)+" "+fmt.Sprintf(format, args...))
				return nil
			}))
		}
		return err
	})
	if err != nil {
		t.Fatalf("read the whole store: %v", err)
	}
	slices.Sort(lines)
	return lines
}

// Expect fails the test unless the store holds exactly the given [Contents].
func Expect(t testing.TB, store ports.Store, want []string) {
	t.Helper()
	got := Contents(t, store)
	for i := range max(len(got), len(want)) {
		if i >= min(len(got), len(want)) || got[i] != want[i] {
			t.Fatalf("the store has %d records, and should have %d; the first to differ:\n got %s\nwant %s",
				len(got), len(want), lineAt(got, i), lineAt(want, i))
		}
	}
}

func lineAt(lines []string, i int) string { return strings.Join(lines[i:min(i+1, len(lines))], "") }

func describe(ctx context.Context, s ports.Snapshot, tenant domain.Tenant, add func(string, ...any) error) error {
	found, err := s.Load(ctx, tenant, domain.Keys{})
	for _, kind := range domain.DocumentKinds() {
		err = errors.Join(err, archive.EachDocument(ctx, s, tenant, kind, func(d domain.Document) error {
			return add("document %s %q %s", d.Kind, d.Name, d.Value)
		}))
	}
	return errors.Join(err,
		add("feed last=%d trimmed=%d/%x", found.Feed.Last, found.Feed.Trimmed.Seq, found.Feed.Trimmed.Stamp),
		archive.EachItem(ctx, s, tenant, func(i domain.Item) error {
			return add("item %q on_hand=%d reserved=%d limit=%d@%d since=%d trimmed=%d/%d%s",
				i.SKU, i.OnHand, i.Reserved, i.LimitPerCustomer, i.LimitSince, i.Since, i.Trimmed.OnHand, i.Trimmed.Reserved,
				fieldsAfter(i, "Trimmed"))
		}),
		archive.EachOrder(ctx, s, tenant, func(o domain.Order) error {
			var lines []string
			for _, l := range o.Lines {
				lines = append(lines, fmt.Sprintf("%d×%q at %d limit@%d%s",
					l.Quantity, l.SKU, l.UnitPrice, l.LimitSince, fieldsAfter(l, "LimitSince")))
			}
			return add("order %02d %s %s v%d customer=%q ref=%q %s currency=%q %q hold=%d risk=%d payment=%q created=%s updated=%s expires=%s paid=%s%s",
				o.Seq, o.ID, o.Status, o.Version, o.CustomerID, o.ExternalRef, lines, o.Currency, o.Metadata, o.HoldSeconds, o.RiskLevel,
				o.PaymentRef, moment(o.CreatedAt), moment(o.UpdatedAt), moment(o.ExpiresAt), moment(o.PaidAt),
				fieldsAfter(o, "PaymentRef"))
		}),
		archive.EachTally(ctx, s, tenant, func(t domain.Tally) error {
			return add("tally %q customer=%q units=%d limit@%d%s", t.SKU, t.CustomerID, t.Units, t.LimitSince, fieldsAfter(t, "Units"))
		}),
		archive.EachReceipt(ctx, s, tenant, func(r domain.Receipt) error {
			return add("receipt %x %x order=%s@%d sku=%q expires=%s%s",
				r.Key, r.Fingerprint, r.OrderID, r.OrderSeq, r.SKU, moment(r.ExpiresAt), fieldsAfter(r, "ExpiresAt"))
		}),
		archive.EachEvent(ctx, s, tenant, func(e domain.Event) error {
			var stock []string
			for _, d := range e.Stock {
				stock = append(stock, fmt.Sprintf("%q %+d/%+d%s", d.SKU, d.OnHand, d.Reserved, fieldsAfter(d, "Counts")))
			}
			return add("event %02d/%x %s at=%s reason=%q %s order=%s v%d customer=%q ref=%q%s",
				e.Seq, e.Stamp, e.Type, moment(e.At), e.Reason, stock, e.OrderID, e.OrderVersion, e.CustomerID, e.ExternalRef,
				fieldsAfter(e, "ExternalRef"))
		}))
}

// fieldsAfter shows the fields that format 1 lacks, and only if they are set, so that its records read as they always did.
func fieldsAfter(record any, lastOfFormat1 string) string {
	var text strings.Builder
	value := reflect.ValueOf(record)
	last, _ := value.Type().FieldByName(lastOfFormat1)
	for i := last.Index[0] + 1; i < value.NumField(); i++ {
		if field := value.Field(i); !field.IsZero() {
			fmt.Fprintf(&text, " %s=%s", value.Type().Field(i).Name, show(field))
		}
	}
	return text.String()
}

// lastOfFormat2 is for the entries of lists that have gained fields since. Those too are shown only if they are set.
var lastOfFormat2 = map[reflect.Type]string{
	reflect.TypeFor[domain.Shipment](): "Components", reflect.TypeFor[domain.Allocation](): "Backordered",
}

// show is %+v, except that it follows pointers.
func show(v reflect.Value) string {
	var parts []string
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil():
		return show(v.Elem())
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, show(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		later := false
		for field, value := range v.Fields() {
			if !later || !value.IsZero() {
				parts = append(parts, field.Name+":"+show(value))
			}
			later = later || field.Name == lastOfFormat2[v.Type()]
		}
		return "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprintf("%+v", v.Interface())
}

func moment(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Format(time.RFC3339Nano)
}
