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
	respelled bool   // some row spells it another way

	priority *int64 // nil unless the file has one
	sells    *bool
}

// A locationIndex numbers the locations that a file names. Spellings that differ only
// in letter case, in _ for a space, or in how accents are stored, are one location, unless they are exact.
type locationIndex struct {
	exact   bool
	numbers map[string]int32
	all     []location
	room    *allowance
}

func locationKey(name string) string {
	return strings.ReplaceAll(strings.ToLower(norm.NFKC.String(strings.TrimSpace(name))), "_", " ")
}

func (l *locationIndex) key(name string) string {
	if l.exact {
		return name
	}
	return locationKey(name)
}

func (l *locationIndex) number(cell string) int32 {
	cell = cell[:min(len(cell), maxNameCellBytes)]
	name := unmark(cell)
	key := l.key(name)
	n, known := l.numbers[key]
	if !known {
		l.room.left -= keptOverhead + len(key) + len(name)
		n = int32(len(l.all))
		l.numbers[strings.Clone(key)] = n
		l.all = append(l.all, location{name: strings.Clone(name), isTotal: totalLabel.MatchString(cell)})
	}
	if name != l.all[n].name {
		l.all[n].respelled = true
	}
	return n
}

func (l *locationIndex) has(name string) bool {
	_, known := l.numbers[l.key(name)]
	return known
}

func (l *locationIndex) is(number int32, name string) bool {
	n, known := l.numbers[l.key(name)]
	return known && n == number
}

func (l *locationIndex) names() []string {
	names := make([]string, len(l.all))
	for i, location := range l.all {
		names[i] = location.name
	}
	return names
}

// readSetting takes one of a location's settings from a cell, on which the location's rows must agree.
func readSetting[T comparable](setting **T, cell string, parse func(string) (T, error)) error {
	if cell == "" {
		return nil
	}
	value, err := parse(cell)
	if err == nil && *setting != nil && **setting != value {
		err = fmt.Errorf("an earlier row of this location has %v: give all its rows the same", **setting)
	}
	*setting = &value
	return err
}
