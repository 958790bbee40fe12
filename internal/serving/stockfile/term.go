package stockfile

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

const (
	nameHeader       = "name"
	trackedHeader    = "tracked"
	componentsHeader = "components"

	// maxTermBytes is past the longest list of components.
	maxTermBytes = 32 << 10
)

// A term is a field of an item that files carry beside its counts. Its text is as an export writes it.
type term struct {
	header string
	tidy   func(cell string) (text string, err error) // a blank cell gives the default
	of     func(*client.Item) (text string)
	set    func(r *client.StockRequest, text string)
}

// allTerms are in the order of an export's columns.
var allTerms = []term{
	newTerm(nameHeader, parseName, formatName,
		func(i *client.Item) string { return i.Name },
		func(r *client.StockRequest, v string) { r.Name = &v }),
	newTerm(trackedHeader, parseTruth, strconv.FormatBool,
		func(i *client.Item) bool { return i.Tracked },
		func(r *client.StockRequest, v bool) { r.Tracked = &v }),
	newTerm("limit_per_customer", parseUnits, formatNumber,
		func(i *client.Item) int64 { return i.LimitPerCustomer },
		func(r *client.StockRequest, v int64) { r.LimitPerCustomer = &v }),
	newTerm("backorder_limit", parseUnits, formatNumber,
		func(i *client.Item) int64 { return i.BackorderLimit },
		func(r *client.StockRequest, v int64) { r.BackorderLimit = &v }),
	newTerm("waiting_limit", parseUnits, formatNumber,
		func(i *client.Item) int64 { return i.WaitingLimit },
		func(r *client.StockRequest, v int64) { r.WaitingLimit = &v }),
	newTerm("low_stock_at", parseUnits, formatNumber,
		func(i *client.Item) int64 { return i.LowStockAt },
		func(r *client.StockRequest, v int64) { r.LowStockAt = &v }),
	newTerm("sale_starts_at", parseTime, formatTime,
		func(i *client.Item) time.Time { return i.SaleStartsAt },
		func(r *client.StockRequest, v time.Time) { r.SaleStartsAt = &v }),
	newTerm("sale_ends_at", parseTime, formatTime,
		func(i *client.Item) time.Time { return i.SaleEndsAt },
		func(r *client.StockRequest, v time.Time) { r.SaleEndsAt = &v }),
	newTerm(componentsHeader, parseComponents, formatComponents,
		func(i *client.Item) []client.Units { return i.Components },
		func(r *client.StockRequest, v []client.Units) { r.Components = v }),
}

func newTerm[T any](
	header string, parse func(string) (T, error), format func(T) string,
	get func(*client.Item) T, set func(*client.StockRequest, T),
) term {
	return term{
		header: header,
		tidy: func(cell string) (string, error) {
			value, err := parse(cell)
			return format(value), err
		},
		of: func(item *client.Item) string { return format(get(item)) },
		set: func(r *client.StockRequest, text string) {
			value, _ := parse(text) // It has been tidied.
			set(r, value)
		},
	}
}

// parseName refuses nothing, since no count should fail for a long name.
func parseName(cell string) (string, error) { return cell, nil }

// formatName returns one line, which is short enough.
func formatName(name string) string {
	name = strings.ToValidUTF8(name[:min(len(name), domain.MaxItemNameBytes)], "")
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, name))
}

func parseTruth(cell string) (bool, error) {
	if cell != "" && !yes.has(cell) && !no.has(cell) {
		return false, fmt.Errorf("%s is neither true nor false", quote(cell))
	}
	return !no.has(cell), nil
}

func parseUnits(cell string) (int64, error) { return parseBetween(cell, 0, domain.MaxUnits) }

func parsePriority(cell string) (int64, error) {
	return parseBetween(cell, -domain.MaxPriority, domain.MaxPriority)
}

func parseBetween(cell string, least, most int64) (n int64, err error) {
	if cell != "" {
		n, err = parseCount(unmark(cell), notations[""], 0)
	}
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%s is not a whole number from %d to %d, in plain digits", quote(cell), least, most)
	}
	return n, nil
}

func formatNumber(n int64) string { return strconv.FormatInt(n, 10) }

func parseTime(cell string) (time.Time, error) {
	if cell == "" {
		return time.Time{}, nil
	}
	for _, form := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(form, strings.Replace(cell, " ", "T", 1)); err == nil {
			return t.Truncate(time.Millisecond), nil
		}
	}
	return time.Time{}, fmt.Errorf("%s is not a time with its zone, such as 2026-03-01T18:00:00+01:00", quote(cell))
}

func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// parseComponents returns an empty list for a blank cell, since a request takes nil for no change.
func parseComponents(cell string) ([]client.Units, error) {
	parts := []client.Units{}
	if cell != "" && json.Unmarshal([]byte(cell), &parts) != nil {
		return nil, fmt.Errorf(`%s is not a list such as [{"sku":"CUP","quantity":2}]`, quote(cell))
	}
	for i := range parts {
		parts[i].SKU = strings.TrimSpace(parts[i].SKU)
	}
	return parts, nil
}

func formatComponents(parts []client.Units) string {
	if len(parts) == 0 {
		return ""
	}
	text, _ := json.Marshal(parts) // They came from JSON.
	return string(text)
}
