package embedded

import (
	"fmt"
	"testing"
)

func TestAFullFilterHasAllOfItsKeysAndFewOthers(t *testing.T) {
	const capacity = 1 << 16
	filter := newKeyFilter(capacity)
	for i := range capacity {
		filter.add(fmt.Append(nil, "stored ", i))
	}
	mistakes := 0
	for i := range capacity {
		if !filter.mayHave(fmt.Append(nil, "stored ", i)) {
			t.Fatalf("key %d is ruled out", i)
		}
		if filter.mayHave(fmt.Append(nil, "absent ", i)) {
			mistakes++
		}
	}
	if mistakes > capacity/20 {
		t.Errorf("%d of %d absent keys are not ruled out", mistakes, capacity)
	}
}
