// Package record declares the stored form of orders, items and events, once for
// every store, the dump and the mirror: CBOR in the key-value stores, and JSON elsewhere.
//
// The types repeat the domain's on purpose, so that a change there cannot change
// what is written. A new field takes a new name and a new number, and is left out
// when it is zero. It goes into a struct whose name ends in More, which SQL keeps in one column.
package record

// convert returns nil for an empty list, as stores do.
func convert[From, To any](list []From, one func(From) To) []To {
	if len(list) == 0 {
		return nil
	}
	converted := make([]To, len(list))
	for i := range list {
		converted[i] = one(list[i])
	}
	return converted
}

// optional is convert for a value that may be missing.
func optional[From, To any](value *From, one func(From) To) *To {
	if value == nil {
		return nil
	}
	return new(one(*value))
}
