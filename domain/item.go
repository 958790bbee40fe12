package domain

import "time"

// An Item is the stock of one SKU. Its counts are the sums over its levels.
type Item struct {
	SKU      string
	OnHand   int64
	Reserved int64 // the units in open orders
	Parts

	Name string // for people to read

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

	BackorderLimit int64     // the units that may be sold beyond those on hand
	Untracked      bool      // its own count never limits an order
	SaleStartsAt   time.Time // zero if it is on sale from the start
	SaleEndsAt     time.Time // zero if the sale has no end
	HasComponents  bool      // it has a document of [ComponentsKind]
	UsedBy         int64     // the number of items that have this one as a component

	WaitingLimit int64 // the most units that may wait in its line; 0 means no line
	Waiting      int64 // the units that do
	AwaitedBy    int64 // the number of bundles whose lines draw on it

	LowStockAt int64      // 0 means that it has no stock level
	StockLevel StockLevel // as it was last announced

	// Located says that its levels are documents of [LevelKind]. Otherwise it has
	// one level, at [DefaultLocation], and the next fields are that level's.
	Located   bool
	Moved     int64     // the running total of shipments, returns, adjustments and transfers
	CountedAt time.Time // the time that the latest count was taken

	CountedAfter uint64 // the number of the last event when that count came in
	CountedLive  bool   // it was taken as it came in, and had no as_of
	Overdrawn    int64  // the running total of units that left beyond those on hand
	Covered      Spans  // those of them that a void or a count has since accounted for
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

func (i *Item) onlyLevel() Level {
	return Level{
		SKU: i.SKU, Location: DefaultLocation, OnHand: i.OnHand, Reserved: i.Reserved, Parts: i.Parts, Since: i.Since,
		TrimmedOnHand: i.Trimmed.OnHand, TrimmedReserved: i.Trimmed.Reserved, Moved: i.Moved, CountedAt: i.CountedAt,
		CountedAfter: i.CountedAfter, CountedLive: i.CountedLive, Overdrawn: i.Overdrawn, Covered: i.Covered,
	}
}

// setOnlyLevel leaves Trimmed alone, which retention keeps for every item.
func (i *Item) setOnlyLevel(level Level) {
	i.OnHand = level.OnHand
	i.Reserved = level.Reserved
	i.Parts = level.Parts
	i.Moved = level.Moved
	i.CountedAt = level.CountedAt
	i.CountedAfter = level.CountedAfter
	i.CountedLive = level.CountedLive
	i.Overdrawn = level.Overdrawn
	i.Covered = level.Covered
}

func (i *Item) setLimit(limit int64, event uint64) {
	switch {
	case limit == 0:
		i.LimitSince = 0
	case i.LimitPerCustomer == 0:
		i.LimitSince = event
	}
	i.LimitPerCustomer = limit
}

func (i *Item) checkRoom(added int64) error {
	if i.OnHand+added > MaxUnits {
		return Invalid("on_hand of SKU %q would come to %d: a SKU holds at most %d units",
			i.SKU, i.OnHand+added, int64(MaxUnits))
	}
	return nil
}
