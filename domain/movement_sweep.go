package domain

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"
)

// sweptPerCount is how many checkpoints a sweep reads for each count: about as many as cost one lookup.
const sweptPerCount = 4

// A sweep is one read of the checkpoints from the least SKU that a commit counts to the greatest. An import
// sends its SKUs in order and few move while it runs, so this spares most of them a lookup of their own.
type sweep struct {
	Range
	least, greatest string
	cutAt           string           // the SKU at which it ran into its limit, if it did
	lastMoved       map[string]int64 // by SKU, in milliseconds; nil until it has been read
}

// widen takes in a SKU, unless the sweep was asked for in an earlier load.
func (s *sweep) widen(sku string, missing *Keys) bool {
	if s.Limit == 0 {
		s.least = sku
		missing.Ranges = append(missing.Ranges, s.Range)
	}
	if s.lastMoved != nil {
		return false
	}
	i := slices.Index(missing.Ranges, s.Range)
	if i < 0 {
		return false
	}
	s.least, s.greatest = min(s.least, sku), max(s.greatest, sku)
	s.Range = Range{Kind: checkpointKind, From: s.least, To: s.greatest + "\x01", Limit: s.Limit + sweptPerCount}
	missing.Ranges[i] = s.Range
	return true
}

func (s *sweep) fill(checkpoints []Document) {
	const timeAndSeq = 16 // the bytes that end a checkpoint's name
	s.lastMoved = map[string]int64{}
	for i, d := range checkpoints {
		sku, rest, _ := strings.Cut(d.Name, "\x00")
		if len(rest) >= timeAndSeq {
			at := binary.BigEndian.Uint64([]byte(rest[len(rest)-timeAndSeq:]))
			s.lastMoved[sku] = max(s.lastMoved[sku], int64(at))
		}
		if i+1 == s.Limit {
			s.cutAt = sku
		}
	}
}

// isStill reports whether the sweep shows that no level of a SKU has moved after t.
func (s *sweep) isStill(sku string, t time.Time) bool {
	swept := s.lastMoved != nil && s.least <= sku && sku <= s.greatest && (s.cutAt == "" || sku < s.cutAt)
	return swept && s.lastMoved[sku] <= t.UnixMilli()
}
