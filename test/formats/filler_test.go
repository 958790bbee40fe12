package formats_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// A filler gives every field, however deep, a value of its own. It knows no field by name, so it fills a new one too.
// Its numbers fall, so that a later field, such as a backordered share, is within an earlier one.
type filler struct {
	t    *testing.T
	next int64
}

// fillerEpoch is far enough ahead for no receipt to lapse.
var fillerEpoch = time.Date(2100, 1, 1, 0, 0, 0, int(123*time.Millisecond), time.UTC)

func filled[T any](f *filler) (record T) {
	f.fill(reflect.ValueOf(&record).Elem())
	return record
}

func (f *filler) fill(v reflect.Value) {
	f.next--
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(fillerEpoch.Add(time.Duration(f.next) * time.Second)))
	case v.CanInt():
		v.SetInt(f.next)
	case v.CanUint():
		v.SetUint(uint64(f.next))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprint("text-", f.next))
	case v.Kind() == reflect.Array:
		sum := sha256.Sum256(fmt.Append(nil, f.next))
		reflect.Copy(v, reflect.ValueOf(sum[:]))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			f.fill(field)
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		f.fill(v.Index(0))
		f.fill(v.Index(1))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case v.Kind() == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		f.fill(key)
		f.fill(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	default:
		f.t.Fatalf("teach the filler to fill a %s", v.Type())
	}
}

// A fullTenant has every kind of record, with every field set in at least one.
type fullTenant struct {
	name domain.Tenant

	Feed      domain.Feed
	Order     domain.Order
	Items     []domain.Item
	Tally     domain.Tally
	Receipts  []domain.Receipt
	Event     domain.Event
	Level     domain.Level
	Bundle    domain.Bundle
	Erasure   domain.Erasure
	Locations []domain.Location
	Line      domain.WaitingLine
	Awaited   domain.Awaited
	Review    domain.Review
}

// newFullTenant changes only what a dump would refuse, or the mirror could not follow.
func newFullTenant(t *testing.T, name domain.Tenant) *fullTenant {
	f := &filler{t: t, next: 900_000}
	all := &fullTenant{
		name: name, Feed: filled[domain.Feed](f), Order: filled[domain.Order](f), Items: filled[[]domain.Item](f),
		Tally: filled[domain.Tally](f), Receipts: filled[[]domain.Receipt](f), Event: filled[domain.Event](f),
		Level: filled[domain.Level](f), Bundle: filled[domain.Bundle](f), Locations: filled[[]domain.Location](f),
		Erasure: filled[domain.Erasure](f),
		Line:    filled[domain.WaitingLine](f), Awaited: filled[domain.Awaited](f), Review: filled[domain.Review](f),
	}
	o, e := &all.Order, &all.Event
	o.ID, o.Status, o.Currency, o.RiskLevel = domain.OrderIDForRef(name, o.ExternalRef), domain.Paying, "EUR", 3
	all.Feed.Last = all.Feed.Trimmed.Seq + 1
	e.Seq, e.Type, e.OrderID, e.OrderVersion = all.Feed.Last, domain.OrderPartlyShipped, o.ID, o.Version

	all.Items[0].StockLevel, all.Items[1].StockLevel = domain.LevelLow, domain.LevelSoldOut
	line := &all.Line
	slices.Reverse(line.Sections)
	line.Sizes = []domain.Size{{Quantity: 1, Orders: line.Sections[0].Orders}, {Quantity: 2, Orders: line.Sections[1].Orders}}

	// Some fields exclude each other, so two records share them out.
	plain, located := &all.Items[0], &all.Items[1]
	plain.Located, plain.HasComponents = false, false
	located.UsedBy, located.Moved, located.CountedAt = 0, 0, time.Time{}
	located.CountedAfter, located.CountedLive, located.Overdrawn, located.Covered = 0, false, 0, ""
	all.Receipts[0].SKU, all.Receipts[1].OrderSeq = "", 0
	all.Level.SKU, all.Bundle.SKU, all.Locations[1].ID = located.SKU, located.SKU, domain.DefaultLocation
	return all
}

