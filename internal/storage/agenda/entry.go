package agenda

import (
	"encoding/binary"
	"math/rand/v2"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
)

// An Entry is a document of the agenda that has only a name.
type Entry struct {
	Topic  Topic
	Tenant domain.Tenant

	at    record.Time
	nonce uint64
}

// NewEntry returns an entry that no claim stands for.
func NewEntry(topic Topic, tenant domain.Tenant, at time.Time) Entry {
	return Entry{Topic: topic, Tenant: tenant, at: entryTime(at), nonce: rand.Uint64()}
}

const (
	timeBytes  = 8
	nonceBytes = 8
)

func entryTime(at time.Time) record.Time { return max(record.NewTime(at), 1) }

func timeName(at record.Time) []byte { return binary.BigEndian.AppendUint64(nil, uint64(max(at, 0))) }

// Key returns the name of the entry's document.
func (e Entry) Key() domain.DocumentKey {
	name := binary.BigEndian.AppendUint64(timeName(e.at), e.nonce)
	return domain.DocumentKey{Kind: domain.Kind(e.Topic), Name: string(name) + string(e.Tenant)}
}

// ParseEntry undoes [Entry.Key], and reports whether the key is an entry's.
func ParseEntry(key domain.DocumentKey) (Entry, bool) {
	if len(key.Name) <= timeBytes+nonceBytes {
		return Entry{}, false
	}
	name := []byte(key.Name)
	e := Entry{
		Topic:  Topic(key.Kind),
		Tenant: domain.Tenant(name[timeBytes+nonceBytes:]),
		at:     record.Time(binary.BigEndian.Uint64(name)),
		nonce:  binary.BigEndian.Uint64(name[timeBytes:]),
	}
	return e, e.Tenant.Check() == nil
}

// DueBy returns the range of the topic's first entries that are due by a time.
func (t Topic) DueBy(at time.Time, limit int) domain.Range {
	return domain.Range{Kind: domain.Kind(t), To: string(timeName(entryTime(at) + 1)), Limit: limit}
}
