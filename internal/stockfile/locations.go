package stockfile

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// locations numbers the places that a file names. Spellings that differ only
// in letter case, or in how accents are stored, are one place.
type locations struct {
	numbers map[string]int
	names   []string // as first spelled
}

func locationKey(name string) string {
	return strings.ToLower(norm.NFKC.String(strings.TrimSpace(name)))
}

func (l *locations) number(name string) int {
	key := locationKey(name)
	n, known := l.numbers[key]
	if !known {
		n = len(l.names)
		l.numbers[strings.Clone(key)], l.names = n, append(l.names, strings.Clone(name))
	}
	return n
}

func (l *locations) has(name string) bool {
	_, known := l.numbers[locationKey(name)]
	return known
}

func (l *locations) is(number int, name string) bool {
	n, known := l.numbers[locationKey(name)]
	return known && n == number
}
