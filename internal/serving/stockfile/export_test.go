package stockfile

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

const firstRow = "sku,on_hand,exported_on_hand,reserved,available\n"

// exported returns the export of a shop that has these items, and a location for each of their levels.
func exported(t *testing.T, items ...client.Item) string {
	t.Helper()
	var locations []client.Location
	for _, item := range items {
		for _, level := range item.Levels {
			locations = append(locations, client.Location{ID: level.Location, Sells: true})
		}
	}
	x, err := newExport(locations)
	if err != nil {
		t.Fatal(err)
	}
	defer x.Close()
	for i := range items {
		x.add(&items[i])
	}
	var file strings.Builder
	if err := errors.Join(x.rows.Flush(), x.WriteCSV(&file, false)); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func plainItem(sku string, onHand int64) client.Item {
	return client.Item{SKU: sku, OnHand: onHand, Tracked: true, Levels: []client.Level{{Location: domain.DefaultLocation}}}
}

func TestExportMarksWhatASpreadsheetWouldConvert(t *testing.T) {
	for sku, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-A": "'-A", "@A": "'@A", "00731": "'00731", "123456789012": "'123456789012",
		"1E5": "'1E5", "1/2": "'1/2", "MARCH1": "'MARCH1", "true": "'true", "'A": "''A", "Total": "'Total",
		"A;=1+1": `"A;=1+1"`, `5" pot`: `"5"" pot"`, "CUP-01": "CUP-01", "90s-TEE": "90s-TEE", "茶杯": "茶杯",
	} {
		if row := exported(t, plainItem(sku, 3)); row != firstRow+want+",3,3,0,0\n" {
			t.Errorf("%s: got %s", sku, row)
		}
	}
}

func TestAnApostropheThatProtectsNothingIsKept(t *testing.T) {
	if got := counts("sku,qty\n'90s-TEE,1\n", Options{}); got != "'90s-TEE=1" {
		t.Error(got)
	}
}

func TestLiteralSKUsLoseOnlyTheMarksOfAnExport(t *testing.T) {
	const rows = "'00731,1,1\n1-Mar,2,2\n"
	for header, want := range map[string]string{
		"sku,on_hand,exported_on_hand\n": "00731=1 1-Mar=2",
		"SKU,On hand,Exported on hand\n": "00731=1 1-Mar=2",
		"sku,on_hand,price\n":            "'00731=1 1-Mar=2",
	} {
		for _, overwrite := range []bool{false, true} {
			if got := counts(header+rows, Options{LiteralSKUs: true, Overwrite: overwrite}); got != want {
				t.Errorf("under %q, with overwrite %t: want %s, got %s", header, overwrite, want, got)
			}
		}
	}
}

func TestEveryExportedSKUImportsAsItself(t *testing.T) {
	pieces := []string{
		"=", "+", "-", "@", "'", `"`, `="`, ",", ";", "|", " ", "\u00a0", ".", "/", ":", "#", "(", "0", "1", "23", "E+11", "1.23",
		"A", "sku", "qty", "on_hand", "sep=", "Total", "Mar", "N/A", "茶", "＝", "e\u0301", "\ufeff", "\ufffd", `\`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var items []client.Item
		want := map[string]int64{}
		for range random.IntN(30) {
			name := ""
			for range 1 + random.IntN(4) {
				name += pieces[random.IntN(len(pieces))]
			}
			sku, err := domain.CleanName("sku", name)
			if _, taken := want[sku]; err == nil && !taken {
				want[sku] = random.Int64N(3)
				items = append(items, plainItem(sku, want[sku]))
			}
		}
		file := exported(t, items...)
		sheet, err := read(file, Options{})
		if err != nil || sheet.Len() != len(want) {
			t.Fatalf("%s\nread as %s", file, counts(file, Options{}))
		}
		for _, e := range sheet.entries {
			if count, ok := want[e.sku]; !ok || e.count != count || e.exported != count {
				t.Fatalf("%s\ngave %+v", file, e)
			}
		}
	}
}

func TestEveryExportedLocationImportsAsItself(t *testing.T) {
	item := client.Item{SKU: "A", Tracked: true}
	var want []string
	for _, location := range []string{"Shop", "shop", "Total", "007", "'007", "=1+1", `5" shelf; left`, "1-Mar", "location"} {
		item.Levels = append(item.Levels, client.Level{Location: location, OnHand: 2})
		want = append(want, "A@"+location+"=2")
	}
	file := exported(t, item, client.Item{SKU: "NOWHERE", Tracked: true})
	if got := counts(file, Options{}); got != strings.Join(want, " ") {
		t.Errorf("%s\nread as %s", file, got)
	}
	if !strings.Contains(file, ",'=1+1,") {
		t.Errorf("a spreadsheet would run a location of\n%s", file)
	}
}
