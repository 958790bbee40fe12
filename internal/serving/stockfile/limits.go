package stockfile

import "fmt"

const (
	maxFileBytes = 256 << 20
	// maxRowBytes stops a quote that never closes from drawing the whole file into memory.
	maxRowBytes = 4 << 20
	maxColumns  = 16_384 // as in Excel
	// maxNameCellBytes is past any header, SKU or location, with its marks. No work is spent on a longer one.
	maxNameCellBytes = 512
	// keptOverhead is what a location or a merge takes in memory beside its text.
	keptOverhead = 128
)

var errLongRow = fmt.Errorf("the row runs on for more than %d MiB or %d columns", maxRowBytes>>20, maxColumns)

// Limits bound the memory and the time that a file can take.
type Limits struct {
	Counts       int // a SKU has one in each of its rows, or at each of its locations
	NamesMiB     int // of the SKUs and locations that are kept until the import ends
	UnpackedMiB  int // of the parts of a workbook that are read
	WhatElseToDo string
}

var usualLimits = Limits{
	Counts: 2_000_000, NamesMiB: 64, UnpackedMiB: 256,
	WhatElseToDo: "split it, keeping each SKU's rows together, and import the parts",
}

// An allowance is what is left of a limit.
type allowance struct {
	left     int
	exceeded error
}

func (a *allowance) spend(n int) error {
	a.left -= n
	if a.left < 0 {
		return a.exceeded
	}
	return nil
}

// A budget holds the allowances of one file.
type budget struct{ counts, names, unpacked, cells allowance }

func (l Limits) budget() *budget {
	allow := func(amount int, what string, stated int) allowance {
		return allowance{amount, fmt.Errorf("the file has more than %d %s: %s", stated, what, l.WhatElseToDo)}
	}
	// A workbook stores a text once, however many cells hold it.
	cellsMiB := 4 * l.UnpackedMiB
	return &budget{
		counts:   allow(l.Counts, "counts", l.Counts),
		names:    allow(l.NamesMiB<<20, "MiB of SKUs, locations and merged cells", l.NamesMiB),
		unpacked: allow(l.UnpackedMiB<<20, "MiB in it once it is unpacked", l.UnpackedMiB),
		cells:    allow(cellsMiB<<20, "MiB in its cells", cellsMiB),
	}
}
