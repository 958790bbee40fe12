package domain

import "encoding/hex"

// An OrderID names an order. It is a hash of the tenant and the order's
// reference, or of its key when it has no reference, so a retry finds its order
// even after the receipt has lapsed.
type OrderID [16]byte

// ParseOrderID reads the form that [OrderID.String] writes. Any other text
// names no order, so it is refused as [NotFound].
func ParseOrderID(s string) (OrderID, error) {
	raw, err := hex.DecodeString(s)
	if err != nil || len(raw) != len(OrderID{}) {
		return OrderID{}, NoSuchOrder()
	}
	return OrderID(raw), nil
}

func (id OrderID) String() string { return hex.EncodeToString(id[:]) }

// OrderIDForRef returns the ID of the order that has the given external reference.
func OrderIDForRef(tenant Tenant, ref string) OrderID {
	return OrderID(shortHash("order by reference", string(tenant), ref))
}

func orderIDForKey(tenant Tenant, key string) OrderID {
	return OrderID(shortHash("order by key", string(tenant), key))
}
