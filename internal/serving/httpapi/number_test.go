package httpapi

import (
	"bytes"
	"math/big"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func FuzzAWholeNumberIsReadExactly(f *testing.F) {
	for _, seed := range []string{
		"2", "2.0", "2e0", "2E+0", "20e-1", "0.2e1", "-2.00", "-0.0", "0e99", "100.0", "1.5", "1e-1", "2.0000000000000001",
		"9007199254740993.0", "9223372036854775807.0", "9223372036854775808.0", "-9223372036854775808e0", "1e18", "1e19",
		"0.00000000000000000000000000001e30",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
		if value := jsontext.Value(text); value.Kind() != '0' || !value.IsValid() || len(exponent) > 4 {
			return
		}
		exact, _ := new(big.Rat).SetString(strings.TrimSpace(text))
		whole := exact.IsInt() && exact.Num().IsInt64()
		var got struct {
			N *int64 `json:"N"`
		}
		err := unmarshal(bytes.NewBufferString(`{"N": `+text+`}`), &got, false)
		if (err == nil) != whole || whole && *got.N != exact.Num().Int64() {
			t.Errorf("%s is %v, and was read with the error %v", text, exact, err)
		}
	})
}
