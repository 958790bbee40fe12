package kv

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/orderd/orderd/domain"
)

// reviseEvents returns the writes that replace events where they lie: each block whole, and an event of format 1 in that format.
func reviseEvents(ctx context.Context, read readFunc, revisions []domain.EventRevision) ([]Write, error) {
	if len(revisions) == 0 {
		return nil, nil
	}
	revised := make(map[uint64]*domain.Event, len(revisions))
	var query Query
	for i := range revisions {
		e := &revisions[i].After
		revised[e.Seq] = e
		query.Scans = append(query.Scans, run{e.Seq, e.Seq}.scans()...)
	}
	reply, err := read(ctx, query)
	if err != nil {
		return nil, err
	}
	var writes []Write
	blocks := make(map[string]Entry)
	for i := range revisions {
		old, holding := reply.Pages[scansPerRun*i], reply.Pages[scansPerRun*i+1]
		if len(old) > 0 {
			value := encodeOldEvent(&revisions[i].After)
			writes = append(writes, Write{Key: Key{OldEvents, old[0].Name}, Value: value, Replaces: old[0].Value})
		} else if len(holding) > 0 {
			blocks[holding[0].Name] = holding[0]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		events, err := decodeBlock(blocks[name])
		if err != nil {
			return nil, err
		}
		for i := range events {
			events[i] = *cmp.Or(revised[events[i].Seq], &events[i])
		}
		writes = append(writes, eventWrites(events)...)
	}
	return writes, nil
}
