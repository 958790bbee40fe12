package domain

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"
	"time"
)

func newLine(t *testing.T, starts time.Time) *shop {
	s := newShop(t, 0)
	s.must(StockRequest{SKU: "A", WaitingLimit: new(int64(MaxUnits)), SaleStartsAt: &starts}.Command())
	return s
}

func (s *shop) tryToJoin(customer, lines string) (Result, Code) {
	r := OrderRequest{Key: fmt.Sprint(s.nextEvent()), CustomerID: customer, Lines: linesIn(lines), WaitSeconds: new(int64(MaxWaitSeconds))}
	return s.try(r.Command("t"))
}

func (s *shop) enter(customer, lines string) Order {
	s.t.Helper()
	joined, code := s.tryToJoin(customer, lines)
	if code != "" || joined.Order.Status != Waiting {
		s.t.Fatalf("got %q and the status %q, want an order that waits", code, joined.Order.Status)
	}
	return joined.Order
}

// admitOne restocks a unit, and returns the order that gets it.
func (s *shop) admitOne() *Order {
	s.t.Helper()
	s.must(AdjustmentRequest{Key: fmt.Sprint(s.nextEvent()), SKU: "A", Delta: 1}.Command())
	s.must(Review{SKU: "A"}.Command(), nil)
	return s.orders.get(s.events[len(s.events)-1].OrderID)
}

// One customer comes first, enters often and cancels some of it. Another comes last. Neither gains by it.
func TestEveryCustomerIsAsLikelyToTakeEachPlaceInADraw(t *testing.T) {
	cryptotest.SetGlobalRandom(t, 1)
	const draws, customers = 2000, 5
	var places [customers][customers]float64
	for range draws {
		s := newLine(t, epoch.Add(time.Hour))
		s.must(StepRequest{OrderID: s.enter("0", "A:1").ID, Step: Cancel}.Command())
		entries := strings.Fields("0 0 1 2 0 3 4")
		for _, customer := range entries {
			s.enter(customer, "A:1")
		}
		s.now = s.now.Add(time.Hour)
		var served []int
		for range entries {
			served = append(served, int(s.admitOne().CustomerID[0]-'0'))
		}
		if served = slices.Compact(served); len(served) != customers {
			t.Fatalf("the customers were served in the order %v, want each one's orders together", served)
		}
		for place, customer := range served {
			places[customer][place]++
		}
	}
	var chiSquared float64
	for _, row := range places {
		for _, count := range row {
			const expected = draws / customers
			chiSquared += (count - expected) * (count - expected) / expected
		}
	}
	// With 16 degrees of freedom, and a factor of 5/4 because each draw is a permutation, chance passes this once in a thousand times.
	if chiSquared > 49 {
		t.Errorf("chi squared is %.1f for the places %v", chiSquared, places)
	}
}

func TestACustomerHasOneRankInAllLinesForTheSameStock(t *testing.T) {
	s := newLine(t, epoch.Add(time.Hour))
	ranks := map[uint64]bool{}
	for _, sku := range []string{"STALLS", "CIRCLE", "A"} {
		if sku != "A" {
			hall := []Units{{SKU: "A", Quantity: 1}}
			s.must(StockRequest{SKU: sku, Tracked: new(false), Components: &hall, WaitingLimit: new(int64(9))}.Command())
		}
		o := s.enter("ann", sku+":1")
		ranks[s.lines.get(sku).ClaimOf(&o).Rank] = true
	}
	if len(ranks) != 1 {
		t.Errorf("three entries have the ranks %v, want one", ranks)
	}
}

func TestADrawStandsWhereItsSaleStarts(t *testing.T) {
	for name, start := range map[string]func(*shop){
		"by the clock": func(s *shop) { s.now = epoch.Add(time.Hour) },
		"by a write that names an earlier time": func(s *shop) {
			s.must(StockRequest{SKU: "tier", SaleStartsAt: new(epoch.Add(-time.Hour))}.Command())
		},
	} {
		s := newLine(t, time.Time{})
		tier := StockRequest{
			SKU: "tier", Tracked: new(false), Components: new(unitsIn("A:1")), WaitingLimit: new(int64(9)), SaleStartsAt: new(epoch.Add(time.Hour)),
		}
		s.must(tier.Command())
		s.enter("drawn", "tier:1")
		s.enter("before", "A:1")
		start(s)
		s.enter("after", "A:1")
		s.now = s.now.Add(-time.Millisecond)
		s.enter("by a slow clock", "A:1")
		s.now = s.now.Add(time.Minute)
		for _, want := range []string{"before", "drawn", "after", "by a slow clock"} {
			if got := s.admitOne().CustomerID; got != want {
				t.Errorf("%s: admitted %q, want %q", name, got, want)
			}
		}
	}
}

