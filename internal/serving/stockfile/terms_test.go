package stockfile

import (
	"fmt"
	"strings"
	"testing"
)

func printed(t terms) string {
	texts := map[string]string{}
	for _, term := range allTerms {
		if text, said := t.get(term.header); said {
			texts[term.header] = text
		}
	}
	return fmt.Sprint(texts)
}

func TestTermsAreReadAsPeopleWriteThem(t *testing.T) {
	for file, want := range map[string]string{
		"SKU,Qty,Limit per customer,Tracked\nA,1,2.0,No\n":               "map[limit_per_customer:2 tracked:false]",
		"sku,qty,tracked,backorder_limit\nA,1,,\n":                       "map[]",
		"sku,on_hand,exported_on_hand,backorder_limit\nA,1,1,\n":         "map[backorder_limit:0]",
		"sku,on_hand,exported_on_hand,backorder_limit\nA,1,,\n":          "map[]",
		"sku,qty,sale_ends_at\nA,1,2030-01-01T01:00:00+01:00\n":          "map[sale_ends_at:2030-01-01T00:00:00Z]",
		"sku,qty,sale_ends_at\nA,1,2030-01-01 01:00:00+0100\n":           "map[sale_ends_at:2030-01-01T00:00:00Z]",
		"sku,qty,Name,Name\nA,1,\"Blue\nmug\",x\n":                       "map[name:Blue mug]",
		"sku,location,qty,name\nA,x,1,Mug\nA,y,1,Cup\n":                  "map[name:Mug]",
		"sku,qty,name\nA,1," + strings.Repeat("é", 200) + "\n":           "map[name:" + strings.Repeat("é", 127) + "]",
		"sku,location,qty,tracked,backorder_limit\nA,x,1,1,\nA,y,1,,3\n": "map[backorder_limit:3 tracked:true]",
		"sku,qty,backorder_limit\nA,Unlimited,1\n":                       "map[backorder_limit:1 tracked:false]",
		"sku,location,qty\nA,x,Unlimited\nA,y,2\n":                       "map[]",
	} {
		sheet, err := read(file, Options{})
		if err != nil {
			t.Fatalf("%q: %v", file, err)
		}
		if got := printed(sheet.termsOf(sheet.entries[0])); got != want {
			t.Errorf("%q: want %s, got %s", file, want, got)
		}
		sheet.Close()
	}
}

func TestDoubtfulTermsAreRefused(t *testing.T) {
	for file, want := range map[string]string{
		"sku,qty,tracked\nA,1,by lot\n":                                                        `row 2, column 3 ("tracked"): "by lot" is neither`,
		"sku,qty,backorder_limit\nA,1,-1\n":                                                    "from 0 to",
		"sku,qty,sale_starts_at\nA,1,2030-01-01 10:00\n":                                       "with its zone",
		"sku,qty,components\nA,1,steel\n":                                                      "rename the column",
		"sku\tqty\tcomponents\nA\t1\t[{}]\n":                                                   "row 2: components",
		"sku,qty,tracked,Tracked\nA,1,1,0\n":                                                   "could both hold",
		"sku,location,qty,backorder_limit\nA,x,1,2\nA,y,1,3\n":                                 `row 3: the backorder_limit of SKU "A" is "3", and "2"`,
		"sku,location,qty,location_sells\nA,x,1,true\nB,x,1,false\n":                           "an earlier row of this location has true",
		"sku,qty,sale_starts_at,sale_ends_at\nA,1,2030-01-02T00:00:00Z,2030-01-01T00:00:00Z\n": "must be later",
	} {
		if got := counts(file, Options{}); !strings.Contains(got, want) {
			t.Errorf("%q: %s", file, got)
		}
	}
}
