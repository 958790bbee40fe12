package contract

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
)

var documentChecks = []check{
	{"DocumentsAreFoundByName", documentsAreFoundByName},
	{"RangesGoBothWays", rangesGoBothWays},
	{"RangesGoPastOnePage", rangesGoPastOnePage},
	{"DocumentsAreReplacedAndRemoved", documentsAreReplacedAndRemoved},
	{"TenantsShareNoDocuments", tenantsShareNoDocuments},
	{"DocumentsAreOfOneVersionWithTheRest", documentsAreOfOneVersionWithTheRest},
	{"ARangeIsGuardedToo", aRangeIsGuardedToo},
}

const probe domain.Kind = "probe"

// similarKinds are kinds that a careless store would run together with probe. No real kind is among them.
var similarKinds = []domain.Kind{probe, "Probe", "prob", "probes", "probeprobeprobez"}

// awkwardDocumentNames add bytes that are no text, and names that begin others.
var awkwardDocumentNames = append([]string{
	"", "\x00", "\x00\x00", "\x01", "e", "s", "sku\x00", "sku\x00\x00", "sku\x00a", "sku\x01", "sku ", "sku\xff", "\xfe", "\xff", "\xff\xff", "\r\n",
	strings.Repeat("\xff", domain.MaxDocumentName), strings.Repeat("\x00", domain.MaxDocumentName), strings.Repeat("\x00", domain.MaxDocumentName-1),
}, awkwardNames...)

func document(kind domain.Kind, name, value string) domain.Document {
	d := domain.Document{DocumentKey: domain.DocumentKey{Kind: kind, Name: name}}
	if value != "" {
		d.Value = []byte(value)
	}
	return d
}

// awkwardDocuments have the same names, and other values, for each mark.
func awkwardDocuments(mark int) []domain.Document {
	documents := each(awkwardDocumentNames, func(name string) domain.Document { return document(probe, name, fmt.Sprint(name, mark)) })
	for _, kind := range similarKinds[1:] {
		documents = append(documents, document(kind, "", fmt.Sprint(mark)), document(kind, "e", ""), document(kind, "\xff", "\x00"))
	}
	return documents
}

func documentKeyOf(d domain.Document) domain.DocumentKey { return d.DocumentKey }

// expectRanges asks for all the ranges in one load, and compares each answer with a scan of the stored documents.
func (v view) expectRanges(stored []domain.Document, ranges ...domain.Range) {
	v.Helper()
	stored = sorted(stored, byDocumentKey)
	listings := v.load(domain.Keys{Ranges: ranges}).Listings
	equal(v, "the ranges that were answered", each(listings, func(l domain.Listing) domain.Range { return l.Range }), ranges)
	for i, r := range ranges {
		want := only(stored, func(d domain.Document) bool {
			return d.Kind == r.Kind && d.Name >= r.From && (r.To == "" || d.Name < r.To)
		})
		if r.Reverse {
			slices.Reverse(want)
		}
		equalList(v, fmt.Sprintf("the documents in %#v", r), listings[i].Documents, firstOf(want, r.Limit))
	}
}

// expectDocuments checks that the tenant has these documents of the similar kinds, and no others.
func (v view) expectDocuments(want []domain.Document) {
	v.Helper()
	v.expectRanges(want, each(similarKinds, func(kind domain.Kind) domain.Range { return domain.Range{Kind: kind, Limit: fullPage} })...)
}

// documentsAreFoundByName stores every other name first, so that a lookup which takes one name for another finds too much.
func documentsAreFoundByName(s *scene) {
	all := append(awkwardDocuments(0), document(probe, "large", strings.Repeat("\x00\xff'", 100_000)))
	var halves [2][]domain.Document
	for i, d := range all {
		halves[i%2] = append(halves[i%2], d)
	}
	keys := domain.Keys{Documents: each(all, documentKeyOf)}
	s.commit(domain.Change{Documents: halves[0]})
	equalRecords(s, s.view().load(keys), domain.Change{Documents: halves[0]})
	s.commit(domain.Change{Documents: halves[1]})
	equalRecords(s, s.view().load(keys), domain.Change{Documents: all})
	s.view().expectDocuments(all)
}

func rangesGoBothWays(s *scene) {
	stored := awkwardDocuments(0)
	s.commit(domain.Change{Documents: stored})
	var ranges []domain.Range
	for _, reverse := range []bool{false, true} {
		ranges = append(ranges,
			domain.Range{Kind: probe, Reverse: reverse, Limit: fullPage},
			domain.Range{Kind: "absent", Reverse: reverse, Limit: 1},
			domain.Range{Kind: probe, From: "sku", To: "sku", Reverse: reverse, Limit: 1},
			domain.Range{Kind: probe, From: "sku\x00", To: "sku\x01", Reverse: reverse, Limit: 9})
		for _, bound := range append([]string{"sku0", "\xff\xfe"}, awkwardDocumentNames[1:]...) {
			ranges = append(ranges,
				domain.Range{Kind: probe, From: bound, Reverse: reverse, Limit: 2},
				domain.Range{Kind: probe, To: bound, Reverse: reverse, Limit: 2})
		}
	}
	s.view().expectRanges(stored, ranges...)
}

