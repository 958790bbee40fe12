package kv

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
)

// eventKind is that of the documents that hold events. Each is named by the number of its last event.
const eventKind domain.Kind = "e"

// These keep a block small, since a reader of one event reads all of its block.
const (
	maxBlockEvents = 64
	maxBlockDeltas = 256
)

// An eventBlock is consecutive events of one commit.
type eventBlock struct {
	Stamp  record.Stamp   `cbor:"1,keyasint"`
	At     record.Time    `cbor:"2,keyasint"`
	Events []record.Event `cbor:"3,keyasint"`
}

func blockKey(last uint64) Key {
	return documentKey(domain.DocumentKey{Kind: eventKind, Name: seqName(last)})
}

// blockEnd returns the number of the last event in a block.
func blockEnd(entry Entry) (uint64, error) {
	name := strings.TrimPrefix(entry.Name, kindPrefix(eventKind))
	if len(name) != len(seqName(0)) {
		return 0, errCorrupt
	}
	return binary.BigEndian.Uint64([]byte(name)), nil
}

// events puts events into blocks.
func (b *writeBuilder) events(events []domain.Event) {
	block := eventBlock{Events: make([]record.Event, 0, min(len(events), maxBlockEvents))}
	for len(events) > 0 {
		n := blockLength(events)
		block.Stamp = record.Stamp(events[0].Stamp)
		block.At = record.NewTime(events[0].At)
		block.Events = block.Events[:n]
		for i := range n {
			block.Events[i] = record.NewEvent(&events[i])
		}
		record.Append(&b.buffer, &block)
		b.put(blockKey(events[n-1].Seq), b.take())
		events = events[n:]
	}
}

func eventWrites(events []domain.Event) []Write {
	var b writeBuilder
	b.events(events)
	return b.writes
}

// blockLength returns how many of the first events can share a block.
func blockLength(events []domain.Event) int {
	first := &events[0]
	deltas, size := len(first.Stock), first.Size()
	for n := 1; n < len(events); n++ {
		e := &events[n]
		deltas += len(e.Stock)
		size += e.Size()
		follows := e.Seq == first.Seq+uint64(n) && e.Stamp == first.Stamp && e.At.Equal(first.At)
		if !follows || n == maxBlockEvents || deltas > maxBlockDeltas || size > domain.MaxEventGroupSize {
			return n
		}
	}
	return len(events)
}

func decodeBlock(entry Entry) ([]domain.Event, error) {
	var block eventBlock
	last, err := blockEnd(entry)
	if err == nil {
		err = record.Decode(entry.Value, &block)
	}
	if err == nil && (len(block.Events) == 0 || uint64(len(block.Events)) > last) {
		err = errCorrupt
	}
	if err != nil {
		return nil, fmt.Errorf("read the events up to number %d: %w", last, err)
	}
	events := make([]domain.Event, len(block.Events))
	for i := range block.Events {
		stored := &block.Events[i]
		stored.Seq = last - uint64(len(events)-1-i)
		stored.Stamp = block.Stamp
		stored.At = block.At
		events[i] = stored.Domain()
	}
	return events, nil
}
