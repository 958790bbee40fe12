package domain

import (
	"fmt"
	"slices"
	"strings"
)

// The units that leave a level beyond its count are numbered in turn, up to its Overdrawn. Had a shipment not
// been made, its units would have covered the first of those from its own on. So that no two voids answer for
// the same ones, a level remembers which are covered.

// Spans are ranges of numbers, each without its end, in rising order: "0-2 5-6". They are text, so that a level stays comparable.
type Spans string

// maxSpans bounds a level's record. Forgetting the earliest can only make a void give back less, until the next count.
const maxSpans = 8

type span struct{ from, to int64 }

// list leaves out what it cannot read, which is as safe as forgetting it.
func (s Spans) list() (spans []span) {
	for text := range strings.FieldsSeq(string(s)) {
		var one span
		if _, err := fmt.Sscanf(text, "%d-%d", &one.from, &one.to); err == nil {
			spans = append(spans, one)
		}
	}
	return spans
}

func spansOf(spans ...span) Spans {
	var texts []string
	for _, one := range spans {
		if one.from < one.to {
			texts = append(texts, fmt.Sprintf("%d-%d", one.from, one.to))
		}
	}
	return Spans(strings.Join(texts[max(0, len(texts)-maxSpans):], " "))
}

// cover adds up to so many of the first numbers within a span that are not yet in, and returns how many it found.
func (s Spans) cover(within span, units int64) (_ Spans, found int64) {
	var before, after []span
	covered := span{within.from, within.from + units}
	var already int64
	for _, one := range s.list() {
		switch {
		case one.to < covered.from:
			before = append(before, one)
		case one.from > covered.to:
			after = append(after, one)
		default:
			overlap := one.to - max(one.from, within.from)
			already += overlap
			covered = span{min(covered.from, one.from), covered.to + overlap}
		}
	}
	covered.to = min(covered.to, within.to)
	return spansOf(slices.Concat(before, []span{covered}, after)...), max(0, covered.to-within.from-already)
}
