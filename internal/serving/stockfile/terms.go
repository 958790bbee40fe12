package stockfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

// terms are what a file says of one SKU beside its counts: a line for each [term], with its header and its text.
type terms string

// with puts its line first, where it hides any other of that header.
func (t terms) with(header, text string) terms { return terms("\n"+header+"="+text) + t }

func (t terms) get(header string) (text string, said bool) {
	_, rest, said := strings.Cut(string(t), "\n"+header+"=")
	text, _, _ = strings.Cut(rest, "\n")
	return text, said
}

// text is empty for a term that is not said.
func (t terms) text(header string) string {
	text, _ := t.get(header)
	return text
}

func (t terms) areAtMostAName() bool {
	return t == "" || t == terms("").with(nameHeader, t.text(nameHeader))
}

func (t terms) applyTo(r *client.StockRequest) {
	for _, term := range allTerms {
		if text, said := t.get(term.header); said {
			term.set(r, text)
		}
	}
}

func (t terms) components() []client.Units {
	parts, _ := parseComponents(t.text(componentsHeader)) // It has been tidied.
	return parts
}

// differences says where an item's terms are not these, and whether more than its name differs.
func (t terms) differences(item *client.Item) (text string, matter bool) {
	for _, term := range allTerms {
		if want, said := t.get(term.header); said && want != term.of(item) {
			text += fmt.Sprintf(", %s %s -> %s", term.header, quote(term.of(item)), quote(want))
			matter = matter || term.header != nameHeader
		}
	}
	return text, matter
}

// pausedForGood is the start of a sale that waits for somebody to start it.
var pausedForGood = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// keepOffSale replaces a sale that ends before it starts by one that a request can set, and that sells as little.
// A shop gets such a sale by stopping one that has yet to start, or by pausing one past its end.
func keepOffSale(r *client.StockRequest) {
	switch {
	case r.SaleStartsAt == nil || r.SaleEndsAt == nil || r.SaleEndsAt.IsZero() || r.SaleEndsAt.After(*r.SaleStartsAt):
	case r.SaleEndsAt.Before(time.Now()):
		r.SaleStartsAt = new(time.Time)
	default:
		r.SaleStartsAt, r.SaleEndsAt = new(pausedForGood), new(time.Time)
	}
}

// check has the domain judge the terms that only make sense together, before anything is written.
func (t terms) check(sku string, exported bool) error {
	var sent client.StockRequest
	t.applyTo(&sent)
	if exported {
		keepOffSale(&sent)
	}
	if len(sent.Components) == 0 && sent.SaleStartsAt == nil && sent.SaleEndsAt == nil {
		return nil
	}
	var parts []domain.Units
	for _, part := range sent.Components {
		parts = append(parts, domain.Units{SKU: part.SKU, Quantity: part.Quantity})
	}
	return judge(domain.StockRequest{SKU: sku, Components: &parts, SaleStartsAt: sent.SaleStartsAt, SaleEndsAt: sent.SaleEndsAt})
}

// judge returns the reason for which the service would refuse a request, if any.
func judge(request domain.StockRequest) error {
	_, err := request.Command()
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		return errors.New(refusal.Detail)
	}
	return err
}

// keepTerms returns their number, or 0 for none. They go to disk, since a million names would take more memory than their counts.
func (r *reader) keepTerms(t terms) uint32 {
	if t == "" {
		return 0
	}
	if t != r.latestTerms {
		r.latestTerms = t
		r.terms.add(string(t))
	}
	return uint32(r.terms.len())
}

func (s *Sheet) termsOf(e entry) (t terms) {
	if e.terms != 0 {
		t = terms(s.terms.get(e.terms))
	}
	if e.count == unlimited {
		return t.with(trackedHeader, "false")
	}
	return t
}

type termColumn struct {
	term
	column column
}

func (l *layout) findTerms() {
	for _, t := range allTerms {
		candidates := slices.DeleteFunc(l.having(named(t.header)), l.reads)
		if t.header != nameHeader {
			l.only(candidates, t.header, "rename one")
		}
		if len(candidates) > 0 {
			l.terms = append(l.terms, termColumn{t, candidates[0]})
		}
	}
}

func (l *layout) hasTerm(header string) bool {
	return slices.ContainsFunc(l.terms, func(t termColumn) bool { return t.header == header })
}

// readTerms takes a blank cell to say nothing, except in a row that an export wrote, where it is the default.
func (r *reader) readTerms() (said terms) {
	l := &r.layout
	isExported := l.exportMark.of(r.cells) != ""
	for _, t := range l.terms {
		cell := t.column.of(r.cells)
		if cell == "" && !isExported {
			continue
		}
		text, err := t.tidy(unmark(cell[:min(len(cell), maxTermBytes)]))
		if err != nil {
			r.refuse(t.column, fmt.Errorf("%w: correct it, or rename the column if it means something else", err))
		}
		said = said.with(t.header, text)
	}
	if !said.areAtMostAName() {
		sku, _ := domain.CleanName("sku", unmark(l.sku.of(r.cells))) // A bad one is reported with its column.
		r.refuse(0, said.check(cmp.Or(sku, "any"), isExported))
	}
	return said
}
