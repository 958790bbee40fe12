package stockfile

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
)

const maxSheets = 1000

var errNoWorkbook = errors.New("the file is a ZIP archive, and no .xlsx workbook: " +
	"if it is .ods, .numbers or .xlsb, save it as .xlsx or as CSV; if not, unpack it")

// A workbook is an open .xlsx file.
type workbook struct {
	ctx    context.Context
	budget *budget
	parts  archive
	sheets []*worksheet
	styles *styles
	// recalculates is how a program that writes formulas, and cannot calculate them, asks a spreadsheet to.
	recalculates bool

	texts textFile // those that cells share, which can be most of a workbook
}

type worksheet struct {
	name   string
	part   *zip.File
	hidden bool
	merges []merge
}

func openWorkbook(ctx context.Context, file *io.SectionReader, o Options, b *budget) (*openTable, error) {
	parts, err := openArchive(file)
	if err != nil {
		return nil, err
	}
	if parts["/xl/workbook.xml"] == nil {
		return nil, errNoWorkbook
	}
	w := &workbook{ctx: ctx, budget: b, parts: parts, styles: newStyles()}
	var opened *openTable
	if err = w.readParts(); err == nil {
		opened, err = w.openSheet(o)
	}
	if err != nil {
		return nil, errors.Join(err, w.texts.Close())
	}
	return opened, nil
}

// walk visits each tag of a part. archive/zip holds a part to the size that it declares.
func (w *workbook) walk(part *zip.File, visit func(*scanner) error) error {
	if part != nil {
		if err := w.budget.unpacked.spend(int(min(part.UncompressedSize64, 1<<40))); err != nil {
			return err
		}
	}
	s := scan(w.ctx, part)
	for s.next() {
		if err := visit(s); err != nil {
			return err
		}
	}
	return s.failure()
}

func (w *workbook) readParts() error {
	byID := map[string]*zip.File{}
	var texts, styles *zip.File
	err := w.walk(w.parts["/xl/_rels/workbook.xml.rels"], func(s *scanner) error {
		target := s.attribute("Target")
		part := cmp.Or(w.parts[partName("xl/"+target)], w.parts[partName(target)])
		switch path.Base(s.attribute("Type")) {
		case "sharedStrings":
			texts = part
		case "styles":
			styles = part
		case "worksheet":
			byID[s.attribute("Id")] = part
			return w.budget.names.spend(keptOverhead + len(s.attribute("Id")))
		}
		return nil
	})
	if err != nil {
		return err
	}
	listSheet := func(s *scanner) error {
		switch {
		case s.name() == "calcPr":
			w.recalculates = yes.has(s.attribute("fullCalcOnLoad"))
		case s.name() != "sheet" || byID[s.attribute("id")] == nil:
		case len(w.sheets) == maxSheets || len(s.attribute("name")) > maxNameCellBytes:
			return fmt.Errorf("the workbook has more than %d sheets, or an overlong name for one: save the sheet as CSV", maxSheets)
		default:
			hidden := words{"hidden", "veryHidden"}.has(s.attribute("state"))
			w.sheets = append(w.sheets, &worksheet{name: s.attribute("name"), part: byID[s.attribute("id")], hidden: hidden})
		}
		return nil
	}
	return cmp.Or(w.walk(w.parts["/xl/workbook.xml"], listSheet), w.walk(styles, w.styles.visit), w.readTexts(texts))
}

func (w *workbook) readTexts(part *zip.File) error {
	return w.walk(part, func(s *scanner) error {
		if s.name() != "si" {
			return nil
		}
		w.texts.add(s.richText("/si"))
		return cmp.Or(w.texts.err, w.budget.names.spend(4))
	})
}

func (w *workbook) sharedText(index string) (string, error) {
	i, err := strconv.Atoi(index)
	if err != nil || !w.texts.has(i+1) {
		return "", errDamagedWorkbook(errors.New("a cell's text is missing"))
	}
	text := w.texts.get(uint32(i + 1))
	return text, w.texts.err
}

// openSheet opens the sheet that is named, or else the only visible one that has SKUs and counts.
func (w *workbook) openSheet(o Options) (*openTable, error) {
	candidates, err := w.candidates(o.Sheet)
	if err != nil {
		return nil, err
	}
	var best guess
	var chosen *worksheet
	var filled, fitting []string
	for _, sheet := range candidates {
		if err := w.readMerges(sheet); err != nil {
			return nil, err
		}
		g, err := guessHeader(w.table(sheet, layout{}), o)
		if err != nil {
			return nil, err
		}
		if g.names != nil {
			filled = append(filled, sheet.name)
		}
		if g.fit >= hasBoth {
			fitting = append(fitting, sheet.name)
		}
		if best.names == nil || g.fit > best.fit {
			best, chosen = g, sheet
		}
	}
	if len(fitting) > 1 {
		return nil, fmt.Errorf("the sheets %s could each hold the stock: name one with --sheet", quoteAll(fitting))
	}
	l, err := best.layout(o)
	if err != nil && len(filled) > 1 {
		return nil, fmt.Errorf("in sheet %s (--sheet chooses among %s), %w", quote(chosen.name), quoteAll(filled), err)
	}
	if err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(filled, func(name string) bool { return name == chosen.name })
	return &openTable{table: w.table(chosen, l), Closer: &w.texts, layout: l, sheet: chosen.name, otherSheets: others}, nil
}

// candidates returns the sheet that an option names, by name or number, or else the visible ones.
func (w *workbook) candidates(option string) ([]*worksheet, error) {
	if option == "" {
		return slices.DeleteFunc(w.sheets, func(sheet *worksheet) bool { return sheet.hidden }), nil
	}
	var all []string
	for i, sheet := range w.sheets {
		if strings.EqualFold(sheet.name, option) {
			return w.sheets[i : i+1], nil
		}
		all = append(all, sheet.name)
	}
	n, err := strconv.Atoi(option)
	if err == nil && n >= 1 && n <= len(all) {
		return w.sheets[n-1 : n], nil
	}
	return nil, fmt.Errorf("the workbook has no --sheet %s: it has %s", quote(option), quoteAll(all))
}
