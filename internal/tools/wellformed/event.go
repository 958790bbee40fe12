package wellformed

import (
	"cmp"
	"errors"
	"slices"

	"github.com/orderd/orderd/domain"
)

// Event checks an event.
func Event(e *domain.Event) error {
	return cmp.Or(each("stock", e.Stock, delta), seq("seq", e.Seq), timestamp("at", e.At), reason(e.Reason), fieldsOfType(e),
		optionalName("actor_id", e.Actor.ID), optionalName("actor_name", e.Actor.Name), optionalTimestamp("as_of", e.AsOf))
}

func fieldsOfType(e *domain.Event) error {
	switch e.Type {
	case domain.StockSet, domain.StockAdjusted, domain.LevelRemoved:
		return cmp.Or(stockEvent(e), require(len(e.Stock) == 1, "the event must be about one level"))
	case domain.StockRemoved:
		return stockEvent(e)
	case domain.LevelSoldOut.Event(), domain.LevelLow.Event(), domain.LevelInStock.Event():
		return alert(e)
	case domain.StockTransferred:
		balanced := len(e.Stock) == 2 && e.Stock[0].Plus(e.Stock[1].Counts) == domain.Counts{}
		return cmp.Or(stockEvent(e), require(balanced, "a transfer must add to one level what it takes from another"))
	case domain.OrderPartlyShipped, domain.OrderReturned, domain.OrderTrackingSet:
		return cmp.Or(orderEvent(e), name("ref", e.Ref))
	case domain.Shipped.Event(), domain.OrderShipmentVoided:
		return cmp.Or(orderEvent(e), optionalName("ref", e.Ref))
	}
	if !slices.Contains(eventsWithoutRef, e.Type) {
		return errors.New("the type is unknown")
	}
	return cmp.Or(orderEvent(e), require(e.Ref == "", "only the event of a shipment or a return has a ref"))
}

var eventsWithoutRef = func() []domain.EventType {
	types := []domain.EventType{
		domain.OrderExtended, domain.OrderAmended, domain.OrderPaymentSet, domain.OrderErased,
		domain.OrderPartlyFilled, domain.OrderBackorderFilled,
	}
	for _, status := range statuses {
		types = append(types, status.Event())
	}
	return types
}()

func stockEvent(e *domain.Event) error {
	return require(countSKUs(e) == 1 && e.OrderVersion == 0 && e.CustomerID == "" && e.ExternalRef == "" && e.Ref == "",
		"an event of stock must be about one SKU and no order")
}

func alert(e *domain.Event) error {
	return cmp.Or(name("sku", e.SKU), require(e.Stock == nil && e.OrderVersion == 0, "an alert has no deltas and no order"),
		require(slices.Contains(domain.StockLevels(), e.Was) && e.Was.Event() != e.Type, "was must be another stock level"))
}

// orderEvent allows for an amendment that replaces every SKU of the largest order.
func orderEvent(e *domain.Event) error {
	return cmp.Or(name("customer_id", e.CustomerID), optionalName("external_ref", e.ExternalRef),
		require(e.OrderVersion >= 1, "order_version must be at least 1"),
		require(countSKUs(e) <= 2*domain.MaxLines, "the event touches more SKUs than an order can"))
}

func countSKUs(e *domain.Event) int {
	return countDistinct(e.Stock, func(d *domain.Delta) string { return d.SKU })
}

func delta(d *domain.Delta) error {
	return cmp.Or(name("sku", d.SKU), optionalName("location", d.Location),
		require(d.Location != domain.DefaultLocation, "the default location must be left out"),
		require(d.Lacking >= 0, "lacking is negative"))
}
