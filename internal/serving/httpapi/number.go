package httpapi

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var errNotWhole = errors.New("not a whole number of 64 bits")

// parseWhole takes 2.0 and 2e0 for 2, as JSON Schema does. It moves the point in the text: a float would round 2.0000000000000001
// to 2, and a big number would spend milliseconds on 1e999999.
func parseWhole(text string) (int64, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, nil
	}
	if value := jsontext.Value(text); value.Kind() != '0' || !value.IsValid() {
		return 0, errNotWhole
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	integer, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimRight(integer+fraction, "0")
	if digits == "" || digits == "-" {
		return 0, nil
	}
	shift, err := strconv.ParseInt(cmp.Or(exponent, "0"), 10, 32)
	zeros := shift + int64(len(integer)-len(digits))
	const mostZeros = 18
	if err != nil || zeros < 0 || zeros > mostZeros {
		return 0, errNotWhole
	}
	return strconv.ParseInt(digits+strings.Repeat("0", int(zeros)), 10, 64)
}
