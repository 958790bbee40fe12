package app

import (
	"encoding/binary"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/cursor"
)

var (
	orderCursors = seqCursors("orders")
	stockCursors = cursor.Kind[string]{
		List:   "stock",
		Encode: func(sku string) []byte { return []byte(sku) },
		Decode: func(b []byte) (string, bool) {
			sku, err := domain.CleanName("cursor", string(b))
			return sku, err == nil
		},
	}
)

// seqCursors returns the cursors of a list whose places are the numbers of events.
func seqCursors(list string) cursor.Kind[uint64] {
	return cursor.Kind[uint64]{
		List:   list,
		Encode: func(seq uint64) []byte { return binary.AppendUvarint(nil, seq) },
		Decode: func(b []byte) (uint64, bool) {
			seq, size := binary.Uvarint(b)
			return seq, size > 0 && size == len(b)
		},
	}
}
