package agenda

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
)

// StateKey names the document in which a tenant keeps its [State].
var StateKey = domain.DocumentKey{Kind: "agenda"}

// A State is what every commit must know about its tenant beyond the shop's own records.
type State struct {
	Claims []Claim `cbor:"1,keyasint,omitempty"`

	// Closed is why the tenant takes no writes, if it takes none.
	Closed Closure `cbor:"2,keyasint,omitempty"`

	// Epoch is drawn anew whenever there is no state, so no two lives of a name share one.
	Epoch domain.Epoch `cbor:"3,keyasint,omitempty"`

	// Absent is true of a tenant that has nothing at all.
	Absent bool `cbor:"-"`
}

// A Claim says which entry stands for a tenant under one topic.
type Claim struct {
	Topic   Topic       `cbor:"1,keyasint"`
	At      record.Time `cbor:"2,keyasint,omitempty"` // 0 if there is no entry
	Nonce   uint64      `cbor:"3,keyasint,omitempty"`
	OnEvent bool        `cbor:"4,keyasint,omitempty"`
}

// StateIn returns the state among records that were loaded with [StateKey].
// It takes a document that cannot be read for none, which only makes the next commit enter the tenant again.
func StateIn(found domain.Records) State {
	var s State
	i := slices.IndexFunc(found.Documents, func(d domain.Document) bool { return d.DocumentKey == StateKey })
	if i < 0 || record.Decode(found.Documents[i].Value, &s) != nil {
		return State{Epoch: NewEpoch(), Absent: i < 0 && found.Feed == domain.Feed{}}
	}
	return s
}

// NewEpoch returns an epoch that no tenant has been in.
func NewEpoch() domain.Epoch { return domain.Epoch(rand.Uint64()) }

// Document returns the state as a change stores it.
func (s *State) Document() domain.Document {
	return domain.Document{DocumentKey: StateKey, Value: record.Encode(s)}
}

// Claim returns the topic's claim, which has no entry if the tenant needs nothing.
func (s *State) Claim(topic Topic) Claim {
	for _, c := range s.Claims {
		if c.Topic == topic {
			return c
		}
	}
	return Claim{Topic: topic}
}

// Set replaces the topic's claim with one on a new entry, which the caller must write before the state.
func (s *State) Set(topic Topic, need Need) Claim {
	c := Claim{Topic: topic, OnEvent: need.OnEvent}
	if !need.At.IsZero() {
		c.At = entryTime(need.At)
		c.Nonce = rand.Uint64()
	}
	s.Claims = slices.DeleteFunc(s.Claims, func(old Claim) bool { return old.Topic == topic })
	if c.At != 0 || c.OnEvent {
		s.Claims = append(s.Claims, c)
	}
	return c
}

// Enter claims the attention that a change will need and the claims do not cover.
// It returns the new entries, which the caller must write before the state.
func (s *State) Enter(tenant domain.Tenant, change *domain.Change) (entries []Entry) {
	need := func(topic Topic, at time.Time) {
		if old := s.Claim(topic); !old.Covers(at) {
			entries = append(entries, s.Set(topic, Need{At: at, OnEvent: old.OnEvent}).Entries(tenant)...)
		}
	}
	need(Holds, change.Deadline())
	need(Mirror, AtOnce)
	if slices.ContainsFunc(change.Documents, func(d domain.Document) bool { return d.Kind == domain.ErasureKind }) {
		need(Erasures, AtOnce)
	}
	if len(change.Events) == 0 {
		return entries
	}
	need(Retention, change.Events[0].At)
	for _, topic := range Topics {
		if s.Claim(topic).OnEvent {
			need(topic, AtOnce)
		}
	}
	return entries
}

// Covers reports whether the claim's entry is due by the time, which is zero for never.
func (c Claim) Covers(at time.Time) bool {
	return at.IsZero() || c.At != 0 && c.At <= entryTime(at)
}

// Entries returns the claim's entry, if it has one.
func (c Claim) Entries(tenant domain.Tenant) []Entry {
	if c.At == 0 {
		return nil
	}
	return []Entry{{Topic: c.Topic, Tenant: tenant, at: c.At, nonce: c.Nonce}}
}
