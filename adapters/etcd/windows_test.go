package etcd

import (
	"math"
	"slices"
	"testing"

	"github.com/orderd/orderd/adapters/kv"
)

func TestWindowsTileTheRangeAndStartNarrow(t *testing.T) {
	for name, c := range map[string]struct {
		scan  kv.Range
		first window
	}{
		"events":           {kv.Range{From: numbered("e", 7), To: "f", Limit: 10}, window{numbered("e", 7), numbered("e", 18)}},
		"hashes":           {kv.Range{From: "o\x10", To: "p", Limit: 10}, window{"o\x10", numbered("o", 0x11<<56)}},
		"the last hashes":  {kv.Range{From: "o\xff", To: "p", Limit: 10}, window{"o\xff", "p"}},
		"a whole table":    {kv.Range{From: "o", To: "p", Limit: 10}, window{"o", "p"}},
		"newest orders":    {kv.Range{From: "s", To: numbered("s", 1e6), Reverse: true, Limit: 10}, window{numbered("s", 1e6-20), numbered("s", 1e6)}},
		"few orders":       {kv.Range{From: "s", To: numbered("s", 5), Reverse: true, Limit: 10}, window{"s", numbered("s", 5)}},
		"no highest order": {kv.Range{From: "s", To: numbered("s", math.MaxUint64), Reverse: true, Limit: 10}, window{"s", numbered("s", math.MaxUint64)}},
	} {
		parts := windows(c.scan)
		if parts[0] != c.first {
			t.Errorf("%s: the first window is %q, want %q", name, parts[0], c.first)
		}
		if c.scan.Reverse {
			slices.Reverse(parts)
		}
		reached := c.scan.From
		for _, part := range parts {
			if part.from != reached || part.to <= part.from {
				t.Errorf("%s: %q does not follow %q", name, part, reached)
			}
			reached = part.to
		}
		if reached != c.scan.To {
			t.Errorf("%s: the windows end at %q, want %q", name, reached, c.scan.To)
		}
	}
}
