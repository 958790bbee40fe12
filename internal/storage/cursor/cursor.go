// Package cursor turns places in lists into opaque text and back.
//
// A cursor is a place and a checksum over that place, its list and its tenant.
// The checksum catches a cursor that was cut, edited or sent to the wrong list.
// It needs no secret: whatever a cursor says, only the caller's tenant is read.
// Callers keep cursors, so this encoding is fixed like a storage format.
package cursor

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"

	"github.com/orderd/orderd/domain"
)

// A Kind is the cursors of one kind of list, whose places are of type P.
type Kind[P any] struct {
	List   string
	Encode func(P) []byte
	Decode func([]byte) (P, bool)
}

const checksumBytes = 8

// Seal returns the cursor of a place.
func (k Kind[P]) Seal(tenant domain.Tenant, place P) string {
	payload := k.Encode(place)
	return base64.RawURLEncoding.EncodeToString(append(payload, k.checksum(tenant, payload)...))
}

// Open undoes Seal. It returns the zero place for an empty cursor.
func (k Kind[P]) Open(tenant domain.Tenant, cursor string) (P, error) {
	var none P
	if cursor == "" {
		return none, nil
	}
	raw, err := base64.RawURLEncoding.Strict().DecodeString(cursor)
	if err != nil || len(raw) < checksumBytes {
		return none, invalidCursor()
	}
	cut := len(raw) - checksumBytes
	payload, checksum := raw[:cut], raw[cut:]
	if !bytes.Equal(checksum, k.checksum(tenant, payload)) {
		return none, invalidCursor()
	}
	place, ok := k.Decode(payload)
	if !ok {
		return none, invalidCursor()
	}
	return place, nil
}

func invalidCursor() error {
	return domain.Invalid("cursor is not one that this list gave out: send a next_cursor unchanged, or leave it out to start again")
}

func (k Kind[P]) checksum(tenant domain.Tenant, payload []byte) []byte {
	sum := sha256.Sum256(append([]byte(k.List+"/"+string(tenant)+"/"), payload...))
	return sum[:checksumBytes]
}
