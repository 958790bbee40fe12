package stockfile

import (
	"context"
	"fmt"
	"slices"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

// A Plan is a sheet whose locations have been checked against a service.
type Plan struct {
	sheet   *Sheet
	service *client.Client
	ids     []string // the service's names for the sheet's locations, by number
	toID    string   // and for --to-location
	missing []string // the locations to create
}

// Plan only reads. It refuses a sheet of which some count has no place to go.
func (s *Sheet) Plan(ctx context.Context, service *client.Client) (*Plan, error) {
	known, err := knownLocations(ctx, service)
	if err != nil {
		return nil, err
	}
	p := &Plan{sheet: s, service: service}
	if err := p.resolveLocations(known); err != nil {
		return nil, err
	}
	if len(known) > 1 {
		err = p.checkUnlocated(ctx)
	}
	return p, err
}

// knownLocations returns the names of the tenant's locations.
func knownLocations(ctx context.Context, service *client.Client) (ids []string, _ error) {
	for location, err := range service.Locations(ctx) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, location.ID)
	}
	return ids, nil
}

// location returns where an entry's count goes, or "" for its SKU's only level.
func (p *Plan) location(e entry) string {
	if p.ids == nil {
		return p.toID
	}
	return p.ids[e.location]
}

// resolveLocations matches the locations that have counts with the known ones.
func (p *Plan) resolveLocations(known []string) (err error) {
	s := p.sheet
	if s.options.ToLocation != "" {
		p.toID, err = p.resolve(location{name: s.options.ToLocation}, known)
		if err != nil {
			return err
		}
	}
	if s.locations != nil {
		p.ids = make([]string, len(s.locations))
	}
	for number, l := range s.locations {
		if !l.hasCounts || l.name == "" {
			continue
		}
		p.ids[number], err = p.resolve(l, known)
		if err != nil {
			return err
		}
	}
	return p.checkMissing(known)
}

// checkMissing refuses the locations that the service lacks, unless they may be created.
func (p *Plan) checkMissing(known []string) error {
	switch {
	case p.missing == nil:
		return nil
	case len(known)+len(p.missing) > domain.MaxLocations:
		return fmt.Errorf("the file has %s that the service lacks, and a tenant has at most %d: "+
			"check that --location-column names the right column",
			plural(len(p.missing), "location"), domain.MaxLocations)
	case !p.sheet.options.CreateLocations:
		return fmt.Errorf("the service has no location %s, only %s: correct the name, or pass --create-locations",
			quoteAll(p.missing), quoteAll(known))
	}
	return nil
}

// resolve returns the known location that is meant. As within a file, letter case
// does not matter, except in an export or between locations that differ only by it.
func (p *Plan) resolve(l location, known []string) (string, error) {
	key := locationKey(l.name)
	alike := slices.DeleteFunc(slices.Clone(known), func(id string) bool { return locationKey(id) != key })
	switch {
	case slices.Contains(alike, l.name) && !l.respelled:
		return l.name, nil
	case len(alike) == 0 || p.sheet.hasExactLocations():
		p.missing = append(p.missing, l.name)
		return l.name, nil
	case len(alike) == 1:
		return alike[0], nil
	}
	return "", fmt.Errorf("the location %s could be any of %s: import each from a file that spells it exactly",
		quote(l.name), quoteAll(alike))
}

// checkUnlocated refuses the counts that name no location, if their SKU has several levels.
func (p *Plan) checkUnlocated(ctx context.Context) error {
	rows := map[string]int32{}
	for _, e := range p.sheet.entries {
		if p.location(e) == "" {
			rows[e.sku] = e.row
		}
	}
	if len(rows) == 0 {
		return nil
	}
	var ambiguous rowList
	for item, err := range p.service.Items(ctx, client.ItemFilter{}) {
		if err != nil {
			return err
		}
		if row, listed := rows[item.SKU]; listed && len(item.Levels) > 1 {
			ambiguous.add(int(row), item.SKU)
		}
	}
	if ambiguous.count == 0 {
		return nil
	}
	return fmt.Errorf("a SKU that is stocked at several locations needs one for its count, in %s: "+
		"pass --by-location if the file names them, or --to-location to say where the counts go", ambiguous.rows())
}

// describe names an entry's SKU and location for people.
func (p *Plan) describe(e entry) string { return levelName(e.sku, p.location(e)) }

func levelName(sku, location string) string {
	if location == "" {
		return quote(sku)
	}
	return quote(sku) + " at " + quote(location)
}

// expectsExported reports whether an entry is written only while its level holds the exported count.
// An edited row needs no such condition with --as-of, by which the service itself allows for what has moved.
func (p *Plan) expectsExported(e entry) bool {
	return e.exported != notExported && (e.count == e.exported || p.sheet.options.AsOf.IsZero())
}
