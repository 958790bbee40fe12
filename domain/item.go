package domain

// An Item is the stock of one SKU.
type Item struct {
	SKU      string
	OnHand   int64
	Reserved int64 // the units in open orders

	LimitPerCustomer int64 // 0 means no limit

	// LimitSince is the number of the event that introduced the present limit,
	// and 0 without one. Tallies from any other limit count for nothing, which
	// is how lifting a limit forgets them without touching each.
	LimitSince uint64

	// Since is the number of the event that created the item. Earlier events of
	// its SKU were about an item that has been removed.
	Since uint64

	// Trimmed adds up the item's events that retention has removed, so that the
	// rest can still be checked against the counts.
	Trimmed Counts
}

// Counts are an item's two numbers, or changes to them.
type Counts struct {
	OnHand   int64
	Reserved int64
}

// Plus returns the sum of both counts.
func (c Counts) Plus(other Counts) Counts {
	return Counts{OnHand: c.OnHand + other.OnHand, Reserved: c.Reserved + other.Reserved}
}

// Available returns the units that can still be ordered.
func (i *Item) Available() int64 { return max(0, i.OnHand-i.Reserved) }

// Shortfall returns the units that are promised to orders and not on hand.
func (i *Item) Shortfall() int64 { return max(0, i.Reserved-i.OnHand) }

func (i *Item) setLimit(limit int64, event uint64) {
	switch {
	case limit == 0:
		i.LimitSince = 0
	case i.LimitPerCustomer == 0:
		i.LimitSince = event
	}
	i.LimitPerCustomer = limit
}

// A TallyKey names one customer's purchases of one SKU.
type TallyKey struct {
	SKU        string
	CustomerID string
}

// A Tally counts a customer's units against a SKU's limit.
type Tally struct {
	TallyKey
	LimitSince uint64 // the item's LimitSince when the units were counted
	Units      int64
}