func rangesGoPastOnePage(s *scene) {
	stored := listOf(1100, func(i int) domain.Document { return document(probe, fmt.Sprintf("%04d", i), fmt.Sprint(i)) })
	s.commit(domain.Change{Documents: stored})
	s.view().expectRanges(stored, domain.Range{Kind: probe, Limit: 1001}, domain.Range{Kind: probe, Reverse: true, Limit: 1001})
	s.view().expect(domain.Change{Documents: stored})
	s.commit(domain.Change{RemovedDocuments: each(stored[1:], documentKeyOf)})
	s.view().expectRanges(stored[:1], domain.Range{Kind: probe, Reverse: true, Limit: 1})
}

func documentsAreReplacedAndRemoved(s *scene) {
	s.commit(domain.Change{Documents: awkwardDocuments(10)})
	kept := s.view().load(keysOf(domain.Change{Documents: awkwardDocuments(10)}))

	var change domain.Change
	for i, d := range awkwardDocuments(1) {
		if i%2 == 0 {
			change.RemovedDocuments = append(change.RemovedDocuments, d.DocumentKey)
		} else {
			change.Documents = append(change.Documents, d)
		}
	}
	change.RemovedDocuments = append(change.RemovedDocuments, domain.DocumentKey{Kind: probe, Name: "never stored"})
	change.Documents[0].Value, change.Documents[1].Value = []byte{}, nil
	s.commit(change)

	want := slices.Clone(change.Documents)
	want[0].Value = nil
	s.view().expectDocuments(want)
	equalRecords(s, s.view().load(keysOf(domain.Change{Documents: awkwardDocuments(1)})), domain.Change{Documents: want})
	equalRecords(s, kept, domain.Change{Documents: awkwardDocuments(10)})
}

func tenantsShareNoDocuments(s *scene) {
	tenants := similarTenants(s.tenant)
	for i, tenant := range tenants {
		s.as(tenant).view().expectDocuments(nil)
		s.as(tenant).commit(domain.Change{Documents: awkwardDocuments(i)})
	}
	s.commit(domain.Change{RemovedDocuments: each(awkwardDocuments(0), documentKeyOf)})
	s.view().expectDocuments(nil)
	for i, tenant := range tenants[1:] {
		s.as(tenant).view().expectDocuments(awkwardDocuments(i + 1))
	}
}

// documentsAreOfOneVersionWithTheRest reads while commits go on, each of which adds an item, an event and a document.
func documentsAreOfOneVersionWithTheRest(s *scene) {
	const commits = 20
	all := plainChange(commits)
	documents := each(all.Items, func(item domain.Item) domain.Document { return document(probe, item.SKU, "x") })
	keys := domain.Keys{
		SKUs: each(all.Items, skuOf), Events: each(all.Events, seqOf), Documents: each(documents, documentKeyOf),
		Ranges: []domain.Range{{Kind: probe, Limit: commits}, {Kind: probe, Reverse: true, Limit: commits}},
	}
	for i := range commits {
		change := domain.Change{
			Feed: domain.Feed{Last: uint64(i + 1)}, Items: all.Items[i : i+1], Events: all.Events[i : i+1], Documents: documents[i : i+1],
		}
		written := make(chan error, 1)
		go func() { written <- s.stores[0].Update(s.ctx, s.tenant, deciding(change)) }()
		for done := false; !done; {
			done = len(written) > 0
			found := s.view().load(keys)
			sizes := []int{len(found.Items), len(found.Events), len(found.Documents)}
			sizes = append(sizes, each(found.Listings, func(l domain.Listing) int { return len(l.Documents) })...)
			equal(s, "the items, events, documents and ranges of one load", sizes, slices.Repeat([]int{int(found.Feed.Last)}, 5))
		}
		must(s, "Update", <-written)
	}
}

// aRangeIsGuardedToo has two writers each add a document that counts those before it. They change nothing else.
func aRangeIsGuardedToo(s *scene) {
	counting := func(name string) commit.Decide {
		return func(ctx context.Context, load commit.Load) (domain.Change, error) {
			found, err := load(ctx, domain.Keys{Ranges: []domain.Range{{Kind: probe, Limit: 9}}})
			if err != nil {
				return domain.Change{}, err
			}
			count := fmt.Sprint(len(found.Listings[0].Documents))
			return domain.Change{Documents: []domain.Document{document(probe, name, count)}}, nil
		}
	}
	must(s, "Update", s.stores[0].Update(s.ctx, s.tenant, counting("first")))
	rival := s.rival(counting("rival"))
	must(s, "Update", s.stores[0].Update(s.ctx, s.tenant, rival.after(counting("mine"))), rival.wait())
	listing := s.view().load(domain.Keys{Ranges: []domain.Range{{Kind: probe, Limit: 9}}}).Listings[0]
	values := each(listing.Documents, func(d domain.Document) []byte { return d.Value })
	equalSet(s, "the documents that each writer saw", values, [][]byte{{'0'}, {'1'}, {'2'}}, bytes.Compare)
}
