package sqlstore

import (
	"database/sql"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
)

// OrderColumns are what every table of orders holds beside its keys, the mirror's too.
type OrderColumns struct {
	CustomerID, ExternalRef        string
	Status                         domain.Status
	Version, Total                 int64
	Currency, OrderLines, Metadata string
	HoldSeconds, RiskLevel         int64
	CreatedAt, UpdatedAt           time.Time `gorm:"autoCreateTime:false;autoUpdateTime:false"`
	ExpiresAt, PaidAt              sql.NullTime
	PaymentRef                     string
	More                           sql.NullString
}

// NewOrderColumns spells an order out. Equal orders give equal columns.
func NewOrderColumns(o *domain.Order) OrderColumns {
	stored := record.NewOrder(o)
	more := EncodeMore(&stored.OrderMore)
	return OrderColumns{
		CustomerID: o.CustomerID, ExternalRef: o.ExternalRef,
		Status: o.Status, Version: o.Version, Total: o.Total(), Currency: o.Currency,
		OrderLines: EncodeJSON(&stored.Lines), Metadata: encodeMetadata(o.Metadata),
		HoldSeconds: o.HoldSeconds, RiskLevel: o.RiskLevel,
		CreatedAt: o.CreatedAt.UTC(), UpdatedAt: o.UpdatedAt.UTC(),
		ExpiresAt: nullIfZero(o.ExpiresAt), PaidAt: nullIfZero(o.PaidAt),
		PaymentRef: o.PaymentRef, More: sql.NullString{String: more, Valid: more != ""},
	}
}

func nullIfZero(t time.Time) sql.NullTime { return sql.NullTime{Time: t.UTC(), Valid: !t.IsZero()} }
