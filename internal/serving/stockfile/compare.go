package stockfile

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"unique"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

const (
	// maxLookedUp is the most SKUs that are asked for by name. For more, listing all the stock is quicker.
	maxLookedUp = 10_000
	lookUpSize  = 100
)

// A comparison sorts a sheet's entries into those to write and those to leave.
type comparison struct {
	*Plan
	unlocated rowList // counts that name no location, of SKUs that have several
	held      rowList // counts of available units, of which orders hold more
}

// compare walks the sheet and the shop's items side by side, since both are in order of SKU.
func (p *Plan) compare(ctx context.Context, advance func(items int)) error {
	if !p.dependsOnStock() {
		return nil
	}
	next, stop := iter.Pull2(p.items(ctx))
	defer stop()
	c := comparison{Plan: p}
	p.writes = p.entries[:0]
	if p.options.DryRun {
		p.present = make([]present, 0, p.Len())
	}
	item, err, more := next()
	for from, to := range bySKU(p.entries) {
		sku := p.entries[from].sku
		for ; more && err == nil && item.SKU < sku; item, err, more = next() {
			advance(1)
		}
		switch {
		case err != nil:
			return err
		case more && item.SKU == sku:
			c.compareStocked(p.entries[from:to], &item)
		default:
			c.compareNew(p.entries[from:to])
		}
	}
	return c.doubt()
}

// dependsOnStock is false for plain counts, which are written whatever the shop holds.
func (p *Plan) dependsOnStock() bool {
	mayBeAvailable := p.options.Counts == countsAvailable || p.options.Counts == "" && p.layout.countsAvailable
	return p.options.DryRun || mayBeAvailable || slices.ContainsFunc(p.entries, func(e entry) bool {
		needsLocation := p.shop.hasSeveralLocations() && p.location(e) == ""
		return needsLocation || !e.isCounted() || e.terms != 0 || e.exported != notExported
	})
}

// items lists at least the sheet's SKUs that exist.
func (p *Plan) items(ctx context.Context) iter.Seq2[client.Item, error] {
	var filters []client.ItemFilter
	switch {
	case p.shop.empty:
	case p.Len() > maxLookedUp:
		filters = []client.ItemFilter{{}}
	default:
		var skus []string
		for from := range bySKU(p.entries) {
			skus = append(skus, p.entries[from].sku)
		}
		for some := range slices.Chunk(skus, lookUpSize) {
			filters = append(filters, client.ItemFilter{SKUs: some})
		}
	}
	return func(yield func(client.Item, error) bool) {
		for _, filter := range filters {
			for item, err := range p.shop.service.Items(ctx, filter) {
				if !yield(item, err) {
					return
				}
			}
		}
	}
}

func (c *comparison) compareNew(rows []entry) {
	for _, e := range rows {
		switch {
		case e.isUnedited() && !c.shop.empty:
			c.skipped[skippedDeleted].add(int(e.row), e.sku)
		case e.count != uncounted || c.termsOf(e).text(trackedHeader) == "false":
			c.write(e, nil)
		case c.layout.isExport():
			e.count = 0 // It had no level, and a new item needs one.
			c.write(e, nil)
		default:
			c.skipped[skippedNoCount].add(int(e.row), e.sku)
		}
	}
}

func (c *comparison) compareStocked(rows []entry, item *client.Item) {
	if c.options.DryRun {
		c.noteOtherLevels(rows, item)
	}
	needsTerms := c.compareTerms(rows[0], item)
	for _, e := range rows {
		if !needsTerms {
			e.terms = 0
		}
		level, stocked := levelAt(item, c.location(e))
		switch {
		case e.isCounted() && !e.isUnedited():
			c.write(e, item)
		case needsTerms:
			if e.isCounted() {
				e.count = uncounted
			}
			c.write(e, item)
		case e.count == uncounted:
			c.skipped[skippedNoCount].add(int(e.row), e.sku)
		case e.count == unlimited:
			c.summary.unchanged++
		case !stocked:
			c.skipped[skippedDeleted].addWith(int(e.row), e.sku, at(c.location(e)))
		default:
			c.summary.addUnchanged(e, level.OnHand)
		}
		needsTerms = false
	}
}

// compareTerms lists how an item's terms differ from the file's, and reports whether they are to be set.
func (c *comparison) compareTerms(e entry, item *client.Item) bool {
	text, matter := c.termsOf(e).differences(item)
	switch {
	case text == "":
		return false
	case matter:
		c.summary.otherTerms.addWith(int(e.row), e.sku, text)
	default:
		c.summary.otherNames.add(int(e.row), e.sku)
	}
	return c.options.SetTerms
}

func (c *comparison) noteOtherLevels(rows []entry, item *client.Item) {
	var text string
	for _, level := range item.Levels {
		isListed := slices.ContainsFunc(rows, func(e entry) bool { return c.location(e) == level.Location })
		if !isListed && c.location(rows[0]) != "" {
			text += fmt.Sprintf(", %d%s", level.OnHand, at(level.Location))
		}
	}
	if text != "" {
		c.summary.otherLevels.addWith(int(rows[0].row), item.SKU, text)
	}
}

// write plans an entry. Its item is nil if it is new.
func (c *comparison) write(e entry, item *client.Item) {
	location := c.location(e)
	level, stocked := levelAt(item, location)
	if e.isCounted() {
		if location == "" && item != nil && len(item.Levels) > 1 {
			c.unlocated.add(int(e.row), e.sku)
		}
		c.allowForHolds(&e, level.Reserved, item)
	}
	if !stocked && e.exported != notExported {
		e.exported = 0 // To the service, a missing level counts 0.
	}
	c.writes = append(c.writes, e)
	if c.options.DryRun {
		c.present = append(c.present, present{
			location: unique.Make(cmp.Or(location, level.Location, domain.DefaultLocation)), onHand: level.OnHand,
			exists: item != nil, stocked: stocked, untracked: item != nil && !item.Tracked,
		})
	}
}

func (c *comparison) allowForHolds(e *entry, held int64, item *client.Item) {
	switch {
	case held == 0 || !item.Tracked:
	case c.options.Counts == countsAvailable:
		e.count = min(e.count+held, domain.MaxUnits)
	case c.options.Counts == "" && c.layout.countsAvailable:
		c.held.addWith(int(e.row), e.sku, fmt.Sprintf(", %d held", held))
	}
	c.stopAtZero(e)
}

func (c *comparison) doubt() error {
	switch {
	case c.unlocated.count > 0:
		return fmt.Errorf("a SKU that is stocked at several locations needs one for its count, in %s: "+
			"name the file's column of them with --location-column, or say where the counts go with --to-location",
			c.unlocated.rows())
	case c.held.count > 0:
		return fmt.Errorf("such a file counts available units, and orders hold more in %s: "+
			"pass --counts %s if its counts already leave those out, or --counts %s if they are all that is on the shelf",
			c.held.rows(), countsAvailable, countsOnHand)
	}
	return nil
}

// levelAt returns an item's level at a location or, if that is empty, its sums. The item may be nil.
func levelAt(item *client.Item, location string) (level client.Level, stocked bool) {
	switch {
	case item == nil:
		return level, false
	case location == "" && len(item.Levels) == 1:
		return item.Levels[0], true
	case location == "":
		return client.Level{OnHand: item.OnHand, Reserved: item.Reserved}, len(item.Levels) > 0
	}
	i := slices.IndexFunc(item.Levels, func(l client.Level) bool { return l.Location == location })
	if i < 0 {
		return level, false
	}
	return item.Levels[i], true
}
