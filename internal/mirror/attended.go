package mirror

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

const (
	// MySQL hangs up on a transaction that is silent for 2 s. So a step reads
	// the store in small pieces, and gives a sign of life between them.
	recordsPerRead = 50
	signInterval   = 250 * time.Millisecond
)

// An attendedStore is the store as a step reads it: it keeps the step's transaction alive.
type attendedStore struct {
	ports.Store
	tx       *gorm.DB
	lastSign time.Time
}

func (a *attendedStore) sign() {
	if time.Since(a.lastSign) >= signInterval {
		a.tx.Exec("DO 0") // If the connection is gone, the step's next statement says so.
		a.lastSign = time.Now()
	}
}

func (a *attendedStore) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	a.sign()
	return a.Store.Load(ctx, tenant, keys)
}

func (a *attendedStore) Items(ctx context.Context, tenant domain.Tenant, after string, limit int) ([]domain.Item, error) {
	a.sign()
	return a.Store.Items(ctx, tenant, after, limit)
}

func (a *attendedStore) Orders(ctx context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int) ([]domain.Order, error) {
	a.sign()
	return a.Store.Orders(ctx, tenant, query, limit)
}

func (a *attendedStore) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	a.sign()
	return a.Store.Events(ctx, tenant, after, limit)
}
