package stockfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func read(text string, o Options) (*Sheet, error) {
	return (&shop{empty: true}).read(context.Background(), io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))), o, func(int) {})
}

// counts renders what a file says as "A=1 B=2" or "A@Shop=1", or else its errors.
func counts(text string, o Options) string {
	sheet, err := read(text, o)
	if problems, ok := errors.AsType[*Problems](err); ok {
		err = errors.Join(problems.First...)
	}
	if err != nil {
		return "refused: " + err.Error()
	}
	var all []string
	slices.SortStableFunc(sheet.entries, func(a, b entry) int { return cmp.Compare(a.row, b.row) })
	for _, e := range sheet.entries {
		name := e.sku
		if sheet.layout.byLocation {
			name += "@" + sheet.locations[e.location].name
		}
		all = append(all, name+"="+cmp.Or(map[int64]string{unlimited: "∞", uncounted: "none"}[e.count], fmt.Sprint(e.count)))
	}
	return strings.Join(all, " ")
}

// remarks returns all that an import says about a file, but for what it writes.
func remarks(t *testing.T, text string, o Options) string {
	t.Helper()
	sheet, err := read(text, o)
	if err != nil {
		t.Fatal(err)
	}
	var said strings.Builder
	sheet.describeRows(&said)
	return said.String() + strings.Join(sheet.Warnings(), "\n")
}

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestFilesAsPeopleSaveThemReadLikeACleanOne(t *testing.T) {
	for name, file := range map[string]string{
		"clean":                 "sku,on_hand\nCUP,4\n007,2500\n",
		"CRLF, no last end":     "sku,on_hand\r\nCUP,4\r\n007,2500",
		"CR alone":              "sku,on_hand\rCUP,4\r007,2500\r",
		"mixed ends":            "sku,on_hand\rCUP,4\n007,2500\r\n",
		"semicolons":            "sku;name, long;qty\nCUP;a, b;4\n007;;2500\n",
		"tabs and empty cells":  "sku\tname\tqty\nCUP\t\t4\n007\t\t2500\n",
		"odd text in a note":    "sku,note,qty\nCUP,a\x00,4\n007,\ufffd,2500\n",
		"bars":                  "sku|qty\nCUP|4\n007|2500\n",
		"sep line":              "sep=^\r\nsku^qty\r\nCUP^4\r\n007^2500\r\n",
		"case and spaces":       " Variant SKU , ON HAND \n CUP\u00a0, 4 \n007, \"2500\"\n",
		"wide letters":          "ＳＫＵ,On hand（current）\nCUP,４\n007,2500\n",
		"titles":                "Count of the 5\" shelf\nSKU,all\n\n,,\nsku,qty\nCUP,4\n007,2500\n",
		"empty rows":            "sku,qty\n\nCUP,4\n,\n  \n007,2500\n,,,\n",
		"quoted":                "\"sku\";\"note\";\"qty\"\n\"CUP\";\"a\r\n\"\"b\"\";\";\"4\"\n\"007\";\"\";\"2500\"\n",
		"trailing separators":   "sku,qty,note\nCUP,4,a,\n007,2500,b,\n",
		"trailing after counts": "sku,price,qty\nCUP,1,4,\n007,2,2500,\n",
		"some trailing":         "sku,qty,\nCUP,4\n007,2500,,\n",
		"joined files":          "\ufeffsku,qty\nCUP,4\n\ufeffSKU,Qty\n007,2500\n",
		"UTF-16":                encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "sku\tqty\r\nCUP\t4\r\n007\t2500\r\n"),
		"decimal zeros":         "sku;quantityOnStock\nCUP;4.0000\n007;2.500,00\n",
		"spaced thousands":      "sku;qty\nCUP;+4,0\n007;2\u202f500\n",
		"exact exponents":       "sku,qty\nCUP,4E+00\n007,2.500e3\n",
		"marked as text":        "sku,qty\n\"=\"\"CUP\"\"\",4\n'007,2500\n",
		"a flag is no count":    "SKU,In stock?,Stock\nCUP,1,4\nSET,1,parent\n007,1,2500\n",
		"a row twice":           "sku,qty\nCUP,4\n007,2500\nCUP,4\n",
		"locations": "SKU,Location,On hand (current),On hand (new)\n" +
			"CUP,North,1,\nCUP,South,9,3\nCUP,north,1,\n007,North,2506,\n007,South,-6,\n007,West,not stocked,\n",
	} {
		if got := counts(file, Options{}); got != "CUP=4 007=2500" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestEachDoubtNamesItsPlaceAndTheFlagThatSettlesIt(t *testing.T) {
	for _, c := range []struct {
		file, place, flag string
		with              Options
		want              string
	}{
		{"sku,qty\nA,\"1,500\"\n", `row 2, column 2 ("qty")`, "--decimal point", Options{Decimal: "point"}, "A=1500"},
		{"sku;qty\nA;1.500\n", `row 2, column 2 ("qty")`, "--decimal comma", Options{Decimal: "comma"}, "A=1500"},
		{"sku;qty\nA;12.000\n", "row 2, column 2", "--decimal point", Options{Decimal: "point"}, "A=12"},
		{"sku,qty\nA,1,500\nB,2\n", "row 2, column 3", "--skip-rows 2", Options{SkipRows: []int{2}}, "B=2"},
		{"sku,qty,\nA,1,500\n", "row 2, column 3", "--ragged-rows", Options{RaggedRows: true}, "A=1"},
		{"sku,qty,note\nA,1,500,\n", "row 2, column 4", "--ragged-rows", Options{RaggedRows: true}, "A=1"},
		{"sku,size,qty,note\nA,1,5,7,\nB,2,3,\n", "row 2, column 5", "--skip-rows 2", Options{SkipRows: []int{2}}, "B=3"},
		{"sku,price,qty\nA,1,299,\nB,2,3\n", "row 2, column 4", "--skip-rows 2", Options{SkipRows: []int{2}}, "B=3"},
		{"name,sku,qty\nB,B,3\nCup, blue,7,\n", "row 3, column 4", "--skip-rows 3", Options{SkipRows: []int{3}}, "B=3"},
		{"sku,qty,note\nA,1\n", "row 2, column 3", "--ragged-rows", Options{RaggedRows: true}, "A=1"},
		{"sku,qty,Stock\nA,1,2\n", `row 1: columns 2 ("qty") and 3 ("Stock")`, "--quantity-column", Options{QuantityColumn: "stock"}, "A=2"},
		{"sku,qty,qty\nA,1,2\n", "row 1: columns 2", "--quantity-column", Options{QuantityColumn: "3"}, "A=2"},
		{"SKU,Variant SKU,qty\nA,B,2\n", "row 1: columns 1", "--sku-column", Options{SKUColumn: "Variant SKU"}, "B=2"},
		{"title\nArtikel;qty\nA;2\n", `The headers are "Artikel", "qty"`, "--sku-column", Options{SKUColumn: "artikel"}, "A=2"},
		{"sku,Available\nA,2\n", `"sku", "Available"`, "--quantity-column", Options{QuantityColumn: "Available"}, "A=2"},
		{"A,1\nB,2\n", "row 1", "--no-header", Options{NoHeader: true}, "A=1 B=2"},
		{"sku:qty\nA:1\n", "row 1", "--separator", Options{Separator: ":"}, "A=1"},
		{"sku,qty\n1.23E+11,1\n", `row 2, column 1 ("sku")`, "--literal-skus", Options{LiteralSKUs: true}, "1.23E+11=1"},
		{"sku,qty\n1-Mar,1\n", "row 2, column 1", "--literal-skus", Options{LiteralSKUs: true}, "1-Mar=1"},
		{"sku,qty\nA\ufffd,1\n", "row 2, column 1", "--literal-skus", Options{LiteralSKUs: true}, "A\ufffd=1"},
		{"sku,qty\nA,1\nTOTAL:,1\n", "row 3, column 1", "--skip-rows 3", Options{SkipRows: []int{3}}, "A=1"},
		{"sku,qty\nTotal 5W30,1\nB,2\nTotal units,3\n", "row 4, column 1", "--skip-rows 4", Options{SkipRows: []int{4}}, "Total 5W30=1 B=2"},
		{"sku,qty\n1,1\n2,2\n3,3\n6,6\n", "row 5, column 1", "--skip-rows 5", Options{SkipRows: []int{5}}, "1=1 2=2 3=3"},
		{"sku,location,qty\nA,x,1\nA,y,2\nA,Total,3\n", "row 4, column 2", "--location", Options{Location: "total"}, "A=3"},
		{"sku,location,On hand,On hand (new)\nA,x,1,n/a\nA,y,2,\n", "row 2, column 4", "--skip-rows 2", Options{SkipRows: []int{2}}, "A=2"},
		{"sku,qty\n\"A,1\nB,2\n", "row 2, column 1", "--literal-quotes", Options{LiteralQuotes: true}, `"A=1 B=2`},
		{"sku,qty\n\"A,B\",1\n5\" pot,2\n", "row 3, column 1", "--literal-quotes", Options{LiteralQuotes: true}, `A,B=1 5" pot=2`},
		{"sku,note,qty\r\nA,\"x\r\ny\",1\r\n\r\nB,,5.5\r\n", "row 4, column 3", "--skip-rows 4", Options{SkipRows: []int{4}}, "A=1"},
		{"sku,qty\nA,1.23E+03\nB,1\n", "row 2, column 2", "--skip-rows 2", Options{SkipRows: []int{2}}, "B=1"},
		{"sku,qty\nA,1000000000001\nB,1\n", "row 2, column 2", "--skip-rows 2", Options{SkipRows: []int{2}}, "B=1"},
		{"sku,qty\nA\x1b[0m,1\nB,1\n", `row 2, column 1 ("sku"): "A\x1b[0m"`, "--skip-rows 2", Options{SkipRows: []int{2}}, "B=1"},
		{"sku,bin,qty\nA,x,1\nA,y,2\n", "1 in row 2 and 2 in row 3", "--location-column", Options{LocationColumn: "bin"}, "A=3"},
		{"sku,lot,qty\nA,x,1\nA,y,2\n", "1 in row 2 and 2 in row 3", "--sum-rows", Options{SumRows: true}, "A=3"},
		{"sku,Shop,Depot\nA,1,2\n", "row 1", "--count-columns", Options{CountColumns: []string{"shop", "3"}}, "A=3"},
		{"sku,note,qty\nA,\"x\ny\",1\nB,\"5\\\" pot\",2\n", "row 3, column 2", "--backslash-quotes", Options{BackslashQuotes: true}, "A=1 B=2"},
		{"QUANTITY,VARIATION 1 VALUES,SKU\n6,x,\"A,B\"\n2,,C\n", "row 2, column 3", "--skip-sku-lists", Options{SkipSKULists: true}, "C=2"},
		{"QUANTITY,VARIATION 1 VALUES,SKU\n6,x,\"A,B\"\n", "row 2, column 3", "--literal-skus", Options{LiteralSKUs: true}, "A,B=6"},
		{"sku,mfn-fulfillable-quantity,afn-fulfillable-quantity\nA,1,2\n", "row 1", "--quantity-column", Options{QuantityColumn: "3"}, "A=2"},
		{"Artikelnummer,Lager\nA,1\n", "row 1", "--quantity-column", Options{QuantityColumn: "Lager"}, "A=1"},
		{"Handle,SKU,COO,Shop,Total\na,A,,1,1\n", "column 5", "--count-columns", Options{CountColumns: []string{"Shop"}}, "A=1"},
		{"Handle,SKU,COO,Location,Available\na,A,,7,1\n", "row 1", "--quantity-column", Options{QuantityColumn: "Available"}, "A=1"},
		{"sku,qty,exported_on_hand\nA,1,x\nB,1,1\n", "row 2, column 3", "--skip-rows 2", Options{SkipRows: []int{2}}, "B=1"},
		{"sku,qty\nA,1\ncaf\xe9,2\n", "row 3, column 1", "--encoding", Options{Encoding: "windows-1252"}, "A=1 café=2"},
		{encode(t, simplifiedchinese.GBK, "商品编码,库存\n茶杯,3\n"), "row 1, column 1", "--encoding", Options{Encoding: "gbk"}, "茶杯=3"},
	} {
		if got := counts(c.file, Options{}); !strings.HasPrefix(got, "refused") || !strings.Contains(got, c.place) || !strings.Contains(got, c.flag) {
			t.Errorf("%q: want a refusal with %s and %s, got %s", c.file, c.place, c.flag, got)
		}
		if got := counts(c.file, c.with); got != c.want {
			t.Errorf("%q with %s: want %s, got %s", c.file, c.flag, c.want, got)
		}
	}
}

func TestFlagsDoNotHideFaults(t *testing.T) {
	unmarked := encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "sku,qty\nA,3\n")
	const places = "sku,location,qty\nA,North,1\nA,South,2\n"
	for _, c := range []struct {
		file string
		with Options
		want string
	}{
		{places, Options{Location: "south"}, "A=2"},
		{places, Options{Location: "East"}, `the file has "North", "South"`},
		{"sku,qty\nA,1\n", Options{Location: "East"}, "no column of locations"},
		{"sku;qty\nA;1.500\n", Options{Decimal: "point"}, "not a whole number"},
		{"sku,qty\nA\xff,1\n", Options{Encoding: "gbk"}, "row 2, column 1"},
		{"\ufeffsku,qty\n茶,1\n", Options{Encoding: "gbk"}, "茶=1"},
		{"\ufeffsku,qty\nA\xff,1\n", Options{}, "--encoding"},
		{unmarked, Options{}, "refused: row 2"},
		{unmarked, Options{Encoding: "utf-16le"}, "A=3"},
		{"A,1\nB,n/a\nC,3\n", Options{SKUColumn: "1", QuantityColumn: "2"}, "--no-header"},
		{"sku,qty\n\"A,1\nB,2\n", Options{SkipRows: []int{2}}, "not paired"},
		{"sku,qty\n\"" + strings.Repeat("A,1\n", maxRowBytes/3), Options{Separator: ","}, "row 2: the row runs on"},
		{"sku,qty\nA,1\n", Options{QuantityColumn: "sku"}, "both SKUs and counts"},
		{"\n,\n", Options{Separator: ","}, "the file is empty"},
		{"sku,qty\nA,1\n", Options{Sheet: "Stock"}, "no workbook"},
		{"sku,a,b\nA,1,2\n", Options{CountColumns: []string{"a", "c"}}, "not all of --count-columns"},
		{"sku,a,b\nA,1,2\n", Options{CountColumns: []string{"a", "2"}}, "both of the location"},
		{"sku,a,b\nA,1,2\n", Options{CountColumns: []string{"a"}, QuantityColumn: "b"}, "pass one of them"},
		{"A,1,2\n", Options{CountColumns: []string{"2", "3"}, NoHeader: true}, "A=3"},
		{"A,1,2\nB,3,4\n", Options{CountColumns: []string{"3"}, SKUColumn: "1"}, "--no-header"},
		{"", Options{Encoding: "klingon"}, "--encoding"},
		{"", Options{Separator: `"`}, "--separator"},
		{"", Options{Decimal: "dot"}, "--decimal"},
	} {
		if got := counts(c.file, c.with); !strings.Contains(got, c.want) {
			t.Errorf("%.50q with %+v: want %s, got %s", c.file, c.with, c.want, got)
		}
	}
}

