package domain

import "fmt"

// A record is the value of a document, in JSON.
type record interface {
	// key gives the kind of even the zero record.
	key() DocumentKey
	// check returns an error unless orderd could have written the record.
	check() error
}

// documents is the shelf of a kind whose records are read and written one by one.
type documents[R record] struct{ table[string, R] }

func (*documents[R]) kind() Kind {
	var zero R
	return zero.key().Kind
}

func (s *documents[R]) need(name string, missing *Keys) {
	if s.ask(name) {
		missing.Documents = append(missing.Documents, DocumentKey{Kind: s.kind(), Name: name})
	}
}

func (s *documents[R]) save(r R) { s.put(r.key().Name, &r) }

func (s *documents[R]) fill(d Document) error {
	r, err := readRecord[R](d)
	if err == nil {
		s.store(d.Name, r)
	}
	return err
}

func (*documents[R]) fillRange(Listing) error { return nil }

func (s *documents[R]) write(c *Change) {
	for _, name := range s.written {
		key := DocumentKey{Kind: s.kind(), Name: name}
		if r := s.get(name); r != nil {
			c.Documents = append(c.Documents, encodeDocument(key, r))
		} else {
			c.RemovedDocuments = append(c.RemovedDocuments, key)
		}
	}
}

func (*documents[R]) check(d Document) error { return checkDocument[R](d) }

func readRecord[R record](d Document) (*R, error) {
	r, err := decodeDocument[R](d)
	if err != nil {
		return nil, err
	}
	if err := checkRecord(*r, d); err != nil {
		return nil, fmt.Errorf("the %s document %q: %w", d.Kind, d.Name, err)
	}
	return r, nil
}

func checkDocument[R record](d Document) error {
	r, err := decodeStrictly[R](d)
	if err != nil {
		return err
	}
	return checkRecord(r, d)
}

func checkRecord[R record](r R, d Document) error {
	if r.key() != d.DocumentKey {
		return errMisnamed
	}
	return r.check()
}
