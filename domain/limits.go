package domain

import "time"

// Limits on what a request may hold. Past them it is refused as [InvalidRequest].
const (
	MaxLines      = 500  // lines in an order, and SKUs that it draws on
	MaxBatch      = 1000 // entries in a batch
	MaxUnits      = 1_000_000_000_000
	MaxQuantity   = 1_000_000 // units on a line, or of a component
	MaxLocations  = 250       // locations of a tenant
	MaxComponents = 20        // components of an item
	MaxCharges    = 20        // charges of an order
	MaxShipments  = 100       // shipments of an order, and likewise returns

	MaxNameBytes     = 128 // of a SKU, a location, a customer ID or a reference
	MaxKeyRunes      = 255 // of an idempotency key
	MaxReasonBytes   = 1024
	MaxTrackingBytes = 1024
	MaxPriority      = 1_000_000_000 // of a location, on either side of 0
	MaxHoldSeconds   = 30 * 24 * 60 * 60
	MaxRiskLevel     = 3

	MaxItemNameBytes   = 255
	MaxWaitSeconds     = 90 * 24 * 60 * 60
	MaxWaitingQuantity = 100 // units in a waiting order
	MaxLinesOnSKU      = 100 // waiting lines that draw on one SKU
	maxDraws           = 100 // in one line

	// MaxMoney is the largest integer that every JSON reader keeps exact.
	MaxMoney = 1<<53 - 1

	maxMetadataBytes = 4096
	maxCountAge      = 7 * 24 * time.Hour
)
