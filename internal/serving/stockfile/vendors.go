package stockfile

// This file holds all that is known about headers and about the exports of shops, and nothing else.
// vendor.go says what each field means.

// The usual headers, which are recognised in any file. "Available" is not
// among them: it leaves out the units that orders hold.
var (
	skuHeaders = named("SKU", "Variant SKU", "Product SKU", "Item SKU", "SKU code", "商品编码", "SKU编码", "货号")

	quantityHeaders = named(
		"On hand", "On hand (current)", "Quantity", "Qty", "Stock", "Stock quantity", "Stock qty", "Stock on hand",
		"Quantity on hand", "Qty on hand", "quantityOnStock", "Inventory quantity", "Variant Inventory Qty",
		"库存", "库存数量", "数量")

	recountHeaders   = named("On hand (new)")
	availableHeaders = named("Available*", "Quantity Available")
	priorityHeaders  = named(priorityHeader)
	sellsHeaders     = named(sellsHeader)
	exportedHeaders  = named(exportedHeader)
	locationHeaders  = named("Location", "Location name", "source_code", "Warehouse", "仓库")
)

// The rarer headers, which count only in a file that has no usual one. They are those of
// Amazon, BigCommerce, Square and WooCommerce's translations that can mean nothing else.
//
//nolint:misspell // They are in other languages.
var (
	rareSKUHeaders = named(
		"seller-sku", "merchant-sku", "msku", "Händler-SKU", "sku-do-vendedor", "Product Code/SKU",
		"UGS", "Artikelnummer", "Artikelnr", "Varenummer", "Tuotetunnus (SKU)", "Stok kodu (SKU)",
		"Артикул", "Κωδικός προϊόντος", "Mã sản phẩm", "貨號")

	rareQuantityHeaders = named(
		"Current Stock", "Current Stock Level", "Stock Level", "Current Quantity", "Menge",
		"Bestand", "Lagerbestand", "Inventario", "Existencias", "Estoque", "Qtd Stock", "Voorraad",
		"Lagerantal", "Lagersaldo", "Stan magazynowy", "Stok", "Запасы", "Запас", "Απόθεμα",
		"在庫", "재고", "库存数", "庫存")
)

// The words with which any shop may say that a row has no count, or needs none.
var (
	noCount = words{"", "not stocked", "parent"}
	noLimit = words{"unlimited", "∞", "not tracked", "untracked"}
)

var anyColumn = named("*")

var (
	no  = words{"0", "n", "no", "false"}
	yes = words{"1", "y", "yes", "true"}
)

// A file belongs to the first vendor that it fits.
var vendors = []*vendor{
	&loyverse, &lightspeedX, &lightspeedR, &wix, &zoho, &odoo, &eBay, &prestaShop,
	&square, &bigCommerce, &magento, &wooCommerce, &amazonWarehouse, &amazon, &etsy, &squarespace, &shopify, &likeSquare,
}

var shopify = vendor{
	name: "Shopify",
	signs: named(
		"Variant Inventory Qty", "Variant Inventory Tracker",
		"Inventory tracker", "On hand (current)", "On hand (new)", "Unavailable (not editable)"),
	hints:       []names{named("Handle", "URL handle"), named("Variant SKU", "COO", "Unavailable", "Committed*")},
	available:   named("Variant Inventory Qty", "Inventory quantity"),
	unlimited:   []rule{{is(named("Variant Inventory Tracker", "Inventory tracker"), "")}},
	unavailable: named("Unavailable (not editable)", "Unavailable"),

	// The inventory export comes in two shapes: a row for each location with every
	// state of its units, or a column for each location with those that are available.
	locationsAfter: named("COO"),
	notLocations: named(
		"Location", "Bin name", "Incoming*", "Unavailable*", "Committed*", "Available*", "Variant*"),
}

//nolint:misspell // These headers are in other languages.
var (
	wooInStock = named(
		"In stock?", "En stock ?", "En stock&nbsp;?", "Vorrätig?", "Auf Lager?", "¿En inventario?", "¿Existencias?",
		"In magazzino?", "Disponibile?", "Em estoque?", "Em stock?", "Op voorraad?", "På lager?", "I lager?",
		"Varasto?", "W magazynie?", "Stokta?", "В наличии?", "В наявності?",
		"Σε απόθεμα;", "Còn hàng?", "在庫の有無", "재고가 있나요?", "有货？", "有庫存？")

	// Several of WooCommerce's words for a count also mean "warehouse", so they need a sign.
	wooCommerce = vendor{
		name:      "WooCommerce",
		signs:     append(named("Visibility in catalog"), wooInStock...),
		hints:     []names{named("Regular price", "Regulärer Preis", "Prezzo di listino"), named("Type", "Typ", "Tipo")},
		available: anyColumn,
		sku:       named("COD", "REF"),
		quantity:  named("Lager", "I lager", "Magazzino", "Magazyn", "Varastossa", "Склад", "Kho"),
		unsold:    []rule{{is(wooInStock, no...)}},
	}
)

