// Package wellformed says whether orderd could have written a record, judged by
// that record alone. The limits are the domain's: a record is put back into the
// form of the request that made it, and the domain checks that.
package wellformed

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
)

// Feed checks a feed's bounds.
func Feed(f domain.Feed) error {
	return require(f.Trimmed.Seq <= f.Last && f.Last < maxSeq, "the feed is trimmed past its end, or is impossibly long")
}

// Item checks an item.
func Item(i *domain.Item) error {
	_, err := domain.StockRequest{SKU: i.SKU, OnHand: &i.OnHand, LimitPerCustomer: &i.LimitPerCustomer}.Command()
	return cmp.Or(cause(err), name("sku", i.SKU),
		require(0 <= i.Reserved && i.Reserved <= domain.MaxUnits, "reserved is out of range"),
		require((i.LimitPerCustomer == 0) == (i.LimitSince == 0), "limit_per_customer and limit_since must be set together"),
		seq("since", i.Since))
}

// Order checks an order of the tenant.
func Order(tenant domain.Tenant, o *domain.Order) error {
	request := domain.OrderRequest{
		Key: "unknown", CustomerID: o.CustomerID, ExternalRef: o.ExternalRef, Lines: o.Lines,
		Currency: o.Currency, Metadata: o.Metadata, HoldSeconds: &o.HoldSeconds,
	}
	if o.RiskLevel != 0 {
		request.RiskLevel = &o.RiskLevel
	}
	if _, err := request.Command(tenant); err != nil {
		return cause(err)
	}
	for _, line := range o.Lines {
		if err := name("sku", line.SKU); err != nil {
			return err
		}
	}
	return cmp.Or(
		name("customer_id", o.CustomerID), optionalName("external_ref", o.ExternalRef), optionalName("payment_ref", o.PaymentRef),
		require(o.ExternalRef == "" || o.ID == domain.OrderIDForRef(tenant, o.ExternalRef), "the ID is not that of this tenant and external_ref"),
		require(slices.Contains(statuses, o.Status), "the status is unknown"),
		require(o.Status.Unpaid() != o.ExpiresAt.IsZero(), "expires_at must be set while an order is unpaid, and only then"),
		require(o.Version >= 1, "version must be at least 1"), seq("seq", o.Seq),
		moment("created_at", o.CreatedAt), moment("updated_at", o.UpdatedAt),
		optionalMoment("expires_at", o.ExpiresAt), optionalMoment("paid_at", o.PaidAt))
}

// Tally checks a customer's count.
func Tally(t *domain.Tally) error {
	return cmp.Or(name("sku", t.SKU), name("customer_id", t.CustomerID), seq("limit_since", t.LimitSince),
		require(t.Units >= 1, "units must be at least 1"))
}

// Receipt checks a receipt.
func Receipt(r *domain.Receipt) error {
	return cmp.Or(optionalName("sku", r.SKU), optionalMoment("expires_at", r.ExpiresAt),
		require((r.OrderSeq == 0) != (r.SKU == ""), "a receipt must be about either an order or a SKU"))
}

// Event checks an event.
func Event(e *domain.Event) error {
	for _, delta := range e.Stock {
		if err := name("sku", delta.SKU); err != nil {
			return err
		}
	}
	_, reasonErr := domain.StepRequest{Step: domain.Cancel, Reason: e.Reason}.Command()
	if err := cmp.Or(seq("seq", e.Seq), moment("at", e.At), cause(reasonErr)); err != nil {
		return err
	}
	switch {
	case e.Type == domain.StockSet, e.Type == domain.StockAdjusted, e.Type == domain.StockRemoved:
		return require(len(e.Stock) == 1 && e.OrderVersion == 0 && e.CustomerID == "" && e.ExternalRef == "",
			"an event of stock must be about one SKU and no order")
	case slices.Contains(orderEvents, e.Type):
		return cmp.Or(name("customer_id", e.CustomerID), optionalName("external_ref", e.ExternalRef),
			require(e.OrderVersion >= 1, "order_version must be at least 1"),
			require(len(e.Stock) <= domain.MaxLines, "the event touches more SKUs than an order can"))
	}
	return errors.New("the type is unknown")
}

// maxSeq keeps event numbers exact in every JSON reader and every store.
const maxSeq = 1 << 53

var (
	statuses    = domain.Statuses()
	orderEvents = func() []domain.EventType {
		types := []domain.EventType{domain.OrderExtended}
		for _, status := range statuses {
			types = append(types, status.Event())
		}
		return types
	}()
)

func require(holds bool, otherwise string) error {
	if holds {
		return nil
	}
	return errors.New(otherwise)
}

// cause drops a refusal's code, since no request was refused.
func cause(err error) error {
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		return errors.New(refusal.Detail)
	}
	return err
}

func name(field, text string) error {
	clean, err := domain.CleanName(field, text)
	if err == nil && clean != text {
		return fmt.Errorf("%s has white space around it", field)
	}
	return cause(err)
}

func optionalName(field, text string) error {
	if text == "" {
		return nil
	}
	return name(field, text)
}

func seq(field string, n uint64) error {
	if n == 0 || n >= maxSeq {
		return fmt.Errorf("%s is not the number of an event", field)
	}
	return nil
}

func moment(field string, t time.Time) error {
	if t.UnixMilli() <= 0 || t.Year() > 9999 || t.Nanosecond()%int(time.Millisecond) != 0 {
		return fmt.Errorf("%s must be a time from 1970 to 9999, in whole milliseconds", field)
	}
	return nil
}

func optionalMoment(field string, t time.Time) error {
	if t.IsZero() {
		return nil
	}
	return moment(field, t)
}
