package sqlstore

import (
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
)

// orDefault is for a column whose default stands for the zero value.
func orDefault[V comparable](value V) any {
	var zero V
	if value == zero {
		return nil
	}
	return value
}

func moreOrNull[T any](fields *T) any { return orDefault(EncodeMore(fields)) }

func idOrNull(id *domain.OrderID) any {
	if *id == (domain.OrderID{}) {
		return nil
	}
	return id[:]
}

// A digest is scanned into the array that it is a slice of. NULL leaves that zero.
type digest []byte

func (d digest) Scan(column any) error {
	stored, _ := column.([]byte)
	copy(d, stored)
	return nil
}

func timeOrNull(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t
}

// A nullTime is a time for which NULL stands for zero.
type nullTime record.Time

func (t *nullTime) Scan(column any) error {
	stored, _ := column.(time.Time)
	*t = nullTime(record.NewTime(stored))
	return nil
}

// Raw is a string that is scanned from a column of bytes.
type Raw string

func (r *Raw) Scan(column any) error {
	stored, _ := column.([]byte)
	*r = Raw(stored)
	return nil
}
