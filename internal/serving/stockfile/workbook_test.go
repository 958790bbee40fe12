package stockfile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

type rows = [][]any

// shown is a value in a cell that has a number format.
type shown struct {
	value  any
	format string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newWorkbook returns an .xlsx file whose sheets are called S1, S2 and so on. A nil sheet hides the one before it.
func newWorkbook(t *testing.T, sheets ...rows) string {
	t.Helper()
	file := excelize.NewFile()
	defer file.Close()
	for i, sheet := range sheets {
		if sheet == nil {
			must(t, file.SetSheetVisible(fmt.Sprint("S", i), false))
			continue
		}
		name := fmt.Sprint("S", i+1)
		_, err := file.NewSheet(name)
		must(t, err)
		for y, row := range sheet {
			for x, value := range row {
				setCell(t, file, name, fmt.Sprintf("%c%d", 'A'+x, y+1), value)
			}
		}
	}
	must(t, file.DeleteSheet("Sheet1"))
	saved, err := file.WriteToBuffer()
	must(t, err)
	return saved.String()
}

func setCell(t *testing.T, file *excelize.File, sheet, cell string, value any) {
	t.Helper()
	formatted, hasFormat := value.(shown)
	if !hasFormat {
		must(t, file.SetCellValue(sheet, cell, value))
		return
	}
	style, err := file.NewStyle(&excelize.Style{CustomNumFmt: &formatted.format})
	must(t, errors.Join(err, file.SetCellValue(sheet, cell, formatted.value), file.SetCellStyle(sheet, cell, cell, style)))
}

// archiveOf returns a ZIP archive of the parts, each of which is a name and then its contents.
func archiveOf(t *testing.T, parts ...string) string {
	t.Helper()
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for i := 0; i < len(parts); i += 2 {
		part, err := archive.Create(parts[i])
		must(t, err)
		_, err = io.WriteString(part, parts[i+1])
		must(t, err)
	}
	must(t, archive.Close())
	return file.String()
}

// edited returns a workbook with a replacement made in all of its parts.
func edited(t *testing.T, workbook, from, to string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
	must(t, err)
	var parts []string
	for _, part := range archive.File {
		contents, err := part.Open()
		must(t, err)
		text, err := io.ReadAll(contents)
		must(t, err)
		parts = append(parts, part.Name, strings.Replace(string(text), from, to, 1))
	}
	return archiveOf(t, parts...)
}

func TestCellsAreReadAsWhatTheyHold(t *testing.T) {
	file := newWorkbook(t, rows{
		{"Stock take"}, {}, {" SKU ", "Qty", "Note"},
		{"00731", 4},
		{4006381333931, shown{1500, "#,##0"}, nil, "beyond the header"},
		{shown{123456789012, "0.00E+00"}, shown{7, `0 "days" [Red]`}},
		{shown{"TEXT", "yyyy-mm-dd"}, "12"},
		{}, {"SUM-OF-TENTHS", 2.5}, {"NONE"},
	})
	file = edited(t, file, "<v>2.5</v>", "<v>2.9999999999999996</v>")
	if got := counts(file, Options{}); got != "00731=4 4006381333931=1500 123456789012=7 TEXT=12 SUM-OF-TENTHS=3" {
		t.Error(got)
	}
	if got := remarks(t, file, Options{}); got != "skipped, no count: row 10 (\"NONE\")\n" {
		t.Error(got)
	}
}

func TestCellsThatOnlyLookRightAreRefused(t *testing.T) {
	march := time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		sku, count any
		want       string
	}{
		{"A", shown{4.6, "0"}, `row 2, column 2 ("qty"): "4.6" is not a whole number`},
		{"A", 1.234, "not a whole number"},
		{"A", march, "not a whole number"},
		{"A", true, "not a whole number"},
		{march, 1, "a spreadsheet has converted"},
		{shown{46082, "d/m/yy"}, 1, "a spreadsheet has converted"},
		{"A", "1.500", "A=1500"},
	} {
		file := newWorkbook(t, rows{{"sku", "qty"}, {c.sku, c.count}})
		if got := counts(file, Options{Decimal: "comma"}); !strings.Contains(got, c.want) {
			t.Errorf("%v, %v: %s", c.sku, c.count, got)
		}
	}
}

