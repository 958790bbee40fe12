package mysql

import (
	"database/sql"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqldb"
)

// keysPerStatement keeps a list within the memory that the server allows for planning. Past that it reads all of a tenant's rows.
const keysPerStatement = 500

func documentValues(row []any, d *domain.Document) []any {
	value := d.Value
	if value == nil {
		value = []byte{} // The driver takes nil for NULL.
	}
	return append(row, string(d.Kind), []byte(d.Name), value)
}

func scanDocument(rows *sql.Rows) (d domain.Document, err error) {
	err = rows.Scan((*string)(&d.Kind), &d.Name, &d.Value)
	if len(d.Value) == 0 {
		d.Value = nil
	}
	return d, err
}

// byDocumentKey returns a match for each statement that the keys take.
func byDocumentKey(keys []domain.DocumentKey) (matches []match) {
	for some := range slices.Chunk(keys, keysPerStatement) {
		matches = append(matches, func(b *sqldb.Batch) {
			b.Add("(kind, name) IN (")
			sqldb.List(b, some, func(key *domain.DocumentKey) { b.Add("(?,?)", string(key.Kind), []byte(key.Name)) })
			b.Add(")")
		})
	}
	return matches
}

func emptyListings(ranges []domain.Range) (listings []domain.Listing) {
	for _, r := range ranges {
		listings = append(listings, domain.Listing{Range: r})
	}
	return listings
}

// fetchDocuments adds the queries that find the documents of the keys, and fill the listings that found already has.
func (t *tables) fetchDocuments(b *sqldb.Batch, tenant domain.Tenant, keys []domain.DocumentKey, found *domain.Records) {
	for _, some := range byDocumentKey(keys) {
		t.documents.fetch(b, tenant, "PRIMARY", some, &found.Documents, nil)
	}
	for i := range found.Listings {
		listing := &found.Listings[i]
		t.documents.fetch(b, tenant, "PRIMARY", inRange(listing.Range), &listing.Documents, nil)
	}
}

func inRange(r domain.Range) match {
	return func(b *sqldb.Batch) {
		b.Add("kind = ? AND name >= ?", string(r.Kind), []byte(r.From))
		if r.To != "" {
			b.Add(" AND name < ?", []byte(r.To))
		}
		b.Add(" ORDER BY name")
		if r.Reverse {
			b.Add(" DESC")
		}
		b.Add(" LIMIT ?", int64(max(r.Limit, 0)))
	}
}
