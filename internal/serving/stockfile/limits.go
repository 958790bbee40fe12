package stockfile

import (
	"context"
	"fmt"
	"io"
)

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

// A budget is what one file may still take. Its context ends, with the cause, once the file is past a limit.
type budget struct {
	ctx  context.Context
	stop context.CancelCauseFunc

	spendCounts, spendNames, spendUnpacked, spendCells func(amount int)
}

func (l Limits) budget(parent context.Context) *budget {
	ctx, stop := context.WithCancelCause(parent)
	allow := func(stated, unit int, what string) func(int) {
		left := stated * unit
		return func(amount int) {
			if left -= amount; left < 0 {
				stop(fmt.Errorf("the file has more than %d %s: %s", stated, what, l.WhatElseToDo))
			}
		}
	}
	return &budget{
		ctx: ctx, stop: stop,
		spendCounts:   allow(l.Counts, 1, "counts"),
		spendNames:    allow(l.NamesMiB, 1<<20, "MiB of SKUs, locations and merged cells"),
		spendUnpacked: allow(l.UnpackedMiB, 1<<20, "MiB in it once it is unpacked"),
		// A workbook stores a text once, however many cells hold it.
		spendCells: allow(4*l.UnpackedMiB, 1<<20, "MiB in its cells"),
	}
}

type watchedFile struct {
	file  io.ReaderAt
	check func(from, to int) error
}

// watch returns a file that shows check the span of each read, and fails if that does.
func watch(file *io.SectionReader, check func(from, to int) error) *io.SectionReader {
	return io.NewSectionReader(watchedFile{file, check}, 0, file.Size())
}

func (w watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := w.check(int(offset), int(offset)+len(p)); err != nil {
		return 0, err
	}
	return w.file.ReadAt(p, offset)
}