func TestASheetIsChosenOnlyIfNoOtherCouldBeMeant(t *testing.T) {
	notes, a, b := rows{{"Fill in the next sheet"}}, rows{{"sku", "qty"}, {"A", 1}}, rows{{"UGS", "Stock"}, {"B", 2}}
	for _, c := range []struct {
		sheets      []rows
		sheet, want string
	}{
		{[]rows{notes, a, {}}, "", "A=1"},
		{[]rows{a, b, nil}, "", "A=1"},
		{[]rows{a, b, nil}, "S2", "B=2"},
		{[]rows{a, notes, b}, "", `the sheets "S1", "S3" could each hold the stock: name one with --sheet`},
		{[]rows{a, b}, "s2", "B=2"},
		{[]rows{a, b}, "2", "B=2"},
		{[]rows{a, b}, "3", `it has "S1", "S2"`},
		{[]rows{notes, notes}, "", "--sheet chooses among"},
		{[]rows{{}}, "", "the file is empty"},
	} {
		if got := counts(newWorkbook(t, c.sheets...), Options{Sheet: c.sheet}); !strings.Contains(got, c.want) {
			t.Errorf("%v with --sheet %q: %s", c.sheets, c.sheet, got)
		}
	}
	if got := remarks(t, newWorkbook(t, notes, a), Options{}); !strings.Contains(got, `only sheet "S2" is read, and not "S1"`) {
		t.Error(got)
	}
}