var magento = vendor{
	name:  "Magento",
	signs: named("source_code", "is_in_stock", "attribute_set_code", "store_view_code", "_attribute_set"),
	hints: []names{named("manage_stock"), named("qty")},
	// Where the store's setting is used, manage_stock is stale, and is often exported as 0.
	unlimited: []rule{{is(named("manage_stock"), no...), isNot(named("use_config_manage_stock"), yes...)}},
	stockless: []rule{{is(named("product_type", "_type"), "configurable", "grouped", "bundle")}},
	unsold: []rule{
		{is(named("is_in_stock"), no...)},
		{is(named("status"), "0", "out of stock"), isNot(named("source_code"), "")},
	},
}

var (
	squareCounts = named("Current Quantity*", "New Quantity*")

	square = vendor{
		name:      "Square",
		hints:     []names{squareCounts, named("Token", "Reference Handle", "Variation Name", "Stockable", "Sellable", "Enabled*")},
		recount:   likeSquare.recount,
		prefixes:  likeSquare.prefixes,
		noLimit:   words{"no"},
		stockless: []rule{{is(named("Stockable"), no...)}},
		unsold:    []rule{{is(named("Sellable"), no...)}},
	}

	likeSquare = vendor{
		signs:    squareCounts,
		recount:  named("New Quantity"),
		prefixes: locationPrefixes{quantity: "Current Quantity", recount: "New Quantity", enabled: "Enabled"},
	}
)

var squarespace = vendor{
	name:      "Squarespace",
	signs:     named("Product ID [Non Editable]", "Variant ID [Non Editable]", "Hosted Image URLs"),
	available: anyColumn,
}

var (
	bigCommerceItem     = named("Item", "Item Type")
	bigCommerceTracking = named("Inventory Tracking", "Track Inventory")
	bigCommerceVariant  = words{"variant", "sku"}

	// A product is followed by its variants, and says whether it or they are counted.
	bigCommerce = vendor{
		name:      "BigCommerce",
		signs:     named("Product Inventoried", "Product Code/SKU"),
		hints:     []names{bigCommerceItem, bigCommerceTracking, named("Current Stock", "Current Stock Level")},
		sku:       named("Code"),
		available: anyColumn,
		parent:    rule{is(bigCommerceItem, "product")},
		child:     rule{is(bigCommerceItem, bigCommerceVariant...), parentIs(bigCommerceTracking, "none")},
		stockless: []rule{
			{is(bigCommerceItem, "rule", "image", "video")},
			{isNot(bigCommerceItem, bigCommerceVariant...), is(bigCommerceTracking, "variant", "by option")},
			{is(bigCommerceItem, bigCommerceVariant...), parentIs(bigCommerceTracking, "product", "by product")},
		},
		unlimited: []rule{
			{is(named("Product Inventoried"), no...)},
			{isNot(bigCommerceItem, bigCommerceVariant...), is(bigCommerceTracking, "none")},
			{is(bigCommerceItem, bigCommerceVariant...), parentIs(bigCommerceTracking, "none")},
		},
		unsold: []rule{
			{is(named("Allow Purchases?", "Allow Purchases"), no...)},
			{is(bigCommerceItem, bigCommerceVariant...), parentIs(named("Allow Purchases?", "Allow Purchases"), no...)},
		},
	}
)

var (
	amazon = vendor{
		name:      "Amazon",
		signs:     named("asin1", "fnsku", "fulfillment-channel", "afn-fulfillable-quantity", "mfn-fulfillable-quantity"),
		hints:     []names{named("seller-sku"), named("asin", "listing-id", "item-name")},
		available: anyColumn,
		quantity:  named("mfn-fulfillable-quantity", "afn-fulfillable-quantity"),
		// A report of listings has no count of what Amazon ships from its own warehouses.
		stockless: []rule{
			{is(named("fulfillment-channel", "Versender"), "AMAZON_NA", "AMAZON_EU", "AMAZON_JP", "AMAZON_IN")},
		},
	}

	// The report of those warehouses has a row for each condition that a SKU's units are in.
	amazonWarehouse = vendor{
		name:     "Amazon",
		signs:    named("Warehouse-Condition-code"),
		quantity: named("Quantity Available"),
		unsold:   []rule{{isNot(named("Warehouse-Condition-code"), "SELLABLE", "")}},
		sumsRows: true,
	}
)

