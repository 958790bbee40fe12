package audit_test

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/audittest"
	"github.com/orderd/orderd/internal/tools/audit"
)

func (v *victim) put(key domain.DocumentKey, value []byte) {
	v.change.Documents = append(v.change.Documents, domain.Document{DocumentKey: key, Value: value})
}

func (v *victim) remove(key domain.DocumentKey) {
	v.change.RemovedDocuments = append(v.change.RemovedDocuments, key)
}

// rewrite edits a document's value, which begins as zero if there is none.
func rewrite[T any](v *victim, key domain.DocumentKey, edit func(*T)) {
	var value T
	for _, d := range v.load(domain.Keys{Documents: []domain.DocumentKey{key}}).Documents {
		must(v.t, json.Unmarshal(d.Value, &value))
	}
	edit(&value)
	text, err := json.Marshal(value)
	must(v.t, err)
	v.put(key, text)
}

func levelKey(sku, location string) domain.DocumentKey {
	return domain.DocumentKey{Kind: domain.LevelKind, Name: sku + "\x00" + location}
}

func (v *victim) addToLevel(sku, location string, more domain.Counts) {
	rewrite(v, levelKey(sku, location), func(level *domain.Level) {
		level.SKU, level.Location, level.Since = sku, location, max(1, level.Since)
		level.OnHand += more.OnHand
		level.Reserved += more.Reserved
	})
}

// blocks returns an index's documents.
func (v *victim) blocks(ix *index.Index) []domain.Document {
	return v.load(domain.Keys{Ranges: []domain.Range{{Kind: ix.Kind, Limit: 100}}}).Listings[0].Documents
}

type spoiling struct {
	name  string
	edit  func(*victim)
	check audit.Check
	text  string
}

func expectEachCaught(t *testing.T, cases []spoiling) {
	expectEachCaughtIn(t, archivetest.Chain, cases)
}

func expectEachCaughtIn(t *testing.T, tenant domain.Tenant, cases []spoiling) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			store := memory.New()
			archivetest.FillChain(t, store)
			archivetest.FillCarts(t, store)
			archivetest.FillLines(t, store)
			must(t, audittest.Verify(t.Context(), store))
			spoil(t, store, tenant, c.edit)
			expectBreach(t, store, c.check, c.text)
		})
	}
}

func TestSpoiledLevelsAndComponentsAreCaught(t *testing.T) {
	one, oneHeld := domain.Counts{OnHand: 1}, domain.Counts{Reserved: 1}
	locations := domain.DocumentKey{Kind: domain.LocationsKind}
	set := domain.DocumentKey{Kind: domain.ComponentsKind, Name: "set"}
	expectEachCaught(t, []spoiling{
		{"units that moved without an event", func(v *victim) {
			v.addToLevel("mug", "kiosk", one)
			v.addToLevel("mug", "north", domain.Counts{OnHand: -1})
		}, audit.Counts, `"mug" at "kiosk" has 4 on hand, and its events add up to 3`},
		{"a level's leaked hold", func(v *victim) { v.addToLevel("mug", "kiosk", oneHeld) },
			audit.Counts, `"mug" at "kiosk" has 3 reserved, and its events add up to 2`},
		{"a hold at the wrong level", func(v *victim) { v.order("pickup").Held[0].Location = "north" },
			audit.Reserved, `"mug" at "kiosk" has 2 reserved, and its open orders hold 0`},
		{"an item above its levels", func(v *victim) { v.item("book").OnHand++ }, audit.Levels, "has 2 on hand, and its levels add up to 1"},
		{"an item's leaked hold", func(v *victim) { v.item("book").Reserved++ }, audit.Levels, "has 3 reserved, and its levels add up to 2"},
		{"a lost level", func(v *victim) { v.remove(levelKey("book", "north")) }, audit.Levels, `location "north" counts`},
		{"lost locations", func(v *victim) { v.remove(locations) }, audit.Levels, `location "kiosk" counts 0 level(s), and has 1`},
		{"a level of no item", func(v *victim) { v.addToLevel("ghost", "default", one) }, audit.Levels, `"ghost" is not stored, but has a level`},
		{"levels of a plain item", func(v *victim) { v.item("mug").Located = false }, audit.Levels, `"mug" keeps no levels, but has one`},
		{"a plain item moved elsewhere", func(v *victim) { v.event(5).Stock[0].Location = "north" }, audit.Levels, "but event 5 changed it"},
		{"a located item without levels", func(v *victim) { v.item("set").Located = true },
			audit.Levels, `"set" has 1 reserved, and its levels add up to 0`},
		{"a level that is not JSON", func(v *victim) { v.put(levelKey("mug", "north"), []byte("{")) }, audit.Records, "level document"},
		{"text after a document", func(v *victim) { v.put(locations, []byte(`[{"id":"default"}]]`)) }, audit.Records, "not one JSON value"},
		{"lost components", func(v *victim) { v.remove(set) }, audit.Components, `"set" should have 1 list(s) of components, and has 0`},
		{"forgotten components", func(v *victim) { v.item("set").HasComponents = false }, audit.Components, "should have 0 list(s)"},
		{"components of no item", func(v *victim) { v.change.RemovedSKUs = []string{"set"} }, audit.Components, "should have 0 list(s)"},
		{"a forgotten use", func(v *victim) { v.item("mug").UsedBy = 0 }, audit.Components, `"mug" counts 0 use(s) as a component, and has 1`},
	})
}

