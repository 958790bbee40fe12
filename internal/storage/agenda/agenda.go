// Package agenda declares the list of when each tenant next needs attention, so that an idle one costs nothing.
//
// The list has an entry for each chore that a tenant is waiting for, in order of time. The tenant
// itself stores a claim: which entry stands for it. Three rules keep an entry from being lost,
// whatever crashes and whoever races:
//
//   - A commit that needs attention sooner than the claim says writes a new entry first, and
//     then the claim, in that same commit. Every other commit pays nothing.
//   - An entry's name is new for each attempt to commit.
//   - An entry is removed only after it was seen, and a later commit to its tenant left another
//     claim. That commit also defeats any attempt that was still about to claim the entry.
//
// So an entry may be early or needless, and a claim always has its entry.
// Package commit writes the entries, and package chore serves them.
package agenda

import (
	"time"

	"github.com/orderd/orderd/domain"
)

// A Topic is what a tenant can need attention for. It is the kind of its entries, so it is part of the storage format.
type Topic domain.Kind

// The topics. [State.Enter] enters the first four by itself, also where no instance serves them yet.
const (
	Holds     Topic = "holds"     // at the earliest deadline
	Retention Topic = "retention" // at the time of the oldest event
	Mirror    Topic = "mirror"    // at once after any change
	Erasures  Topic = "erasures"  // at once while a customer is to be erased

	Indexes  Topic = "indexes"
	Deletion Topic = "deletion"
	Webhooks Topic = "webhooks"
)

// Topics are all of them.
var Topics = []Topic{Holds, Retention, Mirror, Erasures, Indexes, Deletion, Webhooks}

// AtOnce is a time that is due by every clock.
var AtOnce = time.UnixMilli(1)

// A Need is when a tenant next needs attention. The zero Need is never.
type Need struct {
	At time.Time

	// OnEvent asks for attention also as soon as the tenant has a new event.
	OnEvent bool
}
