package stockfile

import (
	"strings"
	"testing"
)

func TestCountsAreReadAsTheirVendorMeansThem(t *testing.T) {
	const (
		stockless   = "no stock of its own: row"
		unsold      = "not for sale, taken as 0: row"
		unavailable = "unavailable units left out: row"
	)
	for name, c := range map[string]struct{ file, want, note, literally string }{
		"Shopify's products": {
			"Handle,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty\na,A,shopify,4\nb,B,,0\nc,C,shipwire,1\n",
			"A=4 B=∞ C=1", "", "A=4 B=0 C=1"},
		"Shopify's newer products": {
			"URL handle,SKU,Inventory tracker,Inventory quantity\na,A,shopify,4\nb,B,,9\n",
			"A=4 B=∞", "", "A=4 B=9"},
		"Shopify's states": {
			"SKU,Location,Unavailable (not editable),On hand (current),On hand (new)\n" +
				"A,x,3,10,\nA,y,1,0,5\nA,z,not stocked,not stocked,\nB,x,5,2,\nC,x,not stocked,not stocked,2\n",
			"A=11 B=0 C=2", unavailable + `s 2 ("A"), 3 ("A"), 5 ("B")`, "A=15 B=2 C=2"},
		"Shopify's older states": {
			"Handle,SKU,Location,Unavailable,Available,On hand\na,A,x,3,5,10\n",
			"A=7", unavailable + ` 2 ("A")`, "A=10"},
		"Shopify's columns": {
			"Handle,SKU,HS Code,COO,Warehouse,101\na,A,,,4,6\nb,B,,,not stocked,1\nc,C,,,not stocked,\n",
			"A=10 B=1", `no count: row 4 ("C")`, "A=10 B=1"},
		"WooCommerce": {
			"SKU,In stock?,Stock\nA,1,4\nB,0,3\nC,backorder,'-2\nD,0,\n",
			"A=4 B=0 C=0", unsold + ` 3 ("B")`, "A=4 B=3 C=0"},
		"Magento's sources": {
			"source_code,sku,status,quantity\nx,A,1,2.0000\ny,A,0,40.0000\nx,B,0.0,5\n",
			"A=2 B=0", unsold + `s 3 ("A"), 4 ("B")`, "A=42 B=5"},
		"Magento's products": {
			"sku,product_type,qty,is_in_stock,manage_stock,use_config_manage_stock\n" +
				"A,simple,4,1,0,1\nB,simple,0,1,0,0\nC,configurable,0,1,1,1\nD,simple,7,0,1,0\n",
			"A=4 B=∞ D=0", stockless + ` 4 ("C")`, "A=4 B=0 C=0 D=7"},
		"Magento's status of a product": {"sku,status,qty,is_in_stock\nA,0,4,1\n", "A=4", "", "A=4"},
		"Square": {
			"SKU,Sellable,Stockable,Enabled Shop,Current Quantity Shop,New Quantity Shop,Enabled Depot,Current Quantity Depot\n" +
				"A,,,Y,4,5,Y,6\nB,Y,Y,Y,1,,N,9\nC,N,Y,Y,3,,Y,\nD,Y,N,Y,0,,Y,0\nE,,,Y,2,No,Y,\n",
			"A=11 B=1 C=0 E=∞", unsold + `s 3 ("B"), 4 ("C")`, "A=11 B=10 C=3 D=0 E=∞"},
		"Square's one location": {"SKU,Current Quantity,New Quantity\nA,1,4\nB,2,\n", "A=4 B=2", "", "A=4 B=2"},
		"Square's template":     {"SKU,New Quantity Shop\nA,4\n", "A=4", "", "A=4"},
		"Squarespace":           {"Title,SKU,Stock\na,A,4\nb,B,Unlimited\n", "A=4 B=∞", "", "A=4 B=∞"},
		"BigCommerce": {
			"Item,SKU,Inventory Tracking,Current Stock\nProduct,A,product,4\nVariant,A1,,0\nImage,,,\n" +
				"Product,B,variant,3\nVariant,B1,,3\nProduct,C,none,0\nVariant,C1,,0\n",
			"A=4 B1=3 C1=∞", stockless + `s 3 ("A1"), 5 ("B"), 7 ("C")`, "A=4 A1=0 B=3 B1=3 C=0 C1=0"},
		"BigCommerce's bulk edit": {
			"Item Type,Product Code/SKU,Allow Purchases?,Track Inventory,Current Stock Level\n" +
				"Product,A,Y,by option,5\n  SKU,A1,,,5\n  Rule,A1,Y,,\nProduct,B,N,by option,2\n  SKU,B1,,,2\nProduct,C,Y,by product,1\n",
			"A1=5 B1=0 C=1", unsold + ` 6 ("B1")`, "A=5 A1=5 B=2 B1=2 C=1"},
		"BigCommerce's default": {
			"Code,Product Inventoried,Stock Level\nA,Y,4\nB,N,0\n", "A=4 B=∞", "", "A=4 B=0"},
		"Amazon's listings": {
			"seller-sku\tquantity\tfulfillment-channel\nA\t4\tDEFAULT\nB\t0\tAMAZON_EU\n",
			"A=4", stockless + ` 3 ("B")`, "A=4 B=0"},
		"Amazon's warehouses": {
			"seller-sku\tWarehouse-Condition-code\tQuantity Available\nA\tUNSELLABLE\t2\nA\tSELLABLE\t4\nB\tUNSELLABLE\t1\n",
			"A=4 B=0", unsold + `s 2 ("A"), 4 ("B")`, "A=6 B=1"},
		"BigCommerce's product that is not for sale": {
			"Item Type,Product Code/SKU,Allow Purchases?,Track Inventory,Current Stock Level\nProduct,A,Y,none,0\nProduct,B,N,none,0\n",
			"A=∞", stockless + ` 3 ("B")`, "A=0 B=0"},
		"Lightspeed R": {"System ID,Custom SKU,Manufact. SKU,Item Type,Qty.\n21,A,m,Single,4\n22,B,,Non-Inventory,0\n", "A=4 B=∞", "", "A=4 B=0"},
		"Lightspeed X": {
			"handle,sku,composite_sku,active,track_inventory,inventory_Old_Town,inventory_Depot\n" +
				"a,A,,1,1,1.000,3\nb,B,,1,0,0,0\nc,C,,1,0,,\nc,C,A,1,,,\n",
			"A=4 B=∞", stockless + `s 4 ("C"), 5 ("C")`, "A=4 B=0"},
		"Wix": {
			"handleId,fieldType,sku,inventory\na,Product,A,InStock\nb,Product,B,InStock\nb,Variant,B1,2\nb,Variant,B2,OutOfStock\n",
			"A=∞ B1=2 B2=0", stockless + ` 3 ("B")`, "A=∞ B=∞ B1=2 B2=0"},
		"Wix's newer catalogue": {
			"handle,fieldType,inventory,sku\na,PRODUCT,IN_STOCK,A\na,MEDIA,,\n", "A=∞", "no SKU: row 3", "A=∞"},
		"Loyverse": {
			"Handle,SKU,SKU of included item,Track stock,Available for sale [Shop],In stock [Shop],Available for sale [Van],In stock [Van]\n" +
				"a,A,,Y,Y,4.000,N,2.000\nb,B,,N,Y,,Y,\nc,C,A,N,Y,,Y,\n",
			"A=4 B=∞", stockless + ` 4 ("C")`, "A=6"},
		"Odoo":          {"Internal Reference,Product Type,Quantity On Hand\nA,Storable Product,4.0\nB,Service,0.0\n", "A=4 B=∞", "", "A=4 B=0"},
		"Odoo's fields": {"default_code,is_storable,qty_available\nA,True,4.0\nB,False,0.0\n", "A=4 B=∞", "", "A=4 B=0"},
		"Zoho": {
			"Item Name,SKU,Opening Stock,Stock On Hand,Item Type\na,A,9.00,4.000,Inventory\nb,B,,,Sales\nc,C,,,Purchases\n",
			"A=4 B=∞", stockless + ` 4 ("C")`, "A=4"},
		"eBay": {
			"Item number,Custom label (SKU),Available quantity\n1,A,5\n1,A1,2\n1,A2,3\n2,B,1\n3,C,7\n",
			"A1=2 A2=3 B=1 C=7", stockless + ` 2 ("A")`, "A=5 A1=2 A2=3 B=1 C=7"},
		"PrestaShop": {"Product ID;Reference;Price (tax excl.);Quantity\n1;A;2.5;4\n", "A=4", "", "A=4"},
		"Etsy":       {"QUANTITY,VARIATION 1 VALUES,SKU\n4,\"Red,Blue\",A\n", "A=4", "", "A=4"},
	} {
		if got := counts(c.file, Options{}); got != c.want {
			t.Errorf("%s: want %s, got %s", name, c.want, got)
			continue
		}
		if got := remarks(t, c.file, Options{}); !strings.Contains(got, c.note) || c.note == "" && got != "" {
			t.Errorf("%s: want a note of %q, got %s", name, c.note, got)
		}
		if got := counts(c.file, Options{LiteralCounts: true}); got != c.literally {
			t.Errorf("%s with --literal-counts: want %s, got %s", name, c.literally, got)
		}
	}
}

