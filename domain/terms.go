package domain

import (
	"slices"
	"time"
)

// Terms are the new values of those of an item's terms that an event changed. The others are nil.
type Terms struct {
	LimitPerCustomer *int64
	BackorderLimit   *int64
	Tracked          *bool
	Components       *[]Units
	SaleStartsAt     *time.Time // the zero time if it was cleared
	SaleEndsAt       *time.Time // likewise
	Name             *string
	WaitingLimit     *int64
	LowStockAt       *int64
}

// changedTerms returns nil if there are none.
func changedTerms(before, after *Item, hadComponents, components []Units) *Terms {
	terms := Terms{
		LimitPerCustomer: ifChanged(before.LimitPerCustomer, after.LimitPerCustomer),
		BackorderLimit:   ifChanged(before.BackorderLimit, after.BackorderLimit),
		Tracked:          ifChanged(!before.Untracked, !after.Untracked),
		SaleStartsAt:     ifChanged(before.SaleStartsAt, after.SaleStartsAt),
		SaleEndsAt:       ifChanged(before.SaleEndsAt, after.SaleEndsAt),
		Name:             ifChanged(before.Name, after.Name),
		WaitingLimit:     ifChanged(before.WaitingLimit, after.WaitingLimit),
		LowStockAt:       ifChanged(before.LowStockAt, after.LowStockAt),
	}
	if !slices.Equal(components, hadComponents) {
		terms.Components = new(append([]Units{}, components...))
	}
	if terms == (Terms{}) {
		return nil
	}
	return new(terms)
}

func ifChanged[T comparable](before, after T) *T {
	if before == after {
		return nil
	}
	return new(after) // With &after, an unchanged term would be put on the heap too.
}
