package domain

import (
	"crypto/rand"
	"encoding/base32"
)

// A Token is random. It is zero for an order that has not waited.
type Token [16]byte

var tokenText = base32.StdEncoding.WithPadding(base32.NoPadding)

func newToken() (t Token) {
	rand.Read(t[:])
	t[0] |= 1 // It is never zero.
	return t
}

// String is safe in a URL, and empty for the zero token.
func (t Token) String() string {
	if t == (Token{}) {
		return ""
	}
	return tokenText.EncodeToString(t[:])
}
