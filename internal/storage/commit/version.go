package commit

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/orderd/orderd/ports"
)

// idBytes is the length of a commit's random ID. A version holds those of the latest commits, newest first.
const idBytes = 8

// next returns the version that a new commit on top of v makes.
func next(v ports.Version) ports.Version {
	id := binary.BigEndian.AppendUint64(make([]byte, 0, idBytes), rand.Uint64())
	kept := v.Commits[:min(len(v.Commits), ports.MaxCommitsBytes-idBytes)]
	return ports.Version{Number: v.Number + 1, Commits: string(id) + kept}
}

// includes reports whether the commit that made the version mine is in v's
// past, and whether v remembers enough commits to tell.
func includes(v, mine ports.Version) (included, known bool) {
	if v.Number < mine.Number {
		return false, true
	}
	age := v.Number - mine.Number
	if age >= uint64(len(v.Commits)/idBytes) {
		return false, false
	}
	return v.Commits[age*idBytes:][:idBytes] == mine.Commits[:idBytes], true
}
