package mirror

import (
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/internal/storage/sqlstore"
)

// A stockRow is an item in the mirror, with its levels and components.
type stockRow struct {
	Tenant domain.Tenant `gorm:"primaryKey"`
	SKU    string        `gorm:"primaryKey;column:sku"`

	OnHand, Reserved, LimitPerCustomer int64
	More, Levels, Components           sql.NullString
}

// newStockRow leaves out what can change without an event of the SKU. The
// follower would not copy such a change, and the check would take it for a fault.
func newStockRow(tenant domain.Tenant, stock *domain.Stock) stockRow {
	steady := stock.Item
	steady.Parts, steady.Waiting, steady.AwaitedBy, steady.StockLevel = domain.Parts{}, 0, 0, ""
	item := record.NewItem(&steady)
	item.UsedBy, item.Moved, item.CountedAt = 0, 0, 0
	item.CountedAfter, item.CountedLive, item.Overdrawn, item.Covered = 0, false, 0, ""
	r := stockRow{
		Tenant: tenant, SKU: item.SKU, OnHand: item.OnHand, Reserved: item.Reserved, LimitPerCustomer: item.LimitPerCustomer,
		More: nullIfEmpty(sqlstore.EncodeMore(&item.ItemMore)),
	}
	if item.Located {
		levels := slices.Clone(stock.Levels)
		for i := range levels {
			level := &levels[i]
			level.TrimmedOnHand, level.TrimmedReserved, level.Moved, level.CountedAt = 0, 0, 0, time.Time{}
			level.CountedAfter, level.CountedLive, level.Overdrawn, level.Covered = 0, false, 0, ""
			level.Parts = domain.Parts{}
		}
		r.Levels = nullIfEmpty(sqlstore.EncodeJSON(levels))
	}
	if item.HasComponents {
		r.Components = nullIfEmpty(sqlstore.EncodeJSON(stock.Components))
	}
	return r
}

func describeStock(r *stockRow) string {
	if r == nil {
		return "no such item"
	}
	return fmt.Sprintf("%d on hand, %d reserved and a limit of %d", r.OnHand, r.Reserved, r.LimitPerCustomer)
}

func (r stockRow) texts() []string {
	return []string{r.More.String, r.Levels.String, r.Components.String}
}

func (r stockRow) mismatchTask(detail string) taskRow {
	return taskRow{Kind: stockMismatch, BizID: r.SKU, Detail: detail}
}

func nullIfEmpty(text string) sql.NullString { return sql.NullString{String: text, Valid: text != ""} }
