package stockfile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

const (
	exportedHeader = "exported_on_hand"
	locationHeader = "location"
	priorityHeader = "location_priority"
	sellsHeader    = "location_sells"
)

// An Export is all of a shop's stock. It is gathered in a temporary file, because only
// the last item shows which columns the shop uses, and so that a failure leaves no half.
type Export struct {
	columns    []exportColumn
	locations  map[string]client.Location
	byLocation bool
	file       *os.File
	rows       *bufio.Writer // with a NUL between cells, which none holds
}

// An exportColumn is left out while all its cells are the usual one.
type exportColumn struct {
	header, usual string
	used          bool
}

// Gather reads all the stock, and tells advance how many more SKUs it has.
func Gather(ctx context.Context, service *client.Client, advance func(skus int)) (*Export, error) {
	locations, err := allLocations(ctx, service)
	if err != nil {
		return nil, err
	}
	x, err := newExport(locations)
	if err != nil {
		return nil, err
	}
	for item, err := range service.Items(ctx, client.ItemFilter{}) {
		if err != nil {
			return nil, errors.Join(err, x.Close())
		}
		x.add(&item)
		advance(1)
	}
	if err := x.rows.Flush(); err != nil {
		return nil, errors.Join(err, x.Close())
	}
	return x, nil
}

func newExport(locations []client.Location) (*Export, error) {
	file, err := scratchFile()
	if err != nil {
		return nil, err
	}
	x := &Export{locations: map[string]client.Location{}, file: file, rows: bufio.NewWriter(file)}
	for _, l := range locations {
		x.locations[l.ID] = l
		x.byLocation = x.byLocation || l.ID != domain.DefaultLocation || !l.Sells
	}
	for _, header := range []string{"sku", "on_hand", exportedHeader, locationHeader, "reserved", "available"} {
		x.columns = append(x.columns, exportColumn{header: header, used: header != locationHeader || x.byLocation})
	}
	for _, t := range allTerms {
		usual, _ := t.tidy("")
		x.columns = append(x.columns, exportColumn{header: t.header, usual: usual})
	}
	x.columns = append(x.columns, exportColumn{header: priorityHeader, usual: "0"}, exportColumn{header: sellsHeader, usual: "true"})
	return x, nil
}

// add gives an item a row for each level, or one for all. With no level, it has a row with no count.
func (x *Export) add(item *client.Item) {
	var terms []string
	for _, t := range allTerms {
		text := t.of(item)
		if t.header == nameHeader {
			text = mark(text)
		}
		terms = append(terms, text)
	}
	levels := item.Levels
	switch {
	case len(levels) == 0:
		x.addRow([]string{mark(item.SKU), "", "0", "", "0", availableCell(item.Available)}, terms, []string{"", ""})
	case !x.byLocation:
		levels = []client.Level{{OnHand: item.OnHand, Reserved: item.Reserved, Available: item.Available}}
	}
	for _, level := range levels {
		settings := []string{"", ""}
		if l, known := x.locations[level.Location]; known {
			settings = []string{formatNumber(l.Priority), strconv.FormatBool(l.Sells)}
		}
		onHand := formatNumber(level.OnHand)
		counts := []string{mark(item.SKU), onHand, onHand, mark(level.Location), formatNumber(level.Reserved), availableCell(level.Available)}
		x.addRow(counts, terms, settings)
	}
}

// availableCell is blank for an item that sells without limit.
func availableCell(units int64) string {
	if units >= domain.MaxUnits {
		return ""
	}
	return formatNumber(units)
}

func (x *Export) addRow(parts ...[]string) {
	cells := slices.Concat(parts...)
	for i, cell := range cells {
		c := &x.columns[i]
		c.used = c.used || cell != c.usual && cell != ""
	}
	_, _ = x.rows.WriteString(strings.Join(cells, "\x00") + "\n") // The flush reports its error.
}

// WriteCSV writes UTF-8. Excel needs the byte order mark to know that.
func (x *Export) WriteCSV(out io.Writer, byteOrderMark bool) error {
	var headers []string
	for _, c := range x.columns {
		headers = append(headers, c.header)
	}
	text := bufio.NewWriter(out)
	if byteOrderMark {
		_, _ = text.WriteString("\ufeff") // The flush reports its error.
	}
	x.writeRow(text, strings.Join(headers, "\x00"))
	rows := bufio.NewScanner(io.NewSectionReader(x.file, 0, math.MaxInt64))
	for rows.Scan() {
		x.writeRow(text, rows.Text())
	}
	return cmp.Or(rows.Err(), text.Flush())
}

func (x *Export) writeRow(text *bufio.Writer, row string) {
	cells := strings.Split(row, "\x00")
	used := cells[:0]
	for i, cell := range cells {
		if x.columns[i].used {
			used = append(used, quoteCell(cell))
		}
	}
	_, _ = text.WriteString(strings.Join(used, ",") + "\n") // The flush reports its error.
}

// Close frees the temporary file.
func (x *Export) Close() error { return x.file.Close() }

// quoteCell quotes a cell that holds any usual separator, which csv.Writer cannot
// be told to do. A spreadsheet that split A;=1+1 at the semicolon would find a formula.
func quoteCell(cell string) string {
	if strings.ContainsAny(cell, "\",;\t|") {
		return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return cell
}
