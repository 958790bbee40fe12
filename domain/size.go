package domain

// MaxChangeSize bounds the estimated bytes of one commit. The largest single
// command is about half of it, and stores whose requests are limited to 1.5 MiB
// can carry it.
const MaxChangeSize = 1 << 20

// recordSize allows for a record's key, its numbers and a store's own framing.
const recordSize = 170

// Size estimates the bytes that the command reads and writes, with what is
// loaded so far. The zero Ledger gives the estimate before anything is loaded.
func (l *Ledger) Size(c Command) int { return c.size(l) }

// orderSize allows for the order, its receipt and three index entries, two
// events (an expiry and a step), and an item and a tally for each line.
func orderSize(o *Order) int {
	const records = 7
	size := records * recordSize
	if o == nil {
		return size
	}
	size += 4*len(o.CustomerID) + 3*len(o.ExternalRef)
	for key, value := range o.Metadata {
		size += len(key) + len(value) + 4
	}
	for _, line := range o.Lines {
		size += 2*recordSize + 5*len(line.SKU) + len(o.CustomerID)
	}
	return size
}

// stockSize allows for the item, its event and its receipt.
func stockSize(sku string) int { return 3 * (recordSize + len(sku)) }
