package faults_test

import (
	"fmt"
	"net/http"
)

// message spells a request out for the API.
func (s *shelf) message(r request) message {
	s.mu.Lock()
	orderPath, stockPath := "/v1/orders/"+s.orders[r.Slot].id, "/v1/stock/"+s.sku(r.SKU)
	s.mu.Unlock()
	switch r.Verb {
	case place:
		return s.placement(r)
	case amend:
		return message{path: orderPath + "/amend", body: s.amendment(r)}
	case holdCart:
		body := s.placement(r).body
		delete(body, "external_ref")
		return message{method: http.MethodPut, path: "/v1/holds/" + s.customer(r.Slot), body: body}
	case void:
		return message{path: orderPath + "/void-shipment", body: object{"expected_version": r.Version, "ref": fmt.Sprint(r.Ref)}}
	case pay:
		return message{path: orderPath + "/pay", body: payment(r)}
	case addShipment:
		return message{path: orderPath + "/shipments", body: s.notice(r)}
	case addReturn:
		body := s.notice(r)
		body["restock"] = r.Restock
		return message{path: orderPath + "/returns", body: body}
	case adjust:
		return message{path: stockPath + "/adjustments", key: fmt.Sprint(r.Slot), body: located(r.At, object{"delta": r.Delta})}
	case transfer:
		body := object{"from": r.From, "to": r.At, "quantity": r.Delta}
		return message{path: stockPath + "/transfers", key: fmt.Sprint(r.Slot), body: body}
	case readStock:
		return message{path: stockPath}
	case readOrder:
		return message{path: orderPath}
	}
	return message{path: orderPath + "/" + string(r.Verb), body: object{}}
}

// placement names its order by a key, a reference or both. Each order has a
// customer of its own, by which a duplicate would show in the list of orders.
func (s *shelf) placement(r request) message {
	name := s.customer(r.Slot)
	body := object{"customer_id": name, "lines": s.lines(r.Units, unitPrices), "hold_seconds": longHold.Seconds()}
	m := message{path: "/v1/orders", body: body}
	if r.Short {
		body["hold_seconds"] = shortHold.Seconds()
	}
	if named := r.Locations.list(); len(named) > 0 {
		body["locations"] = named
	}
	if r.Slot%3 != 0 {
		m.key = name
	}
	if hasReference(r.Slot) {
		body["external_ref"] = name
	}
	return m
}

func hasReference(slot int) bool { return slot%3 != 1 }

func (s *shelf) amendment(r request) object {
	body := object{"expected_version": r.Version, "lines": s.lines(r.Units, unitPrices)}
	if s.layout.spread() {
		body["locations"] = r.Locations.list()
	}
	return body
}

func payment(r request) object {
	body := object{"payment_ref": fmt.Sprint(r.Payment), "reacquire": r.Reacquire}
	if r.Total != 0 {
		body["expected_total"] = r.Total
	}
	return body
}

// notice goes with no key, so that its ref alone must make a repeat harmless.
func (s *shelf) notice(r request) object {
	return located(r.At, object{"ref": fmt.Sprint(r.Ref), "lines": s.lines(r.Units, units{})})
}

func located(at location, body object) object {
	if at != unnamed {
		body["location"] = at
	}
	return body
}

func (s *shelf) lines(u, prices units) (lines []line) {
	for sku, quantity := range u {
		if quantity > 0 {
			lines = append(lines, line{s.sku(sku), quantity, prices[sku]})
		}
	}
	return lines
}