func TestAFileThatIsNotReadSaysWhatToDo(t *testing.T) {
	good := newWorkbook(t, rows{{"sku", "qty"}, {"A", 1}, {"B", 2}})
	for want, file := range map[string]string{
		"such as .xls":    "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
		"if it is .ods":   archiveOf(t, "mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
		"unpack it":       archiveOf(t, "products.csv", "sku,qty\n"),
		"incomplete":      good[:len(good)/2],
		"syntax error":    edited(t, good, `<row r="3"`, `&<row r="3"`),
		"(EOF)":           edited(t, good, `</sheetData></worksheet>`, ""),
		"text is missing": edited(t, good, `t="s"><v>3</v>`, `t="s"><v>4</v>`),
		"out of place":    edited(t, good, `r="B3"`, `r="A3"`),
	} {
		if got := counts(file, Options{}); !strings.HasPrefix(got, "refused") || !strings.Contains(got, want) {
			t.Errorf("want %s, got %s", want, got)
		}
	}
}

func TestANameIsReadAsItIsShownAndACountAsItIsHeld(t *testing.T) {
	file := newWorkbook(t, rows{
		{"sku", "location", "qty"},
		{shown{731, "00000"}, shown{7, "000"}, shown{4, "000"}},
		{shown{12345, `"P-"000\-000`}, "x", shown{1500, "#,##0.00"}},
		{shown{12.5, "0.00"}, "x", 1},
	})
	if got := counts(file, Options{ByLocation: true}); got != "00731@007=4 P-012-345@x=1500 12.50@x=1" {
		t.Error(got)
	}
}

func TestTextIsReadHoweverItIsStored(t *testing.T) {
	file := newWorkbook(t, rows{{"sku", "qty"}, {"A", 1}})
	file = edited(t, file, "<t>A</t>", "<r><t>CU</t></r><r><rPr><b/></rPr><t>P_x005F_x0031__x000D_</t></r><rPh><t>kappu</t></rPh>")
	file = edited(t, file, "</sheetData>", `<x:row><x:c t="inlineStr"><x:is><x:t>POT</x:t></x:is></x:c><x:c><x:v>2</x:v></x:c></x:row></sheetData>`)
	if got := counts(file, Options{}); got != "CUP_x0031_=1 POT=2" {
		t.Error(got)
	}
}

func TestMergedCellsCountForEveryRowThatTheySpan(t *testing.T) {
	file := newWorkbook(t, rows{
		{"Stock take"}, {"sku", "location", "qty"},
		{"A", "Shop", 1}, {nil, "Depot", 2}, {"B", nil, 3}, {"C", "left over", nil}, {nil, "Shop", 9},
	})
	merges := `<mergeCell ref="B4:B6"/><mergeCell ref="A1:C1"/><mergeCell ref="A3:A4"/><mergeCell ref="C5:C6"/>`
	file = edited(t, file, "</sheetData>", "</sheetData><mergeCells>"+merges+"</mergeCells>")
	if got := counts(file, Options{ByLocation: true}); got != "A@Shop=1 A@Depot=2 B@Depot=3 C@Depot=3" {
		t.Error(got)
	}
}

func TestAFormulaThatWasNeverCalculatedIsRefused(t *testing.T) {
	const refused = `row 2, column 2 ("qty"): the formula "=2+2" was never calculated`
	plain := newWorkbook(t, rows{{"sku", "qty", "note"}, {"A", 77, 88}})
	recalculating := edited(t, plain, "<calcPr ", `<calcPr fullCalcOnLoad="1" `)
	for _, c := range []struct{ file, cell, with, want string }{
		{plain, "<v>77</v>", "<f>2+2</f>", refused},
		{plain, "<v>77</v>", "<f>2+2</f><v></v>", refused},
		{recalculating, "<v>77</v>", "<f>2+2</f><v>0</v>", refused},
		{recalculating, "<v>77</v>", "<f>2+2</f><v>4</v>", "A=4"},
		{recalculating, "<v>77</v>", "<v>0</v>", "A=0"},
		{plain, "<v>77</v>", "<f>2-2</f><v>0</v>", "A=0"},
		{plain, "<v>88</v>", "<f>2+2</f>", "A=77"},
		{plain, ` t="s"><v>3</v>`, "><f>Z1</f>", `column 1 ("sku"): the formula "=Z1"`},
	} {
		if got := counts(edited(t, c.file, c.cell, c.with), Options{}); !strings.Contains(got, c.want) {
			t.Errorf("%s: want %s, got %s", c.with, c.want, got)
		}
	}
}

func TestEachLimitRefusesTheFilePastIt(t *testing.T) {
	small := Options{Limits: Limits{Counts: 20_000, NamesMiB: 1, UnpackedMiB: 2, WhatElseToDo: "split it"}}
	good := newWorkbook(t, rows{{"sku", "qty"}, {"A", 1}})
	before := func(tag, text string, times int) string { return edited(t, good, tag, strings.Repeat(text, times)+tag) }
	wide := before("</sheetData>", `<row><c r="XFD3"><v>1</v></c></row>`, 200)
	for want, file := range map[string]string{
		"20000 counts: split it": "sku,qty\n" + strings.Repeat("A,1\n", 20_001),
		"1 MiB of SKUs":          "sku,qty\n" + strings.Repeat(strings.Repeat("A", 128)+",1\n", 9000),
		"16384 columns":          "sku,qty\nA,1" + strings.Repeat(",", maxColumns),
		"2 MiB in it":            before("<sheetData>", "<a/>", 600_000),
		"8 MiB in its cells":     wide,
		"merged cells":           before("</worksheet>", `<mergeCell ref="C1:C2"/>`, 9000),
		"100000 styles":          before("</cellXfs>", "<xf/>", maxStyles+1),
		"larger than 1 MiB":      before("</t>", "x", maxPieceBytes+8192),
		"1000 sheets":            before("</sheets>", `<sheet name="S" r:id="rId4"/>`, maxSheets),
	} {
		if got := counts(file, small); !strings.HasPrefix(got, "refused") || !strings.Contains(got, want) {
			t.Errorf("want %s, got %.300s", want, got)
		}
	}
}
