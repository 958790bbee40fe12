package stockfile

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// A Resumption is the flags with which an import goes on as it began, and their values.
type Resumption map[string]string

// Resumption returns what to add to the options of an import that was cut off.
func (p *Plan) Resumption() Resumption {
	asOf := p.asOf()
	if p.options.Counts == countsAvailable {
		// Orders hold other units by then. The later date of a count that is written keeps it from being worked out again.
		asOf = asOf.Add(-time.Millisecond)
	}
	flags := Resumption{"as-of": asOf.Format(time.RFC3339Nano)}
	switch {
	case p.fillsShop():
		maps.Copy(flags, Resumption{"overwrite": "true", "create-locations": "true", "set-terms": "true"})
	case p.layout.exported != 0 && p.options.AsOf.IsZero():
		flags["keep-conflicts"] = "true"
	}
	return flags
}

func (r Resumption) String() string {
	var words []string
	for _, flag := range slices.Sorted(maps.Keys(r)) {
		words = append(words, strings.TrimSuffix("--"+flag+" "+r[flag], " true"))
	}
	return strings.Join(words, " ")
}
