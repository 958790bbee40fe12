package etcd

import (
	"encoding/binary"
	"strings"

	"github.com/orderd/orderd/adapters/kv"
)

// A window is the keys from from up to, but without, to.
type window struct{ from, to string }

// windows cuts a range into parts, in the order of the scan, of which the first
// is likely to fill a page. Whatever the limit, etcd counts every key of a
// range, and to reverse a range it loads all of it; so a page would cost what is
// stored. The cuts are guesses from the keys' shape, and a bad one costs only time.
func windows(r kv.Range) []window {
	var parts []window
	rest := window{r.From, r.To}
	for _, cut := range cuts(r) {
		switch {
		case cut <= rest.from || cut >= rest.to:
		case r.Reverse:
			parts = append(parts, window{cut, rest.to})
			rest.to = cut
		default:
			parts = append(parts, window{rest.from, cut})
			rest.from = cut
		}
	}
	return append(parts, rest)
}

const (
	// growth is how much wider each window of a reverse scan is than the one before.
	growth = 8

	// blockReach is more than the events in a block, which is named by its last.
	blockReach = 256

	// oneByte is the share of a table of hashes that starts with one byte. Serial numbers stay below it.
	oneByte = 1 << 56
)

func cuts(r kv.Range) []string {
	last := len(r.To) - 1
	switch {
	case r.Reverse && strings.HasPrefix(r.To, r.From):
		return cutsBelow(r.From, leadingNumber(r.To[len(r.From):]), uint64(r.Limit))
	case !r.Reverse && len(r.From) > len(r.To) && r.From[:last] == r.To[:last]:
		// The range runs from inside a table to its end.
		return cutsAbove(r.From[:len(r.To)], leadingNumber(r.From[len(r.To):]), uint64(r.Limit))
	}
	return nil
}

// cutsBelow suits an index of orders, whose serial numbers have gaps.
func cutsBelow(prefix string, top, limit uint64) []string {
	var keys []string
	for width := 2 * max(limit, 1); width < top && top < oneByte; width *= growth {
		keys = append(keys, numbered(prefix, top-width))
	}
	return keys
}

// cutsAbove suits events, whose numbers have no gaps, and hashes, which are spread evenly.
func cutsAbove(prefix string, start, limit uint64) []string {
	if start < oneByte {
		return []string{numbered(prefix, start+limit+1), numbered(prefix, start+limit+blockReach)}
	}
	return []string{numbered(prefix, start+oneByte), numbered(prefix, start+16*oneByte)}
}

func leadingNumber(name string) uint64 {
	var number [8]byte
	copy(number[:], name)
	return binary.BigEndian.Uint64(number[:])
}

func numbered(prefix string, number uint64) string {
	return string(binary.BigEndian.AppendUint64([]byte(prefix), number))
}
