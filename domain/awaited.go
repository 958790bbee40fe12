package domain

import (
	"errors"
	"slices"
)

// Awaited lists the bundles whose lines draw on a component.
type Awaited struct {
	SKU string   `json:"sku"`
	By  []string `json:"by"`
}

func (a Awaited) key() DocumentKey { return DocumentKey{Kind: AwaitedKind, Name: a.SKU} }

func (a Awaited) check() error {
	if len(a.By) == 0 || len(a.By) > MaxLinesOnSKU {
		return errors.New("it lists no lines, or too many")
	}
	return checkStoredName("sku", a.SKU)
}

func (l *Ledger) setAwaited(component, bundle string, awaited bool) {
	by := slices.Clone(valueOr(l.awaited.get(component), Awaited{}).By)
	by = without(by, func(sku string) bool { return sku == bundle })
	if awaited {
		by = append(by, bundle)
	}
	if by == nil {
		l.awaited.put(component, nil)
	} else {
		l.awaited.save(Awaited{SKU: component, By: by})
	}
	l.editItem(component, func(item *Item) { item.AwaitedBy = int64(len(by)) })
}
