package stockfile

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A location is one that a file names.
type location struct {
	name      string // as first spelled; empty for the rows that name none
	isTotal   bool   // it looks like the sum of the others
	isWanted  bool   // --location names it
	respelled bool   // some row spells it another way

	priority *int64 // nil unless the file has one
	sells    *bool
}

// locationKey is the same for spellings that differ only in letter case, in _ for a space, or in how accents are stored.
func locationKey(name string) string {
	return strings.ReplaceAll(strings.ToLower(norm.NFKC.String(strings.TrimSpace(name))), "_", " ")
}

// numberLocation returns a location's place in the sheet's list, to which it adds a new one.
func (r *reader) numberLocation(cell string) int32 {
	cell = cell[:min(len(cell), maxNameCellBytes)]
	name := unmark(cell)
	key, wanted := name, r.options.Location
	if !r.hasExactLocations() {
		key, wanted = locationKey(key), locationKey(wanted)
	}
	n, known := r.locationNumbers[key]
	if !known {
		r.spendNames(keptOverhead + len(key) + len(name))
		n = int32(len(r.locations))
		r.locationNumbers[strings.Clone(key)] = n
		r.locations = append(r.locations, location{name: strings.Clone(name), isTotal: totalLabel.MatchString(cell), isWanted: key == wanted})
	}
	if name != r.locations[n].name {
		r.locations[n].respelled = true
	}
	return n
}

func (r *reader) isElsewhere() bool {
	number := r.numberLocation(r.layout.location.of(r.cells))
	return !r.locations[number].isWanted
}

func (r *reader) checkWantedLocation() error {
	if r.options.Location == "" || r.layout.hasLocationColumns() {
		return nil
	}
	var all []string
	for _, l := range r.locations {
		if l.isWanted {
			return nil
		}
		all = append(all, l.name)
	}
	return fmt.Errorf("no row is at --location %s: the file has %s", quote(r.options.Location), quoteAll(all))
}

func (r *reader) readLocation(cell string) int32 {
	l, number := &r.layout, r.numberLocation(cell)
	at := &r.locations[number]
	if at.isTotal && r.options.Location == "" {
		r.refuse(l.location, fmt.Errorf(
			"%s looks like the sum of other locations: read only it with --location, or leave it out with --skip-rows %d",
			quote(cell), r.row))
	}
	if l.byLocation && at.name != "" {
		_, err := cleanName("location", at.name, r.row)
		r.refuse(l.location, err)
	}
	readSetting(r, l.priority, &at.priority, parsePriority)
	readSetting(r, l.sells, &at.sells, parseTruth)
	return number
}

// readSetting takes one of a location's settings from a column, on which the location's rows must agree.
func readSetting[T comparable](r *reader, c column, setting **T, parse func(string) (T, error)) {
	if c.of(r.cells) == "" || !r.layout.byLocation || r.refused {
		return
	}
	value, err := parse(c.of(r.cells))
	r.refuse(c, err)
	if *setting != nil && **setting != value {
		r.refuse(c, fmt.Errorf("an earlier row of this location has %v: give all its rows the same", **setting))
	}
	*setting = &value
}
