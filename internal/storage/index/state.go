package index

import (
	"cmp"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
)

// StateKey names the document that holds a tenant's [State].
var StateKey = domain.DocumentKey{Kind: "index"}

// A State is what is known about a tenant's indexes as a whole.
type State struct {
	// Unindexed is the number up to which orders and events have no entries in the common indexes yet.
	Unindexed uint64 `cbor:"1,keyasint,omitempty"`

	// Orders are created in the order of their numbers, but for clocks that disagree or
	// step back. Skew is the most milliseconds by which an indexed order is older than one
	// before it. With it, a search by time needs no index and yet misses no order.
	Skew     int64       `cbor:"2,keyasint,omitempty"`
	Earliest record.Time `cbor:"3,keyasint,omitempty"`
	Latest   record.Time `cbor:"4,keyasint,omitempty"`

	// Receipts counts the receipts that commits have written, which tells a sweep whether it is worth its cost.
	Receipts int64 `cbor:"5,keyasint,omitempty"`

	Census Census `cbor:"6,keyasint,omitzero"`

	// Stored is false for a tenant that has had no commit, or only those of format 1.
	Stored bool `cbor:"-"`
}

// StateIn returns the state among records that were loaded with [StateKey].
func StateIn(found domain.Records) (state State, err error) {
	state = State{Unindexed: found.Feed.Last}
	if i := slices.IndexFunc(found.Documents, isState); i >= 0 {
		state, err = decodeState(found.Documents[i])
	}
	state.Census.begin(found.Feed.Last)
	return state, err
}

func isState(d domain.Document) bool { return d.DocumentKey == StateKey }

func decodeState(d domain.Document) (State, error) {
	state := State{Stored: true}
	err := record.Decode(d.Value, &state)
	return state, err
}

// Document returns the state as a change stores it. A restore begins with one that leaves all to a [Filler].
func (s State) Document() domain.Document {
	return domain.Document{DocumentKey: StateKey, Value: record.Encode(&s)}
}

// MaxSkew returns Skew as a duration.
func (s State) MaxSkew() time.Duration { return time.Duration(s.Skew) * time.Millisecond }

// noteNewest takes in an order whose number is above all that are indexed.
func (s *State) noteNewest(o *domain.Order) {
	at := s.widen(o)
	s.Skew = max(s.Skew, int64(s.Latest-at))
}

// noteOldest takes in an order whose number is below all that are indexed.
func (s *State) noteOldest(o *domain.Order) {
	at := s.widen(o)
	s.Skew = max(s.Skew, int64(at-s.Earliest))
}

func (s *State) widen(o *domain.Order) record.Time {
	at := record.NewTime(o.CreatedAt)
	s.Earliest = min(cmp.Or(s.Earliest, at), at)
	s.Latest = max(s.Latest, at)
	return at
}
