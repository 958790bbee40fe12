# All that is known about headers, and about the exports of shops. vendor.go says what each key means.
# Letter case, spaces and punctuation do not matter in a header, and one that ends in * stands for all that begin so.

# These are recognised in any file. "Available" is no quantity: it leaves out the units that orders hold.
usual:
  sku: [SKU, Variant SKU, Product SKU, Item SKU, SKU code, 商品编码, SKU编码, 货号]
  quantity: [On hand, On hand (current), Quantity, Qty, Stock, Stock quantity, Stock qty, Stock on hand,
    Quantity on hand, Qty on hand, quantityOnStock, Inventory quantity, Variant Inventory Qty, 库存, 库存数量, 数量]
  recount: [On hand (new)]
  available: [Available*, Quantity Available]
  location: [Location, Location name, source_code, Warehouse, 仓库]

# These count only in a file that has no usual one. They are those of Amazon,
# BigCommerce, Square and WooCommerce's translations that can mean nothing else.
rare:
  sku: [seller-sku, merchant-sku, msku, Händler-SKU, sku-do-vendedor, Product Code/SKU, UGS, Artikelnummer, Artikelnr,
    Varenummer, Tuotetunnus (SKU), Stok kodu (SKU), Артикул, Κωδικός προϊόντος, Mã sản phẩm, 貨號]
  quantity: [Current Stock, Current Stock Level, Stock Level, Current Quantity, Menge, Bestand, Lagerbestand,
    Inventario, Existencias, Estoque, Qtd Stock, Voorraad, Lagerantal, Lagersaldo, Stan magazynowy, Stok,
    Запасы, Запас, Απόθεμα, 在庫, 재고, 库存数, 庫存]

