package embedded

import (
	"hash/maphash"
	"math/bits"
)

// A filter of n keys takes n bytes, and is wrong about 3% of absent keys once it is full.
const (
	keysPerWord = 8
	bitsOfAKey  = 4
)

// A keyFilter is a Bloom filter that has all bits of a key in one word.
// A key then costs one miss of the processor's cache, and not one for each bit.
type keyFilter struct {
	seed  maphash.Seed
	words []uint64
}

func newKeyFilter(capacity uint) *keyFilter {
	return &keyFilter{seed: maphash.MakeSeed(), words: make([]uint64, capacity/keysPerWord)}
}

// locate picks the word by the high bits of the key's hash, and the bits in that word by its low ones.
func (f *keyFilter) locate(key []byte) (word *uint64, mask uint64) {
	hash := maphash.Bytes(f.seed, key)
	index, _ := bits.Mul64(hash, uint64(len(f.words)))
	for range bitsOfAKey {
		mask |= 1 << (hash % 64)
		hash /= 64
	}
	return &f.words[index], mask
}

func (f *keyFilter) mayHave(key []byte) bool {
	word, mask := f.locate(key)
	return *word&mask == mask
}

// add reports whether the key may have been there before.
func (f *keyFilter) add(key []byte) bool {
	word, mask := f.locate(key)
	known := *word&mask == mask
	*word |= mask
	return known
}
