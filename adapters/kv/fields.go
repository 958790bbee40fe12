package kv

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/ports"
)

var errCorrupt = fmt.Errorf("%w: run orderd audit, and restore a backup", ports.ErrDamaged)

// An encoder appends fields: numbers as varints, text after its length, and
// times as a [record.Time].
type encoder []byte

func (e encoder) uint(n uint64) encoder { return binary.AppendUvarint(e, n) }
func (e encoder) int(n int64) encoder   { return binary.AppendVarint(e, n) }
func (e encoder) count(n int) encoder   { return e.uint(uint64(n)) }
func (e encoder) text(s string) encoder { return append(e.count(len(s)), s...) }
func (e encoder) raw(b []byte) encoder  { return append(e, b...) }

// fixed takes eight bytes, which sort as the numbers do.
func (e encoder) fixed(n uint64) encoder { return binary.BigEndian.AppendUint64(e, n) }

func (e encoder) time(t time.Time) encoder { return e.int(int64(record.NewTime(t))) }

// A decoder reads what an encoder wrote. After its first failure it returns
// zeros, so that a record's decoder needs to check only once, at the end.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) fail() {
	d.rest = nil
	d.failed = true
}

func (d *decoder) uint() uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) int() int64 {
	zigzag := d.uint()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// count reads the length of something whose parts take a byte or more each, so
// a damaged length cannot cause a large allocation.
func (d *decoder) count() int {
	n := d.uint()
	if n > uint64(len(d.rest)) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) raw(size int) []byte {
	if size > len(d.rest) {
		d.fail()
		return make([]byte, size)
	}
	b := d.rest[:size]
	d.rest = d.rest[size:]
	return b
}

func (d *decoder) text() string  { return string(d.raw(d.count())) }
func (d *decoder) fixed() uint64 { return binary.BigEndian.Uint64(d.raw(8)) }

func (d *decoder) time() time.Time { return record.Time(d.int()).Time() }

func (d *decoder) finish() error {
	if d.failed || len(d.rest) > 0 {
		return errCorrupt
	}
	return nil
}