# A file belongs to the first vendor that it fits.
vendors:
  - name: Loyverse
    signs: [SKU of included item]
    hints: [[Handle], [Track stock], [In stock*]]
    quantity: [In stock]
    prefixes: {quantity: In stock, enabled: Available for sale}
    decimal_point: true
    stockless: [[{in: [SKU of included item], is_not: [""]}, {in: [Track stock], is: &no ["0", "n", "no", "false"]}]]
    unlimited: [[{in: [Track stock], is: *no}]]

  # A composite product is followed by a row for each of its parts.
  - name: Lightspeed X-Series
    hints: [[handle], [track_inventory, supply_price], [inventory*], [active, retail_price]]
    prefixes: {quantity: inventory}
    decimal_point: true
    parent: [[{in: [sku], is_not: [""]}]]
    child: [[{in: [handle], as_parent: true}, &part {in: [composite_sku], is_not: [""]}]]
    stockless: [[*part]]
    unlimited: [[{in: [track_inventory], is: *no}]]

  - name: Lightspeed R-Series
    hints: [[System ID], [Custom SKU, Manufact. SKU]]
    sku: [Custom SKU]
    unlimited: [[{in: [Item Type], is: [Non-Inventory]}]]

  - name: Wix
    hints: [[handleId, handle], [fieldType]]
    quantity: [inventory]
    no_limit: [InStock, IN_STOCK]
    zero: [OutOfStock, OUT_OF_STOCK]
    available: ["*"]
    parent: [[{in: [fieldType], is: [product]}]]
    child: [[{in: [fieldType], is: [variant]}, {in: [inventory], is_not: [""]}]]

  - name: Zoho
    hints: [[Item Name], [Stock On Hand], [Opening Stock*, Inventory Account]]
    decimal_point: true
    stockless: [[{in: [Item Type], is: [Purchases]}]]
    unlimited: [[{in: [Item Type], is: [Sales, Sales and Purchases]}]]

  - name: Odoo
    hints: [[Internal Reference, default_code], [Quantity On Hand, qty_available]]
    sku: [Internal Reference, default_code]
    quantity: [qty_available]
    decimal_point: true
    unlimited:
      - [{in: [Product Type, type, detailed_type], is: [Service, Consumable]}]
      - [{in: [Track Inventory, is_storable], is: *no}]

  # A listing with variations has a row with their sum, and then one for each under the same number.
  - name: eBay
    signs: [Custom label (SKU)]
    hints: [[Custom label], &listing [Item number, Item ID]]
    sku: [Custom label (SKU), Custom label]
    quantity: [Available quantity, Quantity Available]
    available: ["*"]
    parent: [[{in: *listing, is_not: [""]}]]
    child: [[{in: *listing, as_parent: true}]]

  - name: PrestaShop
    signs: [Active (0/1)]
    hints: [[Product ID, ID], [Reference], [Price (tax excl.), Price (tax incl.)]]
    sku: ["Reference #"]
    available: ["*"]

  - name: Square
    hints:
      - &square_counts [Current Quantity*, New Quantity*]
      - [Token, Reference Handle, Variation Name, Stockable, Sellable, Enabled*]
    recount: [New Quantity]
    prefixes: &square_prefixes {quantity: Current Quantity, recount: New Quantity, enabled: Enabled}
    no_limit: ["no"]
    stockless: [[{in: [Stockable], is: *no}]]
    unsold: [[{in: [Sellable], is: *no}]]

  # A product is followed by its variants, and says whether it or they are counted.
  - name: BigCommerce
    signs: [Product Inventoried, Product Code/SKU]
    hints: [&item [Item, Item Type], &tracking [Inventory Tracking, Track Inventory], [Current Stock, Current Stock Level]]
    sku: [Code]
    available: ["*"]
    parent: [[{in: *item, is: [product]}]]
    child: [[&variant {in: *item, is: [variant, sku]}, {in: *tracking, parent_is: [none]}]]
    stockless:
      - [{in: *item, is: [rule, image, video]}]
      - [&no_variant {in: *item, is_not: [variant, sku]}, {in: *tracking, is: [variant, by option]}]
      - [*variant, {in: *tracking, parent_is: [product, by product]}]
    unlimited:
      - [{in: [Product Inventoried], is: *no}]
      - [*no_variant, {in: *tracking, is: [none]}]
      - [*variant, {in: *tracking, parent_is: [none]}]
    unsold:
      - [{in: &purchases ["Allow Purchases?", Allow Purchases], is: *no}]
      - [*variant, {in: *purchases, parent_is: *no}]

  - name: Magento
    signs: [source_code, is_in_stock, attribute_set_code, store_view_code, _attribute_set]
    hints: [[manage_stock], [qty]]
    # Where the store's setting is used, manage_stock is stale, and is often exported as 0.
    unlimited: [[{in: [manage_stock], is: *no}, {in: [use_config_manage_stock], is_not: ["1", "y", "yes", "true"]}]]
    stockless: [[{in: [product_type, _type], is: [configurable, grouped, bundle]}]]
    unsold:
      - [{in: [is_in_stock], is: *no}]
      - [{in: [status], is: ["0", out of stock]}, {in: [source_code], is_not: [""]}]

  # Several of WooCommerce's words for a count also mean "warehouse", so they need a sign.
  - name: WooCommerce
    unsold:
      - - is: *no
          in: &in_stock ["In stock?", "En stock ?", "En stock&nbsp;?", "Vorrätig?", "Auf Lager?", "¿En inventario?",
            "¿Existencias?", "In magazzino?", "Disponibile?", "Em estoque?", "Em stock?", "Op voorraad?", "På lager?",
            "I lager?", "Varasto?", "W magazynie?", "Stokta?", "В наличии?", "В наявності?", "Σε απόθεμα;",
            "Còn hàng?", "在庫の有無", "재고가 있나요?", "有货？", "有庫存？"]
    signs: [Visibility in catalog, *in_stock]
    hints: [[Regular price, Regulärer Preis, Prezzo di listino], [Type, Typ, Tipo]]
    sku: [COD, REF]
    quantity: [Lager, I lager, Magazzino, Magazyn, Varastossa, Склад, Kho]
    available: ["*"]

  # The report of Amazon's own warehouses has a row for each condition that a SKU's units are in.
  - name: Amazon
    signs: [Warehouse-Condition-code]
    quantity: [Quantity Available]
    unsold: [[{in: [Warehouse-Condition-code], is_not: [SELLABLE, ""]}]]
    sums_rows: true

  # A report of listings has no count of what Amazon ships from those warehouses.
  - name: Amazon
    signs: [asin1, fnsku, fulfillment-channel, afn-fulfillable-quantity, mfn-fulfillable-quantity]
    hints: [[seller-sku], [asin, listing-id, item-name]]
    quantity: [mfn-fulfillable-quantity, afn-fulfillable-quantity]
    available: ["*"]
    stockless: [[{in: [fulfillment-channel, Versender], is: [AMAZON_NA, AMAZON_EU, AMAZON_JP, AMAZON_IN]}]]

  - name: Etsy
    signs: [VARIATION 1 TYPE, VARIATION 1 NAME, VARIATION 1 VALUES]
    available: ["*"]
    lists_skus: true

  - name: Squarespace
    signs: ["Product ID [Non Editable]", "Variant ID [Non Editable]", Hosted Image URLs]
    available: ["*"]

  - name: Shopify
    signs: [Variant Inventory Qty, Variant Inventory Tracker, Inventory tracker,
      On hand (current), On hand (new), Unavailable (not editable)]
    hints: [[Handle, URL handle], [Variant SKU, COO, Unavailable, Committed*]]
    available: [Variant Inventory Qty, Inventory quantity]
    unavailable: [Unavailable (not editable), Unavailable]
    unlimited: [[{in: [Variant Inventory Tracker, Inventory tracker], is: [""]}]]
    # The inventory export comes in two shapes: a row for each location with every
    # state of its units, or a column for each location with those that are available.
    locations_after: [COO]
    not_locations: [Location, Bin name, Incoming*, Unavailable*, Committed*, Available*, Variant*]

  # Several systems write their counts as Square does.
  - signs: *square_counts
    recount: [New Quantity]
    prefixes: *square_prefixes