func TestProblemsAreAllCountedAndTheFirstListed(t *testing.T) {
	_, err := read("sku,qty\n"+strings.Repeat("A,many\n", 50), Options{})
	if problems, ok := errors.AsType[*Problems](err); !ok || problems.Count != 50 || len(problems.First) != maxListed {
		t.Fatalf("got %v", err)
	}
}

func TestSummaryNamesSkippedAndNegativeRows(t *testing.T) {
	sheet, err := read("sku,qty\nA,-3\n,4\nB,\nC,parent\nD,1\nD,1\n", Options{})
	if err != nil {
		t.Fatal(err)
	}
	const want = `skipped, no SKU: row 3
skipped, no count: rows 4 ("B"), 5 ("C")
skipped, repeats an earlier row: row 7 ("D")
negative count, taken as 0: row 2 ("A")
0 created, 0 changed, 0 unchanged, 4 skipped`
	if got := newSummary(&Plan{Sheet: sheet}).String(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestSummaryNamesStockAboveTheHeaderButNoTitle(t *testing.T) {
	sheet, err := read("Stock take\n,2026\nItem,Count\nA,1\nB,2\nsku,qty\nC,3\n", Options{})
	if err != nil {
		t.Fatal(err)
	}
	const want = `skipped, above the header: rows 4 ("A"), 5 ("B")
0 created, 0 changed, 0 unchanged, 2 skipped`
	if got := newSummary(&Plan{Sheet: sheet}).String(); got != want || sheet.Len() != 1 {
		t.Errorf("got %d SKUs and\n%s", sheet.Len(), got)
	}
}

func TestEqualLotsAreRefusedUnlessTheyAreSummed(t *testing.T) {
	const lots = "sku,warehouse,lot,qty\nA,x,L1,6\nB,x,L1,1\nA,x,L2,6\n"
	if got := counts(lots, Options{}); !strings.Contains(got, "rows 2 and 4, which differ") || !strings.Contains(got, "--sum-rows") {
		t.Error(got)
	}
	summed := Options{SumRows: true}
	if got := counts(lots, summed) + remarks(t, lots, summed); got != "A=12 B=1" {
		t.Error(got)
	}
	if got := remarks(t, "sku,warehouse,lot,qty\nA,x,L1,6\nA,X,L1,6.0\n", Options{}); strings.Contains(got, "--sum-rows") {
		t.Errorf("a row that is only repeated: %s", got)
	}
}

func TestAFileThatImportsNothingIsRefused(t *testing.T) {
	for file, want := range map[string]string{
		"sku,qty\n":                                        "the file has no rows",
		"sku,qty\n,1\n,2\nA,\n":                            `no SKU in rows 2, 3; no count in row 4 ("A")`,
		"sku,qty,backorder_limit\nA,,1\n":                  "no count in row 2",
		"sku,product_type,qty,is_in_stock\nA,bundle,1,1\n": "--literal-counts",
		"sku,on_hand,exported_on_hand\n":                   "<nil>",
	} {
		sheet, err := read(file, Options{})
		if err == nil {
			_, err = sheet.Plan(t.Context(), func(int) {})
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v", file, err)
		}
	}
}

func TestOneFlagSkipsAndListsEveryFraction(t *testing.T) {
	skip := Options{SkipFractions: true}
	file := "sku,qty\nCUP,4\n"
	for i := range 96 {
		file += fmt.Sprintf("ROPE-%d,2.5\n", i)
	}
	if got := counts(file, Options{}); !strings.Contains(got, "--skip-fractions") {
		t.Error(got)
	}
	if got := remarks(t, file, skip); counts(file, skip) != "CUP=4" || strings.Count(got, "ROPE") != 96 {
		t.Error(got)
	}

	const places = "sku,location,qty\nA,x,1.5\nA,y,2\nB,y,3\n"
	if got := counts(places, skip); got != "B=3" {
		t.Errorf("a part passed for the sum: %s", got)
	}
	skip.ByLocation = true
	if got := counts(places, skip); got != "A@y=2 B@y=3" {
		t.Error(got)
	}
	if got := counts("sku,location,qty\nA,x,many\n", skip); !strings.Contains(got, "not a whole number") {
		t.Error(got)
	}
}

func TestNoAdviceCutsACellOfSeveralLinesApart(t *testing.T) {
	for _, stray := range []string{`5" pot`, `"5\" pot"`} {
		got := counts("sku,note,qty\nA,\"x\ny\",1\nB,"+stray+",2\n", Options{})
		if !strings.Contains(got, "not paired") || strings.Contains(got, "--literal-quotes") {
			t.Error(got)
		}
	}
}

func TestRowsKeepTheirNumbersWhereverAReadEnds(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		for padding := 4060; padding < 4100; padding++ {
			lines := []string{"sku,note,qty", `A,"` + strings.Repeat("x", padding), "", `\"",1`, "", "B,,many"}
			got := counts(strings.Join(lines, end), Options{BackslashQuotes: true})
			if !strings.HasPrefix(got, `refused: row 4, column 3 ("qty"): "many"`) {
				t.Fatalf("%q after %d bytes: %s", end, padding, got)
			}
		}
	}
}

func BenchmarkRead(b *testing.B) {
	file := bytes.NewBufferString("sku,name,qty\n")
	for i := range 100_000 {
		fmt.Fprintf(file, "SKU-%07d,\"Cup, blue\",%d\n", i, i%500)
	}
	b.SetBytes(int64(file.Len()))
	b.ReportAllocs()
	for text := file.String(); b.Loop(); {
		if _, err := read(text, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
