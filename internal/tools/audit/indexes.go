package audit

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/tools/progress"
)

func entryAccount(e index.Entry) account {
	return account{kind: indexEntries, index: e.Index, name: e.Term, number: e.Seq, order: e.OrderID}
}

// expectEntries posts what the common indexes must list for the order or the event with this number.
func (p *pass) expectEntries(seq uint64, entries []index.Entry) {
	if seq <= p.unindexed {
		return
	}
	for _, e := range entries {
		p.balances.postImplied(entryAccount(e), 1)
	}
}

// postIndexes posts what the common indexes do list.
func (p *pass) postIndexes(ctx context.Context) error {
	for _, ix := range index.Common {
		var previous index.Entry
		unit := "blocks of the " + ix.Title
		err := inPages(ctx, p, eachDocument(ix.Kind), progress.Unknown, unit, func(page []domain.Document) error {
			for _, block := range page {
				previous = p.postBlock(ix, block, previous)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// postBlock takes the last entry of the block before, and returns its own.
func (p *pass) postBlock(ix *index.Index, block domain.Document, previous index.Entry) index.Entry {
	entries, err := ix.Decode(block)
	if err != nil {
		p.breach(Indexes, "%v", err)
	}
	for _, e := range entries {
		if e.Term == previous.Term && e.Seq < previous.Seq {
			p.breach(Indexes, "the %s lists %s out of order", ix.Title, entryAccount(e).listed())
		}
		previous = e
		// Retention cannot know the entries of an event that is damaged, and readers pass over them.
		ofEvent := e.OrderID == domain.OrderID{}
		if !ofEvent || !p.trimmed(e.Seq) {
			p.balances.postStated(entryAccount(e), 1)
		}
	}
	return previous
}

func (p *pass) checkCensus(context.Context) error {
	if stated := p.census.Open; stated != p.open {
		p.breach(Indexes, "the open orders are counted as %+v, and are %+v", stated, p.open)
	}
	return nil
}

func (p *pass) checkAdapterIndexes(ctx context.Context) error {
	return p.store.EachIndexFault(ctx, p.tenant, func(fault string) error {
		p.breach(Indexes, "%s", fault)
		return nil
	})
}
