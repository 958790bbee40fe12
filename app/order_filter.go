package app

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
)

// An OrderFilter narrows a list of orders. An empty field lets all through.
type OrderFilter struct {
	IDPrefix    string // no index has these, so the orders are read one by one
	CustomerID  string
	ExternalRef string
	Status      domain.Status
	PaymentRef  string
	SKU         string // ordered, or drawn on as a component

	CreatedFrom   time.Time // inclusive
	CreatedBefore time.Time
	ExpiresBefore time.Time // lets only unpaid orders through

	Location    string // holds units there
	Backordered bool   // lets through only those that have yet to be given some units

	OldestFirst bool
}

// The times that every store can compare with.
var (
	earliestTime = time.UnixMilli(1).UTC()
	latestTime   = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)
)

func (f *OrderFilter) clean() error {
	if f.Status != "" && !slices.Contains(domain.Statuses(), f.Status) {
		return domain.Invalid("status must be one of %v", domain.Statuses())
	}
	return cmp.Or(cleanFilter("customer_id", &f.CustomerID), cleanFilter("external_ref", &f.ExternalRef),
		cleanFilter("payment_ref", &f.PaymentRef), cleanFilter("sku", &f.SKU), cleanFilter("location", &f.Location))
}

func cleanFilter(field string, name *string) (err error) {
	if *name != "" {
		*name, err = domain.CleanName(field, *name)
	}
	return err
}

func (f *OrderFilter) matches(o *domain.Order) bool {
	isSKU := func(u domain.Units) bool { return u.SKU == f.SKU }
	isThere := func(a domain.Allocation) bool { return a.Location == f.Location }
	return (f.IDPrefix == "" || strings.HasPrefix(o.ID.String(), f.IDPrefix)) &&
		(f.CustomerID == "" || o.CustomerID == f.CustomerID) &&
		(f.Status == "" || o.Status == f.Status) &&
		(f.PaymentRef == "" || o.PaymentRef == f.PaymentRef) &&
		!o.CreatedAt.Before(f.CreatedFrom) &&
		(f.CreatedBefore.IsZero() || o.CreatedAt.Before(f.CreatedBefore)) &&
		(f.ExpiresBefore.IsZero() || o.Status.Unpaid() && o.ExpiresAt.Before(f.ExpiresBefore)) &&
		(!f.Backordered || o.Backordered()) &&
		(f.Location == "" || slices.ContainsFunc(o.Allocations(), isThere)) &&
		(f.SKU == "" || slices.ContainsFunc(o.Draws(), isSKU))
}

func (f *OrderFilter) timed() bool { return !f.CreatedFrom.IsZero() || !f.CreatedBefore.IsZero() }

// combined reports whether more than one filter is set. The two ends of a span of time are one.
func (f *OrderFilter) combined() bool {
	set := []bool{
		f.CustomerID != "", f.Status != "", f.PaymentRef != "", f.SKU != "", f.timed(), !f.ExpiresBefore.IsZero(),
		f.Location != "", f.Backordered,
	}
	return len(slices.DeleteFunc(set, func(isSet bool) bool { return !isSet })) > 1
}

// index returns the index that is likely to list the fewest orders, or nil if the store's own lists serve better.
func (f *OrderFilter) index() (_ *index.Index, term string) {
	switch {
	case f.PaymentRef != "":
		return index.ByPayment, f.PaymentRef
	case f.CustomerID != "":
		return nil, ""
	case f.SKU != "":
		return index.BySKU, f.SKU
	case f.Status != "" && index.ListsStatus(f.Status):
		return index.ByStatus, string(f.Status)
	}
	return nil, ""
}

// holdsDue returns a time by which every matching order's hold lapses, and false if orders without a hold can match.
func (f *OrderFilter) holdsDue() (time.Time, bool) {
	switch {
	case f.ExpiresBefore.IsZero():
		return latestTime, f.Status.Lapses()
	case f.ExpiresBefore.Before(earliestTime):
		return earliestTime, true
	case f.ExpiresBefore.After(latestTime):
		return latestTime, true
	}
	return f.ExpiresBefore.UTC(), true
}
