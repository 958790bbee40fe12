package wellformed

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/orderd/orderd/domain"
)

// maxSeq keeps event numbers exact in every JSON reader and every store.
const maxSeq = 1 << 53

// each returns the first error among the entries of a record's list.
func each[T any](field string, list []T, check func(*T) error) error {
	for i := range list {
		if err := check(&list[i]); err != nil {
			return fmt.Errorf("%s[%d]: %w", field, i, err)
		}
	}
	return nil
}

func countDistinct[T any, K comparable](list []T, key func(*T) K) int {
	if len(list) < 2 {
		return len(list)
	}
	seen := make(map[K]bool, len(list))
	for i := range list {
		seen[key(&list[i])] = true
	}
	return len(seen)
}

func distinct[T any, K comparable](field string, list []T, key func(*T) K) error {
	if countDistinct(list, key) < len(list) {
		return fmt.Errorf("%s repeats an entry", field)
	}
	return nil
}

func require(holds bool, otherwise string) error {
	if holds {
		return nil
	}
	return errors.New(otherwise)
}

// withoutCode drops a refusal's code, since no request was refused.
func withoutCode(err error) error {
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		return errors.New(refusal.Detail)
	}
	return err
}

func name(field, text string) error {
	clean, err := domain.CleanName(field, text)
	if err == nil && clean != text {
		return fmt.Errorf("%s has white space around it", field)
	}
	return withoutCode(err)
}

func optionalName(field, text string) error {
	if text == "" {
		return nil
	}
	return name(field, text)
}

func seq(field string, n uint64) error {
	if n == 0 || n >= maxSeq {
		return fmt.Errorf("%s is not the number of an event", field)
	}
	return nil
}

func timestamp(field string, t time.Time) error {
	if t.UnixMilli() <= 0 || t.Year() > 9999 || t.Nanosecond()%int(time.Millisecond) != 0 {
		return fmt.Errorf("%s must be a time from 1970 to 9999, in whole milliseconds", field)
	}
	return nil
}

func optionalTimestamp(field string, t time.Time) error {
	if t.IsZero() {
		return nil
	}
	return timestamp(field, t)
}

func reason(text string) error {
	_, err := domain.StepRequest{Step: domain.Cancel, Reason: text}.Command()
	return withoutCode(err)
}

// maxDrawn is the most units of one SKU that an order's lines can draw on through their components.
const maxDrawn = domain.MaxLines * domain.MaxQuantity * domain.MaxQuantity

func units(sku string, quantity int64) error {
	return cmp.Or(name("sku", sku), require(1 <= quantity && quantity <= maxDrawn, "quantity is out of range"))
}
