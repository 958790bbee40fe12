package mirror

import (
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm/clause"

	"github.com/orderd/orderd/internal/storage/sqldb"
)

type row interface {
	texts() []string // the columns that can be long
	mismatchTask(detail string) taskRow
}

var upsert = clause.OnConflict{UpdateAll: true}

// shortColumnBytes is the most that a row's names, numbers and times take in a statement.
const shortColumnBytes = 1536

// put creates or replaces rows. It returns a task for each that the table
// refuses, as a constraint or a trigger that somebody added may. MySQL does
// not say which row that was, so a statement that it refuses is halved, like one that is too long.
func put[R row](tx *mirrorTx, table string, rows []R) (refused []taskRow, err error) {
	switch {
	case len(rows) == 0:
		return nil, nil
	case len(rows) == 1:
		return putOne(tx, table, rows[0])
	case escapedSize(rows) <= sqldb.PacketBytes:
		if err := tx.orm.Table(table).Clauses(upsert).Create(&rows).Error; !sqldb.IsBadData(err) {
			return nil, err
		}
	}
	if refused, err = put(tx, table, rows[:len(rows)/2]); err != nil {
		return nil, err
	}
	more, err := put(tx, table, rows[len(rows)/2:])
	return append(refused, more...), err
}

func putOne[R row](tx *mirrorTx, table string, r R) (refused []taskRow, err error) {
	err = sqldb.CheckRow(tx.orm, r.texts()...)
	if err == nil {
		err = tx.orm.Table(table).Clauses(upsert).Create(&r).Error
	}
	if sqldb.IsBadData(err) || errors.Is(err, sqldb.ErrRowTooLarge) {
		return []taskRow{r.mismatchTask(fmt.Sprintf("the table refused the row: %q", err))}, nil
	}
	return nil, err
}

func escapedSize[R row](rows []R) (size int) {
	for _, r := range rows {
		size += shortColumnBytes
		for _, text := range r.texts() {
			size += 2 * len(text) // Escaping at most doubles text.
		}
	}
	return size
}

// putStock makes the rows of the SKUs what was found in the store. A SKU that was not
// found has been removed. The row of a damaged one stays as it is, and gets a task.
func (tx *mirrorTx) putStock(skus []string, found *stockRows) (tasks []taskRow, err error) {
	stocked := make(map[string]bool, len(skus))
	for i := range found.rows {
		stocked[found.rows[i].SKU] = true
	}
	for _, sku := range found.damaged {
		stocked[sku] = true
	}
	removed := slices.DeleteFunc(slices.Clone(skus), func(sku string) bool { return stocked[sku] })
	refused, err := tx.replaceStock(found.undamagedRows(), removed)
	return append(found.damageTasks(), refused...), err
}

func (tx *mirrorTx) replaceStock(rows []stockRow, removed []string) (refused []taskRow, err error) {
	if refused, err = put(tx, tx.stockTable, rows); err != nil {
		return nil, err
	}
	for _, sku := range removed {
		err := tx.tenantRows(tx.stockTable).Where("sku = ?", sku).Delete(&stockRow{}).Error
		switch {
		case sqldb.IsBadData(err):
			detail := fmt.Sprintf("the table refused to give the row up: %q", err)
			refused = append(refused, stockRow{SKU: sku}.mismatchTask(detail))
		case err != nil:
			return nil, err
		}
	}
	return refused, nil
}
