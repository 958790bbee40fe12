package embedded

import (
	"encoding/binary"
	"errors"

	"github.com/cockroachdb/pebble/v2"
)

// Each commit adds a key with its number, and removes that of the commit before. So a database that has
// every commit has two such keys: the anchor, numbered 0, and the latest. Commits that are missing
// from the middle, as those of a lost table are, leave a third behind. A counter would not show that.
const chainStart, chainEnd = "c/", "c0"

var errBrokenChain = errors.New("some of its earlier commits are missing")

func chainKey(number uint64) []byte {
	return binary.BigEndian.AppendUint64([]byte(chainStart), number)
}

// addToChain makes the batch the commit with that number. The first begins a new chain.
func addToChain(batch *pebble.Batch, number uint64) error {
	if number == 1 {
		return errors.Join(
			batch.DeleteRange([]byte(chainStart), []byte(chainEnd), nil),
			batch.Set(chainKey(0), nil, nil),
			batch.Set(chainKey(1), nil, nil))
	}
	// Unlike Delete, this leaves no tombstone once it has met its key.
	return errors.Join(batch.SingleDelete(chainKey(number-1), nil), batch.Set(chainKey(number), nil, nil))
}

// countCommits returns how many commits the database has, or errBrokenChain.
func countCommits(db *pebble.DB) (uint64, error) {
	iter, err := db.NewIter(&pebble.IterOptions{LowerBound: []byte(chainStart), UpperBound: []byte(chainEnd)})
	if err != nil {
		return 0, err
	}
	var numbers []uint64
	for valid := iter.First(); valid; valid = iter.Next() {
		numbers = append(numbers, binary.BigEndian.Uint64(iter.Key()[len(chainStart):]))
	}
	if err := iter.Close(); err != nil || numbers == nil {
		return 0, err
	}
	if len(numbers) != 2 || numbers[0] != 0 {
		return 0, errBrokenChain
	}
	return numbers[1], nil
}
