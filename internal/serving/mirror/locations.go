package mirror

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/internal/storage/sqlstore"
	"github.com/orderd/orderd/ports"
)

// A locationRow is a location in the mirror.
type locationRow struct {
	Tenant   domain.Tenant `gorm:"primaryKey"`
	ID       string        `gorm:"primaryKey"`
	Priority int64
	Sells    bool
}

func (locationRow) texts() []string { return nil }

func (r locationRow) mismatchTask(detail string) taskRow {
	return locationsTask(fmt.Sprintf("location %q: %s", r.ID, detail))
}

// locationsTask is about all of a tenant's locations, which the store keeps as one record.
func locationsTask(detail string) taskRow {
	return taskRow{Kind: locationMismatch, BizID: "locations", Detail: detail}
}

// locations returns the tenant's, by priority and then by ID.
func (r tenantReader) locations(ctx context.Context) ([]locationRow, error) {
	locations, err := domain.Locations(r.loader(ctx))
	rows := make([]locationRow, len(locations))
	for i, l := range locations {
		rows[i] = locationRow{Tenant: r.tenant, ID: l.ID, Priority: l.Priority, Sells: l.Sells}
	}
	return rows, err
}

func hashOf(rows []locationRow) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(sqlstore.EncodeJSON(rows))) // A hash takes any write.
	return hash.Sum64()
}

// followLocations compares the store's locations with those that were last
// copied, since no event tells of a change to them. It leaves damage to the check.
func (m *Mirror) followLocations(ctx context.Context, mark bookmark) error {
	readCtx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	stored, err := tenantReader{m.store, mark.Tenant}.locations(readCtx)
	switch {
	case errors.Is(err, ports.ErrDamaged):
		return nil
	case err != nil || hashOf(stored) == mark.Locations:
		return err
	}
	_, err = m.transact(ctx, mark.Tenant, skipIfBusy, func(tx *mirrorTx, ctx context.Context) error {
		if tx.mark.Locations != mark.Locations {
			return nil // Another transaction has copied them meanwhile.
		}
		refused, err := tx.copyLocations(ctx)
		if err != nil || len(refused) == 0 {
			return err
		}
		return tx.openNewTasks(refused[:1])
	})
	return err
}

func (tx *mirrorTx) copyLocations(ctx context.Context) (refused []taskRow, err error) {
	stored, err := tx.locations(ctx)
	if err != nil {
		return nil, err
	}
	tx.mark.Locations = hashOf(stored)
	refused, err = put(tx, tx.locationsTable, stored)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(stored))
	for i := range stored {
		ids[i] = stored[i].ID
	}
	err = tx.tenantRows(tx.locationsTable).Where("id NOT IN ?", ids).Delete(&locationRow{}).Error
	if sqldb.IsBadData(err) {
		return append(refused, locationsTask(fmt.Sprintf("the table refused to give a row up: %q", err))), nil
	}
	return refused, err
}

func (tx *mirrorTx) checkLocations(ctx context.Context) error {
	stored, err := tx.locations(ctx)
	switch {
	case errors.Is(err, ports.ErrDamaged):
		return tx.openNewTasks([]taskRow{locationsTask(recordIsDamaged)})
	case err != nil:
		return err
	case hashOf(stored) != tx.mark.Locations:
		return nil // The follower has yet to copy them.
	}
	var mirrored []locationRow
	err = tx.tenantRows(tx.locationsTable).Order("priority, id").Limit(len(stored) + 1).Find(&mirrored).Error
	if err != nil || slices.Equal(stored, mirrored) {
		return err
	}
	return tx.openNewTasks([]taskRow{locationsTask("the mirror's locations differ from the store's")})
}
