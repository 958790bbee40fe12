package mysql_test

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// rowsRead counts the rows that the server has walked through.
func (s *site) rowsRead() (rows int) {
	for _, counter := range []string{"Handler_read_next", "Handler_read_prev"} {
		var name, value string
		must(s.t, s.db.QueryRow("SHOW GLOBAL STATUS LIKE '"+counter+"'").Scan(&name, &value))
		count, err := strconv.Atoi(value)
		must(s.t, err)
		rows += count
	}
	return rows
}

func testThousandsOfDocumentsCostWhatTheyReturn(t *testing.T, s *site, _ *testbed.MySQLServer) {
	const stored, wanted = 20_000, 3000
	documents := make([]domain.Document, stored)
	for i := range documents {
		name := fmt.Sprintf("%05d", i) + strings.Repeat("\xff", domain.MaxDocumentName-5)
		documents[i] = domain.Document{DocumentKey: domain.DocumentKey{Kind: "x", Name: name}, Value: []byte(name[:6])}
	}
	documents[0].Value = bytes.Repeat([]byte{0}, 100<<10)
	store := s.open()
	must(t, commitChange(t.Context(), store, tenant, domain.Change{Documents: documents}))

	var keys domain.Keys
	for i, d := range documents[:wanted] {
		keys.Documents = append(keys.Documents, d.DocumentKey)
		r := domain.Range{Kind: "x", From: d.Name, Limit: 1}
		if i%2 == 1 {
			r = domain.Range{Kind: "x", To: documents[i+1].Name, Reverse: true, Limit: 1}
		}
		keys.Ranges = append(keys.Ranges, r)
	}
	before := s.rowsRead()
	found, err := store.Load(t.Context(), tenant, keys)
	must(t, err)
	must(t, commitChange(t.Context(), store, tenant, domain.Change{RemovedDocuments: keys.Documents}))
	if read := s.rowsRead() - before; read >= stored || len(found.Documents) != wanted || len(found.Listings) != wanted {
		t.Fatalf("%d rows were read for %d documents and %d listings", read, len(found.Documents), len(found.Listings))
	}
	for i, listing := range found.Listings {
		if len(listing.Documents) != 1 || !bytes.Equal(listing.Documents[0].Value, documents[i].Value) {
			t.Fatalf("range %d gives %d documents, or the wrong one", i, len(listing.Documents))
		}
	}
	s.await("SELECT COUNT(*) FROM {}_documents WHERE kind = 'x'", strconv.Itoa(stored-wanted))

	must(t, store.Erase(t.Context()))
	s.await("SELECT COUNT(*) FROM {}_documents", "0")
	s.exec("DROP TABLE {}_documents")
	if store.Ping(t.Context()) == nil {
		t.Error("Ping succeeds without the table of documents")
	}
}
