package domain

import (
	"cmp"
	"errors"
	"slices"
)

// A Bundle is a SKU of which each unit also holds, ships and returns other SKUs.
type Bundle struct {
	SKU        string  `json:"sku"`
	Components []Units `json:"components"`
}

func (b Bundle) key() DocumentKey { return DocumentKey{Kind: ComponentsKind, Name: b.SKU} }

func (b Bundle) check() error {
	clean, err := cleanComponents(b.SKU, b.Components)
	if err == nil && (len(clean) == 0 || !slices.Equal(clean, b.Components)) {
		return errors.New("its components are not ones that can be set")
	}
	return cmp.Or(err, checkStoredName("sku", b.SKU))
}

// ReadBundle decodes a document of [ComponentsKind]. Its error wraps [ErrDamaged].
func ReadBundle(d Document) (Bundle, error) {
	b, err := decodeDocument[Bundle](d)
	return valueOr(b, Bundle{}), asDamage(err)
}

func cleanComponents(sku string, sent []Units) ([]Units, error) {
	if len(sent) > MaxComponents {
		return nil, Invalid("components must hold at most %d entries", MaxComponents)
	}
	components, err := cleanUnits("components", sent, MaxQuantity)
	if err != nil {
		return nil, err
	}
	distinct := quantities(components)
	switch {
	case len(distinct) < len(components):
		return nil, Invalid("components names a SKU twice: name each once, with its whole quantity")
	case distinct[sku] > 0:
		return nil, Invalid("components names the item itself: an item cannot be its own component")
	}
	return components, nil
}

// withComponents returns all that some units draw on: each SKU itself, and then its components.
func withComponents(units []Units, bundles []Bundle) []Units {
	if len(bundles) == 0 {
		return units
	}
	bySKU := make(map[string][]Units, len(bundles))
	for _, bundle := range bundles {
		bySKU[bundle.SKU] = bundle.Components
	}
	var drawn []Units
	for _, u := range units {
		drawn = append(drawn, u)
		for _, component := range bySKU[u.SKU] {
			drawn = append(drawn, Units{SKU: component.SKU, Quantity: component.Quantity * u.Quantity})
		}
	}
	return sumUnits(drawn)
}

func (l *Ledger) needComponents(sku string, missing *Keys) {
	if item := l.items.get(sku); item != nil && item.HasComponents {
		l.bundles.need(sku, missing)
	}
}

func (l *Ledger) componentsOf(sku string) []Units {
	if bundle := l.bundles.get(sku); bundle != nil {
		return bundle.Components
	}
	return nil
}

// bundlesFor returns what the lines are made of. A SKU that is in the earlier
// version of the order, if there is one, stays as that remembers it.
func (l *Ledger) bundlesFor(lines []Line, earlier *Order) []Bundle {
	if len(l.bundles.rows) == 0 && earlier == nil {
		return nil // Most shops have none.
	}
	var bundles []Bundle
	remembered := earlier.components()
	for _, u := range unitsOfLines(lines) {
		components, known := remembered[u.SKU]
		if !known {
			components = l.componentsOf(u.SKU)
		}
		if components != nil {
			bundles = append(bundles, Bundle{SKU: u.SKU, Components: components})
		}
	}
	return bundles
}

// checkComponents keeps bundles one level deep.
func (l *Ledger) checkComponents(item *Item, components []Units) error {
	if len(components) > 0 && item.UsedBy > 0 {
		return Invalid("SKU %q is a component of other items, %d in all, so it cannot have components of its own", item.SKU, item.UsedBy)
	}
	if refusal := l.items.checkStocked(components); refusal != nil {
		return refusal
	}
	for _, component := range components {
		if l.items.get(component.SKU).HasComponents {
			return Invalid("SKU %q has components, so it cannot be one: name its components in its place", component.SKU)
		}
	}
	return nil
}

func (l *Ledger) setComponents(sku string, components []Units) {
	l.items.addToUsedBy(l.componentsOf(sku), -1)
	l.items.addToUsedBy(components, 1)
	item := *l.items.get(sku)
	item.HasComponents = len(components) > 0
	l.items.put(sku, &item)
	if item.HasComponents {
		l.bundles.save(Bundle{SKU: sku, Components: components})
	} else {
		l.bundles.put(sku, nil)
	}
}

func (t *itemTable) addToUsedBy(components []Units, change int64) {
	for _, component := range components {
		item := *t.get(component.SKU)
		item.UsedBy += change
		t.put(item.SKU, &item)
	}
}
