package domain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestCountsThatWereTakenEarlier(t *testing.T) {
	// The north has 10 at hour 0. Each entry of a history happens an hour after the one before, from hour 1 on.
	// "count:8@2" is a count of 8 as of hour 2.
	for history, want := range map[string]string{
		"wait ship:4 count:10@1":               "6",
		"ship:4 count:10@1":                    "10",
		"ship:1 wait ship:2 ship:3 count:20@2": "15",
		"wait ship:4 return:1 count:10@1":      "7",
		"wait adjust:-2 adjust:5 count:1@1":    "4",
		"wait transfer:3 count:10@1":           "7",
		"wait ship:4 count:3@1":                "0",
		"wait hold:4 count:9@1":                "9",
		"hold:4 count:1 dispatch count:10@2":   "6",
		"wait count:5 count:8@1":               "5",
		"wait count:10 count:42@1":             "10",
		"wait count:10@2 count:8@1":            "10",
		"wait ship:1 count:5@1 count:8@1":      "7",
		"wait transfer:10 drop count:10@1":     "invalid_request",
		"transfer:10 wait drop count:3@2":      "3",
		"count:8@2":                            "invalid_request",
		"count:8@-167":                         "10",
		"count:8@-168":                         "invalid_request",
	} {
		s := newChain(t, "A@north:10")
		var code Code
		for _, entry := range strings.Fields(history) {
			s.now = s.now.Add(time.Hour)
			code = s.happen(entry)
		}
		onHand := s.levels.of(s.items.get("A")).at("north").OnHand
		if got := cmp.Or(string(code), strconv.FormatInt(onHand, 10)); got != want {
			t.Errorf("%s: got %s, want %s", history, got, want)
		}
	}
}

func (s *shop) happen(entry string) Code {
	verb, rest, _ := strings.Cut(entry, ":")
	number, hour, earlier := strings.Cut(rest, "@")
	n, _ := strconv.ParseInt(number, 10, 64)
	key := s.now.String()
	clear(s.checkpoints.fresh) // Each entry stands for a commit of its own.
	switch verb {
	case "hold":
		s.paidOrder("A:"+number, "")
	case "ship":
		s.must(StepRequest{OrderID: s.paidOrder("A:"+number, "").ID, Step: Ship}.Command())
	case "dispatch":
		s.must(StepRequest{OrderID: s.lastOrder(), Step: Ship}.Command())
	case "return":
		s.must(ReturnRequest{OrderID: s.lastOrder(), Ref: key, Lines: unitsIn("A:" + number), Restock: true}.Command())
	case "adjust":
		s.must(AdjustmentRequest{Key: key, SKU: "A", Delta: n}.Command())
	case "transfer":
		return s.transfer("south", n)
	case "drop":
		s.must(RemovalRequest{SKU: "A", Location: "north"}.Command())
	case "count":
		r := StockRequest{SKU: "A", Location: "north", OnHand: &n}
		if earlier {
			hours, _ := time.ParseDuration(hour + "h")
			r.AsOf = new(epoch.Add(hours))
			s.loadCheckpoint(firstCheckpointAfter("A", "north", *r.AsOf))
		}
		return codeIn(s.try(r.Command()))
	}
	return ""
}

func (s *shop) lastOrder() OrderID { return s.orders.written[len(s.orders.written)-1] }

// loadCheckpoint answers a range from the documents that the ledger has made, as a store would.
func (s *shop) loadCheckpoint(r Range) {
	listed := slices.DeleteFunc(slices.Clone(s.checkpoints.added), func(d Document) bool { return d.Name < r.From || d.Name >= r.To })
	slices.SortFunc(listed, func(a, b Document) int { return cmp.Compare(a.Name, b.Name) })
	s.Fill(Records{Listings: []Listing{{Range: r, Documents: listed[:min(len(listed), r.Limit)]}}}, s.now)
}

func TestACountAllowsForInstancesWhoseClocksDisagree(t *testing.T) {
	s := newChain(t, "A@north:10")
	s.now = epoch.Add(2 * time.Hour)
	s.happen("adjust:-4")
	s.now = s.now.Add(-2 * time.Millisecond)
	s.happen("adjust:-1")
	if code := s.happen("count:10@1"); code != "" || s.items.get("A").OnHand != 5 {
		t.Errorf("got %q, and %d on hand", code, s.items.get("A").OnHand)
	}
}

func TestACountOfFormat1OutranksAnEarlierOne(t *testing.T) {
	l := NewLedger(1, Policy{}, 0)
	l.Fill(Records{Feed: Feed{Last: 2}, Items: []Item{{SKU: "A", OnHand: 3, Since: 1}}}, epoch.Add(3*time.Hour))
	s := &shop{l, t}
	s.must(Recall(Event{Position: Position{Seq: 2}, Type: StockSet, At: epoch.Add(2 * time.Hour), Stock: []Delta{{SKU: "A", Counts: Counts{OnHand: -7}}}}), nil)
	if result := s.must(StockRequest{SKU: "A", OnHand: new(int64(10)), AsOf: new(epoch.Add(time.Hour))}.Command()); result.Stock.Item.OnHand != 3 {
		t.Errorf("%d on hand", result.Stock.Item.OnHand)
	}
}

func TestCountsOfOneTimeGoOnOnceTheirFirstEventIsTheOldestKept(t *testing.T) {
	for age, want := range map[time.Duration]Code{time.Minute: "", 2 * time.Hour: InvalidRequest} {
		l := NewLedger(1, Policy{Retain: 30 * 24 * time.Hour}, 0)
		oldest := Event{Position: Position{Seq: 8}, At: epoch}
		l.Fill(Records{Feed: Feed{Trimmed: Position{Seq: 7}, Last: 8}, Events: []Event{oldest}}, epoch)
		s := &shop{l, t}
		request := StockRequest{SKU: "A", OnHand: new(int64(3)), AsOf: new(epoch.Add(-age))}
		if got := codeIn(s.try(request.Command())); got != want {
			t.Errorf("a count of %s ago: got %q, want %q", age, got, want)
		}
	}
}
