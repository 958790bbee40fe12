package stockfile

import (
	"errors"
	"time"

	"github.com/spf13/pflag"
)

// AddFlags declares the options under the names by which messages know them.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	o.AddUsualFlags(flags)
	o.AddRareFlags(flags)
}

// AddUsualFlags declares the options that a good file may need.
func (o *Options) AddUsualFlags(flags *pflag.FlagSet) {
	const asOf = "the `time` at which the counts were taken; what has been shipped since is taken off them"
	flags.Func("as-of", asOf, func(text string) (err error) {
		o.AsOf, err = time.Parse(time.RFC3339, text)
		if err != nil || o.AsOf.IsZero() {
			return errors.New("write a time with its zone, such as 2026-03-01T18:00:00+01:00")
		}
		return nil
	})
	flags.StringVar(&o.ToLocation, "to-location", "", "sum each SKU's counts, and put them at this location")
	flags.BoolVar(&o.SetTerms, "set-terms", false, "apply the file's names and terms to SKUs that exist, too")
	flags.StringVar(&o.Reason, "reason", "", "why the counts change, for their events")
}

// AddRareFlags declares the options that a message names when they are needed.
func (o *Options) AddRareFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.CreateLocations, "create-locations", false, "create the locations that the shop lacks")
	flags.BoolVar(&o.ByLocation, "by-location", false, "keep the file's locations apart, even if the shop has only one")
	flags.StringVar(&o.Counts, "counts", "",
		"on-hand if the counts include the units that orders hold, or available to add those")
	flags.BoolVar(&o.Overwrite, "overwrite", false, "write every row of an export, even if its stock has moved since")
	flags.BoolVar(&o.KeepConflicts, "keep-conflicts", false,
		"with --as-of, write no edited row of an export whose stock has moved since")
	o.addSheetFlags(flags)
}

// addSheetFlags adds the flags that say how a file is read.
func (o *Options) addSheetFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Location, "location", "", "read only this location of the file")
	flags.StringVar(&o.SKUColumn, "sku-column", "", "header or number of the column of SKUs")
	flags.StringVar(&o.QuantityColumn, "quantity-column", "", "header or number of the column of counts")
	flags.StringVar(&o.LocationColumn, "location-column", "", "header or number of the column of locations")
	flags.StringSliceVar(&o.CountColumns, "count-columns", nil,
		"headers or numbers of the columns of counts, if each location has one: Shop,Depot")
	flags.BoolVar(&o.SumRows, "sum-rows", false, "add up the rows of a SKU at one location, such as lots")
	flags.StringVar(&o.Sheet, "sheet", "",
		"name or number of a workbook's sheet (default: the only one that holds stock)")
	flags.StringVar(&o.Encoding, "encoding", "utf-8",
		"encoding of a file without a byte order mark, such as gbk or windows-1252")
	flags.StringVar(&o.Separator, "separator", "",
		"one character, or tab (default: comma, semicolon, tab or |, as the header shows)")
	flags.StringVar(&o.Decimal, "decimal", "", "the file's decimal mark: point (1,500 is 1500) or comma (1.500 is 1500)")
	flags.IntSliceVar(&o.SkipRows, "skip-rows", nil, "rows to leave out, numbered as in a spreadsheet: 7,12")
	flags.BoolVar(&o.SkipFractions, "skip-fractions", false, "leave out rows whose count is a fraction, such as 5.5")
	flags.BoolVar(&o.SkipSKULists, "skip-sku-lists", false,
		"leave out rows that list several SKUs between commas, as Etsy's do")
	flags.BoolVar(&o.NoHeader, "no-header", false,
		"the first row is data: SKU, then count, unless the column flags give numbers")
	flags.BoolVar(&o.RaggedRows, "ragged-rows", false, "accept rows with more or fewer cells than the header")
	flags.BoolVar(&o.LiteralQuotes, "literal-quotes", false,
		"end each row with its line, and take quotes that do not pair up as text")
	flags.BoolVar(&o.BackslashQuotes, "backslash-quotes", false, `take \" for a quote inside a cell, as PHP writes it`)
	flags.BoolVar(&o.LiteralCounts, "literal-counts", false,
		"take counts as they stand, even those that the shop does not track or sell")
	flags.BoolVar(&o.LiteralSKUs, "literal-skus", false,
		"take SKUs as they stand, even 1.23E+11, Total or, except in an export, '00731")
}
