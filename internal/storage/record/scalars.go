package record

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"time"
)

// A Time is milliseconds since 1970, with 0 for the zero time. JSON has it as RFC 3339.
type Time int64

// NewTime drops what is finer than a millisecond.
func NewTime(t time.Time) Time {
	if t.IsZero() {
		return 0
	}
	return Time(t.UnixMilli())
}

// Time returns the time in UTC.
func (t Time) Time() time.Time {
	if t == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(t)).UTC()
}

func (t Time) MarshalText() ([]byte, error) { return t.Time().MarshalText() }

func (t *Time) UnmarshalText(text []byte) error {
	var parsed time.Time
	if err := parsed.UnmarshalText(text); err != nil {
		return err
	}
	*t = NewTime(parsed)
	if !t.Time().Equal(parsed) {
		return errors.New("want a time after 1970, in whole milliseconds")
	}
	return nil
}

// JSON has bytes in hexadecimal, and stamps too, whose 64 bits many readers would round.
type (
	// A Stamp is that of an event.
	Stamp uint64
	// An ID is an order's ID or token, or a receipt's key.
	ID [16]byte
	// A Digest is a SHA-256 hash.
	Digest [32]byte
)

func (s Stamp) MarshalText() ([]byte, error)  { return fmt.Appendf(nil, "%016x", uint64(s)), nil }
func (i ID) MarshalText() ([]byte, error)     { return hex.AppendEncode(nil, i[:]), nil }
func (d Digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

func (i *ID) UnmarshalText(text []byte) error     { return decodeHex(i[:], text) }
func (d *Digest) UnmarshalText(text []byte) error { return decodeHex(d[:], text) }

func (s *Stamp) UnmarshalText(text []byte) error {
	var raw [8]byte
	err := decodeHex(raw[:], text)
	*s = Stamp(binary.BigEndian.Uint64(raw[:]))
	return err
}

func decodeHex(into, text []byte) error {
	if len(text) != 2*len(into) {
		return fmt.Errorf("want %d hexadecimal digits", 2*len(into))
	}
	_, err := hex.Decode(into, text)
	return err
}