// documents returns a pointer to each value that is stored as a document.
func (all *fullTenant) documents() map[domain.DocumentKey]any {
	claim := domain.Claim{SKU: all.Line.SKU, Quantity: 1, Seq: all.Order.Seq}
	return map[domain.DocumentKey]any{
		{Kind: domain.LevelKind, Name: all.Level.SKU + "\x00" + all.Level.Location}: &all.Level,
		{Kind: domain.ComponentsKind, Name: all.Bundle.SKU}:                         &all.Bundle,
		{Kind: domain.ErasureKind, Name: all.Erasure.CustomerID}:                    &all.Erasure,
		{Kind: domain.LocationsKind}:                                                &all.Locations,

		claim.Key():       new(all.Order.ID[:]),
		domain.ListingKey: &map[string]uint64{"older": all.Order.Seq, "unlisted": all.Order.Seq},
		{Kind: domain.LineKind, Name: all.Line.SKU}:                                                        &all.Line,
		{Kind: domain.AwaitedKind, Name: all.Awaited.SKU}:                                                  &all.Awaited,
		{Kind: domain.ReviewKind, Name: fmt.Sprintf("%012x%s", all.Review.At.UnixMilli(), all.Review.SKU)}: &all.Review,
	}
}

func (all *fullTenant) change(t *testing.T) domain.Change {
	c := domain.Change{
		Feed: all.Feed, NewOrders: []domain.Order{all.Order}, Items: all.Items,
		Tallies: []domain.Tally{all.Tally}, Receipts: all.Receipts, Events: []domain.Event{all.Event},
	}
	for key, value := range all.documents() {
		text, err := json.Marshal(value)
		must(t, err)
		c.Documents = append(c.Documents, domain.Document{DocumentKey: key, Value: text})
	}
	if len(c.Documents) != len(domain.DocumentKinds()) {
		t.Fatalf("give fullTenant a document of each of %v", domain.DocumentKinds())
	}
	return c
}

// create stores the records as new ones.
func (all *fullTenant) create(t *testing.T, store ports.Store) {
	commitChange(t, store, all.name, all.change(t))
}

// replace stores them over bare ones, since a store may write fewer fields of a record that it has.
func (all *fullTenant) replace(t *testing.T, store ports.Store) {
	o := all.Order
	bare := domain.Order{
		ID: o.ID, Seq: o.Seq, ExternalRef: o.ExternalRef, CreatedAt: o.CreatedAt, UpdatedAt: o.CreatedAt, CustomerID: "bare",
		Lines: []domain.Line{{SKU: "bare", Quantity: 1}}, Status: domain.Paid, Version: 1,
	}
	before := domain.Change{
		Feed:      domain.Feed{Trimmed: all.Feed.Trimmed, Last: all.Feed.Trimmed.Seq},
		NewOrders: []domain.Order{bare},
		Items:     []domain.Item{{SKU: all.Items[0].SKU}, {SKU: all.Items[1].SKU}},
		Tallies:   []domain.Tally{{TallyKey: all.Tally.TallyKey, Units: 1}},
		Receipts:  []domain.Receipt{{Key: all.Receipts[0].Key}, {Key: all.Receipts[1].Key}},
	}
	for key := range all.documents() {
		before.Documents = append(before.Documents, domain.Document{DocumentKey: key, Value: []byte("null")})
	}
	commitChange(t, store, all.name, before)
	after := all.change(t)
	after.NewOrders, after.RevisedOrders = nil, []domain.Revision{{Before: bare, After: o}}
	commitChange(t, store, all.name, after)
}

func commitChange(t *testing.T, store ports.Store, tenant domain.Tenant, change domain.Change) {
	t.Helper()
	must(t, commit.On(store).Maintain(t.Context(), tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		_, err := load(ctx, domain.Keys{})
		return change, err
	}))
}