func TestALineHasBounds(t *testing.T) {
	expectFull := func(s *shop, lines string) {
		t.Helper()
		if _, code := s.tryToJoin("c", lines); code != LineFull {
			t.Errorf("got %q for %s, want %s", code, lines, LineFull)
		}
	}
	s := newLine(t, time.Time{})
	for i := range MaxLinesOnSKU {
		sku := fmt.Sprint("tier", i)
		s.must(StockRequest{SKU: sku, Tracked: new(false), Components: new(unitsIn("A:1")), WaitingLimit: new(int64(2))}.Command())
		s.enter("c", sku+":1")
	}
	expectFull(s, "A:1")
	expectFull(s, "tier1:2")
	s.enter("c", "tier1:1")
	s.admitOne()
	s.enter("c", "A:1")

	s = newLine(t, time.Time{})
	for i := range maxDraws + 1 {
		s.now = s.now.Add(time.Second)
		s.must(StockRequest{SKU: "A", SaleStartsAt: new(s.now.Add(time.Second))}.Command())
		if i < maxDraws {
			s.enter("c", "A:1")
		}
	}
	expectFull(s, "A:1")
}

// loader answers from what the shop would commit, and counts the claims that it hands out.
func (s *shop) loader(claimsRead *int) func(Keys) (Records, error) {
	change := s.Change()
	byKey := make(map[DocumentKey]Document)
	var claims []Document
	for _, d := range change.Documents {
		byKey[d.DocumentKey] = d
		if d.Kind == ClaimKind {
			claims = append(claims, d)
		}
	}
	slices.SortFunc(claims, func(a, b Document) int { return cmp.Compare(a.Name, b.Name) })
	from := func(name string) int {
		i, _ := slices.BinarySearchFunc(claims, name, func(d Document, name string) int { return cmp.Compare(d.Name, name) })
		return i
	}
	return func(keys Keys) (Records, error) {
		found := Records{Items: change.Items}
		for _, key := range keys.Documents {
			found.Documents = append(found.Documents, byKey[key])
		}
		for _, r := range keys.Ranges {
			page := claims[from(r.From):min(from(r.To), from(r.From)+r.Limit)]
			*claimsRead += len(page)
			found.Listings = append(found.Listings, Listing{Range: r, Documents: page})
		}
		return found, nil
	}
}

// The line has three draws and the orders that followed each, which is more sections than it keeps. Then people leave in clusters.
func TestAheadIsExactNearTheFrontAndCloseBeyondAndReadsLittle(t *testing.T) {
	cryptotest.SetGlobalRandom(t, 1)
	random := rand.New(rand.NewPCG(1, 1))
	s := newLine(t, time.Time{})
	waiting := make(map[string]Order) // by place
	for round := range 6 {
		s.now = s.now.Add(time.Second)
		s.must(StockRequest{SKU: "A", SaleStartsAt: new(s.now.Add(time.Duration(1-round%2) * time.Second))}.Command())
		for i := range 2000 {
			o := s.enter(fmt.Sprint(i), fmt.Sprint("A:", 1+random.IntN(3)))
			waiting[new(s.lines.get("A").ClaimOf(&o)).placeName()] = o
		}
	}
	var line []Order
	for i, place := range slices.Sorted(maps.Keys(waiting)) {
		if i < 700 || i/150%4 == 1 {
			s.must(StepRequest{OrderID: waiting[place].ID, Step: Cancel}.Command())
		} else {
			line = append(line, waiting[place])
		}
	}
	var read int
	load := s.loader(&read)
	for i := 0; i < len(line); i += 1 + i/200 {
		read = 0
		got, err := Ahead(&line[i], s.now, load)
		if err != nil || got == nil {
			t.Fatalf("order %d: got %v, %v", i, got, err)
		}
		if off := max(*got-int64(i), int64(i)-*got); off > 0 && (i <= exactAhead || off > int64(i)/10) || read > 2*exactAhead {
			t.Fatalf("%d are ahead: got %d after reading %d claims", i, *got, read)
		}
	}
}

func TestAClaimsNameIsItsPlace(t *testing.T) {
	for _, c := range []Claim{
		{SKU: "é", Seq: 1}, {SKU: "A", Quantity: 100, Seq: 1<<53 - 1, At: 5}, {SKU: "A", Quantity: 1, Seq: 9, Draw: 8, Rank: 1<<64 - 1},
	} {
		d := c.encode(c.Key())
		if got, err := ReadClaim(d); got != c || cmp.Or(err, d.Check()) != nil {
			t.Errorf("got %+v, %v; want %+v", got, cmp.Or(err, d.Check()), c)
		}
		for _, value := range []string{`""`, `"AAAA"`, `{}`, `"` + strings.Repeat("/", 24) + `"`} {
			if (Document{d.DocumentKey, []byte(value)}).Check() == nil {
				t.Errorf("the value %s passes for a claim's", value)
			}
		}
		for _, name := range []string{"", d.Name[1:], d.Name[:len(d.Name)-1], d.Name + "0", strings.ToUpper(d.Name)} {
			if (Document{DocumentKey{ClaimKind, name}, d.Value}).Check() == nil {
				t.Errorf("the name %q passes for a claim's", name)
			}
		}
	}
}

func TestAFillThatWouldMakeTheOrderTooLargeStaysWhereItIs(t *testing.T) {
	s := newChain(t, "pre@north:0")
	id := s.paidOrder("pre:2", "").ID
	s.orders.get(id).Returns = []Return{{Reason: strings.Repeat("x", MaxChangeSize)}}
	s.stock("pre@south:3")
	s.must(Review{SKU: "pre"}.Command(), nil)
	holds, available := holdsOr(Result{Order: *s.orders.get(id)}, ""), s.available(s.items.get("pre"))
	if holds != "pre@north:2" || available != 1+3 {
		t.Errorf("the order holds %s, and %d are available", holds, available)
	}
}
