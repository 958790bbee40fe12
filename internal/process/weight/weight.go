// Package weight estimates the memory that answers hold. A request of a hundred bytes can name an order of a megabyte.
package weight

import (
	"errors"

	"github.com/orderd/orderd/domain"
)

// MaxBatch is the weight of answers past which a batch is given up.
const MaxBatch = 16 << 20

// entry allows for an element of a list, without its texts.
const entry = 40

// A Limit adds up the answers of one batch.
type Limit struct {
	bytes  int
	giveUp func()
}

// NewLimit returns a limit that calls giveUp for each answer from the one that passes [MaxBatch].
func NewLimit(giveUp func()) *Limit { return &Limit{giveUp: giveUp} }

// Add counts one answer, unless it is a new order that only repeats its request, which the body's limit bounds.
func (l *Limit) Add(result *domain.Result, err error) {
	if result.Order.Version == 1 && !result.Replayed && len(result.Order.Bundles) == 0 {
		return
	}
	l.bytes += Of(result, err)
	if l.bytes > MaxBatch {
		l.giveUp()
	}
}

// Of weighs the answer to a command.
func Of(result *domain.Result, err error) int {
	return OfOrder(&result.Order) + ofStock(result.Stock) + OfRefusal(err)
}

// OfRefusal weighs what a refusal carries. Any other error weighs nothing.
func OfRefusal(err error) int {
	r, ok := errors.AsType[*domain.Refusal](err)
	if !ok {
		return 0
	}
	skus := len(r.UnknownSKUs) + len(r.Excesses) + len(r.Shortages) + len(r.OffSale) + len(r.Remaining)
	return OfOrder(r.Order) + ofStock(r.Stock) + skus*entry
}

func ofStock(s *domain.Stock) (bytes int) {
	if s == nil {
		return 0
	}
	for i := range s.Levels {
		bytes += entry + len(s.Levels[i].Location)
	}
	for _, component := range s.Components {
		bytes += entry + len(component.SKU)
	}
	return bytes
}

// OfOrder weighs an order's lists, which are all of it that can be large.
func OfOrder(o *domain.Order) (bytes int) {
	if o == nil {
		return 0
	}
	for _, l := range o.Lines {
		bytes += entry + len(l.SKU)
	}
	for _, a := range o.Held {
		bytes += entry + len(a.SKU) + len(a.Location)
	}
	for _, bundle := range o.Bundles {
		for _, component := range bundle.Components {
			bytes += entry + len(component.SKU)
		}
	}
	for _, s := range o.Shipments {
		bytes += len(s.Tracking) + ofUnits(s.Lines) + ofUnits(s.Components)
	}
	for _, r := range o.Returns {
		bytes += len(r.Reason) + ofUnits(r.Lines)
	}
	return bytes
}

func ofUnits(lines []domain.LocatedUnits) (bytes int) {
	for _, l := range lines {
		bytes += entry + len(l.SKU) + len(l.Location)
	}
	return bytes
}
