package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
)

// An edit adds or removes an entry that may lie inside a stored block.
type edit struct {
	Entry
	remove bool
}

// blockRange returns the range of the one block that could hold the entry.
func (e *Entry) blockRange() domain.Range {
	from := blockPrefix(e.Term, e.Seq-min(e.Seq, maxBlockSpan))
	to := blockPrefix(e.Term, e.Seq+1)
	return domain.Range{Kind: e.Index.Kind, From: string(from), To: string(to), Reverse: true, Limit: 1}
}

// An upkeep is the entries that one commit adds and removes.
type upkeep struct {
	lastEvent uint64 // no stored block reaches past this

	fresh   []Entry // under numbers that this commit gives out
	added   []Entry // under other numbers
	removed []Entry
}

// write adds the documents to the change, whose own lists it leaves as they are.
func (u *upkeep) write(ctx context.Context, load Load, c *domain.Change) error {
	c.Documents = slices.Concat(c.Documents, pack(u.fresh))
	c.RemovedDocuments = slices.Clip(c.RemovedDocuments)
	var edits []edit
	for _, e := range u.added {
		if e.Index.packed && e.Seq <= u.lastEvent {
			edits = append(edits, edit{Entry: e})
		} else {
			c.Documents = append(c.Documents, block{e}.encode())
		}
	}
	for _, e := range u.removed {
		if e.Index.packed {
			edits = append(edits, edit{Entry: e, remove: true})
		} else {
			c.RemovedDocuments = append(c.RemovedDocuments, e.key())
		}
	}
	if edits == nil {
		return nil
	}
	var keys domain.Keys
	for _, e := range edits {
		keys.Ranges = append(keys.Ranges, e.blockRange())
	}
	found, err := load(ctx, keys)
	if err == nil {
		editBlocks(edits, found.Listings, c)
	}
	return err
}

// editBlocks takes for each edit the answer to its blockRange.
func editBlocks(edits []edit, nearest []domain.Listing, c *domain.Change) {
	var stored []domain.DocumentKey
	edited := make(map[domain.DocumentKey]block)
	for i, e := range edits {
		around := e.blockIn(nearest[i])
		if around == nil {
			if !e.remove {
				c.Documents = append(c.Documents, block{e.Entry}.encode())
			}
			continue
		}
		key := around[0].key()
		if _, begun := edited[key]; !begun {
			stored = append(stored, key)
			edited[key] = around
		}
		edited[key] = e.apply(edited[key])
	}
	for _, key := range stored {
		b := edited[key]
		if len(b) > 0 {
			c.Documents = append(c.Documents, b.encode())
		}
		if len(b) == 0 || b[0].key() != key {
			c.RemovedDocuments = append(c.RemovedDocuments, key)
		}
	}
}

// blockIn returns the listed block if it spans the entry. It leaves a damaged one alone, for an audit to name.
func (e *Entry) blockIn(listing domain.Listing) block {
	if len(listing.Documents) == 0 {
		return nil
	}
	entries, err := e.Index.Decode(listing.Documents[0])
	if err != nil || entries[len(entries)-1].Seq < e.Seq {
		return nil
	}
	return entries
}

func (e edit) apply(b block) block {
	b = slices.DeleteFunc(b, func(member Entry) bool { return member == e.Entry })
	if e.remove {
		return b
	}
	i, _ := slices.BinarySearchFunc(b, e.Seq, func(member Entry, seq uint64) int {
		return cmp.Compare(member.Seq, seq)
	})
	return slices.Insert(b, i, e.Entry)
}