//nolint:misspell // The headers are in other languages.
func TestWooCommerceIsReadInItsTranslations(t *testing.T) {
	for _, header := range []string{
		"UGS,En stock\u00a0?,Stock", "Artikelnummer,Vorrätig?,Lager", "Artikelnummer,Vorrätig?,Bestand",
		"SKU,¿En inventario?,Inventario", "SKU,¿Existencias?,Existencias", "COD,In stock?,Magazzino",
		"REF,Em stock?,Qtd Stock", "SKU,Em estoque?,Estoque", "SKU,Op voorraad?,Voorraad",
		"Artikelnr,I lager?,I lager", "Varenummer,På lager?,Lagerantal", "SKU,W magazynie?,Stan magazynowy",
		"Артикул,В наличии?,Склад", "SKU,在庫の有無,在庫",
	} {
		if got := counts(header+"\nA,1,4\nB,0,3\nC,1,parent\n", Options{}); got != "A=4 B=0" {
			t.Errorf("%s: %s", header, got)
		}
	}
}

func TestWhatIsKnownOfAVendorLeavesOtherFilesAlone(t *testing.T) {
	for _, c := range []struct {
		file string
		with Options
	}{
		{file: "sku,seller-sku,qty,Stock Level\nA,B,4,9\n"},
		{file: "sku,qty,Current Quantity Shop\nA,4,9\n"},
		{file: "Seller SKU,Quantity\nitem_sku,quantity\nA,4\n"},
		{file: "sku,status,product_type,qty,unavailable\nA,0,bundle,4,1\n"},
		{file: "Handle,SKU,Qty,COO,Price\na,A,4,,9\n"},
		{"Handle,SKU,Unavailable,Available,On hand\na,A,1,4,5\n", Options{QuantityColumn: "Available"}},
		{"SKU,Inventory tracker,Inventory quantity,Counted\nA,,0,4\n", Options{QuantityColumn: "Counted"}},
		{"SKU,Current Quantity Shop,Current Quantity Depot\nA,4,9\n", Options{QuantityColumn: "Current Quantity Shop"}},
	} {
		if got := counts(c.file, c.with); got != "A=4" {
			t.Errorf("%q: %s", c.file, got)
		}
	}
	if got := counts("sku,qty\n\"A,B\",4\n", Options{}); got != "A,B=4" {
		t.Error(got)
	}
}