func TestSpoiledOrdersThatChangedAreCaught(t *testing.T) {
	expectEachCaught(t, []spoiling{
		{"more held than owed", func(v *victim) { v.order("pickup").Held[0].Quantity++ }, audit.Units, `holds 3 of SKU "mug", and owes 2`},
		{"less held than owed", func(v *victim) { v.order("pickup").Lines[0].Quantity++ }, audit.Units, `holds 2 of SKU "mug", and owes 3`},
		{"more shipped than ordered", func(v *victim) { v.order("shipped").Lines[0].Quantity-- }, audit.Units, "has shipped 4 of"},
		{"more returned than shipped", func(v *victim) { v.order("shipped").Returns[0].Lines[0].Quantity = 5 }, audit.Units, "taken back 5"},
		{"shipped too soon", func(v *victim) { v.order("parcels").Status = domain.Shipped }, audit.Units, "1 SKU(s) left to ship"},
		{"other components", func(v *victim) { v.order("parcels").Shipments[0].Components = nil }, audit.Units, "has other components"},
		{"more counted than ordered", func(v *victim) { v.order("parcels").Counted[0].Quantity = 7 }, audit.Units, "counts 7 of"},
		{"a return that still counts", func(v *victim) { v.order("parcels").Counted[0].Quantity = 6 }, audit.Limits, "is counted 4 of"},
		{"a lost shipment", func(v *victim) { o := v.order("parcels"); o.Shipments = o.Shipments[:1] },
			audit.History, `order.partly_shipped for "s2", which order`},
		{"tracking of no shipment", func(v *victim) { o := v.order("parcels"); o.Shipments = o.Shipments[1:] },
			audit.History, `order.tracking_set for "s1", which order`},
		{"a lost return", func(v *victim) { v.order("shipped").Returns = nil }, audit.History, `order.returned for "r1", which order`},
		{"a shipment with no event", func(v *victim) { v.order("parcels").Shipments[1].Ref = "s3" }, audit.History, `0 events for its shipment "s3"`},
		{"a return with no event", func(v *victim) { v.order("shipped").Returns[0].Ref = "r2" }, audit.History, `0 events for its return "r2"`},
		{"a larger shipment", func(v *victim) { v.order("parcels").Shipments[0].Lines[0].Quantity++ }, audit.History, `units of "s1"`},
		{"a shipment from elsewhere", func(v *victim) { v.order("shipped").Shipments[0].Lines[0].Location = "north" }, audit.History, `units of ""`},
		{"a later shipment", func(v *victim) { v.order("parcels").Shipments[1].At = time.UnixMilli(1) }, audit.History, `units of "s2"`},
		{"a larger return", func(v *victim) { v.order("shipped").Returns[0].Lines[0].Quantity++ }, audit.History, `units of "r1"`},
		{"a return elsewhere", func(v *victim) { v.order("shipped").Returns[0].Lines[0].Location = "north" }, audit.History, `units of "r1"`},
		{"a return that restocked unasked", func(v *victim) { v.order("parcels").Returns[0].Restock = false }, audit.History, `units of "r1"`},
		{"an ended order that holds", func(v *victim) { v.order("preorder").Status = domain.Cancelled }, audit.Records, "only an open order holds"},
	})
}

func TestSpoiledIndexesAreCaught(t *testing.T) {
	cases := []spoiling{
		{"an entry too many", func(v *victim) {
			block := v.blocks(index.ByPayment)[0]
			v.put(domain.DocumentKey{Kind: block.Kind, Name: "x" + block.Name}, nil)
		}, audit.Indexes, `under "xp-1" 1 time(s), and should 0`},
		{"entries that are said to be missing", func(v *victim) {
			v.change.Documents = []domain.Document{index.State{Unindexed: 1}.Document()}
		}, audit.Indexes, `lists event 1 under "mug" 1 time(s), and should 0`},
		{"a wrong count of open orders", func(v *victim) {
			v.change.Documents = []domain.Document{index.State{Census: index.Census{Begun: true, Open: index.OpenOrders{Paid: 99}}}.Document()}
		}, audit.Indexes, "Paid:99"},
		{"a block that is cut short", func(v *victim) { v.put(v.blocks(index.BySKU)[0].DocumentKey, []byte{1}) }, audit.Indexes, "damaged"},
		{"blocks that overlap", func(v *victim) {
			i := slices.IndexFunc(v.blocks(index.Movements), func(d domain.Document) bool { return d.Name[:4] == "mug\x00" })
			first, third := v.blocks(index.Movements)[i], v.blocks(index.Movements)[i+2]
			v.put(first.DocumentKey, []byte{2})
			v.remove(third.DocumentKey)
		}, audit.Indexes, `lists event 2 under "mug" out of order`},
	}
	for _, ix := range index.Common {
		if ix == index.Handovers {
			continue // Only the tenant of carts has any.
		}
		lose := func(v *victim) { v.remove(v.blocks(ix)[0].DocumentKey) }
		cases = append(cases, spoiling{"a lost entry of the " + ix.Title, lose, audit.Indexes, "the " + ix.Title + " lists"})
	}
	expectEachCaught(t, cases)
}

func TestAnEntryThatRetentionLeftBehindIsNoBreach(t *testing.T) {
	store := memory.New()
	shop := archivetest.FillChain(t, store)
	var before []domain.Document
	spoil(t, store, shop.Tenant, func(v *victim) { before = slices.Concat(v.blocks(index.Movements), v.blocks(index.History)) })
	shop.Retire(12)
	spoil(t, store, shop.Tenant, func(v *victim) {
		if left := len(v.blocks(index.Movements)) + len(v.blocks(index.History)); left >= len(before) {
			t.Fatal("retention removed no entry")
		}
		v.change.Documents = before
	})
	must(t, audittest.Verify(t.Context(), store))
}