var etsy = vendor{
	name:      "Etsy",
	signs:     named("VARIATION 1 TYPE", "VARIATION 1 NAME", "VARIATION 1 VALUES"),
	available: anyColumn,
	listsSKUs: true,
}

var lightspeedR = vendor{
	name:      "Lightspeed R-Series",
	hints:     []names{named("System ID"), named("Custom SKU", "Manufact. SKU")},
	sku:       named("Custom SKU"),
	unlimited: []rule{{is(named("Item Type"), "Non-Inventory")}},
}

var (
	lightspeedPart = rule{isNot(named("composite_sku"), "")}

	// A composite product is followed by a row for each of its parts.
	lightspeedX = vendor{
		name:         "Lightspeed X-Series",
		hints:        []names{named("handle"), named("track_inventory", "supply_price"), named("inventory*"), named("active", "retail_price")},
		prefixes:     locationPrefixes{quantity: "inventory"},
		decimalPoint: true,
		parent:       rule{isNot(named("sku"), "")},
		child:        append(rule{isAsParent(named("handle"))}, lightspeedPart...),
		stockless:    []rule{lightspeedPart},
		unlimited:    []rule{{is(named("track_inventory"), no...)}},
	}
)

var wix = vendor{
	name:      "Wix",
	hints:     []names{named("handleId", "handle"), named("fieldType")},
	quantity:  named("inventory"),
	noLimit:   words{"InStock", "IN_STOCK"},
	zero:      words{"OutOfStock", "OUT_OF_STOCK"},
	available: anyColumn,
	parent:    rule{is(named("fieldType"), "product")},
	child:     rule{is(named("fieldType"), "variant"), isNot(named("inventory"), "")},
}

var loyverse = vendor{
	name:         "Loyverse",
	signs:        named("SKU of included item"),
	hints:        []names{named("Handle"), named("Track stock"), named("In stock*")},
	quantity:     named("In stock"),
	prefixes:     locationPrefixes{quantity: "In stock", enabled: "Available for sale"},
	decimalPoint: true,
	stockless:    []rule{{isNot(named("SKU of included item"), ""), is(named("Track stock"), no...)}},
	unlimited:    []rule{{is(named("Track stock"), no...)}},
}

var odoo = vendor{
	name:         "Odoo",
	hints:        []names{named("Internal Reference", "default_code"), named("Quantity On Hand", "qty_available")},
	sku:          named("Internal Reference", "default_code"),
	quantity:     named("qty_available"),
	decimalPoint: true,
	unlimited: []rule{
		{is(named("Product Type", "type", "detailed_type"), "Service", "Consumable")},
		{is(named("Track Inventory", "is_storable"), no...)},
	},
}

var zoho = vendor{
	name:         "Zoho",
	hints:        []names{named("Item Name"), named("Stock On Hand"), named("Opening Stock*", "Inventory Account")},
	decimalPoint: true,
	stockless:    []rule{{is(named("Item Type"), "Purchases")}},
	unlimited:    []rule{{is(named("Item Type"), "Sales", "Sales and Purchases")}},
}

// A listing with variations has a row with their sum, and then one for each under the same number.
var eBay = vendor{
	name:      "eBay",
	signs:     named("Custom label (SKU)"),
	hints:     []names{named("Custom label"), named("Item number", "Item ID")},
	sku:       named("Custom label (SKU)", "Custom label"),
	quantity:  named("Available quantity", "Quantity Available"),
	available: anyColumn,
	parent:    rule{isNot(named("Item number", "Item ID"), "")},
	child:     rule{isAsParent(named("Item number", "Item ID"))},
}

var prestaShop = vendor{
	name:      "PrestaShop",
	signs:     named("Active (0/1)"),
	hints:     []names{named("Product ID", "ID"), named("Reference"), named("Price (tax excl.)", "Price (tax incl.)")},
	sku:       named("Reference #"),
	available: anyColumn,
}
