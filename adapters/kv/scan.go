package kv

import (
	"context"

	"github.com/orderd/orderd/domain"
)

// successor returns the first name that sorts after the given one.
func successor(name string) string { return name + "\x00" }

// prefixEnd returns the first key after all that start with prefix, which ends in an ASCII character.
func prefixEnd(prefix string) string {
	return prefix[:len(prefix)-1] + string(rune(prefix[len(prefix)-1]+1))
}

// under returns the same range among the names that start with prefix.
func (r Range) under(prefix string) Range {
	r.From = prefix + r.From
	if r.To == "" {
		r.To = prefixEnd(prefix)
	} else {
		r.To = prefix + r.To
	}
	return r
}

func scanOne(ctx context.Context, source Source, tenant domain.Tenant, table Table, span Range) ([]Entry, error) {
	reply, err := source.Read(ctx, tenant, Query{Scans: []Scan{{table, span}}})
	if err != nil {
		return nil, err
	}
	return reply.Pages[0], nil
}

// scanAll visits all of an ordered table.
func scanAll(ctx context.Context, source Source, tenant domain.Tenant, table Table, visit func([]Entry) error) error {
	return eachPage(func(r Range) ([]Entry, error) { return scanOne(ctx, source, tenant, table, r) }, visit)
}

func eachPage(scan func(Range) ([]Entry, error), visit func([]Entry) error) error {
	span := Range{Limit: PageSize}
	for {
		page, err := scan(span)
		if err != nil {
			return err
		}
		if err := visit(page); err != nil || len(page) < PageSize {
			return err
		}
		span.From = successor(page[len(page)-1].Name)
	}
}
