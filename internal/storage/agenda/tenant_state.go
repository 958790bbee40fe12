package agenda

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
)

// StateKey names the document in which a tenant keeps its claims.
var StateKey = domain.DocumentKey{Kind: "agenda"}

// A tenantState is what every commit must know about its tenant beyond the shop's own records.
type tenantState struct {
	Claims []claim `cbor:"1,keyasint,omitempty"`

	// Closed is why the tenant takes no writes, if it takes none.
	Closed Closure `cbor:"2,keyasint,omitempty"`

	// Epoch is drawn anew whenever there is no state, so no two lives of a name share one.
	Epoch domain.Epoch `cbor:"3,keyasint,omitempty"`

	// absent is true of a tenant that has nothing at all.
	absent bool
}

type claim struct {
	Topic   Topic       `cbor:"1,keyasint"`
	At      record.Time `cbor:"2,keyasint,omitempty"` // 0 if there is no entry
	Nonce   uint64      `cbor:"3,keyasint,omitempty"`
	OnEvent bool        `cbor:"4,keyasint,omitempty"`
}

func isState(d domain.Document) bool { return d.DocumentKey == StateKey }

// stateIn takes a document that cannot be read for none, which only makes the next commit enter the tenant again.
func stateIn(found domain.Records) tenantState {
	var s tenantState
	i := slices.IndexFunc(found.Documents, isState)
	if i < 0 || record.Decode(found.Documents[i].Value, &s) != nil {
		return tenantState{Epoch: newEpoch(), absent: i < 0 && found.Feed == domain.Feed{}}
	}
	return s
}

func (s *tenantState) document() domain.Document {
	return domain.Document{DocumentKey: StateKey, Value: record.Encode(s)}
}

func (s *tenantState) claim(topic Topic) claim {
	for _, c := range s.Claims {
		if c.Topic == topic {
			return c
		}
	}
	return claim{Topic: topic}
}

// set replaces the topic's claim with one on a new entry, which the caller must write before the state.
func (s *tenantState) set(topic Topic, need Need) claim {
	c := claim{Topic: topic, OnEvent: need.OnEvent}
	if !need.At.IsZero() {
		c.At = entryTime(need.At)
		c.Nonce = rand.Uint64()
	}
	s.Claims = slices.DeleteFunc(s.Claims, func(old claim) bool { return old.Topic == topic })
	if c.At != 0 || c.OnEvent {
		s.Claims = append(s.Claims, c)
	}
	return c
}

func entryTime(at time.Time) record.Time { return max(record.NewTime(at), 1) }

// covers reports whether the claim's entry is due by the time, which is zero for never.
func (c claim) covers(at time.Time) bool {
	if at.IsZero() {
		return true
	}
	return c.At != 0 && c.At <= entryTime(at)
}

// entries returns the claim's entry, if it has one.
func (c claim) entries(tenant domain.Tenant) []entry {
	if c.At == 0 {
		return nil
	}
	return []entry{{topic: c.Topic, at: c.At, nonce: c.Nonce, tenant: tenant}}
}
