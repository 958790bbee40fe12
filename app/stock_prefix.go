package app

import (
	"context"
	"slices"
	"unicode"

	"github.com/orderd/orderd/domain"
)

// A skuPrefix is the beginning of a SKU: for each character, the ways in which it may be written, in order.
type skuPrefix [][]rune

func newSKUPrefix(text string, ignoreCase bool) skuPrefix {
	var prefix skuPrefix
	for _, r := range text {
		ways := []rune{r}
		for other := unicode.SimpleFold(r); ignoreCase && other != r; other = unicode.SimpleFold(other) {
			ways = append(ways, other)
		}
		slices.Sort(ways)
		prefix = append(prefix, ways)
	}
	return prefix
}

// agreement returns how many of a SKU's first characters fit the prefix.
func (p skuPrefix) agreement(sku []rune) (n int) {
	for n < min(len(p), len(sku)) && slices.Contains(p[n], sku[n]) {
		n++
	}
	return n
}

func (p skuPrefix) begins(sku string) bool { return p.agreement([]rune(sku)) == len(p) }

// spellingFrom returns the spelling of the prefix that begins a SKU, or else the first that sorts after it.
func (p skuPrefix) spellingFrom(text string) (spelling string, ok bool) {
	sku := []rune(text)
	agreed := p.agreement(sku)
	if agreed == len(p) {
		return string(sku[:agreed]), true
	}
	for at := agreed; at >= 0; at-- {
		later := slices.IndexFunc(p[at], func(r rune) bool { return at == len(sku) || r > sku[at] })
		if later < 0 {
			continue
		}
		first := slices.Concat(sku[:at], p[at][later:later+1])
		for _, ways := range p[at+1:] {
			first = append(first, ways[0])
		}
		return string(first), true
	}
	return "", false
}

// itemsWithPrefix skips from one spelling to the next that the shop may use, so it costs about what it returns.
func (s *Service) itemsWithPrefix(
	ctx context.Context, tenant domain.Tenant, prefix skuPrefix, after string, limit int,
) ([]domain.Item, error) {
	return read(ctx, s, tenant, func(ctx context.Context) (found []domain.Item, _ error) {
		for spelling, ok := prefix.spellingFrom(after); ok && len(found) < limit; spelling, ok = prefix.spellingFrom(after) {
			if after < spelling {
				exact, err := s.store.Load(ctx, tenant, domain.Keys{SKUs: []string{spelling}})
				if err != nil {
					return nil, err
				}
				found = append(found, exact.Items...)
			}
			page, err := s.store.Items(ctx, tenant, max(after, spelling), limit)
			more := err == nil && len(page) == limit
			if more {
				after = page[limit-1].SKU
			}
			found = append(found, slices.DeleteFunc(page, func(item domain.Item) bool { return !prefix.begins(item.SKU) })...)
			if !more {
				return found, err
			}
		}
		return found, nil
	})
}
