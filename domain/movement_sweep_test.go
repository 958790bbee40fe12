package domain

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// lookUps loads counts as of an hour past the epoch, and returns the ranges of checkpoints that are read, in order.
func lookUps(t *testing.T, skus []string, stored []Document) (read []Range) {
	t.Helper()
	slices.SortFunc(stored, func(a, b Document) int { return strings.Compare(a.Name, b.Name) })
	var commands []Command
	for _, sku := range skus {
		c, err := StockRequest{SKU: sku, OnHand: new(int64(1)), AsOf: new(epoch.Add(time.Hour))}.Command()
		if err != nil {
			t.Fatal(err)
		}
		commands = append(commands, c)
	}
	l := NewLedger(1, Policy{}, 0)
	for missing := l.Missing(commands...); missing.Len() > 0; missing = l.Missing(commands...) {
		var found Records
		for _, r := range missing.Ranges {
			if r.Kind == checkpointKind {
				listed := slices.DeleteFunc(slices.Clone(stored), func(d Document) bool { return d.Name < r.From || d.Name >= r.To })
				found.Listings = append(found.Listings, Listing{Range: r, Documents: listed[:min(len(listed), r.Limit)]})
				read = append(read, r)
			}
		}
		l.Fill(found, epoch.Add(2*time.Hour))
	}
	return read
}

func movedAt(sku string, afterCount time.Duration, seq int) Document {
	return checkpoint{}.encode(checkpointKey(sku, DefaultLocation, epoch.Add(time.Hour+afterCount), uint64(seq)))
}

func TestOnlyCountsOfSKUsThatHaveMovedSinceAreLookedUp(t *testing.T) {
	stored := []Document{movedAt("A", -time.Minute, 1), movedAt("B", 0, 2), movedAt("C", time.Millisecond, 3), movedAt("CC", time.Minute, 4)}
	read := lookUps(t, []string{"D", "A", "C", "B"}, stored)
	if len(read) != 2 || read[1] != firstCheckpointAfter("C", DefaultLocation, epoch.Add(time.Hour)) {
		t.Errorf("read %+v", read)
	}
}

func TestASweepHidesNoMovement(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sku := func() string { return fmt.Sprint("S", random.IntN(25)) }
	for range 500 {
		skus := []string{sku(), sku(), sku(), sku(), sku()}[:1+random.IntN(5)]
		var stored []Document
		moved := map[string]bool{}
		for seq := range random.IntN(60) {
			name, after := sku(), time.Duration(random.IntN(5)-3)*time.Millisecond
			stored = append(stored, movedAt(name, after, seq))
			moved[name] = moved[name] || after > 0
		}
		read := lookUps(t, skus, stored)
		for _, name := range skus {
			if moved[name] && !slices.Contains(read, firstCheckpointAfter(name, DefaultLocation, epoch.Add(time.Hour))) {
				t.Fatalf("%s of %v has moved, and only %+v were read", name, skus, read)
			}
		}
	}
}
