package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
)

// A StockReading is a SKU's stock as the store has it or, during an outage, as it was last seen.
type StockReading struct {
	domain.Stock
	Stale bool          // only ever true with [Options.StaleReads]
	Age   time.Duration // of a stale reading
}

// Stock returns all that is known about one SKU.
func (s *Service) Stock(ctx context.Context, tenant domain.Tenant, sku string) (StockReading, error) {
	sku, err := domain.CleanName("sku", sku)
	if err != nil {
		return StockReading{}, err
	}
	asked := time.Now()
	found, err := s.readStocks(ctx, tenant, []string{sku})
	if errors.Is(err, ErrUnavailable) {
		if reading, ok := s.lastSeen.lookUp(tenant, sku); ok {
			return reading, nil
		}
	}
	switch {
	case err != nil:
		return StockReading{}, err
	case len(found) == 0:
		s.lastSeen.remember(tenant, sku, nil, asked)
		return StockReading{}, domain.NoSuchItem(sku)
	}
	s.lastSeen.remember(tenant, sku, &found[0], asked)
	return StockReading{Stock: found[0]}, nil
}

func (s *Service) readStocks(ctx context.Context, tenant domain.Tenant, skus []string) ([]domain.Stock, error) {
	return read(ctx, s, tenant, func(ctx context.Context) ([]domain.Stock, error) {
		return domain.Survey(skus, s.Now(), s.loader(ctx, tenant))
	})
}

// MaxNamedSKUs is the most SKUs that a [StockFilter] names.
const MaxNamedSKUs = 100

// A StockFilter narrows a list of stock. An empty field lets all through.
type StockFilter struct {
	SKUs   []string // only these, and as of one moment
	Prefix string   // only those whose SKUs begin so

	IgnoreCase bool // of the prefix

	Availability domain.Availability
	Location     string // only those that have a level there
}

func (f StockFilter) prefix() skuPrefix { return newSKUPrefix(f.Prefix, f.IgnoreCase) }

// Stocks lists stock in byte order of SKU. With a filter by availability or location, a page
// is short or empty without being the last if a third of the request's time has not filled it.
func (s *Service) Stocks(
	ctx context.Context, tenant domain.Tenant, filter StockFilter, page PageRequest,
) (Page[domain.Stock], error) {
	limit, after, placeErr := stockPlace(tenant, page)
	named, filterErr := filter.named(after)
	if err := cmp.Or(placeErr, filterErr, filter.clean()); err != nil {
		return Page[domain.Stock]{}, err
	}
	if len(filter.SKUs) > 0 {
		stocks, err := s.readStocks(ctx, tenant, named)
		return skuPage(tenant, filter.among(stocks), limit, skuOfStock), err
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	giveUpAt := s.giveUpAt()
	var matches []domain.Stock
	for size := limit; ; size = max(size, DefaultPageSize) {
		stocks, last, err := s.nextStocks(ctx, tenant, filter.prefix(), after, size)
		matches, after = append(matches, filter.among(stocks)...), last
		switch {
		case err != nil || len(matches) > limit || last == "":
			return skuPage(tenant, matches, limit, skuOfStock), err
		case len(matches) == limit || time.Now().After(giveUpAt):
			return Page[domain.Stock]{Items: matches, NextCursor: stockCursors.Seal(tenant, last)}, nil
		}
	}
}

// nextStocks also returns the SKU that it has come to, or "" if no more follow.
func (s *Service) nextStocks(
	ctx context.Context, tenant domain.Tenant, prefix skuPrefix, after string, limit int,
) (stocks []domain.Stock, last string, err error) {
	items, err := s.itemsWithPrefix(ctx, tenant, prefix, after, limit+1)
	if err != nil {
		return nil, "", err
	}
	if len(items) > limit {
		items, last = items[:limit], items[limit-1].SKU
	}
	stocks, err = read(ctx, s, tenant, func(ctx context.Context) ([]domain.Stock, error) {
		return domain.SurveyItems(items, s.Now(), s.loader(ctx, tenant))
	})
	return stocks, last, err
}

func skuOfStock(stock domain.Stock) string { return stock.Item.SKU }

func (f *StockFilter) clean() error {
	if f.Availability != "" && !slices.Contains(domain.Availabilities(), f.Availability) {
		return domain.Invalid("availability must be one of %v", domain.Availabilities())
	}
	return cleanFilter("location", &f.Location)
}

// among returns the stocks that have the filter's availability and location. It reuses the list.
func (f StockFilter) among(stocks []domain.Stock) []domain.Stock {
	isThere := func(level domain.Level) bool { return level.Location == f.Location }
	return slices.DeleteFunc(stocks, func(stock domain.Stock) bool {
		return f.Availability != "" && stock.Availability != f.Availability ||
			f.Location != "" && !slices.ContainsFunc(stock.Levels, isThere)
	})
}

// named checks the filter, and returns in order those of its SKUs that are still to be listed.
func (f StockFilter) named(after string) ([]string, error) {
	// A prefix keeps its white space, since one that ends in a space can begin a SKU.
	prefix := f.Prefix
	if cleanFilter("prefix", &prefix) != nil {
		return nil, domain.Invalid("prefix must be the beginning of a SKU: up to 128 bytes of UTF-8 without control characters")
	}
	if len(f.SKUs) > MaxNamedSKUs {
		return nil, domain.Invalid("sku was sent %d times: name at most %d", len(f.SKUs), MaxNamedSKUs)
	}
	var skus []string
	for _, name := range f.SKUs {
		sku, err := domain.CleanName("sku", name)
		if err != nil {
			return nil, err
		}
		if sku > after && f.prefix().begins(sku) {
			skus = append(skus, sku)
		}
	}
	slices.Sort(skus)
	return slices.Compact(skus), nil
}

func stockPlace(tenant domain.Tenant, page PageRequest) (limit int, after string, err error) {
	limit, limitErr := page.limit()
	after, cursorErr := stockCursors.Open(tenant, page.Cursor)
	return limit, after, cmp.Or(limitErr, cursorErr)
}

// skuPage cuts a list that was read with room for one more than the limit.
func skuPage[T any](tenant domain.Tenant, list []T, limit int, skuOf func(T) string) Page[T] {
	if len(list) <= limit {
		return Page[T]{Items: list}
	}
	return Page[T]{Items: list[:limit], NextCursor: stockCursors.Seal(tenant, skuOf(list[limit-1]))}
}
