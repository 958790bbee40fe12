package domain

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// A Kind is a class of documents: 1 to 16 ASCII letters.
type Kind string

// MaxDocumentName is the greatest length of a document's name, in bytes.
const MaxDocumentName = 400

// A DocumentKey names one document of a tenant. A name is any bytes, or none.
type DocumentKey struct {
	Kind Kind
	Name string
}

// A Document is a record that a store keeps without knowing what it means, so
// that a new kind of record changes no adapter. An empty value comes back as nil.
type Document struct {
	DocumentKey
	Value []byte
}

// A Range asks for up to Limit documents of a kind, in byte order of name, from
// From up to but without To. An empty To is the end of the kind.
type Range struct {
	Kind     Kind
	From, To string
	Reverse  bool // start at To, and go down
	Limit    int
}

// A Listing is the answer to a [Range].
type Listing struct {
	Range     Range
	Documents []Document
}

var errMisnamed = errors.New("its name does not match its contents")

func encodeDocument[T any](key DocumentKey, value *T) Document {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // Escapes would make a name up to six times as long.
	_ = encoder.Encode(value)    // The records hold nothing that JSON cannot.
	return Document{DocumentKey: key, Value: bytes.TrimSpace(text.Bytes())}
}

func decodeDocument[T any](d Document) (*T, error) {
	value := new(T)
	if err := json.Unmarshal(d.Value, value); err != nil {
		return nil, fmt.Errorf("read the %s document %q: %w", d.Kind, d.Name, err)
	}
	return value, nil
}

// decodeStrictly also refuses a field that it does not know.
func decodeStrictly[T any](d Document) (value T, err error) {
	decoder := json.NewDecoder(bytes.NewReader(d.Value))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&value)
	return value, err
}

// prefixRange returns the range of all names that begin with a prefix, which ends in a zero byte.
func prefixRange(kind Kind, prefix string, limit int) Range {
	return Range{Kind: kind, From: prefix, To: prefix[:len(prefix)-1] + "\x01", Limit: limit}
}
