package stockfile

import (
	"archive/zip"
	"cmp"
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

// A workbook is an open .xlsx file. Damage to it stops its budget.
type workbook struct {
	*budget
	parts  map[string]*zip.File // by [partName]
	sheets []*worksheet
	texts  *textFile // those that cells share
	styles *styles
	// recalculates is how a program that writes formulas, and cannot calculate them, asks a spreadsheet to.
	recalculates bool
}

type worksheet struct {
	name   string
	part   *zip.File
	hidden bool
	merges map[int][]merge // by top row
}

func partName(name string) string {
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

func (r *reader) openWorkbook(file *io.SectionReader) (table, error) {
	w := &workbook{budget: r.budget, parts: map[string]*zip.File{}, texts: &r.sharedTexts, styles: newStyles()}
	listed, isListing := 0, true
	archive, err := zip.NewReader(watch(file, func(from, to int) error {
		if listed += to - from; isListing && listed > maxPieceBytes {
			return errLargePiece
		}
		return nil
	}), file.Size())
	if err != nil {
		return nil, errDamagedWorkbook(err)
	}
	isListing = false
	for _, part := range archive.File {
		w.parts[partName(part.Name)] = part
	}
	if w.parts["/xl/workbook.xml"] == nil {
		return nil, errNoWorkbook
	}
	w.readParts()
	return r.openSheet(w)
}

func (w *workbook) readParts() {
	byID := map[string]*zip.File{}
	var texts, styles *zip.File
	for s := w.scanFirst(w.parts["/xl/_rels/workbook.xml.rels"]); s.next(); {
		target := s.attribute("Target")
		part := cmp.Or(w.parts[partName("xl/"+target)], w.parts[partName(target)])
		switch path.Base(s.attribute("Type")) {
		case "sharedStrings":
			texts = part
		case "styles":
			styles = part
		case "worksheet":
			byID[s.attribute("Id")] = part
			w.spendNames(keptOverhead + len(s.attribute("Id")))
		}
	}
	w.listSheets(byID)
	w.styles.read(w.scanFirst(styles))
	for s := w.scanFirst(texts); s.find("si", ""); {
		w.texts.add(s.richText("/si"))
		w.spendNames(4)
	}
}

func (w *workbook) listSheets(byID map[string]*zip.File) {
	for s := w.scanFirst(w.parts["/xl/workbook.xml"]); s.next(); {
		switch name, part := s.attribute("name"), byID[s.attribute("id")]; {
		case s.tag == "calcPr":
			w.recalculates = yes.has(s.attribute("fullCalcOnLoad"))
		case s.tag != "sheet" || part == nil:
		case len(w.sheets) == maxSheets || len(name) > maxNameCellBytes:
			w.stop(fmt.Errorf("the workbook has more than %d sheets, or an overlong name for one: save the sheet as CSV", maxSheets))
		default:
			w.sheets = append(w.sheets, &worksheet{name: name, part: part, hidden: words{"hidden", "veryHidden"}.has(s.attribute("state"))})
		}
	}
}

// openSheet opens the sheet that is named, or else the only visible one that has SKUs and counts.
func (r *reader) openSheet(w *workbook) (table, error) {
	candidates, err := w.candidates(r.options.Sheet)
	if err != nil {
		return nil, err
	}
	var best guess
	var chosen *worksheet
	var filled, fitting []string
	for _, sheet := range candidates {
		w.readMerges(sheet)
		g, err := guessHeader(w.table(sheet, layout{}), r.options)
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
	switch r.layout, err = best.layout(r.options); {
	case len(fitting) > 1:
		return nil, fmt.Errorf("the sheets %s could each hold the stock: name one with --sheet", quoteAll(fitting))
	case err != nil && len(filled) > 1:
		return nil, fmt.Errorf("in sheet %s (--sheet chooses among %s), %w", quote(chosen.name), quoteAll(filled), err)
	case err != nil:
		return nil, err
	}
	r.name = chosen.name
	r.otherSheets = slices.DeleteFunc(filled, func(name string) bool { return name == chosen.name })
	return w.table(chosen, r.layout), nil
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
	if n, err := strconv.Atoi(option); err == nil && n >= 1 && n <= len(all) {
		return w.sheets[n-1 : n], nil
	}
	return nil, fmt.Errorf("the workbook has no --sheet %s: it has %s", quote(option), quoteAll(all))
}
