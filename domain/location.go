package domain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// DefaultLocation is the location that every tenant has.
const DefaultLocation = "default"

// A Location is a place that keeps stock.
type Location struct {
	ID       string `json:"id"`
	Priority int64  `json:"priority"` // orders go to lower ones first
	Sells    bool   `json:"sells"`    // whether orders that name no location may draw on it

	// Levels is the number of items that have a level here. The default location does not count them.
	Levels int64 `json:"levels,omitzero"`
}

func compareLocations(a, b Location) int {
	return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.ID, b.ID))
}

// A directory is a tenant's locations. It is never modified.
type directory struct {
	all     []Location // by priority
	selling []Location // likewise
	byID    map[string]Location
}

var defaultOnly = newDirectory([]Location{{ID: DefaultLocation, Sells: true}})

func newDirectory(locations []Location) *directory {
	slices.SortFunc(locations, compareLocations)
	d := &directory{all: locations, byID: make(map[string]Location, len(locations))}
	for _, location := range locations {
		d.byID[location.ID] = location
		if location.Sells {
			d.selling = append(d.selling, location)
		}
	}
	return d
}

func (d *directory) others(id string) []Location {
	return slices.DeleteFunc(slices.Clone(d.all), func(location Location) bool { return location.ID == id })
}

func (d *directory) with(location Location) *directory {
	return newDirectory(append(d.others(location.ID), location))
}

// check refuses the first name that is not a location. An empty name stands for none.
func (d *directory) check(ids ...string) error {
	for _, id := range ids {
		if _, known := d.byID[id]; !known && id != "" {
			detail := fmt.Sprintf("there is no location %q: check its spelling and case, or create it first", id)
			return &Refusal{Code: UnknownLocation, Detail: detail}
		}
	}
	return nil
}

// Locations returns a tenant's locations, in the order in which orders go to them.
func Locations(load func(Keys) (Records, error)) ([]Location, error) {
	l := NewLedger(0, Policy{}, 0)
	found, err := load(l.Missing())
	if err != nil {
		return nil, err
	}
	l.Fill(found, l.now)
	return slices.Clone(l.directory.present().all), l.Err()
}

// A locationShelf has the one document of a tenant's locations.
type locationShelf struct {
	table[DocumentKey, directory]
}

var locationsKey = DocumentKey{Kind: LocationsKind}

func (*locationShelf) kind() Kind              { return LocationsKind }
func (*locationShelf) fillRange(Listing) error { return nil }

func (s *locationShelf) need(missing *Keys) { s.want(locationsKey, &missing.Documents) }

func (s *locationShelf) fill(d Document) error {
	locations, err := decodeDocument[[]Location](d)
	if err == nil {
		s.store(d.DocumentKey, newDirectory(*locations))
	}
	return err
}

func (s *locationShelf) write(c *Change) {
	if s.written != nil {
		c.Documents = append(c.Documents, encodeDocument(locationsKey, &s.present().all))
	}
}

func (s *locationShelf) present() *directory { return cmp.Or(s.get(locationsKey), defaultOnly) }

func (s *locationShelf) save(location Location) { s.put(locationsKey, s.present().with(location)) }

func (s *locationShelf) remove(id string) { s.put(locationsKey, newDirectory(s.present().others(id))) }

// addToLevels keeps the number that says whether a location can be removed.
func (s *locationShelf) addToLevels(id string, change int64) {
	if id == DefaultLocation {
		return
	}
	location := s.present().byID[id]
	location.Levels += change
	s.save(location)
}

func (*locationShelf) check(document Document) error {
	locations, err := decodeStrictly[[]Location](document)
	if err != nil {
		return err
	}
	d := newDirectory(locations)
	for _, location := range d.all {
		if err := cmp.Or(checkStoredName("id", location.ID), checkPriority(&location.Priority)); err != nil {
			return err
		}
	}
	_, hasDefault := d.byID[DefaultLocation]
	switch {
	case document.Name != "":
		return errMisnamed
	case !hasDefault || len(d.byID) != len(d.all) || len(d.all) > MaxLocations:
		return errors.New("the locations lack the default one, repeat one, or are too many")
	}
	return nil
}

func checkPriority(priority *int64) error {
	return checkOptionalRange("priority", priority, -MaxPriority, MaxPriority)
}

// cleanLocations checks the list of locations that an order names.
func cleanLocations(sent []string) ([]string, error) {
	if len(sent) > MaxLocations {
		return nil, Invalid("locations must hold at most %d entries", MaxLocations)
	}
	var ids []string
	for i, name := range sent {
		id, err := CleanName(fmt.Sprintf("locations[%d]", i), name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(ids, id) {
			return nil, Invalid("locations names %q twice: name each once", id)
		}
		ids = append(ids, id)
	}
	return ids, nil
}
