package domain

import (
	"math/rand/v2"
	"testing"
)

// The history is of one level: units come and go, and shipments are voided in any order.
func TestVoidsLeaveWhatALevelWouldHoldWithoutTheShipments(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	type movement struct{ units, overdrawnBefore int64 }
	for round := range 2000 {
		var level Level
		var history []movement
		mayHaveForgotten := false
		for range 10 + round%100 {
			if i := random.IntN(2*len(history) + 1); i < len(history) && history[i].units < 0 {
				var lacking int64
				level.Covered, lacking = level.Covered.cover(span{history[i].overdrawnBefore, level.Overdrawn}, -history[i].units)
				level.OnHand += -history[i].units - lacking
				history[i].units = 0
			} else {
				units := random.Int64N(9) - 5
				history = append(history, movement{units, level.Overdrawn})
				level.Overdrawn += max(0, -level.OnHand-units)
				level.OnHand = max(0, level.OnHand+units)
			}
			var want int64
			for _, m := range history {
				want = max(0, want+m.units)
			}
			mayHaveForgotten = mayHaveForgotten || len(level.Covered.list()) == maxSpans
			if level.OnHand > want || level.OnHand < want && !mayHaveForgotten {
				t.Fatalf("after %v the level is %+v, and should hold %d", history, level, want)
			}
		}
	}
}
