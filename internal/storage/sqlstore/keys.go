package sqlstore

import (
	"math"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
)

// The columns that name one of a tenant's rows.
var (
	bySeq         = []Column{{"seq", Integer}}
	byOrderID     = []Column{{"id", Bytes}}
	bySKU         = []Column{{"sku", Text}}
	byTallyKey    = []Column{{"sku", Text}, {"customer_id", Text}}
	byReceiptKey  = []Column{{"key_hash", Bytes}}
	byDocumentKey = []Column{{"kind", Text}, {"name", Bytes}}
)

// Each of these appends a key's values to a row.

func seqKey(row []any, seq *uint64) []any                { return append(row, signed(*seq)) }
func orderSeqKey(row []any, o *domain.Order) []any       { return append(row, o.Seq) }
func orderIDKey(row []any, id *domain.OrderID) []any     { return append(row, id[:]) }
func skuKey(row []any, sku *string) []any                { return append(row, *sku) }
func tallyKey(row []any, key *domain.TallyKey) []any     { return append(row, key.SKU, key.CustomerID) }
func receiptKey(row []any, key *domain.ReceiptKey) []any { return append(row, key[:]) }

func documentKey(row []any, key *domain.DocumentKey) []any {
	return append(row, string(key.Kind), []byte(key.Name))
}

// signed fits a number from a cursor into every server's integers. No event has so high a number.
func signed(seq uint64) int64 { return int64(min(seq, math.MaxInt64)) }

// after narrows a query to the rows that sort after the values, of one column or two.
func after(query *gorm.DB, columns []Column, values []any) *gorm.DB {
	first := columns[0].Name
	if len(columns) == 1 {
		return query.Where(first+" > ?", values...)
	}
	// PostgreSQL seeks in an index only by the first form, and MySQL only by the second.
	second := columns[1].Name
	return query.Where("("+first+", "+second+") > (?, ?)", values...).
		Where(first+" > ? OR ("+first+" = ? AND "+second+" > ?)", values[0], values[0], values[1])
}
