package stockfile

import (
	"fmt"
	"slices"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

// location returns where an entry's count goes, or "" for its SKU's only level.
func (p *Plan) location(e entry) string {
	if !p.layout.byLocation || e.location == noLocation {
		return p.toID
	}
	return p.ids[e.location]
}

// describe names an entry's SKU and location for people.
func (p *Plan) describe(e entry) string { return quote(e.sku) + at(p.location(e)) }

func at(location string) string {
	if location == "" {
		return ""
	}
	return " at " + quote(location)
}

func (p *Plan) resolveLocations() (err error) {
	if !p.layout.byLocation {
		p.toID, err = p.resolve(location{name: p.options.ToLocation})
		return err
	}
	p.ids = make([]string, len(p.locations))
	for number, l := range p.locations {
		if p.ids[number], err = p.resolve(l); err != nil {
			return err
		}
	}
	return nil
}

// resolve returns the shop's location that is meant, if any. As within a file, letter case
// does not matter, except in an export or between locations that differ only by it.
func (p *Plan) resolve(l location) (string, error) {
	key := locationKey(l.name)
	alike := p.shop.locationIDs(func(id string) bool { return locationKey(id) == key })
	switch {
	case len(alike) == 0, p.hasExactLocations(), slices.Contains(alike, l.name) && !l.respelled:
		return l.name, nil
	case len(alike) == 1:
		return alike[0], nil
	}
	return "", fmt.Errorf("the location %s could be any of %s: import each from a file that spells it exactly",
		quote(l.name), quoteAll(alike))
}

// planLocations settles which locations are created or changed. One that only unedited rows name is not brought back.
func (p *Plan) planLocations() error {
	written := map[string]bool{}
	for _, e := range p.writes {
		written[p.location(e)] = true
	}
	wanted := []client.LocationRequest{{ID: p.toID}}
	for number, id := range p.ids {
		l := p.locations[number]
		wanted = append(wanted, client.LocationRequest{ID: id, Priority: l.priority, Sells: l.sells})
	}
	for _, want := range wanted {
		have, known := p.shop.location(want.ID)
		switch {
		case known:
			p.compareSettings(want, have)
		case want.ID != "" && written[want.ID]:
			p.summary.newLocations = append(p.summary.newLocations, want.ID)
			p.settings = append(p.settings, want)
		}
	}
	return p.checkNewLocations(p.summary.newLocations)
}

func (p *Plan) compareSettings(want client.LocationRequest, have client.Location) {
	var text string
	if want.Priority != nil && *want.Priority != have.Priority {
		text += fmt.Sprintf(", priority %d -> %d", have.Priority, *want.Priority)
	}
	if want.Sells != nil && *want.Sells != have.Sells {
		text += fmt.Sprintf(", sells %t -> %t", have.Sells, *want.Sells)
	}
	if text == "" {
		return
	}
	p.summary.otherSettings = append(p.summary.otherSettings, "location "+quote(want.ID)+text)
	if p.setsTerms() {
		p.settings = append(p.settings, want)
	}
}

func (p *Plan) setsTerms() bool { return p.options.SetTerms || p.fillsShop() }

func (p *Plan) checkNewLocations(missing []string) error {
	switch {
	case missing == nil:
		return nil
	case len(p.shop.locations)+len(missing) > domain.MaxLocations:
		return fmt.Errorf("the file has %s that the shop lacks, and a shop has at most %d: "+
			"check that --location-column names the right column, or sum them with --to-location",
			plural(len(missing), "location"), domain.MaxLocations)
	case p.options.CreateLocations || p.fillsShop() && p.layout.byLocation:
		return nil
	}
	fix := "correct the name, or pass --create-locations"
	if p.layout.byLocation {
		fix += ", or sum the file's locations with --to-location"
	}
	known := p.shop.locationIDs(func(string) bool { return true })
	return fmt.Errorf("the shop has no location %s, only %s: %s", quoteAll(missing), quoteAll(known), fix)
}
