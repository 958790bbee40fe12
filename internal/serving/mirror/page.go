package mirror

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// A page is the check's next records on both sides. It leaves the store's damaged ones to their tasks.
type page[R any] struct {
	stored, mirrored []R
	damaged          []taskRow
	size             int // a side with this many records may have more
}

func (p *page[R]) isDamaged(bizID string) bool {
	return slices.ContainsFunc(p.damaged, func(task taskRow) bool { return task.BizID == bizID })
}

func (tx *mirrorTx) stockPage(ctx context.Context) (p page[stockRow], err error) {
	p.size = recordsPerCheck
	found, err := tx.listStock(ctx)
	if err != nil {
		return p, err
	}
	if found.levels >= levelsPerCheck {
		p.size = len(found.rows)
	}
	err = tx.tenantRows(tx.stockTable).Where("sku > ?", tx.mark.StockAfter).Order("sku").Limit(p.size).Find(&p.mirrored).Error
	p.stored = found.rows
	p.damaged = found.damageTasks()
	return p, err
}

// listStock stops short of a whole page once it has [levelsPerCheck].
func (tx *mirrorTx) listStock(ctx context.Context) (found stockRows, err error) {
	items, err := tx.store.Items(ctx, tx.tenant, tx.mark.StockAfter, recordsPerCheck)
	damaged, err := domain.DamageIn(err)
	if err != nil {
		return found, err
	}
	found.damaged = damaged.SKUs
	for _, sku := range damaged.SKUs {
		items = append(items, domain.Item{SKU: sku}) // It keeps its place in the page.
	}
	slices.SortFunc(items, func(a, b domain.Item) int { return cmp.Compare(a.SKU, b.SKU) })
	for piece := range slices.Chunk(items, itemsPerSurvey) {
		err := tx.addStockRows(ctx, &found, piece)
		if err != nil || found.levels >= levelsPerCheck {
			return found, err
		}
	}
	return found, nil
}

func (tx *mirrorTx) orderPage(ctx context.Context) (p page[orderRow], err error) {
	p.size = recordsPerCheck
	query := tx.tenantRows(tx.ordersTable).Where("NOT lost AND NOT retired_before_fork").
		Order("seq DESC, id DESC").Limit(recordsPerCheck)
	if tx.mark.OrdersBefore != 0 {
		query = query.Where("seq < ?", tx.mark.OrdersBefore)
	}
	if err := query.Find(&p.mirrored).Error; err != nil {
		return p, err
	}
	var damaged map[string]taskRow
	if p.stored, damaged, err = tx.listOrders(ctx); err != nil || len(damaged) == 0 {
		return p, err
	}
	// A task says what the mirror last knew of its order, if anything.
	var known []orderRow
	err = tx.tenantRows(tx.ordersTable).Where("id IN ?", slices.Collect(maps.Keys(damaged))).Order("seq").Find(&known).Error
	for _, r := range known {
		damaged[r.ID] = r.lossTask(recordIsDamaged)
	}
	p.damaged = slices.Collect(maps.Values(damaged))
	return p, err
}

func (tx *mirrorTx) listOrders(ctx context.Context) (rows []orderRow, damaged map[string]taskRow, err error) {
	damaged = map[string]taskRow{}
	before := tx.mark.OrdersBefore
	for len(rows) < recordsPerCheck {
		piece, listErr := tx.store.Orders(ctx, tx.tenant, ports.OrderQuery{Before: before}, recordsPerRead)
		skipped, err := domain.DamageIn(listErr)
		for i := range piece {
			rows = append(rows, tx.orderRow(&piece[i], tx.mark.Seq))
		}
		for _, id := range skipped.Orders {
			damaged[id.String()] = taskRow{Kind: lostOrder, BizID: id.String(), ExpectedStatus: domain.Created, Detail: recordIsDamaged}
		}
		switch {
		case err != nil || len(piece)+len(skipped.Orders) < recordsPerRead:
			return rows, damaged, err
		case len(piece) == 0:
			return nil, nil, listErr // Nothing says where the list goes on.
		}
		before = rows[len(rows)-1].Seq
	}
	return rows, damaged, nil
}

// A pair is one record on both sides. A side that lacks it is nil.
type pair[R any] struct{ stored, mirrored *R }

func (p pair[R]) either() *R { return cmp.Or(p.stored, p.mirrored) }

// align pairs the two sorted sides as far as both reach. It returns the last record
// paired if a side was full, and nil if both sides have come to their end.
func align[R any](both page[R], compare func(a, b *R) int) (pairs []pair[R], last *R) {
	stored, mirrored := both.stored, both.mirrored
	for i, j := 0, 0; i < len(stored) || j < len(mirrored); {
		var p pair[R]
		switch {
		case j == len(mirrored) || i < len(stored) && compare(&stored[i], &mirrored[j]) < 0:
			p.stored = &stored[i]
			i++
		case i == len(stored) || compare(&stored[i], &mirrored[j]) > 0:
			p.mirrored = &mirrored[j]
			j++
		default:
			p = pair[R]{&stored[i], &mirrored[j]}
			i++
			j++
		}
		pairs = append(pairs, p)
		if i == both.size || j == both.size {
			return pairs, p.either()
		}
	}
	return pairs, nil
}
