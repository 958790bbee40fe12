package stockfile

import (
	"strings"
	"testing"
)

func TestLocationsAreKeptApartWhetherRowsOrColumns(t *testing.T) {
	for _, c := range []struct {
		file string
		with Options
	}{
		{file: "sku,location,qty\nA,Shop,1\nA,Old Depot,2\nB,old depot,3\nA,shop,1\nB,Shop,\n"},
		{file: "Handle,SKU,HS Code,COO,Shop,Old Depot\na,A,,,1,2\nb,B,,,not stocked,3\n"},
		{file: "SKU,Current Quantity Shop,New Quantity Shop,current_quantity_Old Depot\nA,7,1,2\nB,,,3\n"},
		{"sku,Shop,price,Old Depot\nA,1,9,2\nB,,9,3\n", Options{CountColumns: []string{"Shop", "old depot"}}},
		{"sku,warehouse,qty\nA,Shop,1\nA,Old Depot,1\nB,Old Depot,3\nA,Old Depot,1\n", Options{SumRows: true}},
	} {
		if got := counts(c.file, c.with); got != "A=3 B=3" {
			t.Errorf("%q summed: %s", c.file, got)
		}
		c.with.ByLocation = true
		if got := counts(c.file, c.with); got != "A@Shop=1 A@Old Depot=2 B@Old Depot=3" {
			t.Errorf("%q apart: %s", c.file, got)
		}
		c.with.Location = "SHOP"
		if got := counts(c.file, c.with); got != "A@Shop=1" {
			t.Errorf("%q at one: %s", c.file, got)
		}
		c.with.Location = "Attic"
		if got := counts(c.file, c.with); !strings.Contains(got, `--location "Attic"`) || !strings.Contains(got, "Old Depot") {
			t.Errorf("%q at none: %s", c.file, got)
		}
	}
}

func TestLocationsThatCannotBeKeptApartAreRefused(t *testing.T) {
	for file, want := range map[string]string{
		"sku,qty\nA,1\n":                          "no column of locations",
		"sku,location,qty\nA,Shop,1\nA,Shop,2\n":  "1 in row 2 and 2 in row 3",
		"sku,location,qty\nA,Shop,1\nA,,2\n":      "a location in only one of rows 2 and 3",
		"sku,location,qty\nA,Shop,1\nA,Total,1\n": "the sum of other locations",
		"sku,location,qty\nA,\"Shop\nfront\",1\n": "is no location",
	} {
		if got := counts(file, Options{ByLocation: true}); !strings.Contains(got, want) {
			t.Errorf("%q: %s", file, got)
		}
	}
}
