package domain

import (
	"errors"
	"time"
)

// maxSurveyLoads is twice as many loads as [Survey] needs when nothing changes meanwhile.
const maxSurveyLoads = 8

var errKeptChanging = errors.New("the items' components kept changing while they were read")

// Survey returns the stock of those SKUs that exist, in the order given, as of
// one moment. Load returns records of one version of the tenant. Since one
// record leads to the next, each call repeats the keys of the calls before it.
func Survey(skus []string, now time.Time, load func(Keys) (Records, error)) ([]Stock, error) {
	l := NewLedger(0, Policy{}, 0)
	var keys Keys
	for range maxSurveyLoads {
		var missing Keys
		l.directory.need(&missing) // The other shelves that a command needs would only slow a read.
		for _, sku := range skus {
			l.needStock(sku, &missing)
		}
		if missing.Len() == 0 {
			return l.stocksOf(skus), nil
		}
		keys.add(missing)
		found, err := load(keys)
		if err != nil {
			return nil, err
		}
		l.items.forget()
		for _, s := range l.allShelves() {
			s.forget()
		}
		l.Fill(found, now)
		if err := l.Err(); err != nil {
			return nil, err
		}
	}
	return nil, errKeptChanging
}

// SurveyItems is [Survey] for items that have just been read. It reads again only those that other records add to.
func SurveyItems(items []Item, now time.Time, load func(Keys) (Records, error)) ([]Stock, error) {
	skus := make([]string, len(items))
	whole := make(map[string]Item, len(items))
	for i, item := range items {
		skus[i] = item.SKU
		if !item.Located && !item.HasComponents {
			whole[item.SKU] = item
		}
	}
	return Survey(skus, now, func(keys Keys) (Records, error) {
		var known []Item
		var unknown []string
		for _, sku := range keys.SKUs {
			if item, ok := whole[sku]; ok {
				known = append(known, item)
			} else {
				unknown = append(unknown, sku)
			}
		}
		keys.SKUs = unknown
		found, err := load(keys)
		found.Items = append(found.Items, known...)
		return found, err
	})
}

func (l *Ledger) stocksOf(skus []string) []Stock {
	stocks := make([]Stock, 0, len(skus))
	for _, sku := range skus {
		if item := l.items.get(sku); item != nil {
			stocks = append(stocks, *l.stockOf(item))
		}
	}
	return stocks
}