func TestLiteralSKUsLoseTheMarksOfAVendor(t *testing.T) {
	for _, header := range []string{"Variant SKU,Handle,qty", "SKU,In stock?,Stock", "sku,source_code,quantity"} {
		got := counts(header+"\n'00731,1,4\n'-A,1,1\n'90s,1,2\nTOTAL,1,9\n", Options{LiteralSKUs: true})
		if got != "00731=4 -A=1 '90s=2 TOTAL=9" {
			t.Errorf("%s: %s", header, got)
		}
	}
}

func TestAMarkThatLiteralSKUsKeepIsNamed(t *testing.T) {
	got := remarks(t, "sku,qty\n'00731,4\n'90s,1\n", Options{LiteralSKUs: true})
	if !strings.HasSuffix(got, `as text in its SKU: row 2 ("'00731")`) {
		t.Error(got)
	}
}

func TestAPlatformIsNamedOnlyWhenItsHeadersLeaveNoDoubt(t *testing.T) {
	for headers, want := range map[string]string{
		"Handle,SKU,Qty":              "",
		"SKU,Track Inventory,Qty":     "",
		"SKU,Regular price,Stock":     "",
		"SKU,ASIN,Qty":                "",
		"Seller SKU,Quantity":         "",
		"SKU,Current Quantity":        "",
		"Reference,Quantity":          "",
		"Item Name,SKU,Stock On Hand": "",
		"Handle,SKU,Option 1 name,Track stock,In stock [Shop]":                "Loyverse",
		"id,handle,sku,active,track_inventory,inventory_Shop":                 "Lightspeed X-Series",
		"Item Name,SKU,Opening Stock,Stock On Hand,Item Type,Track Inventory": "Zoho",
		"handle,fieldType,sku,inventory":                                      "Wix",
	} {
		if got := newHeader(1, strings.Split(headers, ",")).vendor.Name; got != want {
			t.Errorf("%s: want %q, got %q", headers, want, got)
		}
	}
}

func TestAVendorsDecimalPointDoesNotOutliveAnotherSpreadsheet(t *testing.T) {
	if got := counts("Handle;SKU;Track stock;In stock [Shop]\na;A;Y;4,000\n", Options{}); !strings.Contains(got, "--decimal") {
		t.Error(got)
	}
}
