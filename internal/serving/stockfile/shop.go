package stockfile

import (
	"context"
	"slices"
	"time"

	"github.com/orderd/orderd/client"
)

// A shop is a tenant as an import finds it.
type shop struct {
	service   *client.Client
	now       time.Time // by the service's clock; it dates the import
	locations []client.Location
	empty     bool // it has no item
}

// Read begins an import: what ships from now on is taken off the file's counts. It checks the whole file, and
// tells advance how many more bytes it has read. The error is a *Problems if rows below the header are at fault.
func Read(ctx context.Context, service *client.Client, file *Source, o Options, advance func(bytes int)) (*Sheet, error) {
	s, err := visit(ctx, service)
	if err != nil {
		return nil, err
	}
	return s.read(ctx, file.SectionReader, o, advance)
}

func visit(ctx context.Context, service *client.Client) (_ *shop, err error) {
	s := &shop{service: service, empty: true}
	if s.now, err = service.Now(ctx); err != nil {
		return nil, err
	}
	if s.locations, err = allLocations(ctx, service); err != nil {
		return nil, err
	}
	for _, err := range service.Items(ctx, client.ItemFilter{}) {
		s.empty = false
		return s, err
	}
	return s, nil
}

func allLocations(ctx context.Context, service *client.Client) (all []client.Location, _ error) {
	for location, err := range service.Locations(ctx) {
		if err != nil {
			return nil, err
		}
		all = append(all, location)
	}
	return all, nil
}

func (s *shop) hasSeveralLocations() bool { return len(s.locations) > 1 }

func (s *shop) location(id string) (_ client.Location, known bool) {
	i := slices.IndexFunc(s.locations, func(l client.Location) bool { return l.ID == id })
	if i < 0 {
		return client.Location{}, false
	}
	return s.locations[i], true
}

// locationIDs returns the names of the locations that match.
func (s *shop) locationIDs(matches func(id string) bool) (ids []string) {
	for _, l := range s.locations {
		if matches(l.ID) {
			ids = append(ids, l.ID)
		}
	}
	return ids
}
