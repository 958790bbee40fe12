package domain

// A demand is units of one SKU, and the stock that they can come from.
type demand struct {
	Units
	levels    levels
	available int64
	spare     int64
	untracked bool
}

// route says where an order's units are held, or which of them cannot be.
//
// The order goes whole to the first candidate location that has all of it free. Failing that,
// each SKU takes free units from the candidates in order. Unless the order itself has
// named them, what is still lacking is backordered.
func route(demands []demand, candidates []Location, named bool) ([]Allocation, []Shortage) {
	var shortages []Shortage
	for _, d := range demands {
		if most := d.most(candidates, named); d.Quantity > most {
			shortages = append(shortages, Shortage{SKU: d.SKU, Requested: d.Quantity, Available: most})
		}
	}
	if shortages != nil {
		return nil, shortages
	}
	for i := range candidates {
		if hasAll(candidates[i], demands) {
			candidates = candidates[i : i+1]
			break
		}
	}
	allocations := make([]Allocation, 0, len(demands))
	for _, d := range demands {
		allocations = d.allocate(allocations, candidates)
	}
	return sumAllocations(allocations), nil
}

func hasAll(location Location, demands []demand) bool {
	for _, d := range demands {
		if !d.untracked && d.freeAt(location, d.spare) < d.Quantity {
			return false
		}
	}
	return true
}

// freeAt takes no more than is spare from a location that sells, since its free units may be owed elsewhere.
func (d *demand) freeAt(location Location, spare int64) int64 {
	free := d.levels.at(location.ID).Free()
	if location.Sells {
		return min(free, spare)
	}
	return free
}

// most returns how many units an order can hold.
func (d *demand) most(candidates []Location, named bool) int64 {
	if d.untracked || !named && d.backorderLocation(candidates) != "" {
		return d.available
	}
	var most int64
	spare := d.spare
	for _, location := range candidates {
		free := d.freeAt(location, spare)
		most += free
		if location.Sells {
			spare -= free
		}
	}
	return most
}

func (d *demand) allocate(allocations []Allocation, candidates []Location) []Allocation {
	if d.untracked {
		return append(allocations, Allocation{SKU: d.SKU, Location: d.levels.first(), Quantity: d.Quantity})
	}
	lacking := d.Quantity
	spare := d.spare
	for _, location := range candidates {
		taken := min(lacking, d.freeAt(location, spare))
		if taken > 0 {
			allocations = append(allocations, Allocation{SKU: d.SKU, Location: location.ID, Quantity: taken})
		}
		lacking -= taken
		if location.Sells {
			spare -= taken
		}
	}
	if lacking == 0 {
		return allocations
	}
	return append(allocations, Allocation{
		SKU: d.SKU, Location: d.backorderLocation(candidates), Quantity: lacking, Backordered: lacking,
	})
}

// backorderLocation returns "" if there is none. It avoids a default location that does not sell and
// has free units, where a backorder would seem to be on hand.
func (d *demand) backorderLocation(candidates []Location) string {
	for _, location := range candidates {
		if d.levels.has(location.ID) {
			return location.ID
		}
	}
	switch {
	case d.levels.at(DefaultLocation).Free() == 0:
		return DefaultLocation
	case len(candidates) > 0:
		return candidates[0].ID
	}
	return ""
}
